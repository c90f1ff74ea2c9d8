"""The replayer's account of one seat's range."""

from collections.abc import Sequence

import streamlit as st

from theread.dashboard import data
from theread.dashboard.blocks import empty_state, note
from theread.dashboard.range_grid import bars_html, grid_html
from theread.reports.ranges import category_shares, class_name, grid, likeliest_combos
from theread.reports.replayer import Frame, range_change


def range_panel(played: Sequence[Frame], focus: int, holding: str) -> None:
    """`holding` is marked on the grid, so give it only once it is face up."""
    change = range_change(played, focus)
    if change is None:
        empty_state("No ranges in this game", "Ranges are read in hold'em. Equity here is against random holdings.")
        return
    before, now, line = change
    names = {index: f"{seat.name} ({seat.position})" for index, seat in enumerate(played[-1].table.seats)}
    labels = {-1: "Follow the action"} | {index: f"Range of {name}" for index, name in names.items()}
    st.selectbox("Range of", list(labels), format_func=labels.__getitem__, key="focus", label_visibility="collapsed")
    did = f"{line.text}" if line else "has not acted"
    note(f"{names[focus]} {did} · 90% in {likeliest_combos(now):,} combos")
    held = class_name(holding)
    st.html(grid_html(grid(now), {held: 1} if held else None, "Held"))
    st.html(bars_html(category_shares(now), category_shares(before), ("Before", "Now")))
    note(f"The {data.model().name.partition('-')[0]} model's read, from the actions and the board alone.")
