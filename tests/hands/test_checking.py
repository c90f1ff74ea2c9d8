import pytest
from sqlalchemy import text

from tests.made_hands import contents, made_hand, seen_by, store
from theread.hands import statements
from theread.hands.checking import problems
from theread.hands.importing import withdraw
from theread.hands.listing import load_hand
from theread.hands.people import find_player
from theread.hands.reads import replay
from theread.store.database import open_database, writing
from theread.store.errors import StoreError

HANDS = [made_hand(number) for number in range(10)]


def fill(db):
    store(db, HANDS[:4] + HANDS[:2], batch=3)
    store(db, [seen_by(hand, "Ben") for hand in HANDS[2:]], batch=3)
    store(db, [made_hand(50, names=("Gone", "Away"))])
    statements.link(db, find_player(db, "Gone"), find_player(db, "Di"))
    withdraw(db, 3)
    statements.annotate(db, "Testroom:1", ["odd"], "why?")
    replay(db)


def damage(db, statement):
    with writing(db) as connection:
        assert connection.execute(text(statement)).rowcount


@pytest.mark.slow
def test_each_wrong_row_is_found_and_a_rebuild_repairs_it(db):
    fill(db)
    assert list(problems(db)) == []
    sound = contents(db)
    for statement in (
        "UPDATE seats SET net = net + 100 WHERE hand_ref = 3 AND seat = 0",
        "DELETE FROM hands WHERE ref = 2",
        "DELETE FROM players WHERE name = 'Ben'",
        "DELETE FROM supplies WHERE hand_ref = 4 AND import_id = 1",
        "DELETE FROM decisions WHERE hand_ref = 3 AND idx = 1",
        "UPDATE decisions SET equity = equity + 0.02 WHERE hand_ref = 3",
        "UPDATE blocks SET steps = seats",
        "DELETE FROM blocks",
        "INSERT INTO reads VALUES (1, 'x')",
        "DELETE FROM tags",
        "UPDATE imports SET state = 'done'",
    ):
        damage(db, statement)
        assert {problem.part for problem in problems(db)} == {"projection"}, statement
        replay(db, rebuild=True)
    assert list(problems(db)) == [] and contents(db) == sound


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("UPDATE events SET payload = replace(payload, 'Ann', 'Eve') WHERE seq = 2", "checksum"),
        ("UPDATE events SET payload = '{' WHERE seq = 1", "event 1"),
        ("DELETE FROM events WHERE seq = 3", "event 3 is missing"),
        ("DELETE FROM events WHERE name = 'names-linked'", "missing"),
    ],
)
def test_damage_to_the_log_is_told_apart(tmp_path, statement, said):
    fill(db := open_database(tmp_path / "a.db"))
    damage(db, statement)
    [problem] = problems(db)
    assert problem.part == "log" and said in problem.what
    db.dispose()


@pytest.mark.slow
def test_a_damaged_hand_gives_a_message(db):
    fill(db)
    damage(db, "UPDATE events SET payload = '{' WHERE seq = 2")
    with pytest.raises(StoreError, match="theread check"):
        load_hand(db, "Testroom:0")
