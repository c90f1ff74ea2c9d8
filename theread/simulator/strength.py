"""A player's rough feel for a hold'em holding. It is a rule of thumb that makes play look human, not an equity."""

from functools import cache

from theread.poker.cards import RANKS

# Best first, as opening charts widen. Hands that are not named follow, by their ranks.
_ORDER = """
    AA KK QQ AKs JJ AKo AQs TT AJs KQs 99 AQo ATs KJs 88 QJs KTs AJo QTs JTs 77 KQo A5s A9s A4s 66 A8s T9s ATo A7s K9s
    A3s 55 Q9s J9s KJo A6s 98s A2s 44 QJo 87s T8s K8s 33 KTo 76s 22 K7s 65s QTo JTo A9o K6s Q8s J8s 97s K5s 54s A8o 86s
    K4s T7s K3s Q7s Q6s A5o A7o K9o T9o 75s K2s Q5s J7s Q9o J9o 96s 64s A4o A6o Q4s 53s Q3s J6s A3o 98o 85s T6s J5s K8o
    Q2s 43s A2o J4s T8o 74s J8o Q8o 87o K7o J3s 95s 63s J2s T5s K6o T4s 97o 76o 84s K5o 52s T3s 65o T2s 42s Q7o K4o J7o
    T7o 86o 73s 94s 32s K3o Q6o 54o 93s K2o 92s 62s Q5o 75o 83s 82s Q4o 96o 72s
"""


def top_share(hole: tuple[int, ...]) -> float:
    """The share of all deals that are as good or better before the flop. The higher card comes first."""
    return _top_shares()[hole[0] >> 2, hole[1] >> 2, (hole[0] ^ hole[1]) & 3 == 0]


def feel(hole: tuple[int, ...], board: tuple[int, ...]) -> tuple[float, int]:
    """The made hand from 0 (nothing) to 1 (the nuts), and the outs of its draws. The higher card comes first."""
    high, low = hole[0] >> 2, hole[1] >> 2
    ranks = sorted([card >> 2 for card in board], reverse=True)
    suits = [card & 3 for card in board]
    shared = sum({1 << rank for rank in ranks})  # a bit for each rank
    held = shared | 1 << high | 1 << low
    paired = shared.bit_count() < len(board)
    made = _pairs(high, low, ranks)
    if made > 0.95:
        return made, 0
    outs = 2 if low > ranks[0] and high != low else 0
    if _straight(held) > _straight(shared):
        made = 0.84 if _fills(shared) else 0.93
    elif _straight(shared):
        made = 0.45
    else:
        outs += 4 * min(_fills(held) - _fills(shared), 2)
        made *= 0.74 if _fills(shared) else 1.0
    made *= 0.95 if paired else 1.0
    suit = max(suits, key=suits.count)
    showing = suits.count(suit)
    mine = [card for card in hole if card & 3 == suit]
    if mine and showing + len(mine) > 4:
        better = sum(card not in board for card in range(mine[0] + 4, 52, 4))
        return max(0.98 - better * (0.012 if showing == 3 else 0.08), 0.45) - 0.06 * paired, 0
    if any(suits.count(card & 3) + (hole[0] & 3 == hole[1] & 3) == 3 for card in hole):
        outs += 9 if showing < 3 or high > 9 else 5
    return made * (1.0, 1.0, 1.0, 0.92, 0.55, 0.5)[showing], min(outs, 15) if len(board) < 5 else 0


def _pairs(high: int, low: int, ranks: list[int]) -> float:
    """The worth of what the holding pairs on a board of falling ranks."""
    hits = ranks.count(high), ranks.count(low)
    most = max(map(ranks.count, ranks))
    if high == low and hits[0]:
        return 0.98 if most > 1 else 0.94
    if high != low and max(hits) > 1:
        full = sum(hits) > 2 or len(set(ranks)) < len(ranks) - 1
        return 0.97 if full else 0.86 + 0.006 * (low if hits[0] else high)
    if min(hits):
        return 0.87 if most == 1 else 0.72
    if high != low and not max(hits):
        return 0.27 + 0.005 * low if high == 12 else 0.05 + 0.012 * high
    pair, kicker = (high, low) if hits[0] else (low, high)
    above = len({rank for rank in ranks if rank > pair})
    if above:
        return max(0.62 - 0.08 * above, 0.34) + 0.003 * kicker
    return 0.7 + 0.011 * pair if high == low else 0.62 + 0.005 * pair + 0.009 * kicker


@cache
def _straight(ranks: int) -> int:
    """Larger for a better straight among these rank bits, and 0 for none."""
    ranks = ranks << 1 | ranks >> 12  # the ace also plays low
    return (ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4).bit_length()


@cache
def _fills(ranks: int) -> int:
    """How many ranks would make a straight."""
    return sum(bool(_straight(ranks | 1 << rank)) for rank in range(13))


@cache
def _top_shares() -> dict[tuple[int, int, bool], float]:
    named = [(RANKS.index(name[0]), RANKS.index(name[1]), name.endswith("s")) for name in _ORDER.split()]
    rest = sorted(((high, low, False) for high in range(13) for low in range(high)), key=sum, reverse=True)
    shares, combos = {}, 0
    for high, low, suited in dict.fromkeys(named + rest):
        combos += 6 if high == low else 4 if suited else 12
        shares[high, low, suited] = combos / 1326
    return shares
