"""The row of links that says what to look at next."""

from html import escape

import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.links import hand_url, page_url, player_url
from theread.dashboard.widgets.blocks import name_html
from theread.grading.grades import count_valued
from theread.next_steps import NextStep, leak_steps, next_steps

_PAGES = {
    "fit": page_url("imports"),
    "leaks": page_url("leaks"),
    "mistakes": page_url("leaks", view="mistakes"),
    "tournaments": page_url("tournaments"),
    "pool": page_url("spots", who="pool", view="scan"),
}


def show_next_steps() -> None:
    leaks = data.report_on_hands(_kept_leaks, count_valued(data.database()))
    cards = "".join(
        f'<a class="tr-panel" href="{escape(_url(step))}"><b>{name_html(step.title)}</b>{escape(step.why)}</a>'
        for step in data.report(next_steps, leaks)
    )
    if cards:
        st.html(f'<div class="tr-heading minor"><h2>What to look at next</h2></div><div class="tr-next">{cards}</div>')


def prepare_next_steps() -> None:
    """Work out the shared answers before a page asks. That loads the fit, which takes a second where it is large."""
    db = data.database()
    data.report(next_steps, _kept_leaks(db, count_valued(db)))


def _kept_leaks(db: Engine, valued: int) -> tuple[NextStep, ...]:
    """Another visit shares the answer until the log grows, and this one keeps it through Train's answers too."""
    return data.report(_leaks, valued)


def _leaks(db: Engine, valued: int) -> tuple[NextStep, ...]:
    """Grading adds rows but no event, so the count of graded hands is part of the cache's key."""
    return tuple(leak_steps(db))


def _url(step: NextStep) -> str:
    if step.kind == "player":
        return player_url(int(step.subject))
    return hand_url(step.subject) if step.kind == "hand" else _PAGES[step.kind]
