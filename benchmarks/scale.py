"""The whole corpus of real hands in one database: time, memory and size for its first tenth and for the rest.

``python -m benchmarks.scale [FOLDER]`` keeps its files in the folder. It takes about an hour and 12 GB of disk.
"""

import json
import logging
import os
import shutil
import sys
import tempfile
import time
import zipfile
from datetime import date
from importlib.resources import files
from pathlib import Path

from benchmarks.commands import CORPUS, HANDS, timed

MORE = files("theread.sample_histories") / "simulated-2025-01.phhs"
IMPORTING = ("--no-replay", "--workers", 1)


def unpack(folder: Path) -> None:
    """Put every tenth file of each archive in "first", and the others in "rest"."""
    for archive in sorted(CORPUS.glob("*.zip")):
        with zipfile.ZipFile(archive) as packed:
            for place, name in enumerate(sorted(name for name in packed.namelist() if not name.endswith("/"))):
                packed.extract(name, folder / ("rest" if place % 10 else "first") / archive.stem)


def pages(filled: str) -> dict[str, float]:
    """Time each page and filter in one running dashboard, which has seen another database but not this one."""
    from streamlit.testing.v1 import AppTest

    import theread.dashboard
    from theread.hands.filters import Filters, named_filters
    from theread.hands.listing import hand_page
    from theread.hands.results import player_table
    from theread.store.database import open_database

    logging.disable(logging.WARNING)  # Streamlit warns of every change to a session from outside its script.
    folder, found = Path(theread.dashboard.__file__).parent, {}
    for database in (Path(filled).with_name("small.db"), filled):
        os.environ["THEREAD_DB"] = str(database)
        app = AppTest.from_file(str(folder / "app.py"), default_timeout=600)
        db, start = open_database(database), time.process_time()
        app.run()
        found["first visit"] = time.process_time() - start
        regulars = player_table(db, Filters()).query("not pool")
        someone = f"#{regulars['id'].iloc[min(20, len(regulars) - 1)]}"
        filters = {
            "": {},
            "position": {"position": "BTN"},
            "dates and pot": {"since": date(2009, 7, 10), "min_pot": 10},
            "cards and stack": {"cards": "22+,AK", "min_stack": 50},
            "opponent": {"opponent": someone},
            "a player": {"player": someone},
        }
        for page in sorted(script.parent.name for script in folder.glob("views/*/page.py")):
            for name, given in filters.items():
                if not name or page in ("overview", "hands", "opponents"):
                    app.session_state["filters"], start = named_filters(db, **given), time.process_time()
                    assert not app.switch_page(f"views/{page}/page.py").run().exception
                    found[f"{page}, {name}".strip(", ")] = time.process_time() - start
        for name, (page, parameters) in {
            "one hand": ("hands", {"hand": hand_page(db, Filters(), order="biggest pot")["id"][0]}),
            "one opponent's report": ("opponents", {"player": str(named_filters(db, player=someone).player)}),
        }.items():
            app.session_state["filters"], app.query_params, start = Filters(), parameters, time.process_time()
            assert not app.switch_page(f"views/{page}/page.py").run().exception
            found[name] = time.process_time() - start
    return found


def report(db: Path, name: str, *arguments: object, counted: str = "") -> None:
    done = timed("--db", db, *arguments, "--json")
    count = json.loads(done.output)[counted] if counted else 0
    each = f"{count:,} hands, {1e6 * done.cpu_seconds / count:,.0f} µs a hand" if count else ""
    size = f"{db.stat().st_size / 1e6:,.0f} MB"
    print(f"| {name} | {done.cpu_seconds:,.1f} s | {done.megabytes:,.0f} MB | {size} | {each} |", flush=True)


def fill(folder: Path) -> None:
    unpack(folder)
    db = folder / "corpus.db"
    print("| Scale | Processor time | Memory | The database | |\n|---|---|---|---|---|")
    report(db, "Import, first tenth", "import", folder / "first", *IMPORTING, counted="imported")
    shutil.copy(db, folder / "tenth.db")
    report(db, "Import, the rest", "import", folder / "rest", *IMPORTING, counted="imported")


def study(folder: Path) -> None:
    db, day = folder / "corpus.db", sorted((HANDS / "sites" / "ggpoker-one-player").iterdir())[:12]
    timed("--db", folder / "small.db", "import", MORE)
    timed("--db", folder / "small.db", "fit")  # This compiles what a fit needs.
    report(db, "`fit`", "fit", counted="hands")
    report(db, "Importing a day's hands", "import", *day, *IMPORTING, counted="imported")
    report(db, "`fit` after that day", "fit", counted="added")
    visited = timed("pages", db, module="benchmarks.scale")
    print(f"| The dashboard | | {visited.megabytes:,.0f} MB | | |")
    for name, seconds in json.loads(visited.output).items():
        print(f"| Page: {name} | {seconds:.2f} s | | | |", flush=True)
    report(db, "`audit`", "audit")
    report(folder / "tenth.db", "Replay, first tenth", "replay", "--workers", 1, counted="hands")
    report(db, "Replay, all", "replay", "--workers", 1, counted="hands")


def run(folder: str = "") -> None:
    if not CORPUS.is_dir():
        print("Scale: skipped, since the public hands are absent")
        return
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(folder or scratch))
        study(Path(folder or scratch))


if __name__ == "__main__":
    print(json.dumps(pages(sys.argv[2]))) if sys.argv[1:2] == ["pages"] else run(*sys.argv[1:])
