"""Weighted means with 95% intervals that let the reads of one hand be correlated."""

from typing import TypedDict

import numpy as np
from scipy.special import stdtrit

from theread.equity.combos import Ints, Weights

FEWEST = 30  # hands, counted as Kish's effective number; below it there is too little data


class Figure(TypedDict):
    """The value and its ends are None where there is too little data."""

    value: float | None
    low: float | None
    high: float | None
    n: int


def estimate(values: Weights, weights: Weights, hands: Ints, share: bool = False) -> Figure:
    """A ratio estimate with a cluster-robust error. A share gets Wilson's interval at its effective sample size."""
    counted = weights > 0
    values, weights, n = values[counted], weights[counted], int(counted.sum())
    clusters = np.unique(hands[counted], return_inverse=True)[1]
    total = weights.sum()
    effective = total**2 / np.square(np.bincount(clusters, weights)).sum() if n else 0.0
    if effective < FEWEST - 1e-9:
        return {"value": None, "low": None, "high": None, "n": n}
    mean = float(values @ weights / total)
    variance = np.square(np.bincount(clusters, weights * (values - mean))).sum() / total**2 / (1 - 1 / effective)
    t = float(stdtrit(effective - 1, 0.975))
    centre, reach = mean, t * np.sqrt(variance)
    if share:
        spread = max(mean * (1 - mean), 0.0)
        per_trial = variance / spread if spread > 1e-9 else 1 / effective  # one over the effective sample size
        centre = (mean + t * t * per_trial / 2) / (1 + t * t * per_trial)
        reach = t * np.sqrt(spread * per_trial + (t * per_trial / 2) ** 2) / (1 + t * t * per_trial)
    value, low, high = (round(float(x), 6) + 0.0 for x in (mean, centre - reach, centre + reach))
    return {"value": value, "low": low, "high": high, "n": n}
