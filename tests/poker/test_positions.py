from dataclasses import replace

import pytest

from tests.poker.scripted import hand_after
from theread.poker.hand import Action
from theread.poker.positions import positions, seat_positions


@pytest.mark.parametrize(
    "names",
    ["BB BTN", "SB BB BTN", "SB BB UTG HJ CO BTN", "SB BB UTG LJ HJ CO BTN", "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"],
)
def test_seats_are_named_from_the_buttons_left(names):
    assert seat_positions(len(names.split())) == tuple(names.split())


def test_no_two_seats_share_a_name():
    assert [len(set(seat_positions(count))) for count in range(2, 11)] == list(range(2, 11))


def test_with_a_dead_small_blind_the_first_seat_is_the_big_blind():
    hand = replace(hand_after(""), actions=(Action("big-blind", 0, 10),))
    assert positions(hand) == ("BB", "CO", "BTN")
