import pytest

from tests.leaks.shoves import shove, with_ace
from tests.made_hands import made_hand, store
from theread.grading.aim import Aim
from theread.grading.review import reviewed
from theread.grading.samples import played_sample, value_hands
from theread.hands.filters import Filters
from theread.leaks.mistakes import Wanted, described, mistakes_in, reviewed_seat, stored_marks, totals
from theread.poker.identity import hand_id

pytestmark = pytest.mark.slow


def test_each_folded_ace_is_listed_with_the_call_and_its_size(db):
    store(db, hands := [shove(number) for number in range(40)])
    value_hands(db, Filters())
    sample = played_sample(db, Filters())
    folds = list(described(db, mistakes_in(sample, Wanted(played="fold"))))
    assert {row["id"] for row in folds} == {hand_id(hand) for hand in with_ace(hands)} != set()
    assert {(row["mark"].played, row["mark"].best, row["board"]) for row in folds} == {("fold", "call 11", "")}
    every = mistakes_in(sample, Wanted())
    assert every["loss"].is_monotonic_decreasing and len(folds) < len(every) < 40
    assert mistakes_in(sample, Wanted(), newest_first=True)["time"].is_monotonic_decreasing
    assert len(mistakes_in(sample, Wanted(best="fold", action="call"))) == len(every) - len(folds)
    assert mistakes_in(sample, Wanted(Aim(street=1))).empty and mistakes_in(sample, Wanted(action="check")).empty
    found = totals(every)
    assert found["mistake"].decisions + found["inaccuracy"].decisions == found["preflop"].decisions == len(every)


def test_a_review_on_the_spot_is_what_is_stored_later_until_that_is_stale(db, monkeypatch):
    store(db, hands := [made_hand(number) for number in range(6)])
    heroes = {hand_id(hand): [seat.hero for seat in hand.seats].index(True) for hand in hands}
    assert stored_marks(db, list(heroes)) == {}
    fresh = {name: {seat: marks} for name, seat in heroes.items() if (marks := reviewed_seat(db, name, seat))}
    value_hands(db, Filters())
    assert stored_marks(db, list(heroes)) == fresh
    faults = [(name, mark) for name, seats in fresh.items() for mark in seats[heroes[name]] if mark.is_fault]
    assert faults
    for name, mark in faults:  # The replayer's own grade names an all-in as such.
        title = reviewed(db, name, mark.place).title
        assert str(mark) == title or "all in" in title.lower()
    monkeypatch.setattr("theread.grading.values.VERSION", "another")
    assert stored_marks(db, list(heroes)) == {} and mistakes_in(played_sample(db, Filters()), Wanted()).empty
