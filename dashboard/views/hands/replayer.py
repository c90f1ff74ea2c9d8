"""The replayer: one hand, action by action."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.audit.report import missed_range
from theread.dashboard import data
from theread.dashboard.links import read_url, setting_url, solver_url
from theread.dashboard.theme import AMBER, GREEN
from theread.dashboard.views.hands.review import seat_marks, show_review, sign_html
from theread.dashboard.widgets.blocks import (
    empty_state,
    list_html,
    menu,
    name_html,
    note,
    note_html,
    notice,
    section,
    toolbar,
)
from theread.dashboard.widgets.cards import cards_html, table_html
from theread.dashboard.widgets.charts import show_chart
from theread.dashboard.widgets.fits import model_in_view, model_switch
from theread.dashboard.widgets.ranges import show_range
from theread.dashboard.widgets.study import closer_look, show_advice, show_verdict
from theread.engine.arrays import Weights
from theread.grading.review import reviewed
from theread.grading.situation import NoValueError
from theread.hands import replayer
from theread.hands.fits import learned_model, named_model
from theread.hands.replayer import Frame, Price, decisions_of, price, range_change
from theread.poker import words
from theread.poker.cards import known
from theread.poker.games import GAMES, HOLDEM
from theread.poker.hand import Hand
from theread.poker.positions import positions
from theread.poker.words import Line
from theread.ranges.model import RangeModel, learnable, out_of_depth
from theread.ranges.summaries import (
    class_name,
    combo_weights,
    likeliest_combos,
    range_text,
)
from theread.solver.from_hand import street_start

# Each of these parameters opens a decision from the actor's seat, with its switches on. A grade is in big blinds.
_OPENS_WITH = {"bot": ("ask the bot",), "grade": ("grade", "in_blinds")}


def replay(hand_id: str, hand: Hand, preferred: int | None, decision: int | None = None) -> None:
    """The hand is seen from the preferred seat, if there is one, and opens just before the decision."""
    if hand.game not in GAMES:
        _without_table(hand)
        return
    state = st.session_state
    audit = st.query_params.get("miss", "")[:18]
    actor = None if decision is None else replayer.actor_at(hand, decision)
    missed = actor if audit.isdecimal() else None  # This seat's real cards were a surprise to that audit.
    if opened := state.get("replaying") != (hand_id, decision, audit) or "viewer" not in state:
        state.update(replaying=(hand_id, decision, audit), step=0, viewer=replayer.viewpoint(hand, preferred))
        state.focus = -1 if missed is None else missed
    for parameter, switches in _OPENS_WITH.items():
        if opened and decision is not None and parameter in st.query_params:
            state.update(dict.fromkeys(switches, True), viewer=state.viewer if actor is None else actor)
    face_up = [seat for seat in range(len(hand.seats)) if state.get("reveal") or seat in (state.viewer, missed)]
    frames = replayer.frames(hand, _model(hand_id), face_up, state.get("in_blinds", False))
    before = dict(enumerate(at for at, frame in enumerate(frames) if frame.read))  # Each decision has its step.
    asked = 0 if decision is None else before.get(decision, 0)
    if opened:
        state.step = asked + (missed is not None)
    step = state.step = min(state.step, len(frames) - 1)
    played, table = frames[: step + 1], frames[step].table
    focus = state.focus if state.get("focus", -1) >= 0 else replayer.opponent_in_focus(played, state.viewer)
    at_miss = (focus, step) == (missed, asked + 1)
    audited = data.report(missed_range, int(audit), hand_id, decision) if at_miss else None
    seats = [(seat.position, seat.name) for seat in table.seats]

    left, middle, right = st.columns([2.6, 5.85, 3.65], gap="medium")
    with left:
        marks = seat_marks(hand_id, state.viewer)
        signs = {before[mark.place] + 1: sign_html(mark) for mark in marks}
        st.html(_actions_html([(frame.line, *frame.asides) for frame in frames], seats, step, signs))
        if learnable(hand) and "?" not in hand.seats[state.viewer].cards:
            show_review(marks, before)
    with middle:
        links = {seat: setting_url("focus", seat) for seat in range(len(seats))} if frames[0].ranges else None
        st.html(table_html(table, state.viewer, focus if links else None, links))
        _step_buttons(len(frames) - 1)
        above, below = st.container(), st.container()
        # Whoever came for the grade sees it without scrolling.
        gauge, opinions = (below, above) if "grade" in st.query_params else (above, below)
        with gauge:
            _gauge(played, face_up, bool(hand.tournament))
        with opinions:
            _second_opinions(hand_id, hand, played, face_up)
    with right:
        holding = hand.seats[focus].cards if "?" not in table.seats[focus].cards else ""
        made = [frame.read.decision for frame in played[:-1] if frame.read]
        doubt = " ".join(filter(None, (data.report(learned_model).doubt(made, focus), out_of_depth(hand))))
        _range_panel(played, focus, holding, replayer.board_of(played), doubt, audited)
        if at_miss and audited is None:
            notice("That audit did not keep the range that missed, so this is today's read. A new audit keeps it.")
    _history(played, state.viewer)


def view_options(hand: Hand) -> None:
    """Call this after `replay`, which chooses the first point of view."""
    st.toggle("Big blinds", key="in_blinds", persist_state="session")
    if hand.game in GAMES:
        st.toggle("Show all cards", key="reveal", persist_state="session", help="Every holding that the history gives.")
        names = [f"As {seat.name} ({position})" for seat, position in zip(hand.seats, positions(hand), strict=True)]
        # Set only once, the seat would not reach the browser if a key were pressed before this box was first drawn.
        st.session_state.viewer = st.session_state.viewer
        menu("Seen as", dict(enumerate(names)), key="viewer", label_visibility="collapsed", width=190)


def _model(hand_id: str) -> RangeModel:
    if model_in_view() == "classic" and st.session_state.get("own alpha"):
        from theread.opponents.evidence import classic_model_for  # statsmodels is slow to load.

        return data.report(classic_model_for, hand_id)
    return data.report(named_model, model_in_view())


def _actions_html(
    steps: Sequence[Sequence[Line]],
    seats: Sequence[tuple[str, str]],
    now: int | None = None,
    signs: Mapping[int, str] = {},
) -> str:
    """Each step is a line and its asides, and each seat is a position and a name.

    Given ``now``, each step is a link, and the later ones are dimmed and hide their cards, asides and signs.
    """
    rows = []
    for index, lines in enumerate(steps):
        later = now is not None and index > now
        link = "" if now is None else f' href="{escape(setting_url("step", index))}"'
        for place, (seat, kind, text, cards) in enumerate(lines[:1] if later else lines):
            dealt = cards_html(cards[-2:] if kind == "board" and len(cards) > 6 else cards, small=True)
            who = "" if seat is None else f"<em>{escape(seats[seat][0])}</em>{name_html(seats[seat][1])}"
            style = "" if place else "street" * (seat is None) + " now" * (index == now) + " later" * later
            said = f'<span class="{escape(kind)}">{escape(text)}</span>{"" if later else signs.get(index, "")}'
            rows.append(f'<a class="{style}"{link}>{who}{said}{dealt if cards and not later else ""}</a>')
    return f'<div class="tr-panel tr-actions">{"".join(rows)}</div>'


def _step_buttons(last: int) -> None:
    def move(by: int) -> None:
        st.session_state.step = max(0, min(st.session_state.step + by, last))

    with st.container(horizontal=True, horizontal_alignment="center"):
        st.button("Deal", key="start", on_click=move, args=(-last,), shortcut="Home")
        st.button("Back", key="back", on_click=move, args=(-1,), shortcut="Left")
        st.button("Next", key="next", on_click=move, args=(1,), shortcut="Right", type="primary", width=130)
        st.button("Result", key="end", on_click=move, args=(last,), shortcut="End")


def _gauge(played: Sequence[Frame], face_up: Sequence[int], tournament: bool) -> None:
    """Price the latest decision of a seat whose cards are face up, since equity would give the others away."""
    for _, frame, read in reversed(decisions_of(played, face_up)):
        if priced := price(read):
            name, past = frame.table.seats[read.decision.spot.seat].name, frame is not played[-1]
            title = f"{name}'s last decision ({frame.street})" if past else f"{name} to act"
            st.html(
                _gauge_html(
                    priced, title, stale=not any(frame is recent for recent in played[-2:]), tournament=tournament
                )
            )
            return
    seat = played[0].table.seats[st.session_state.viewer]
    if "?" in seat.cards:
        why = f"The history does not give {seat.name}'s cards, so there is no equity to show from this seat."
    else:
        why = f"Equity against the price appears here when it is {seat.name}'s turn. Press → to step on."
    st.html(f'<div class="tr-panel tr-gauge waiting">{note_html(why)}</div>')


def _gauge_html(price: Price, title: str = "", stale: bool = False, tournament: bool = False) -> str:
    """A stale decision is already past, and is drawn in grey."""
    low, high = price.interval
    precision = f"95% interval {low:.1%} to {high:.1%}" if price.margin else "exact, given the range"
    random = "" if price.random is None else f" · {price.random:.1%} against random cards"
    tone, verdict = _against_price(price)
    needed = f'<span class="tr-price" style="left:{price.required:.1%}"></span>' if price.required else ""
    label = "needed to call" + ", in chips" * tournament
    cost = f'<span class="needs"><b>{price.required:.1%}</b> {label}</span>' if price.required else ""
    return (
        f'<div class="tr-panel tr-gauge{" stale" * stale}"><header>{name_html(title)}'
        f'<span class="tr-tag {tone}">{verdict}</span></header>'
        f'<div class="figures"><span><b>{price.equity:.1%}</b> equity against {escape(price.against)}</span>{cost}'
        "</div>"
        f'<div class="tr-track"><i style="width:{price.equity:.1%}"></i>'
        f'<u style="left:{low:.1%};width:{high - low:.1%}"></u>{needed}</div>'
        f"<small>{precision[0].upper()}{precision[1:]}{random}</small></div>"
    )


def _against_price(price: Price) -> tuple[str, str]:
    if not price.required:
        return "", "Nothing to call"
    if not (gap := price.surplus):
        return "warn", "Too close to tell"
    # Equity against random holdings says little about a call, so it gets no colour of approval.
    tone = "" if price.random is None else "good" if gap > 0 else "bad"
    return tone, f"{100 * abs(gap):.1f} points {'above' if gap > 0 else 'below'} the price"


def _second_opinions(hand_id: str, hand: Hand, played: Sequence[Frame], face_up: Sequence[int]) -> None:
    """Offer the grade, the bot and Read for the decision that the gauge prices, and the solver for the latest one."""
    asked = graded = False
    with toolbar():
        for index, _, read in decisions_of(played, face_up)[-1:]:
            if "?" not in hand.seats[read.decision.spot.seat].cards:
                graded = learnable(hand) and st.toggle("Grade", key="grade", persist_state="session")
                asked = st.toggle("Ask the bot", key="ask the bot", persist_state="session")
                if hand.game == HOLDEM.key:
                    _link("Try another line from here", read_url(hand_id, index))
        for latest, _, read in decisions_of(played, range(len(hand.seats)))[-1:]:
            if street_start(hand, read.decision.step):
                _link("Solve this spot", solver_url(hand_id, latest, st.session_state.viewer))
    if graded:
        _grade(hand_id, index)
    if asked:
        from theread.dashboard.widgets.bot_advice import bot_advice  # The bot is slow to load.

        with st.spinner("Asking the bot…"):
            if not bot_advice(hand_id, hand, index):
                note("The bot plays no-limit hold'em and heads-up Short Deck PLO5 only.")


def _grade(hand_id: str, index: int) -> None:
    answers, full = st.container(), closer_look()
    with answers:
        try:
            review = data.report(reviewed, hand_id, index, full)
        except NoValueError as error:
            return note(f"This decision has no grade: {error}.")
        show_verdict(review.title, review.correct)
        show_advice(review.advice, review.chosen)


def _link(label: str, url: str) -> None:
    st.html(f'<a class="tr-link" href="{escape(url)}">{label}</a>', width="content")


def _range_panel(
    played: Sequence[Frame], focus: int, holding: str, board: Sequence[int], doubt: str, audited: Weights | None
) -> None:
    """The holding is marked on the grid, so give it only once it is face up. An audit's range replaces the model's."""
    change = range_change(played, focus)
    if change is None:
        empty_state("No ranges in this game", "Ranges are read in hold'em. Equity here is against random holdings.")
        return
    before, now, line = change
    names = {index: f"{seat.name} ({seat.position})" for index, seat in enumerate(played[-1].table.seats)}
    labels = {-1: "Follow the action"} | {index: f"Range of {name}" for index, name in names.items()}
    menu("Range of", labels, key="focus", label_visibility="collapsed")
    did = line.text if line else "has not acted"
    note(f"{names[focus]} {did} · 90% in {likeliest_combos(now if audited is None else audited):,} combos")
    if audited is not None:
        show_range(None, audited, board, class_name(holding))
        notice(
            "This is the range that missed, as the audit read it from a fit on earlier hands. The real hand is marked."
        )
        return
    viewer = played[-1].table.seats[st.session_state.viewer]
    show_range(before, now, board, class_name(holding), known(viewer.cards) if focus != st.session_state.viewer else ())
    if doubt and model_in_view() == "learned":
        notice(doubt)
    with toolbar():
        model_switch()
        if model_in_view() == "classic":
            st.toggle("Own α", key="own alpha", persist_state="session", help="Start each player from their own α.")
    note(f"The {model_in_view()} model's read, from the actions and the board alone.")
    if st.toggle("Each combo, and the range as text", key="combos", persist_state="session"):
        _combos(now, board)


def _combos(weights: Weights, board: Sequence[int]) -> None:
    st.code(range_text(weights), language=None)
    table = pd.DataFrame(combo_weights(weights, board), columns=["Combo", "Hand", "Share", "Is"])
    cells = list(table["Hand"].unique())
    if cell := st.selectbox("Hand", cells, None, key="cell", placeholder="Any hand", label_visibility="collapsed"):
        table = table[table["Hand"] == cell]
    settings = {"Share": st.column_config.NumberColumn(format="%.3f%%"), **({} if board else {"Is": None})}
    shown = table.assign(Share=100 * table["Share"])
    st.dataframe(shown, hide_index=True, column_config=settings, height=min(35 * len(table) + 38, 318))


def _history(played: Sequence[Frame], viewer: int) -> None:
    prices = [(frame.street, priced) for _, frame, read in decisions_of(played, [viewer]) if (priced := price(read))]
    if len(prices) > 1:
        against = "random holdings" if prices[-1][1].random is None else "the opponents' ranges"
        section("Equity at each decision so far", f"{played[0].table.seats[viewer].name}, against {against}")
        show_chart(_equity_chart(prices))
    note("Equity is the share of the pot at a showdown with no more betting, so beating the price is not a verdict.")


def _equity_chart(prices: Sequence[tuple[str, Price]]) -> Any:
    """Plot the equity at each decision, with its interval and what the call required."""
    rows = [
        (f"{number}. {label}", series, value, *ends)
        for number, (label, price) in enumerate(prices, 1)
        for series, value, ends in (
            ("Equity", price.equity, price.interval),
            ("Needed to call", price.required, (price.required,) * 2),
        )
        if value or series == "Equity"
    ]
    colours = alt.Scale(domain=["Equity", "Needed to call"], range=[GREEN, AMBER])
    base = alt.Chart(pd.DataFrame(rows, columns=["decision", "series", "share", "low", "high"])).encode(
        x=alt.X("decision:N", sort=None, title=None, axis=alt.Axis(labelAngle=0)),
        y=alt.Y("share:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=4)),
        color=alt.Color("series:N", scale=colours),
        tooltip=["decision", "series", alt.Tooltip("share:Q", format=".1%")],
    )
    return alt.layer(
        base.transform_filter(alt.datum.series == "Equity").mark_line(),
        base.mark_rule(strokeWidth=2).encode(y="low:Q", y2="high:Q"),
        base.mark_point(filled=True, size=80, opacity=1),
    )


def _without_table(hand: Hand) -> None:
    in_blinds = st.session_state.get("in_blinds", False)
    left, right = st.columns(2, gap="medium")
    steps = [(line,) for line in (*words.lines(hand, in_blinds), *words.closing_lines(hand, in_blinds))]
    left.html(_actions_html(steps, [("", seat.name) for seat in hand.seats]))
    rows = [
        (
            "",
            [
                name_html(seat.name),
                cards_html(seat.cards, small=True),
                "unknown" if seat.net is None else words.spell_amount(hand, seat.net, in_blinds, signed=True),
            ],
        )
        for seat in hand.seats
    ]
    with right:
        st.html(list_html(["Player", "Cards", "Result"], rows, right=["Result"]))
        empty_state("No ranges in this game", "Stud and draw hands are stored and settled, with no ranges or equity.")
