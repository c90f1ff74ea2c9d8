from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tests.solver.spots import REFERENCE, spot
from theread.equity.calculator import calculate
from theread.equity.notation import parse_range
from theread.poker.cards import NUMBERS
from theread.solver.running import Run
from theread.solver.tree import TooLargeError
from theread.solver.walk import points, walkable


def finished(*given):
    run = Run(*given)
    assert run.wait(120)
    return run


def test_the_polar_game_reads_as_it_is_worked_by_hand():
    run = finished(spot("KsQd7c3h2s", "KK,55", "JJ"), 0.01)
    sets, air = run.at(()).hands[0].by_class()
    assert (sets.name, sets.combos, sets.equity, air.name, air.combos, air.equity) == ("Set", 3, 1, "Weak pair", 6, 0)
    assert [sets.value, air.value, air.strategy[1], air.share] == approx([15, 0, 0.25, 2 / 3], abs=0.03)
    facing = run.at((1,))
    assert facing.frequency == approx(0.5, abs=0.003)
    assert facing.hands[1].whole().equity == approx(1 / 3, abs=0.003)
    assert parse_range(run.at(()).hands[0].text(1)) == approx(parse_range("KK,55:0.25"), abs=0.01)
    assert facing.hands[0].text() == run.at(()).hands[0].text(1)
    assert not len(facing.hands[0].strategy)
    assert run.sentence().startswith("Solved in")


def test_a_ranges_figures_allow_for_the_cards_that_the_other_holds():
    typed = spot("Kh7d2c9s", "AA,KQs,76s", "AK,AQs,99:0.5")
    run = finished(typed, 0.5)
    wholes = [hands.whole() for hands in run.at(()).hands]
    assert [each.equity for each in wholes] == approx(calculate([typed.oop, typed.ip], typed.board).equity)
    assert [each.value for each in wholes] == approx(run.values, abs=1e-3)
    assert [run.at((action,)).frequency for action in (0, 1)] == approx(wholes[0].strategy, abs=1e-6)
    river = run.at((0, 0, NUMBERS["As"])).hands[0]
    assert {cell.name: cell.possible for cell in river.by_cell() if cell.combos} == {"AA": 3, "KQs": 3, "76s": 3}


def test_a_run_that_is_stopped_says_so_and_can_be_read():
    run = Run(spot(**REFERENCE["turn-three-bet"]), 0.001)
    run.stop()
    assert run.wait(120)
    assert run.sentence().startswith("Stopped short")
    assert np.sum(run.at(()).hands[0].whole().strategy) == approx(1)


def test_a_run_that_would_not_fit_never_starts():
    with pytest.raises(TooLargeError):
        Run(spot(**REFERENCE["turn-wide"]), 0.5, room=10**6)


def test_a_walk_ends_where_the_real_cards_or_the_betting_do():
    typed, card = spot("Kh7d2c9s", "AA", "QQ"), NUMBERS["3c"]
    whole, quick = typed.game(), replace(typed, quick=True).game()
    assert walkable(whole, (0, 0, card, 1, 7)) == (0, 0, card, 1)
    assert walkable(whole, (0, 0, NUMBERS["Kh"])) == walkable(quick, (0, 0, 0, card)) == (0, 0)
    assert walkable(whole, (1, 1, card)) == (1, 1)
    ends = [points(game, path)[-1].kind for game in (whole, quick) for path in ((0, 0), (1, 1), (1, 0))]
    assert ends == ["deal", "all in", "fold", "rough", "all in", "fold"]
