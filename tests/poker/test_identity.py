from dataclasses import replace
from itertools import permutations

import pytest

from tests.poker.scripted import hand_after
from theread.poker.identity import ConflictError, hand_id, merge, player_id

HAND = hand_after("30 c c / 50 f f")


def with_seat(hand, index, **changes):
    return replace(hand, seats=tuple(s._replace(**changes) if i == index else s for i, s in enumerate(hand.seats)))


def seen_by(hand, index):
    hidden = replace(hand, seats=tuple(seat._replace(cards="????") for seat in hand.seats))
    return with_seat(hidden, index, cards=hand.seats[index].cards, hero=True)


def test_a_site_and_its_key_are_the_identity():
    assert hand_id(replace(HAND, site="Room", key="17")) == "Room:17"


def test_numbers_that_start_again_are_told_apart_but_two_players_copies_are_not():
    hand = replace(HAND, site="Club", number="1")
    assert hand_id(seen_by(hand, 0)) == hand_id(seen_by(hand, 1))
    assert hand_id(hand) != hand_id(with_seat(hand, 0, stack=900))


def test_without_a_site_the_content_is_the_identity():
    assert hand_id(HAND) == hand_id(with_seat(HAND, 0, cards="AdAc"))
    others = replace(HAND, number="2"), with_seat(HAND, 0, cards="AhAs"), hand_after("30 c c / 60 f f")
    assert len({hand_id(hand) for hand in (HAND, *others)}) == 4


def test_a_player_is_a_site_and_a_name():
    assert len({player_id("a", "bc"), player_id("ab", "c"), player_id("b", "bc")}) == 3


def test_copies_merge_in_any_order_to_the_longest_with_every_card():
    copies = seen_by(HAND, 0), seen_by(HAND, 1), seen_by(hand_after("30 c"), 2)
    whole = replace(HAND, seats=tuple(seat._replace(hero=True) for seat in HAND.seats))
    assert [merge(order) for order in permutations(copies)] == [whole] * 6


def test_a_name_fills_an_anonymous_seat():
    copies = HAND, with_seat(HAND, 0, name="zz", anonymous=True)
    assert merge(copies) == merge(copies[::-1]) == HAND


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (replace(HAND, big_blind=20), "stakes"),
        (with_seat(HAND, 1, stack=999), "stacks"),
        (with_seat(HAND, 1, name="someone"), "names"),
        (hand_after("30 c c / 60 f f"), "betting"),
        (hand_after("30 c c / 50 f f", board="2c7d8h"), "board"),
        (with_seat(HAND, 0, won=80), "who won"),
        (with_seat(HAND, 0, cards="AhAs"), "player's cards"),
        (with_seat(seen_by(HAND, 1), 1, cards="AcKd"), "Ac is dealt twice"),
    ],
)
def test_copies_that_cannot_both_be_true_conflict_in_either_order(other, reason):
    for order in permutations((seen_by(HAND, 0), other)):
        with pytest.raises(ConflictError, match=reason):
            merge(order)
