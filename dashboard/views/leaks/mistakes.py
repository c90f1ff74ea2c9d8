"""Every inaccuracy and mistake, with filters, totals and a download. The address holds the filters."""

from collections.abc import Mapping
from dataclasses import fields, replace
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import aim_of, aim_parameters, drill_url, link_button, page_url
from theread.dashboard.views.hands.review import OpenedFrom, graded_url, verdict_html
from theread.dashboard.widgets.blocks import empty_state, figures, list_html, menu, note, section, toolbar
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.downloads import download_button
from theread.grading.aim import HOLDINGS, LINES, Aim
from theread.grading.grades import count_valued
from theread.hands.export import write_csv, write_parquet
from theread.hands.filters import Filters
from theread.leaks.mistakes import (
    VERDICTS,
    Wanted,
    described,
    graded_sample,
    mistake_chunks,
    mistakes_in,
    summary,
    totals,
)
from theread.poker.hand import STREETS

TITLES = ("Date", "Cards", "Board", "Spot", "Played", "Better", "Verdict", "Pot (bb)", "Loss (bb)")
KINDS = {"fold": "Fold", "call": "Check or call", "raise": "Bet or raise"}
ORDERS = {False: "Costliest first", True: "Newest first"}
PAGE_SIZE = 25


def show(filters: Filters) -> None:
    sample = data.report(graded_sample, filters, count_valued(data.database()))
    if sample is None:
        return
    wanted = wanted_of(st.query_params.to_dict())
    choose(wanted)
    rows = mistakes_in(sample, wanted, st.session_state.get("mistakes order", False))
    if rows.empty:
        advice = "Every graded decision was fine." if wanted == Wanted() else "Loosen a filter, or press Show all."
        return empty_state("No mistakes here", advice)
    pages = -(-len(rows) // PAGE_SIZE)
    show_totals(rows, sample.hands)
    with toolbar():
        section(summary(rows, sample).removesuffix("."), "Click one to see why.")
        menu("Order", ORDERS, key="mistakes order", label_visibility="collapsed", width=160, persist_state="session")
        key = f"mistakes page {hash((filters, wanted, st.session_state['mistakes order'], pages))}"
        page = st.pagination(pages, key=key, persist_state="session") - 1
        export_button(rows)
    listed = list(described(data.database(), rows.iloc[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]))
    st.session_state.opened_from = OpenedFrom(mistakes_url(wanted), [(row["id"], row["idx"]) for row in listed])
    drawn = [(graded_url(row["id"], row["idx"]), cells(row)) for row in listed]
    st.html(list_html(TITLES, drawn, right=TITLES[-2:], minor=("Date", "Board", "Spot", "Verdict", "Pot (bb)")))
    note(
        "Sizes are in big blinds. A mistake loses over a tenth of the pot, and an inaccuracy less. "
        "A loss with ~ is an estimate among three or more players."
    )


def mistakes_url(wanted: Wanted) -> str:
    return page_url("leaks", **parameters_of(wanted))


def parameters_of(wanted: Wanted) -> dict[str, str]:
    own = {"played": wanted.played, "best": wanted.best, "verdict": wanted.verdict}
    return {"view": "mistakes", **aim_parameters(wanted.aim), **{name: value for name, value in own.items() if value}}


def wanted_of(parameters: Mapping[str, str]) -> Wanted:
    """A part that is not understood is left out."""
    known = (("played", KINDS), ("best", KINDS), ("verdict", VERDICTS))
    return Wanted(aim_of(parameters), **{name: parameters[name] for name, own in known if parameters.get(name) in own})


def choose(wanted: Wanted) -> None:
    aim = wanted.aim
    with toolbar("bottom"):
        _field(wanted, "street", "Street", {place: name.title() for place, name in enumerate(STREETS)})
        _field(wanted, "line", "Situation", {name: words.capitalize() for name, words in LINES.items()})
        holdings = {name: group.words.removeprefix("with ").capitalize() for name, group in HOLDINGS.items()}
        _field(wanted, "holding", "Holding", holdings)
        _field(wanted, "played", "Played", KINDS)
        _field(wanted, "best", "Better", KINDS)
        _field(wanted, "verdict", "Verdict", {name: name.title() for name in VERDICTS})
        st.button("Show all", on_click=_go_to, args=(Wanted(),), disabled=wanted == Wanted())
        if aim != Aim():
            link_button("Drill it", "fitness_center", drill_url(aim))
    # A link from a habit can also narrow by what has no field here.
    parts: list[dict[str, Any]] = [{name: getattr(aim, name)} for name in ("facing_bet", "price", "position")]
    chips = [
        f'<a class="tr-tag good" href="{escape(mistakes_url(_changed(wanted, name, None)))}" '
        f'title="Remove this filter">{escape(str(Aim(**part)))} ✕</a>'
        for part in parts
        for name, value in part.items()
        if value is not None
    ]
    with st.container():
        if chips:
            st.html(f'<div class="tr-chips">{"".join(chips)}</div>')


def show_totals(rows: pd.DataFrame, hands: int) -> None:
    figures(
        (
            VERDICTS[name][1].title() if name in VERDICTS else name.title(),
            f"{total.decisions:,}",
            f"{total.loss:,.1f} bb" + f" · {100 * total.loss / hands:,.2f} bb/100" * (hands >= 100),
        )
        for name, total in totals(rows).items()
    )


def export_button(rows: pd.DataFrame) -> None:
    db = data.database()
    with st.popover("Export", icon=":material/download:"), toolbar():
        download_button("CSV", "mistakes.csv", lambda out: write_csv(mistake_chunks(db, rows), out))
        download_button("Parquet", "mistakes.parquet", lambda out: write_parquet(mistake_chunks(db, rows), out))


def cells(row: Mapping[str, Any]) -> list[str]:
    mark = row["mark"]
    return [
        f'<span class="tr-muted">{escape(row["played_at"][:10]) or "No date"}</span>',
        f"{cards_html(row['cards'], small=True)} <small>{escape(mark.position)}</small>",
        cards_html(row["board"], small=True),
        f"{mark.street.title()} <small>{LINES[row['line']]}</small>",
        mark.played,
        f"<b>{mark.best}</b>",
        verdict_html(mark),
        f"{row['record']['pot_bb']:,.1f}",
        f'<span class="tr-lost">{"~" * row["record"]["estimate"]}{mark.loss:,.2f}</span>'
        + f" <small>({escape(mark.terms)})</small>" * bool(mark.terms),
    ]


def _field(wanted: Wanted, name: str, label: str, options: Mapping[Any, str]) -> None:
    key = f"mistakes {name}"
    st.session_state[key] = getattr(wanted if hasattr(wanted, name) else wanted.aim, name)

    def changed() -> None:
        _go_to(_changed(wanted, name, st.session_state[key]))

    menu(label, options, index=None, placeholder="Any", key=key, on_change=changed)


def _changed(wanted: Wanted, name: str, value: Any) -> Wanted:
    of_aim = name in (field.name for field in fields(Aim))
    return replace(wanted, aim=replace(wanted.aim, **{name: value})) if of_aim else replace(wanted, **{name: value})


def _go_to(wanted: Wanted) -> None:
    st.query_params.from_dict(parameters_of(wanted))
