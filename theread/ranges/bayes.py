"""Bayes' rule, and the one walk that applies it along a hand.

The arithmetic is compiled and sums in a fixed order, so no digit depends on the processor or on a BLAS.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from theread.engine.arrays import Ints, Weights
from theread.engine.combos import COMBO_MASKS, card_mask
from theread.engine.jit import inlined, kernel
from theread.poker import cards, view
from theread.poker.games import HOLDEM, game_name
from theread.poker.hand import DECISIONS, Hand
from theread.poker.view import Decision
from theread.ranges.model import Player, RangeModel, players_of

# There is one range for each seat, and each sums to 1. Updates share the arrays, so never change one.
Ranges: TypeAlias = tuple[Weights, ...]
_EVERYONE = -1
_NO_LIKELIHOODS = np.empty((0, 1326))


class NoRangeError(ValueError):
    """Ranges were asked of a game that has none."""


class GivenRange(NamedTuple):
    """A range that replaces a seat's own after so many of the hand's actions. Later actions narrow it as usual."""

    seat: int
    step: int
    weights: Weights


class Update(NamedTuple):
    """One change to the ranges, made by a decision, by new board cards or by a given range."""

    step: int  # This is the action's index in the hand.
    seat: int | None  # New board cards change every seat's range, and have None.
    before: Ranges
    after: Ranges
    given: bool = False


class Walk(NamedTuple):
    """Every range that a hand goes through. A step is a decision, new board cards or a given range."""

    ranges: Weights  # [range, combo]
    held: Ints  # [steps taken, seat]: the seat then holds this one of the ranges.
    actions: list[int]  # Each step has this index in the hand's actions.
    seats: list[int]  # Each step changes this seat's range, or else _EVERYONE's.
    given: list[int]  # These steps are given ranges.

    def decided(self) -> list[int]:
        """List the steps that are decisions."""
        return [step for step, seat in enumerate(self.seats) if seat != _EVERYONE and step not in self.given]


@inlined
def _total(values: Weights) -> float:
    # Six running sums need not wait for each other, and 1,326 is 6 times 221.
    a = b = c = d = e = f = 0.0
    for i in range(221):
        a, b, c = a + values[6 * i], b + values[6 * i + 1], c + values[6 * i + 2]
        d, e, f = d + values[6 * i + 3], e + values[6 * i + 4], f + values[6 * i + 5]
    return a + b + c + d + e + f


@inlined
def _normalise(weights: Weights) -> None:
    scale = 1 / _total(weights)
    for combo in range(1326):
        weights[combo] *= scale


@kernel
def _narrow(ranges: Weights, held: Ints, seats: Ints, evidence: Ints, likelihoods: Weights, made: int) -> None:
    """Apply Bayes' rule at each step: the posterior is in proportion to the prior times the likelihood.

    ``ranges`` starts with ``made`` priors and given ranges. A step's evidence is the mask of the board, the row of
    a decision's likelihoods, or the row of a given range as a negative number.
    """
    for seat in range(held.shape[1]):
        held[0, seat] = seat
    for step in range(len(seats)):
        for seat in range(held.shape[1]):
            held[step + 1, seat] = before = held[step, seat]
            if seats[step] == seat and evidence[step] < 0:
                held[step + 1, seat] = -evidence[step]
            elif seats[step] == seat or seats[step] == _EVERYONE:
                prior, posterior = ranges[before], ranges[made]
                if seats[step] == seat:
                    likelihood = likelihoods[evidence[step]]
                    for combo in range(1326):
                        posterior[combo] = prior[combo] * likelihood[combo]
                else:
                    board = evidence[step]
                    for combo in range(1326):
                        posterior[combo] = prior[combo] * (COMBO_MASKS[combo] & board == 0)
                _normalise(posterior)
                held[step + 1, seat], made = made, made + 1


@kernel
def mean_result(results: Weights, weights: Weights, gone: int) -> float:
    """Average a result for each combo over the part of a range that holds no card of the mask."""
    won, dealt = np.empty(1326, dtype=np.float64), np.empty(1326, dtype=np.float64)
    for combo in range(1326):
        dealt[combo] = weights[combo] * (COMBO_MASKS[combo] & gone == 0)
        won[combo] = dealt[combo] * results[combo]
    return min(_total(won) / _total(dealt), 1.0)


def walk(
    hand: Hand,
    model: RangeModel,
    decisions: Sequence[Decision] | None = None,
    players: Sequence[Player] | None = None,
    given: Sequence[GivenRange] = (),
) -> Walk:
    """Follow a hold'em hand from the deal, using nothing but the public actions and the board.

    A caller that passes only the hand's first decisions is stopped just before the next one.
    """
    if hand.game != HOLDEM.key:
        raise NoRangeError(f"ranges are read in full-deck hold'em only, and this hand is {game_name(hand.game)}")
    decisions, players = view.decisions(hand) if decisions is None else decisions, players or players_of(hand)
    likelihoods = model.likelihoods(decisions, players) if decisions else _NO_LIKELIHOODS
    if likelihoods.shape != (len(decisions), 1326):
        raise ValueError("a model gives 1,326 likelihoods for each decision")
    starts = [*map(model.prior, players), *(each.weights / each.weights.sum() for each in given)]
    steps: list[tuple[int, int, int]] = []
    decided, boards, replaced = 0, 0, []
    for action, (kind, seat, _, dealt) in enumerate(hand.actions):
        if kind == "board":
            steps.append((action, _EVERYONE, card_mask(cards.known(dealt))))
            boards += 1
        elif kind in DECISIONS:
            if decided == len(decisions):
                break
            steps.append((action, seat, decided))
            decided += 1
        for row, each in enumerate(given, len(players)):
            if each.step == action + 1:
                replaced.append(len(steps))
                steps.append((action, each.seat, -row))
    actions, seats, evidence = np.array(steps, dtype=np.int64).reshape(-1, 3).T.copy()
    ranges = np.empty((len(starts) + decided + boards * len(players), 1326))
    ranges[: len(starts)], held = starts, np.empty((len(steps) + 1, len(players)), dtype=np.int64)
    _narrow(ranges, held, seats, evidence, likelihoods, len(starts))
    return Walk(ranges, held, actions.tolist(), seats.tolist(), replaced)


def updates(
    hand: Hand,
    model: RangeModel,
    decisions: Sequence[Decision] | None = None,
    players: Sequence[Player] | None = None,
    given: Sequence[GivenRange] = (),
) -> Iterator[Update]:
    """Give the steps of a `walk` one by one."""
    return updates_of(walk(hand, model, decisions, players, given))


def updates_of(walked: Walk) -> Iterator[Update]:
    ranges = [weights.copy() for weights in walked.ranges]  # A caller that keeps one range then keeps no more.
    states = [tuple([ranges[row] for row in rows]) for rows in walked.held.tolist()]
    for step, (action, seat) in enumerate(zip(walked.actions, walked.seats, strict=True)):
        yield Update(action, None if seat == _EVERYONE else seat, states[step], states[step + 1], step in walked.given)


def posteriors(hand: Hand, model: RangeModel, decisions: Sequence[Decision] | None = None) -> list[Ranges]:
    """Give every seat's range after each decision."""
    return [update.after for update in updates(hand, model, decisions) if update.seat is not None]


def seat_posteriors(
    hand: Hand, model: RangeModel, seat: int, street: int | None = None
) -> list[tuple[Decision, Weights]]:
    """Give each decision of one seat, or each on one street, with its range after it."""
    decisions = view.decisions(hand)
    own = [at for at, made in enumerate(decisions) if made.spot.seat == seat and street in (None, made.spot.street)]
    if not own:
        return []
    walked = walk(hand, model, decisions[: own[-1] + 1])
    steps = walked.decided()
    return [(decisions[at], walked.ranges[walked.held[steps[at] + 1, seat]].copy()) for at in own]


def latest_ranges(
    hand: Hand, model: RangeModel, decisions: Sequence[Decision] | None = None, players: Sequence[Player] | None = None
) -> Ranges:
    """Give every seat's range where `updates` ends."""
    history = list(updates(hand, model, decisions, players))
    return history[-1].after if history else tuple(map(model.prior, players or players_of(hand)))


def final_posterior(
    hand: Hand, model: RangeModel, seat: int | None = None, read_as: Player | None = None
) -> tuple[int, Weights]:
    """Give a seat and its range at the end of the record. The default is the last to act, or else the button."""
    if seat is None:
        acted = [action.seat for action in hand.actions if action.kind in DECISIONS]
        seat = acted[-1] if acted else len(hand.seats) - 1
    players = [read_as or own if place == seat else own for place, own in enumerate(players_of(hand))]
    return seat, latest_ranges(hand, model, None, players)[seat]
