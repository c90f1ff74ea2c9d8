"""Keeps a database of the present format, made from the simulated samples: ``python -m tests.formats.keep NAME``.

Run it once for each release that changes the schema or an event. Never make a kept file again.
"""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing, suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from tests.hands.site_files import gg_hand, misreading, out_of_turn, written
from tests.released.internals import LINK_GUARD
from theread.grading.answers import read_answers, record_answers, record_simulated_answers
from theread.hands import fits
from theread.hands.importing import import_files
from theread.hands.people import find_player
from theread.hands.statements import link_all
from theread.ranges.learned.fit import encode_weights
from theread.store.database import open_database
from theread.store.events import UPCASTERS

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "sample_histories"
LISTINGS = (
    ["hands"],
    ["players"],
    ["results"],
    ["imports"],
    ["hero"],
    ["hands", "--tag", "review"],
    ["refusals"],
    ["zone"],
    ["tournaments"],
    ["prizes"],
)


def import_site_text(db):
    """Import made-up hands with no time zone. One is refused, the rest are misread, and the import stops once."""

    def stop(stage, done, total):
        if stage == "Importing" and done:
            raise KeyboardInterrupt

    file = written(Path("d.txt"), [gg_hand(1), out_of_turn(2), gg_hand(3)])
    with misreading(lambda hand: replace(hand, key=f"old{hand.key}")):
        with suppress(KeyboardInterrupt):
            import_files(db, file, progress=stop)
        import_files(db, file)


def keep(name, folder):
    path = folder / "kept.db"

    def theread(*arguments, code=0):
        command = [sys.executable, "-m", "theread", "--db", path, *arguments, "--json"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert run.returncode == code, run.stderr
        return [json.loads(line) for line in run.stdout.splitlines()]

    for file, sample, count in (("a", "2025-01", 60), ("b", "2025-02", 5), ("c", "short-plo5", 5)):
        hands = (SAMPLES / f"simulated-{sample}.phhs").read_text(encoding="utf-8").split("\n\n")[:count]
        (folder / f"{file}.phhs").write_text("\n\n".join(hands), encoding="utf-8")
        theread("import", f"{file}.phhs", "--no-replay")
    with closing(sqlite3.connect(path)) as connection, connection:  # A rescue leaves a mark in a lost event's place.
        connection.execute("DELETE FROM events WHERE subject = 'import 2' AND key = 'finish'")
    theread("backup", "--rescue", "rescued.gz", code=1)
    path.unlink()
    theread("restore", "--partial", "rescued.gz", "--no-replay", code=1)
    theread("withdraw", "2", "--no-replay")
    theread("hero", "Hero")
    with patch(LINK_GUARD):  # These names sat together, as those in a link stored by the first release may have.
        db = open_database(path)
        first, *others = (find_player(db, typed) for typed in ("TidyOtter", "ChartWalrus", "GraniteGnome"))
        link_all(db, others, first)
        db.dispose()
    theread("unlink", "GraniteGnome")
    theread("tag", theread("hands")[0]["id"], "review", "--note", "Too thin?")
    # The marks of the hands that the weights have seen are most of their size, and no part of their hash.
    with patch.object(fits, "encode_weights", lambda network: encode_weights(replace(network, seen=network.seen[:9]))):
        fits.fit(db := open_database(path))
        db.dispose()
    for command in (["model", "classic"], ["model", "learned"], ["replay"], ["audit"]):
        theread(*command)
    theread("bot", "match", "--game", "holdem", "--against", "rules", "--deals", "40", "--seed", "1")
    db, scratch = open_database(path), open_database(folder / "answers.db")
    record_simulated_answers(scratch)
    record_answers(db, read_answers(scratch)[:5])
    with chdir(folder):
        import_site_text(db)
    db.dispose(), scratch.dispose()
    theread("zone", "GGPoker", "Asia/Tokyo")
    theread("reread", "--workers", "1")
    summaries = (SAMPLES / "simulated-tournament-summaries.txt").read_text(encoding="utf-8")
    (folder / "e.txt").write_text(summaries, encoding="utf-8")
    theread("import", "e.txt")
    first = theread("tournaments")[0]
    theread("prizes", "Three paid", "50,30,20")
    theread("tournament", first["site"], first["number"], "--place", "2")
    theread("spots", "--street", "flop", "--by", "size", "--save", "Flops")
    listed = {" ".join(command): theread(*command) for command in LISTINGS}
    theread("backup", HERE / f"{name}.jsonl.gz")
    with closing(sqlite3.connect(path)) as connection:
        assert {name for (name,) in connection.execute("SELECT name FROM events")} == set(UPCASTERS)
        connection.execute("VACUUM")
    (HERE / f"{name}.db.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    (HERE / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(listed).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep(sys.argv[1], Path(scratch))
