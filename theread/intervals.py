"""Estimates and their 95% intervals. Every interval that the project shows is worked out here."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypedDict, TypeVar

import numpy as np

from theread.engine.arrays import Ints, Weights

if TYPE_CHECKING:
    import pandas as pd

Column: TypeAlias = "pd.Series[float]"
Interval: TypeAlias = tuple[Column, Column, Column]  # The columns are the estimate, the low end and the high end.
Numbers = TypeVar("Numbers", float, Column)

Z = 1.959964  # A normal interval reaches this many standard errors to each side.
FEWEST_HANDS = 100  # Results have heavy tails, so with fewer hands a normal interval claims more than is known.
FEWEST_CLUSTERS = 30  # A weighted figure needs this many, counted as Kish's effective number.
_TAIL = 0.025
_DRAWS = 4000


class Estimate(NamedTuple):
    """A mean with its interval and its sample size. The ends are NaN where the data cannot give them."""

    mean: float
    low: float
    high: float
    n: int


class Figure(TypedDict):
    """An estimate as it goes to JSON. The value and its ends are None where there is too little data."""

    value: float | None
    low: float | None
    high: float | None
    n: int


def margin(stderr: float) -> float:
    """Give half the width of a normal interval."""
    return Z * stderr


def of_draws(draws: Weights) -> tuple[Weights, Weights]:
    """Give the low and high ends for each column of [draw, column], drawn from a posterior or a bootstrap."""
    low, high = np.quantile(draws, [_TAIL, 1 - _TAIL], axis=0)
    return low, high


def share(taken: Column, opportunities: Column) -> Interval:
    """Give each share with Wilson's interval, or NaN where there was no chance."""
    n = opportunities.where(opportunities > 0)
    rate = taken / n
    centre, reach = _wilson(rate, 1 / n, Z)
    return rate, (centre - reach).where(rate != 0, 0.0), (centre + reach).where(rate != 1, 1.0)


def ratio(first: Column, second: Column) -> Interval:
    """Give one count over another, with the odds of Wilson's interval, or NaN where the second is 0."""
    _, low, high = share(first, (first + second).where(second > 0))
    return first / second.where(second > 0), low / (1 - low), high / (1 - high)


def mean(total: Column, squares: Column, count: Column) -> Interval:
    """Give each mean with a normal interval, whose ends are NaN below FEWEST_HANDS."""
    n = count.where(count > 0)
    average = total / n
    variance = (squares - n * average**2).clip(lower=0) / (n - 1)
    reach = (Z * (variance / n) ** 0.5).where(n >= FEWEST_HANDS, np.nan)
    return average, average - reach, average + reach


def clustered_mean(values: Iterable[float], clusters: Iterable[Hashable] | None = None) -> Estimate:
    """Give the mean with Student's interval, which needs two clusters or more.

    The values of one cluster, such as a hand or a table, may be correlated. By default each value stands alone.
    """
    found, numbers = np.fromiter(values, dtype=np.float64), dict[Hashable, int]()
    labels = range(len(found)) if clusters is None else clusters
    groups = np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64)
    if len(numbers) < 2:
        return Estimate(float(found.mean()) if len(found) else np.nan, np.nan, np.nan, len(found))
    average, variance = _mean_and_variance(found, np.ones(len(found)), groups, len(numbers))
    reach = _student(len(numbers)) * variance**0.5
    return Estimate(average, average - reach, average + reach, len(found))


def weighted_figure(values: Weights, weights: Weights, hands: Ints, share: bool = False) -> Figure:
    """Give a weighted mean whose interval lets the values of one hand be correlated.

    A share gets Wilson's interval at its effective sample size.
    """
    counted = weights > 0
    values, weights, n = values[counted], weights[counted], int(counted.sum())
    groups = np.unique(hands[counted], return_inverse=True)[1]
    clusters = weights.sum() ** 2 / np.square(np.bincount(groups, weights)).sum() if n else 0.0
    if clusters < FEWEST_CLUSTERS - 1e-9:
        return {"value": None, "low": None, "high": None, "n": n}
    average, variance = _mean_and_variance(values, weights, groups, clusters)
    if share:
        rate = min(max(average, 0.0), 1.0)
        spread = rate * (1 - rate)
        centre, reach = _wilson(rate, variance / spread if spread > 1e-9 else 1 / clusters, _student(clusters))
    else:
        centre, reach = average, _student(clusters) * variance**0.5
    value, low, high = (round(float(x), 6) + 0.0 for x in (average, centre - reach, centre + reach))
    return {"value": value, "low": low, "high": high, "n": n}


def of_costs(costs: Weights) -> tuple[float, float, float]:
    """Give the sum of costs that are rare and never below 0, with the gamma interval of Fay and Feuer (1997)."""
    from scipy.special import gammaincinv

    total, squares = float(costs.sum()), float(costs @ costs)
    if not squares:
        return 0.0, 0.0, 0.0
    typical = squares / total  # The upper end allows for one more cost of this size.
    low, high = (
        typical * float(gammaincinv(total / typical + more, tail)) for more, tail in enumerate((_TAIL, 1 - _TAIL))
    )
    return total, low, high


def of_returns(costs: Weights, winnings: Weights, best: float) -> tuple[float, float, float]:
    """Give the return on what was paid, where a few large wins make most of it, and the largest may be still to come.

    The ends are Gaffke's (2005): those of a Bayesian bootstrap with one more result at the mean cost, which is nothing
    for the low end and ``best`` for the high one. For wins of one size they are Clopper and Pearson's.
    """
    results, times = np.unique(np.stack([costs, winnings], axis=1), axis=0, return_counts=True)
    rng = np.random.default_rng(0)
    more = rng.standard_exponential(_DRAWS)
    paid, won = more * costs.mean(), np.zeros(_DRAWS)
    for start in range(0, len(times), 500):  # This bounds the memory.
        some = slice(start, start + 500)
        weights = rng.standard_gamma(times[some], (_DRAWS, len(times[some])))  # [draw, result]
        paid, won = paid + weights @ results[some, 0], won + weights @ results[some, 1]
    low = np.quantile(won / paid, _TAIL)
    high = np.quantile((won + more * max(best, float(winnings.mean()))) / paid, 1 - _TAIL)
    return float(winnings.sum() / costs.sum() - 1), float(low - 1), float(high - 1)


def discoveries(p_values: Iterable[float], false_share: float) -> list[bool]:
    """Mark the tests that pass Benjamini and Hochberg's rule (1995)."""
    found = np.fromiter(p_values, dtype=np.float64)
    rising = np.sort(found)
    passing = rising[rising <= false_share * np.arange(1, len(found) + 1) / max(len(found), 1)]
    return [bool(p <= passing.max(initial=-1)) for p in found]


def _mean_and_variance(values: Weights, weights: Weights, groups: Ints, clusters: float) -> tuple[float, float]:
    """This is the ratio estimator with its cluster-robust variance."""
    average = float(values @ weights / weights.sum())
    misses = np.bincount(groups, weights * (values - average)) / weights.sum()
    return average, float(misses @ misses / (1 - 1 / clusters))


def _wilson(rate: Numbers, per_trial: Numbers, errors: float) -> tuple[Numbers, Numbers]:
    """Give the centre and the reach of Wilson's score interval. ``per_trial`` is one over the sample size."""
    pull = errors * errors * per_trial
    return (rate + pull / 2) / (1 + pull), (rate * (1 - rate) * pull + pull * pull / 4) ** 0.5 / (1 + pull)


def _student(clusters: float) -> float:
    from scipy.special import stdtrit  # SciPy is slow to load, and most commands never need it.

    return float(stdtrit(clusters - 1, 1 - _TAIL))
