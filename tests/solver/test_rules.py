import numpy as np
import pytest
from pytest import approx

from tests.solver.spots import mean, solved, spot
from theread.poker.cards import NUMBERS
from theread.solver.rules import Rule, locked, spell_rule
from theread.solver.running import rules_that_fit

SPOT = spot("Kh7d2c9s", "77,AK,65s,QJs", "KQ,KT,TT,A7s", 10, 60, "50,100")
GAME = SPOT.game()
FOLDS, CALLS, RAISES = range(3)


def strategy(*rules):
    return solved(locked(GAME, rules), 0.01).at(rules[0].path).strategy


def test_never_folding_top_pair_leaves_the_other_hands_free():
    assert mean(solved(GAME, 0.01).at((2,)).strategy[FOLDS], "KQ,KT") > 0.1
    found = strategy(Rule((2,), "never", (FOLDS,), ("Top pair",)))
    assert mean(found[FOLDS], "KQ,KT") == 0
    assert mean(found[FOLDS], "TT") > 0.9


def test_always_betting_leaves_the_size_free_and_a_share_is_divided_among_sizes():
    found = strategy(Rule((), "always", (1, 2), ("Set",), "65s"), Rule((), "share", (1, 2), typed="AK", share=0.4))
    assert mean(found[0], "77,65s") == 0
    assert abs(mean(strategy(Rule((), "always", (1, 2), typed="AK"))[1], "AK") - 0.5) > 0.05
    assert [mean(row, "AK") for row in found] == approx([0.6, 0.2, 0.2])


def test_a_later_rule_overrides_an_earlier_one_only_as_far_as_it_must():
    now = np.tile([[0.5], [0.3], [0.2]], 1326)
    found = strategy(Rule((1,), "as now", strategy=now), Rule((1,), "share", (RAISES,), typed="TT", share=0.6))
    assert [mean(row, "KQ") for row in found] == approx([0.5, 0.3, 0.2])
    assert [mean(row, "TT") for row in found] == approx([0.25, 0.15, 0.6])
    found = strategy(Rule((1,), "always", (CALLS,)), Rule((1,), "never", (CALLS,), typed="TT"))
    assert (mean(found[CALLS], "TT"), mean(found[CALLS], "KQ")) == (0, 1)


def test_a_class_is_that_on_the_nodes_own_board():
    rule = Rule((0, 0, NUMBERS["Ad"]), "always", (2,), ("Two pair",))
    assert mean(strategy(rule)[2], "AK") == 1
    said = "After check, check, Ad, BB always bets 10 with two pair"
    assert spell_rule(GAME, rule, ("BB", "BTN")) == said
    first = Rule((1,), "never", (FOLDS,))
    assert rules_that_fit(spot("Kh7d2c9s", "77", "KQ", 10, 60, "50,100", quick=True).game(), [rule, first]) == (first,)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (Rule((), "never", (0,), ("Flush",)), "not in the player"),
        (Rule((), "never", (0,), typed="zz"), "'zz' is not understood"),
        (Rule((), "never", (0, 1, 2)), "nothing else to do"),
    ],
)
def test_a_rule_that_means_nothing_is_refused(rule, said):
    with pytest.raises(ValueError, match=said):
        locked(GAME, [rule])
