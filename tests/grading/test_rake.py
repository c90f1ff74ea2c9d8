from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tests.made_hands import made_hand, store
from theread.grading.rake import fitted_rake, rake_against
from theread.grading.samples import played_sample, value_hands
from theread.hands.filters import Filters
from theread.ranges.model import players_of
from theread.solver.tree import NO_RAKE, Rake


@pytest.mark.parametrize("planted", [Rake(0.05, 3), Rake(0.035, 15), Rake(0.1, 0.5)])
def test_a_planted_rake_is_found_through_rounding_and_odd_pots(planted):
    rng = Random(0)
    pots = [rng.lognormvariate(2.5, 1.5) for _ in range(1000)]
    rows = [(pot, round(min(planted.share * pot, planted.cap), 1) * (rng.random() > 0.03)) for pot in pots]
    assert fitted_rake(rows) == planted


def test_no_cap_is_made_up_and_no_rake():
    assert fitted_rake([(10, 0.5), (20, 1)]) == Rake(0.05, np.inf)
    assert fitted_rake([]) == fitted_rake([(10, 0)]) == NO_RAKE


def raked(hand):
    rake = hand.pot // 20 * bool(hand.boards)
    top = max(range(len(hand.seats)), key=lambda seat: hand.seats[seat].won)
    seats = tuple(seat._replace(won=seat.won - rake * (place == top)) for place, seat in enumerate(hand.seats))
    return replace(hand, seats=seats, rake=rake)


def test_grades_follow_the_rake_of_their_own_stake(db):
    free, elsewhere = (
        [replace(made_hand(n), rake=0) for n in range(4)],
        [raked(made_hand(n, "Other")) for n in range(4)],
    )
    store(db, free + elsewhere)
    assert [rake_against(db, players_of(hands[0])[0]).share for hands in (free, elsewhere)] == [0, 0.05]
    assert value_hands(db, Filters()) == 8
    values = [played_sample(db, Filters(site=site)).decisions["baseline"].sum() for site in ("Testroom", "Other")]
    assert values[1] < values[0]
    store(db, [raked(made_hand(n)) for n in range(4, 30)])
    assert played_sample(db, Filters(site="Other")).hands == 4 and not played_sample(db, Filters(site="Testroom")).hands
