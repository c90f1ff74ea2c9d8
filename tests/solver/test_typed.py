from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tests.solver.spots import spot
from theread.engine.combos import unblocked
from theread.equity.notation import parse_range
from theread.poker.cards import parse
from theread.solver.typed import brief_text
from theread.solver.walk import line_path, options, points

SPOT = spot("Kh7d2c9s", "AA,KK", "QQ,AK", 10, 40)


def test_each_street_has_its_own_sizes():
    game = replace(SPOT, bets=("nonsense", "25%, 50 all in", "100"), raises=("", "", "50")).game()
    assert [option.name for option in options(game.tree, 0)] == ["Check", "Bet 2.5", "Bet 5", "All in 40"]
    *_, turn, _, river, facing = points(game, (1, 1, parse("3c")[0], 1))
    assert [option.name for option in turn.options] == ["Fold", "Call 2.5"]
    assert river.options[1:] == [("bet", "Bet 15", "100%")]
    assert facing.options[2:] == [("raise", "All in 37.5", "50%")]


def test_a_typed_line_is_in_the_tree():
    game = replace(SPOT, line="Check, bet 4.5, raise to 14, raise 400, call").game()
    path = line_path(game.tree)
    *way, end = points(game, path)
    taken = [point.options[step].name for point, step in zip(way, path, strict=True)]
    assert taken == ["Check", "Bet 4.5", "Raise to 14", "All in 40", "Call 26"]
    assert (end.kind, end.pot) == ("all in", 90)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"board": "Kh7d"}, "three to five cards"),
        ({"board": "KhKh2c"}, "Kh appears twice"),
        ({"oop": "AXs"}, "OOP's range: 'AXs'"),
        ({"ip": "KhQh"}, "every hand in IP's range needs a card of the board"),
        ({"pot": 0}, "the pot must be"),
        ({"stack": float("nan")}, "the stack must be"),
        ({"stack": 1e5}, "at most 1,000 times"),
        ({"rake": 100}, "the rake is a percentage"),
        ({"cap": -1}, "cap must be 0 or more"),
        ({"bets": ("", "0.5", "")}, "'0.5' is not a size"),
        ({"bets": ("", "10,20,30,40,50,60,70,80,90", "")}, "at most 8 sizes"),
        ({"line": "call"}, "'call' cannot come there"),
        ({"line": "bet 5, raise 6"}, "'raise 6' cannot come there"),
        ({"line": "check, check, bet 5"}, "after the betting on its street has ended"),
    ],
)
def test_bad_input_is_refused_with_its_reason(change, said):
    with pytest.raises(ValueError, match=said):
        replace(SPOT, **change).game()


def test_a_ranges_text_is_short_and_means_the_same_on_its_board():
    board = parse("Kh7d2c")
    weights = parse_range("KK,AKs:0.5,AhQh:0.25") * unblocked(board)
    assert brief_text(weights, board) == "KK,AKs:0.5,AhQh:0.25"
    ragged = np.random.default_rng(0).integers(3, size=1326) / 2 * unblocked(board)
    assert parse_range(brief_text(ragged, board)) * unblocked(board) == approx(ragged)
