"""Import: bring hands in, see what was refused, and take an import back."""

from pathlib import Path

import pandas as pd
import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.blocks import figures, heading, note, notice, section
from theread.dashboard.import_history import import_history
from theread.dashboard.links import go
from theread.reports.imports import unread_count

MOST_REFUSALS = 5000  # rows in the table
state = st.session_state


def start_import(label: str, files: list[tuple[str, bytes]], path: str = "") -> None:
    later = [] if state.read_now else ["--no-replay"]
    jobs.start(f"Importing {label}", ["import", "--json", f"--label={label}", *later, *[path] * bool(path)], files)
    state.imports_started = state.get("imports_started", 0) + 1  # new keys empty the inputs
    st.rerun()


def from_upload() -> None:
    key = f"upload {state.get('imports_started')}"
    uploads = st.file_uploader("Hand histories, or zip archives of them", accept_multiple_files=True, key=key)
    if st.button("Import files", type="primary", disabled=not uploads or jobs.busy()):
        label = uploads[0].name + f" and {len(uploads) - 1:,} more" * (len(uploads) > 1)
        start_import(label, [(upload.name, upload.getvalue()) for upload in uploads])


def from_paste() -> None:
    with st.form(f"paste {state.get('imports_started')}", border=False):
        text = st.text_area("One hand or many, as the history gives them", height=150)
        if st.form_submit_button("Import text", type="primary", disabled=jobs.busy()):
            if text.strip():
                start_import("pasted text", [("pasted text", text.encode(errors="replace"))])
            notice("Paste a hand history first.")


def from_folder() -> None:
    with st.form("folder", border=False):
        typed = st.text_input("A folder, file or zip archive on this computer", placeholder="~/Documents/HandHistory")
        note("The quickest way for a large collection. Subfolders are included, and no file is changed.")
        if st.form_submit_button("Import path", type="primary", disabled=jobs.busy()):
            typed = typed.strip().strip("\"'")  # Windows adds quotes to a copied path
            try:
                path = Path(typed).expanduser().resolve(strict=True)
            except (OSError, RuntimeError, ValueError):
                notice(f"Nothing can be opened at {typed[:300]}. Check the path.", "bad")
                return
            if typed:
                start_import(str(path), [], str(path))
            notice("Type a path first.")


def show_outcome(outcome: jobs.Outcome) -> None:
    report = outcome.report
    if report is None:
        notice(outcome.message, "bad")
    elif outcome.command == "replay":
        notice(f"Read {report['decisions']:,} decisions in {report['hands']:,} hands.", "good")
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
        if report["imported"] and st.button("See the hands", icon=":material/arrow_forward:"):
            go("hands")


heading("Import", "Files are recognised by their content, and nothing leaves this computer.")
with st.container():  # holds its place, so that the tabs below keep their state when a job appears
    jobs.job_panel(show_outcome)
left, right = st.columns([5, 6], gap="large")
with left:
    for tab, source in zip(st.tabs(["Upload", "Paste", "Folder"]), (from_upload, from_paste, from_folder), strict=True):
        with tab:
            source()
    st.checkbox("Read ranges and equity straight after importing", True, key="read_now", persist_state="session")
    if (unread := unread_count(data.database())) and not jobs.busy():
        notice(f"Hands with no stored ranges and equity yet: {unread:,}. The replayer works without them.")
        st.button("Read them now", on_click=jobs.start, args=("Reading hands", ["replay", "--json"]))
with right:
    import_history()
