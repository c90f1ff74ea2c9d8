import numpy as np
import pytest

from benchmarks.best_response import best_response
from theread.engine.combos import CLASS_NAMES, CLASS_OF
from theread.equity.notation import parse_range
from theread.equity.sampled import hand_versus_ranges
from theread.poker import cards
from theread.solver.icm import Field
from theread.solver.payoff import Prizes
from theread.solver.preflop.push_fold import push_or_fold

pytestmark = pytest.mark.slow


def spots_of(*table, **terms):
    return {(spot.position, *spot.facing): spot for spot in push_or_fold(*table, **terms).spots}


@pytest.mark.parametrize(("stack", "shares"), [(10, [0.583, 0.374]), (15, [0.457, 0.285])])
def test_heads_up_is_the_published_equilibrium(stack, shares):
    spots = push_or_fold((stack, stack)).spots
    assert [spot.share for spot in spots] == pytest.approx(shares, abs=0.001)
    assert [parse_range(spot.range).mean() for spot in spots] == pytest.approx(shares, abs=0.001)


def test_a_best_response_over_real_deals_gains_next_to_nothing_but_punishes_play_for_chips():
    stacks, ante, prizes = (6, 14, 4, 9), 0.125, (50, 30, 20)
    found, for_chips = push_or_fold(stacks, ante, 0, Prizes(prizes)), push_or_fold(stacks, ante)
    worth = np.array(list(found.blind_worth.values()))
    assert (best_response(found, stacks, ante, prizes, 200_000).most / worth).max() < 0.008
    assert (best_response(for_chips, stacks, ante, prizes, 100_000).least / worth).max() > 0.02


@pytest.mark.parametrize(("name", "hole"), [("AKo", "AcKd"), ("88", "8c8d"), ("76s", "7c6c")])
def test_an_overcall_has_the_equity_of_real_deals(name, hole):
    spots = spots_of((7, 7, 7))
    ranges = [spots[key].shares[CLASS_OF] for key in (("BTN",), ("SB", "BTN"))]
    equity = hand_versus_ranges(cards.parse(hole), ranges, (), 1, 200_000)[0]
    assert spots["BB", "BTN", "SB"].gains[CLASS_NAMES.index(name)] == pytest.approx(21 * equity - 6, abs=0.15)


def test_a_split_pot_is_no_coin_flip():
    # Against any two cards, aces win 84.93% and split 0.54%. Two of the three are paid, and a split changes nothing.
    spots = spots_of((10, 10, 10), prizes=Prizes((3, 3)))
    folding = 3 * (1 - 10 / 30 * 11 / 20 - 11 / 30 * 10 / 19)
    gain = (0.8493 * 3 + 0.0054 * 2 - folding) / 0.2
    assert spots["SB",].share == 1 and spots["BB", "SB"].gains[0] == pytest.approx(gain, abs=0.003)


def test_a_bounty_widens_the_call_of_the_stack_that_covers_and_a_far_bubble_changes_little():
    chips, far, hunted = (
        spots_of((20, 6, 20), prizes=prizes)["BB", "SB"].share
        for prizes in (Prizes((1,)), Prizes((50, 30, 20), (), Field(200, 20)), Prizes((100,), (1, 20, 1)))
    )
    assert far == pytest.approx(chips, abs=0.02) and hunted > chips + 0.3


def test_a_player_who_is_all_in_by_the_posts_has_no_decision():
    assert {key[0] for key in spots_of((0.1, 5, 5, 0.2, 0.7), 0.15)} == {"CO", "BTN"}
    assert not spots_of((10, 0.4))


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (((10,),), "2 to 9"),
        (((10,) * 10,), "2 to 9"),
        (((10, 0),), "each stack"),
        (((10, 10), float("nan")), "an ante"),
        (((10, 10), 0, 0, Prizes((5, 5))), "nothing to play for"),
        (((10, 10), 0, 0, Prizes((5,), (1,))), "one bounty for each"),
    ],
)
def test_a_table_that_makes_no_sense_is_refused(table, reason):
    with pytest.raises(ValueError, match=reason):
        push_or_fold(*table)
