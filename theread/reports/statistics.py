"""The tracker statistics of any group of seats."""

from typing import Any

import numpy as np
import pandas as pd

from theread.poker.statistics import RATES
from theread.reports import intervals
from theread.store.ledger import Array, Ledger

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
_BITS = (np.arange(1 << len(RATES))[:, None] >> np.arange(len(RATES)) & 1).astype(np.float64)  # [mask, rate]


def tallies(ledger: Ledger, seats: Array, groups: Array, count: int) -> pd.DataFrame:
    """The sums behind the figures, for ``count`` groups. ``seats`` are indices, each with its group."""

    def column(name: str) -> Array:
        return ledger[name] if len(seats) == len(ledger[name]) else ledger[name][seats]

    def total(values: Array | None = None) -> Array:
        return np.bincount(groups, values, count).astype(np.float64)

    big_blind = ledger["big_blind"][ledger.hand_of[seats]]
    won, lucky = column("net") / big_blind, np.flatnonzero(column("luck"))
    expected = won[lucky] - column("luck")[lucky] / big_blind[lucky]
    sums = {name: total(column(name)) for name in ("settled", "aggressive", "calls")}
    sums |= {"hands": total(), "won_bb": total(won), "squares": total(won * won)}
    sums["all_in_bb"] = sums["won_bb"] + np.bincount(groups[lucky], expected - won[lucky], count)
    sums["all_in_squares"] = sums["squares"] + np.bincount(groups[lucky], expected**2 - won[lucky] ** 2, count)
    for mask in ("chances", "taken"):
        # Few of the masks ever occur, so each is counted by group, and only then split into its bits.
        used = np.bincount(masks := column(mask), minlength=len(_BITS)) > 0
        cells = np.bincount(groups * used.sum() + (used.cumsum() - 1)[masks], minlength=count * used.sum())
        counted = cells.reshape(count, used.sum()) @ _BITS[used]
        sums |= {f"{rate}_{mask}": counted[:, bit] for bit, rate in enumerate(RATES)}
    return pd.DataFrame(sums)


def figures(sums: pd.DataFrame) -> pd.DataFrame:
    """From `tallies`, each statistic with its count (``_n``) and 95% interval (``_low``, ``_high``)."""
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
