from itertools import permutations

import numpy as np
import pytest

from theread.solver.icm import MOST_STACKS, Field, icm
from theread.solver.payoff import FOLDED, Payoff, Prizes
from theread.solver.typed_prizes import amounts, field_of, places_of, prizes_of

pytestmark = pytest.mark.slow


def by_every_order(stacks, prizes):
    worth = np.zeros(len(stacks))
    for order in map(list, permutations(range(len(stacks)))):
        chips = np.array(stacks)[order]
        worth[order[: len(prizes)]] += np.prod(chips / chips[::-1].cumsum()[::-1]) * np.array(prizes[: len(stacks)])
    return worth


@pytest.mark.parametrize(("players", "paid"), [(2, 1), (3, 3), (4, 6), (6, 5), (7, 3)])
def test_a_final_table_is_the_sum_over_every_order_of_finishing(players, paid):
    rng = np.random.default_rng(players)
    stacks, prizes = rng.lognormal(8, 1.5, players).tolist(), sorted(rng.uniform(1, 99, paid), reverse=True)
    equity, error = icm(stacks, prizes)
    assert equity == pytest.approx(by_every_order(stacks, prizes), abs=1e-9) and error == 0


def test_a_field_is_within_its_stated_error_of_every_order():
    equity, error = icm([9000, 300, 2500], [40, 25, 15, 12, 8], Field(4, 1800))
    exact = by_every_order([9000, 300, 2500] + [1800] * 4, [40, 25, 15, 12, 8])[:3]
    assert np.abs(equity - exact).max() <= error < 1e-4


def test_a_large_field_agrees_with_drawn_orders_of_finishing():
    rng = np.random.default_rng(1)
    stacks, prizes = rng.lognormal(0, 1, 60), np.r_[100 / np.arange(1, 13), np.zeros(48)]
    drawn = prizes[(rng.gumbel(size=(40_000, 60)) + np.log(stacks)).argsort()[:, ::-1].argsort()]
    equity = icm(stacks.tolist(), prizes.tolist()).equity
    assert (np.abs(equity - drawn.mean(axis=0)) < 4 * drawn.std(axis=0) / 200).all()
    assert equity.sum() == pytest.approx(prizes.sum())


def test_players_with_no_chips_share_the_last_places():
    assert icm([0, 30, 0, 10], [50, 30, 20]).equity == pytest.approx([10, 45, 10, 35])


@pytest.mark.parametrize("stacks", [[], [0, 0], [1] * (MOST_STACKS + 1)])
def test_stacks_that_cannot_be_valued_are_refused(stacks):
    with pytest.raises(ValueError, match="stack"):
        icm(stacks, [1])


def in_money(prizes, stacks, spent, ranks):
    payoff = Payoff(prizes, stacks, (0,) * len(stacks), (0,) * len(stacks))
    return payoff.values(np.array([spent], dtype=float), np.array([ranks]))[0] * payoff.blind_worth


def test_side_pots_and_split_pots_are_paid_before_the_stacks_are_valued():
    # The short stack wins the main pot of 17, and the next two split the 20 above it.
    found = in_money(Prizes((50, 30, 20)), (5, 15, 40, 10), [5, 15, 15, 2], [3, 1, 1, FOLDED])
    assert found == pytest.approx(by_every_order([17, 10, 35, 8], [50, 30, 20]))


def test_of_two_who_go_out_together_the_larger_stack_finishes_higher():
    assert in_money(Prizes((50, 30, 20)), (5, 15, 40), [5, 15, 15], [2, 1, 3]) == pytest.approx([20, 30, 50])


def test_a_bounty_goes_to_whoever_takes_the_last_chips_and_the_rest_go_by_chips():
    # The short stack wins the main pot, but it is the third player who takes the last of the second's chips.
    found = in_money(Prizes((100,), (4, 6, 10)), (5, 15, 40), [5, 15, 15], [3, 1, 2])
    assert found == pytest.approx([114 * 15 / 60, 0, 6 + 114 * 45 / 60])


def test_a_big_blind_is_worth_what_a_stack_holds_above_the_prize_that_it_is_sure_of():
    assert Payoff(Prizes((70, 30)), (15, 5), (0, 0), (0, 0)).blind_worth == pytest.approx([2, 2])


def test_typed_amounts():
    assert amounts("prizes", "50%; 12.5 x 2,.5") == (50, 12.5, 12.5, 0.5)
    assert amounts("prizes", "$45, $27, $18") == amounts("prizes", " 45€,27€,18€ ") == (45, 27, 18)
    assert prizes_of("9", "2,4", field_of(40, None, (20, 30)), True) == Prizes((9,), (1, 2), Field(40, 25), True)


@pytest.mark.parametrize(
    ("read", "text", "reason"),
    [
        *((places_of, text, "not an amount") for text in ("50,-3", "nan", "inf", "5,000", "5x0", "5k")),
        *((places_of, text, "one amount or several") for text in ("900,500 400", "12,5; 4", "50,30, 20")),
        (places_of, "20,30", "first place down"),
        (places_of, "0", "above 0"),
        (places_of, " , ", "at least one"),
        (places_of, "1x999999999", "limit"),
        (places_of, "1e99", "must be 0, or from"),
        (lambda text: field_of(0, float(text), (1,)), "40", "needs the number"),
        (lambda text: prizes_of("", text), "5,5", "beside the prizes"),
    ],
)
def test_typed_nonsense_gets_a_reason(read, text, reason):
    with pytest.raises(ValueError, match=reason):
        read(text)
