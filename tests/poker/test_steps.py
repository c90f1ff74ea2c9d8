import math
from random import Random

import pytest

from tests.made_hands import made_hand
from tests.poker.scripted import hand_after
from theread.poker import view
from theread.poker.bet_sizes import FIRST_BETS, size_group
from theread.poker.lines import BET_NAMES
from theread.poker.positions import POSITIONS, positions
from theread.poker.steps import ACTIONS, FACING, follow
from theread.poker.textures import HIGH_CARDS, SUITEDNESS, TEXTURES, texture_of

FOUR = (1000,) * 4  # The seats are SB, BB, CO and BTN, so the CO acts first.


def steps_of(hand):
    return follow(hand, positions(hand)).steps


def test_the_steps_agree_with_the_rules_engine():
    for number in range(300):
        hand = made_hand(number, names=("Ann", "Ben", "Cy", "Di", "Ed")[: Random(number).randint(2, 5)])
        bet = None
        for made, step in zip(view.decisions(hand), steps_of(hand), strict=True):
            spot = made.spot
            assert (step.seat, step.street, ACTIONS[step.action]) == (spot.seat, spot.street, made.action)
            assert (POSITIONS[step.position], step.live, step.callers) == (
                spot.position,
                len(spot.live) + 1,
                spot.callers,
            )
            assert step.to_call == pytest.approx(spot.to_call)
            if step.live == 2 and step.to_call:
                assert step.to_call / (step.pot + step.to_call) == pytest.approx(spot.required_equity)
            if bet and spot.raises == 1 and step.live == 2 == len(bet.spot.live) + 1:
                assert (FACING[step.facing], FIRST_BETS[step.size]) == (bet.line, size_group(bet))
                assert step.needs == pytest.approx(step.to_call / (bet.spot.pot + step.to_call))
            bet = made if made.action == "bet" else None
            assert not bet or BET_NAMES[step.can] == made.line


@pytest.mark.parametrize(
    ("moves", "name"),
    [
        ("30 f f c / c 40", "c-bet"),
        ("30 f f c / c 40 c / c 90", "barrel"),
        ("30 f f c / c 40 c / c 90 c / c 200", "barrel"),
        ("30 f f c / c c / c 40", "delayed c-bet"),
        ("30 f f c / c 40 c / c c / c 90", "delayed barrel"),
        ("30 f f c / c c / c c / c 40", "bet"),
        ("30 f f c / c c / c 40 c / c 90", "follow-up"),
        ("30 f f c / c 40 120 c / 200", "follow-up"),
        ("30 f f c / 40", "lead"),
        ("30 f f c / c 40 c / 90", "lead"),
        ("30 f f c / c c / 40", "probe"),
        ("30 c f f / c 40", "stab"),
        ("c f f c / 20", "bet"),
    ],
)
def test_a_bet_is_named_by_who_had_the_initiative_and_when(moves, name):
    hand = hand_after(moves, FOUR)
    assert view.decisions(hand)[-1].line == BET_NAMES[steps_of(hand)[-1].can] == name


def test_a_bet_into_a_raiser_who_is_all_in_is_no_lead():
    hand = hand_after("30 c f c / 40", (1000, 1000, 30, 1000))
    assert view.decisions(hand)[-1].line == BET_NAMES[steps_of(hand)[-1].can] == "bet"


def test_a_line_has_each_streets_last_action_and_a_path_has_them_all():
    last = steps_of(hand_after("30 f f c / c 40 c / c c / c 90 f", FOUR))[-1]
    assert (last.line, last.own_line, last.path) == (313, 211, 9_132_11_13)
    assert (last.in_position, last.raiser, POSITIONS[last.versus], last.depth) == (False, False, "CO", 100)
    assert steps_of(hand_after("30 c f c / c 40", FOUR))[-1].path == 0


def test_only_what_a_short_stack_can_call_counts_as_the_bet():
    last = steps_of(hand_after("30 f f c / c 970 f", (1000, 50, 1000, 1000)))[-1]
    assert (FIRST_BETS[last.size], last.to_call, last.pot, last.depth) == ("small", 2, 8.5, 5)
    assert last.needs == pytest.approx(2 / 8.5)
    assert math.isnan(steps_of(hand_after("30 c f c / c 40 f", FOUR))[-1].needs)


@pytest.mark.parametrize(
    ("board", "named"),
    [
        ("Kh7d2c", "dry rainbow broadway"), ("Ah7h2c", "drawy two-tone ace"), ("Kh9d8c", "drawy rainbow broadway"),
        ("9h8d5c", "wet rainbow low"), ("Ah4d2c", "wet rainbow ace"), ("Kh7h2h", "wet monotone broadway"),
        ("7h7d2c", "paired rainbow low"), ("KhQh7d6d2c", "dry two-tone broadway"), ("AhKd7c", "dry rainbow ace"),
    ],
)  # fmt: skip
def test_boards_are_named_as_players_would(board, named):
    found = zip((TEXTURES, SUITEDNESS, HIGH_CARDS), texture_of(board), strict=True)
    assert " ".join(names[place] for names, place in found) == named
