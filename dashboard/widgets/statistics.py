"""A player's statistics as tiles and a table. No figure is shown without its count and interval."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import hands_url
from theread.dashboard.widgets.blocks import link_html, minus, note, switch
from theread.hands.filters import Filters
from theread.hands.people import is_pool
from theread.hands.results import LABELS, pool_statistics, results_in_both_units
from theread.poker.stacks import DEPTH_EDGES, DEPTHS
from theread.poker.statistics import RATES

FEWEST_OPPORTUNITIES = 10  # With fewer opportunities, no figure is shown.
# Each scale is a factor, a format and a unit.
_SCALES = {"af": (1, ".1f", ""), "bb_per_100": (1, "+.0f", ""), "all_in_bb_per_100": (1, "+.0f", "")}
_SPLITS = {"position": "By position", "depth": "By stack depth"}
_SHARE = (100, ".0f", "%")


def statistic_tile(row: Mapping[Any, Any], name: str) -> tuple[str, str, str]:
    """Return the label, the figure and its interval, from a row of results."""
    if row[f"{name}_n"] < FEWEST_OPPORTUNITIES or pd.isna(row[f"{name}_low"]):
        return LABELS[name], "–", f"too little data ({row[f'{name}_n']:,})"
    return LABELS[name], _spelled(row, name) + _SCALES.get(name, _SHARE)[2], _interval(row, name)


def statistic_url(filters: Filters, name: str) -> str:
    """Link to the hands that make a statistic what it is."""
    if name in RATES:
        return hands_url(filters, took=name)
    narrower: dict[str, dict[str, Any]] = {"af": {"chance": "wtsd"}, "all_in_bb_per_100": {"all_in": True}}
    return hands_url(filters, **narrower.get(name, {}))


def has_enough(table: pd.DataFrame, name: str) -> "pd.Series[bool]":
    """Mark the rows for which `statistic_tile` shows a figure."""
    return (table[f"{name}_n"] >= FEWEST_OPPORTUNITIES) & table[f"{name}_low"].notna()


def statistics_table(filters: Filters) -> None:
    """Draw every statistic, overall and split, beside the pool's. Beside anonymous seats that would be the hero."""
    split = switch("Split by", _SPLITS, key="statistics split", persist_state="session")
    anonymous = data.report(is_pool, filters.player)

    def columns(query: Callable[..., pd.DataFrame]) -> dict[str, Any]:
        tables = {by: data.report(query, filters, by).to_dict("records") for by in ("all", split)}
        return {"All" if by == "all" else row["group"]: row for by, rows in tables.items() for row in rows}

    own, pool = columns(results_in_both_units), {} if anonymous else columns(pool_statistics)
    own.pop("", None)  # Stud and draw have neither positions nor statistics, and a stack may be unknown.
    unit = " bb" * (split == "depth")
    rows = ["<tr><th></th>" + "".join(f"<th>{escape(group)}{unit * (group != 'All')}</th>" for group in own) + "</tr>"]
    for name, label in LABELS.items():
        cells = (_cell(name, row, pool.get(group), narrowed(filters, split, group)) for group, row in own.items())
        rows.append(f"<tr><th>{escape(label)}</th>{''.join(cells)}</tr>")
    st.html(f'<div class="tr-panel tr-scroll"><table class="tr-stats">{"".join(rows)}</table></div>')
    beside = "" if anonymous else ", and under them the same for the pool: everyone else in these hands"
    note(
        f"Each cell has the figure, its 95% interval and (its sample){beside}. Click a figure for the hands where it "
        "happened, or its interval for every chance."
    )


def narrowed(filters: Filters, by: str, group: str) -> Filters:
    """Give the filters for one position or one group of stacks."""
    if group == "All":
        return filters
    if by == "position":
        return replace(filters, position=group)
    place, edges = DEPTHS.index(group), (0, *DEPTH_EDGES, None)
    least = max((edges[place] or 0) * (1 + 1e-7), filters.min_stack or 0)  # A stack on an edge is in the lower group.
    most = min(filter(None, (edges[place + 1], filters.max_stack)), default=None)
    return replace(filters, min_stack=least or None, max_stack=most)


def _interval(row: Mapping[Any, Any], name: str) -> str:
    return f"{_spelled(row, name, '_low')} to {_spelled(row, name, '_high')} ({row[f'{name}_n']:,})"


def _spelled(row: Mapping[Any, Any], name: str, end: str = "") -> str:
    """A large sample earns another digit, without which the ends of its interval would round to the same number."""
    scale, form, _ = _SCALES.get(name, _SHARE)
    if row[f"{name}_n"] >= 2000:
        form = form.replace(".1", ".2").replace(".0", ".1")
    return minus(f"{scale * row[name + end]:{form}}")


def _cell(name: str, own: Mapping[Any, Any], pool: Mapping[Any, Any] | None, filters: Filters) -> str:
    if not own[f"{name}_n"]:
        return '<td class="tr-muted">–</td>'
    _, value, detail = statistic_tile(own, name)
    taken = statistic_url(filters, name)
    every_chance = hands_url(filters, chance=name) if name in RATES else taken
    first = link_html(taken, f"<b>{value}</b>") + " " + link_html(every_chance, f"<small>{detail}</small>")
    if pool is None or not pool[f"{name}_n"]:
        return f"<td>{first}</td>"
    _, value, detail = statistic_tile(pool, name)
    return f"<td>{first}<div>pool <b>{value}</b> <small>{detail}</small></div></td>"
