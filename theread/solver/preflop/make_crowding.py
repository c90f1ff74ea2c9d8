"""Fit a hand's share of a pot among several players: ``python -m theread.solver.preflop.make_crowding``.

The odds against a hand are about the sum of its odds against each opponent. For each class and number of opponents,
this fits them as that sum times a weight for each part of the ranges' mean make-up, plus a constant, plus a term for
how much one opponent stands out. The data are deals from random ranges.
"""

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF, COMBO_MASKS
from theread.engine.draws import cards_left, combo_tables, draw_cards, draw_combos, seeded
from theread.engine.jit import kernel
from theread.engine.ranks import CARD_KEYS, RankTable, rank_combos, rank_table
from theread.equity.preflop import class_equities, multiway_equities
from theread.poker.games import HOLDEM
from theread.solver.preflop.realisation import CLASSES, CROWDING_PATH, class_tables, kinds, make_up
from theread.solver.preflop.solving import CLASS_SIZES

TABLES = {2: 1500, 3: 700, 4: 500, 5: 400}  # So many sets of ranges are drawn for each number of opponents.
DEALS, _RIDGE = 15_000, 1e-4


def random_range(rng: np.random.Generator) -> Weights:
    """Give the best hands by one of many measures, now and then without the very best."""
    met, won = class_tables()
    tight = class_equities() > rng.uniform(0.3, 0.68)
    score = won @ tight / (met @ tight) + rng.uniform(0, 1) * multiway_equities()[:, 1]
    score = score + rng.normal(0, 0.012, len(kinds())) @ kinds() + rng.normal(0, 0.004, CLASSES)
    order, above = np.argsort(-score), np.empty(CLASSES)
    above[order] = (CLASS_SIZES[order].cumsum() - CLASS_SIZES[order]) / 1326
    width = np.exp(rng.uniform(np.log(0.015), np.log(1.3)))
    return np.asarray((above < width) * np.where(above < rng.uniform(-0.9, 0.4) * width, rng.uniform(0, 0.5), 1))


@kernel
def _shares(table: RankTable, ranges: Weights, deals: int, seed: int) -> tuple[Weights, Weights]:
    """Give each class's pots won and the deals that it met, in which the ranges are by [opponent, combo]."""
    tables, combos, _ = combo_tables(ranges, 0)
    won, met, drawn = np.zeros(CLASSES), np.zeros(CLASSES), np.empty(len(ranges), dtype=np.int64)
    state, deck = seeded(seed), cards_left(0)
    for _ in range(deals):
        state, used = draw_combos(state, tables, combos, drawn)
        if used < 0:
            continue
        state, _, board = draw_cards(state, deck, used, 5, CARD_KEYS)
        ranks, best, level = rank_combos(table, board), 0, 0
        for rank in ranks[drawn]:
            best, level = max(best, rank), 1 if rank > best else level + (rank == best)
        for combo in range(len(ranks)):
            if not COMBO_MASKS[combo] & (used | board):
                met[CLASS_OF[combo]] += 1
                won[CLASS_OF[combo]] += (ranks[combo] > best) + (ranks[combo] == best) / (level + 1)
    return won, met


def fitted(opponents: int, rng: np.random.Generator) -> Weights:
    """Give [term, class]. Each row is weighted so that the error in the share, and not in the odds, is least."""
    ranges = np.array([[random_range(rng) for _ in range(opponents)] for _ in range(TABLES[opponents])])
    dealt = [
        _shares(rank_table(HOLDEM), each.take(CLASS_OF, axis=1), DEALS, int(rng.integers(1 << 62))) for each in ranges
    ]
    (taken, deals), (met, won) = np.swapaxes(dealt, 0, 1), class_tables()
    shares, odds = np.clip(taken / np.maximum(deals, 1), 0.01, 0.99), ranges @ met.T / (ranges @ won.T) - 1
    held = ranges * CLASS_SIZES
    made_up = np.array([make_up((each / each.sum(axis=1, keepdims=True)).T).mean(axis=1) for each in held])
    found = []
    for own in range(CLASSES):
        summed, squared = odds[..., own].sum(axis=1), (odds[..., own] ** 2).sum(axis=1)
        terms = np.column_stack([summed[:, None] * made_up, np.ones(len(summed)), squared / summed])
        weights = terms.T * shares[:, own] ** 4 * deals[:, own] / deals[:, own].max()
        found.append(
            np.linalg.solve(weights @ terms + _RIDGE * np.eye(len(weights)), weights @ (1 / shares[:, own] - 1))
        )
    return np.transpose(found)


def main() -> None:
    rng = np.random.default_rng(0)
    np.savez_compressed(CROWDING_PATH, terms=np.array([fitted(count, rng) for count in TABLES], dtype=np.float32))
    print(f"Wrote {CROWDING_PATH}")


if __name__ == "__main__":
    main()
