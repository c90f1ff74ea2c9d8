"""One tournament: its result, the stack hand by hand, and the hands that decided it."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import back_button, hand_url, page_url
from theread.dashboard.theme import AMBER, GREEN
from theread.dashboard.views.tournaments import forms
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    heading,
    list_html,
    minus,
    note,
    page_of,
    section,
    switch,
    tone_of,
    toolbar,
)
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.charts import hover_rule, show_chart
from theread.poker.words import spell_time
from theread.tournaments import words
from theread.tournaments.course import Course, Step, course
from theread.tournaments.stored import tournament

ROWS = 25
DECIDING, ALL_INS, EVERY = "The hands that decided it", "All-ins", "Every hand"


def show(site: str, number: str, edit: str) -> None:
    if (event := data.report(tournament, site, number)) is None:
        advice = "Its files may have been withdrawn."
        return empty_state("That tournament is not stored", advice, ("All tournaments", page_url("tournaments")))
    with toolbar():
        back_button("tournaments")
        about = (f"{event.site} #{event.number}", event.kind, spell_time(event.started_at, event.local_time))
        heading(words.title(event), " · ".join(filter(None, about)), ["Simulated"] * event.simulated)
    figures([(label, minus(value), detail) for label, value, detail in words.figures(event)])
    note(" ".join([f"Prizes: {words.prizes(event)}.", *words.doubts(event)]))
    forms.editors(event, edit)
    played = data.report(course, event.site, event.number)
    if played.steps:
        section("Stack", words.luck(played))
        show_chart(_stack_chart(played), 280)
        _hands(played)
    else:
        note("None of your hands from this tournament is stored.")
    if played.left_out:
        note(words.left_out(played))


def _stack_chart(played: Course) -> Any:
    frame = pd.DataFrame(
        {
            "Hand": at, "Stack": step.stack / step.big_blind, "Chips": words.chips(step.stack),
            "Big blind": words.chips(step.big_blind), "Cards": step.cards, "Won": step.net / step.big_blind,
            "all_in": step.luck is not None, "Number": step.nth,
        }
        for at, step in played.points
    )  # fmt: skip
    axis = alt.Axis(format=",d", tickMinStep=1, tickCount=10)
    scale = alt.Scale(nice=False, zero=False)
    base = alt.Chart(frame).encode(x=alt.X("Hand:Q", title="Hand. A dot marks an all-in.", scale=scale, axis=axis))
    stack = base.encode(y=alt.Y("Stack:Q", title="Big blinds"))
    tips: list[Any] = [alt.Tooltip("Number:Q", title="Hand"), "Cards:N", "Chips:N", "Big blind:N"]
    tips += [alt.Tooltip(f"{name}:Q", title=f"{name}, bb", format=",.1f") for name in ("Stack", "Won")]
    return alt.layer(
        stack.mark_line(color=GREEN, strokeWidth=2.2),
        stack.transform_filter(alt.datum.all_in).mark_circle(color=AMBER, size=60, opacity=1),
        hover_rule(base, "Hand", tips),
    )


def _hands(played: Course) -> None:
    bar = toolbar()
    with bar:
        view = switch("Hands", (DECIDING, ALL_INS, EVERY), key="tournament hands")
        if view == DECIDING:
            note("These moved the largest share of your stack, or the most chips. Click one to replay it.")
    steps = {DECIDING: played.deciding, ALL_INS: played.all_ins, EVERY: played.steps}[view]
    st.html(_steps_html(steps[page_of(len(steps), ROWS, f"tournament {view}", bar)]))


def _steps_html(steps: Sequence[Step]) -> str:
    titles = ["Hand", "Cards", "Board", "Big blind", "Stack, bb", "Won, chips", "Won, bb", "All-in luck, bb"]
    rows = []
    for step in steps:
        cells = [f"{step.nth:,}", cards_html(step.cards, small=True), cards_html(step.board, small=True)]
        cells += [words.chips(step.big_blind), f"{step.stack / step.big_blind:,.1f}"]
        cells += [minus(words.chips(step.net, signed=True))]
        cells += [f'<span class="{tone_of(step.net)}">{minus(f"{step.net / step.big_blind:+,.1f}")}</span>']
        cells += ["" if step.luck is None else minus(f"{step.luck / step.big_blind:+,.1f}")]
        rows.append((hand_url(step.hand), cells))
    return list_html(titles, rows, right=titles[3:], minor=("Board", "Big blind", "Won, chips"))
