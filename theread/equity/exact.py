"""Exact hold'em results of one hand against every combo."""

from itertools import combinations
from math import comb

import numpy as np

from theread.equity.combos import COMBO_MASKS, COMBOS, Ints, Weights, card_mask
from theread.equity.evaluator import (
    CARD_KEYS,
    COMBO_KEYS,
    RANK_KEYS,
    SUIT_SHIFT,
    Table,
    hand_rank,
    long_suit,
    plain_rank,
    rank_table,
    suit_ranks,
)
from theread.equity.jit import inlined, kernel
from theread.equity.preflop import preflop_row
from theread.poker.games import HOLDEM, Game

# Without a flush a combo is only a pair of ranks, of which there are 91; 96 fills whole vector registers.
_PAIRS = 96
_PAIR_OF = (COMBOS[:, 0] // 4 * (COMBOS[:, 0] // 4 + 1) // 2 + COMBOS[:, 1] // 4).astype(np.uint8)
_PAIR_KEYS = np.resize([RANK_KEYS[high] + RANK_KEYS[low] for high in range(13) for low in range(high + 1)], _PAIRS)
# For each suit, the combos with two cards of it, then one, then none; and how many make a flush with 3, 4 or 5.
_BY_SUIT = np.array([np.argsort(-(suit == COMBOS % 4).sum(axis=1), kind="stable") for suit in range(4)], np.uint16)
_FLUSH_MAKERS = np.array([0, 0, 0, 78, 78 + 13 * 39, 1326])
_SUIT_RANKS = np.array([((suit == COMBOS % 4) << COMBOS // 4).sum(axis=1) for suit in range(4)], np.uint16)


def versus_each_combo(hole: tuple[int, int], board: tuple[int, ...]) -> Weights:
    """The hand's equity against each of the 1,326 combos, 0 where blocked."""
    return enumerate_versus_each(HOLDEM, hole, board) if board else preflop_row(hole)


def enumerate_versus_each(
    game: Game, hole: tuple[int, int], board: tuple[int, ...], dead: tuple[int, ...] = ()
) -> Weights:
    """The same for any two-card game and with dead cards. Before the flop it takes a few tenths of a second."""
    table, hand = rank_table(game), card_mask(hole)
    gone = hand | card_mask(dead) | (1 << game.deck.start) - 1
    runouts = comb(len(game.deck) - 4 - len(board) - len(dead), 5 - len(board))
    net = np.zeros(1326, dtype=np.int64)
    if board:
        _add_results(table, hand, card_mask(board[:3]), card_mask(board[3:]), gone, net)
    else:
        # Each board counts once, with its three lowest cards as the flop.
        for flop in combinations([card for card in game.deck if not gone >> card & 1][:-2], 3):
            _add_results(table, hand, card_mask(flop), 0, gone | (1 << flop[2]) - 1, net)
    return _equities(net, runouts, gone | card_mask(board))


def current_ranks(board: tuple[int, ...]) -> Ints:
    """Each combo's rank on three, four or five board cards: higher is better, and -1 is blocked."""
    return _rank_combos(rank_table(HOLDEM), card_mask(board))


def river_ranks(board: tuple[int, ...]) -> Ints:
    """Each combo's rank at showdown."""
    if len(board) != 5:
        raise ValueError(f"a river has five board cards, not {len(board)}")
    return current_ranks(board)


@inlined
def mask_key(mask: int) -> int:
    key = 0
    for card in range(52):
        key += CARD_KEYS[card] * (mask >> card & 1)
    return key


@inlined
def _result(ours: int, theirs: int) -> int:
    return (ours > theirs) - (ours < theirs)


@kernel
def _rank_combos(table: Table, board: int) -> Ints:
    ranks = np.empty(1326, dtype=np.int64)
    key = mask_key(board)
    for combo in range(1326):
        mask = COMBO_MASKS[combo]
        ranks[combo] = -1 if mask & board else hand_rank(table, key + COMBO_KEYS[combo], board | mask)
    return ranks


@kernel
def _equities(net: Ints, runouts: int, gone: int) -> Weights:
    equities = np.empty(1326, dtype=np.float64)
    for combo in range(1326):
        equities[combo] = 0.0 if COMBO_MASKS[combo] & gone else (runouts + net[combo]) / (2 * runouts)
    return equities


@kernel
def _add_results(table: Table, hand: int, flop: int, later: int, gone: int, net: Ints) -> None:
    """Add the hand's wins less losses against each combo, over the turns and rivers that hold ``later``, not ``gone``.

    Each run-out is first scored against the 91 rank pairs as though the opponent had no flush, then corrected for
    the combos that do. Entries for combos that share a card with the hand, the dead or ``later`` are meaningless.
    """
    flop_key, hand_key = mask_key(flop), mask_key(hand)
    plain = np.zeros((_PAIRS, _PAIRS), dtype=np.int16)  # [run-out's ranks, opponent's ranks]
    total = np.zeros((1, _PAIRS), dtype=np.int16)
    with_card = np.zeros((52, _PAIRS), dtype=np.int16)  # the part of the total from run-outs that hold a card
    correction = np.zeros((1, 1326), dtype=np.int16)
    for runout in range(1326):
        mask = COMBO_MASKS[runout]
        if mask & (gone | flop) or mask & later != later:
            continue
        key, row = flop_key + COMBO_KEYS[runout], _PAIR_OF[runout]
        if plain[row, 0] == 0:
            for pair in range(_PAIRS):
                plain[row, pair] = max(1, plain_rank(table, key + _PAIR_KEYS[pair]))
        ours = hand_rank(table, key + hand_key, flop | mask | hand)
        turn, river = COMBOS[runout, 0], COMBOS[runout, 1]
        for pair in range(_PAIRS):
            result = _result(ours, plain[row, pair])
            total[0, pair] += result
            with_card[turn, pair] += result
            with_card[river, pair] += result
        # The combo of these very cards has this run-out taken away twice below.
        correction[0, runout] += _result(ours, plain[row, row])
        suit = long_suit(key, 3)
        if suit >= 0:
            on_board = suit_ranks(flop | mask, suit)
            for place in range(_FLUSH_MAKERS[key >> SUIT_SHIFT + 4 * suit & 7]):
                combo = _BY_SUIT[suit, place]
                flush = table[on_board | _SUIT_RANKS[suit, combo]]
                change = _result(ours, flush) - _result(ours, plain[row, _PAIR_OF[combo]])
                correction[0, combo] += change * (COMBO_MASKS[combo] & mask == 0)
    for combo in range(1326):
        if COMBO_MASKS[combo] & flop == 0:
            ranks = _PAIR_OF[combo]
            blocked = with_card[COMBOS[combo, 0], ranks] + with_card[COMBOS[combo, 1], ranks]
            net[combo] += total[0, ranks] - blocked + correction[0, combo]
