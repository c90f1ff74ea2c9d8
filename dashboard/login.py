"""The password that guards the dashboard, if THEREAD_PASSWORD sets one."""

import os
import threading
import time
from hmac import compare_digest

import streamlit as st

from theread.dashboard.launch import PASSWORD

_GUESSING = threading.Lock()  # one guess a second, however many tabs are open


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
