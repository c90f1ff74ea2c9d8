"""Import: bring hands in, see what was refused, and take an import back."""

import pandas as pd
import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.blocks import figures, heading, notice, section
from theread.dashboard.downloads import backup_button
from theread.dashboard.import_history import import_history
from theread.dashboard.import_sources import import_sources
from theread.dashboard.links import go
from theread.dashboard.who_is_who import ask_whose_hand
from theread.reports.hands import log_position
from theread.reports.imports import unread_count

MOST_REFUSALS = 5000  # rows in the table


def show_outcome(outcome: jobs.Outcome) -> None:
    report = outcome.report
    if report is None:
        notice(outcome.message, "bad")
    elif outcome.command == "replay":
        notice(f"Read {report['decisions']:,} decisions in {report['hands']:,} hands.", "good")
    elif outcome.command == "withdraw":
        notice(f"The import is withdrawn. Hands removed: {report['removed']:,}.", "good")
    elif outcome.command == "import":
        refused = report["refused"]
        figures(
            [
                ("Imported", f"{report['imported']:,}", "new hands"),
                ("Duplicates", f"{report['duplicates']:,}", "already here"),
                ("Skipped", f"{report['skipped']:,}", "cancelled hands"),
                ("Refused", f"{len(refused):,}", "listed below" if refused else "all was understood"),
            ]
        )
        if refused:
            rows = [(outcome.own_names(r["file"]), r["line"] or None, r["reason"]) for r in refused[:MOST_REFUSALS]]
            cut = f" These are the first {MOST_REFUSALS:,}." * (len(refused) > MOST_REFUSALS)
            section("Refused", f"Every other hand went in.{cut}")
            table = pd.DataFrame(rows, columns=["File", "Line", "Reason"]).astype({"Line": "Int64"})
            st.dataframe(table, hide_index=True, placeholder="", column_config={"Line": {"width": 60}})
        if report["imported"] and st.button("See the results", icon=":material/arrow_forward:"):
            go("overview")


heading("Import", "Files are recognised by their content, and nothing leaves this computer.")
with st.container():  # holds its place, so that the tabs below keep their state when a job appears
    jobs.job_panel(show_outcome)
    if not jobs.busy():
        ask_whose_hand()
left, right = st.columns([5, 6], gap="large")
with left:
    import_sources()
    if (unread := unread_count(data.database())) and not jobs.busy():
        notice(f"Hands with no stored ranges and equity yet: {unread:,}. The replayer works without them.")
        st.button("Read them now", on_click=jobs.start, args=("Reading hands", ["replay", "--json"]))
with right:
    import_history()
    if log_position(data.database()):
        backup_button()
