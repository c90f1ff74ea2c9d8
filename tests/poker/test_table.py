from copy import deepcopy

import numpy as np
import pytest

from tests.poker.scripted import hand_after, table_after
from theread.poker.games import Limit
from theread.poker.hand import Action, IllegalHandError
from theread.poker.table import Table


def test_heads_up_the_button_acts_first_before_the_flop_and_last_after_it():
    assert table_after("", (100, 100)).actor == 1
    assert table_after("c c /", (100, 100)).actor == 0


def test_a_straddler_acts_last_and_a_late_poster_in_turn():
    stacks = (1000,) * 5
    assert table_after("", stacks, after=[("straddle", 2, 20)]).pending == [3, 4, 0, 1, 2]
    table = table_after("c", stacks, after=[("dead-blind", 3, 5), ("post", 3, 10)])
    assert (table.actor, table.to_call(3), table.pot) == (3, 0, 40)


def test_over_a_straddle_the_least_raise_is_one_big_blind():
    # pokerkit does the same. Rooms that ask for twice the straddle deal nothing that this refuses.
    assert table_after("", (1000,) * 4, after=[("straddle", 2, 20)]).raise_range(3) == (30, 1000)


def test_a_pot_raise_is_the_call_and_then_the_pot():
    assert table_after("", limit=Limit.POT).raise_range(2) == (20, 35)
    assert table_after("35", limit=Limit.POT).raise_range(0) == (60, 115)


def test_a_short_all_in_lets_only_those_raise_who_have_not_acted():
    table = table_after("100 150", (150, 1000, 1000))
    assert table.raise_range(1) == (240, 1000)
    table.check_or_call(1)
    assert table.raise_range(2) is None
    with pytest.raises(IllegalHandError, match="did not reopen"):
        table.raise_to(2, 400)


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_the_betting():
    # pokerkit forgets the first two once they make a full raise, and lets the third close the betting again.
    table = table_after("c c c c c / 100 160 220 250 c", (1000, 170, 230, 260, 1000))
    assert table.raise_range(0) == (350, 990)


@pytest.mark.parametrize(("moves", "stacks"), [("c 13 c", (13, 99, 99)), ("c c c / c 4 c", (99, 14, 99))])
def test_an_all_in_below_the_least_bet_does_not_reopen_a_limp_or_a_check_but_a_history_may_say_it_did(moves, stacks):
    # pokerkit counts the first all-in of a round as a full bet, however small.
    table = table_after(moves, stacks)
    assert table.raise_range(table.actor) is None
    table.raise_to(table.actor, 40)
    assert table.top == 40


def test_in_fixed_limit_half_a_bet_reopens_the_betting():
    # pokerkit asks for a whole one.
    assert table_after("c c c / 10 15 c", (99, 25, 99), Limit.FIXED).raise_range(0) == (25, 25)
    assert table_after("c c c / 10 14 c", (99, 24, 99), Limit.FIXED).raise_range(0) is None


def test_in_fixed_limit_a_short_all_in_may_be_completed_to_a_whole_bet():
    assert table_after("c c c / 10 13 20", (99, 23, 99), Limit.FIXED).top == 20
    with pytest.raises(IllegalHandError, match="below the least"):
        table_after("c c c / 10 13 19", (99, 23, 99), Limit.FIXED)


def test_fixed_limit_is_dealt_with_a_cap_that_a_history_may_pass():
    table = table_after("c c c / 10 20 30 40", limit=Limit.FIXED)
    assert table.raise_range(1) is None
    table.raise_to(1, 50)
    assert table.top == 50


def test_a_raise_may_be_small_if_it_puts_everyone_else_all_in():
    assert table_after("100 f 120", (1000, 1000, 120)).to_call(2) == 20


def test_callers_owe_only_a_short_big_blind_but_a_history_may_have_them_pay_it_in_full():
    table = table_after("", (100, 7, 100))
    assert table.to_call(2) == 7
    table.apply(Action("call", 2, 10))
    assert (table.to_call(0), table.raises) == (5, 0)


def test_an_uncalled_bet_goes_back():
    table = table_after("300 f c", (1000, 80, 1000))
    assert (table.refunds, table.stacks, table.pot) == ([0, 0, 220], [995, 0, 920], 165)
    assert table.betting_over and not table.finished


def test_a_recorded_hand_replays_to_the_same_table():
    rules = {"before": [("table-ante", 1, 10)], "after": [("straddle", 2, 20)]}
    hand, played = hand_after("60 c f / c 50", **rules), table_after("60 c f / c 50", **rules)
    table = Table.before(hand)
    for action in hand.actions[len(table.actions) :]:
        table.apply(action)
    assert (table.stacks, table.pot, table.pending) == (played.stacks, 200, [0])


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("", lambda table: table.fold(0), "player 1 acts out of turn: player 3"),
        ("f", lambda table: table.check_or_call(2), "after folding"),
        ("c c c", lambda table: table.raise_to(0, 20), "round has ended"),
        ("", lambda table: table.raise_to(2, 19), "below the least"),
        ("", lambda table: table.raise_to(2, 1001), "above the most"),
        ("1000", lambda table: table.raise_to(0, 1000), "without the chips"),
        ("c", lambda table: table.deal("2c3c4c"), "still to act"),
        ("f f", lambda table: table.deal("2c3c4c"), "hand has ended"),
        ("c c c", lambda table: table.deal("2c3c4c5c"), "does not follow"),
        ("c c c / c c c", lambda table: table.deal("2c3c4c5c"), "does not follow"),
        ("c c c", lambda table: table.deal("2c3c4c", 2), "board 3 is dealt before board 2"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(moves, move, reason):
    with pytest.raises(IllegalHandError, match=reason):
        move(table_after(moves))


@pytest.mark.parametrize("count", [1, 11])
def test_a_table_seats_two_to_ten(count):
    with pytest.raises(IllegalHandError, match="2 to 10"):
        Table(Limit.NO, [100] * count, 10)


def _state(table):
    return deepcopy({name: getattr(table, name) for name in Table.__slots__})


def test_a_copy_plays_on_without_changing_the_original():
    table = table_after("30 c c / 40", before=[("table-ante", 1, 10)])
    before, twin = _state(table), table.copy()
    assert _state(twin) == before
    twin.check_or_call(1)
    twin.fold(2)
    twin.deal("2c7d9hJs")
    twin.raise_to(0, 100)
    twin.fold(1)
    assert _state(table) == before
    assert _state(twin) == _state(table_after("30 c c / 40 c f / 100 f", before=[("table-ante", 1, 10)]))
    assert not any(getattr(twin, name) is getattr(table, name) for name in before if isinstance(before[name], list))


def test_a_bomb_pot_goes_to_the_flop_with_no_betting():
    table = Table(Limit.NO, (100, 100, 100), 10)
    for seat in range(3):
        table.post("post", seat, 20)
    table.start()
    table.skip_round()
    table.deal("2c7d9h")
    assert (table.pot, table.pending, table.to_call(0), table.raise_range(0)) == (60, [0, 1, 2], 0, (10, 80))


def test_shows_and_mucks_are_recorded_and_move_no_chips():
    table = table_after("1000 c f")
    table.show(2, "AhKd")
    table.muck(0)
    assert table.actions[-2:] == [Action("show", 2, 0, "AhKd"), Action("muck", 0)]
    assert (table.pot, table.live) == (2010, 2)


def test_chips_handed_back_count_as_uncalled_and_never_reach_the_pot():
    table = table_after("f c", (1000, 8, 1000))
    table.hand_back(0, 2)
    assert (table.refunds, table.pot, table.stacks) == ([2, 0, 0], 16, [992, 0, 1000])


def test_numpys_integers_at_one_table_never_reach_another():
    for whole in (np.int64, int):
        table = table_after("", (100_000,) * 3)
        table.raise_to(whole(2), whole(54_321))
        assert [type(number) for number in (*table.actions[-1][1:3], table.actor, table.pot)] == [int] * 4
