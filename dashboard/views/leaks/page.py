"""Leaks: a player's habits, every mistake, and their play before the flop beside the baseline."""

import streamlit as st
from sqlalchemy import Engine

from theread.audit.report import given_filters
from theread.dashboard import data, jobs
from theread.dashboard.data import current_filters
from theread.dashboard.links import page_url
from theread.dashboard.views.leaks import habits, mistakes, preflop, regressions
from theread.dashboard.widgets.blocks import empty_state, heading, notice, toolbar, view_switch
from theread.dashboard.widgets.filters import filter_bar, mention_blend
from theread.dashboard.widgets.people import hero_notices
from theread.grading.grades import count_valued
from theread.hands.filters import Filters, choices
from theread.leaks import words
from theread.leaks.report import answered_leaks, next_sample, played_leaks
from theread.leaks.words import LeakReport

HABITS, MISTAKES, PREFLOP, TRAIN = "habits", "mistakes", "preflop", "train"
VIEWS = {HABITS: "Habits", MISTAKES: "Mistakes", PREFLOP: "Preflop", TRAIN: "Train answers"}


def valued_leaks(db: Engine, filters: Filters, valued: int) -> LeakReport | None:
    """Grading adds rows but no event, so the count of graded hands is part of the cache's key."""
    return played_leaks(db, filters)


def offer_more(report: LeakReport, filters: Filters) -> None:
    done, wanted = report["hands"], next_sample(report)
    if wanted > done:
        st.button(
            f"Grade {wanted - done:,} {'more ' * bool(done)}hands", type="secondary" if done else "primary",
            icon=":material/play_arrow:", disabled=jobs.busy(), on_click=jobs.start,
            args=("Grading decisions", ["leaks", "--json", f"--hands={wanted}", *jobs.options(given_filters(filters))]),
        )  # fmt: skip


def show_nothing(report: LeakReport) -> None:
    if report["source"] == "train":
        empty_state(
            "No answers to go by yet", "Your habits show here as you answer spots.", ("Train", page_url("train"))
        )
    elif report["available"]:
        empty_state("No hands are graded yet", "Grading takes about half a minute for each 1,000 cash hands.")
    else:
        empty_state("No hands to grade", "Only no-limit hold'em counts, and only where the player's cards are known.")


has_player = bool(data.report(choices).heroes) or current_filters().player is not None
view = view_switch("leaks", VIEWS, HABITS if has_player else TRAIN)
chosen = Filters() if view == TRAIN else filter_bar(no_player="The hero")
if view != TRAIN:
    mention_blend(chosen)
if view != TRAIN and chosen.player is None:
    hero_notices()
found = (
    data.report(answered_leaks) if view == TRAIN else data.report(valued_leaks, chosen, count_valued(data.database()))
)
if found is None:
    empty_state("Whose decisions?", "These hands have no hero. Choose a player above.")
    st.stop()
with toolbar():
    heading("What should I change?", words.scope(found), ["Simulated"] * found["simulated"])
    offer_more(found, chosen)
with st.container():
    jobs.job_panel("leaks")
for warning in found["warnings"] * (view != MISTAKES):
    notice(warning)
if not found["n"]:
    show_nothing(found)
elif view == MISTAKES:
    mistakes.show(chosen)
elif view == PREFLOP:
    preflop.show(chosen)
else:
    if found["loss"]:
        habits.show(found)
    regressions.show(found)
