"""95% intervals for the figures in reports."""

from typing import TypeAlias

import numpy as np
import pandas as pd

Z = 1.959964
FEWEST_HANDS = 100  # results have heavy tails, so below this a normal interval claims more than is known
Interval: TypeAlias = tuple["pd.Series[float]", "pd.Series[float]", "pd.Series[float]"]  # estimate, low, high


def share(taken: "pd.Series[float]", chances: "pd.Series[float]") -> Interval:
    """Wilson's score interval; NaN where there was no chance."""
    n = chances.where(chances > 0)
    rate = taken / n
    centre = (taken + Z**2 / 2) / (n + Z**2)
    half = Z * (n * rate * (1 - rate) + Z**2 / 4) ** 0.5 / (n + Z**2)
    return rate, (centre - half).where(rate != 0, 0.0), (centre + half).where(rate != 1, 1.0)


def ratio(first: "pd.Series[float]", second: "pd.Series[float]") -> Interval:
    """One count over another, as the odds of Wilson's interval; NaN where the second is 0."""
    _, low, high = share(first, (first + second).where(second > 0))
    return first / second.where(second > 0), low / (1 - low), high / (1 - high)


def mean(total: "pd.Series[float]", squares: "pd.Series[float]", count: "pd.Series[float]") -> Interval:
    """A normal interval; its ends are NaN below FEWEST_HANDS."""
    n = count.where(count > 0)
    average = total / n
    variance = (squares - n * average**2).clip(lower=0) / (n - 1)
    half = (Z * (variance / n) ** 0.5).where(n >= FEWEST_HANDS, np.nan)
    return average, average - half, average + half
