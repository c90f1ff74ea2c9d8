from dataclasses import replace

from theread.beliefs.tokens import NAMES, is_face_up, shown_seats, viewers, views
from theread.simulator.dealer import as_recorded


def with_hero(hand, hero):
    return replace(hand, seats=tuple(seat._replace(hero=index == hero) for index, seat in enumerate(hand.seats)))


def test_a_hand_is_not_face_up_because_the_hero_folded_and_the_rest_showed(written):
    hand = with_hero(written, 0)
    assert (is_face_up(hand), viewers(hand), shown_seats(hand)) == (False, [0], [1, 2])


def test_every_seat_of_a_face_up_hand_is_a_viewer_though_it_has_a_hero(written):
    hand = with_hero(written, 1)
    assert (viewers(hand), shown_seats(hand)) == ([0, 1, 2], [])
    assert (viewers(as_recorded(hand)), shown_seats(as_recorded(hand))) == ([1], [2])


def test_a_hand_is_spelled_from_each_seat(written):
    folder, caller, _ = (" ".join(NAMES[token] for token in view.tokens) for view in views(written, viewers(written)))
    assert folder == "3:100bb 72o BTN:raise<0.70 SB? me:fold"
    assert caller == (
        "3:100bb AQs BTN:raise<0.70 SB:fold BB? me:call flop:Kx flop:9w flop:4w BB? me:check BTN:raise<1.15 "
        "BB? me:call turn:2y BB? me:check BTN:raise-all-in BB? me:call BTN:shows 99 won"
    )
