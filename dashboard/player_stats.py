"""A player's statistics in words: never a figure without its count and interval."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

FEWEST = 10  # chances, below which no figure is shown
LABELS = {
    "vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet", "fold_to_three_bet": "Fold to 3-bet", "c_bet": "C-bet",
    "wtsd": "WTSD", "af": "AF", "bb_per_100": "bb/100",
}  # fmt: skip
_SCALES = {"af": (1, ".1f", ""), "bb_per_100": (1, "+.0f", "")}  # the factor, the format and the unit
_SHARE = (100, ".0f", "%")


def tile(row: Mapping[Any, Any], name: str) -> tuple[str, str, str]:
    """For `blocks.figures`, from a row with the columns of `reports.statistics.figures`."""
    scale, form, unit = _SCALES.get(name, _SHARE)
    if row[f"{name}_n"] < FEWEST or pd.isna(row[name]):
        return LABELS[name], "–", f"too little data ({row[f'{name}_n']:,})"
    return LABELS[name], f"{scale * row[name]:{form}}{unit}", _interval(row, name)


def stat_columns(table: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """For `st.dataframe`: each figure as a number that sorts, then its interval; and the columns' settings."""
    columns: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    for name in names:
        scale, form, unit = _SCALES.get(name, _SHARE)
        part = table[[name, f"{name}_n", f"{name}_low", f"{name}_high"]]
        enough = (part[f"{name}_n"] >= FEWEST) & part[name].notna()
        columns[name] = (scale * part[name]).where(enough)
        spelled = [_interval(row, name) for row in part[enough].to_dict("records")]
        columns[f"{name}_interval"] = pd.Series(spelled, part.index[enough], str).reindex(
            part.index, fill_value="too few"
        )
        kind = {"type": "number", "format": f"%{form}{unit * 2}"}
        settings[name] = {"label": LABELS[name], "type_config": kind}
        settings[f"{name}_interval"] = {"label": "95% (n)", "help": "The 95% interval, and the size of the sample"}
    return pd.DataFrame(columns), settings


def _interval(row: Mapping[Any, Any], name: str) -> str:
    scale, form, _ = _SCALES.get(name, _SHARE)
    return f"{scale * row[f'{name}_low']:{form}} to {scale * row[f'{name}_high']:{form}} ({row[f'{name}_n']:,})"
