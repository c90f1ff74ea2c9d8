"""Opponents: the sortable list or, given ?player=ID, one player's statistics and ranges."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.blocks import empty_state, figures, heading, note, notice
from theread.dashboard.downloads import export_button
from theread.dashboard.filter_bar import filter_bar, require_hands, set_filters
from theread.dashboard.links import go, page_url
from theread.dashboard.player_range import player_range
from theread.dashboard.player_stats import behind, stat_columns, tile
from theread.dashboard.stat_table import stat_table
from theread.dashboard.who_is_who import who_is_who_button, who_is_who_page
from theread.reports.filters import Filters
from theread.reports.players import player_table

TILES = ("vpip", "pfr", "three_bet", "fold_to_three_bet", "c_bet", "wtsd", "af", "bb_per_100")


def listing(db: Engine, filters: Filters) -> tuple[pd.DataFrame, dict[str, Any]]:
    table = player_table(db, filters)
    stats, settings = stat_columns(table, ["vpip", "pfr", "three_bet", "af", "bb_per_100"])
    source = table["site"].where(~table["simulated"].astype(bool), "Simulated")
    source = source.where(~table["pool"].astype(bool), "Pool · " + source.astype(str))
    who = pd.DataFrame(
        {"id": table["id"].astype(str), "Player": table["name"], "Site": source, "Hands": table["hands"]}
    )
    settings |= {"id": None, "Player": {"pinned": True, "width": 170}, "Site": {"width": 125}}
    return pd.concat([who, stats], axis=1), settings | {"Hands": st.column_config.NumberColumn(format="localized")}


def show_list() -> None:
    filters = filter_bar()
    table, settings = data.report(listing, filters)
    if table.empty:
        empty_state("No players pass these filters", "Loosen a filter, or press Clear.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Opponents", f"{len(table):,} found. Click a heading to sort, or a row for that player's ranges.")
        who_is_who_button()
        export_button(filters, ["players"])
    event = st.dataframe(
        table, hide_index=True, column_config=settings, height=min(35 * len(table) + 38, 528), placeholder="–",
        on_select="rerun", selection_mode="single-cell",
    )  # fmt: skip
    if cells := event["selection"]["cells"]:
        go("opponents", player=table["id"].iloc[cells[0][0]])


def show_player(player: int) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    filters = replace(filter_bar(for_one_player=True), player=player)
    rows = data.report(player_table, filters).to_dict("records")
    with bar:
        if st.button("Opponents", icon=":material/arrow_back:"):
            go("opponents")
        unseen: dict[Any, Any] = {"name": names[player], "site": "", "hands": 0, "simulated": False, "pool": False}
        who = rows[0] if rows else unseen
        tags = ["Simulated"] * who["simulated"] + ["Pool of anonymous seats"] * who["pool"]
        site = "" if who["simulated"] or not who["site"] else f" on {who['site']}"
        heading(
            who["name"], f"{who['hands']:,} {'seat' if who['pool'] else 'hand'}{'s' * (who['hands'] != 1)}{site}", tags
        )
        if st.button("See these hands", icon=":material/playing_cards:"):
            set_filters(player=player)
            go("hands")
        if st.button("Results", icon=":material/monitoring:"):
            set_filters(player=player)
            go("overview")
        export_button(filters, ["seats", "decisions", "players"])
    if rows:
        figures((*tile(rows[0], name), behind(filters, name)) for name in TILES)
    else:
        notice("None of this player's hands pass these filters.")
    player_range(filters)
    note("Under each statistic: its 95% interval and, in brackets, the size of its sample. Click one for its hands.")
    if rows and st.toggle("Every statistic by position, beside the pool", key="all statistics"):
        stat_table(filters)


names = require_hands().players
wanted = st.query_params.get("player", "")[:20]
if st.query_params.get("view") == "who":
    who_is_who_page()
elif not wanted:
    show_list()
elif wanted.isdecimal() and int(wanted) in names:
    show_player(int(wanted))
else:
    advice = "Their hands may have been withdrawn, or the link may be from another database."
    empty_state("That player is not here", advice, ("See all opponents", page_url("opponents")))
