"""The one grader. Every page and command that says what a player should have done asks here.

    values = action_values(situation_at(hand, index, model, rake), model, used=added_by(decision))
    values.grade(values.chosen)

The same situation gives the same digits, and nothing later in the hand changes them.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from theread.engine.betting import FOLDS
from theread.equity.notation import RangeError
from theread.grading.aim import holding_of, in_position, line_of
from theread.grading.heads_up import heads_up_values
from theread.grading.multiway import multiway_values
from theread.grading.opponents import SHIPPED
from theread.grading.options import InTournament, Money, Option, Values, Verdict, against
from theread.grading.preflop import preflop_values
from theread.grading.prizes import bubbles, hunts
from theread.grading.situation import NoValueError, Situation, situation_at
from theread.poker import cards, view
from theread.poker.hand import Hand
from theread.poker.unfinished import Choice
from theread.poker.view import Decision
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import learnable
from theread.solver.effort import FULL, QUICK
from theread.solver.tree import Rake, TooLargeError
from theread.tournaments.standing import Standing

VERSION = "values-5"  # Change this when the same situation and model would give other values.
_FREE_FOLD = Option("fold", 0.0, False, 0.0, 0.0, 0.0)


def added_by(decision: Decision) -> float:
    return FOLDS if decision.action == "fold" else min(decision.amount, decision.spot.effective_stack)


def action_values(situation: Situation, model: LearnedModel, used: float | None = None, full: bool = False) -> Values:
    """``used`` is what an action to be graded adds to the pot, or FOLDS. The quick effort is the default."""
    values = _solved(situation, model, used, full)
    return replace(values, tournament=_in_tournament(situation, situation.standing)) if situation.standing else values


def _in_tournament(situation: Situation, standing: Standing) -> InTournament:
    spot, payoff, doubt = situation.spot, situation.payoff, cache(partial(_doubt, situation, standing))
    if not payoff:
        return InTournament(None, None, doubt)
    return InTournament(Money(float(payoff.blind_worth[spot.seat]), standing.money), situation.needed_in_prizes, doubt)


def _doubt(situation: Situation, standing: Standing, option: Option) -> str:
    """A fold is excused if it would be best on a plausible bubble, and playing on if a plausible bounty pays for it."""
    spot, hand = situation.spot, situation.hand
    if any(seat.stack is None for seat in hand.seats):
        return ""
    if option.kind == "fold":
        supposed = (_solved(replace(situation, standing=each), SHIPPED, FOLDS) for each in bubbles(hand, standing))
        return "prizes" * bool(spot.to_call and any(each.best_in(against).kind == "fold" for each in supposed))
    behind = np.add(situation.table.stacks, situation.table.bets)
    if not option.amount or behind[spot.seat] < behind[list(spot.live)].min():
        return ""
    supposed = (_solved(replace(situation, standing=each), SHIPPED, option.amount) for each in hunts(hand, standing))
    return "a bounty" * any(each.chosen and each.grade(each.chosen).verdict == "fine" for each in supposed)


def _solved(situation: Situation, model: LearnedModel, used: float | None, full: bool = False) -> Values:
    spot = situation.spot
    try:
        if not spot.street:
            values = preflop_values(situation, model, used)
        elif len(spot.live) == 1:
            values = heads_up_values(situation, model, (FULL if full else QUICK)[spot.street - 1], used)
        else:
            values = multiway_values(situation, model, full, used)
    except (TooLargeError, RangeError) as error:
        raise NoValueError(str(error)) from None
    if used == FOLDS and not spot.to_call:
        return replace(values, options=(_FREE_FOLD, *values.options), chosen=_FREE_FOLD)
    return values


class Graded(NamedTuple):
    equity: float  # It is against the opponents' ranges as read, from 0 to 1.
    required_equity: float  # This is the price, or 0 with nothing to call.
    position: str
    in_position: bool  # The actor comes after all those opponents from the flop on.
    street: int  # 0 for preflop
    spr: float  # This is the effective stack over the pot.
    aggression: int  # The opponents who are still in have made so many bets and raises in this hand.
    facing_bet: bool  # There is something to call, be it only the big blind.
    pot: float  # big blinds
    choice: Choice
    best: Choice
    correct: bool  # The verdict is neither an inaccuracy nor a mistake.
    loss: float  # big blinds
    # A Train answer from the earlier grader has None for each of the rest, and counted a small loss as 0.
    verdict: Verdict | None = None
    sizing: float | None = None
    missed: float | None = None
    amount: float | None = None  # The choice adds this to the pot.
    best_amount: float | None = None
    baseline: float | None = None  # These two are the choice's values.
    against: float | None = None
    invested: float | None = None  # The actor had put so much in the pot before.
    opponents: int | None = None  # So many have not folded.
    bet: float | None = None  # The actor had bet so much on this street, so a raise is to this plus its amount.
    line: str | None = None  # These two are as `aim` names them.
    holding: str | None = None
    exploit: Choice | None = None  # This is the best kind of action against these opponents.


def graded(situation: Situation, values: Values, chosen: Option) -> Graded:
    spot, grade = situation.spot, values.grade(chosen)
    aggression = sum(past.action in ("bet", "raise") and past.spot.seat in spot.live for past in situation.line)
    invested = (situation.table.matched[spot.seat] + situation.table.dead[spot.seat]) / situation.big_blind
    return Graded(
        situation.equity(trials=1000)[0], spot.required_equity, spot.position, in_position(spot), spot.street,
        spot.effective_stack / spot.pot, aggression, spot.to_call > 0, spot.pot, chosen.kind, grade.best.kind,
        grade.correct, grade.loss, grade.verdict, grade.sizing, grade.missed, chosen.amount,
        grade.best.amount, chosen.baseline, chosen.against, invested, len(spot.live), spot.bet, line_of(spot),
        holding_of(situation.hole, spot.board), values.best_in(against).kind,
    )  # fmt: skip


class Valued(NamedTuple):
    """This is a real decision."""

    place: int  # This is its index among the hand's decisions.
    situation: Situation
    values: Values
    chosen: Option


def valued_decisions(
    hand: Hand, model: LearnedModel, rake: Rake, seats: Collection[int] | None = None, full: bool = False,
    standing: Standing | None = None,
) -> Iterator[Valued]:  # fmt: skip
    """Value each decision of these seats (by default all) whose cards are known, in no-limit hold'em."""
    decisions: Sequence[Decision] = view.decisions(hand) if learnable(hand) else ()
    for index, decision in enumerate(decisions):
        seat = decision.spot.seat
        if (seats is None or seat in seats) and len(cards.known(hand.seats[seat].cards)) == 2:
            with suppress(NoValueError):
                situation = situation_at(hand, index, model, rake, decisions=decisions, standing=standing)
                values = action_values(situation, model, added_by(decision), full)
                assert values.chosen
                yield Valued(index, situation, values, values.chosen)
