from datetime import date

import pytest
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from tests.made_hands import made_hand, store
from theread.hands.filters import Filters, choices, named_filters
from theread.hands.listing import count_hands, hand_page, sample_hands
from theread.hands.results import player_table
from theread.poker.money import CENT
from theread.poker.positions import positions
from theread.simulator.dealer import Stakes

HANDS = [
    *(made_hand(number) for number in range(120)),
    *(made_hand(number, names=("Ann", "Eve", "Cy"), stakes=Stakes(10 * CENT, 25 * CENT)) for number in range(120, 150)),
    made_hand(150, names=("Ann", "Ben"), played_at=""),
]


def seat_of(hand, name):
    return next(
        ((seat, place) for seat, place in zip(hand.seats, positions(hand), strict=True) if seat.name == name), None
    )


CASES = [
    ({}, lambda hand: True),
    ({"stake": "nl 0.10/0.25 usd"}, lambda hand: hand.big_blind == 25 * CENT),
    ({"since": date(2025, 1, 28), "until": date(2025, 2, 2)}, lambda hand: hand.number in ("27", "28", "29")),
    ({"until": date(2025, 1, 1)}, lambda hand: hand.number == "0"),
    ({"table_size": 3}, lambda hand: len(hand.seats) == 3),
    ({"min_pot": 10, "max_pot": 50}, lambda hand: 10 <= hand.pot / hand.big_blind <= 50),
    ({"opponent": "eve"}, lambda hand: seat_of(hand, "Eve")),
    ({"position": "btn"}, lambda hand: hand.seats[-1].name == "Ann"),
    ({"player": "Ben", "position": "BB"}, lambda hand: (found := seat_of(hand, "Ben")) and found[1] == "BB"),
    ({"max_stack": 80}, lambda hand: seat_of(hand, "Ann")[0].stack <= 80 * hand.big_blind),
    ({"cards": "22+"}, lambda hand: len(set(seat_of(hand, "Ann")[0].cards[::2])) == 1),
    ({"cards": "as"}, lambda hand: "As" in seat_of(hand, "Ann")[0].cards),
]


def test_each_filter_passes_the_hands_that_a_plain_loop_does(db):
    store(db, HANDS)
    for given, passes in CASES:
        filters, expected = named_filters(db, **given), {hand.number for hand in HANDS if passes(hand)}
        assert expected and set(hand_page(db, filters, size=500)["number"]) == expected, given
        assert count_hands(db, filters) == len(expected)
    assert choices(db).stakes == ["NL 0.05/0.10 USD", "NL 0.10/0.25 USD"]
    assert {name for hand in HANDS for name in positions(hand)} <= set(choices(db).positions)
    assert "UTG+1" not in choices(db).positions


def test_pages_hold_each_hand_once_and_a_sample_ignores_the_order_of_import(db, new_db):
    store(db, HANDS), store(other := new_db(), HANDS[::-1])
    listed = [number for page in range(4) for number in hand_page(db, Filters(), page, 40, "biggest pot")["number"]]
    assert sorted(listed, key=int) == [hand.number for hand in HANDS]
    sample = sample_hands(db, named_filters(db, player="Ben"), 10)
    assert sample == sample_hands(other, named_filters(db, player="Ben"), 10)
    assert [hand.seats[seat].name for hand, seat in sample] == ["Ben"] * 10


def test_intervals_agree_with_statsmodels_and_are_withheld_on_few_hands(db):
    store(db, HANDS)
    table = player_table(db, Filters()).set_index("name")
    ann = table.loc["Ann"]
    wilson = proportion_confint(round(ann["vpip"] * ann["vpip_n"]), ann["vpip_n"], method="wilson")
    assert (ann["vpip_low"], ann["vpip_high"]) == pytest.approx(wilson)
    results = DescrStatsW([100 * seat_of(hand, "Ann")[0].net / hand.big_blind for hand in HANDS])
    assert ann[["bb_per_100", "bb_per_100_low", "bb_per_100_high"]].tolist() == pytest.approx(
        [results.mean, *results.zconfint_mean()]
    )
    assert table.loc["Eve"].isna()["bb_per_100_low"]
