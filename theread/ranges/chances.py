"""The actor's equity at each decision of one hand, from nothing that the actor did not know at the time."""

from functools import cache, cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from theread.equity.combos import CLASS_OF, COMBOS, Weights, combo_index, unblocked
from theread.equity.exact import versus_each_combo
from theread.equity.notation import RangeError
from theread.equity.preflop import EXAMPLES
from theread.equity.sampled import hand_versus_random, hand_versus_ranges
from theread.poker import cards
from theread.poker.games import GAMES, HOLDEM
from theread.poker.hand import Hand
from theread.poker.view import Decision, Spot

TRIALS = 10_000
CLASS_TRIALS = 40_000  # one sample serves every hand of a class, so its error does not average away
_BOARD_CARDS = (0, 3, 4, 5)


class Chance(NamedTuple):
    equity: float | None = None
    equity_stderr: float | None = None
    equity_random: float | None = None


class _HeadsUp(NamedTuple):
    """One holding on one board."""

    results: Weights  # [2, combo]: the equity against each combo, and 1 where that combo can be dealt
    random: float


class Chances:
    """Keeps what a seat's decisions on one street have in common."""

    def __init__(self, hand: Hand) -> None:
        self._hand, self._game = hand, GAMES[hand.game]
        self._holes = [_hole(seat.cards) for seat in hand.seats]
        self._second_board = next(
            (step for step, action in enumerate(hand.actions) if action.seat and action.kind == "board"),
            len(hand.actions),
        )
        self._heads_up: dict[tuple[int, int], _HeadsUp] = {}
        self._random: dict[tuple[int, int, int], float] = {}

    def at(self, index: int, decision: Decision, ranges: tuple[Weights, ...] | None) -> Chance:
        spot, game = decision.spot, self._game
        hole, opponents = self._holes[spot.seat], len(spot.opponents)
        if (
            len(hole) != game.hole_cards
            or len(spot.board) != _BOARD_CARDS[spot.street]
            or decision.step > self._second_board
            or not 0 < opponents < (len(game.deck) - 5) // game.hole_cards
        ):
            return Chance()
        if ranges is None:
            return Chance(equity_random=self._versus_random(index, spot))
        if opponents == 1:
            results, random = self._versus_one(spot)
            # Not a matrix product, whose last digits depend on the BLAS and its threads.
            won, dealt = np.einsum("rc,c->r", results, ranges[spot.opponents[0]]).tolist()
            return Chance(min(won / dealt, 1.0), 0.0, random)
        random = self._versus_random(index, spot)
        try:
            theirs = [ranges[seat] for seat in spot.opponents]
            return Chance(*hand_versus_ranges(hole, theirs, spot.board, self._seed(index), TRIALS), random)
        except RangeError:  # so many narrow ranges that they can hardly all be dealt
            return Chance(equity_random=random)

    def _versus_one(self, spot: Spot) -> _HeadsUp:
        hole = self._holes[spot.seat]
        if not spot.street:
            return _preflop_heads_up(hole)
        key = spot.seat, spot.street
        if key not in self._heads_up:
            self._heads_up[key] = _heads_up(hole, spot.board)
        return self._heads_up[key]

    def _versus_random(self, index: int, spot: Spot) -> float:
        hole, opponents = self._holes[spot.seat], len(spot.opponents)
        if self._game is HOLDEM and not spot.street:
            return _class_versus_random(int(CLASS_OF[combo_index(*hole)]), opponents)
        key = spot.seat, spot.street, opponents
        if key not in self._random:
            self._random[key] = hand_versus_random(self._game, hole, opponents, spot.board, self._seed(index), TRIALS)[
                0
            ]
        return self._random[key]

    def _seed(self, index: int) -> int:
        return int.from_bytes(blake2b(f"{self._seating}|{index}".encode(), digest_size=8).digest()) >> 1

    @cached_property
    def _seating(self) -> str:
        # Not the hand's id, which may be a hash of all that happened later.
        hand = self._hand
        return ascii((hand.site, hand.number, [(seat.name, seat.stack) for seat in hand.seats]))


def _hole(holding: str) -> tuple[int, ...]:
    """Sorted, so that the order in which a file lists the cards changes no sample."""
    return () if "?" in holding else tuple(sorted(cards.known(holding)))


def _heads_up(hole: tuple[int, ...], board: tuple[int, ...]) -> _HeadsUp:
    results = np.array([versus_each_combo((hole[0], hole[1]), board), unblocked((*hole, *board))], dtype=np.float64)
    won, dealt = results.sum(axis=1).tolist()
    return _HeadsUp(results, won / dealt)


@cache
def _preflop_heads_up(hole: tuple[int, ...]) -> _HeadsUp:
    return _heads_up(hole, ())


@cache
def _class_versus_random(hand_class: int, opponents: int) -> float:
    hole = tuple(COMBOS[EXAMPLES[hand_class]].tolist())
    return hand_versus_random(HOLDEM, hole, opponents, (), 10 * hand_class + opponents, CLASS_TRIALS)[0]
