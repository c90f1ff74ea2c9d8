"""Starts the dashboard on loopback, with everything in Streamlit that reaches outward turned off."""

import os
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from theread.dashboard.theme import STREAMLIT_THEME

HOST = "127.0.0.1"
SETTINGS: dict[str, object] = {
    "server.address": HOST,
    "server.allowedHosts": [HOST, "localhost"],  # or a web page could rebind its own name to this machine
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.baseUrlPath": "",
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 1000,  # megabytes a file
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


def serve(database: str | None, port: int, open_browser: bool) -> int:
    """Run the dashboard in this process until it is stopped, and return an exit status."""
    if _answers(port):
        print(f"Port {port} is in use, perhaps by another dashboard. Choose another with --port.", file=sys.stderr)
        return 2
    from streamlit import net_util
    from streamlit.web import bootstrap

    if database:
        os.environ["THEREAD_DB"] = database
    # Whatever its settings, Streamlit asks a public service for this machine's address when it sees a foreign Origin.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    options = {**SETTINGS, **STREAMLIT_THEME, "server.port": port}
    flags = {name.replace(".", "_"): value for name, value in options.items()}
    bootstrap.load_config_options(flags)
    threading.Thread(target=_announce, args=(port, open_browser), daemon=True).start()
    bootstrap.run(str(Path(__file__).with_name("app.py")), False, [], flags)
    return 0


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((HOST, port)) == 0


def _announce(port: int, open_browser: bool) -> None:
    while not _answers(port):
        time.sleep(0.1)
    address = f"http://{HOST}:{port}"
    print(f"The Read is at {address} (Ctrl-C stops it)", flush=True)
    if open_browser:
        webbrowser.open(address)
