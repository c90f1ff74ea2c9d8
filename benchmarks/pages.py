"""How long each page and spot takes on a large database: ``python -m benchmarks.pages DATABASE [HANDS]``.

Pages are opened in Chromium from a fresh server, and timed until their script ends. Given a number of HANDS, a copy of
the database is first made that large by repeating its hands.
"""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
import pyarrow as pa
from playwright.sync_api import sync_playwright
from sqlalchemy import select

from theread.dashboard.navigation import PAGES
from theread.hands import blocks
from theread.hands.filters import Filters
from theread.hands.listing import count_hands
from theread.hands.people import hero_ids, prepare_reports
from theread.hands.results import player_table
from theread.spots.counts import Asked, spot_table
from theread.spots.situations import SpotFilter
from theread.store import schema
from theread.store.database import open_database, writing

SPOTS = {
    "c-bets by size": ("pool", {"street": "flop", "facing": "c-bet"}, ("size",)),
    "every decision, by street and bet": ("pool", {}, ("street", "facing")),
    "opens by both seats": ("pool", {"street": "preflop", "facing": "open"}, ("position", "versus")),
    "a line, by board": ("pool", {"line": "bet,check,bet"}, ("texture",)),
    "a type of player": ("loose-passive", {"street": "river", "facing": "bet"}, ("size",)),
}
_YEAR = 365 * 86_400
_DONE = '[data-test-script-state="notRunning"] .tr-heading'
# It does what a click on a link does, or clicks a button, and gives the milliseconds until the page's script has ended.
_TIMED = """(wanted) => new Promise((resolve) => {
  const app = document.querySelector("[data-test-script-state]"), start = performance.now();
  new MutationObserver(() => app.dataset.testScriptState === "notRunning" && resolve(performance.now() - start))
    .observe(app, { attributeFilter: ["data-test-script-state"] });
  const buttons = [...document.querySelectorAll("button")];
  if (!wanted.startsWith("/")) return buttons.find((button) => button.innerText === wanted).click();
  history.pushState({}, "", wanted);
  dispatchEvent(new PopStateEvent("popstate"));
})"""


def repeat_hands(path: Path, wanted: int) -> None:
    """Repeat what reports count, each time with other opponents and a year earlier. The log is not repeated.

    The copies have the highest lots, so every sample that needs whole hands is of the originals.
    """
    db = open_database(path)
    once = count_hands(db, Filters())
    with writing(db) as connection:
        numbers, heroes = connection.scalars(select(schema.blocks.c.block)).all(), hero_ids(connection)
        span, copies = (max(numbers) + 1) * blocks.BLOCK, range(1, -(-wanted // once))
        rest = ", ".join(name for name in schema.hands.c.keys()[2:])
        run = connection.exec_driver_sql
        for copy in copies:
            run(f"INSERT INTO hands SELECT ref + {copy * span}, {copy} || id, {rest} FROM hands WHERE ref < {span}")
        named = connection.execute(select(schema.players).where(schema.players.c.id.not_in(heroes))).all()
        rows = [row._asdict() | {"id": row.id ^ copy, "name": f"{row.name}~{copy}"} for row in named for copy in copies]
        connection.execute(schema.players.insert(), rows)
        for number in numbers:
            block = blocks.stored_block(connection, number)
            for copy in copies:
                moved = {name: _moved(table, copy, span, heroes) for name, table in block.items()}
                blocks.store_block(connection, number + copy * span // blocks.BLOCK, moved)
    prepare_reports(db)
    db.dispose()


def _moved(table: pa.Table, copy: int, span: int, heroes: list[int]) -> pa.Table:
    changes = {
        "ref": lambda refs: refs + copy * span,
        "lot": lambda lots: (lots + copy) | 1 << 60,
        "time": lambda times: np.where(times == blocks.NO_TIME, times, times - copy * _YEAR),
        "player": lambda players: np.where(np.isin(players, heroes), players, players ^ copy),
    }
    for name in changes.keys() & set(table.column_names):
        table = table.set_column(table.column_names.index(name), name, [changes[name](table[name].to_numpy())])
    return table


def time_spots(path: Path) -> dict[str, str]:
    """Return the addresses to visit."""
    db = open_database(path)
    print(f"| {count_hands(db, Filters()):,} hands | Seconds | The server's memory |\n|---|---|---|")
    for name, (who, parts, by) in SPOTS.items():
        start = time.perf_counter()
        found = spot_table(db, Asked(Filters(), who, SpotFilter.of(**parts), by))
        print(f"| Spot: {name}, {found['n'].sum():,} decisions | {time.perf_counter() - start:.2f} | |", flush=True)
    regulars = player_table(db, Filters(), ()).query("not pool and not name.str.contains('~')")
    with db.connect() as connection:
        heroes = hero_ids(connection)  # Their repeated hands are not in the log, so they can have no report.
        someone = [player for player in regulars["id"].tolist() if player not in heroes][:20][-1]
        hand = connection.scalar(select(schema.hands.c.id).where(schema.hands.c.showdown).limit(1))
    db.dispose()
    return {name: f"/{name}" * bool(place) for place, name in enumerate(PAGES)} | {
        "the scan of the pool": "/spots?view=scan",
        "a spot": "/spots?street=river&facing=bet&in_pot=2",
        "what they hold": "What they hold",
        "its hands": "The hands",
        "a player's report": f"/opponents?player={someone}",
        "a player's results": f"/?of={someone}",
        "one hand": "/hands?" + urlencode({"hand": hand}),
        "a line": "/spots?view=tree&path=check,bet",
    }


def time_pages(path: Path, addresses: dict[str, str]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "theread", "--db", path, "dashboard", "--no-browser", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            any("http://" in line for line in server.stdout)
            watched = psutil.Process(server.pid)
            while watched.cpu_percent(0.5) > 10 or any(child.status() != "zombie" for child in watched.children()):
                pass  # It is still preparing the first page, or checking its compiled code.
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(300_000)
            frames: list[float] = []
            page.on("websocket", lambda socket: _note_frames(socket, frames))
            for name, address in addresses.items():
                if address:
                    seconds = page.evaluate(_TIMED, address) / 1000
                else:
                    page.goto(f"http://127.0.0.1:{port}/")
                    page.wait_for_selector(_DONE)
                    seconds = frames[-1] - frames[0]
                page.wait_for_timeout(1000)
                assert not page.get_by_test_id("stException").count(), name
                status = Path(f"/proc/{server.pid}/status").read_text()
                peak = int(status.partition("VmHWM:")[2].split()[0]) / 1000
                print(f"| Page: {name} | {seconds:.2f} | {peak:,.0f} MB |", flush=True)
        finally:
            server.terminate()
            server.communicate(timeout=30)


def _note_frames(websocket, frames: list[float]) -> None:
    """The first visit is timed from its request to the server's last message, without the browser's own start."""
    for event in ("framesent", "framereceived"):
        websocket.on(event, lambda _: frames.append(time.perf_counter()))


def run(database: str, hands: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(shutil.copy(database, scratch) if hands else database)
        if hands:
            repeat_hands(path, int(hands))
        addresses = time_spots(path)
        if hands:
            del addresses["beliefs"]  # It opens the biggest pots, and their copies are not in the log.
        time_pages(path, addresses)


if __name__ == "__main__":
    run(*sys.argv[1:])
