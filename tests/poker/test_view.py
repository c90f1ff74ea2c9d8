from dataclasses import replace

import pytest

from tests.poker.scripted import hand_after
from theread.poker.games import Limit
from theread.poker.view import UNKNOWN_DEPTH, Spot, decisions


def test_a_spot_is_the_public_state_in_big_blinds():
    facing = decisions(hand_after("30 c c / c c 60 c f", (1000, 400, 800)))[-1]
    assert facing.spot == Spot(
        seat=1, position="BB", players=3, limit=Limit.NO, street=1, board=(0, 21, 30), pot=21.0, to_call=6.0,
        required_equity=60 / 270, bet=0.0, stack=37.0, effective_stack=37.0, raises=1, callers=1, behind=0,
        live=(0, 2), opponents=(0, 2), aggressor=2, can_raise=True,
    )  # fmt: skip


def test_a_short_call_is_priced_without_the_chips_that_it_cannot_win():
    call = decisions(hand_after("500 c", (50, 1000, 1000)))[-1]
    assert call.all_in and not call.spot.can_raise
    assert call.spot.required_equity == 45 / 110


def test_preflop_equity_is_against_those_in_the_pot_or_else_the_big_blind():
    found = decisions(hand_after("f 30 c f c", (1000,) * 5))
    assert [decision.spot.opponents for decision in found] == [(1,), (1,), (3,), (3, 4), (3, 4)]


def test_actions_get_the_names_that_players_use():
    found = decisions(hand_after("c 40 120 f c / c 80 240 c / 100 c"))
    lines = [
        "limp",
        "open",
        "3-bet",
        "fold",
        "call 3-bet",
        "check",
        "c-bet",
        "raise",
        "call raise",
        "follow-up",
        "call",
    ]
    assert [decision.line for decision in found] == lines


def test_a_size_is_a_share_of_the_pot_after_calling():
    assert [decision.size for decision in decisions(hand_after("35 f c / 25"))] == pytest.approx([1, 0, 0, 1 / 3])


def test_nothing_later_changes_an_earlier_spot():
    one, other = hand_after("30 c c / c 50 f f"), hand_after("30 c c / c 90 c c / 200", board="2c7d9hAs")
    assert [d.spot for d in decisions(one)[:5]] == [d.spot for d in decisions(other)[:5]]


def test_an_unrecorded_stack_is_taken_to_be_an_ordinary_one():
    hand = hand_after("30")
    hand = replace(hand, seats=tuple(seat._replace(stack=None) for seat in hand.seats))
    assert decisions(hand)[0].spot.stack == UNKNOWN_DEPTH


def test_a_raise_that_the_room_allowed_was_a_possible_one():
    assert decisions(hand_after("20 30 40 50 60", limit=Limit.FIXED))[-1].spot.can_raise
