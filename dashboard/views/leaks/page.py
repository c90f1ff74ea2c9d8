"""Leaks: where a player's decisions, or the Train answers, are wrong in a pattern."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st
from sqlalchemy import Engine

from theread.audit.report import given_filters
from theread.dashboard import data, jobs
from theread.dashboard.data import current_filters
from theread.dashboard.links import drill_url, hand_url, page_url
from theread.dashboard.theme import BLUE, GREEN, GREY
from theread.dashboard.widgets.blocks import (
    empty_state,
    heading,
    link_html,
    list_html,
    note,
    notice,
    section,
    switch,
    tag_html,
    toolbar,
)
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.charts import show_chart, zero_line
from theread.dashboard.widgets.filters import filter_bar
from theread.dashboard.widgets.people import hero_notices
from theread.grading.aim import Aim
from theread.grading.grades import count_valued
from theread.hands.filters import Filters, choices
from theread.leaks import words
from theread.leaks.report import (
    answered_leaks,
    next_sample,
    played_leaks,
)
from theread.leaks.words import REGRESSIONS, SERIES, TERMS, LeakReport

HAND_TITLES = ("Cards", "Board", "Street", "Played", "Best", "Equity", "Needed", "Pot (bb)", "Loss (bb)")
REACH = 6  # The charts over time span this much of log-odds on each side of 0.
TIPS = [alt.Tooltip(f"{name}:Q", format="+.2f") for name in ("coef", "low", "high")]
HANDS, TRAIN = "Real hands", "Train answers"


def valued_leaks(db: Engine, filters: Filters, valued: int) -> LeakReport | None:
    """Grading adds rows but no event, so the count of graded hands is part of the cache's key."""
    return played_leaks(db, filters)


def offer_more(report: LeakReport, filters: Filters) -> None:
    done, wanted = report["hands"], next_sample(report)
    if wanted > done:
        st.button(
            f"Grade {wanted - done:,} {'more ' * bool(done)}hands", type="secondary" if done else "primary",
            icon=":material/play_arrow:", disabled=jobs.busy(), on_click=jobs.start,
            args=("Grading decisions", ["leaks", "--json", f"--hands={wanted}", *jobs.options(given_filters(filters))]),
        )  # fmt: skip


def show_progress(report: LeakReport) -> None:
    st.progress(report["n"] / report["needed"])
    if report["source"] == "train":
        empty_state("No verdict yet", words.verdict(report), ("Train", page_url("train")))
    elif report["hands"] < report["available"]:
        empty_state("No verdict yet", f"{words.verdict(report)} Grading takes about half a minute for 1,000 hands.")
    else:
        empty_state("No verdict yet", f"{words.verdict(report)} Only no-limit hold'em with known cards counts.")


def show_report(report: LeakReport) -> None:
    section("Leaks, by cost", words.verdict(report))
    for leak in report["leaks"]:
        show_leak(leak, words.cost_unit(report))
    left, right = st.columns(2, gap="large")
    with left:
        show_regression(report, {"continue": "Player", "best_continue": "Best action in the same spots"})
    with right:
        show_regression(report, {"correct": "Player"})
    note(f"{report['scale']} Bars are 95% intervals. Noise alone flattens every weight, so a gap is not yet a leak.")
    show_over_time(report["over_time"])
    if report["costliest"]:
        section("Costliest hands", "Each loss is one quick estimate, and the largest tend to be overstated.")
        st.html(hands_html(report["costliest"]))


def show_leak(leak: dict[str, Any], unit: str) -> None:
    cost = tag_html(f"{leak['cost']:.1f} {unit} ({leak['low']:.1f} to {leak['high']:.1f})", "bad")
    hands = " · ".join(
        link_html(hand_url(row["hand"], row["index"]), cards_html(row["cards"], small=True)) for row in leak["examples"]
    )
    st.html(
        f'<div class="tr-panel tr-leak"><div><b>{escape(leak["title"])}</b> {cost}'
        f'<p class="tr-note">{escape(leak["detail"])}{" Costliest: " * bool(hands)}{hands}</p></div>'
        f'<a class="tr-action" href="{escape(drill_url(Aim(**leak["aim"])))}">Drill it</a></div>'
    )


def show_regression(report: LeakReport, labels: dict[str, str]) -> None:
    name = next(iter(labels))
    fitted = report["regressions"][name]
    section(REGRESSIONS[name], f"{fitted['share']:.0%} of {fitted['n']:,} decisions" if fitted["n"] else "")
    if series := {label: report[own] for own, label in labels.items() if report[name] and report[own]}:
        show_chart(forest_chart(series), 340)
        with st.expander("Coefficients and odds ratios"):
            titles = ("Term", "Coefficient", "Odds ratio")
            st.html(list_html(titles, [("", term_cells(row)) for row in report[name]], right=titles[1:]))
    for own, label in labels.items():
        if said := report["regressions"][own]["note"]:
            note(f"{label}: {said}")


def term_cells(row: dict[str, Any]) -> list[str]:
    return [
        "{} <small>{}</small>".format(*TERMS[row["term"]]),
        f"{row['coef']:+.2f} <small>{row['low']:+.2f} to {row['high']:+.2f}</small>",
        f"{row['odds_ratio']:.3g} <small>{row['odds_low']:.3g} to {row['odds_high']:.3g}</small>",
    ]


def show_over_time(over_time: dict[str, Any]) -> None:
    section("Over time", "A player who weighs the price has the blue line well below 0 when going on.")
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


def hands_html(hands: Sequence[dict[str, Any]]) -> str:
    rows = [
        (
            hand_url(row["hand"], row["index"]),
            [
                f"{cards_html(row['cards'], small=True)} <small>{escape(row['position'])}</small>",
                cards_html(row["board"], small=True),
                row["street"],
                row["choice"],
                row["best"] + " <small>another size</small>" * (row["best"] == row["choice"]),
                f"{row['equity']:.0%}",
                f"{row['required_equity']:.0%}" if row["required_equity"] else "",
                f"{row['pot']:,.1f}",
                f'<span class="tr-lost">{row["loss"]:,.1f}</span>',
            ],
        )
        for row in hands
    ]
    return list_html(HAND_TITLES, rows, right=HAND_TITLES[5:])


def forest_chart(series: Mapping[str, Sequence[dict[str, Any]]]) -> Any:
    """Plot the terms of each labelled regression. The first is the player's."""
    rows = [row | {"whose": whose, "name": TERMS[row["term"]][0]} for whose, own in series.items() for row in own]
    base = alt.Chart(pd.DataFrame(rows)).encode(
        y=alt.Y("name:N", sort=[name for name, _ in TERMS.values()], title=None, scale=alt.Scale(paddingInner=0.45)),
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
        row | {"name": TERMS[row["term"]][0], "from": period["from"], "to": period["to"], "decisions": period["n"]}
        for period in periods
        for row in period["terms"]
    )
    first, last = pd.to_datetime(rows["from"]), pd.to_datetime(rows["to"])
    rows["when"] = first + (last - first) / 2
    scale = alt.Scale(domain=[-REACH, REACH], clamp=True)
    base = alt.Chart(rows).encode(
        x=alt.X("when:T", title=None, axis=alt.Axis(tickCount=6)),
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


has_player = bool(data.report(choices).heroes) or current_filters().player is not None
source = switch(
    "Decisions", (HANDS, TRAIN), HANDS if has_player else TRAIN, key="leaks source", persist_state="session"
)
chosen = filter_bar(no_player="The hero") if source == HANDS else Filters()
if source == HANDS:
    if chosen.player is None:
        hero_notices()
    found = data.report(valued_leaks, chosen, count_valued(data.database()))
else:
    found = data.report(answered_leaks)
if found is None:
    empty_state("Whose decisions?", "These hands have no hero. Choose a player above.")
    st.stop()
with toolbar():
    heading("Where is it going wrong?", words.scope(found), ["Simulated"] * found["simulated"])
    offer_more(found, chosen)
with st.container():
    jobs.job_panel("leaks")
for warning in found["warnings"]:
    notice(warning)
if found["ready"]:
    show_report(found)
else:
    show_progress(found)
