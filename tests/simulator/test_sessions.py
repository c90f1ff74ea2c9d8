from collections import Counter
from statistics import mean

import pytest

from theread.poker import cards
from theread.poker.identity import hand_id
from theread.poker.money import CENT
from theread.poker.positions import positions
from theread.poker.statistics import PFR, VPIP, tally
from theread.poker.view import decisions
from theread.simulator.sessions import CAST, HERO, hands
from theread.simulator.strength import feel


@pytest.fixture(scope="module")
def played():
    return list(hands(8000, seed=5))


def test_a_seed_gives_its_own_hands_every_time():
    assert list(hands(200, 1)) == list(hands(200, 1))
    assert [hand.actions for hand in hands(200, 1)] != [hand.actions for hand in hands(200, 2)]


def test_hands_are_labelled_distinct_and_spread_over_six_months(played):
    assert len({hand_id(hand) for hand in played}) == 8000
    assert {(hand.site, hand.simulated, hand.currency) for hand in played} == {("Simulated", True, "USD")}
    assert {hand.played_at[:7] for hand in played} == {f"2025-0{month}" for month in range(1, 7)}
    assert {hand.big_blind for hand in played} == {50 * CENT, 100 * CENT}


@pytest.mark.parametrize(
    ("style", "vpip", "pfr"), [("nit", 13, 10), ("solid", 23, 19), ("station", 48, 6), ("maniac", 55, 42)]
)
def test_a_style_shows_in_the_statistics(played, style, vpip, pfr):
    names = {name for name, its_style in CAST if its_style == style}
    chances, taken = Counter(), Counter()
    for hand in played:
        counted = tally(hand, positions(hand))
        for index in (index for index, seat in enumerate(hand.seats) if seat.name in names):
            for bit in (VPIP, PFR):
                chances[bit] += counted.chances[index] & bit
                taken[bit] += counted.taken[index] & bit
    assert [100 * taken[bit] / chances[bit] for bit in (VPIP, PFR)] == pytest.approx([vpip, pfr], abs=3)


def test_money_balances_in_whole_cents(played):
    for hand in played:
        assert sum(seat.net for seat in hand.seats) == -hand.rake
        assert not any(seat.net % CENT for seat in hand.seats)
        assert hand.rake <= (min(hand.pot / 20, 300 * CENT) if hand.boards else 0)


def test_opponents_cards_appear_only_at_showdown(played):
    for hand in played:
        folded = {action.seat for action in hand.actions if action.kind == "fold"}
        assert [seat.name for seat in hand.seats if seat.hero] == [HERO]
        for index, seat in enumerate(hand.seats):
            assert (seat.cards != "????") == (seat.hero or (hand.showdown and index not in folded))


def test_the_hero_learns_to_fold_to_big_bets(played):
    def continues(some, big):
        facing = (d for hand in some for d in decisions(hand) if hand.seats[d.spot.seat].hero and d.spot.to_call)
        return mean(d.action != "fold" for d in facing if d.spot.street and (d.spot.required_equity > 0.27) == big)

    early, late = played[:2500], played[-2500:]
    assert continues(early, big=True) > continues(late, big=True) + 0.1
    assert continues(late, big=False) > continues(late, big=True) + 0.1


@pytest.mark.parametrize(("opponents", "count"), [(1, 50), (5, 200), (60, 2000)])
def test_the_whole_pool_is_met_and_no_one_sits_twice(opponents, count):
    tables = [[seat.name for seat in hand.seats] for hand in hands(count, 1, opponents)]
    assert all(len(set(names)) == len(names) for names in tables)
    assert len({name for names in tables for name in names}) == opponents + 1


def test_a_players_feel_orders_hands_and_counts_outs():
    board = cards.parse("Kh9h8c")
    falling = [feel(cards.parse(hole), board)[0] for hole in ("9s9d", "Ks9d", "AsAd", "AsKd", "As9d", "As2d", "3s2d")]
    assert falling == sorted(set(falling), reverse=True)
    assert [feel(cards.parse(hole), board)[1] for hole in ("3h2h", "JsTd", "QsJd", "3h2d")] == [9, 8, 4, 0]
