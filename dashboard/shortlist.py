"""Choosing among thousands of players. A browser stalls on a select box that long, so the search is done here."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import streamlit as st

MOST = 500  # options in one select box


def shortlist(options: Mapping[Any, str], key: str, label: str = "Find a name", **looks: Any) -> Mapping[Any, str]:
    """For the select box with that key, whose present choice is kept. Draws a search field if there are too many."""
    if len(options) <= MOST:
        return options
    hint = f"Search all {len(options):,}"
    typed = st.text_input(label, key=f"find {key}", placeholder=hint, icon=":material/search:", **looks)
    wanted, chosen = typed.strip().casefold(), st.session_state.get(key)
    found = [option for option, text in options.items() if wanted in text.casefold()]
    if wanted:  # a short name must not be crowded out by longer ones that contain it
        found.sort(key=lambda option: not f"{options[option].casefold()} ".startswith(f"{wanted} "))
    kept = [*(chosen if isinstance(chosen, list) else [chosen]), *islice(found, MOST)]
    return {option: options[option] for option in kept if option in options}
