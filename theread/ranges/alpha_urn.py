"""Summing out the categories of unshown hands, by collapsed Gibbs sampling of Pólya's urn."""

from collections.abc import Sequence

import numpy as np
from scipy.special import bdtrc

from theread.equity.combos import Ints, Weights
from theread.equity.jit import kernel
from theread.ranges.categories import CATEGORY_OF

_BURN_IN = 40  # sweeps after each change of prior
DEAL = np.bincount(CATEGORY_OF) / 1326


def imputed_counts(
    spots: Sequence[Weights], priors: Weights, draws: int, thinning: int, rng: np.random.Generator, dealt: int = 0
) -> Ints:
    """[prior, draw, spot, category]: the counts of all hands, from their posterior under each set of Dirichlet priors.

    Each spot has its evidence, [hand, category], and ``priors`` is [prior, spot, category]. ``dealt``, if known, counts
    the folded hands too: whoever plays half of all hands cannot have Premium in a tenth of them.
    """
    evidence = np.concatenate(spots)
    spot_of = np.repeat(np.arange(len(spots)), [len(part) for part in spots])
    known = np.count_nonzero(evidence, axis=1) == 1
    counts = np.zeros(priors.shape[1:], dtype=np.int64)
    np.add.at(counts, (spot_of[known], evidence[known].argmax(axis=1)), 1)
    room = np.ones((len(evidence) + 1, len(DEAL)))  # [count, category]: the chance that one more was dealt
    if dealt:
        at_least = bdtrc(np.minimum(np.arange(-1, len(room)), dealt)[:, None], dealt, DEAL)
        room = np.maximum(at_least[1:] / np.maximum(at_least[:-1], 1e-300), 1e-6)
    seed = int(rng.integers(1, 2**62))
    return _sweep(evidence[~known], spot_of[~known], counts, np.array(priors, order="C"), room, draws, thinning, seed)


@kernel
def _sweep(
    evidence: Weights, spot_of: Ints, counts: Ints, priors: Weights, room: Weights, draws: int, thinning: int, seed: int
) -> Ints:
    hands, size = evidence.shape
    kept = np.empty((len(priors), draws, len(counts), size), dtype=np.int64)
    held, running, totals, state = np.full(hands, -1), np.empty(size), counts.sum(axis=0), np.uint64(seed)
    for prior in range(len(priors)):
        for sweep in range(-_BURN_IN, draws * thinning):
            for hand in range(hands):
                spot, total = spot_of[hand], 0.0
                if held[hand] >= 0:
                    counts[spot, held[hand]] -= 1
                    totals[held[hand]] -= 1
                for category in range(size):
                    urn = priors[prior, spot, category] + counts[spot, category]
                    total += urn * evidence[hand, category] * room[totals[category], category]
                    running[category] = total
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's MMIX
                point, drawn = total * float(state >> np.uint64(11)) / 2.0**53, 0
                for category in range(size - 1):
                    drawn += int(running[category] <= point)
                held[hand] = drawn
                counts[spot, drawn] += 1
                totals[drawn] += 1
            for spot in range(len(counts) if sweep >= 0 else 0):
                for category in range(size):
                    kept[prior, sweep // thinning, spot, category] = counts[spot, category]
    return kept
