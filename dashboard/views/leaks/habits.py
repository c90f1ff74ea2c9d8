"""A player's habits by cost, the exploits that they missed, and their whole loss over time."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard.links import aim_parameters, drill_url, hand_url, page_url
from theread.dashboard.theme import AMBER, BLUE, GREEN, GREY
from theread.dashboard.widgets.blocks import figures, link_html, list_html, note, section, tag_html
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.charts import show_chart
from theread.dashboard.widgets.ranges import bars_html
from theread.engine.combos import CLASS_NAMES
from theread.grading.aim import Aim
from theread.leaks import words
from theread.leaks.words import LeakReport
from theread.poker.hand import STREETS

HAND_TITLES = ("Cards", "Board", "Street", "Played", "Best", "Equity", "Needed", "Pot (bb)", "Loss (bb)")
TIPS = ["period", "hands:Q", *(alt.Tooltip(f"{name}:Q", format=".2f") for name in ("cost", "low", "high"))]


def show(report: LeakReport) -> None:
    loss, unit = report["loss"], words.cost_unit(report)
    if not report["warnings"]:
        section("Habits, by cost", words.verdict(report))
        show_list(report, "habits")
    if report["exploits"]:
        section("Exploits missed", "Playing to these opponents' habits would have won this much more.")
        show_list(report, "exploits")
    section("All that is lost", words.loss_in_words(report))
    parts = {
        "In all": loss,
        **{name.title(): own for name, own in loss["streets"].items()},
        "Exploits missed": loss["missed"],
    }
    figures(
        (name, f"{own['cost']:.1f}", f"{own['low']:.1f} to {own['high']:.1f} {unit}") for name, own in parts.items()
    )
    if len(loss["periods"]) > 1:
        show_chart(streets_chart(loss, unit), 260)
    note("Every loss counts here, however small. Lines and small print are 95% intervals.")
    if report["costliest"]:
        section("Costliest hands", "Each loss is one quick estimate. Open a hand to look closer.")
        st.html(hands_html(report["costliest"]))


def show_list(report: LeakReport, name: str) -> None:
    first = words.SHOWN[name]
    for place, habit in enumerate(report[name][:first]):
        show_habit(report, habit, listed=name == "habits", opened=name == "habits" and not place)
    if len(report[name]) > first and st.toggle(f"Show {len(report[name]) - first} smaller ones", key=f"more {name}"):
        for habit in report[name][first:]:
            show_habit(report, habit, listed=name == "habits", opened=False)


def show_habit(report: LeakReport, habit: Mapping[str, Any], listed: bool, opened: bool) -> None:
    """Only a mistake of the wrong kind of action is ``listed`` under Mistakes."""
    aim, slip, unit = Aim(**habit["aim"]), habit["slip"], words.cost_unit(report)
    standing = tag_html("Established", "bad") if habit["established"] else tag_html("Worth watching", "warn")
    links = [
        link_html(hand_url(row["hand"], row["index"]), cards_html(row["cards"], small=True))
        for row in habit["examples"]
    ]
    if links and listed and slip["larger"] is None:
        every = page_url("leaks", view="mistakes", **aim_parameters(aim), played=slip["played"], best=slip["best"])
        links.append(link_html(every, f"All {habit['n']:,} hands"))
    with st.container(border=True, gap="xsmall"):
        st.html(
            f'<div class="tr-habit"><div><b>{escape(habit["title"])}</b> {standing}'
            f'<p class="tr-note">{escape(words.habit_detail(habit))} {" ".join(links)}</p></div>'
            f"<span><b>{habit['cost']:.2f}</b><small>{habit['low']:.2f} to {habit['high']:.2f} {unit}</small></span>"
            f'<a class="tr-action" href="{escape(drill_url(aim))}">Drill it</a></div>'
        )
        if st.toggle("Which hands, and when", opened, key=f"open {habit['title']} {habit['key']}"):
            picture, trend = st.columns((2, 3), gap="large", vertical_alignment="center")
            picture.html(picture_html(habit))
            with trend:
                show_chart(trend_chart(habit["periods"], unit), 230)


def picture_html(habit: Mapping[str, Any]) -> str:
    counts = habit["holdings"]
    if habit["street"] != "preflop":
        return bars_html({name: count / habit["n"] for name, count in list(counts.items())[:8]})
    cells = []
    for name in CLASS_NAMES:
        count = counts.get(name, 0)
        heat = (count / max(counts.values())) ** 0.6
        style = " hot" * (heat > 0.68) + " cold" * (not count) + " pair" * (len(name) == 2)
        cells.append(f'<span class="tr-cell{style}" style="--heat:{heat:.0%}" title="{name}: {count:,}×">{name}</span>')
    key = f'Never<span class="tr-ramp"></span>{max(counts.values()):,} times'
    return f'<div class="tr-range"><div class="tr-grid">{"".join(cells)}</div><div class="tr-key">{key}</div></div>'


def trend_chart(periods: Sequence[Mapping[str, Any]], unit: str) -> Any:
    base = _by_period(pd.DataFrame(periods)).encode(tooltip=TIPS)
    bars = base.mark_bar(color=AMBER, opacity=0.8).encode(y=alt.Y("cost:Q", title=f"Cost, {unit}"))
    return alt.layer(bars, base.mark_rule(color=GREY, strokeWidth=2).encode(y="low:Q", y2="high:Q"))


def streets_chart(loss: Mapping[str, Any], unit: str) -> Any:
    rows = [
        row | {"street": name, "order": place}
        for place, name in enumerate(STREETS)
        for row in loss["streets"][name]["periods"]
    ]
    colours = alt.Color("street:N", scale=alt.Scale(domain=list(STREETS), range=[GREY, BLUE, GREEN, AMBER]))
    bars = _by_period(pd.DataFrame(rows)).mark_bar(opacity=0.85)
    whole = _by_period(pd.DataFrame(loss["periods"])).mark_rule(color=GREY, strokeWidth=2)
    return alt.layer(
        bars.encode(
            y=alt.Y("cost:Q", title=f"Loss, {unit}"), color=colours, order="order:Q", tooltip=["street", *TIPS]
        ),
        whole.encode(y="low:Q", y2="high:Q", tooltip=TIPS),
    )


def _by_period(rows: pd.DataFrame) -> Any:
    axis = alt.Axis(labelAngle=0, labelOverlap=True)
    return alt.Chart(rows).encode(
        x=alt.X("period:N", sort=None, title=None, axis=axis, scale=alt.Scale(paddingInner=0.4))
    )


def hands_html(hands: Sequence[dict[str, Any]]) -> str:
    rows = [
        (
            hand_url(row["hand"], row["index"]),
            [
                f"{cards_html(row['cards'], small=True)} <small>{escape(row['position'])}</small>",
                cards_html(row["board"], small=True),
                row["street"],
                row["choice"],
                words.best_in_words(row),
                f"{row['equity']:.0%}",
                f"{row['required_equity']:.0%}" if row["required_equity"] else "",
                f"{row['pot']:,.1f}",
                f'<span class="tr-lost">{row["loss"]:,.1f}</span>',
            ],
        )
        for row in hands
    ]
    return list_html(HAND_TITLES, rows, right=HAND_TITLES[5:], minor=("Board", "Equity", "Needed", "Pot (bb)"))
