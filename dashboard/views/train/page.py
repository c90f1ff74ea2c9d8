"""Train: one spot at a time. The range, the equity and the values stay hidden until the user has chosen."""

from typing import Any, get_args

import streamlit as st

from theread.dashboard import data
from theread.dashboard.data import report_on_hands
from theread.dashboard.links import aim_of, aim_parameters, hand_url, page_url, setting_url
from theread.dashboard.widgets.blocks import empty_state, figures, heading, link_html, menu, note, toolbar
from theread.dashboard.widgets.cards import table_html
from theread.dashboard.widgets.ranges import show_range
from theread.dashboard.widgets.study import (
    choose_opponent,
    equities_html,
    learned,
    show_advice,
    show_verdict,
    story_html,
)
from theread.grading.aim import SEATS, SIDES
from theread.grading.answers import Answer, read_answers, settle_answer, shown_advice
from theread.grading.situation import Situation
from theread.grading.words import blinds, verb
from theread.poker.hand import STREETS
from theread.poker.unfinished import Choice
from theread.ranges.summaries import likeliest_combos
from theread.scratchpad import reads
from theread.scratchpad.editing import Draft
from theread.train.dealing import NoSpotError
from theread.train.opponents import UNKNOWN, acquaintance, opponent, own_hands
from theread.train.questions import Plan, Question, grade_answer, next_question
from theread.train.words import choices, prompt, scores, verdict

MENUS = {
    "spots": ("Spots", 125, {"": "Dealt", "own": "My hands"}),
    "street": ("Street", 110, {"": "Any"} | {street: street.title() for street in STREETS}),
    "facing": ("Facing", 105, {"": "Any", "bet": "A bet", "none": "No bet"}),
    "price": ("Price", 125, {"": "Any"} | {band: f"{band}%" for band in ("0-20", "20-27", "27-33", "33-50")}),
    "position": ("Position", 150, {"": "Any"} | {key: text.capitalize() for key, text in SIDES.items()}),
}
state = st.session_state


def plan_bar() -> tuple[Plan, dict[str, str]]:
    """Return the plan and its settings. The address mirrors them, so that a reload or a link keeps them."""
    follow_address()
    with toolbar("bottom"):
        heading("Train")
        settings = {name: setting(name, *looks) for name, looks in MENUS.items()}
        against = choose_opponent("train against", {})
        tip = "More spots like those that you miss, and each missed spot again later."
        drill = st.toggle("Drill", key="train drill", persist_state="session", help=tip)
    settings |= {"against": against * (against != UNKNOWN), "drill": "1" * drill}
    state.train_address = {name: value for name, value in settings.items() if value}
    if st.query_params.to_dict() != state.train_address:
        st.query_params.from_dict(state.train_address)
    own = report_on_hands(own_hands, against) if settings["spots"] else None
    return Plan(aim_of(settings), report_on_hands(opponent, against), own, drill), state.train_address


def follow_address() -> None:
    given = st.query_params.to_dict()
    if given and given != state.get("train_address"):
        known = aim_parameters(aim_of(given)) | {"spots": "own" * (given.get("spots") == "own")}
        linked: dict[str, Any] = {name: known.get(name, "") for name in MENUS}
        linked |= {"against": given.get("against", UNKNOWN), "drill": given.get("drill") == "1"}
        state.update({f"train {name}": value for name, value in linked.items()})


def setting(name: str, label: str, width: int, options: dict[str, str]) -> str:
    key = f"train {name}"
    labels = options | ({seat: seat for seat in SEATS} if name == "position" else {})
    labels.setdefault(linked := state.get(key, ""), linked + "%" * (name == "price"))
    return menu(label, labels, key=key, width=width, persist_state="session")


def show_question(question: Question, answer: Answer | None) -> None:
    situation = question.situation(learned())
    spot, draft = situation.spot, Draft(question.hand, situation.spot.seat)
    table, lines = reads.table_and_lines(draft.hand, draft.hero)
    focus = state["train range"] if state.get("train range") in spot.live else reads.in_focus(draft)
    left, middle, right = st.columns([4.5, 4.1, 3.5], gap="medium")
    with left:
        links = {seat: setting_url("train range", seat) for seat in spot.live} if answer else None
        st.html(table_html(table, draft.hero, focus if answer else None, links))
        buttons(question, situation, answer)
        st.html(story_html(lines, table, draft.hero))
    with middle:
        if answer:
            show_grading(question, situation, answer)
        else:
            again = "You missed this one before. " * bool(question.repeat and state["train drill"])
            empty_state(
                prompt(spot), f"{again}The range, your equity and the value of each action come after you choose."
            )
        if known := acquaintance(learned(), question.players[focus]):
            note(known)
    with right:
        if answer:
            read = reads.seat_ranges(draft, learned(), question.players)[focus]
            note(f"{table.seats[focus].position} {read.did} · 90% in {likeliest_combos(read.now):,} combos")
            show_range(read.before, read.now, spot.board)
        else:
            figures(
                (*tile, page_url("leaks"))
                for tile in scores([each.graded for each in data.report(read_answers, False)])
            )


def buttons(question: Question, situation: Situation, answer: Answer | None) -> None:
    """The buttons keep their places after an answer, so that the second half of a double click does nothing."""
    spot = situation.spot
    with st.container(horizontal=True, key="answers"):
        for number, choice in enumerate(get_args(Choice), 1):  # Streamlit reserves the keys C and R.
            label = verb(spot, choice) + f" {blinds(spot.to_call)}" * (choice == "call" and spot.to_call > 0)
            st.button(
                label, key=choice, on_click=choose, args=(question, choice), shortcut=str(number),
                disabled=bool(answer) or choice not in choices(spot), width="stretch",
            )  # fmt: skip
        st.button(
            "Next", key="next", on_click=move_on, args=(question,), shortcut="Right", disabled=not answer,
            type="primary", width="stretch",
        )  # fmt: skip


def show_grading(question: Question, situation: Situation, answer: Answer) -> None:
    show_verdict(verdict(situation.spot, answer), answer.graded.correct)
    st.html(equities_html(reads.price_of(situation)._replace(equity=answer.graded.equity)))
    show_advice(shown_advice(answer), answer.shown["chosen"])
    if question.origin:
        hand_id, index, action = question.origin
        link = link_html(hand_url(hand_id, index), "See the hand")
        st.html(f'<p class="tr-why">At the table you chose to {action}. {link}</p>')


def choose(question: Question, choice: Choice) -> None:
    if state.get("question") == question and not state.answer:
        with st.spinner("Solving… The first time also compiles the code, which can take half a minute."):
            db = data.database()
            state.answer = settle_answer(db, grade_answer(learned(), question, choice, question.rake(db)))


def move_on(question: Question) -> None:
    if state.get("question") == question and state.answer:
        del state.question


plan, settings = plan_bar()
try:
    if "question" not in state or state.asked_with != settings:
        state.pop("train range", None)
        state.update(
            question=next_question(learned(), plan, data.report(read_answers, False)), answer=None, asked_with=settings
        )
except NoSpotError as error:
    state.pop("question", None)
    if plan.own == []:
        advice = "Spots come from the hero's hold'em hands. Import some, or have spots dealt."
        empty_state("There are no hands of yours here", advice, ("Import hands", page_url("imports")))
    else:
        empty_state("No spot fits", str(error))
else:
    show_question(state.question, state.answer)
