import shutil

import pytest

from tests.made_hands import made_hand, store
from theread.hands import blocks, tables
from theread.hands.filters import Filters
from theread.hands.importing import withdraw
from theread.hands.listing import count_hands
from theread.hands.people import hero_ids
from theread.hands.results import player_table, results
from theread.store.database import open_database

HANDS = [made_hand(number) for number in range(40)]


def figures(db):
    return player_table(db, Filters()).to_csv(), results(db, Filters(), "position").to_csv()


@pytest.mark.parametrize("harm", ["remove", "cut", "scramble", "copy the database alone"])
def test_the_files_are_made_again_from_the_database(tmp_path, harm):
    folder = tmp_path / "it's [a] copy*" / "seat=3"
    store(db := open_database(folder / "a.db"), HANDS)
    before, kept = figures(db), folder / "a_db-parquet"
    db.dispose()
    files = list(kept.iterdir())
    assert len(files) == 1
    for file in files:
        if harm == "remove":
            file.unlink()
        elif harm != "copy the database alone":
            file.write_bytes(file.read_bytes()[:100] if harm == "cut" else b"x" * 5000)
    db = open_database(shutil.copy(folder / "a.db", tmp_path / "b.db") if "alone" in harm else folder / "a.db")
    assert figures(db) == before


def test_many_blocks_and_files_give_what_one_does_and_leave_nothing_behind(tmp_path, monkeypatch):
    store(whole := open_database(tmp_path / "whole.db"), HANDS[10:])
    expected = figures(whole)
    monkeypatch.setattr(blocks, "BLOCK", 4)
    monkeypatch.setattr(tables, "BLOCKS_A_FILE", 3)
    store(db := open_database(tmp_path / "a.db"), HANDS[:25], batch=7)
    store(db, HANDS[10:], batch=3)
    withdraw(db, 1)
    assert figures(db) == expected
    tables.prepare(db)
    with db.connect() as connection:
        now = tables.Tables(connection)
        used = now.hands + now.seats + now.steps + now.seats_of(hero_ids(connection))
    files = list((tmp_path / "a_db-parquet").iterdir())
    assert len(files) > 6 and all(file.name in used for file in files)


def test_a_reader_keeps_its_own_state_while_hands_arrive(db):
    store(db, HANDS[:5])
    with db.connect() as connection:
        earlier = tables.Tables(connection)
        query = f"SELECT count(*) FROM {earlier.hands}"
        store(db, HANDS[5:9])
        assert (count_hands(db, Filters()), earlier.one(query), count_hands(db, Filters())) == (9, 5, 9)


def test_readers_of_two_states_leave_each_others_files_and_outlast_losing_their_own(db, monkeypatch):
    store(db, HANDS[:5])
    with db.connect() as first, db.connect() as second:
        earlier = tables.Tables(first)
        query = f"SELECT count(*) FROM {earlier.hands}"
        store(db, HANDS[5:9])
        newer = tables.Tables(second)._files("hands")
        assert earlier.one(query) == 5 and all(path.exists() for path in newer)

        lost, make = [True] * 3, earlier._files
        monkeypatch.setattr(earlier, "_files", lambda *used: lost.pop() if lost else make(*used))
        tables.clear(db)
        assert earlier.one(query) == 5
