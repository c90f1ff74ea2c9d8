"""Exact heads-up equity in hold'em and the other two-card games."""

from math import perm

import numpy as np
from numpy.typing import NDArray

from theread.engine.arrays import Ints, Weights
from theread.engine.combos import COMBO_MASKS, COMBOS, card_mask, combo_index
from theread.engine.jit import inlined, kernel, subroutine
from theread.engine.ranks import RANK_KEYS, RankTable, plain_rank, rank_table
from theread.equity.notation import RangeError
from theread.equity.preflop import face_each_preflop, preflop_row
from theread.poker.games import HOLDEM, Game

_EVERY_COMBO = np.ones(1326)

# With suits ignored there are only 13 kinds of card, and with one suit marked only 26, so holdings and run-outs are
# compared by kind and then counted. One pass scores every run-out as though flushes did not exist. One more pass for
# each suit that can reach three cards on the board corrects for that suit's flushes.

# A card's kind is its rank, plus 13 if it is not of the marked suit. A pair of kinds is 32 * lower + higher.
_NO_SUIT = 4
_KINDS = np.array([[card // 4 + 13 * (card % 4 != suit) for card in range(52)] for suit in range(_NO_SUIT + 1)])
_PAIRS = (32 * _KINDS[:, COMBOS].min(axis=2) + _KINDS[:, COMBOS].max(axis=2)).astype(np.uint16)  # [suit, combo]
_KIND_KEYS = np.array([*RANK_KEYS, *RANK_KEYS])
_KIND_BITS = np.array([1 << rank for rank in range(13)] + [0] * 13)
_LANES = 32  # Rows are padded to whole vector registers.


def versus_each_combo(hole: tuple[int, int], board: tuple[int, ...]) -> Weights:
    """Give the hand's hold'em equity against each of the 1,326 combos, 0 where blocked."""
    return enumerate_versus_each(hole, board) if board else preflop_row(hole)


def enumerate_versus_each(hole: tuple[int, int], board: tuple[int, ...]) -> Weights:
    """Do the same without the preflop table, which is made from this."""
    ours = np.zeros(1326)
    ours[combo_index(*hole)] = 1
    return _enumerate(HOLDEM, ours, _EVERY_COMBO, board, ())[1]


def each_versus_range(theirs: Weights, board: tuple[int, ...]) -> Weights:
    """Give each combo's equity against a range after the flop, or NaN where the two cannot be dealt together."""
    met, won = _enumerate(HOLDEM, theirs, _EVERY_COMBO, board, ())
    return np.asarray(1 - won / np.where(met > 0, met, np.nan))


def range_versus_range(
    game: Game, ours: Weights, theirs: Weights, board: tuple[int, ...], dead: tuple[int, ...] = ()
) -> float:
    """Give our equity, each pair of combos that can be dealt together counting by the product of its weights."""
    if board or dead or game != HOLDEM:
        met, won = _enumerate(game, ours, theirs, board, dead)
    else:
        met, won = face_each_preflop(ours)
    mass = (theirs * met).sum()
    if not mass:
        raise RangeError("these ranges need the same cards, so they can never both be dealt")
    return min(1.0, max(0.0, float((theirs * won).sum() / mass)))


def _enumerate(
    game: Game, ours: Weights, theirs: Weights, board: tuple[int, ...], dead: tuple[int, ...]
) -> tuple[Weights, Weights]:
    shown = card_mask(board)
    gone = shown | card_mask(dead) | (1 << game.deck.start) - 1
    deals = perm(52 - 4 - gone.bit_count(), 5 - shown.bit_count())
    return face_each(rank_table(game), ours, theirs, shown, gone, deals)


@inlined
def _result(ours: np.int32, theirs: np.int32) -> int:
    return int(ours > theirs) - int(ours < theirs)


@subroutine
def _group(combos: Ints, suit: int) -> tuple[Ints, Ints, Ints]:
    """Sort combos into pairs of kinds.

    It returns the pairs that occur, most marked cards first; each pair's place among them; and how many have at least
    0, 1, 2... marked cards.
    """
    place, pairs, at_least = np.zeros(32 * 26, np.int64), np.zeros(351, np.int64), np.zeros(6, np.int64)
    for combo in combos:
        place[_PAIRS[suit, combo]] = 1
    count = 0
    for marked in range(2, -1, -1):
        first_from, second_from = 13 * (marked < 1), 13 * (marked < 2)
        for first in range(first_from, first_from + 13):
            for second in range(max(first, second_from), second_from + 13):
                if place[32 * first + second]:
                    pairs[count] = 32 * first + second
                    place[32 * first + second] = count
                    count += 1
        at_least[marked] = count
    return pairs, place, at_least


@inlined
def _advance(runout: Ints, to_come: int, marked: int) -> bool:
    """Step to the next ascending list of kinds that has at least so many marked, and say whether there was one."""
    for moving in range(to_come - 1, -1, -1):
        if runout[moving] < (12 if moving < marked else 25):
            kind = runout[moving] + 1
            for later in range(moving, to_come):
                runout[later] = kind
            return True
    return False


@inlined
def _count_ways(
    ways: NDArray[np.int32], row: int, end: int, runout: Ints, to_come: int, spare: NDArray[np.int32], our_pair: int
) -> None:
    """Count the ordered deals of cards that match a run-out's kinds, beside our pair and each of theirs."""
    orders, repeats = 1, 0
    for card in range(to_come):
        repeats = repeats + 1 if card and runout[card] == runout[card - 1] else 0
        orders = orders * (card + 1) // (repeats + 1)
    for j in range(end):
        ways[row, j] = orders
    for card in range(to_come):
        kind = runout[card]
        repeats = repeats + 1 if card and kind == runout[card - 1] else 0
        taken = repeats + (kind == our_pair >> 5) + (kind == our_pair & 31)
        for j in range(end):
            ways[row, j] *= spare[kind, j] - taken


@subroutine
def _add_pass(
    table: RankTable, ours: Ints, weights: Weights, theirs: Ints, board: int, gone: int, suit: int, net: Weights
) -> None:
    """Add to ``net``, for each of their combos, our weighted wins less losses that this pass accounts for."""
    left = np.zeros(26, np.int64)
    board_key = board_bits = board_marked = 0
    to_come = 5
    for card in range(52):
        kind = _KINDS[suit, card]
        left[kind] += 1 - (gone >> card & 1)
        if board >> card & 1:
            board_key += _KIND_KEYS[kind]
            board_bits |= _KIND_BITS[kind]
            board_marked += kind < 13
            to_come -= 1
    correcting = suit != _NO_SUIT
    must_come = (3 - board_marked) * correcting
    if must_come > to_come:
        return
    our_pairs, our_place, our_counts = _group(ours, suit)
    pairs, place, at_least = _group(theirs, suit)
    width = -(-at_least[0] // _LANES) * _LANES
    spare = np.zeros((26, width), np.int32)  # Their pair leaves so many cards of each kind in the deck.
    keys, bits = np.zeros(width, np.int64), np.zeros(width, np.int64)
    for j in range(at_least[0]):
        first, second = pairs[j] >> 5, pairs[j] & 31
        keys[j], bits[j] = _KIND_KEYS[first] + _KIND_KEYS[second], _KIND_BITS[first] | _KIND_BITS[second]
    for kind in range(26):
        for j in range(at_least[0]):
            spare[kind, j] = left[kind] - (kind == pairs[j] >> 5) - (kind == pairs[j] & 31)

    results = np.zeros((our_counts[0], width), np.int32)
    their_rank, their_plain = np.zeros(width, np.int32), np.zeros(width, np.int32)  # The first pass saw the plain one.
    # The rows are for when our pair takes none of the run-out's kinds, and for when it does.
    ways = np.zeros((2, width), np.int32)
    runout = np.zeros(5, np.int64)
    more = True
    while more:
        key, on_board, needed = board_key, board_bits, 5 - board_marked
        kinds = repeats = 0
        possible = True
        for card in range(to_come):
            kind = runout[card]
            repeats = repeats + 1 if kinds >> kind & 1 else 0
            possible &= repeats < left[kind]
            key += _KIND_KEYS[kind]
            on_board |= _KIND_BITS[kind]
            needed -= kind < 13
            kinds |= 1 << kind
        ranked = counted = 0
        for i in range(our_counts[0] * possible):
            first, second = our_pairs[i] >> 5, our_pairs[i] & 31
            plain = rank = np.int32(plain_rank(table, key + _KIND_KEYS[first] + _KIND_KEYS[second]))
            end = width
            if i < our_counts[needed]:
                rank = table[on_board | _KIND_BITS[first] | _KIND_BITS[second]]
            elif correcting:  # We have no flush, so only theirs change anything.
                end = -(-at_least[needed] // _LANES) * _LANES
            if ranked < end:
                for j in range(end):
                    their_rank[j] = their_plain[j] = plain_rank(table, key + keys[j])
                for j in range(at_least[needed]):
                    their_rank[j] = table[np.uint32(on_board | bits[j])]
                ranked = end
            row = (kinds >> first | kinds >> second) & 1
            if row or counted < end:
                _count_ways(ways, row, end, runout, to_come, spare, our_pairs[i])
                counted = counted if row else end
            for j in range(end):
                change = _result(rank, their_rank[j]) - correcting * _result(plain, their_plain[j])
                results[i, j] += ways[row, j] * change
        more = _advance(runout, to_come, must_come)

    masks, columns = np.zeros(len(theirs), np.int64), np.zeros(len(theirs), np.int64)
    for j in range(len(theirs)):
        masks[j], columns[j] = COMBO_MASKS[theirs[j]], place[_PAIRS[suit, theirs[j]]]
    for combo in ours:
        mask, weight, row = COMBO_MASKS[combo], weights[combo], our_place[_PAIRS[suit, combo]]
        for j in range(len(theirs)):
            net[j] += weight * (results[row, np.uint32(columns[j])] * (mask & masks[j] == 0))


@subroutine
def _live(weights: Weights, gone: int) -> Ints:
    live = np.zeros(1326, np.int64)
    count = 0
    for combo in range(1326):
        live[count] = combo
        count += (weights[combo] > 0) & (COMBO_MASKS[combo] & gone == 0)
    return live[:count]


@kernel
def face_each(
    table: RankTable, our_weights: Weights, their_weights: Weights, board: int, gone: int, deals: int
) -> tuple[Weights, Weights]:
    """Give, for each of their combos, the weight of ours that can meet it, and that weight times our equity.

    ``gone`` holds every card that nobody can draw, and ``deals`` is the number of ordered run-outs.
    """
    ours, theirs = _live(our_weights, gone), _live(their_weights, gone)
    net, met, won = np.zeros(len(theirs), np.float64), np.zeros(1326, np.float64), np.zeros(1326, np.float64)
    for suit in range(_NO_SUIT + 1):
        _add_pass(table, ours, our_weights, theirs, board, gone, suit, net)
    for combo in ours:
        mask, weight = COMBO_MASKS[combo], our_weights[combo]
        for other in range(1326):
            met[other] += weight * ((mask | gone) & COMBO_MASKS[other] == 0)
    for j in range(len(theirs)):
        won[theirs[j]] = (deals * met[theirs[j]] + net[j]) / (2 * deals)
    return met, won
