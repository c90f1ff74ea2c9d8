"""A player's range by position and action."""

import streamlit as st

from theread.dashboard import data
from theread.dashboard.blocks import empty_state, note, section
from theread.dashboard.filter_bar import set_filters
from theread.dashboard.range_grid import bars_html, grid_html
from theread.poker.hand import STREETS
from theread.poker.positions import POSITIONS
from theread.reports.filters import Filters
from theread.reports.ranges import category_shares, grid, likeliest_combos, player_ranges

FEWEST = 10  # hands, below which the grid carries a warning


def player_range(filters: Filters) -> None:
    """For `filters.player`. Choosing a position here changes the shared filter."""
    controls, picture, bars = st.columns([3.2, 4.4, 4], gap="large")
    with controls:
        position = st.session_state.position = filters.position or "All"
        st.pills("Position", ["All", *POSITIONS], required=True, wrap=True, key="position", on_change=_move)
        street = st.segmented_control("Street", STREETS, default=STREETS[0], required=True, format_func=str.title)
    size, found = data.report(player_ranges, filters)
    lines = {entry.line: entry for entry in found if entry.street == street}
    if not lines:
        with picture:
            empty_state("No hold'em decisions here", "Choose another position or street, or loosen the filters.")
        return
    with controls:
        line = st.pills(
            "Action", list(lines), default=next(iter(lines)), required=True, key=f"line {list(lines)}", wrap=True,

            format_func=lambda name: f"{name.capitalize()} · {lines[name].hands:,}",
        )  # fmt: skip
        note(f"Counts are from a seeded sample of {size:,} of this player's hold'em hands.")
    entry = lines[line or next(iter(lines))]
    picture.html(grid_html(grid(entry.weights), entry.shown, "Seen in these hands"))
    with bars:
        where = "any position" if position == "All" else f"the {position}"
        section(f"{entry.line.capitalize()}, {entry.street}, from {where}")
        few = " That is too few to lean on." * (entry.hands < FEWEST)
        note(f"The model's mean read over {entry.hands:,} of the {size:,} sampled hands.{few}")
        st.html(bars_html(category_shares(entry.weights)))
        note(f"90% of it lies in {likeliest_combos(entry.weights):,} combos.")
        note(f"Cards are known in {entry.shown.total():,} of them. Hands seen only at showdown lean strong.")
        if data.model().name.startswith("classic"):
            note("The classic model reads all players alike, so only the counts and the dots are this player's own.")


def _move() -> None:
    set_filters(position=None if st.session_state.position == "All" else st.session_state.position)
