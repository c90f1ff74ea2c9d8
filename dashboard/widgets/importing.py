"""The three ways to bring hands in."""

from pathlib import Path

import streamlit as st

from theread.dashboard import jobs
from theread.dashboard.links import go
from theread.dashboard.widgets.blocks import note, notice

state = st.session_state


def import_sources() -> None:
    sources = {"Folder": _from_folder, "Upload": _from_upload, "Paste": _from_paste}
    for tab, source in zip(st.tabs(list(sources)), sources.values(), strict=True):
        with tab:
            source()
    st.checkbox("Read ranges and equity straight after importing", True, key="read_now", persist_state="session")


def later() -> list[str]:
    """Give the option that leaves ranges and equity for later, if the user has asked for that."""
    return [] if state.get("read_now", True) else ["--no-replay"]


def _start(label: str, files: list[tuple[str, bytes]], path: str = "") -> None:
    arguments = ["import", "--json", "--brief", f"--label={label}", *later(), *[path] * bool(path)]
    jobs.start(f"Importing {label}", arguments, files)
    state.imports_started = state.get("imports_started", 0) + 1  # New keys empty the inputs.
    go("imports")


def _from_upload() -> None:
    key = f"upload {state.get('imports_started')}"
    uploads = st.file_uploader("Hand histories, summaries or zip archives", accept_multiple_files=True, key=key)
    if st.button("Import files", type="primary", disabled=not uploads or jobs.busy()):
        label = uploads[0].name + f" and {len(uploads) - 1:,} more" * (len(uploads) > 1)
        _start(label, [(upload.name, upload.getvalue()) for upload in uploads])


def _from_paste() -> None:
    with st.form(f"paste {state.get('imports_started')}", border=False):
        text = st.text_area("One hand or many, as the history gives them", height=150)
        if st.form_submit_button("Import text", type="primary", disabled=jobs.busy()):
            if text.strip():
                _start("pasted text", [("pasted text", text.encode(errors="replace"))])
            notice("Paste a hand history first.")


def _from_folder() -> None:
    with st.form("folder", border=False):
        typed = st.text_input("A folder, file or zip archive on this computer", placeholder="~/Documents/HandHistory")
        note("Subfolders are included, and no file is changed.")
        if st.form_submit_button("Import path", type="primary", disabled=jobs.busy()):
            typed = typed.strip().strip("\"'")  # Windows adds quotes to a copied path.
            try:
                path = Path(typed).expanduser().resolve(strict=True)
            except (OSError, RuntimeError, ValueError):
                notice(f"Nothing can be opened at {typed[:300]}. Check the path.", "bad")
                return
            if typed:
                _start(str(path), [], str(path))
            notice("Type a path first.")
