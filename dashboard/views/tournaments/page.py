"""Tournaments: the record over many, one of them, and the ranges for push or fold."""

import streamlit as st

from theread.dashboard.views.tournaments import event, results
from theread.dashboard.views.tournaments.push_fold import show_push_fold
from theread.dashboard.widgets.blocks import view_switch

RESULTS, PUSH_FOLD = "results", "pushfold"
VIEWS = {RESULTS: "Results", PUSH_FOLD: "Push or fold"}


if "event" in st.query_params:
    event.show(st.query_params.get("site", ""), st.query_params["event"], st.query_params.get("edit", ""))
elif view_switch("tournaments", VIEWS, RESULTS) == PUSH_FOLD:
    show_push_fold()
else:
    results.show()
