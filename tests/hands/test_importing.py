import threading
import time
from dataclasses import replace
from decimal import Decimal

import pytest
from sqlalchemy import func, select

from tests.hands.site_files import gg_hand, out_of_turn, written
from tests.made_hands import contents, made_hand, seen_by, store
from theread.hands import facts, importing
from theread.hands.checking import problems
from theread.hands.filters import Filters
from theread.hands.importing import (
    copy_of,
    hands_in,
    import_copies,
    import_files,
    import_table,
    withdraw,
    withdraw_and_report,
)
from theread.hands.listing import count_hands, load_hand, log_position
from theread.hands.past_imports import every_refusal, refused_by
from theread.hands.reads import replay, unread_count
from theread.hands.results import player_table
from theread.hands.statements import annotate
from theread.importers.entries import Refusal
from theread.importers.phh import dumps
from theread.store import events, log, schema
from theread.store.database import writing
from theread.store.errors import StoreError
from theread.store.events import Event

HANDS = [made_hand(number) for number in range(30)]


def recorded(db):
    with db.connect() as connection:
        return connection.scalar(select(func.count()).where(schema.events.c.name == events.HAND_RECORDED))


def test_a_hand_comes_back_as_it_went_in_and_its_money_adds_up(db):
    store(db, HANDS)
    assert [load_hand(db, f"Testroom:{hand.key}") for hand in HANDS] == HANDS
    for record in contents(db)[0]:
        nets = [Decimal(player["net"]) for player in record["players"]]
        assert [net * 10_000 for net in nets] == [seat.net for seat in HANDS[int(record["number"])].seats]


def test_an_overlapping_import_adds_nothing_twice(db):
    assert store(db, HANDS[:20] + HANDS[:2]).counts() == {"imported": 20, "duplicates": 2, "skipped": 0, "refused": 0}
    assert store(db, HANDS[10:]).counts() == {"imported": 10, "duplicates": 10, "skipped": 0, "refused": 0}
    assert count_hands(db, Filters()) == recorded(db) == 30


@pytest.mark.slow
def test_withdrawing_keeps_what_another_import_supplied(db, new_db):
    store(db, [*HANDS[:20], made_hand(99, names=("Ann", "Visitor"))], batch=7)
    store(db, HANDS[10:])
    replay(db)
    assert withdraw(db, 1) == 11
    assert withdraw(db, 1) == 0
    store(other := new_db(), HANDS[10:])
    replay(other)
    assert contents(db) == contents(other)
    assert import_table(db)["state"].tolist() == ["done", "withdrawn"]
    with pytest.raises(ValueError, match="no import 3"):
        withdraw(db, 3)


@pytest.mark.slow
def test_withdrawn_hands_can_be_imported_and_read_again(db):
    store(db, HANDS)
    replay(db)
    before = contents(db)
    withdraw(db, 1)
    assert store(db, HANDS).imported == replay(db).hands == 30
    assert contents(db) == before


@pytest.mark.slow
@pytest.mark.parametrize("one_import", [True, False])
def test_two_friends_copies_merge_in_either_order(new_db, one_import):
    results = []
    for order in (("Ann", "Ben"), ("Ben", "Ann")):
        db, files = new_db(), [[seen_by(hand, name) for hand in HANDS[:8]] for name in order]
        for hands in [files[0] + files[1]] if one_import else files:
            store(db, hands)
            replay(db)
        results.append(contents(db))
    assert results[0] == results[1]
    known = [
        player["cards"] for hand in results[0][0] for player in hand["players"] if player["name"] in ("Ann", "Ben")
    ]
    assert len(known) == 16 and "?" not in "".join(known)


@pytest.mark.slow
def test_withdrawing_a_copy_takes_its_cards_away(db, new_db):
    store(db, [seen_by(hand, "Ann") for hand in HANDS[:8]])
    store(db, [seen_by(hand, "Ben") for hand in HANDS[:8]])
    replay(db)
    assert withdraw(db, 2) == 0
    assert unread_count(db) == 8
    store(other := new_db(), [seen_by(hand, "Ann") for hand in HANDS[:8]])
    replay(db), replay(other)
    assert contents(db) == contents(other)


def test_another_hand_with_the_same_number_is_refused_aloud(db):
    impostor = replace(HANDS[1], number="0", key="0")
    result = store(db, [HANDS[0], impostor, HANDS[2]])
    assert (result.imported, result.duplicates) == (2, 0)
    assert [(refusal.line, "Testroom:0" in refusal.reason) for refusal in result.refused] == [(2, True)]
    withdraw(db, 1)
    assert store(db, [impostor]).imported == 1
    assert load_hand(db, "Testroom:0") == impostor


def test_an_interrupted_import_keeps_its_batches_and_carries_on(db):
    def batches():
        yield [copy_of(hand) for hand in HANDS[:10]]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_copies(db, batches(), "cut short")
    assert import_table(db)[["state", "imported"]].values.tolist() == [["unfinished", 10]]
    assert store(db, HANDS).imported == 20


def stop_after(calls):
    def progress(*_):
        nonlocal calls
        if not (calls := calls - 1):
            raise KeyboardInterrupt

    return progress


@pytest.fixture
def mixed(tmp_path, monkeypatch):
    """Ten hands, a repeat and two refusals, in batches of three."""
    monkeypatch.setattr(importing, "BATCH", 3)
    return written(tmp_path / "a.txt", [gg_hand(0), out_of_turn(50), *map(gg_hand, range(10)), out_of_turn(51)])


def listed(db):
    return import_table(db)[["state", "imported", "duplicates", "refused"]].values.tolist()


def test_a_stopped_import_that_is_run_again_is_one_import(db, mixed):
    for calls in (3, 2):
        with pytest.raises(KeyboardInterrupt):
            import_files(db, mixed, progress=stop_after(calls))
    result = import_files(db, mixed, "another label")
    assert (result.import_id, result.carried_on, result.imported) == (1, 4, 6)
    assert listed(db) == [["done", 10, 1, 2]]
    assert refused_by(db).reasons[0].refused == len(list(every_refusal(db, 1))) == 2
    assert list(problems(db)) == []
    assert import_files(db, mixed).import_id == 2
    assert withdraw_and_report(db, 2).sentence().endswith("10 hands stay, because import 1 also supplies them.")
    assert withdraw_and_report(db, 1) == (10, 0, [], 0, 0)


def test_an_import_that_the_first_release_left_unfinished_carries_on(db, mixed):
    with writing(db) as connection:
        started = Event.of(events.IMPORT_STARTED, "import 1", "start", import_id=1, label=str(mixed[0]))
        log.append(connection, [started])
        connection.execute(schema.events.update().values(version=1))
    assert import_files(db, mixed).carried_on == 0
    assert listed(db) == [["done", 10, 1, 2]]


def test_other_files_do_not_carry_on_a_stopped_import(db, mixed, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        import_files(db, mixed, "same label", progress=stop_after(2))
    assert import_files(db, written(tmp_path / "b.txt", [gg_hand(99)]), "same label").import_id == 2


def test_the_same_files_imported_twice_at_once_are_counted_once(db, mixed):
    def start_another(stage, done, total):
        if listed(db) == [["unfinished", 1, 1, 1]]:
            import_files(db, mixed)

    assert import_files(db, mixed, progress=start_another).imported == 1
    assert listed(db) == [["done", 10, 1, 2]] and list(problems(db)) == []


@pytest.mark.parametrize("steps", [1, 3])
def test_a_stopped_withdrawal_is_sound_and_carries_on(db, steps):
    store(db, [*HANDS, HANDS[0]], batch=8), store(db, HANDS[25:])
    with pytest.raises(KeyboardInterrupt):
        withdraw(db, 1, stop_after(steps))
    assert listed(db)[1][0] == "withdrawing" and list(problems(db)) == []
    facts.discard(db), facts.catch_up(db)
    assert count_hands(db, Filters()) == 30 - 8 * steps
    assert withdraw_and_report(db, 1) == (25, 5, [2], 0, 0)
    assert listed(db)[1][0] == "withdrawn" and count_hands(db, Filters()) == 5 and list(problems(db)) == []


def test_a_running_import_stops_once_its_withdrawal_begins(db, mixed):
    def begin(*_):
        if count_hands(db, Filters()) == 4:
            with pytest.raises(KeyboardInterrupt):
                withdraw(db, 1, stop_after(1))

    with pytest.raises(StoreError, match="withdrawn while it ran"):
        import_files(db, mixed, progress=begin)
    withdraw(db, 1)
    assert count_hands(db, Filters()) == 0


@pytest.mark.slow
def test_another_writer_gets_in_while_an_import_is_withdrawn(db, monkeypatch):
    store(db, HANDS[1:], batch=2), store(db, HANDS[:1])
    record, writer = facts.record, threading.Thread(target=annotate, args=(db, "Testroom:0", ["between"]))

    def slowly(*arguments):
        if not writer.ident:
            writer.start()
        time.sleep(0.05)
        record(*arguments)

    monkeypatch.setattr(facts, "record", slowly)
    monkeypatch.setattr(facts.Turns, "WORK", 0.2)
    withdraw(db, 1)
    writer.join()
    with db.connect() as connection:
        assert log.latest(connection, "notes").seq < log_position(db)


def test_a_player_whose_nickname_changes_goes_by_the_latest(db):
    def nicknamed(hand, name):
        seats = [seat._replace(name=name, account="id7") if seat.name == "Ben" else seat for seat in hand.seats]
        return replace(hand, seats=tuple(seats))

    def ben():
        return player_table(db, Filters()).query("name not in ('Ann', 'Cy', 'Di')")[["name", "hands"]].values.tolist()

    store(db, [nicknamed(HANDS[5], "middle")])
    store(db, [nicknamed(HANDS[9], "a new name")])
    store(db, [nicknamed(HANDS[1], "old")])
    assert ben() == [["a new name", 3]]
    withdraw(db, 2)
    assert ben() == [["middle", 2]]


def test_files_can_be_read_without_storing_them(tmp_path):
    (tmp_path / "a.phhs").write_text(dumps(HANDS[:2]), encoding="utf-8")
    (tmp_path / "b.phh").write_text("variant = 'NT'\nactions = [", encoding="utf-8")
    *found, refusal = hands_in(tmp_path)
    assert [item.hand.actions for item in found] == [hand.actions for hand in HANDS[:2]]
    assert isinstance(refusal, Refusal) and refusal.file.endswith("b.phh")
