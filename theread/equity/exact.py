"""Exact heads-up results in hold'em and the other two-card games."""

from math import perm

import numpy as np

from theread.equity.combos import COMBO_MASKS, Ints, Weights, card_mask, combo_index
from theread.equity.evaluator import CARD_KEYS, COMBO_KEYS, Table, hand_rank, rank_table
from theread.equity.jit import kernel
from theread.equity.matchup import face_each
from theread.equity.notation import RangeError
from theread.equity.preflop import face_each_preflop, preflop_row
from theread.poker.games import HOLDEM, Game

_EVERY_COMBO = np.ones(1326)


def versus_each_combo(hole: tuple[int, int], board: tuple[int, ...]) -> Weights:
    """The hand's hold'em equity against each of the 1,326 combos, 0 where blocked."""
    return enumerate_versus_each(hole, board) if board else preflop_row(hole)


def enumerate_versus_each(hole: tuple[int, int], board: tuple[int, ...]) -> Weights:
    """The same without the preflop table, which is made from this."""
    ours = np.zeros(1326)
    ours[combo_index(*hole)] = 1
    return _enumerate(HOLDEM, ours, _EVERY_COMBO, board, ())[1]


def range_versus_range(
    game: Game, ours: Weights, theirs: Weights, board: tuple[int, ...], dead: tuple[int, ...] = ()
) -> float:
    """Our equity, each pair of combos that can be dealt together counting by the product of its weights."""
    if board or dead or game != HOLDEM:
        met, won = _enumerate(game, ours, theirs, board, dead)
    else:
        met, won = face_each_preflop(ours)
    mass = (theirs * met).sum()
    if not mass:
        raise RangeError("these ranges need the same cards, so they can never both be dealt")
    return min(1.0, max(0.0, float((theirs * won).sum() / mass)))


def current_ranks(board: tuple[int, ...]) -> Ints:
    """Each combo's hold'em rank on three, four or five board cards: higher is better, and -1 is blocked."""
    return _rank_combos(rank_table(HOLDEM), card_mask(board))


def river_ranks(board: tuple[int, ...]) -> Ints:
    """Each combo's rank at showdown."""
    if len(board) != 5:
        raise ValueError(f"a river has five board cards, not {len(board)}")
    return current_ranks(board)


def _enumerate(
    game: Game, ours: Weights, theirs: Weights, board: tuple[int, ...], dead: tuple[int, ...]
) -> tuple[Weights, Weights]:
    shown = card_mask(board)
    gone = shown | card_mask(dead) | (1 << game.deck.start) - 1
    deals = perm(52 - 4 - gone.bit_count(), 5 - shown.bit_count())
    return face_each(rank_table(game), ours, theirs, shown, gone, deals)


@kernel
def _rank_combos(table: Table, board: int) -> Ints:
    ranks = np.zeros(1326, np.int64)
    key = 0
    for card in range(52):
        key += CARD_KEYS[card] * (board >> card & 1)
    for combo in range(1326):
        mask = COMBO_MASKS[combo]
        ranks[combo] = -1 if mask & board else hand_rank(table, key + COMBO_KEYS[combo], board | mask)
    return ranks
