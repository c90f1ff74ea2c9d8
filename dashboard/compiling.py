"""Compiling the kernels in the background from the dashboard's start, and saying so on every page while it lasts."""

import atexit
import subprocess
import sys
import threading

import streamlit as st

from theread.dashboard.jobs import in_utf8
from theread.dashboard.widgets.blocks import note

_UNDER_WAY: list[str] = []  # The child has had to compile these features, and is not done yet.


def start() -> None:
    command = [sys.executable, "-P", "-m", "theread.warm_up"]
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8", env=in_utf8())
    atexit.register(child.terminate)

    def follow() -> None:
        for line in child.stdout or ():
            _UNDER_WAY.append(line.strip())
        child.wait()
        _UNDER_WAY.clear()

    threading.Thread(target=follow, daemon=True).start()


def show() -> None:
    """It has no timer. A rerun that one starts just as a key is pressed can deliver that press a second time."""
    for feature in _UNDER_WAY[-1:]:
        with st.bottom:
            note(
                f"The Read is compiling its code in the background, now for {feature}. This happens once and takes "
                "a few minutes. Until then, a page that needs that code waits for it."
            )
