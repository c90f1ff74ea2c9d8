"""How a player's losses went over time: by month or, without two months of dates, in equal runs of hands."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from theread.engine.arrays import Bools, Ints, Weights
from theread.intervals import of_costs

MOST_RUNS, SHORTEST_RUN = 6, 100
_SIGNIFICANCE = 0.01  # It is strict because every habit is tested.


class Periods(NamedTuple):
    labels: list[str]
    hands: Weights  # [period]
    hand_of: Ints  # [decision]: the hands are numbered in the order in which they were played.
    period_of: Ints  # [hand]

    def costs(self, losses: Weights) -> list[dict[str, Any]]:
        """Give each period's loss in big blinds for 100 hands."""
        by_hand, found = np.bincount(self.hand_of, losses), []
        for period, (label, hands) in enumerate(zip(self.labels, self.hands.tolist(), strict=True)):
            cost, low, high = of_costs(by_hand[self.period_of == period] * 100 / hands)
            found.append({"period": label, "hands": round(hands), "cost": cost, "low": low, "high": high})
        return found


def periods_of(decisions: pd.DataFrame, hands: int, unit: str = "hands") -> Periods:
    """The decisions are oldest first. The hands with none are shared out among the periods."""
    hand_of, _ = pd.factorize(decisions["hand"])
    times = pd.to_datetime(decisions["time"].groupby(hand_of).first().astype(float), unit="s")
    months = times.dt.strftime("%Y-%m")
    if times.notna().mean() > 0.5 and months.nunique() > 1:
        period_of, named = pd.factorize(months.fillna("No date"))
        labels = list(named)
    else:
        period_of = np.arange(len(times)) * min(max(len(times) // SHORTEST_RUN, 1), MOST_RUNS) // max(len(times), 1)
        ends = np.rint(np.bincount(period_of).cumsum() * hands / max(len(times), 1)).astype(int).tolist()
        labels = [f"{unit.title()} {first + 1:,}–{last:,}" for first, last in zip([0, *ends], ends, strict=False)]
    return Periods(labels, np.bincount(period_of) * hands / max(len(times), 1), hand_of, period_of)


def change_in(slips: Bools, chances: Bools) -> dict[str, Any]:
    """Test whether the share of slips rose or fell along the chances (Cochran and Armitage), and give each half's."""
    taken = slips[chances].astype(float)
    order, half = np.linspace(-1, 1, len(taken)), len(taken) // 2
    spread = np.sqrt(taken.var() * (order @ order))
    p = float(2 * ndtr(-abs(taken @ order) / spread)) if spread else 1.0
    return {
        "before": float(taken[:half].mean()),
        "after": float(taken[half:].mean()),
        "p": p,
        "changed": p < _SIGNIFICANCE,
    }
