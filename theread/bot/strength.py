"""What a scripted style, or the bot in PLO5, makes of its cards: its equity against each part of a range, and traits.

This depends on no action, so it is worked out once a street and serves every line. Its sample is seeded from the cards.
Before the flop it comes from a table, which is exact in hold'em and fitted in Short Deck PLO5.
"""

from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import Floats, Ints, Record, Weights
from theread.engine.combos import CLASS_OF, COMBO_MASKS, COMBOS, unblocked
from theread.engine.draws import State, branch, cards_left, draw_cards, seeded
from theread.engine.jit import inlined, kernel, subroutine
from theread.engine.ranks import (
    BIT_COUNTS,
    SHORT_RANKS,
    Ranker,
    key_of,
    rank_holdings,
    ranker_for,
    suit_ranks,
)
from theread.equity.preflop import EXAMPLES, class_equities, preflop_row
from theread.poker.games import GAMES

# A range is cut into bands by strength, the weakest first, and more finely at the top.
EDGES = np.array([0.0, 0.2, 0.4, 0.55, 0.7, 0.82, 0.91, 0.97, 1.0])
WIDTHS, BANDS = np.diff(EDGES), 8

# These are the places of the traits. The holding and the board have five each, which `_describe_cards` lists.
EQUITY, PERCENTILE, AHEAD, NUTS, HOPELESS, _HOLDING, _BOARD, _FLUSH_CARD, TRAITS = 0, 1, 2, 3, 4, 5, 10, 15, 16

_YARDSTICKS = 6  # On each run-out a holding is compared with so many others, to tell its strength.
_RANK_SETS, _SUIT_SHAPES, _QUANTILES, _SHOWDOWNS = 1278, 300, 200, 1_500_000


class Strength(Record):
    ready: bool
    met: Annotated[Floats, "f4", BANDS]  # An opposing holding is in each band with this probability.
    won: Annotated[Floats, "f4", BANDS]  # This is that probability times our equity.
    traits: Annotated[Floats, "f4", TRAITS]


class StrengthTables(NamedTuple):
    """What `assess` needs for one game. The other game's starting hands are left empty."""

    ranker: Ranker
    samples: int  # So many opposing holdings are drawn.
    met: Floats  # These three are by the class of a hold'em starting hand, as in `Strength`.
    won: Floats
    percentiles: Floats
    by_ranks: Floats  # These two add up to a PLO5 holding's equity against a random one, less a half.
    by_suits: Floats
    quantiles: Floats  # That sum is spread so over all holdings.


@cache
def strength_tables(game: str, samples: int) -> StrengthTables:
    ranker, cells, row = ranker_for(GAMES[game]), np.zeros((0, BANDS), np.float32), np.zeros(0, np.float32)
    if ranker.short_plo5:
        return StrengthTables(ranker, samples, cells, cells, row, *_plo5_starts(ranker))
    return StrengthTables(ranker, samples, *_holdem_starts(), row, row, row)


def _holdem_starts() -> tuple[Floats, Floats, Floats]:
    percentile = (np.argsort(np.argsort(class_equities()[CLASS_OF], kind="stable")) + 0.5) / 1326
    bands = np.searchsorted(EDGES, percentile) - 1
    holes = [(high, low) for high, low in COMBOS[EXAMPLES].tolist()]

    met = np.array([np.bincount(bands, unblocked(hole) / 1225) for hole in holes], dtype=np.float32)
    won = np.array([np.bincount(bands, preflop_row(hole) / 1225) for hole in holes], dtype=np.float32)
    return met, won, (np.bincount(CLASS_OF, percentile) / np.bincount(CLASS_OF)).astype(np.float32)


@inlined
def _suit_shape(key: int) -> int:
    """Number a holding by the top cards of its two best suits that can make a flush, and by its longest suit."""
    best = second = longest = 0
    for suit in range(4):
        bits, top = suit_ranks(key, suit), 0
        for rank in range(9):
            top += bits >> rank > 0
        top *= BIT_COUNTS[bits] > 1
        best, second, longest = max(best, top), max(second, min(best, top)), max(longest, BIT_COUNTS[bits])
    return 30 * best + 3 * second + min(longest, 4) - 2


@kernel
def _showdowns(ranker: Ranker, count: int) -> tuple[Ints, Ints, Weights]:
    """Give random holdings' rows and shapes, and their results against a random holding, less a half."""
    rows, shapes, results = np.empty(2 * count, np.int64), np.empty(2 * count, np.int64), np.empty(2 * count)
    keys, masks, ranks = np.empty(2, np.int64), np.empty(2, np.int64), np.empty(2, np.int16)
    deck, dice = cards_left(ranker.absent), seeded(count)
    for deal in range(count):
        dice, board_key, board = draw_cards(dice, deck, 0, 5, ranker.keys)
        used = board
        for seat in range(2):
            dice, keys[seat], masks[seat] = draw_cards(dice, deck, used, 5, ranker.keys)
            used |= masks[seat]
        rank_holdings(ranker, keys, masks, board_key, board, ranks)
        for seat in range(2):
            place, own, other = 2 * deal + seat, ranks[seat], ranks[1 - seat]
            rows[place], shapes[place] = ranker.rows[keys[seat] & SHORT_RANKS], _suit_shape(keys[seat])
            results[place] = 0.5 * (int(own > other) - int(own < other))
    return rows, shapes, results


def _plo5_starts(ranker: Ranker) -> tuple[Floats, Floats, Floats]:
    """Fit a term for the ranks and a term for the suits by backfitting, each shrunk a little toward zero."""
    rows, shapes, results = _showdowns(ranker, _SHOWDOWNS)
    row_counts = np.bincount(rows, minlength=_RANK_SETS) + 20
    shape_counts = np.bincount(shapes, minlength=_SUIT_SHAPES) + 20
    by_suits = np.zeros(_SUIT_SHAPES)
    for _ in range(3):
        by_ranks = np.bincount(rows, results - by_suits[shapes], _RANK_SETS) / row_counts
        by_suits = np.bincount(shapes, results - by_ranks[rows], _SUIT_SHAPES) / shape_counts
    sums = by_ranks[rows[:50_000]] + by_suits[shapes[:50_000]]
    quantiles = np.quantile(sums, (np.arange(_QUANTILES) + 0.5) / _QUANTILES)
    return by_ranks.astype(np.float32), by_suits.astype(np.float32), quantiles.astype(np.float32)


@inlined
def _band(percentile: float) -> int:
    band = 0
    for edge in range(1, BANDS):
        band += percentile >= EDGES[edge]
    return band


@inlined
def _before_flop(tables: StrengthTables, hole: int, strength: Strength) -> None:
    if tables.ranker.short_plo5:
        key = key_of(hole, tables.ranker.keys)
        own = tables.by_ranks[tables.ranker.rows[key & SHORT_RANKS]] + tables.by_suits[_suit_shape(key)]
        for place in range(_QUANTILES):
            theirs, band = tables.quantiles[place], _band((place + 0.5) / _QUANTILES)
            strength.met[band] += 1 / _QUANTILES
            strength.won[band] += (0.5 + own - theirs) / _QUANTILES
            strength.traits[PERCENTILE] += (theirs < own) / _QUANTILES
        return
    start = 0
    for combo in range(1326):
        start += CLASS_OF[combo] * (COMBO_MASKS[combo] == hole)
    for band in range(BANDS):
        strength.met[band], strength.won[band] = tables.met[start, band], tables.won[start, band]
    strength.traits[PERCENTILE] = tables.percentiles[start]


@inlined
def _opposing(ranker: Ranker, count: int, deck: Ints, hole: int, board: int) -> tuple[Ints, Ints]:
    """Give the keys and masks of sampled holdings. Our own comes last."""
    keys, masks, dice = np.empty(count + 1, np.int64), np.empty(count + 1, np.int64), seeded(branch(hole, board))
    for i in range(count):
        dice, keys[i], masks[i] = draw_cards(dice, deck, 0, 5 if ranker.short_plo5 else 2, ranker.keys)
    keys[count], masks[count] = key_of(hole, ranker.keys), hole
    return keys, masks


@subroutine
def run_outs(ranker: Ranker, dice: State, deck: Ints, to_come: int, count: int) -> tuple[Ints, Ints]:
    """Give the keys and masks of so many run-outs.

    They use up the deck before a card comes again, so each card comes equally often and a draw's outs are all counted.
    """
    keys, masks, used = np.zeros(count, np.int64), np.zeros(count, np.int64), 0
    for number in range(count if to_come else 0):
        used *= number % (len(deck) // to_come) > 0
        dice, keys[number], masks[number] = draw_cards(dice, deck, used, to_come, ranker.keys)
        used |= masks[number]
    return keys, masks


@inlined
def _after_flop(tables: StrengthTables, hole: int, board: int, street: int, strength: Strength) -> None:
    ranker, own, to_come = tables.ranker, tables.samples, 3 - street
    deck, board_key = cards_left(ranker.absent | hole | board), key_of(board, ranker.keys)
    (keys, masks), weights = _opposing(ranker, own, deck, hole, board), np.empty(own + 1, np.float32)
    now, ranks = np.empty(own + 1, np.int16), np.empty(own + 1, np.int16)
    halves, dealt = np.zeros(own + 1, np.int16), np.zeros(own + 1, np.int16)
    beats, compared = np.zeros(own + 1, np.int16), np.zeros(own + 1, np.int16)
    rank_holdings(ranker, keys, masks, board_key, board, now)
    count = len(deck) // to_come * to_come if to_come else 1
    later_keys, later = run_outs(ranker, seeded(branch(board, hole)), deck, to_come, count)
    for run_out in range(count):
        rank_holdings(ranker, keys, masks, board_key + later_keys[run_out], board | later[run_out], ranks)
        ours, beaten, met = ranks[own], 0, 0
        for i in range(own + 1):
            dealt[i] += ranks[i] > 0
            halves[i] += (ranks[i] > 0) * (int(ours > ranks[i]) + int(ours >= ranks[i]))
            beaten, met = beaten + (ours < ranks[i]), met + (ranks[i] > 0)
        strength.traits[NUTS] += (beaten < 0.06 * met) / count
        strength.traits[HOPELESS] += (beaten > 0.6 * met) / count
        for stick in range(_YARDSTICKS):
            yardstick = ranks[(run_out * _YARDSTICKS + stick) % own]
            for i in range(own + 1 if yardstick else 0):
                beats[i] += ranks[i] > yardstick
                compared[i] += ranks[i] > 0

    scores, below, total = np.empty(own + 1, np.float32), np.zeros(own + 1, np.float32), 0.0
    for i in range(own + 1):
        scores[i] = beats[i] / max(compared[i], 1) if to_come else now[i]
        weights[i] = dealt[i] > 0 and i < own
        total += weights[i]
    for other in range(own):
        half, score = np.float32(weights[other] / total / 2), scores[other]
        for i in range(own + 1):
            below[i] += half * (np.float32(scores[i] > score) + np.float32(scores[i] >= score))
    for i in range(own):
        band, share = _band(below[i]), weights[i] / total
        strength.met[band] += share
        strength.won[band] += share * halves[i] / max(2 * dealt[i], 1)
        strength.traits[AHEAD] += share * (int(now[own] > now[i]) + int(now[own] >= now[i])) / 2
    strength.traits[PERCENTILE] = below[own]


@inlined
def _describe_cards(mask: int, strength: Strength, first: int) -> int:
    """Fill five traits from ``first``, and give the longest suit.

    They are the top rank, the mean rank, the pairs, the length of that suit, and the most ranks within five.
    """
    top = total = size = ranks = suits = distinct = longest = connected = 0
    for card in range(52):
        if mask >> card & 1:
            top, total, size, distinct = card >> 2, total + (card >> 2), size + 1, distinct + 1 - (ranks >> (card >> 2))
            ranks, suits = ranks | 1 << top, suits + (1 << 4 * (card & 3))
    for suit in range(4):
        longest = suit if suits >> 4 * suit & 15 > suits >> 4 * longest & 15 else longest
    for low in range(9):
        connected = max(connected, BIT_COUNTS[ranks >> low & 31])
    suited = suits >> 4 * longest & 15
    for place, trait in enumerate(
        (top / 12, total / max(12 * size, 1), (size - distinct) / 2, suited / 3, connected / 3)
    ):
        strength.traits[first + place] = trait
    return longest


@kernel
def assess(tables: StrengthTables, hole: int, board: int, street: int, strength: Strength) -> None:
    """Fill ``strength``. The hole cards and the board are masks."""
    strength.met[:], strength.won[:], strength.traits[:] = 0, 0, 0
    if street:
        _after_flop(tables, hole, board, street, strength)
    else:
        _before_flop(tables, hole, strength)
    for band in range(BANDS):
        strength.traits[EQUITY] += strength.won[band]
    _describe_cards(hole, strength, _HOLDING)
    suit = _describe_cards(board, strength, _BOARD)
    for rank in range(13 if street else 0):  # This finds our best card of the board's longest suit.
        if hole >> 4 * rank + suit & 1:
            strength.traits[_FLUSH_CARD] = (rank + 1) / 13
    strength.ready = True
