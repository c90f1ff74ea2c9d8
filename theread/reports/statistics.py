"""The tracker statistics of any group of seats: the sums to ask the database for, and the figures made of them."""

from typing import Any

import pandas as pd
from sqlalchemy import ColumnElement, func

from theread.poker.statistics import RATES
from theread.reports import intervals
from theread.store.schema import seats

LABELS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "fold_to_three_bet": "Fold to 3-bet",
    "steal": "Steal",
    "c_bet": "C-bet",
    "fold_to_c_bet": "Fold to c-bet",
    "wtsd": "WTSD",
    "wsd": "W$SD",
    "af": "AF",
    "bb_per_100": "bb/100",
    "all_in_bb_per_100": "All-in EV bb/100",
}
_ALL_IN = seats.c.net_bb - seats.c.luck_bb
SUMS: dict[str, ColumnElement[Any]] = {
    "hands": func.count(),
    "settled": func.count(seats.c.net_bb),
    "won_bb": func.sum(seats.c.net_bb),
    "squares": func.sum(seats.c.net_bb * seats.c.net_bb),
    "all_in_bb": func.sum(_ALL_IN),
    "all_in_squares": func.sum(_ALL_IN * _ALL_IN),
    "aggressive": func.sum(seats.c.aggressive),
    "calls": func.sum(seats.c.calls),
    **{
        f"{rate}_{mask}": func.sum(seats.c[mask].bitwise_rshift(bit).bitwise_and(1))
        for bit, rate in enumerate(RATES)
        for mask in ("chances", "taken")
    },
}


def figures(sums: pd.DataFrame) -> pd.DataFrame:
    """From the columns of SUMS, each statistic with its count (``_n``) and 95% interval (``_low``, ``_high``)."""
    sums = sums[list(SUMS)].astype(float).fillna(0)
    estimates = {
        rate: (sums[f"{rate}_chances"], intervals.share(sums[f"{rate}_taken"], sums[f"{rate}_chances"]))
        for rate in RATES
    }
    estimates["af"] = sums["aggressive"] + sums["calls"], intervals.ratio(sums["aggressive"], sums["calls"])
    estimates["bb_per_100"] = (
        sums["settled"],
        intervals.mean(100 * sums["won_bb"], 1e4 * sums["squares"], sums["settled"]),
    )
    estimates["all_in_bb_per_100"] = (
        sums["settled"],
        intervals.mean(100 * sums["all_in_bb"], 1e4 * sums["all_in_squares"], sums["settled"]),
    )
    columns: dict[str, Any] = {"hands": sums["hands"].astype(int)}
    for name, (count, (value, low, high)) in estimates.items():
        columns |= {name: value, f"{name}_n": count.astype(int), f"{name}_low": low, f"{name}_high": high}
    # The last digits of a sum of floats depend on the order of import.
    return pd.DataFrame(columns).round(8)
