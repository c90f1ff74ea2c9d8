"""Train: one spot at a time. The range, the equity and the values stay hidden until the user has chosen."""

from functools import partial
from typing import Any

import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.data import report_on_hands
from theread.dashboard.links import aim_of, aim_parameters, hand_url, page_url, setting_url
from theread.dashboard.views.train.drawing import show_progress, show_strategy
from theread.dashboard.widgets.blocks import empty_state, heading, link_html, menu, note, notice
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
from theread.grading.aim import HOLDINGS, LINES, SEAT_GROUPS, SEATS, SIDES, Aim
from theread.grading.answers import Answer, read_answers, settle_answer, shown_advice
from theread.grading.grades import count_valued
from theread.grading.prizes import standing_in
from theread.grading.situation import Situation
from theread.leaks.habits import Habit
from theread.leaks.report import hero_habits
from theread.poker import cards
from theread.poker.hand import STREETS
from theread.ranges.summaries import likeliest_combos
from theread.scratchpad import reads
from theread.scratchpad.editing import Draft
from theread.train.dealing import NoSpotError
from theread.train.opponents import UNKNOWN, acquaintance, opponent, own_hands
from theread.train.questions import Offer, Plan, Question, grade_answer, next_question, offers, strategy_after
from theread.train.short_stacks import MIXED, STAGES
from theread.train.words import played_for, prompt, verdict, why_dealt

ANY = {"": "Any"}
SEATINGS = SIDES | {key: group.words.removeprefix("from ").removeprefix("the ") for key, group in SEAT_GROUPS.items()}
SHORT = {"short": ("Short stacks", MIXED)} | {f"short-{key}": (f"Short: {key}", key) for key in STAGES}
MENUS = {
    "spots": ("Spots", 146, {"": "Dealt", "own": "My hands"} | {key: name for key, (name, _) in SHORT.items()}),
    "street": ("Street", 100, ANY | {street: street.title() for street in STREETS}),
    "facing": ("Facing", 96, ANY | {"bet": "A bet", "none": "No bet"}),
    "line": ("Line", 172, ANY | {key: text.capitalize() for key, text in LINES.items()}),
    "price": ("Price", 104, ANY | {band: f"{band}%" for band in ("0-20", "20-27", "27-33", "33-50")}),
    "position": ("Position", 128, ANY | {key: text.capitalize() for key, text in SEATINGS.items()}),
    "holding": (
        "Holding",
        150,
        ANY | {key: each.words.removeprefix("with ").capitalize() for key, each in HOLDINGS.items()},
    ),
}
RANGE = "train range"
SOLVING = "Solving… The first time also compiles the code, which can take half a minute."
state = st.session_state


def plan_bar() -> tuple[Plan, dict[str, str]]:
    """Return the plan and its settings. The address mirrors them, so that a reload or a link keeps them."""
    follow_address()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        heading("Train")
        settings = {name: setting(name, *looks) for name, looks in MENUS.items()}
        short = SHORT.get(settings["spots"], ("", ""))[1]
        against = UNKNOWN if short else choose_opponent("train against", {}, width=164)
        tip = "More spots like those that you miss, and each missed spot again later."
        drill = st.toggle("Drill", key="train drill", persist_state="session", help=tip)
    settings |= {"against": against * (against != UNKNOWN), "drill": "1" * drill}
    state.train_address = {name: value for name, value in settings.items() if value}
    if st.query_params.to_dict() != state.train_address:
        st.query_params.from_dict(state.train_address)
    own = report_on_hands(own_hands, against) if settings["spots"] == "own" else None
    aim = aim_of(settings)
    habits = report_on_hands(own_habits, count_valued(data.database())) if aim == Aim() else ()
    standing_of = partial(standing_in, data.database())
    return Plan(aim, report_on_hands(opponent, against), own, drill, habits, short, standing_of), state.train_address


def own_habits(db: Engine, valued: int) -> list[Habit]:
    """The number of valued hands is part of the key under which the habits are kept."""
    return hero_habits(db) if valued else []


def follow_address() -> None:
    given = st.query_params.to_dict()
    if given and given != state.get("train_address"):
        spots = given.get("spots", "")
        known = aim_parameters(aim_of(given)) | {"spots": spots * (spots in MENUS["spots"][2])}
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
    if answer and state.get(RANGE) not in (spot.seat, *spot.live):
        state[RANGE] = spot.seat if state.strategy else reads.in_focus(draft)
    shown = state[RANGE] if answer else None
    focus = shown if shown in spot.live else reads.in_focus(draft)
    left, middle, right = st.columns([4.3, 4.2, 3.6], gap="medium")
    with left:
        links = {seat: setting_url(RANGE, seat) for seat in (spot.seat, *spot.live)} if answer else None
        st.html(table_html(table, draft.hero, shown, links))
        buttons(question, state.offers, answer)
        if terms := played_for(situation):
            notice(terms, "good" if situation.prizes else "warn")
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
        if not answer:
            show_progress(data.report(read_answers, False))
            return
        names = {spot.seat: "Your strategy"} | {seat: table.seats[seat].position for seat in spot.live}
        names |= {focus: f"{names[focus]}'s range"} if len(spot.live) == 1 else {}
        st.segmented_control(
            "Grid", list(names), format_func=names.__getitem__, key=RANGE, required=True, label_visibility="collapsed"
        )
        if shown == spot.seat or not state.strategy:
            show_strategy(state.strategy)
        if shown != spot.seat and question.short:
            weights = situation.ranges[focus]
            note(f"{situation.names[focus]} gets here with {weights.mean() / weights.max():.0%} of hands")
            show_range(None, weights, ())
        elif shown != spot.seat:
            read = reads.seat_ranges(draft, learned(), question.players)[focus]
            note(f"{table.seats[focus].position} {read.did} · 90% in {likeliest_combos(read.now):,} combos")
            show_range(read.before, read.now, spot.board, rival=cards.known(table.seats[spot.seat].cards))


def buttons(question: Question, offered: list[Offer], answer: Answer | None) -> None:
    """The buttons keep their places after an answer, so that the second half of a double click does nothing."""

    def button(offer: Offer, key: str, number: int) -> None:  # Streamlit reserves the keys C and R.
        st.button(
            offer.label + f" ({offer.size})" * bool(offer.size), key=key,
            on_click=choose, args=(question, offer), shortcut=str(number),
            disabled=bool(answer) or offer not in offered, width="stretch",
        )  # fmt: skip

    with st.container(key="answers", gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            button(Offer("Fold", "fold"), "fold", 1)
            button(next(offer for offer in offered if offer.choice == "call"), "call", 2)
            st.button(
                "Next", key="next", on_click=move_on, args=(question,), shortcut="Right", disabled=not answer,
                type="primary", width="stretch",
            )  # fmt: skip
        with st.container(horizontal=True, gap="xsmall"):
            for number, offer in enumerate((offer for offer in offered if offer.choice == "raise"), 3):
                button(offer, "raise" if number == 3 else f"raise {number}", number)


def show_grading(question: Question, situation: Situation, answer: Answer) -> None:
    show_verdict(verdict(situation.spot, answer), answer.graded.correct)
    st.html(equities_html(reads.price_of(situation)._replace(equity=answer.graded.equity), situation.needed_in_prizes))
    show_advice(shown_advice(answer), answer.shown["chosen"])
    if habit := why_dealt(answer):
        notice(habit)
    if question.origin:
        hand_id, index, action = question.origin
        link = link_html(hand_url(hand_id, index), "See the hand")
        st.html(f'<p class="tr-why">At the table you chose to {action}. {link}</p>')


def choose(question: Question, offer: Offer) -> None:
    if state.get("question") == question and not state.answer:
        with st.spinner(SOLVING):
            db, model = data.database(), learned()
            rake = question.rake(db)
            answer = settle_answer(db, grade_answer(model, question, offer.choice, rake, amount=offer.amount))
            state.update(answer=answer, strategy=strategy_after(model, question, answer.graded.choice, rake))


def move_on(question: Question) -> None:
    if state.get("question") == question and state.answer:
        del state.question


plan, settings = plan_bar()
try:
    if "question" not in state or state.asked_with != settings:
        state.pop(RANGE, None)
        with st.spinner(SOLVING):
            dealt = next_question(learned(), plan, data.report(read_answers, False))
            offered = offers(learned(), dealt, dealt.rake(data.database()))
            state.update(question=dealt, offers=offered, answer=None, asked_with=settings)
except NoSpotError as error:
    state.pop("question", None)
    if plan.own == []:
        advice = "Spots come from the hero's hold'em hands. Import some, or have spots dealt."
        empty_state("There are no hands of yours here", advice, ("Import hands", page_url("imports")))
    else:
        empty_state("No spot fits", str(error))
else:
    show_question(state.question, state.answer)
