"""Backups, damage and the ways out of it, as a user meets them."""

import gzip
import json
import os
import re
import shlex
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.made_hands import made_hand, seen_by, store
from theread.hands import facts, statements
from theread.hands.checking import problems
from theread.hands.importing import withdraw
from theread.hands.restoring import restore_backup
from theread.store.database import PAGE_SIZE, open_database

KEPT = Path(__file__).parents[1] / "formats"
HANDS = [made_hand(number) for number in range(90)]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The bytes of a database with second copies, a withdrawal, and a note that is longer than a page."""
    db = open_database(path := tmp_path_factory.mktemp("sound") / "sound.db")
    store(db, [seen_by(hand, "Ann") for hand in HANDS[:60]], batch=20)
    statements.annotate(db, "Testroom:3", ["bluff"], "Жора " * 3000)
    store(db, [made_hand(500)])
    withdraw(db, 2)
    store(db, [seen_by(hand, "Ben") for hand in HANDS[40:]], batch=20)
    statements.annotate(db, "Testroom:70", ["last"])
    db.dispose()
    return path.read_bytes()


@pytest.fixture
def filled(theread, sound):
    Path("test.db").write_bytes(sound)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def log_of(path):
    return sql(path, "SELECT * FROM events ORDER BY seq")


def follow(theread, advice):
    """Run the commands that a message quotes."""
    lines = [shlex.split(line)[1:] for line in re.findall(r"`(theread .*?)`", advice)]
    return [theread(*line, *["--no-replay"] * ("restore" in line)) for line in lines]


@pytest.mark.parametrize("empty_file", [False, True])
def test_with_no_database_readers_answer_and_create_nothing(theread, tmp_path, empty_file):
    if empty_file:
        Path("test.db").touch()
    Path("good.gz").write_text("good")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for command in ("hands", "players", "imports", "results", "decisions", "hero", "hero --auto", "model", "replay"):
        run = theread(*command.split(), "--json")
        assert run.code == 0 and "there is no database" in run.err, command
    for command in ("withdraw 1", "tag Testroom:1 x", "fit", "unlink Ann", "zone GGPoker Mars"):
        assert theread(*command.split()).code == 2
    for command in ("check", "backup good.gz --force", "--db below/typo.db backup new.gz"):
        run = theread(*command.split())
        assert run.code == 1 and "there is no database" in run.err
    assert "no heading" in theread("restore", "good.gz", "--partial").err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert theread("model", "classic").code == theread("check").code == 0


def test_reading_makes_no_table_in_postgresql(theread, postgres):
    target = postgres.new_database()
    assert theread("--db", target, "hands", "--json")[:2] == (0, "")
    for command in (["check"], ["backup", "all.gz"]):
        run = theread("--db", target, *command)
        assert run.code == 1 and "there is no database" in run.err and "w%" not in run.err


def test_a_database_that_holds_nothing_replaces_no_file(theread):
    open_database("test.db").dispose()
    Path("good.gz").write_text("good")
    assert theread("backup", "good.gz", "--force").code == 1 and Path("good.gz").read_text() == "good"
    assert "holds nothing" in theread("check").out
    Path("good.csv").write_text("good")
    assert theread("--db", "typo.db", "export", "good.csv", "--force").code == 1
    assert Path("good.csv").read_text() == "good"


@posix
def test_no_command_writes_over_a_database(theread, filled, sound):
    Path("other.csv").write_bytes(sound)
    Path("link.html").symlink_to("test.db")
    Path("wal.csv").symlink_to("test.db-wal")
    Path("hard.phhs").hardlink_to("test.db")
    for line in (
        "backup test.db --force", "backup ./test.db-wal --force", "backup test.db-journal", "backup link.html --force",
        "backup other.csv --force", "backup other.csv-wal", "export other.csv --force", "export wal.csv --force",
        "export hard.phhs --force", "--db other.csv export other.csv --force", "player Ben --html link.html",
    ):  # fmt: skip
        run = theread(*line.split())
        assert run.code == 2 and "never replaced" in run.err, line
    assert Path("test.db").read_bytes() == Path("other.csv").read_bytes() == sound


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM events WHERE seq = 5",
        "DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)",
        "UPDATE events SET payload = replace(payload, 'Ann', 'Eve') WHERE seq = 5",
        "UPDATE events SET payload = CAST(x'ff' AS TEXT) WHERE seq = 5",
        "UPDATE events SET payload = replace(payload, '\"last\"', '7') WHERE name = 'hand-annotated'",
    ],
)
def test_a_log_with_a_loss_replaces_no_backup_and_its_rescue_never_passes_for_one(theread, filled, statement):
    theread("backup", "good.gz")
    good = Path("good.gz").read_bytes()
    sql("test.db", statement)
    assert theread("backup", "good.gz", "--force").code == 1
    assert theread("backup", "good.gz", "--force", "--rescue").code == 2
    assert Path("good.gz").read_bytes() == good and not list(Path().glob("*.part"))
    rescue = theread("backup", "rest.gz", "--rescue", "--json")
    assert rescue.code == 1 and [loss["last"] - loss["first"] for loss in rescue.json["lost"]] == [0]
    refusal = theread("--db", "new.db", "restore", "rest.gz")
    assert refusal.code == 1 and "--partial" in refusal.err and not Path("new.db").exists()
    assert theread("--db", "new.db", "restore", "rest.gz", "--partial", "--no-replay").code == 1
    checked = theread("--db", "new.db", "check")
    assert checked.code == 0 and "part of a log" in checked.out


def test_whichever_change_is_lost_the_rest_restores_to_a_sound_database(theread, filled):
    events = log_of("test.db")
    for seq, name, *_ in events:
        if name.startswith(("import-", "hands-")):
            db = open_database(f"{seq}.db")
            Path("a.db").write_bytes(Path("test.db").read_bytes())
            sql("a.db", f"DELETE FROM events WHERE seq = {seq}")
            theread("--db", "a.db", "backup", f"{seq}.gz", "--rescue")
            assert restore_backup(db, Path(f"{seq}.gz"), partial=True).events == len(events) - 1
            assert list(problems(db)) == [], (seq, name)
            assert {(hand.number,) for hand in HANDS} <= set(sql(f"{seq}.db", "SELECT number FROM hands"))
            db.dispose()


def way_out(theread, damaged, events):
    """Follow the advice of `check`, and return the events that came through."""
    for path in filter(Path.is_file, Path().iterdir()):
        path.unlink()
    Path("test.db").write_bytes(damaged)
    run = theread("check", "--json")
    if run.code == 0:  # The page was not in use.
        return log_of("test.db")
    if not (runs := follow(theread, advice := run.json["repairs"][-1])):
        assert "No event can be read" in advice
        return []
    if "--rebuild" in advice:  # SQLite cannot tell that the last page of a long value is zeros.
        assert theread("check").code == 0
        return log_of("test.db")
    found, whole = log_of("new.db"), "Nothing is lost" in advice
    assert [run.code for run in runs] == [0 if whole else 1] * 2, runs
    assert found == events or not whole
    assert theread("--db", "new.db", "check").code == 0
    return [event for event in found if event in events]


def test_a_zeroed_page_loses_only_its_own_events(theread, filled, sound):
    events, whole = log_of("test.db"), 0
    named = "SELECT rootpage - 1 FROM sqlite_master WHERE tbl_name IN ('events', 'checkpoints', 'alembic_version')"
    # Beside the roots and the file's ends, these are leaves of the log and the two ends of the long note.
    texts = (events[1][6], events[-5][6], "Жора ", r"\u0416")
    places = {0, len(sound) - 1, *(find(text.encode()) for text in texts for find in (sound.index, sound.rindex))}
    pages = {*(place // PAGE_SIZE for place in places), *(page for (page,) in sql("test.db", named))}
    for start in sorted(page * PAGE_SIZE for page in pages):
        damaged = sound[:start] + bytes(PAGE_SIZE) + sound[start + PAGE_SIZE :]
        kept = way_out(theread, damaged, events)
        whole += kept == events
        left = [event for event in events if event[1] == "hand-recorded" and event[6].encode() in damaged]
        assert set(left) <= set(kept), start
    assert 0 < whole < len(pages)


@pytest.mark.parametrize("share", [0.1, 0.75, 0.999])
def test_a_file_that_is_cut_short_gives_up_what_is_before_the_cut(theread, filled, sound, share):
    events, cut = log_of("test.db"), sound[: int(share * len(sound))]
    Path("test.db").write_bytes(cut)
    assert f"cut short by {len(sound) - len(cut):,} bytes" in theread("check").out
    pages = cut[: len(cut) // PAGE_SIZE * PAGE_SIZE]
    left = [event for event in events if event[1] == "hand-recorded" and event[6].encode() in pages]
    assert set(left) <= set(way_out(theread, cut, events))


@pytest.mark.parametrize("kind", ["database", "backup"])
def test_a_rescue_restores_on_postgresql_and_takes_the_lost_hands_again(theread, filled, postgres, kind):
    target = postgres.new_database()
    if kind == "database":  # The import's start goes, with a batch's record and some first copies.
        sql("test.db", "DELETE FROM events WHERE seq IN (1, 22, 50, 51)")
        theread("backup", "rest.gz", "--rescue")
    else:
        theread("backup", "all.gz")
        Path("rest.gz").write_bytes((whole := Path("all.gz").read_bytes())[: len(whole) // 2])
    assert theread("--db", target, "restore", "rest.gz", "--partial", "--no-replay").code == 1
    found = len(theread("--db", target, "hands", "--json").lines)
    assert found == 90 if kind == "database" else 20 < found < 90
    store(db := open_database(target), HANDS)
    db.dispose()
    assert len(theread("--db", target, "hands", "--json").lines) == 90 and theread("--db", target, "check").code == 0


def test_events_that_are_only_in_the_wal_file_are_rescued_too(theread, filled):
    db = open_database("test.db")
    statements.annotate(db, "Testroom:4", ["fresh"])
    for ending in ("", "-wal"):
        shutil.copy(f"test.db{ending}", f"crashed.db{ending}")
    db.dispose()
    with Path("crashed.db").open("r+b") as file:
        file.write(bytes(PAGE_SIZE))
    assert [run.code for run in follow(theread, theread("--db", "crashed.db", "check").out)] == [0, 0]
    assert log_of("new.db") == log_of("test.db")


def test_the_advice_works_a_second_time_and_on_a_backup_that_was_unpacked(theread, sound):
    Path("new.db").write_bytes(bytes(PAGE_SIZE) + sound[PAGE_SIZE:])
    Path("saved.jsonl.gz").touch()
    assert [run.code for run in follow(theread, theread("--db", "new.db", "check").out)] == [0, 0]
    Path("plain.jsonl").write_bytes(gzip.decompress(Path("saved2.jsonl.gz").read_bytes()))
    assert theread("restore", "plain.jsonl", "--no-replay").code == 0 and log_of("test.db") == log_of("new2.db")


@pytest.mark.parametrize("stage", ["theread.hands.facts.facts_of", "theread.hands.reads.replay"])
def test_the_advice_after_ctrl_c_in_a_restore_works(theread, filled, new_target, monkeypatch, stage):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    theread("backup", "all.gz")
    monkeypatch.setenv("THEREAD_DB", new_target())
    with monkeypatch.context() as patched:
        patched.setattr(stage, interrupt)
        run = theread("restore", "all.gz")
    assert run.code == 130
    if "facts" in stage:
        assert "Nothing was restored; run the same command" in run.err and theread("imports", "--json").out == ""
        assert theread("restore", "all.gz", "--no-replay").code == 0
    else:
        assert re.findall("`(.*?)`", run.err) == ["theread replay"]
        assert theread("replay", "--workers", 1, "--json").json["hands"] == 90


@contextmanager
def read_only(files):
    """Give a folder of these files that cannot be changed. Root may write anywhere, so it acts as nobody meanwhile."""
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
            Path(folder, name).chmod(0o444)
        Path(folder).chmod(0o555)
        Path(out).chmod(0o777)
        os.seteuid(user or 65534)
        try:
            yield Path(folder), Path(out)
        finally:
            os.seteuid(user)
        assert {path.name: path.read_bytes() for path in Path(folder).iterdir()} == files


@posix
@pytest.mark.parametrize("state", ["closed", "-wal", "-wal -shm", "rebuilding", "released"])
def test_a_database_that_cannot_be_written_is_read_and_backed_up(theread, filled, state):
    if state == "released":
        Path("test.db").write_bytes(kept := gzip.decompress((KEPT / "revision-0001.db.gz").read_bytes()))
    db = open_database("test.db")
    if state.startswith("-"):
        statements.annotate(db, "Testroom:4", ["only in the wal"])
    else:
        facts.discard(db) if state == "rebuilding" else None
        db.dispose()
    endings = ["", *state.split()] if state.startswith("-") else [""]
    files = {f"a.db{end}": kept if state == "released" else Path(f"test.db{end}").read_bytes() for end in endings}
    db.dispose()
    due, events = theread("hands", "--json").out, theread("backup", "all.gz", "--json").json["written"]
    theread("check")
    with read_only(files) as (folder, out):
        here = ("--db", folder / "a.db")
        assert theread(*here, "hands", "--json").out == due
        assert theread(*here, "backup", out / "all.gz", "--json").json["written"] == events
        assert theread(*here, "check").code == (state == "rebuilding")
        assert theread(*here, "tag", json.loads(due.splitlines()[0])["id"]).code == 0
        refusal = theread(*here, "model", "classic")
        assert refusal.code == 1 and "copy it to a folder" in refusal.err


def test_a_tag_or_a_hand_that_is_not_text_gets_a_message(theread, filled):
    for arguments in (["tag", "\udcff"], ["tag", "\udcff", "x"], ["hands", "--tag", "\udcff"]):
        assert theread(*arguments).code == 2


def test_the_demo_says_that_it_ignores_another_database(theread, monkeypatch):
    monkeypatch.setattr("theread.demo.load_samples", lambda *_: None)
    assert "ignores --db" in theread("--db", "mine.db", "demo", "--no-serve", "--json").err
    assert not Path("mine.db").exists()
    monkeypatch.delenv("THEREAD_DB")
    assert theread("demo", "--no-serve", "--json").err == ""
