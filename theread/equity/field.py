"""The compiled loop for one known hold'em hand against a field of ranges or random hands.

Replay asks this at every multiway decision. With one hand, one pot and no lows to keep track of, it needs a fraction
of the set-up and the time a trial of ``dealer``.
"""

import numpy as np

from theread.equity.combos import COMBO_MASKS, Ints, Weights
from theread.equity.draws import GOLDEN, alias_tables, below, pick, scramble
from theread.equity.evaluator import CARD_KEYS, COMBO_KEYS, Table, hand_rank
from theread.equity.jit import inlined, kernel


@inlined
def _draw(state: np.uint64, deck: Ints, left: int, used: int, count: int) -> tuple[np.uint64, int, int]:
    """So many unused cards from the first ``left`` of the deck: the generator's next state, their key and mask."""
    key = mask = 0
    while count:
        state += GOLDEN
        card = deck[np.uint32(below(scramble(state), left))]
        fresh = 1 - ((used | mask) >> card & 1)
        key += CARD_KEYS[np.uint32(card)] * fresh
        mask |= fresh << card
        count -= fresh
    return state, key, mask


@kernel
def face_field(
    table: Table, hole: int, board: int, ranges: Weights, randoms: int, seed: int, trials: int, misdeals: int
) -> tuple[float, float, int]:
    """The sum of the hand's shares, the sum of their squares, and the number of showdowns that took place.

    ``hole`` and ``board`` are masks, ``ranges`` is [opponent, combo], and ``misdeals`` collisions end the attempt.
    """
    gone, ranged = hole | board, len(ranges)
    deck = np.empty(52, dtype=np.int64)
    left = hole_key = board_key = 0
    for card in range(52):
        deck[left] = card
        left += 1 - (gone >> card & 1)
        hole_key += CARD_KEYS[card] * (hole >> card & 1)
        board_key += CARD_KEYS[card] * (board >> card & 1)
    to_come = left - 45

    combos, weights = np.empty(1326 * ranged, dtype=np.int64), np.empty(1326 * ranged, dtype=np.float64)
    starts = np.empty(ranged + 1, dtype=np.int64)
    starts[0] = count = 0
    for player in range(ranged):
        for combo in range(1326):
            combos[count], weights[count] = combo, ranges[player, combo]
            count += (ranges[player, combo] > 0) & (COMBO_MASKS[combo] & gone == 0)
        if count == starts[player]:
            return 0.0, 0.0, 0
        starts[player + 1] = count
    keep, alias = alias_tables(weights, starts)

    keys, masks = np.empty(ranged + randoms, dtype=np.int64), np.empty(ranged + randoms, dtype=np.int64)
    state, total, squares, played = scramble(np.uint64(seed)), 0.0, 0.0, 0
    while played < trials and misdeals >= 0:
        used = clash = 0
        for player in range(ranged):
            state += GOLDEN
            held = np.uint32(combos[np.uint32(pick(scramble(state), keep, alias, starts[player], starts[player + 1]))])
            keys[player], masks[player] = COMBO_KEYS[held], COMBO_MASKS[held]
            clash |= used & COMBO_MASKS[held]
            used |= COMBO_MASKS[held]
        if clash:
            # Drawing again for the last player alone would favour the players before.
            misdeals -= 1
            continue
        for player in range(ranged, ranged + randoms):
            state, keys[player], masks[player] = _draw(state, deck, left, used, 2)
            used |= masks[player]
        state, key, mask = _draw(state, deck, left, used, to_come)
        key, mask = key + board_key, mask | board
        ours, unbeaten, sharing = hand_rank(table, key + hole_key, mask | hole), 1, 1
        for player in range(ranged + randoms):
            theirs = hand_rank(table, key + keys[player], mask | masks[player])
            unbeaten &= theirs <= ours
            sharing += theirs == ours
        share = unbeaten / sharing
        total += share
        squares += share * share
        played += 1
    return total, squares, played
