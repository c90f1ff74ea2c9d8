"""Bot: its agreement with the stored hands, and its matches."""

import streamlit as st

from theread.dashboard import jobs
from theread.dashboard.blocks import heading, notice
from theread.dashboard.bot_agreement import agreement_tab
from theread.dashboard.bot_matches import matches_tab


def show_outcome(outcome: jobs.Outcome) -> None:
    report = outcome.report
    if outcome.command != "bot":
        return
    if report is None:
        notice(outcome.message, "bad")
        return
    if "bb_per_deal" in report:
        result = "{bb_per_deal:+.2f} bb a deal, 95% from {low:+.2f} to {high:+.2f}".format_map(report)
        notice(f"Against {report['against']}: {result}, over {report['deals']:,} deals.", "good")
    for layer, times in report["fallbacks"].items():
        notice(f"The {layer} layer failed at {times:,} decisions, where the layer below answered.")


heading("Bot", "Rules, a Q-net, a correction and mixing. It sees only its own seat, and plays only here.")
with st.container():  # holds its place, so that the tabs below keep their state when a job appears
    jobs.job_panel(show_outcome)
in_hands, in_matches = st.tabs(["In your hands", "Matches"])
with in_hands:
    agreement_tab()
with in_matches:
    matches_tab()
