"""The unseen cards of a situation, sampled: run-outs spread evenly from bad to good, each with many opposing hands."""

import numpy as np

from theread.equity.combos import COMBO_MASKS, Ints, combo_index
from theread.equity.evaluator import CARD_KEYS, COMBO_KEYS, Table, hand_rank, rank_table
from theread.equity.jit import inlined, kernel
from theread.poker.games import HOLDEM
from theread.train.situation import NoValueError, Situation

CANDIDATES = 8  # run-outs that are ranked for each one that is played
_QUANTILES, _JUDGES, _ATTEMPTS = 4096, 64, 200


def sample_deals(situation: Situation, trials: int, each: int, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """Boards [trial, 5], and combos and their showdown ranks [trial, seat, each]. Trials run from worst to best."""
    spot, table = situation.spot, rank_table(HOLDEM)
    pool = np.zeros((max(trials * each, 512), spot.players), dtype=np.int64)  # [deal, seat]
    pool[:, list(spot.live)] = _joint_deals(situation, len(pool), rng)
    pool[:, spot.seat] = combo_index(*situation.hole)
    masks = np.bitwise_or.reduce(COMBO_MASKS[pool[:, [spot.seat, *spot.live]]], axis=1)
    anchors = rng.integers(len(pool), size=trials * CANDIDATES)
    boards = np.full((len(anchors), 5), -1)
    boards[:, : len(spot.board)] = spot.board
    judges = pool[:_JUDGES, spot.opponents[0]].copy()
    scores = _run_out(table, boards, masks[anchors], pool[0, spot.seat], judges, int(rng.integers(1 << 62)))
    picked = np.argsort(scores, kind="stable")[np.arange(trials) * CANDIDATES + rng.integers(CANDIDATES, size=trials)]
    return boards[picked], *_gather(table, boards[picked], anchors[picked], pool, masks, each)


def _joint_deals(situation: Situation, count: int, rng: np.random.Generator) -> Ints:
    """[deal, live opponent], no two holding the same card."""
    free, quantiles = COMBO_MASKS & situation.gone == 0, []
    for seat in situation.spot.live:
        total = np.cumsum(situation.ranges[seat] * free)
        quantiles.append(np.searchsorted(total, (np.arange(_QUANTILES) + rng.random()) * (total[-1] / _QUANTILES)))
    found: list[Ints] = []
    for _ in range(_ATTEMPTS):
        drawn = np.array([combos[rng.integers(_QUANTILES, size=count)] for combos in quantiles])
        found.append(drawn.T[np.bitwise_count(np.bitwise_or.reduce(COMBO_MASKS[drawn])) == 2 * len(drawn)])
        if sum(map(len, found)) >= count:
            return np.concatenate(found)[:count]
    raise NoValueError("these ranges need the same cards so often that they can hardly all be dealt")


@inlined
def _rank(table: Table, key: int, mask: int, combo: int) -> int:
    return hand_rank(table, key + COMBO_KEYS[combo], mask | COMBO_MASKS[combo])


@kernel
def _run_out(table: Table, boards: Ints, held: Ints, ours: int, judges: Ints, state: int) -> Ints:
    """Completes each board in place. Its score is how often we lead, on the next street and twice at the end."""
    scores = np.zeros(len(boards), dtype=np.int64)
    for row in range(len(boards)):
        key = mask = 0
        scored = False
        for place in range(5):
            card, new = boards[row, place], boards[row, place] < 0
            while card < 0 or (new and (held[row] | mask) >> card & 1):
                state = state * 6364136223846793005 + 1442695040888963407  # Knuth's generator, wrapping at 64 bits
                card = (state >> 33 & 0x3FFFFFFF) % 52
            boards[row, place], key, mask = card, key + CARD_KEYS[card], mask | 1 << card
            if new and (place == 4 or (place >= 2 and not scored)):
                scored, own, lead, met = True, _rank(table, key, mask, ours), 0, 1
                for judge in judges:
                    if not COMBO_MASKS[judge] & mask:
                        theirs = _rank(table, key, mask, judge)
                        lead, met = lead + (own > theirs) + (own >= theirs), met + 1
                scores[row] += (1 + (place == 4)) * 1000 * lead // met
    return scores


@kernel
def _gather(table: Table, boards: Ints, anchors: Ints, pool: Ints, masks: Ints, each: int) -> tuple[Ints, Ints]:
    """For each board, the deal that it was drawn around and the next ones that it does not block."""
    combos = np.empty((len(boards), pool.shape[1], each), dtype=np.int64)
    ranks = np.zeros((len(boards), pool.shape[1], each), dtype=np.int64)
    for row in range(len(boards)):
        key = mask = 0
        for card in boards[row]:
            key, mask = key + CARD_KEYS[card], mask | 1 << card
        deal = anchors[row]
        for place in range(each):
            while masks[deal] & mask:
                deal = (deal + 1) % len(pool)
            for seat in range(pool.shape[1]):
                combo = combos[row, seat, place] = pool[deal, seat]
                if not COMBO_MASKS[combo] & mask:
                    ranks[row, seat, place] = _rank(table, key, mask, combo)
            deal = (deal + 1) % len(pool)
    return combos, ranks
