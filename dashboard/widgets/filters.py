"""The bar of filters that every page about stored hands begins with."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from theread.dashboard import data
from theread.dashboard.data import current_filters, set_filters
from theread.dashboard.links import page_url, unset_url
from theread.dashboard.widgets.blocks import empty_state, menu, name_html, note, notice, shortlist, toolbar
from theread.hands.filter_words import filter_labels
from theread.hands.filters import Choices, Filters, blend_notice, choices, holding
from theread.poker.games import game_name

_IN_BAR = ("player", "position", "tournament", "game", "stake", "since", "until")


def filter_bar(for_one_player: bool = False, no_player: str = "Anyone", with_position: bool = True) -> Filters:
    """Show every filter in force, as a control or as a chip. A page about one player has no choice of player."""
    present, filters = require_hands(), current_filters()
    with toolbar("bottom", "filters-bar"):
        if not for_one_player:
            _choose("player", "Player", present.players, no_player)
        if with_position:
            _choose("position", "Position", {name: name for name in present.positions})
        if len(present.tournaments) > 1 or filters.tournament is not None:
            _choose("tournament", "Cash or tournaments", {False: "Cash games", True: "Tournaments"}, "Both")
        if len(present.games) > 1 or filters.game is not None:
            _choose("game", "Game", {key: game_name(key) for key in present.games})
        _choose("stake", "Stake", {name: name for name in present.stakes})
        for name, label in (("since", "From"), ("until", "To")):
            st.date_input(
                label, None, date(1970, 1, 1), date(2100, 1, 1), format="YYYY-MM-DD", width=140, **_bound_to(name)
            )
        more = st.popover("More", icon=":material/tune:", key="more filters", on_change="rerun")
        if more.open:  # A widget in a closed popover never hears of a change, and would send its old value back.
            with more:
                _more(present)
        st.button("Clear", on_click=_clear, disabled=filters == Filters())
    _chips(filters, present.players)
    if st.session_state.pop("broken_link", False):
        notice("The filters in that link could not be read, so they were not applied.", "bad")
    try:
        holding(filters.cards)
    except ValueError as error:
        notice(f"The hole cards under More cannot be used: {error}", "bad")
        st.stop()
    return filters


def mention_blend(filters: Filters, everyone: bool = False) -> None:
    """A page that sums hands calls this. They are those of the filters' player or the hero, or else everyone's."""
    if blend := data.report(blend_notice, filters if everyone else replace(filters, seated=True)):
        notice(f"{blend} The filter above can part them.")


def require_hands() -> Choices:
    """End the page with advice if the database is empty."""
    present = data.report(choices)
    if not present.games:
        advice = "Import your hand histories to see what each opponent held. To look round first, run: theread demo"
        empty_state("No hands yet", advice, ("Import hands", page_url("imports")))
        st.stop()
    return present


def _more(present: Choices) -> None:
    left, right = st.columns(2, width=480)
    with left:
        _blinds("min_pot", "Pot from (bb)")
        _blinds("min_stack", "Stack from (bb)")
        _choose("opponent", "Opponent", present.players)
        _choose("site", "Site", {site: site or "No site" for site in present.sites})
        _choose("table_size", "Table size", {size: f"{size} seats" for size in present.table_sizes})
    with right:
        _blinds("max_pot", "Pot up to (bb)")
        _blinds("max_stack", "Stack up to (bb)")
        _choose("pot_type", "Pot type", {name: name for name in present.pot_types})
        st.text_input("Hole cards", None, placeholder="TT+, AQs or AhKh", **_bound_to("cards"))
    _choose("tag", "Tag", {tag: tag for tag in present.tags})
    note("Position, stack and cards are the chosen player's, or else the hero's.")


def _choose(name: str, label: str, options: Mapping[Any, str], placeholder: str = "Any") -> None:
    value = getattr(current_filters(), name)
    if value is not None and value not in options:  # Its hands were withdrawn, yet it still filters.
        options = {value: "No longer stored", **options}
    bound = _bound_to(name)
    offered = shortlist(options, bound["key"], f"Find {label.lower()}")
    # The default, fuzzy search scores and sorts every option at each key, and buries a short name among long ones.
    menu(label, offered, index=None, placeholder=placeholder, filter_mode="contains", **bound)


def _blinds(name: str, label: str) -> None:
    st.number_input(label, value=None, step=10.0, format="%g", placeholder="Any", **_bound_to(name))


def _bound_to(name: str) -> dict[str, Any]:
    """Return the arguments that make a widget show one of the filters and change it."""
    key = f"filter {name}"
    st.session_state[key] = getattr(current_filters(), name)

    def changed() -> None:
        value = st.session_state[key]
        set_filters(**{name: None if name == "cards" and not value else value})

    return {"key": key, "on_change": changed}


def _clear() -> None:
    st.session_state.pop("linked_filters", None)
    st.session_state.filters = Filters()


def _chips(filters: Filters, names: Mapping[int, str]) -> None:
    """Draw each filter that has no control in the bar as a chip, which a click removes."""
    drawn = "".join(
        f'<a class="tr-tag good" href="{unset_url(name)}" title="Remove this filter">{name_html(text)} ✕</a>'
        for name, text in filter_labels(filters, names).items()
        if name not in _IN_BAR
    )
    with st.container():  # It holds its place, so that the widgets below keep their state when a chip comes or goes.
        if drawn:
            st.html(f'<div class="tr-chips">{drawn}</div>')
