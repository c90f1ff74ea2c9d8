"""Equity by dealing the unknown cards many times, for any game and any number of players."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import TypeAlias, TypeVar

import numpy as np

from theread.equity.checks import check_cards, check_deck_size, check_seed
from theread.equity.combos import Ints, Weights, card_mask
from theread.equity.dealer import play_out
from theread.equity.evaluator import rank_table
from theread.equity.field import face_field
from theread.equity.notation import RangeError
from theread.poker.cards import CardError
from theread.poker.games import HOLDEM, Game

MISDEALS_PER_TRIAL = 2_000
MOST_MISDEALS = 20_000_000  # beyond twenty a trial; about a second
FEWEST_TRIALS = 100

Sum = TypeVar("Sum", float, Weights)


@dataclass(frozen=True, slots=True)
class Holdings:
    """A range in any game."""

    cards: Ints  # [holding, card]
    masks: Ints
    weights: Weights

    def without(self, gone: int) -> "Holdings":
        """The holdings that have some weight and no card of this mask."""
        live = np.flatnonzero((self.weights > 0) & (self.masks & gone == 0))
        return Holdings(self.cards.take(live, axis=0), self.masks.take(live), self.weights.take(live))


# A range, or the cards that are known, the rest being random.
Seat: TypeAlias = Holdings | tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Shares:
    mean: Weights  # [pot, player]
    stderr: Weights
    trials: int
    exact: bool


def hand_versus_ranges(
    hole: tuple[int, ...], ranges: Sequence[Weights], board: tuple[int, ...], seed: int, trials: int = 10_000
) -> tuple[float, float]:
    """A hold'em hand's equity against several ranges at once, and its standard error."""
    return _holdem_hand(hole, np.array(ranges, dtype=np.float64).reshape(len(ranges), 1326), 0, board, seed, trials)


def hand_versus_random(
    game: Game, hole: tuple[int, ...], opponents: int, board: tuple[int, ...], seed: int, trials: int = 10_000
) -> tuple[float, float]:
    """A hand's equity against so many random hands at once, and its standard error."""
    if game is HOLDEM and len(hole) == 2:
        return _holdem_hand(hole, np.empty((0, 1326)), opponents, board, seed, trials)
    shares = deal(game, [tuple(hole), *[()] * opponents], board, seed, trials)
    return float(shares.mean[0, 0]), float(shares.stderr[0, 0])


def deal(
    game: Game,
    seats: Sequence[Seat],
    board: Sequence[int],
    seed: int,
    trials: int,
    dead: Sequence[int] = (),
    pots: Sequence[Sequence[int]] | None = None,
    exact_up_to: int = 0,
) -> Shares:
    """Each seat's share of each pot (by default one pot, for all).

    Where every hand is known and at most ``exact_up_to`` boards can come, all of them are dealt. Ranges that collide
    too often get fewer trials than were asked for, and so a wider error.
    """
    check_seed(seed)
    size = game.hole_cards
    cards = _lay_out(game, seats, board, dead)
    gone = card_mask(card for card in (*cards, *dead) if card >= 0)
    deck = [card for card in game.deck if not gone >> card & 1]
    ranges = {player: seat.without(gone) for player, seat in enumerate(seats) if isinstance(seat, Holdings)}
    starts = [0]
    for player in range(len(seats)):
        if player in ranges and not len(ranges[player].weights):
            raise RangeError(f"every hand in player {player + 1}'s range needs a card that is already dealt")
        starts.append(starts[-1] + (len(ranges[player].weights) if player in ranges else 0))
    blanks = [place for place, card in enumerate(cards) if card < 0 and (place - 5) // size not in ranges]
    exact = -1 not in cards[5:] and comb(len(deck), len(blanks)) <= exact_up_to
    if exact:
        trials = comb(len(deck), len(blanks))
    contested = [card_mask(pot) for pot in ([range(len(seats))] if pots is None else pots)]
    if not all(0 < pot < 1 << len(seats) for pot in contested):
        raise ValueError("each pot must be contested by some of the hands given")

    sums = np.zeros((2, len(contested), len(seats)))
    played = play_out(
        rank_table(game),
        game.plays_two,
        game.high_low,
        np.array(cards, dtype=np.int64),
        np.array(blanks, dtype=np.int64),
        np.array(deck, dtype=np.int64),
        np.concatenate([np.empty((0, size), dtype=np.int64), *(held.cards for held in ranges.values())]),
        np.concatenate([np.empty(0), *(held.weights for held in ranges.values())]),
        np.array(starts, dtype=np.int64),
        np.array(contested, dtype=np.int64),
        -1 if exact else seed,
        trials,
        _misdeals(trials),
        sums,
    )
    _require_enough(played, trials)
    stderr = np.zeros_like(sums[0]) if exact else _stderr(sums[0], sums[1], played)
    return Shares(sums[0] / played, stderr, played, exact)


def _holdem_hand(
    hole: tuple[int, ...], ranges: Weights, randoms: int, board: tuple[int, ...], seed: int, trials: int
) -> tuple[float, float]:
    check_seed(seed)
    if len(hole) != 2 or len(board) > 5:
        raise CardError(f"{HOLDEM.name} has five board cards, and 2 in each hand")
    check_cards(HOLDEM, (*hole, *board))
    check_deck_size(HOLDEM, 1 + len(ranges) + randoms, 0)
    total, squares, played = face_field(
        rank_table(HOLDEM), card_mask(hole), card_mask(board), ranges, randoms, seed, trials, _misdeals(trials)
    )
    _require_enough(played, trials)
    return total / played, _stderr(total, squares, played)


def _misdeals(trials: int) -> int:
    return min(MISDEALS_PER_TRIAL * trials, MOST_MISDEALS + 20 * trials)


def _require_enough(played: int, trials: int) -> None:
    if played < min(trials, FEWEST_TRIALS) or not played:
        raise RangeError("these ranges need the same cards so often that they can never, or hardly ever, all be dealt")


def _stderr(total: Sum, squares: Sum, played: int) -> Sum:
    # The 2.25 keeps n equal results from claiming certainty: their 95% interval is 3/n, by the rule of three.
    stderr: Sum = (squares - total * total / played + 2.25) ** 0.5 / played
    return stderr


def _lay_out(game: Game, seats: Sequence[Seat], board: Sequence[int], dead: Sequence[int]) -> list[int]:
    """The board and then each hand, -1 being unknown. The compiled loop trusts its input, so it is checked here."""
    hands = [() if isinstance(seat, Holdings) else seat for seat in seats]
    if len(board) > 5 or any(len(hand) > game.hole_cards for hand in hands):
        raise CardError(f"{game.name} has five board cards, and {game.hole_cards} in each hand")
    check_cards(game, [*board, *dead, *(card for hand in hands for card in hand)])
    cards = [*board, *[-1] * (5 - len(board))]
    for hand in hands:
        cards += [*hand, *[-1] * (game.hole_cards - len(hand))]
    check_deck_size(game, len(seats), len(dead))
    return cards
