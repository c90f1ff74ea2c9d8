import pytest

from tests.poker.scripted import hand_after
from theread.poker.positions import positions
from theread.poker.statistics import RATES, tally
from theread.poker.steps import follow

FOUR = (1000,) * 4  # The seats are SB, BB, CO and BTN, so the CO acts first.


def count(moves, stacks=FOUR, **rules):
    hand = hand_after(moves, stacks, **rules)
    return tally(hand, positions(hand), follow(hand, positions(hand)))


def marks(counted, rate):
    """Say whether each seat did (y), could have (n), or had no opportunity (-)."""
    bit = 1 << RATES.index(rate)
    assert not any(
        taken & ~opportunities for taken, opportunities in zip(counted.taken, counted.opportunities, strict=True)
    )
    return "".join("y" if t & bit else "n" if c & bit else "-" for c, t in zip(*counted[:2], strict=True))


@pytest.mark.parametrize(
    ("rate", "moves", "expected"),
    [
        ("vpip", "f f f", "n-nn"),  # A walk is no decision.
        ("vpip", "f f c c", "ynnn"),  # Completing counts, and the big blind's check does not.
        ("vpip", "30 c f c", "nyyy"),
        ("pfr", "c 40 f f c", "nnny"),
        ("pfr", "1000 f f c", "--y-"),  # No one has the chips to raise an all-in.
        ("three_bet", "30 c 120 f f f", "y--n"),  # This is a squeeze.
        ("three_bet", "c 40 f f 150 f", "nny-"),
        ("fold_to_three_bet", "30 c 120 f f f", "--y-"),
        ("fold_to_three_bet", "30 90 f f 250 f", "--n-"),
        ("fold_to_three_bet", "30 90 250 f f f", "----"),  # The opener faces a 4-bet.
        ("steal", "f 25 f f", "--ny"),
        ("steal", "c 40 f f f", "--n-"),
        ("c_bet", "30 f f c / c 40 f", "--y-"),
        ("c_bet", "30 f f c / c c / c 40 f", "--n-"),
        ("c_bet", "30 f f c / 40 120 f", "----"),  # The raiser faces a lead.
        ("c_bet", "30 90 f f c / c 100 f", "---y"),
        ("c_bet", "1000 f f c / / /", "----"),
        ("fold_to_c_bet", "30 c f c / c 40 c f", "-y-n"),
        ("fold_to_c_bet", "30 c f c / c 40 120 f f", "---n"),
        ("fold_to_c_bet", "30 c f c / c c 40 f f", "----"),
        ("wtsd", "30 c f c / c 40 f c / c c / c c", "-yyn"),
        ("wtsd", "30 f f c / c 40 f", "-nn-"),
        ("wtsd", "30 c f c / c 40 f", "---n"),  # The record stops, with two players still in.
        ("wsd", "30 c f c / c 40 f c / c c / c c", "-yn-"),
        ("wsd", "30 f f c / c 40 f", "----"),
        ("limp", "c c c c", "y-yy"),  # The big blind has nothing to call.
        ("limp", "c 40 f f c", "--yn"),
        ("open", "f 25 f f", "--ny"),
        ("open", "c 40 f f f", "--n-"),  # A raise over a limper is no open.
        ("cold_call", "30 c c c", "---y"),  # The blinds are not cold.
        ("cold_call", "c 40 f f c", "----"),
        ("four_bet", "30 90 f f 250 f", "nny-"),
        ("fold_to_four_bet", "30 90 f f 250 f", "---y"),
        ("fold_to_four_bet", "30 90 250 f f c", "---n"),
        ("squeeze", "30 c f 120 f f", "ny--"),
        ("squeeze", "30 90 f f f", "----"),
        ("fold_to_steal", "f 25 f c", "yn--"),
        ("fold_to_steal", "f 25 c f", "n---"),  # The big blind no longer faces the steal alone.
        ("fold_to_steal", "c 40 f f f", "----"),
        ("turn_barrel", "30 f f c / c 40 c / c 90 f", "--y-"),
        ("turn_barrel", "30 f f c / c c / c 40 f", "----"),  # This is a delayed c-bet.
        ("turn_barrel", "30 f f c / c 40 120 c / c 90 f", "----"),
        ("river_barrel", "30 f f c / c 40 c / c 90 c / c c", "--n-"),
        ("river_barrel", "30 f f c / c 40 c / c c / c 90 f", "----"),
        ("fold_to_turn_barrel", "30 f f c / c 40 c / c 90 f", "-y--"),
        ("fold_to_river_barrel", "30 f f c / c 40 c / c 90 c / c 200 c", "-n--"),
        ("check_raise", "30 c f c / c 40 c 160 f f", "-y--"),
        ("check_raise", "30 f f c / c 40 c", "-n--"),
        ("lead", "30 c f c / 40 f f", "-y--"),
        ("lead", "30 c f c / c c 40 f f", "-n--"),  # The button bets after the raiser has checked.
        ("probe", "30 f f c / c c / 40 f", "-y--"),
        ("probe", "30 f f c / c 40 c / 90 f", "----"),
        ("wwsf", "30 f f c / c 40 f", "-ny-"),
        ("wwsf", "30 c f c / c 40 f c / c c / c c", "-ynn"),
    ],
)
def test_each_rate_follows_its_definition(rate, moves, expected):
    assert marks(count(moves), rate) == expected


def test_a_late_post_is_not_voluntary():
    assert marks(count("f c f c", after=[("post", 3, 10)]), "vpip") == "nnnn"


@pytest.mark.parametrize(
    ("moves", "post", "stacks", "expected"),
    [
        ("c 40 f f f", ("post", 2, 10), FOUR, "--n-"),  # The poster's check is a limp.
        ("f 40 f f", ("post", 2, 10), FOUR, "--ny"),
        ("40 f f f", ("post", 3, 10), FOUR, "--y-"),
        ("40 f f", ("post", 2, 10), (1000, 1000, 10, 1000), "----"),  # The poster is all in.
        ("60 f f f", ("straddle", 2, 20), FOUR, "---y"),
        ("60 f f f", ("straddle", 3, 20), FOUR, "----"),  # The small blind opens, with the whole table to come.
    ],
)
def test_a_steal_needs_a_pot_that_was_folded_to_the_player(moves, post, stacks, expected):
    assert marks(count(moves, stacks, after=[post]), "steal") == expected


def test_winning_only_a_side_pot_wins_at_showdown():
    assert marks(count("300 c c / / /", (50, 300, 300)), "wsd") == "yyn"


def test_aggression_counts_only_what_follows_the_flop():
    counted = count("30 f f c / c 40 120 c / 100 c / c c")
    assert (counted.aggressive, counted.calls) == ([0, 2, 1, 0], [0, 0, 2, 0])


@pytest.mark.parametrize(
    ("moves", "name"),
    [("f f f", "walk"), ("f f c c", "limped"), ("30 f f f", "raised"), ("30 90", "3-bet"), ("30 90 200 500", "4-bet+")],
)
def test_a_pot_is_named_by_its_preflop_raises(moves, name):
    hand = hand_after(moves, FOUR)
    assert follow(hand, positions(hand)).pot_type == name
