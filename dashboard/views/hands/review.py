"""Grades on the Hands page: the marks in the list and on a hand's actions, and the review of a whole hand."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import page_url, setting_url
from theread.dashboard.widgets.blocks import note, tag_html
from theread.leaks.mistakes import Mark, reviewed_seat, stored_marks

_TONES = {"mistake": "bad", "inaccuracy": "warn", "fine": "good"}
_SIGNS = {"mistake": "??", "inaccuracy": "?"}


class OpenedFrom(NamedTuple):
    """This is the list whose link opened a hand with its grade."""

    url: str
    decisions: list[tuple[str, int]]  # Each is a hand's id and a decision's index.


def graded_url(hand_id: str, decision: int) -> str:
    """The replayer opens just before the decision, from the actor's seat and with its grade on."""
    return page_url("hands", hand=hand_id, decision=decision, grade=1)


def seat_marks(hand_id: str, seat: int) -> list[Mark]:
    """A seat with no stored grades gets them on the spot, if its review is asked for."""
    stored = stored_marks(data.database(), [hand_id]).get(hand_id, {}).get(seat, [])
    return stored or (data.report(reviewed_seat, hand_id, seat) if st.session_state.get("review") else [])


def show_review(marks: Sequence[Mark], steps: Mapping[int, int]) -> None:
    """``steps`` leads from a decision's index to the replayer's step just before it."""
    tip = "Grade every decision of this seat at once, the later ones included."
    if not st.toggle("Review the hand", key="review", persist_state="session", help=tip):
        return
    if not marks:
        return note("This seat has no decision that can be graded.")
    rows = "".join(
        f'<a href="{escape(setting_url("step", steps[mark.place]))}"><em>{mark.street.title()}</em>'
        f"<span>{mark.played}</span>{verdict_html(mark)}"
        + f"<small>{escape(mark.better[0].upper() + mark.better[1:])}</small>" * mark.is_fault
        + "</a>"
        for mark in marks
    )
    st.html(f'<div class="tr-panel tr-review">{rows}</div>')


def verdict_html(mark: Mark) -> str:
    return tag_html(mark.verdict, _TONES.get(mark.verdict, ""))


def sign_html(mark: Mark | None) -> str:
    if not (mark and mark.is_fault):
        return ""
    said = escape(str(mark))
    return f'<i class="tr-tag {_TONES[mark.verdict]}" title="{said}" aria-label="{said}">{_SIGNS[mark.verdict]}</i>'


def worst_html(marks: Sequence[Mark]) -> str:
    """Sum up one seat's grades in a hand, for a list."""
    if not (faults := [mark for mark in marks if mark.is_fault]):
        return "<small>fine</small>" * bool(marks)
    worst = max(faults, key=lambda mark: (mark.verdict == "mistake", mark.loss))
    tip = escape("\n".join(f"{mark.street.title()}: {mark}" for mark in faults))
    return f'<span title="{tip}">{verdict_html(worst)} <small>{sum(mark.loss for mark in faults):.2f} bb</small></span>'
