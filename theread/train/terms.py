"""A graded decision as the leak regression sees it: the same record for real hands and for Train answers."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from theread.poker.hand import Hand
from theread.poker.view import Decision, Spot
from theread.ranges.learned.model import LearnedModel
from theread.ranges.reading import read_hand
from theread.ranges.scope import learnable
from theread.train.aim import in_position
from theread.train.situation import NoValueError, situation_at
from theread.train.unfinished import Choice
from theread.train.values import BULK, Effort, Option, Values, action_values


class Graded(NamedTuple):
    equity: float  # against the ranges of the opponents, 0 to 1
    required_equity: float  # the price; 0 with nothing to call
    position: str  # as "BTN"
    in_position: bool  # acts after all those opponents from the flop on
    street: int  # 0 for preflop
    spr: float  # the effective stack over the pot
    aggression: int  # the bets and raises that the opponents who are still in have made in this hand
    facing_bet: bool  # there is something to call, be it only the big blind
    pot: float  # big blinds
    choice: Choice
    best: Choice
    correct: bool  # within the error of the best action
    loss: float  # big blinds behind the best action; 0 when correct

    @property
    def continued(self) -> bool:
        return self.choice != "fold"

    @property
    def best_continues(self) -> bool:
        return self.best != "fold"


def graded(line: Sequence[Decision], spot: Spot, equity: float, values: Values, chosen: Option) -> Graded:
    """``line`` is the hand's decisions before the spot."""
    return Graded(
        equity,
        spot.required_equity,
        spot.position,
        in_position(spot),
        spot.street,
        spot.effective_stack / spot.pot,
        sum(past.action in ("bet", "raise") and past.spot.seat in spot.live for past in line),
        spot.to_call > 0,
        spot.pot,
        chosen.kind,
        values.best.kind,
        *values.grade(chosen),
    )


def graded_decisions(
    hand: Hand, model: LearnedModel, seats: Collection[int] | None = None, effort: Effort = BULK
) -> Iterator[tuple[int, int, Graded]]:
    """The index, the seat and the grading of each decision of these seats (by default all) whose cards are known.

    There are none outside no-limit hold'em.
    """
    if not learnable(hand):
        return
    reads = read_hand(hand, model, quick=True)
    decisions = [read.decision for read in reads]
    for index, read in enumerate(reads):
        seat = read.decision.spot.seat
        if read.equity is not None and (seats is None or seat in seats):
            with suppress(NoValueError):
                situation = situation_at(hand, index, model, ranges=read.ranges, decisions=decisions)
                values = action_values(situation, model, effort, read.decision)
                assert values.chosen
                yield index, seat, graded(situation.line, situation.spot, read.equity, values, values.chosen)
