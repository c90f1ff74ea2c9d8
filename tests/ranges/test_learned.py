import json
import random
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.ranges.hands import chips, play, recorded, seated
from tests.ranges.test_no_hindsight import deal_hand
from theread.engine.combos import COMBOS, combo_index, unblocked
from theread.engine.ranks import rank_table
from theread.equity.exact import versus_each_combo
from theread.equity.notation import parse_range
from theread.poker import cards, view
from theread.poker.games import HOLDEM
from theread.ranges.bayes import final_posterior
from theread.ranges.boards import padded
from theread.ranges.learned.changes import Change
from theread.ranges.learned.fit import TILT_SHAPE, Fit, Habits, UnusableFitError, decode_weights, encode_weights, pack
from theread.ranges.learned.holdings import holding_inputs, kinds_on, preflop_inputs, strength_table
from theread.ranges.learned.model import LearnedModel, bet_class
from theread.ranges.learned.network import STYLE
from theread.ranges.learned.splits import part_of
from theread.ranges.learned.spots import ALL_IN, CALL, FOLD, SMALLEST, encode
from theread.ranges.model import players_of
from theread.ranges.summaries import likeliest_combos

MODEL = LearnedModel()


def random_hands(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        stacks = [rng.choice([1, 3, 8, 40, 100, 250, 5000]) for _ in range(rng.randint(2, 10))]
        yield stacks, deal_hand(HOLDEM, stacks, seated(stacks), {}, rng), rng


def share(script, hands):
    return final_posterior(play(script), MODEL)[1] @ parse_range(hands)


def inputs_on(board):
    return holding_inputs(rank_table(HOLDEM), strength_table(), preflop_inputs(), padded(board), np.arange(1326))


def test_no_legal_action_drives_a_combo_to_zero_at_any_table_or_depth():
    for _, hand, _ in random_hands(150, 1):
        found = MODEL.likelihoods(view.decisions(hand), players_of(hand))
        assert ((found > 1e-6) & (found < 1.0001)).all()


def test_later_actions_and_cards_change_no_digit_of_a_likelihood():
    for stacks, hand, rng in random_hands(25, 2):
        decisions, players = view.decisions(hand), players_of(hand)
        whole = MODEL.likelihoods(decisions, players)
        for index, decision in enumerate(decisions):
            table = seated(stacks)
            for action in hand.actions[len(table.actions) : decision.step + 1]:
                table.apply(action)
            for other in (recorded(table, stacks, {}), deal_hand(HOLDEM, stacks, table, {}, rng)):
                assert np.array_equal(MODEL.likelihoods(view.decisions(other), players)[index], whole[index])


def test_a_policy_sums_to_one_and_agrees_with_the_likelihoods_and_with_a_batch():
    for _, hand, rng in random_hands(40, 3):
        decisions, players = view.decisions(hand), players_of(hand)
        lines, spots = [decisions[:i] for i in range(len(decisions))], [decision.spot for decision in decisions]
        combos = np.array([rng.sample(list(np.flatnonzero(unblocked(spot.board))), 3) for spot in spots]).reshape(-1, 3)
        batch = MODEL.policies(lines, spots, [players[spot.seat] for spot in spots], combos)
        whole, taken = MODEL.likelihoods(decisions, players), encode(decisions).actions
        for i, spot in enumerate(spots):
            policy = MODEL.policy(lines[i], spot, players[spot.seat])
            assert policy.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
            assert not policy.probabilities[:, ~policy.legal].any()
            assert np.array_equal(policy.probabilities[:, taken[i]], whole[i])
            assert np.array_equal(policy.probabilities[combos[i]], batch.probabilities[i])


def test_every_typical_bet_is_legal_and_of_its_own_class():
    for stacks, hand, _ in random_hands(100, 4):
        decisions, table = view.decisions(hand), seated(stacks)
        for index, (spot, *_, step, _) in enumerate(decisions):
            for action in hand.actions[len(table.actions) : step]:
                table.apply(action)
            _, legal, amounts = MODEL.policy(decisions[:index], spot, players_of(hand)[spot.seat])
            assert (legal[FOLD], legal[CALL], legal[ALL_IN]) == (spot.to_call > 0, True, spot.can_raise)
            for action in np.flatnonzero(legal[SMALLEST:ALL_IN]) + SMALLEST:
                least, most = table.raise_range(spot.seat)
                assert least - 1 <= chips(1) * (spot.bet + amounts[action]) <= most
                assert bet_class(spot, amounts[action] + 1e-9) == action


def test_the_shipped_weights_read_plain_lines_as_a_player_would():
    good = "TT+,AQs+,AKo"
    assert share("f", good) < 0.01 < 0.1 < share("3", good) < share("3 9", good) < share("3 9 f f f f 24", good)
    line = "f f f 3 f c Kh7d2c c 4"
    assert share(f"{line} c", "K2+") > 3 * share(f"{line} f", "K2+")


def test_actions_on_a_board_with_an_unknown_card_tell_nothing():
    before, after = (final_posterior(play(f"f f f 3 f c Kh7d?? {line}"), MODEL, 5)[1] for line in ("", "c 9"))
    assert after == pytest.approx(before)


def test_renaming_the_suits_renames_the_range():
    script = "f f f 3 f c Kh7h2c c 4 c 9h c 10 c 3s 30"
    renamed = script.replace("Kh7h2c", "Ks7s2d").replace("9h", "9s").replace("3s", "3c")
    first, second = (final_posterior(play(text), MODEL)[1] for text in (script, renamed))
    moved = [combo_index(*pair) for pair in (COMBOS // 4 * 4 + (COMBOS + 1) % 4).tolist()]
    assert second[moved] == pytest.approx(first, rel=1e-9)


def test_combos_of_one_kind_have_the_same_inputs():
    rng = random.Random(5)
    for _ in range(300):
        board = rng.sample(range(52), rng.randint(3, 5))
        (kind_of, examples), inputs, free = kinds_on(padded(board)), inputs_on(board), unblocked(board)
        assert np.array_equal(inputs[:, free], inputs[:, examples[kind_of[free]]])


@pytest.mark.parametrize("board", ["Kh7d2c", "9h8h2h", "QsQd5s4s", "AhTh6h3h9c"])
def test_the_cheap_strength_is_close_to_exact_equity(board):
    board = cards.parse(board)
    holes = random.Random(6).sample(list(combinations(sorted(set(range(52)) - set(board)), 2)), 60)
    exact = [versus_each_combo(hole, board)[unblocked((*hole, *board))].mean() for hole in holes]
    cheap = (inputs_on(board)[3, [combo_index(*hole) for hole in holes]] + 2) / 4
    assert np.abs(cheap - exact).mean() < 0.025


def reloaded(fit, parent=None, stored=lambda digest: None):
    return Fit.from_json(json.loads(json.dumps(fit.to_json(parent))), stored, parent)


def test_a_fit_survives_json_and_names_the_model():
    hand = play("f f 3")
    opener, tilts = players_of(hand)[4], pack(np.full(TILT_SHAPE, 0.25))
    change = Change("2025-03-01", "plays", 0.2, 0.4, 900, 300, 0.1)
    own = Habits(50, tilts, np.ones(STYLE, "<f2").tobytes(), b"a", b"b", "2025-04-01", "2025-05-01", change)
    fit = Fit(players={opener.id: own})
    model = LearnedModel(reloaded(fit))
    assert model.fit.players == fit.players
    assert model.name == LearnedModel(fit).name != MODEL.name
    assert not np.allclose(final_posterior(hand, model)[1], final_posterior(hand, MODEL)[1])
    hidden = replace(hand, seats=tuple(seat._replace(anonymous=True) for seat in hand.seats))
    assert np.array_equal(final_posterior(hidden, model)[1], final_posterior(hand, MODEL)[1])


def test_a_fit_is_written_as_what_it_adds_to_its_parent_and_needs_that_parent():
    parent = Fit(players={1: Habits(5), 2: Habits(6)})
    child = Fit(players={1: Habits(5), 2: Habits(9), 3: Habits(1)})
    assert list(child.to_json(parent)["players"]) == ["2", "3"]
    assert reloaded(child, parent).players == child.players
    with pytest.raises(UnusableFitError, match="is lost"):
        Fit.from_json(child.to_json(parent), lambda digest: None, None)


def test_other_weights_are_found_by_their_hash():
    network = replace(MODEL.fit.network, settings=-MODEL.fit.network.settings)
    copy = decode_weights(encode_weights(network))
    assert np.array_equal(copy.seen, network.seen)
    assert reloaded(Fit(network), stored={network.digest: copy}.get).digest == Fit(network).digest != Fit().digest
    with pytest.raises(UnusableFitError, match="not installed"):
        reloaded(Fit(network))


def test_a_deep_open_shove_is_called_a_guess_and_a_short_one_is_not():
    def doubt(script, stacks):
        decisions = view.decisions(play(script, stacks=stacks))
        return MODEL.doubt(decisions, decisions[-1].spot.seat)

    assert "all-in raise to 100 big blinds before the flop is a move that the model has hardly" in doubt(
        "100", [100] * 6
    )
    assert "raise to 12,345 big blinds" in doubt("12345", [12345] * 6)
    assert doubt("10", [10] * 6) is doubt("3", [100] * 6) is doubt("f f f 3 f c Kh7d2c c 4", [100] * 6) is None


@pytest.mark.parametrize(
    ("wider", "narrower"),
    [
        (("f f f f f f 3", [100] * 9), ("3", [100] * 9)),  # The button opens more than the first of nine.
        (("3", [100] * 2), ("f f f 3", [100] * 6)),
        (("3", [100] * 6), ("3 f f 9 f f 22 100", [100] * 6)),
    ],
)
def test_ranges_follow_the_table_and_the_stacks(wider, narrower):
    wide, narrow = (final_posterior(play(script, stacks=stacks), MODEL)[1] for script, stacks in (wider, narrower))
    assert likeliest_combos(wide) > 1.15 * likeliest_combos(narrow)


def test_an_open_shove_is_common_when_short_and_a_deep_one_is_not_any_two_cards():
    def shoves(script, stacks):
        decisions = view.decisions(hand := play(script, stacks=stacks))
        return MODEL.likelihoods(decisions, players_of(hand))[-1]

    short, early, deep = shoves("f f f 7", [7] * 6), shoves("7", [7] * 9), shoves("100", [100] * 6)
    assert short.mean() > 1.3 * early.mean() > 0.1 and deep.mean() < 0.002
    assert deep[combo_index(*cards.known("AsKd"))] > 10 * deep[combo_index(*cards.known("7s2d"))]


def test_the_shipped_weights_know_the_hands_that_they_saw(real_hands):
    from theread.hands.make_weights import learnable_hands

    hands = list(learnable_hands(real_hands / "phh" / "pluribus"))
    assert all(MODEL.has_seen(hand) for hand in hands if part_of(hand) != "test")
    assert np.mean([MODEL.has_seen(hand) for hand in hands if part_of(hand) == "test"]) < 0.002
    assert len(MODEL.fit.network.seen) > 1_000_000


def test_reading_and_adapting_need_no_torch():
    script = (
        "import sys, theread.ranges.learned.adaptation, theread.ranges.learned.model; print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
