import numpy as np
import pytest
from scipy.stats import binomtest

from tests.tournaments.texts import HANDS, STARS, winamax
from theread.intervals import of_returns
from theread.poker.money import UNIT
from theread.tournaments.record import records
from theread.tournaments.stored import tournaments


def test_money_tickets_and_unknown_results_are_never_summed_together(lite, store):
    won = ["20€", "Ticket 50€", *[""] * 8]
    cash = [winamax(award).replace("4401", str(number)) for number, award in enumerate(won)]
    store(lite, *cash, winamax("900", buy_in="9 + 1", pool="1080"), STARS, HANDS[0].replace("7001", "7002"))
    euros, dollars, play = records(tournaments(lite))
    assert (euros.money, euros.profit, euros.tickets, euros.ticket_value) == ("EUR", -30 * UNIT, 1, 50 * UNIT)
    assert [figure["value"] for figure in (euros.roi, euros.roi_with_tickets, euros.in_the_money)] == pytest.approx(
        [-0.6, 0.4, 0.2]
    )
    assert (dollars.tournaments, dollars.unknown, dollars.profit, dollars.roi["value"]) == (1, 1, 350 * UNIT, None)
    assert (play.money, play.profit) == ("Winamax play money", 890 * UNIT)


def test_for_wins_of_one_size_the_interval_is_clopper_and_pearsons():
    _, low, high = of_returns(np.ones(60), np.repeat([1.9, 0], [35, 25]), 1.9)
    exact = binomtest(35, 60).proportion_ci(method="exact")
    assert (low, high) == pytest.approx((1.9 * exact.low - 1, 1.9 * exact.high - 1), abs=0.015)


def test_the_interval_holds_a_true_roi_that_rests_on_rare_first_prizes():
    rng, ladder = np.random.default_rng(3), np.zeros(1000)
    ladder[:150] = 1 / np.arange(1, 151)
    ladder *= 1000 * 1.1 / ladder.sum()
    samples = rng.choice(ladder, (200, 100))
    held = [low <= 0.1 <= high for _, low, high in (of_returns(np.ones(100), won, ladder[0]) for won in samples)]
    normal = abs(samples.mean(axis=1) - 1.1) < 1.96 * samples.std(axis=1) / 10
    assert np.mean(held) >= 0.95 > 0.85 > normal.mean()
