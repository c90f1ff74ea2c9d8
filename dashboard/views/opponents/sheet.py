"""Several opponents on one sheet, to print before a game."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import back_button
from theread.dashboard.views.opponents.report_html import MOST_ON_A_SHEET, advice_html, sheet_page
from theread.dashboard.widgets.blocks import distinct, empty_state, heading, notice, section, shortlist, toolbar
from theread.dashboard.widgets.filters import filter_bar
from theread.opponents import words
from theread.opponents.report import opponent_report


def show_sheet(names: Mapping[int, str]) -> None:
    bar = toolbar()
    filters = filter_bar(for_one_player=True)
    labels = distinct(shortlist(names, "on the sheet"))
    chosen = st.multiselect(
        "Players", list(labels), format_func=labels.__getitem__, key="on the sheet", filter_mode="contains",
        placeholder="Whom do you expect to meet?", max_selections=MOST_ON_A_SHEET, select_all=False,
        persist_state="session",
    )  # fmt: skip
    reports = {player: data.report(opponent_report, replace(filters, player=player)) for player in chosen}
    present = [report for report in reports.values() if report]
    with bar:
        back_button("opponents")
        heading("A sheet for the game", "It has each player's style, main statistics and best three adjustments.")
        st.download_button(
            "Save to print", lambda: sheet_page(present), f"opponents-{date.today()}.html", "text/html",
            icon=":material/print:", on_click="ignore", type="primary", disabled=not present,
        )  # fmt: skip
    if not chosen:
        empty_state("No one is on the sheet yet", "Choose the players above.")
    for player, report in reports.items():
        if report is None:
            notice(f"None of the hands of {names[player]} pass these filters.")
        else:
            section(report.row["name"], " · ".join([words.subtitle(report), *words.labels(report)]))
            st.html(advice_html(report, linked=True))
