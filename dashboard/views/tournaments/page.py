"""Tournaments: the record over many, and one of them."""

import streamlit as st

from theread.dashboard.views.tournaments import event, results

if "event" in st.query_params:
    event.show(st.query_params.get("site", ""), st.query_params["event"], st.query_params.get("edit", ""))
else:
    results.show()
