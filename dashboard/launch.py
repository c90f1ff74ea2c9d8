"""Serves the dashboard, on loopback or behind a password, with all that reaches outward in Streamlit turned off."""

import gc
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Sequence
from hmac import compare_digest
from pathlib import Path

import streamlit as st
from streamlit import net_util
from streamlit.web import bootstrap

from theread.dashboard import compiling, jobs
from theread.dashboard.theme import STREAMLIT_THEME

HOST = "127.0.0.1"
PASSWORD, SHORTEST_PASSWORD = "THEREAD_PASSWORD", 12
SETTINGS: dict[str, object] = {
    "server.address": HOST,
    "server.allowedHosts": [HOST, "localhost"],  # Otherwise a web page could rebind its own name to this machine.
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.baseUrlPath": "",
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 1000,  # Each file may have this many megabytes.
    "browser.serverAddress": HOST,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.magicEnabled": False,
}
_GUESSING = threading.Lock()  # It allows one guess a second, however many tabs are open.


def serve(
    database: str | None,
    port: int,
    open_browser: bool,
    listen: str = HOST,
    job: tuple[str, Sequence[str]] | None = None,
) -> int:
    """Run the dashboard in this process until it is stopped, and return an exit status. The job starts beside it."""
    if listen != HOST and len(os.environ.get(PASSWORD, "")) < SHORTEST_PASSWORD:
        print(f"--listen needs a login: set {PASSWORD} to at least {SHORTEST_PASSWORD} characters.", file=sys.stderr)
        return 2
    host = HOST if listen == "0.0.0.0" else listen
    if _answers(host, port):
        print(f"Port {port} is in use, perhaps by another dashboard. Choose another with --port.", file=sys.stderr)
        return 2
    if database:
        os.environ["THEREAD_DB"] = database
    # Whatever its settings, Streamlit asks a public service for this machine's address when it sees a foreign Origin.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    options = {**SETTINGS, **STREAMLIT_THEME, "server.port": port}
    if listen != HOST:  # The names that reach it are not known, so the login guards it instead.
        options |= {"server.address": listen, "server.allowedHosts": ["*"], "browser.serverAddress": host}
    flags = {name.replace(".", "_"): value for name, value in options.items()}
    bootstrap.load_config_options(flags)
    compiling.start()
    if job:
        jobs.start(*job)
    from theread.dashboard import first_visit  # It is slow to load, and a wrong call need not wait for it.

    gc.freeze()  # Streamlit looks for garbage after every click, and would go through all the libraries each time.
    threading.Thread(target=_announce, args=(host, port, open_browser, first_visit.prepare), daemon=True).start()
    bootstrap.run(str(Path(__file__).with_name("app.py")), False, [], flags)
    return 0


def require_login() -> None:
    """Stop the script unless this tab has given the password."""
    if not (password := os.environ.get(PASSWORD)) or st.session_state.get("logged_in"):
        return
    with st.columns([1, 1, 1])[1], st.form("login"):
        typed = st.text_input("The Read's password", type="password")
        if st.form_submit_button("Log in", type="primary"):
            with _GUESSING:
                if compare_digest(os.fsencode(typed), os.fsencode(password)):
                    st.session_state["logged_in"] = True
                    st.rerun()
                time.sleep(1)
            st.error("That is not the password.")
    st.stop()


def _answers(host: str, port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((host, port)) == 0


def _announce(host: str, port: int, open_browser: bool, prepare: Callable[[], None]) -> None:
    while not _answers(host, port):
        time.sleep(0.1)
    threading.Thread(target=prepare, daemon=True).start()
    address = f"http://{host}:{port}"
    print(f"The Read is at {address} (Ctrl-C stops it)", flush=True)
    if open_browser:
        webbrowser.open(address)
