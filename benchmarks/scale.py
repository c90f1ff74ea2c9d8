"""The whole corpus of real hands in one database: time, memory and size for its first tenth and for the rest.

``python -m benchmarks.scale [FOLDER]`` keeps its files in the folder. It takes about an hour and 12 GB of disk.
"""

import json
import shutil
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

from benchmarks import pages
from benchmarks.commands import CORPUS, HANDS, timed

MORE = files("theread.sample_histories") / "simulated-2025-01.phhs"
IMPORTING = ("--no-replay", "--workers", 1)


def unpack(folder: Path) -> None:
    """Put every tenth file of each archive in "first", and the others in "rest"."""
    for archive in sorted(CORPUS.glob("*.zip")):
        with zipfile.ZipFile(archive) as packed:
            for place, name in enumerate(sorted(name for name in packed.namelist() if not name.endswith("/"))):
                packed.extract(name, folder / ("rest" if place % 10 else "first") / archive.stem)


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
    pages.run(str(db))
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
    run(*sys.argv[1:])
