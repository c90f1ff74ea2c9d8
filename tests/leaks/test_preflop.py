from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from tests.leaks.shoves import shove, with_ace
from tests.made_hands import store
from theread.engine.combos import CLASS_NAMES
from theread.grading.aim import Aim
from theread.grading.samples import played_sample, value_hands
from theread.hands.filters import Filters
from theread.leaks import preflop
from theread.poker.money import CENT, UNIT
from theread.ranges.summaries import class_name
from theread.simulator.dealer import FOLD, Move, Stakes, play, sit
from theread.solver.preflop.solving import CLASS_SIZES
from theread.store.database import open_database

pytestmark = pytest.mark.slow
SHOVED_AT = Aim(0, position="BB", line="open")
ACES, TRASH = CLASS_NAMES.index("AA"), CLASS_NAMES.index("72o")


@pytest.fixture
def graded(tmp_path):
    db = open_database(tmp_path / "test.db")

    def grade(hands):
        store(db, hands)
        value_hands(db, Filters())
        return db, played_sample(db, Filters())

    yield grade
    db.dispose()


def test_the_grids_and_the_faults_show_a_player_who_has_it_backwards(graded):
    db, sample = graded(hands := [shove(number) for number in range(80)])
    found, aces = preflop.compared(db, sample, SHOVED_AT), with_ace(hands)
    folded = {name: count for name, count in zip(CLASS_NAMES, found.counts[:, 0], strict=True) if count}
    assert folded == Counter(class_name(hand.seats[0].cards) for hand in aces) and found.counts.sum() == 80
    assert found.baseline[ACES, 1] > 0.99 and found.baseline[TRASH, 0] > 0.99
    assert 0.2 < found.baseline[:, 1] @ CLASS_SIZES / 1326 < 0.45  # Push-fold charts call with about a third.
    own, proper = found.shares
    assert own[1] == 1 - len(aces) / 80 and proper[1] < 0.5

    [(aim, cost)] = preflop.costs(sample).items()
    assert aim == SHOVED_AT and cost.low < cost.cost == pytest.approx(100 * sample.decisions["loss"].sum() / 80)
    faults = preflop.faults(sample, aim)
    named = {fault.slip.played: {each.holding for each in fault.holdings} for fault in faults}
    assert named["fold"] == set(folded) and not named["call"] & set(folded)
    assert preflop.finding(aim, faults, cost).startswith("You call opens too loosely from the BB")


def test_a_few_decisions_get_no_interval_and_no_habit(graded):
    _, sample = graded([shove(number) for number in range(4)])
    cost = preflop.costs(sample)[SHOVED_AT]
    assert "too few" in str(cost) and "too few" in preflop.finding(SHOVED_AT, preflop.faults(sample, SHOVED_AT), cost)


def test_the_baseline_seldom_brings_trash_to_a_3_bet(graded):
    def ann(hole, spot, limits):
        return FOLD if spot.raises else Move("raise", 2.5)

    seats = [sit("Ben", 10 * UNIT), sit("Ann", 10 * UNIT, hero=True)]
    hand = play(Random(1), Stakes(5 * CENT, 10 * CENT), seats, [lambda *_: Move("raise", 10), ann])
    db, sample = graded([replace(hand, site="Testroom", number="1", key="1")])
    [aim] = [aim for aim in preflop.costs(sample) if aim.line == "3-bet"]
    found = preflop.compared(db, sample, aim)
    assert found.reach[TRASH] < found.reach[ACES] / 3 and found.baseline[ACES, 0] < 0.01 and found.spots == 1
