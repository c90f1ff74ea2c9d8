import pytest

from tests.leaks.shoves import shove
from tests.made_hands import made_hand, store
from theread.grading.samples import value_hands
from theread.hands import fits
from theread.hands.filters import Filters
from theread.hands.people import find_player
from theread.leaks.report import played_leaks
from theread.next_steps import next_steps
from theread.poker.identity import hand_id
from theread.store.database import open_database
from theread.tournaments.entering import enter

pytestmark = pytest.mark.slow


@pytest.fixture
def db(tmp_path):
    db = open_database(tmp_path / "a.db")
    yield db
    db.dispose()


def test_the_steps_follow_what_is_done_and_name_the_habit_that_leaks_does(db, monkeypatch):
    assert next_steps(db) == []
    store(db, [shove(number) for number in range(60)])
    with monkeypatch.context() as patch:
        patch.setattr(fits, "FEWEST_NEW_HANDS", 50)
        fit, grade, _, rival = next_steps(db)
    assert (fit.kind, grade.why) == ("fit", "None of your 60 hands is graded yet.")
    assert rival.subject == str(find_player(db, "Ben")) and "60 of your last 60" in rival.why
    value_hands(db, Filters())
    top, habit = played_leaks(db, Filters())["habits"][0], next_steps(db)[0]
    assert habit.title == top["title"] and f"{top['low']:.2f} to {top['high']:.2f}" in habit.why
    store(db, [shove(number) for number in range(60, 120)])
    assert next_steps(db)[0].title == "Grade more of your hands"


def test_the_loss_is_the_heros_largest_among_the_recent_hands(db, monkeypatch):
    monkeypatch.setattr("theread.next_steps.RECENT_HANDS", 6)
    store(db, hands := [made_hand(number) for number in range(20)])
    worst = min(hands[-6:], key=lambda hand: next(seat.net for seat in hand.seats if seat.hero))
    assert {step.kind: step.subject for step in next_steps(db)} == {"leaks": "", "hand": hand_id(worst)}


def test_only_a_tournament_with_no_result_is_asked_about(db):
    enter(db, "Club", "1", {"buy_in": "10", "money": "EUR", "prize": "0"})
    assert next_steps(db) == []
    enter(db, "Club", "2", {"buy_in": "10", "money": "EUR"})
    assert [step.kind for step in next_steps(db)] == ["tournaments"]
