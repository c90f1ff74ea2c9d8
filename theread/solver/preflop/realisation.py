"""What a hand wins of a pot that goes to the flop, beyond its equity.

One part is a cubic in the hand's equity against the other range, whose terms depend on the class of hand, on position
and on the stack over the pot. The other comes from the make-up of the two ranges: a hand wins more where its own range
has few like it, and less where that range is capped. `make_realisation` fits both to the postflop solver.
"""

from functools import cache
from pathlib import Path

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_OF, COMBOS, unblocked
from theread.equity.preflop import EXAMPLES, class_equities, multiway_equities, preflop_row
from theread.ranges.boards import THREES

COEFFICIENTS_PATH = Path(__file__).with_name("realisation.npz")
CROWDING_PATH = Path(__file__).with_name("crowding.npz")
CLASSES, POWERS = 169, 4
# A depth is the logarithm of 1 plus the stack over the pot. The fit is straight between the knots, and 0 at the first.
KNOTS = np.log1p([0, 1, 3, 8, 20, 60])
LEVELS = 48  # The solver looks depths up among so many, evenly spaced up to the last knot.


@cache
def class_tables() -> tuple[Weights, Weights]:
    """Give, as [our class, theirs], how many of their combos one of ours can meet, and its equity summed over them."""
    holes = [(high, low) for high, low in COMBOS[EXAMPLES].tolist()]
    met = [np.bincount(CLASS_OF, unblocked(hole)) for hole in holes]
    return np.array(met), np.array([np.bincount(CLASS_OF, preflop_row(hole)) for hole in holes])


@cache
def terms() -> Weights:
    """Give [term, power, class]. A term is a trait of a hand times a power of its equity less a half."""
    (high, low), suited = (COMBOS[EXAMPLES] // 4).T, np.equal(*(COMBOS[EXAMPLES] % 4).T)
    pair, one = high == low, np.ones(CLASSES)
    # A hand makes more straights the more sets of three ranks it has in one.
    straights = THREES[(1 << high | 1 << low)[:, None] | 1 << np.arange(13)].sum(axis=1) * ~pair / 12
    strength, multiway = 5 * (class_equities() - 0.5), 10 * multiway_equities()[:, 3] - 1.7
    traits = [one, pair, suited, straights, high / 12, low / 12, strength, multiway, multiway**2 / 4, pair * low / 12]
    traits += [high == 12, suited * (high == 12), suited * straights, suited * high / 12, ~pair * (low >= 8), low < 3]
    by_power = [traits, [one, pair, suited, strength], [one, pair], [one]]
    return np.array([np.outer(np.arange(POWERS) == power, each) for power, own in enumerate(by_power) for each in own])


@cache
def kinds() -> Weights:
    """Give [kind, class]: how far a class is of each kind. A range's make-up is the root of each kind's share of it."""
    (high, low), suited = (COMBOS[EXAMPLES] // 4).T, np.equal(*(COMBOS[EXAMPLES] % 4).T)
    pair = high == low
    cards = [np.isin([high, low], ranks).mean(axis=0) * ~pair for ranks in ((12,), (10, 11), (8, 9), range(8))]
    pairs = [pair * np.clip((low - 8) / 4, 0, 1) ** 2, pair * (low >= 5) * (low < 10), pair * (low < 5)]
    return np.array([np.ones(CLASSES), *cards, *pairs, suited, (high == 12) * (low == 11), ~suited * (low < 7) * ~pair])


def make_up(shares: Weights) -> Weights:
    return np.asarray(np.sqrt(kinds() @ shares))


def crowding_terms() -> Weights:
    """Give the odds against a hand among several, as [opponents - 2, term, class]. `make_crowding` names the terms."""
    with np.load(CROWDING_PATH) as stored:
        return np.asarray(stored["terms"], dtype=np.float64)


def range_weight(depths: Weights) -> Weights:
    """Say how much the make-up of the ranges counts at each depth."""
    return np.asarray(1 - np.exp(-depths))


def knot_weights(depths: Weights) -> Weights:
    """Give [depth, knot], without the first knot."""
    return np.array([np.interp(depths, KNOTS, row) for row in np.eye(len(KNOTS))[1:]]).T


def gains() -> tuple[Weights, Weights, Weights]:
    """Give the cubic as [level, in position, power, class], and each level's `range_weight`.

    The third is what each part of a make-up adds, as [own range or the other, kind, class].
    """
    with np.load(COEFFICIENTS_PATH) as stored:
        by_hand, by_range = stored["by_hand"], stored["by_range"]  # [in position, knot, term] and [whose, kind, kind]
    depths, by_knot = np.linspace(0, KNOTS[-1], LEVELS), np.einsum("skt,tpc->kspc", by_hand, terms())
    cubics = np.einsum("lk,kspc->lspc", knot_weights(depths), by_knot)
    return cubics, range_weight(depths), np.einsum("wkj,jc->wkc", by_range, kinds())
