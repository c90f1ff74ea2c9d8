"""The grader's values are checked against what the same decisions really returned."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine

from theread.grading.samples import by_outcome, played_sample
from theread.hands.filters import Filters
from theread.intervals import Figure, weighted_figure

CALLS, BETS, BAD_CALLS = "Calls", "Bets and raises", "Calls graded as mistakes, where a fold was best"


class Returns(NamedTuple):
    name: str
    expected: float  # These are means in big blinds, from the decision on.
    won: Figure
    gap: Figure  # This is what was won, less what was expected.


class GradeCheck(NamedTuple):
    rows: list[Returns]
    findings: list[tuple[str, str]]  # Each is a sentence and its tone.


def checked_grades(db: Engine, filters: Filters) -> GradeCheck | None:
    """Give None unless there are graded hands, chosen without regard to how they went."""
    sample = played_sample(db, filters)
    if sample is None or sample.only_shown or by_outcome(filters) or not (rows := returns(sample.decisions)):
        return None
    return GradeCheck(rows, [finding for row in rows if (finding := _finding(row))])


def returns(decisions: pd.DataFrame, view: str = "baseline") -> list[Returns]:
    """``decisions`` are those of a DecisionSample, and ``view`` names the column of values."""
    known = decisions[decisions["result"].notna()]
    called = (known["choice"] == "call") & known["facing_bet"].astype(bool)
    bet, later = known["choice"] == "raise", known["street"] > 0
    groups = {
        CALLS: called,
        f"{CALLS} before the flop": called & ~later,
        f"{CALLS} after the flop": called & later,
        BETS: bet,
        f"{BETS} before the flop": bet & ~later,
        f"{BETS} after the flop": bet & later,
        BAD_CALLS: called & (known["verdict"] == "mistake") & (known["best"] == "fold"),
    }
    found = []
    for name, chosen in groups.items():
        if chosen.any():
            expected, won = known.loc[chosen, [view, "result"]].to_numpy(float).T
            hands, weights = known.loc[chosen, "hand"].to_numpy(np.int64), np.ones(len(won))
            figures = (weighted_figure(values, weights, hands) for values in (won, won - expected))
            found.append(Returns(name, float(expected.mean()), *figures))
    return found


def _finding(row: Returns) -> tuple[str, str] | None:
    figure = row.won if row.name == BAD_CALLS else row.gap
    value, low, high, count = figure["value"], figure["low"], figure["high"], figure["n"]
    if row.name not in (CALLS, BETS, BAD_CALLS) or value is None or low is None or high is None:
        return None
    if row.name == BAD_CALLS:
        said = f"The {count:,} calls graded as mistakes {'lost' if value < 0 else 'won'} {abs(value):.1f} bb each"
        if low <= 0 <= high:
            return f"{said}, but luck alone could explain that.", ""
        return (f"{said}, beyond what luck explains.", "good" if value < 0 else "warn")
    if low <= 0 <= high:
        return f"{row.name} won what the grader expected, within the luck of {count:,} of them.", "good"
    return (
        f"{row.name} won {abs(value):.1f} bb {'more' if value > 0 else 'less'} each than the baseline expected.",
        "warn",
    )
