"""Tournaments: the record over many, one of them, and the ranges for push or fold."""

import streamlit as st

from theread.dashboard.views.tournaments import event, results
from theread.dashboard.views.tournaments.push_fold import show_push_fold
from theread.dashboard.widgets.blocks import switch

RESULTS, PUSH_FOLD = "results", "pushfold"
VIEWS = {RESULTS: "Results", PUSH_FOLD: "Push or fold"}


def chosen_view() -> str:
    """The address holds the view, so that a link or a reload opens it."""

    def switched() -> None:
        st.query_params.from_dict({"view": st.session_state[key]})

    view = asked if (asked := st.query_params.get("view", "")) in VIEWS else RESULTS
    key = f"tournaments view {view}"
    st.session_state.pop(key, None)
    return switch("View", VIEWS, view, key=key, on_change=switched)


if "event" in st.query_params:
    event.show(st.query_params.get("site", ""), st.query_params["event"], st.query_params.get("edit", ""))
elif chosen_view() == PUSH_FOLD:
    show_push_fold()
else:
    results.show()
