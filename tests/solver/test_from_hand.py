from dataclasses import replace

import numpy as np
import pytest

from theread.engine.combos import combo_index
from theread.equity.notation import parse_range
from theread.poker.cards import parse
from theread.poker.games import Limit
from theread.poker.unfinished import after_cards, after_move, holding, new_hand
from theread.ranges.bayes import updates
from theread.ranges.classic import ClassicModel
from theread.solver.from_hand import spot_in, street_start
from theread.solver.running import Run
from theread.solver.walk import line_path, points

MODEL = ClassicModel()
# Three see the flop, where the small blind folds. The button has 60 big blinds, and 52 behind on the turn.
FLOP = "3 call call Kh7d2c call call 5 fold call"


def played(moves):
    hand = holding(new_hand(["a", "b", "c"], [100, 100, 60], 1), 1, parse("8s3h"))
    for move in moves.split():
        if move in ("call", "fold"):
            hand = after_move(hand, move)
        else:
            hand = after_cards(hand, parse(move)) if move[-1].isalpha() else after_move(hand, "raise", float(move))
    return hand


def test_a_pot_that_became_heads_up_opens_at_the_decision_with_the_ranges_of_the_streets_start():
    hand = played(f"{FLOP} 9s call 7.25 100 call")
    start = len(played(f"{FLOP} 9s").actions)
    found = spot_in(hand, start + 2, MODEL, viewer=1)
    assert (found.spot.board, found.spot.pot, found.spot.stack) == ("Kh7d2c9s", 19, 52)
    assert found.spot.line == "check, bet 7.25, raise 52, call"
    assert (found.positions, found.held) == (("BB", "BTN"), (0, combo_index(*parse("8s3h"))))
    game = found.spot.game()
    here = points(game, line_path(game.tree)[: found.played])[-1]
    assert (here.player, here.options[1].name) == (0, "Call 7.25")
    assert game.weights[0, found.held[1]] > 0
    *_, last = updates(played(f"{FLOP} 9s"), MODEL)
    for weights, read in zip(game.weights, last.after[1:], strict=True):
        assert np.abs(weights / weights.sum() - read).sum() < 0.04


def test_an_action_that_is_locked_as_read_has_the_range_that_the_read_gives_it():
    hand = played(f"{FLOP} 9s call call 4c 40")
    found = spot_in(hand, len(hand.actions), MODEL)
    free = Run(found.spot, 0.5)
    path = line_path(free.game.tree)
    assert free.wait(120)
    run = Run(found.spot, 0.5, [free.rule_as_read(path, found.chances)])
    assert run.wait(120)
    weights, (*_, last) = run.at(path).hands[0].weights, updates(hand, MODEL)
    assert np.abs(weights / weights.sum() - last.after[1]).sum() < 0.05
    assert run.rule_as_read(path, found.chances) is free.rule_as_read((0,), found.chances) is None


def test_a_given_range_is_used_if_its_seat_has_not_acted_on_the_street():
    hand = played(f"{FLOP} 9s call")
    end = len(hand.actions)
    spot = spot_in(hand, end, MODEL, edits=[(1, end, "AA"), (2, end, "QQ,JJ:0.5")]).spot
    assert spot.ip == "QQ,JJ:0.5"
    assert np.count_nonzero(parse_range(spot.oop)) > 100


@pytest.mark.parametrize("moves", ["3 fold call", FLOP, "60 fold call Kh7d2c"])
def test_a_street_that_two_players_with_chips_did_not_begin_is_refused(moves):
    hand = played(moves)
    with pytest.raises(ValueError, match="on a street that two players began"):
        spot_in(hand, len(hand.actions), MODEL)


def test_only_no_limit_is_offered():
    hand = played("3 fold call Kh7d2c")
    assert street_start(hand, len(hand.actions)) == len(hand.actions)
    assert street_start(replace(hand, limit=Limit.POT), len(hand.actions)) is None
    assert spot_in(hand, len(hand.actions), MODEL).spot.quick
