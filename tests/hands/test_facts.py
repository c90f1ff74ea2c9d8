import pytest
from sqlalchemy import delete

from tests.made_hands import contents, made_hand, seen_by, store
from theread.hands import facts, reads
from theread.hands.importing import import_table, withdraw
from theread.hands.reads import replay
from theread.store import schema

HANDS = [made_hand(number) for number in range(40)]


def stop_after(calls):
    left = iter(range(calls))

    def progress(stage, done, total):
        if next(left, None) is None:
            raise KeyboardInterrupt

    return progress


@pytest.mark.slow
def test_a_rebuild_gives_identical_rows(db):
    store(db, [seen_by(hand, "Ann") for hand in HANDS[:25]], batch=6)
    store(db, [seen_by(hand, "Ben") for hand in HANDS[15:]])
    store(db, [seen_by(hand, "Cy") for hand in HANDS[:5]])
    withdraw(db, 1)
    replay(db)
    before = contents(db), import_table(db).to_csv()
    assert replay(db, rebuild=True).hands == 30
    assert (contents(db), import_table(db).to_csv()) == before


@pytest.mark.slow
@pytest.mark.parametrize("steps", [2, 9])
def test_an_interrupted_rebuild_carries_on(db, monkeypatch, steps):
    monkeypatch.setattr(reads, "BATCH", 8)
    store(db, HANDS, batch=10)
    replay(db)
    before = contents(db)
    with pytest.raises(KeyboardInterrupt):
        replay(db, rebuild=True, progress=stop_after(steps))
    assert contents(db) != before
    replay(db)
    assert contents(db) == before


@pytest.mark.slow
def test_facts_made_by_older_rules_are_rebuilt_and_the_reads_stay(db, monkeypatch):
    store(db, HANDS[:5])
    replay(db)
    before = contents(db)
    with db.begin() as connection:
        connection.execute(delete(schema.blocks))
    monkeypatch.setattr(facts, "VERSION", "later")
    assert replay(db).hands == 0
    assert contents(db) == before
