"""The regressions: what a player's decisions follow, beside the baseline, and whether that has changed."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard.theme import BLUE, GREEN, GREY
from theread.dashboard.widgets.blocks import list_html, minus, note, notice, section, switch
from theread.dashboard.widgets.charts import show_chart, zero_line
from theread.leaks import words
from theread.leaks.words import REGRESSIONS, SERIES, TERMS, LeakReport

REACH = 6  # The charts over time span this much of log-odds on each side of 0.
TIPS = [alt.Tooltip(f"{name}:Q", format="+.2f") for name in ("coef", "low", "high")]


def show(report: LeakReport) -> None:
    if not report["ready"]:
        section("What your decisions follow", words.too_few(report))
        return
    show_regression(report, {"continue": "Player", "best_continue": "The baseline, in the same spots"})
    show_regression(report, {"correct": "Player"})
    note(f"{report['scale']} {words.SCALING} Lines and small print are 95% intervals.")
    show_over_time(report["over_time"])


def show_regression(report: LeakReport, labels: dict[str, str]) -> None:
    name, *beside = labels
    fitted = report["regressions"][name]
    section(REGRESSIONS[name], f"{fitted['share']:.0%} of {fitted['n']:,} decisions" if fitted["n"] else "")
    if series := {label: report[own] for own, label in labels.items() if report[name] and report[own]}:
        others = [{row["term"]: row for row in report[other]} for other in beside]
        rows = [
            [
                f'<span title="{TERMS[row["term"]].step}">{TERMS[row["term"]].name}</span>',
                escape(words.term_in_words(report, name, row)),
                *map(coefficient_html, (row, *(other.get(row["term"]) for other in others))),
            ]
            for row in report[name]
        ]
        said, drawn = st.columns((5, 3), gap="large")
        titles = ("Term", "What it says", "Player", *(["Baseline"] * len(beside)))
        said.html(list_html(titles, [("", cells) for cells in rows], right=titles[2:]))
        with drawn:
            show_chart(forest_chart(series), 340)
    for own, label in labels.items():
        if remark := report["regressions"][own]["note"]:
            note(f"{label}: {remark}")


def coefficient_html(row: Mapping[str, Any] | None) -> str:
    return minus(f"{row['coef']:+.2f} <small>±{row['high'] - row['coef']:.2f}</small>") if row else ""


def show_over_time(over_time: dict[str, Any]) -> None:
    section("Your weights over time", "A player who weighs the price has the blue line well below 0 when going on.")
    first = next((name for name in SERIES if over_time[name]["changes"]), "postflop")
    name = switch("Series", SERIES, first)
    series = over_time[name]
    if series["changes"]:
        chart, said = st.columns((2, 1), gap="large", vertical_alignment="center")
        with chart:
            show_chart(time_chart(series["periods"]), 300)
        with said:
            for change in series["changes"]:
                notice(words.change_in_words(change), "warn" if change["changed"] else "")
    if series["note"]:
        note(series["note"])


def forest_chart(series: Mapping[str, Sequence[dict[str, Any]]]) -> Any:
    """Plot the terms of each labelled regression. The first is the player's."""
    rows = [row | {"whose": whose, "name": TERMS[row["term"]].name} for whose, own in series.items() for row in own]
    base = alt.Chart(pd.DataFrame(rows)).encode(
        y=alt.Y("name:N", sort=[term.name for term in TERMS.values()], title=None, scale=alt.Scale(paddingInner=0.45)),
        yOffset=alt.YOffset("whose:N", sort=list(series)),
        color=alt.Color("whose:N", scale=alt.Scale(domain=list(series), range=[GREEN, GREY])),
        tooltip=["name", "whose", *TIPS, alt.Tooltip("odds_ratio:Q", title="odds ratio", format=".3")],
    )
    return alt.layer(
        zero_line("coef").encode(x="coef:Q"),
        base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_point(filled=True, size=70, opacity=1).encode(x=alt.X("coef:Q", title="Log-odds for one step")),
    )


def time_chart(periods: Sequence[dict[str, Any]]) -> Any:
    """A point stands at the middle of its period."""
    rows = pd.DataFrame(
        row | {"name": TERMS[row["term"]].name, "from": period["from"], "to": period["to"], "decisions": period["n"]}
        for period in periods
        for row in period["terms"]
    )
    first, last = pd.to_datetime(rows["from"]), pd.to_datetime(rows["to"])
    dated = bool(first.notna().all())
    rows["when"] = first + (last - first) / 2 if dated else rows.groupby("term").cumcount() + 1
    scale = alt.Scale(domain=[-REACH, REACH], clamp=True)
    base = alt.Chart(rows).encode(
        x=alt.X("when:T", title=None, axis=alt.Axis(tickCount=6))
        if dated
        else alt.X("when:O", title="Period, in order"),
        color=alt.Color(
            "name:N",
            scale=alt.Scale(domain=["Equity", "Price"], range=[GREEN, BLUE]),
            legend=alt.Legend(symbolOpacity=1),
        ),
    )
    middle = base.encode(y=alt.Y("coef:Q", title="Log-odds for 10 points", scale=scale))
    return alt.layer(
        zero_line("coef").encode(y="coef:Q"),
        base.mark_area(opacity=0.16).encode(y="low:Q", y2="high:Q"),
        middle.mark_line(),
        middle.mark_point(filled=True, size=70, opacity=1).encode(
            tooltip=["name", "from:N", "to:N", "decisions:Q", *TIPS]
        ),
    )
