"""Grades, habits and the regressions as tidy tables."""

from typing import Any

import pandas as pd
from sqlalchemy import Engine, select

from theread.grading.samples import DecisionSample
from theread.leaks.words import REGRESSIONS, LeakReport
from theread.poker.hand import STREETS
from theread.store.rows import batched
from theread.store.schema import hands

_HABIT = ["title", "street", "played", "n", "chances", "cost", "low", "high", "established", "key"]
_TERM = ["term", "coef", "low", "high"]


def grades_frame(db: Engine, sample: DecisionSample) -> pd.DataFrame:
    decisions, ids = sample.decisions, dict[int, str]()
    with db.connect() as connection:
        for refs in batched(decisions["hand"].unique().tolist(), 5000):
            ids |= {
                row.ref: row.id
                for row in connection.execute(select(*hands.c["ref", "id"]).where(hands.c.ref.in_(refs)))
            }
    return decisions.rename(columns={"idx": "index", "time": "played_at"}).assign(
        hand=decisions["hand"].map(ids),
        street=decisions["street"].map(dict(enumerate(STREETS))),
        played_at=pd.to_datetime(decisions["time"], unit="s", utc=True).dt.as_unit("s"),
    )


def habits_frame(report: LeakReport) -> pd.DataFrame:
    rows = [
        {"kind": kind} | habit for kind, key in (("habit", "habits"), ("exploit", "exploits")) for habit in report[key]
    ]
    return pd.DataFrame(rows, columns=["kind", *_HABIT])


def coefficients_frame(report: LeakReport, over_time: bool) -> pd.DataFrame:
    if not over_time:
        whole = [
            {"regression": name, "n": report["regressions"][name]["n"]} | term
            for name in REGRESSIONS
            for term in report[name]
        ]
        return pd.DataFrame(whole, columns=["regression", "n", *_TERM])
    rows: list[dict[str, Any]] = [
        {"series": name, "period": number} | period | term
        for name, series in report["over_time"].items()
        for number, period in enumerate(series["periods"])
        for term in period["terms"]
    ]
    return pd.DataFrame(rows, columns=["series", "period", "from", "to", "n", *_TERM])
