"""Overview: the results and statistics of the hero, or of the chosen player.

Each figure links to its hands. Throughout, ``money`` is a kind of money, or None for big blinds.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.links import hands_url
from theread.dashboard.theme import AMBER, BLUE, GREEN, RED
from theread.dashboard.views.overview.suggestions import show_next_steps
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    heading,
    list_html,
    minus,
    name_html,
    note,
    page_of,
    switch,
    tone_of,
    toolbar,
)
from theread.dashboard.widgets.charts import hover_rule, show_chart, zero_line
from theread.dashboard.widgets.filters import filter_bar, mention_blend
from theread.dashboard.widgets.importing import import_sources
from theread.dashboard.widgets.people import ask_for_hero, ask_whose_hand, hero_notices, who_is_who_button
from theread.dashboard.widgets.statistics import narrowed, statistics_table
from theread.engine.combos import CLASS_NAMES
from theread.hands.filters import Filters, Subject, choices, subjects
from theread.hands.people import who_is_who
from theread.hands.results import RAKES, results_in_both_units, winnings_curve
from theread.hands.zones import sites_without_zone
from theread.intervals import FEWEST_HANDS
from theread.poker.games import HOLDEM
from theread.poker.words import spell_time

LINE_NAMES = {"net": "Winnings", "all_in_ev": "All-in EV", "showdown": "Showdown", "non_showdown": "Non-showdown"}
LINE_FILTERS: dict[str, dict[str, bool]] = {
    "net": {}, "all_in_ev": {"all_in": True}, "showdown": {"showdown": True}, "non_showdown": {"showdown": False},
}  # fmt: skip
RATES = {"bb_per_100": "bb/100", "all_in_bb_per_100": "All-in EV bb/100"}
Row = Mapping[Any, Any]
BLINDS = "Big blinds"
ROWS = 31  # A page of a table holds a month.
VIEWS = ("Position", "Stake", "Day", "Sitting", "Depth", "Starting hand", "Statistics")


def welcome() -> None:
    with st.columns([1, 2, 1])[1], st.container(border=True):
        heading("No hands yet")
        note("Bring the folder where your poker site saves its histories. Nothing leaves this computer.")
        if jobs.busy():
            jobs.job_panel()
        import_sources()
        note("To look round first on simulated hands, run: theread demo")


def show_results(filters: Filters, names: list[Subject]) -> None:
    unfiltered = filters == Filters()
    by_money = data.report(results_in_both_units, filters, "money")
    kinds = list(by_money["group"])
    if not kinds:
        return empty_state("None of this player's hands pass these filters", "Loosen a filter, or press Clear.")
    with toolbar():
        title(names)
        summable = list(by_money["group"][by_money["net"].notna() | (by_money["tournament_hands"] == 0)])
        units = [*summable, BLINDS] if len(kinds) == 1 else [BLINDS, *summable]
        unit = st.selectbox(
            "Unit", units, key=f"unit {units}", label_visibility="collapsed", width=230, persist_state="session"
        )
        who_is_who_button()
    money = None if unit == BLINDS else unit
    remarks = []
    if len(kinds) > 1:
        filters = replace(filters, money=money)
        remarks.append(f"These hands mix {', '.join(kinds[:-1])} and {kinds[-1]}, which add up only in big blinds.")
        remarks.append(f"Only those in {money} are shown." if money else "Choose one above to see it alone.")
    [total] = data.report(results_in_both_units, filters).to_dict("records")
    mention_blend(filters)
    if total["tournament_hands"]:
        remarks.append("Tournament hands count in chips, and the Tournaments page has what they paid.")
    if remarks:
        note(" ".join(remarks))
    noun = "Seats" if names[0].pool else "Hands"  # A pool has several seats in one hand.
    figures(headline(total, filters, money, noun))
    if unknown := total["hands"] - total["bb_per_100_n"]:
        note(f"The files leave {unknown:,} of these results open. They are left out, never counted as zero.")
    if before_rake := total["before_rake"]:
        note(f"The files give no rake for {before_rake:,} of these results, so any that was taken is not subtracted.")
    suggestions = st.container()
    if total["bb_per_100_n"]:
        curve = data.report(winnings_curve, filters, money is None)
        show_chart(winnings_chart(curve, money or BLINDS), 330)
    breakdown(filters, money, noun)
    if unfiltered:  # These are about all the hero's hands, and come last so that the results never wait for them.
        with suggestions:
            show_next_steps()


def title(names: list[Subject]) -> None:
    tags = ["Simulated"] * any(who.simulated for who in names) + ["Pool of anonymous seats"] * names[0].pool
    sites = sorted({who.site for who in names if who.site and not who.simulated})
    heading(", ".join(dict.fromkeys(who.name for who in names)), ", ".join(sites), tags)


def headline(row: Row, filters: Filters, money: str | None, noun: str) -> list[tuple[str, str, str, str]]:
    unknown = row["hands"] - row["bb_per_100_n"]
    known = f"{unknown:,} with unknown results" if unknown else "all results known"
    tiles = [(noun, f"{row['hands']:,}", known, hands_url(filters))]
    for line, label in LINE_NAMES.items():
        tiles.append(
            (label, line_total(row, line, money), money or "big blinds", hands_url(filters, **LINE_FILTERS[line]))
        )
    for (name, label), line in zip(RATES.items(), LINE_FILTERS, strict=False):
        value, interval = win_rate(row, name)
        tiles.append((label, value, "95%: " * (value != "–") + interval, hands_url(filters, **LINE_FILTERS[line])))
    if row["before_rake"] < row["bb_per_100_n"] and row["rake_bb"]:
        paid, taken = (f"{row[name]:,}" if money else f"{row[f'{name}_bb']:,.1f}" for name in RAKES)
        tiles.append(("Rake paid", paid, f"{taken} from the pots won", ""))
    return tiles


def winnings_chart(curve: pd.DataFrame, unit: str) -> Any:
    """The four lines have the colours that trackers give them."""
    start = pd.DataFrame([{"hand": 0, "played_at": ""} | dict.fromkeys(LINE_NAMES, 0.0)])
    rows = pd.concat([start, curve[list(start)]]).rename(columns=LINE_NAMES)
    rows["When"] = list(map(spell_time, rows.pop("played_at"), [False, *curve["local_time"]]))
    lines = list(LINE_NAMES.values())
    scale, axis = alt.Scale(nice=False), alt.Axis(format=",d", tickMinStep=1, tickCount=10)
    base = alt.Chart(rows).encode(x=alt.X("hand:Q", title=None, scale=scale, axis=axis))
    drawn = base.transform_fold([*lines], ["line", "total"]).encode(
        y=alt.Y("total:Q", title=unit),
        color=alt.Color("line:N", scale=alt.Scale(domain=lines, range=[GREEN, AMBER, BLUE, RED])),
    )
    tips = [alt.Tooltip("hand:Q", title="Hand", format=","), alt.Tooltip("When:N")]
    return alt.layer(
        zero_line("total").encode(y="total:Q"),
        drawn.transform_filter(alt.datum.line != lines[0]).mark_line(strokeWidth=1.3),
        drawn.transform_filter(alt.datum.line == lines[0]).mark_line(strokeWidth=2.4),
        hover_rule(base, "hand", [*tips, *(alt.Tooltip(f"{line}:Q", format="+,.2f") for line in lines)]),
    )


def breakdown(filters: Filters, money: str | None, noun: str) -> None:
    bar = toolbar()
    with bar:
        view = switch("Show", VIEWS, key="breakdown", persist_state="session")
    if view == "Statistics":
        return statistics_table(filters)
    by = view.lower()
    table = data.report(results_in_both_units, filters, by)
    with bar:
        local = ", ".join(data.report(sites_without_zone))
        days = ". Times are in UTC" + f", but as written on {local}" * bool(local)
        note(f"In {money or 'big blinds'}, after any rake{days * (by in ('day', 'sitting'))}. Click for the hands.")
    if by == "starting hand":
        st.html(starting_hands_html(table, filters, money))
        left_out = table.loc[table["group"] == "", "hands"].sum()
        others = f" Left out, as other games or unknown cards: {left_out:,}." * bool(left_out)
        if left_out > table["hands"].sum() / 20:
            others += " Cards that are known only from showdowns are no fair sample."
        return note(f"Each cell has the times dealt and the winnings, which are mostly luck at these counts.{others}")
    ordered = table[::-1] if by in ("day", "sitting") else table
    st.html(results_html(ordered[page_of(len(table), ROWS, by, bar)], by, filters, money, noun))


def results_html(table: pd.DataFrame, by: str, filters: Filters, money: str | None, noun: str) -> str:
    titles = [by.capitalize(), noun, *LINE_NAMES.values(), "bb/100", "95% interval", "All-in EV bb/100", "95% interval"]
    rows = []
    for row in table.to_dict("records"):
        unknown = row["hands"] - row["bb_per_100_n"]
        cells = [name_html(row["group"] or "Not known") + " bb" * (by == "depth" and row["group"] != "")]
        if by == "sitting" and row["group"]:
            cells[0] += f" <small>{round((row['end'] - row['start']) / 60):,} min</small>"
        cells.append(f"<small>{unknown:,} unknown of</small> " * bool(unknown) + f"{row['hands']:,}")
        net, *others = (line_total(row, line, money) for line in LINE_NAMES)
        cells += [f'<span class="{tone(row, money)}">{net}</span>', *others]
        for value, interval in (win_rate(row, name) for name in RATES):
            cells += [value, f"<small>{interval}</small>"]
        sitting = by == "sitting" and row["group"]
        url = (
            hands_url(filters, start=row["start"], end=row["end"]) if sitting else group_url(filters, by, row["group"])
        )
        rows.append((url, cells))
    return list_html(titles, rows, right=titles[1:], minor=list(LINE_NAMES.values())[1:])


def starting_hands_html(table: pd.DataFrame, filters: Filters, money: str | None) -> str:
    rows = {row["group"]: row for row in table.to_dict("records") if row["group"]}
    sizes = {name: abs(float(row["net" if money else "net_bb"] or 0)) for name, row in rows.items()}
    largest, cells = max(sizes.values(), default=0) or 1, []
    for name in CLASS_NAMES:
        if (row := rows.get(name)) is None:
            cells.append(f'<a class="tr-muted"><b>{name}</b></a>')
            continue
        net, (rate, interval) = line_total(row, "net", money), win_rate(row, "bb_per_100")
        tip = f"{name}: {net} {money or 'bb'}, dealt {row['hands']:,}×. bb/100: {rate} ({interval})"
        heat = 0.6 * (sizes[name] / largest) ** 0.5
        cells.append(
            f'<a class="{tone(row, money)}" style="--heat:{heat:.0%}" title="{escape(tip)}" '
            f'href="{escape(group_url(filters, "starting hand", name))}"><b>{name}<small>{row["hands"]:,}</small></b>'
            f"<span>{net}</span></a>"
        )
    return f'<div class="tr-scroll"><div class="tr-holdings">{"".join(cells)}</div></div>'


def signed(amount: Any, form: str = "") -> str:
    """With no format, a Decimal keeps every digit."""
    text = f"{amount:+,{form}}"
    return minus(text) if text.strip("+-0.") else text[1:]


def line_total(row: Row, line: str, money: str | None) -> str:
    if not row["bb_per_100_n"]:
        return "unknown"
    return signed(row[line]) if money else signed(row[f"{line}_bb"], ".1f")


def win_rate(row: Row, name: str) -> tuple[str, str]:
    """Return the figure and its interval, or neither."""
    if pd.isna(row[f"{name}_low"]):
        return "–", f"under {FEWEST_HANDS} results"
    return signed(row[name], ".1f"), f"{signed(row[f'{name}_low'], '.1f')} to {signed(row[f'{name}_high'], '.1f')}"


def tone(row: Row, money: str | None) -> str:
    return tone_of(row["net" if money else "net_bb"]) if row["bb_per_100_n"] else ""


def group_url(filters: Filters, by: str, group: str) -> str:
    if not group:
        return ""
    if by == "day":
        return hands_url(filters, since=date.fromisoformat(group), until=date.fromisoformat(group))
    if by == "depth":
        return hands_url(narrowed(filters, by, group))
    if by == "starting hand":
        return hands_url(filters, cards=group, game=HOLDEM.key)
    return hands_url(filters, **{by: group})


if not data.report(choices).games:
    welcome()
    st.stop()
chosen = filter_bar(no_player="The hero")
ask_whose_hand()
if chosen.player is None:
    hero_notices()
if about := data.report(subjects, chosen.player, chosen.site):
    show_results(chosen, about)
elif not data.report(who_is_who).unclaimed:
    ask_for_hero()
