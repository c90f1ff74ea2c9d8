"""A holding's inputs to the network. The first is its overall strength, centred, which a player's tilts act on."""

from functools import cache

import numpy as np

from theread.equity.combos import CLASS_OF, COMBOS, Ints
from theread.equity.evaluator import CARD_KEYS, Table, plain_rank
from theread.equity.jit import kernel
from theread.equity.preflop import EXAMPLES, class_equities, multiway_equities
from theread.ranges.learned.boards import BITS, CONNECTED, HIGHEST, OUTS, THREES, Floats, survey
from theread.ranges.learned.strength import NOW, NOW_GOOD, RIVER, RIVER_GOOD, SQUARE, STRONG, WEAK, board_row

PREFLOP_INPUTS, HOLDING_INPUTS = 40, 44
FULL_HOUSE = 7141  # the lowest one's rank
# [cards to come, cards of a suit]: the chance to end with five of it.
_FLUSHES = np.array([[0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 0, 0.196, 1, 1, 1], [0, 0, 0, 0.042, 0.35, 1, 1, 1]])
# [cards to come, the board's longest suit]: about the chance that a random hand ends with a flush.
_THEIR_FLUSHES = np.array([[0, 0, 0, 0.042, 0.35, 0.5], [0, 0, 0.011, 0.11, 0.45, 0], [0, 0.005, 0.033, 0.18, 0, 0]])


@cache
def preflop_inputs() -> Floats:
    """[input, class], for the 169 classes."""
    high, low = (COMBOS[EXAMPLES] // 4).T
    suited, pair, gap = np.equal(*(COMBOS[EXAMPLES] % 4).T), high == low, high - low
    heads_up, (three_way, _, _, six_way) = class_equities(), multiway_equities().T[:4]
    below = (three_way[CLASS_OF] < three_way[:, None]).mean(axis=1)
    rows = [(three_way - 0.333) / 0.08, (heads_up - 0.5) / 0.1, (six_way - 0.167) / 0.055, 3.4 * below - 1.7]
    rows += [high / 4 - 2, low / 4 - 1, 2 * suited, 2 * pair, np.minimum(gap, 5) / 2 - 1, suited * (high == 12)]
    rows += [gap == 1, gap == 2, suited * (gap == 1), suited * (gap <= 3), pair * high / 6, (high == 12) * (low < 4)]
    rows += [high >= rank for rank in range(1, 13)] + [low >= rank for rank in range(1, 13)]
    return np.array(rows, dtype=np.float32)


@kernel
def kinds_on(board: Ints) -> tuple[Ints, Ints]:
    """Each combo's kind, and a combo of each kind. Combos of a kind have the same inputs; blocked ones get kind 0."""
    size, _, _, suits, _ = survey(board)
    gone = 0
    for card in board[:size]:
        gone |= 1 << card
    places = np.full(169 * 8, -1)
    kind_of, examples, count = np.zeros(1326, dtype=np.int64), np.empty(1326, dtype=np.int64), 0
    for combo in range(1326):
        high, low = COMBOS[combo, 0], COMBOS[combo, 1]
        if (gone >> high | gone >> low) & 1:
            continue
        first, second = suits >> 4 * (high & 3) & 15, suits >> 4 * (low & 3) & 15
        if (high ^ low) & 3:
            flush = 1 if first > 2 else (1 if high >> 2 == low >> 2 else 2) if second > 2 else 0
        else:
            flush = 0 if first < size - 2 else 4 + (high & 3) if first > 1 else 3
        place = 8 * CLASS_OF[combo] + flush
        if places[place] < 0:
            places[place], examples[count] = count, combo
            count += 1
        kind_of[combo] = places[place]
    return kind_of, examples[:count]


@kernel
def holding_inputs(table: Table, strengths: Floats, preflop: Floats, board: Ints, combos: Ints) -> Floats:
    """[input, combo] on a board of three to five cards. A combo that the board blocks gets harmless numbers."""
    size, ranks, paired, suits, most = survey(board)
    to_come, top, measures = 5 - size, HIGHEST[ranks], strengths[board_row(board)]
    key, by_suit = 0, np.zeros(4, dtype=np.int64)
    for card in board[:size]:
        key += CARD_KEYS[card]
        by_suit[card & 3] |= 1 << (card >> 2)
    out = np.empty((len(combos), HOLDING_INPUTS), dtype=np.float32)
    for place, combo in enumerate(combos):
        first, second = COMBOS[combo, 0], COMBOS[combo, 1]
        high, low, suited = first >> 2, second >> 2, (first ^ second) & 3 == 0
        m, x, held = measures[high * (high + 1) // 2 + low], out[place], ranks | 1 << high | 1 << low

        card = second if suits >> 4 * (second & 3) & 15 > suits >> 4 * (first & 3) & 15 else first
        length = (suits >> 4 * (card & 3) & 15) + 1 + suited
        length *= length >= (size if suited else 4)
        higher = 12 - (card >> 2) - BITS[by_suit[card & 3] >> (card >> 2) + 1] if length > 3 else 0
        full = plain_rank(table, key + CARD_KEYS[first] + CARD_KEYS[second]) >= FULL_HOUSE
        theirs_now, theirs = (0.0, 0.0) if full else (_THEIR_FLUSHES[0, most], _THEIR_FLUSHES[to_come, most])
        flush = 0.998 - 0.025 * BITS[paired] - higher * (0.042 if most > 3 else 0.006)
        ours = 0.0 if full else _FLUSHES[to_come, length]
        made = length > 4 and not full
        now = flush if made else m[NOW] * (1 - theirs_now)
        river = ours * flush + (1 - ours) * m[RIVER] * (1 - theirs)
        good = ours * flush + (1 - ours) * m[RIVER_GOOD] * (1 - theirs)

        x[0], x[1], x[2] = 2 * (river + good) - 2, 4 * now - 2, 4 * (flush if made else m[NOW_GOOD]) - 2
        x[3], x[4], x[5] = 4 * river - 2, 4 * good - 2, 6 * (river - now)
        x[6] = 4 * (ours * flush * flush + (1 - ours) * m[SQUARE] * (1 - theirs)) - 1.5
        x[7], x[8] = 3 * (ours * flush + (1 - ours) * m[STRONG] * (1 - theirs)), 2 * (1 - ours) * m[WEAK]
        x[9], x[10], x[11] = 0.09 / max(1.03 - now, 0.03), 0.2 / max(1.05 - good, 0.05), max(2 - 8 * now, 0)
        x[12], x[13], x[14] = made, 2 * (length == 4 and to_come > 0), length == 3
        x[15], x[16], x[17] = length > 3 and higher == 0, higher / 5, length == 4 and not to_come
        outs = BITS[OUTS[held] & ~OUTS[ranks]] if CONNECTED[held] < 5 else 0
        x[18], x[19], x[20] = CONNECTED[held] == 5, outs > 0 and to_come > 0, 2 * (outs > 1 and to_come > 0)
        x[21], x[22] = min(outs, 2) * (not to_come), (THREES[held] - THREES[ranks]) / 2 * (to_come == 2)
        hits = (ranks >> high & 1) + (ranks >> low & 1)
        pair = high if high == low or ranks >> high & 1 else low if hits else -1
        above = BITS[ranks >> pair + 1] if pair >= 0 else 0
        x[23], x[24], x[25] = pair >= 0, high == low, hits == 2
        x[26], x[27], x[28] = pair > top, pair == top, above / 2
        x[29], x[30] = (paired >> high | paired >> low) & 1, ((high > top) + (low > top)) * (pair < 0)
        x[31] = ((low if pair == high else high) / 6 - 1) * (hits == 1)
        x[32], x[33], x[34], x[35] = high / 4 - 2, low / 4 - 1, high == 12, suited
        x[36] = preflop[0, CLASS_OF[combo]] / 2
        x[37], x[38], x[39], x[40] = size == 4, size == 5, paired > 0, max(most - 2, 0)
        x[41], x[42], x[43] = top / 4 - 2.5, max(CONNECTED[ranks] - 2, 0), full
    return out.T.copy()
