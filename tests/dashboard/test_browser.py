"""The real server in a real browser."""

import io
import os
import shutil
import socket
import subprocess
import sys
import tomllib
import zipfile
from contextlib import closing
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboard.histories import ALL, HOSTILE, steal
from theread.dashboard.launch import serve

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "hands.phhs").write_text(ALL, encoding="utf-8")
    command = [sys.executable, "-m", "theread", "--db", str(folder / "hands.db")]
    subprocess.run([*command, "import", "--no-replay", "--workers=1", str(folder / "hands.phhs")], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        number = free.getsockname()[1]
    command += ["dashboard", "--no-browser", f"--port={number}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        try:
            assert any(f"http://127.0.0.1:{number}" in line for line in server.stdout)
            yield number
        finally:
            server.terminate()
            server.communicate(timeout=30)  # it prints as it stops, so its pipe must stay open


@pytest.fixture(scope="module")
def context(browser, port):
    """One for all tests, so that Streamlit's scripts are fetched once."""
    with browser.new_context(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1366, "height": 768}) as shared:
        yield shared


@pytest.fixture
def page(context, port):
    """Fails any test in which the page asks for something from anywhere but the dashboard."""
    asked = []
    with context.new_page() as tab:
        tab.set_default_timeout(60_000)
        tab.on("request", lambda request: asked.append(request.url))
        tab.on("websocket", lambda websocket: asked.append(websocket.url))
        yield tab
        expect(tab.get_by_test_id("stException")).to_have_count(0)
    assert asked
    own = (f"http://127.0.0.1:{port}/", f"ws://127.0.0.1:{port}/", "data:", "blob:")
    assert [url for url in asked if not url.startswith(own)] == []


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def test_a_filtered_hand_is_opened_stepped_through_and_left_with_the_filter_kept(page):
    page.goto("/hands")
    choose(page, "Player", "Cat")
    expect(page.locator(".tr-list > a")).to_have_count(1)
    page.locator(".tr-list > a").click()
    expect(page.locator(".tr-gauge")).to_contain_text("Cat to act")
    assert "?hand=" in page.url
    for said in ("raises to 6", "folds", "raises to 20"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".tr-actions .now")).to_contain_text(said)
    expect(page.locator(".tr-gauge")).to_contain_text("34.1% needed to call")
    shades = [page.locator(".tr-cell").nth(i).evaluate("c => getComputedStyle(c).backgroundColor") for i in (0, 167)]
    assert shades[0] != shades[1]
    for part in (".tr-table", ".tr-gauge", ".tr-grid", ".tr-bars"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.locator(".tr-actions a", has_text="bets 40").click()
    expect(page.locator(".tr-middle .tr-card")).to_have_count(5)
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
    page.locator(".tr-seat", has_text="Ann").click()
    expect(page.get_by_text("Ann (SB) folds")).to_be_visible()
    page.go_back()
    expect(page.locator(".tr-list > a")).to_have_count(1)


def test_a_hostile_name_stays_text_in_the_dark_theme(page, ids):
    page.emulate_media(color_scheme="dark")
    page.goto("/opponents?" + urlencode({"hand": ids[4]}))
    expect(page.locator(".tr-plate bdi", has_text="onerror")).to_have_text(HOSTILE)
    expect(page.locator(".tr-gauge")).to_have_css("background-color", "rgb(21, 29, 27)")
    page.get_by_role("combobox", name="Range of").click()
    expect(page.get_by_role("option", name="onerror")).to_contain_text(HOSTILE)


def test_a_click_on_an_opponent_opens_their_range(page):
    page.goto("/opponents")
    page.locator(".dvn-scroller").click(position={"x": 60, "y": 35 * 3 + 17})  # after Ann and Bob
    expect(page.locator("h1")).to_have_text("Dan")
    expect(page.locator(".tr-cell.mark")).to_have_text("A5s")
    page.get_by_test_id("stButtonGroup").get_by_text("BB", exact=True).click()
    expect(page.get_by_text("None of this player's hands")).to_be_visible()
    page.get_by_test_id("stButtonGroup").get_by_text("BTN", exact=True).click()
    expect(page.get_by_text("Open, preflop, from the BTN")).to_be_visible()


def test_an_uploaded_zip_is_imported_and_its_refusal_keeps_the_users_name_for_it(page):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("good.phh", steal(100, "Eve"))
        zipped.writestr("bad.phh", steal(101).replace("p1 f", "p2 f"))
    page.goto("/imports")
    page.get_by_text("Read ranges and equity straight").click()
    upload = {"name": "**März** 2025.zip", "mimeType": "application/zip", "buffer": archive.getvalue()}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import files").click()
    expect(page.locator(".tr-figures b")).to_have_text(["1", "0", "0", "1"])
    expect(page.locator("td", has_text="bad.phh")).to_contain_text("**März** 2025.zip")


def test_a_figure_leads_to_its_hands_which_are_exported_and_going_back_undoes_it(page):
    page.goto("/")
    choose(page, "Player", "Bob")
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
    tiles = page.locator(".tr-figures b")
    everything = tiles.first.inner_text()
    page.locator(".tr-figures a", has=page.get_by_text("Showdown", exact=True)).click()
    expect(page.locator(".tr-chips")).to_contain_text("Reached a showdown")
    expect(page.locator(".tr-list > a")).to_have_count(1)

    def download(label):
        with page.expect_download() as waiting:
            page.get_by_role("button", name=label).click()
        return waiting.value.path().read_bytes()

    page.get_by_role("button", name="Export").click()
    assert [hand["players"] for hand in tomllib.loads(download("PHH").decode()).values()] == [["Ann", "Bob", "Cat"]]
    assert list(pd.read_csv(io.BytesIO(download("CSV")))["pot"]) == [161]
    assert list(pd.read_parquet(io.BytesIO(download("Parquet")))["pot"]) == [161]
    page.keyboard.press("Escape")
    page.locator(".tr-chips a").click()
    expect(page.locator(".tr-list > a")).to_have_count(25)
    page.go_back()
    expect(tiles.first).to_have_text(everything)


@pytest.mark.parametrize(("host", "status"), [("localhost", b"101"), ("rebound.example", b"403")])
def test_only_this_machines_own_names_get_a_session(port, host, status):
    request = (
        f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}:{port}\r\nOrigin: http://{host}:{port}\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(request.encode())
        assert connection.recv(100).split()[1] == status


def test_a_port_in_use_is_named(port, tmp_path, capsys):
    assert serve(str(tmp_path / "unused.db"), port, open_browser=False) == 2
    assert f"Port {port} is in use" in capsys.readouterr().err
