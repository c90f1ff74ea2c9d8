"""The real server in a real browser."""

import io
import os
import re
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

from tests.dashboard.histories import ALL, CASH_DROP_AND_CASH_OUT, HOSTILE, steal
from tests.made_hands import made_hand, store
from theread.audit.report import run_audit
from theread.bot.replay import replay_bot
from theread.bot.versions import shipped_bots
from theread.dashboard.launch import serve
from theread.grading.samples import value_hands
from theread.hands.filters import Filters
from theread.hands.importing import import_files
from theread.ranges.summaries import class_name
from theread.store.database import open_database

PATIENCE = 180_000  # milliseconds. On a slow machine a page may first have to compile its kernels.
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    options = {"executable_path": path, "args": ["--disable-gpu", "--disable-software-rasterizer"]}
    with sync_playwright() as playwright, closing(playwright.chromium.launch(**options)) as chromium:
        yield chromium


def add_studied_hands(path):
    """Add a site with a hero, whose hands are audited, valued and put to the bot, and a hand with a cash drop."""
    db = open_database(path)
    names = ("Hal", "Ivy", "Jo", "Kit with a long name")
    store(db, [made_hand(number, names=names) for number in range(90)])
    (dropped := path.with_name("dropped.txt")).write_text(CASH_DROP_AND_CASH_OUT, encoding="utf-8")
    assert import_files(db, [dropped]).imported == 1
    run_audit(db)
    value_hands(db, Filters(), 20)
    replay_bot(db, shipped_bots(), limit=20)
    db.dispose()


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "hands.phhs").write_text(ALL, encoding="utf-8")
    command = [sys.executable, "-m", "theread", "--db", str(folder / "hands.db")]
    subprocess.run([*command, "import", "--no-replay", "--workers=1", str(folder / "hands.phhs")], check=True)
    add_studied_hands(folder / "hands.db")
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
def tab(browser, port):
    """The tests share one, since a new tab spends seconds on Streamlit's scripts. Each visit is a new session."""
    with browser.new_context(base_url=f"http://127.0.0.1:{port}") as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def page(tab, port):
    """Fails any test in which the page asks for something from anywhere but the dashboard."""
    asked = []

    def record(request):
        asked.append(request.url)

    tab.set_viewport_size({"width": 1366, "height": 768})
    tab.emulate_media(color_scheme="light")
    for event in ("request", "websocket"):
        tab.on(event, record)
    yield tab
    for event in ("request", "websocket"):
        tab.remove_listener(event, record)
    tab.evaluate("sessionStorage.clear()")
    expect(tab.get_by_test_id("stException")).to_have_count(0)
    assert asked
    own = (f"http://127.0.0.1:{port}/", f"ws://127.0.0.1:{port}/", "data:", "blob:")
    assert [url for url in asked if not url.startswith(own)] == []


def visit(page, address):
    """The script that follows links may load after the page is drawn, and a click before that would be lost."""
    page.goto(address)
    page.wait_for_function("!!window.sendClick")
    settle(page)


def button(page, label):
    return page.get_by_role("button", name=label, exact=True)


def settle(page):
    """Wait for the script to end and its controls to load. Call it once something shows that the script has begun.

    Until then, the controls of the view before may still be on the page, and a key has no button to press.
    """
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def test_a_filtered_hand_is_opened_stepped_through_and_left_with_the_filter_kept(page):
    visit(page, "/hands")
    choose(page, "Player", "Cat")
    expect(page.locator(".tr-list > a")).to_have_count(1)
    page.locator(".tr-list > a").click()
    expect(page.locator(".tr-gauge")).to_contain_text("Cat to act")
    assert "?hand=" in page.url
    expect(page.get_by_role("button", name=re.compile("^Next(?! hand)"))).to_be_visible()
    for said in ("raises to 6", "folds", "raises to 20"):
        settle(page)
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
    visit(page, "/opponents?" + urlencode({"hand": ids[4]}))
    expect(page.locator(".tr-plate bdi", has_text="onerror")).to_have_text(HOSTILE)
    expect(page.locator(".tr-gauge")).to_have_css("background-color", "rgb(21, 29, 27)")
    page.get_by_role("combobox", name="Range of").click()
    expect(page.get_by_role("option", name="onerror")).to_contain_text(HOSTILE)


def test_a_heading_sorts_the_opponents_and_a_position_narrows_only_the_grid(page):
    visit(page, "/opponents")
    page.get_by_role("link", name="Player", exact=True).click()
    expect(page.locator(".tr-list > a").first).to_contain_text("onerror")
    expect(page.locator("h1")).to_have_text(["Opponents"])
    page.locator(".tr-list > a", has_text="Dan").click()
    expect(page.locator("h1")).to_have_text(["Dan"])
    settle(page)
    expect(page.locator(".tr-cell.mark")).to_have_text("A5s")
    page.get_by_test_id("stButtonGroup").get_by_text("BB", exact=True).click()
    expect(page.get_by_text("No hold'em decisions here")).to_be_visible()
    expect(page.locator(".tr-figures small").first).to_contain_text("(30)")
    expect(button(page, "Clear")).to_be_disabled()
    page.get_by_test_id("stButtonGroup").get_by_text("BTN", exact=True).click()
    expect(page.get_by_text("Open, preflop, from the BTN")).to_be_visible()
    page.get_by_role("link", name="See these hands").click()
    expect(page.get_by_text("30 found")).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_have_text(["Dan"])


def test_a_saved_comparison_has_both_players_and_names_its_filters(page):
    visit(page, "/opponents")
    page.locator(".tr-list > a", has_text="Dan").click()
    expect(page.locator("h1")).to_have_text(["Dan"])
    settle(page)
    page.get_by_role("button", name="More").click()
    choose(page, "Opponent", "Bob")
    expect(page.locator(".tr-chips")).to_contain_text("Opponent: Bob")
    settle(page)
    page.keyboard.press("Escape")
    choose(page, "Compare with", "Cat")
    expect(page.locator(".tr-grid")).to_have_count(2)  # They are drawn after the button, which is thus up to date.
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Save as HTML").click()
    saved = waiting.value.path().read_text(encoding="utf-8")
    assert re.findall("<h1><bdi>(.*?)<", saved) == ["Dan", "Cat"] and "Filters: Opponent: Bob." in saved
    assert waiting.value.suggested_filename.startswith("Dan-and-Cat-")


def test_a_cleared_filter_stays_cleared(page):
    visit(page, "/hands")
    page.get_by_role("button", name="More").click()
    choose(page, "Site", "GGPoker")
    expect(page.locator(".tr-list > a")).to_have_count(1)
    settle(page)
    page.keyboard.press("Escape")
    button(page, "Clear").click()
    expect(page.locator(".tr-list > a")).to_have_count(25)
    settle(page)
    choose(page, "Player", "Dan")
    expect(page.get_by_text("30 found")).to_be_visible()
    page.get_by_role("button", name="More").click()
    expect(page.get_by_role("combobox", name="Site")).to_have_value("")
    expect(page.locator(".tr-chips")).to_have_count(0)


@pytest.mark.parametrize("name", ["Calibration", "Leaks", "Bot"])
def test_both_back_buttons_return_from_a_hand_to_the_page_that_linked_it(page, name):
    visit(page, f"/{name.lower()}")
    link = page.locator('.tr-list > a[href*="hand="]').first
    for back in (page.go_back, page.locator("a.tr-go", has_text=name).click):
        link.click()
        expect(page.locator(".tr-gauge")).to_be_visible()
        settle(page)
        back()
        expect(link).to_be_visible()
        settle(page)
        expect(page).to_have_url(re.compile(f"/{name.lower()}$"))


def test_a_groups_menu_says_what_its_pages_are_for_and_the_open_group_is_marked(page):
    visit(page, "/imports")
    group = page.get_by_role("button", name="Study opponents")
    group.click()
    link = page.get_by_role("menuitem", name="Opponents")
    assert "exploit" in link.evaluate("link => getComputedStyle(link, '::after').content")
    link.click()
    expect(page.locator("h1")).to_have_text(["Opponents"])
    page.mouse.move(0, 700)
    expect(group).to_have_css("background-color", "rgb(235, 240, 237)")


def test_an_address_that_only_leads_on_does_not_trap_the_back_button(page):
    visit(page, "/imports")
    visit(page, "/?hand=GGPoker:RC77")
    expect(page.locator(".tr-gauge")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("h1")).to_have_text(["Import"])


def test_a_worst_miss_opens_on_the_range_that_missed_with_the_real_hand_marked(page):
    visit(page, "/calibration")
    miss = page.locator('a[href*="miss="]').first
    name = miss.locator("bdi").inner_text()
    held = "".join(card.get_attribute("aria-label") for card in miss.locator(".tr-card").all()[:2])
    miss.click()
    expect(page.get_by_text("This is the range that missed")).to_be_visible()
    expect(page.locator(".tr-cell.mark")).to_have_text(class_name(held))
    for part in (".tr-seat.focus bdi", ".tr-actions .now bdi"):
        expect(page.locator(part)).to_have_text(name)


def test_the_replayer_accounts_for_a_cash_drop_and_a_cash_out_and_saves_a_tag_without_enter(page):
    visit(page, "/hands?hand=GGPoker:RC77")
    expect(page.locator(".tr-pot")).to_have_text("Pot $0.65 with a $0.50 cash drop")
    expect(page.locator(".tr-actions")).to_contain_text("Cash drop: the site adds $0.50")
    expect(page.locator(".tr-actions")).not_to_contain_text("cash-out")
    page.locator(".tr-actions a", has_text="Result").click()
    expect(page.locator(".tr-actions")).to_contain_text(re.compile(r"wins \$20.00.*Hero−\$3.00 outside the pot"))
    expect(page.locator(".tr-says.won")).to_have_text("+$7.00")
    page.get_by_role("button", name="Notes").click()
    page.get_by_label("New tags").press_sequentially("*cooler*")
    button(page, "Save").click()
    expect(page.locator(".tr-chips .tr-tag")).to_have_text("*cooler*")
    expect(page.get_by_test_id("stButtonGroup").get_by_text("*cooler*")).to_be_visible()


def test_names_and_amounts_can_be_read_in_a_narrow_window(page):
    visit(page, "/hands?hand=Testroom:1&decision=3")
    expect(page.locator(".tr-gauge")).to_be_visible()
    for width in (1150, 900, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function("[...document.querySelectorAll('.tr-actions bdi')].every(name => name.clientWidth > 45)")
    page.wait_for_function(
        "[...document.querySelectorAll('.tr-plate > span, .tr-bet, .tr-pot, .tr-says')]"
        ".every(amount => parseFloat(getComputedStyle(amount).fontSize) >= 11)"
    )


def test_read_refuses_what_it_cannot_log_and_keeps_the_hand_through_a_new_stack_and_a_reload(page):
    def enter(label, text):
        settle(page)
        page.get_by_label(label).fill(text)
        page.keyboard.press("Enter")

    visit(page, "/imports")
    visit(page, "/read")
    story, size = page.locator(".tr-story"), page.get_by_label("Big blinds")
    enter("Your cards", "ak")
    expect(page.get_by_text("AKo or AKs, so say which")).to_be_visible()
    size.fill("1.5")
    page.get_by_role("button", name="Raise to").click()
    expect(page.get_by_text("must come to 2 to 100 bb")).to_be_visible()
    expect(story).not_to_contain_text("raises")
    size.fill("4")
    page.get_by_role("button", name="Raise to").click()
    expect(story).to_contain_text("UTG raises to 4 bb")
    enter("Theirs", "50")
    expect(page.locator(".tr-seat", has_text="UTG")).to_contain_text("46 bb")
    expect(page).to_have_url(re.compile("stacks=100-50"))
    page.reload()
    expect(page.locator(".tr-seat", has_text="UTG")).to_contain_text("46 bb")
    expect(page.get_by_label("Theirs")).to_have_value("50")
    page.evaluate("history.back()")
    expect(page.locator("h1")).to_have_text(["Import"])


def test_a_spot_from_the_replayer_is_solved_walked_and_locked_and_outlasts_a_reload(page, ids):
    visit(page, "/?" + urlencode({"hand": ids[1], "decision": 10}))
    page.get_by_text("Solve this spot").click()
    expect(page.locator(".tr-line > .now")).to_contain_text("Call 20")
    page.locator(".tr-solved a", has_text="QQ").click()
    expect(page.locator(".tr-hands th", has_text="QQ")).to_be_visible()
    page.get_by_role("tab", name="Lock").click()
    page.get_by_role("button", name="Lock and solve again").click()
    expect(page.locator(".tr-notice").first).to_contain_text("BB never folds with any hand")
    page.locator(".tr-line a", has_text="BTN").click()
    expect(page.locator(".tr-choices")).to_contain_text("was")
    page.reload()
    expect(page.get_by_label("Board", exact=True)).to_have_value("Kd8s3c4h9d")


def test_a_match_needs_a_valid_count_and_keeps_its_deals_when_stopped(page):
    visit(page, "/bot")
    page.get_by_role("tab", name="Matches").click()
    deals = page.get_by_role("spinbutton", name="Deals")
    deals.fill("50")
    button(page, "Play").click()
    expect(page.get_by_text("Deals must be from 100")).to_be_visible()
    expect(button(page, "Stop")).to_have_count(0)
    deals.fill("1000000")
    button(page, "Play").click()
    expect(page.get_by_text("Playing: ")).to_be_visible()
    button(page, "Stop").click()
    expect(page.get_by_text("The match was stopped, and these deals are kept.")).to_be_visible()
    expect(page.locator(".tr-list .tr-tag", has_text="stopped")).to_have_count(1)


def test_an_uploaded_zip_is_imported_and_its_refusal_keeps_the_users_name_for_it(page):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("good.phh", steal(100, "Eve"))
        zipped.writestr("bad.phh", steal(101).replace("p1 f", "p2 f"))
    visit(page, "/imports")
    page.get_by_text("Read ranges and equity straight").click()
    page.get_by_role("tab", name="Upload").click()
    upload = {"name": "**März** 2025.zip", "mimeType": "application/zip", "buffer": archive.getvalue()}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import files").click()
    expect(page.locator(".tr-figures b")).to_have_text(["1", "0", "0", "1"])
    expect(page.get_by_text("**März** 2025.zip/bad.phh, line 9")).to_be_visible()


def test_a_figure_leads_to_its_hands_which_are_exported_and_going_back_undoes_it(page):
    visit(page, "/")
    choose(page, "Player", "Bob")
    expect(page.locator("h1")).to_have_text(["Bob"])
    settle(page)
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

    settle(page)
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
