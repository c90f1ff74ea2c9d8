"""Bayes' rule applied along a hand: every seat's range at each decision, and the actor's equity against them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from theread.equity.combos import Weights, unblocked
from theread.poker import cards, view
from theread.poker.games import GAMES, HOLDEM, game_name
from theread.poker.hand import Hand
from theread.poker.view import Decision
from theread.ranges.bayes import updated
from theread.ranges.chances import QUICK_TRIALS, TRIALS, Chances
from theread.ranges.model import RangeModel, players_of

Ranges: TypeAlias = tuple[Weights, ...]  # by seat, each summing to 1; reads share the arrays, so never change one


class NoRangeError(ValueError):
    """Ranges were asked of a game that has none."""


class Read(NamedTuple):
    """One decision. The ranges are None outside hold'em, and the equities where the actor's cards are unknown."""

    decision: Decision
    before: Weights | None  # the actor's range
    after: Weights | None
    ranges: Ranges | None  # as they stood before the action
    equity: float | None  # against the ranges of spot.opponents; hold'em only
    equity_stderr: float | None  # of `equity`; 0 where that is exact
    equity_random: float | None  # against as many random hands


def read_hand(hand: Hand, model: RangeModel, *, quick: bool = False) -> list[Read]:
    """One read for each decision; none for stud and draw.

    ``quick`` is for bulk replay: what is sampled gets fewer trials and so a wider error. What is exact stays so.
    """
    return read_hands([hand], model, quick=quick)[0]


def read_hands(hands: Sequence[Hand], model: RangeModel, *, quick: bool = False) -> list[list[Read]]:
    """The same for a few hands, a step at a time, which keeps that step's code in the processor's cache."""
    decided = [view.decisions(hand) if hand.game in GAMES else [] for hand in hands]
    updates = [
        list(_updates(hand, model, decisions)) if hand.game == HOLDEM.key else []
        for hand, decisions in zip(hands, decided, strict=True)
    ]
    trials = QUICK_TRIALS if quick else TRIALS
    return [_reads(*parts, trials) for parts in zip(hands, decided, updates, strict=True)]


def _reads(hand: Hand, decisions: list[Decision], updates: list[tuple[Ranges, Ranges]], trials: int) -> list[Read]:
    if not decisions:
        return []
    chances = Chances(hand, trials)
    if not updates:
        return [Read(made, None, None, None, *chances.at(index, made, None)) for index, made in enumerate(decisions)]
    return [
        Read(made, before[made.spot.seat], after[made.spot.seat], before, *chances.at(index, made, before))
        for index, (made, (before, after)) in enumerate(zip(decisions, updates, strict=True))
    ]


def posteriors(hand: Hand, model: RangeModel) -> list[Ranges]:
    """Every seat's range after each decision of a hold'em hand, from the public actions and the board alone."""
    _require_holdem(hand)
    return [after for _, after in _updates(hand, model, view.decisions(hand))]


def final_posterior(hand: Hand, model: RangeModel, seat: int | None = None) -> tuple[int, Weights]:
    """A seat and its range at the end of the record: by default the last to act or, if no one has, the button."""
    history = posteriors(hand, model)
    if seat is None:
        seat = view.decisions(hand)[-1].spot.seat if history else len(hand.seats) - 1
    weights = history[-1][seat] if history else model.prior(players_of(hand)[seat])
    return seat, _without(cards.known("".join(hand.boards)), (weights,))[0]


def _require_holdem(hand: Hand) -> None:
    if hand.game != HOLDEM.key:
        raise NoRangeError(f"ranges are read in full-deck hold'em only, and this hand is {game_name(hand.game)}")


def _updates(hand: Hand, model: RangeModel, decisions: Sequence[Decision]) -> Iterator[tuple[Ranges, Ranges]]:
    """The ranges before and after each decision."""
    players = players_of(hand)
    ranges = tuple(map(model.prior, players))
    step = 0
    for decision, likelihood in zip(decisions, model.likelihoods(decisions, players), strict=True):
        between = hand.actions[step : decision.step]
        if between and (dealt := [action.cards for action in between if action.kind == "board"]):
            ranges = _without(cards.known("".join(dealt)), ranges)
        step, seat = decision.step + 1, decision.spot.seat
        before, ranges = ranges, (*ranges[:seat], updated(ranges[seat], likelihood), *ranges[seat + 1 :])
        yield before, ranges


def _without(board: Sequence[int], ranges: Ranges) -> Ranges:
    possible = unblocked(board).astype(np.float64)
    return tuple([updated(weights, possible) for weights in ranges])
