"""Hold'em players of other designs than the training styles. The bot meets them only when it is measured.

Each is made from its own dice, and is a `Policy`, as a user's class is.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil
from random import Random

import numpy as np

from theread.engine.combos import CLASS_OF, combo_index
from theread.engine.ranks import current_ranks
from theread.equity.preflop import class_equities
from theread.equity.sampled import hand_versus_random
from theread.poker.games import HOLDEM
from theread.poker.view import Spot
from theread.ranges.boards import DRAW, VALUE, holding_classes
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes
from theread.simulator.dealer import CALL, FOLD, Move, Policy

Hole = tuple[int, ...]
Limits = tuple[float, float] | None
_TRIALS = 400
_TWO_PAIR, _TOP_PAIR, _PAIR, _GOOD_DRAW = map(
    HAND_CLASSES.index, ("Two pair", "Top pair, weak kicker", "Weak pair", "Open-ended draw")
)


def _raise(spot: Spot, share: float) -> Move:
    return Move("raise", spot.bet + spot.to_call + share * (spot.pot + spot.to_call))


@lru_cache(maxsize=64)
def _equity(hole: Hole, board: tuple[int, ...], opponents: int) -> float:
    return hand_versus_random(HOLDEM, hole, opponents, board, 1, _TRIALS)[0]


def _edge(hole: Hole, spot: Spot) -> float:
    """Give the equity against random hands, as what it would be against one of them."""
    return float(_equity(hole, spot.board, len(spot.live)) ** (1 / len(spot.live) ** 0.8))


def _percentile(hole: Hole, board: tuple[int, ...]) -> float:
    """Give the share of holdings that this one beats as the cards lie."""
    ranks = current_ranks(board) if board else class_equities()[CLASS_OF]
    return float(np.mean(ranks[ranks >= 0] < ranks[combo_index(*hole)]))


def _by_thresholds(raises: float, margin: float, size: float, hole: Hole, spot: Spot, limits: Limits) -> Move:
    equity = _edge(hole, spot)
    if equity > raises + 0.08 * spot.raises:
        return _raise(spot, size)
    return CALL if equity > spot.required_equity + margin * (1 + spot.raises) else FOLD


def _chen_points(hole: Hole) -> int:
    high, low = (card >> 2 for card in hole)
    points = {12: 10.0, 11: 8.0, 10: 7.0, 9: 6.0}.get(high, (high + 2) / 2)
    if high == low:
        return ceil(max(2 * points, 5))
    gap = high - low - 1
    points += 2 * (hole[0] & 3 == hole[1] & 3) - (0, 1, 2, 4, 5)[min(gap, 4)] + (gap < 2 and high < 10)
    return ceil(points)


def _textbook(hole: Hole, spot: Spot, limits: Limits) -> Move:
    if not spot.street:
        needed = min(3 + spot.behind, 9) + 3 * spot.raises
        points = _chen_points(hole)
        return _raise(spot, 1.0) if points >= needed + 2 * bool(spot.raises) else CALL if points >= needed - 2 else FOLD
    made = hand_classes(spot.board)[combo_index(*hole)]
    if made <= _TWO_PAIR or (not spot.to_call and made <= _TOP_PAIR):
        return _raise(spot, 0.7)
    if not spot.to_call:
        return _raise(spot, 0.5) if spot.street == 1 and spot.aggressor == spot.seat else CALL
    price = 0.4 if made <= _TOP_PAIR else 0.3 if made <= _GOOD_DRAW and spot.street < 3 else 0.21 * (made <= _PAIR)
    return CALL if spot.required_equity < price and (spot.raises < 2 or made <= _TOP_PAIR) else FOLD


def _defender(rng: Random, hole: Hole, spot: Spot, limits: Limits) -> Move:
    """It takes its own range to have lost its weakest hands as the pot has grown."""
    floor = min(0.18 * np.log2(max((spot.pot - spot.to_call) / 4, 1)), 0.8) if spot.street or spot.raises > 1 else 0.0
    drawing = bool(spot.street) and holding_classes(spot.board)[combo_index(*hole)] == DRAW
    place = (max(_percentile(hole, spot.board), 0.62 * drawing) - floor) / (1 - floor)
    folds = (spot.to_call / spot.pot) ** (1 / len(spot.live) ** 0.7)
    if not spot.street and not spot.raises:
        return _raise(spot, 0.75) if place > (0.6 if not spot.to_call else 1 - 0.8 / spot.behind**0.8) else FOLD
    if not spot.to_call:
        return _raise(spot, 0.66) if place > 0.75 or (place < 0.3 and rng.random() < 0.4) else CALL
    if place > 0.93 or (folds - 0.1 < place < folds and rng.random() < 0.25 and spot.raises < 2):
        return _raise(spot, 0.8)
    return CALL if place > folds else FOLD


def _floater(rng: Random, hole: Hole, spot: Spot, limits: Limits) -> Move:
    place = _percentile(hole, spot.board)
    if not spot.street:
        if place > 0.92 + 0.025 * spot.raises or (not spot.raises and place > 1 - 0.7 / len(spot.live) ** 0.6):
            return _raise(spot, 0.7)
        return CALL if place > 0.2 + 0.06 * spot.behind + min(spot.to_call / 30, 0.7) else FOLD
    kind = holding_classes(spot.board)[combo_index(*hole)]
    if not spot.to_call:
        return _raise(spot, 0.55) if place > 0.85 or (not spot.behind and rng.random() < 0.7) else CALL
    if place > 0.95 or (kind == DRAW and spot.raises == 1 and rng.random() < 0.5):
        return _raise(spot, 0.8)
    floats = spot.street == 1 and spot.raises == 1 and spot.required_equity < 0.3 and place > 0.25
    return CALL if floats or (kind == VALUE and place > 0.45 + spot.required_equity + 0.1 * (spot.raises - 1)) else FOLD


class _Counter:
    """It calls more widely the more often it is bet into, and bluffs for as long as its bets tend to end the hand."""

    def __init__(self, rng: Random) -> None:
        self._rng, self._bet_with = rng, Hole()
        self._pressure, self._success = 0.4, 0.4  # These are running means.

    def __call__(self, hole: Hole, spot: Spot, limits: Limits) -> Move:
        if self._bet_with:
            self._success += 0.03 * ((hole != self._bet_with) - self._success)
        if spot.street:
            self._pressure += 0.02 * ((spot.to_call > 0) - self._pressure)
        equity, crowd = _edge(hole, spot), 0.03 * (len(spot.live) - 1)
        bluffs = not spot.raises and equity < 0.45 and self._rng.random() < 3 * (self._success - 0.3) / len(spot.live)
        if bluffs or equity > (0.62 if spot.street else 0.48) + 0.12 * spot.raises + crowd:
            move = _raise(spot, 0.65)
        else:
            respect = (0.55 - 0.5 * self._pressure) * spot.raises**0.5 * (1 if spot.street else 0.4)
            move = CALL if equity > spot.required_equity + respect + crowd else FOLD
        self._bet_with = hole if move.kind == "raise" and spot.street else ()
        return move


OUTSIDERS: dict[str, tuple[Callable[[Random], Policy], str]] = {
    "calculator": (
        lambda rng: partial(_by_thresholds, 0.6, 0.11, 0.7),
        "Compares its equity against random hands with fixed thresholds, and never bluffs.",
    ),
    "gambler": (
        lambda rng: partial(_by_thresholds, 0.52, 0.04, 1.0),
        "Compares its equity against random hands with low thresholds, and bets the pot.",
    ),
    "textbook": (
        lambda rng: _textbook,
        "Picks its hands by Bill Chen's points, bets once after raising, and then goes on only if it has hit.",
    ),
    "defender": (
        lambda rng: partial(_defender, rng),
        "Folds just little enough that a bluff cannot profit, and mixes bluffs with its value bets.",
    ),
    "floater": (
        lambda rng: partial(_floater, rng),
        "Calls one bet with little, bets when it is checked to, and raises its draws.",
    ),
    "counter": (_Counter, "Adjusts: it calls more when it is often bet into, and bluffs while its bluffs work."),
}
