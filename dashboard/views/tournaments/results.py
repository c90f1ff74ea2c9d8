"""The record over many tournaments, in one kind of money at a time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from html import escape
from itertools import accumulate
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.links import page_url, tournament_url
from theread.dashboard.theme import GREEN
from theread.dashboard.views.tournaments.forms import add_button
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    heading,
    list_html,
    menu,
    minus,
    name_html,
    note,
    notice,
    page_of,
    switch,
    tag_html,
    tone_of,
    toolbar,
)
from theread.dashboard.widgets.charts import hover_rule, show_chart, zero_line
from theread.dashboard.widgets.downloads import download_button
from theread.hands.export import write_csv
from theread.poker.money import UNIT
from theread.tournaments import words
from theread.tournaments.record import Grouping, Record, records, table
from theread.tournaments.stored import Choice, tournaments
from theread.tournaments.tournament import KINDS, Tournament

ROWS, MOST_POINTS = 25, 2000
GROUPINGS: dict[str, Grouping] = {"Buy-in": "buy-in", "Kind": "kind", "Year": "year", "Month": "month"}
LISTED, OPEN = "Tournaments", "No result"
_KEPT: dict[str, Any] = {"persist_state": "session"}


def chosen_records(db: Engine, choice: Choice, by: Grouping) -> list[Record]:
    return records(filter(choice.passes, data.report(tournaments)), by)


def show() -> None:
    if not (stored := data.report(tournaments)):
        advice = "Import hand histories and summaries of tournaments, in any order. To look round, run: theread demo"
        empty_state("No tournaments yet", advice, ("Import files", page_url("imports")))
        return add_button()
    choice = _filter_bar(stored)
    if not (totals := {record.money: record for record in data.report(chosen_records, choice, "money")}):
        return empty_state("No tournament passes these filters", "Loosen a filter.")
    with toolbar():
        title = st.container()
        names = {money: money or "Money not known" for money in totals}
        money = menu("Money", names, key=f"money {list(names)}", label_visibility="collapsed", width=230, **_KEPT)
        # One whose money is unknown adds nothing to any sum, and is listed so that it can be completed.
        events = [each for each in stored if choice.passes(each) and each.money in (money, "")]
        download_button("CSV", "tournaments.csv", lambda out: write_csv([table(events).drop(columns="prizes")], out))
        add_button()
    record, own = totals[money], [each for each in events if each.money == money]
    with title:
        sites = ", ".join(sorted({each.site for each in own if not each.simulated}))
        heading("Tournaments", sites, ["Simulated"] * any(each.simulated for each in own))
    if record.tournaments:
        st.html(f'<p class="tr-finding">{escape(words.finding(record))}</p>')
        figures(_headline(record))
    else:
        notice("No file gives both the cost and the prize of any of these tournaments.")
    apart = [each for each in totals.values() if each.money not in (money, "")]
    others = [f"{each.tournaments + each.unknown:,} in {each.money}" for each in apart]
    for line in (*words.caveats(record), *[f"Kept apart: {', '.join(others)}. Choose the money above."] * bool(others)):
        note(line)
    if several := words.several_players(own):
        notice(f"{several} To count only yours, name the hero under Who is who, on Overview.")
    if record.tournaments > 1:
        show_chart(_profit_chart([each for each in own if each.profit is not None], money), 280)
    _breakdown(events, replace(choice, money=money))
    with st.expander("How these are counted"):
        note(
            "ROI is the profit over all that was paid: buy-ins, fees, re-entries, rebuys and add-ons. A few deep runs "
            "make most of it, so its 95% interval is lopsided. The high end allows for a first prize that has not "
            "come yet. In the money means a prize or a ticket, and bounties alone do not count."
        )


def _filter_bar(stored: Sequence[Tournament]) -> Choice:
    any_one: dict[str, Any] = {"index": None, "placeholder": "Any", "width": 190, **_KEPT}
    with toolbar("bottom"):
        sites = {site: site or "No site" for site in sorted({each.site for each in stored})}
        site = menu("Site", sites, key="tournament site", **any_one)
        kind = menu("Kind", {kind: kind.capitalize() for kind in KINDS}, key="tournament kind", **any_one)
        since, until = (
            st.date_input(
                label, None, date(1970, 1, 1), date(2100, 1, 1), key=f"tournaments {label}", format="YYYY-MM-DD",
                width=140, **_KEPT,
            )
            for label in ("From", "To")
        )  # fmt: skip
    return Choice(site=site, kind=kind, since=since, until=until)


def _headline(record: Record) -> list[tuple[str, str, str]]:
    rates = words.rate(record.roi, signed=True), words.rate(record.in_the_money)
    roi, paid = ((minus(value), minus("95%: " * (value != "–") + interval)) for value, interval in rates)
    entries = f"{record.entries:,} entries" * (record.entries > record.tournaments)
    counted = f", of {record.in_the_money['n']:,}" * (record.in_the_money["n"] != record.tournaments)
    return [
        ("Profit", minus(words.amount(record.profit, signed=True)), record.money),
        ("ROI", *roi),
        ("In the money", paid[0], paid[1] + counted),
        ("Tournaments", f"{record.tournaments:,}", entries),
        ("Cost", words.amount(record.cost), "with fees and rebuys"),
        ("Won", words.amount(record.winnings), "in cash"),
    ]


def _profit_chart(events: Sequence[Tournament], money: str) -> Any:
    totals = accumulate(each.profit or 0 for each in events)
    rows = pd.DataFrame(
        [(0, 0.0, "", "", None)]
        + [
            (nth, total / UNIT, each.started_at[:10], words.title(each), (each.profit or 0) / UNIT)
            for nth, (each, total) in enumerate(zip(events, totals, strict=True), 1)
        ],
        columns=["nth", "Total", "Day", "Tournament", "Profit"],
    )
    if len(rows) > MOST_POINTS:  # Each stretch keeps its lowest, highest and last point.
        stretches = rows.groupby(rows["nth"] * (MOST_POINTS // 3) // len(rows))["Total"]
        rows = rows.loc[sorted({0, *stretches.idxmin(), *stretches.idxmax(), *stretches.tail(1).index})]
    days = [each.started_at[:10] for each in events if each.started_at]
    title = "Tournaments in order" + (f", {days[0]} to {days[-1]}" if days else "")
    axis = alt.Axis(format=",d", tickMinStep=1, tickCount=10)
    base = alt.Chart(rows).encode(x=alt.X("nth:Q", title=title, scale=alt.Scale(nice=False), axis=axis))
    tips = ["Tournament:N", "Day:N", *(alt.Tooltip(f"{name}:Q", format="+,.2f") for name in ("Profit", "Total"))]
    return alt.layer(
        zero_line("Total").encode(y="Total:Q"),
        base.mark_line(color=GREEN, strokeWidth=2.4).encode(y=alt.Y("Total:Q", title=f"Profit, {money}")),
        hover_rule(base, "nth", tips),
    )


def _breakdown(events: Sequence[Tournament], choice: Choice) -> None:
    bar, unknown = toolbar(), [each for each in events if each.profit is None]
    with bar:
        views = [LISTED, *GROUPINGS, *[OPEN] * bool(unknown)]
        view = switch("Show", views, key=f"tournaments by {len(views)}", **_KEPT)
    if view in GROUPINGS:
        groups = [each for each in data.report(chosen_records, choice, GROUPINGS[view]) if each.tournaments]
        st.html(_groups_html(view, groups))
        return
    listed = (unknown if view == OPEN else events)[::-1]
    st.html(_events_html(listed[page_of(len(listed), ROWS, f"tournaments {view}", bar)]))


def _profit_html(profit: int | None) -> str:
    return f'<span class="{tone_of(profit)}">{minus(words.amount(profit, signed=True))}</span>'


def _groups_html(title: str, groups: Sequence[Record]) -> str:
    titles = [title, "Tournaments", "Cost", "Won", "Tickets", "Profit", "ROI", "95% interval", "In the money", "95%"]
    rows = []
    for group in groups:
        value = f" <small>worth {words.amount(group.ticket_value)}</small>" * bool(group.ticket_value)
        cells = [escape(group.group.capitalize()), f"{group.tournaments:,}", words.amount(group.cost)]
        cells += [words.amount(group.winnings), f"{group.tickets or ''}{value}", _profit_html(group.profit)]
        for figure, interval in (words.rate(group.roi, signed=True), words.rate(group.in_the_money)):
            cells += [minus(figure), f"<small>{minus(interval)}</small>"]
        rows.append(("", cells))
    return list_html(titles, rows, right=titles[1:])


def _events_html(events: Sequence[Tournament]) -> str:
    titles = ["Day", "Tournament", "Site", "Kind", "Cost", "Place", "Won", "Profit", "Hands"]
    rows = []
    for each in events:
        entries = f"<small>{each.entries:,} entries</small> " * (each.entries > 1)
        cells = [each.started_at[:10], name_html(words.title(each)), name_html(each.site), each.kind.capitalize()]
        cells += [entries + words.amount(each.cost), words.finish(each)]
        cells += [f"{tag_html('Ticket', 'good')} " * bool(each.ticket) + words.amount(each.winnings)]
        cells += [_profit_html(each.profit), f"{each.hands:,}"]
        rows.append((tournament_url(each.site, each.number, prizes=False), cells))
    return list_html(titles, rows, right=titles[4:], minor=("Site", "Kind", "Cost", "Won", "Hands"))
