import numpy as np
import pytest

from tests.grading.stubs import fixed_model, situation
from tests.ranges.hands import play
from theread.engine.combos import COMBO_MASKS, COMBOS, combo_index
from theread.grading.playouts import play_on
from theread.grading.values import action_values
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.poker.pots import settle
from theread.poker.unfinished import after_cards, after_move, table_of
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import STRONG_PLAYER
from theread.solver.tree import Rake

MODEL = LearnedModel()
STATION = fixed_model({"check or call": 1})


def test_a_turn_bet_played_on_matches_the_sum_worked_by_hand():
    # Two kings win of 44 rivers. They fold 40% to 10 into 10, and otherwise the hand is checked down.
    model = fixed_model({"fold": 0.4, "check or call": 0.6})
    spot = situation(model, "5 c Qh7d2c c c 9s", 0, "KcKs", {1: "AA"}, (100, 100), Rake(0.1, 2))
    check, bet = play_on(spot, model, [0, 10], 4000).mean(axis=1)
    assert check == pytest.approx(2 / 44 * 9, abs=0.06)
    assert bet == pytest.approx(0.4 * 9 + 0.6 * (2 / 44 * 28 - 10), abs=0.1)


def test_a_side_pot_is_won_while_the_main_pot_is_lost():
    # Aces are all in for 10 each. We beat the queens for the side pot of 2 x 20, having paid 20 more.
    spot = situation(STATION, "10 c c 8h7d2c c c 3s c c 4d c 20", 0, "KcKs", {1: "QQ", 2: "AA"}, (100, 100, 10))
    assert action_values(spot, STATION).of_kind("call").against == pytest.approx(20, abs=0.01)


def played_plainly(rng, hand, spot):
    """One deal, played on by the rules engine with no weighting at all."""
    hero, holes, gone = spot.spot.seat, {}, spot.gone
    for seat in spot.spot.live:
        weights = spot.ranges[seat] * (COMBO_MASKS & gone == 0)
        holes[seat] = rng.choice(1326, p=weights / weights.sum())
        gone |= int(COMBO_MASKS[holes[seat]])
    holes[hero] = combo_index(*spot.hole)
    deck = rng.permutation([card for card in range(52) if not gone >> card & 1]).tolist()
    while not (table := table_of(hand)).finished:
        if (seat := table.actor) is None:
            hand = after_cards(hand, [deck.pop()])
            continue
        at, player = view.spot_at(table, seat, spot.names[seat], hand.big_blind), spot.players[seat]
        policy = MODEL.policies(
            [view.decisions(hand)], [at], [STRONG_PLAYER if seat == hero else player], [[holes[seat]]]
        )
        drawn = np.searchsorted(np.cumsum(policy.probabilities[0, 0]), rng.random() * 0.99999)
        hand = after_move(hand, ("fold", "call", "raise")[min(drawn, 2)], at.bet + policy.amounts[0, drawn])
    holdings = [cards.spell(COMBOS[holes.get(seat, 0)]) for seat in range(len(hand.seats))]
    return (settle(table, HOLDEM, holdings, (), 1)[hero] - table.matched[hero] + spot.table.matched[hero]) / 10_000


def test_playing_on_agrees_with_a_plain_simulation():
    script, stacks, rng = "3 c c Kh7d2c c c 3", (25, 25, 25), np.random.default_rng(0)
    spot = situation(MODEL, script, 0, "8s7s", stacks=stacks)
    plain = [played_plainly(rng, play(script + " c", {0: "8s7s"}, stacks), spot) for _ in range(1600)]
    [quick] = play_on(spot, MODEL, [3], 1000)
    assert abs(quick.mean() - np.mean(plain)) < 3.5 * np.hypot(quick.std() / 1000**0.5, np.std(plain) / 40)


def test_a_call_never_loses_more_than_its_price():
    spot = situation(MODEL, "2.5 c c c f c 9d6cAh c c c 12 f f", 2, "As5s", stacks=(200,) * 6)
    assert action_values(spot, MODEL).of_kind("call").baseline >= -12


def test_the_stated_error_covers_the_gap_between_the_two_efforts():
    holes, covered = ("8s7s", "KsJd", "AhQh", "9c9d", "2d2h", "Ac7c", "6h5h", "AsAd"), []
    for hole in holes:
        spot = situation(MODEL, "3 c c Kh7d2c c c 3", 0, hole, stacks=(100,) * 3)
        quick, full = (action_values(spot, MODEL, full=full).options[1:] for full in (False, True))
        covered += [abs(one.baseline - other.baseline) < one.error for one, other in zip(quick, full, strict=True)]
        assert all(0 < other.error < one.error for one, other in zip(quick, full, strict=True))
    assert np.mean(covered) > 0.8
