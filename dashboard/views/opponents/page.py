"""Opponents: the sortable list or, given ?player=ID, one player's report."""

import pandas as pd
import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.links import page_button, page_url, player_url, setting_url
from theread.dashboard.widgets.blocks import empty_state, heading, list_html, name_html, note, toolbar
from theread.dashboard.widgets.downloads import export_button
from theread.dashboard.widgets.filters import filter_bar, mention_blend, require_hands
from theread.dashboard.widgets.fits import fit_jobs_panel
from theread.dashboard.widgets.people import who_is_who_button, who_is_who_page
from theread.dashboard.widgets.statistics import has_enough, statistic_tile
from theread.hands.filters import Filters
from theread.hands.results import LABELS, player_table
from theread.store.rows import caseless

STATISTICS = ("vpip", "pfr", "three_bet", "af", "bb_per_100")
COLUMNS = {"name": "Player", "site": "Site", "hands": "Hands"} | {name: LABELS[name] for name in STATISTICS}
ORDERS = [(column, falling) for column in COLUMNS for falling in (False, True)]  # A heading's link holds an index.
PAGE_SIZE = 50


def listing(db: Engine, filters: Filters) -> pd.DataFrame:
    table = player_table(db, filters, STATISTICS[:3])
    source = table["site"].where(~table["simulated"].astype(bool), "Simulated")
    return table.assign(site=source.where(~table["pool"].astype(bool), "Pool · " + source.astype(str)))


def in_order(table: pd.DataFrame, column: str, falling: bool) -> pd.DataFrame:
    """A figure that rests on too little to be shown comes last, whichever way the list runs."""
    if column in STATISTICS:
        keys = table[column].where(has_enough(table, column))
    else:
        keys = table[column] if column == "hands" else table[column].map(caseless)
    return table.loc[keys.sort_values(ascending=not falling, kind="stable").index]


def players_html(table: pd.DataFrame, by: str, falling: bool) -> str:
    """Streamlit's own table takes a tap on a heading for one on the first row, so this is a list of links."""
    urls = {}
    for column, title in COLUMNS.items():
        wanted = not falling if column == by else column not in ("name", "site")
        arrow = (" ↓" if falling else " ↑") * (column == by)
        urls[title + arrow] = setting_url("opponents order", ORDERS.index((column, wanted)))
    rows = []
    for row in table.to_dict("records"):
        tiles = (statistic_tile(row, name) for name in STATISTICS)
        cells = [name_html(row["name"]), name_html(row["site"]), f"{row['hands']:,}"]
        rows.append(
            (
                player_url(row["id"]),
                cells + [f"<b>{value}</b><small class=under>{detail}</small>" for _, value, detail in tiles],
            )
        )
    return list_html(list(urls), rows, list(urls)[2:], urls, minor=list(urls)[1:2])


def show_list() -> None:
    filters = filter_bar()
    mention_blend(filters, everyone=True)
    fit_jobs_panel()
    table = data.report(listing, filters)
    if table.empty:
        empty_state("No players pass these filters", "Loosen a filter, or press Clear.")
        return
    order = ORDERS[st.session_state.get("opponents order", ORDERS.index(("hands", True)))]
    typed = caseless(st.session_state.get("find opponent", "").strip())
    table = table[table["hands"] >= (st.session_state.get("fewest hands") or 0)]
    found = in_order(table[[typed in caseless(name) for name in table["name"]]] if typed else table, *order)
    with toolbar():
        heading("Opponents", f"{len(found):,} found. Click a heading to sort, or a row for that player's report.")
        st.text_input(
            "Find a player", key="find opponent", placeholder="Find a player", icon=":material/search:",
            label_visibility="collapsed", width=190, persist_state="session",
        )  # fmt: skip
        st.number_input(
            "Least hands", 0, value=None, step=50, key="fewest hands", placeholder="Least hands",
            label_visibility="collapsed", width=170, persist_state="session",
        )  # fmt: skip
        page_button("Sheet", "print", "opponents", view="sheet")
        who_is_who_button()
        export_button(filters, ["players"])
    if found.empty:
        empty_state("No player fits", "Shorten the search, ask for fewer hands, or loosen the filters.")
        return
    pages, rows = -(-len(found) // PAGE_SIZE), st.container()
    key = f"players {hash((filters, order, typed, pages))}"
    first = PAGE_SIZE * (st.pagination(pages, key=key, persist_state="session") - 1) if pages > 1 else 0
    rows.html(players_html(found[first : first + PAGE_SIZE], *order))
    note("Under each figure are its 95% interval and, in brackets, the size of its sample.")


names = require_hands().players
wanted = st.query_params.get("player", "")[:20]
if st.query_params.get("view") == "who":
    who_is_who_page()
elif st.query_params.get("view") == "sheet":
    from theread.dashboard.views.opponents.sheet import show_sheet

    show_sheet(names)
elif not wanted:
    show_list()
elif wanted.isdecimal() and int(wanted) in names:
    # The report needs statsmodels, which is slow to load.
    from theread.dashboard.views.opponents.report import player_report

    player_report(int(wanted), names)
else:
    advice = "Their hands may have been withdrawn, or the link may be from another database."
    empty_state("That player is not here", advice, ("See all opponents", page_url("opponents")))
