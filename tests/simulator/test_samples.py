from collections import Counter
from importlib.resources import files
from itertools import islice
from statistics import mean

import pytest
from pokerkit import HandHistory

from theread.importers import phh
from theread.poker import money
from theread.poker.identity import hand_id
from theread.poker.money import CENT
from theread.poker.positions import positions
from theread.poker.statistics import PFR, VPIP, tally
from theread.poker.steps import follow
from theread.poker.view import decisions
from theread.simulator.__main__ import COUNT, SEED, SHORT_DECK_COUNT, sample_files
from theread.simulator.samples import CAST, HERO, holdem_hands, short_deck_hands


@pytest.fixture(scope="module")
def january():
    return (files("theread.sample_histories") / "simulated-2025-01.phhs").read_text(encoding="utf-8")


def test_the_first_month_is_what_the_simulator_writes(january):
    # Compared by line, as a failure's diff of two long strings takes minutes. `make samples` writes them again.
    name, text = next(sample_files())
    assert (name, text.splitlines()) == ("simulated-2025-01.phhs", january.splitlines())


def test_the_samples_read_back_as_they_were_played(january):
    read = [phh.from_fields(phh.parse(text)) for _, text in phh.split(january.splitlines(keepends=True))]
    assert len(read) > 400
    assert read == list(islice(holdem_hands(COUNT, SEED), len(read)))


def test_the_short_deck_samples_read_back_as_they_were_played():
    text = (files("theread.sample_histories") / "simulated-short-plo5.phhs").read_text(encoding="utf-8")
    read = [phh.from_fields(phh.parse(part)) for _, part in phh.split(text.splitlines(keepends=True))]
    assert read == list(short_deck_hands(SHORT_DECK_COUNT, SEED))
    assert {(hand.game, hand.simulated) for hand in read} == {("short-plo5", True)}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pokerkit_replays_the_samples_to_the_same_results_but_for_the_rake(january):
    histories = islice(HandHistory.loads_all(january), 200)
    for history, hand in zip(histories, islice(holdem_hands(COUNT, SEED), 200), strict=True):
        *_, state = history
        assert not state.status
        raked = [payoff - money.to_decimal(seat.net) for payoff, seat in zip(state.payoffs, hand.seats, strict=True)]
        assert sum(raked) == money.to_decimal(hand.rake)
        assert [share > 0 for share in raked] == [bool(seat.won and hand.rake) for seat in hand.seats]


@pytest.fixture(scope="module")
def played():
    return list(holdem_hands(8000, seed=5))


def test_a_seed_gives_its_own_hands_every_time():
    assert list(holdem_hands(200, 1)) == list(holdem_hands(200, 1))
    assert [hand.actions for hand in holdem_hands(200, 1)] != [hand.actions for hand in holdem_hands(200, 2)]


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
    opportunities, taken = Counter(), Counter()
    for hand in played:
        counted = tally(hand, positions(hand), follow(hand, positions(hand)))
        for index in (index for index, seat in enumerate(hand.seats) if seat.name in names):
            for bit in (VPIP, PFR):
                opportunities[bit] += counted.opportunities[index] & bit
                taken[bit] += counted.taken[index] & bit
    assert [100 * taken[bit] / opportunities[bit] for bit in (VPIP, PFR)] == pytest.approx([vpip, pfr], abs=3)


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
    tables = [[seat.name for seat in hand.seats] for hand in holdem_hands(count, 1, opponents)]
    assert all(len(set(names)) == len(names) for names in tables)
    assert len({name for names in tables for name in names}) == opponents + 1
