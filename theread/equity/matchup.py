"""Exact equity of one weighted range against another, from the flop on, in the two-card games.

With suits ignored there are only 13 kinds of card, and with one suit marked only 26, so holdings and run-outs are
compared by kind and then counted. One pass scores every run-out as though flushes did not exist. One more pass for
each suit that can reach three cards on the board corrects for that suit's flushes.
"""

from math import comb

import numpy as np

from theread.equity.combos import COMBO_MASKS, COMBOS, Ints, Weights, card_mask
from theread.equity.evaluator import RANK_KEYS, Table, plain_rank, rank_table
from theread.equity.jit import inlined, kernel
from theread.poker.games import Game

# A card's kind is its rank, plus 13 if it is not of the marked suit. A board that lacks fewer than two cards is
# filled with blanks.
_BLANK = 26
_NO_SUIT = 4
_KIND_KEYS = np.array([*RANK_KEYS, *RANK_KEYS, 0])
_KIND_BITS = np.array([1 << rank for rank in range(13)] + [0] * 14)
_LANES = 32  # rows are padded to whole vector registers


def range_versus_range(
    game: Game, ours: Weights, theirs: Weights, board: tuple[int, ...], dead: tuple[int, ...] = ()
) -> float:
    """Our equity, each pair of combos counting by the product of its weights; NaN if no pair can be dealt."""
    gone = card_mask(board + dead) | (1 << game.deck.start) - 1
    net = _net_result(rank_table(game), ours, theirs, card_mask(board), gone)
    return 0.5 + net / (4 * comb(len(game.deck) - 4 - len(board) - len(dead), 5 - len(board)))


@inlined
def _kind(card: int, suit: int) -> int:
    return (card >> 2) + 13 * (card & 3 != suit)


@inlined
def _result(ours: int, theirs: int) -> int:
    return (ours > theirs) - (ours < theirs)


@kernel
def _live_combos(weights: Weights, gone: int) -> Ints:
    live = np.empty(1326, dtype=np.int64)
    count = 0
    for combo in range(1326):
        live[count] = combo
        count += (weights[combo] > 0) & (COMBO_MASKS[combo] & gone == 0)
    return live[:count]


@kernel
def _group(live: Ints, suit: int) -> tuple[Ints, Ints, Ints]:
    """The pairs of kinds among these combos, most marked cards first; each combo's pair; how many have 0, 1, 2 marked.

    A pair is ``32 * first + second``, and the counts are of pairs with at least that many marked cards.
    """
    pair_of = np.empty(len(live), dtype=np.int64)
    place = np.zeros(32 * 26, dtype=np.int64)
    for i in range(len(live)):
        first, second = _kind(COMBOS[live[i], 0], suit), _kind(COMBOS[live[i], 1], suit)
        pair_of[i] = 32 * min(first, second) + max(first, second)
        place[pair_of[i]] = 1
    pairs, at_least = np.empty(len(live), dtype=np.int64), np.zeros(6, dtype=np.int64)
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
    for i in range(len(live)):
        pair_of[i] = place[pair_of[i]]
    return pairs[:count], pair_of, at_least


@kernel
def _add_pass(
    table: Table, ours: Ints, weights: Weights, theirs: Ints, board: int, gone: int, suit: int, net: Weights
) -> None:
    """Add to ``net``, for each of their combos, twice our weighted wins less losses that this pass accounts for."""
    left = np.zeros(27, dtype=np.int64)
    left[_BLANK] = 1
    board_key = board_bits = board_marked = board_size = 0
    for card in range(52):
        kind = _kind(card, suit)
        left[kind] += 1 - (gone >> card & 1)
        if board >> card & 1:
            board_key += _KIND_KEYS[kind]
            board_bits |= _KIND_BITS[kind]
            board_marked += kind < 13
            board_size += 1
    if suit != _NO_SUIT and board_marked + 5 - board_size < 3:
        return
    our_pairs, our_pair_of, _ = _group(ours, suit)
    pairs, pair_of, at_least = _group(theirs, suit)
    width = -(-len(pairs) // _LANES) * _LANES
    spare = np.zeros((27, width), dtype=np.int16)  # cards of each kind that their pair leaves in the deck
    keys, bits = np.empty(len(pairs), dtype=np.int64), np.empty(len(pairs), dtype=np.int64)
    for j in range(len(pairs)):
        first, second = pairs[j] >> 5, pairs[j] & 31
        keys[j], bits[j] = _KIND_KEYS[first] + _KIND_KEYS[second], _KIND_BITS[first] | _KIND_BITS[second]
        for kind in range(27):
            spare[kind, j] = left[kind] - (kind == first) - (kind == second)

    results = np.zeros((len(our_pairs), width), dtype=np.int16)
    ranks = np.zeros((2, width), dtype=np.int16)  # as this pass sees them, and as the first pass did
    for turn in range(_BLANK if board_size == 5 else 0, _BLANK + (board_size == 5)):
        for river in range(turn if board_size == 3 else _BLANK, _BLANK + (board_size > 3)):
            needed = 5 - board_marked - (turn < 13) - (river < 13)
            twins = int(turn == river != _BLANK)
            if left[turn] * (left[river] - twins) == 0 or (suit != _NO_SUIT and needed > 2):
                continue
            key = board_key + _KIND_KEYS[turn] + _KIND_KEYS[river]
            on_board = board_bits | _KIND_BITS[turn] | _KIND_BITS[river]
            for j in range(len(pairs)):
                ranks[0, j] = ranks[1, j] = plain_rank(table, key + keys[j])
            for j in range(at_least[needed]):
                ranks[0, j] = table[on_board | bits[j]]
            for i in range(len(our_pairs)):
                first, second = our_pairs[i] >> 5, our_pairs[i] & 31
                plain = rank = plain_rank(table, key + _KIND_KEYS[first] + _KIND_KEYS[second])
                end = width
                if (first < 13) + (second < 13) >= needed:
                    rank = table[on_board | _KIND_BITS[first] | _KIND_BITS[second]]
                elif suit != _NO_SUIT:
                    end = -(-at_least[needed] // _LANES) * _LANES
                turns_held = (turn == first) + (turn == second)
                rivers_held = (river == first) + (river == second) + twins
                now, before, undo = np.int16(rank), np.int16(plain), suit != _NO_SUIT
                for j in range(end):
                    twice_the_ways = (2 - twins) * (spare[turn, j] - turns_held) * (spare[river, j] - rivers_held)
                    change = _result(int(now), ranks[0, j]) - undo * _result(int(before), ranks[1, j])
                    results[i, j] += twice_the_ways * change

    masks = np.empty(len(theirs), dtype=np.int64)
    for j in range(len(theirs)):
        masks[j] = COMBO_MASKS[theirs[j]]
    for i in range(len(ours)):
        mask, weight, row = COMBO_MASKS[ours[i]], weights[ours[i]], results[our_pair_of[i]]
        for j in range(len(theirs)):
            net[j] += weight * (row[np.uint32(pair_of[j])] * (mask & masks[j] == 0))


@kernel
def _net_result(table: Table, our_weights: Weights, their_weights: Weights, board: int, gone: int) -> float:
    """Twice our wins less losses over all run-outs, averaged over the pairs of combos that can be dealt together."""
    ours, theirs = _live_combos(our_weights, gone), _live_combos(their_weights, gone)
    net, met = np.zeros(len(theirs)), np.zeros(len(theirs))
    for suit in range(_NO_SUIT + 1):
        _add_pass(table, ours, our_weights, theirs, board, gone, suit, net)
    masks = np.empty(len(theirs), dtype=np.int64)
    for j in range(len(theirs)):
        masks[j] = COMBO_MASKS[theirs[j]]
    for combo in ours:
        mask, weight = COMBO_MASKS[combo], our_weights[combo]
        for j in range(len(theirs)):
            met[j] += weight * (mask & masks[j] == 0)
    total = mass = 0.0
    for j in range(len(theirs)):
        total += their_weights[theirs[j]] * net[j]
        mass += their_weights[theirs[j]] * met[j]
    return total / mass
