"""The compiled loop that deals what is unknown, shows the hands down and shares out the pots, for every game."""

import numpy as np

from theread.equity.combos import Ints, Weights
from theread.equity.draws import GOLDEN, alias_tables, below, pick, scramble
from theread.equity.evaluator import CARD_KEYS, Table, hand_rank, plain_rank
from theread.equity.jit import inlined, kernel

_LOW_BITS = np.array([2 << card // 4 if card < 28 else int(card >= 48) for card in range(52)])  # ace low, to the eight


@inlined
def _omaha_ranks(table: Table, cards: Ints, hand: int, size: int, high_low: bool, pairs: Ints) -> tuple[int, int]:
    """The best high and low (0 for none) from two of the cards at ``hand`` and three of the board."""
    count = 0
    for first in range(hand, hand + size):
        for second in range(hand, first):
            a, b = cards[first], cards[second]
            pairs[0, count] = CARD_KEYS[a] + CARD_KEYS[b]
            pairs[1, count] = 1 << a | 1 << b
            pairs[2, count] = _LOW_BITS[a] | _LOW_BITS[b] if _LOW_BITS[a] and _LOW_BITS[b] else 0
            count += 1
    high = low = 0
    for first in range(5):
        for second in range(first):
            for third in range(second):
                a, b, c = cards[first], cards[second], cards[third]
                key, mask = CARD_KEYS[a] + CARD_KEYS[b] + CARD_KEYS[c], 1 << a | 1 << b | 1 << c
                if a & 3 == b & 3 == c & 3:
                    for pair in range(count):
                        high = max(high, hand_rank(table, key + pairs[0, pair], mask | pairs[1, pair]))
                else:
                    for pair in range(count):
                        high = max(high, plain_rank(table, key + pairs[0, pair]))
                x, y, z = _LOW_BITS[a], _LOW_BITS[b], _LOW_BITS[c]
                if high_low and x and y and z and x != y and x != z and y != z:
                    for pair in range(count):
                        two = pairs[2, pair]
                        if two & two - 1 and not two & (x | y | z):
                            low = max(low, 256 - (two | x | y | z))
    return high, low


@kernel
def play_out(
    table: Table,
    plays_two: bool,
    high_low: bool,
    cards: Ints,  # the five of the board, then each player's; the unknown are overwritten
    blanks: Ints,  # the places in ``cards`` to fill from the deck
    deck: Ints,
    holdings: Ints,  # [holding, card] of all the players who have a range, one range after another
    weights: Weights,
    starts: Ints,  # where each player's holdings start, and where the last end
    pots: Ints,  # each a mask of the players who contest it
    seed: int,  # -1 fills the blanks with each combination of the deck in turn
    trials: int,
    misdeals: int,  # give up after this many collisions
    sums: Weights,  # [share or its square, pot, player]
) -> int:
    """Add up the shares of so many showdowns, and return how many took place."""
    players, size = len(starts) - 1, holdings.shape[1]
    keep, alias = alias_tables(weights, starts)
    ranks, pairs = np.zeros((2, players), dtype=np.int64), np.zeros((3, 15), dtype=np.int64)
    picks = np.empty(len(blanks), dtype=np.int64)
    for i in range(len(blanks)):
        picks[i] = i
    state = scramble(np.uint64(seed))
    played = 0
    while played < trials and misdeals >= 0:
        used = clash = 0
        for player in range(players):
            if starts[player] < starts[player + 1]:
                state += GOLDEN
                holding = pick(scramble(state), keep, alias, starts[player], starts[player + 1])
                for i in range(size):
                    card = cards[5 + player * size + i] = holdings[holding, i]
                    clash |= used >> card & 1
                    used |= 1 << card
                if clash:
                    break
        if clash:
            # Drawing again for the last player alone would favour the players before.
            misdeals -= 1
            continue

        if seed >= 0:
            filled = 0
            while filled < len(blanks):
                state += GOLDEN
                card = cards[blanks[filled]] = deck[below(scramble(state), len(deck))]
                filled += 1 - (used >> card & 1)
                used |= 1 << card
        elif len(blanks):
            for i in range(len(blanks)):
                cards[blanks[i]] = deck[picks[i]]
            moving = 0
            while moving + 1 < len(blanks) and picks[moving] + 1 == picks[moving + 1]:
                picks[moving] = moving
                moving += 1
            picks[moving] += 1

        key = mask = 0
        for i in range(5):
            key += CARD_KEYS[cards[i]]
            mask |= 1 << cards[i]
        for player in range(players):
            hand = 5 + player * size
            if plays_two:
                ranks[0, player], ranks[1, player] = _omaha_ranks(table, cards, hand, size, high_low, pairs)
            else:
                a, b = cards[hand], cards[hand + 1]
                ranks[0, player] = hand_rank(table, key + CARD_KEYS[a] + CARD_KEYS[b], mask | 1 << a | 1 << b)

        for pot in range(len(pots)):
            best_high = best_low = highs = lows = 0
            for player in range(players):
                if pots[pot] >> player & 1:
                    high, low = ranks[0, player], ranks[1, player]
                    highs = highs * (high <= best_high) + (high >= best_high)
                    lows = lows * (low <= best_low) + (low >= best_low)
                    best_high, best_low = max(best_high, high), max(best_low, low)
            high_share, low_share = (0.5 / highs, 0.5 / lows) if best_low else (1 / highs, 0.0)
            for player in range(players):
                if pots[pot] >> player & 1:
                    share = high_share * (ranks[0, player] == best_high) + low_share * (ranks[1, player] == best_low)
                    sums[0, pot, player] += share
                    sums[1, pot, player] += share * share
        played += 1
    return played
