"""Read: a scratchpad. Log a hand action by action, and watch the ranges, the equity and the values follow."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.data import report_on_hands
from theread.dashboard.links import hand_url, link_button, setting_url, solver_url
from theread.dashboard.widgets.blocks import complain, heading, note, notice, number_field, toolbar
from theread.dashboard.widgets.cards import table_html
from theread.dashboard.widgets.ranges import show_range
from theread.dashboard.widgets.study import (
    choose_opponent,
    closer_look,
    equities_html,
    learned,
    show_advice,
    story_html,
)
from theread.grading.prizes import standing_in
from theread.grading.rake import rake_against
from theread.grading.values import action_values
from theread.grading.words import Advice, advice, blinds, verb
from theread.hands.filters import subjects
from theread.hands.listing import load_hand
from theread.hands.replayer import seat_among, viewpoint
from theread.poker import cards
from theread.poker.hand import STREETS, Hand
from theread.poker.positions import POSITIONS, seat_positions
from theread.poker.view import Spot, decisions
from theread.poker.words import describe
from theread.ranges.classic import ClassicModel
from theread.ranges.model import Player, learnable, out_of_depth, players_of
from theread.ranges.summaries import likeliest_combos
from theread.scratchpad import editing, reads
from theread.scratchpad.address import address_of, draft_at
from theread.scratchpad.editing import Draft, DraftSetup
from theread.scratchpad.reads import SeatRange, awaits_cards, next_spot
from theread.solver.from_hand import street_start
from theread.train.opponents import UNKNOWN, acquaintance, opponent, seated
from theread.train.words import quick_sizes

CLASSIC, AS_DEALT = "classic", "as dealt"
OPPONENT, WRITTEN = "read opponent", "read addresses"
state = st.session_state


def follow_address() -> None:
    """``open`` and ``at`` name a stored hand and a decision, ``against`` a player, and ``seat`` begins a draft."""
    if "draft" not in state:
        start(DraftSetup(), UNKNOWN)
    given = st.query_params.to_dict()
    if given in state.setdefault(WRITTEN, deque(maxlen=20)):  # A quick click may come with an earlier address.
        return
    hand = data.report(load_hand, given["open"]) if given.get("open") else None
    if given.get("open") and hand is None:
        state.draft_problem = "that hand is not in this database"
    elif given.keys() & {"seat", "moves"}:
        try:
            draft, setup = draft_at(given, hand)
            start(setup, AS_DEALT if hand else UNKNOWN, draft)
        except ValueError as error:
            state.draft_problem = str(error)
    elif hand:
        open_stored(given["open"], hand, given.get("at", "")[:6])
    if given.get("against"):
        state[OPPONENT] = given["against"]


def write_address(draft: Draft, opponent: str) -> None:
    stored = data.report(load_hand, draft.stored) if draft.stored else None
    given = {} if draft == editing.new_draft(DraftSetup()) else address_of(draft, state.setup, stored)
    given |= {"against": opponent} if opponent != (AS_DEALT if draft.stored else UNKNOWN) else {}
    if draft.stored and stored is None:
        given = {}
    elif draft.edits and "ranges" not in given:
        note("The ranges that you gave are too long for the address, so a reload or a link will not have them.")
    if st.query_params.to_dict() != given:
        st.query_params.from_dict(given)
    if given not in state[WRITTEN]:
        state[WRITTEN].append(given)


def open_stored(wanted: str, hand: Hand, at: str) -> None:
    viewer = viewpoint(hand, seat_among(hand, [who.id for who in data.report(subjects, None)]))
    if not state.draft.stored:
        put_by()
    change(lambda _: editing.opened(wanted, hand, viewer, int(at) if at.isdecimal() else None))
    if state.draft.stored == wanted:
        state[OPPONENT], state["read hole"] = AS_DEALT, state.draft.hand.seats[state.draft.hero].cards.strip("?")


def setup_bar() -> str:
    """Draw the top row, and return the key of the chosen opponent."""
    draft = state.draft
    with toolbar("bottom"):
        heading("Read")
        st.text_input(
            "Your cards", key="read hole", on_change=new_hole, max_chars=12, width=90, persist_state="session"
        )
        if draft.stored:
            st.text_input("Stored hand", " · ".join(describe(draft.hand)), disabled=True, width=380)
        else:
            table_fields()
        extra = {AS_DEALT: "The players in the hand"} if draft.stored else {}
        opponent = choose_opponent(OPPONENT, extra | {UNKNOWN: "", CLASSIC: "The classic prior"})
        if draft.stored:
            link_button("Replay", "playing_cards", hand_url(draft.stored))
        st.button("New hand", on_click=restart)
        st.button("Textbook KQo", on_click=textbook, help="KQo facing an early open and a 3-bet, by the classic prior.")
    return opponent


def table_fields() -> None:
    seats = sorted(set(seat_positions(state["read players"])), key=POSITIONS.index)
    kept: dict[str, Any] = {"on_change": restart, "persist_state": "session"}
    st.selectbox("Position", seats, key="read position", width=100, **kept)
    st.selectbox("Players", range(2, editing.MOST_PLAYERS + 1), key="read players", width=80, **kept)
    for label, key in (("Your stack", "read stack"), ("Theirs", "read their_stacks")):
        number_field(label, key, 100.0, step=10.0, format="%g", width=92, on_change=new_stacks, persist_state="session")


def start(setup: DraftSetup, opponent: str, draft: Draft | None = None) -> None:
    put_by()
    state.update({f"read {name}": value for name, value in setup._asdict().items()} | {OPPONENT: opponent})
    state.draft, state.setup = draft or editing.new_draft(setup), setup
    state["read hole"] = state.draft.hand.seats[state.draft.hero].cards.strip("?")
    state.pop("range of", None)


def put_by() -> None:
    """Keep a hand that has anything logged before it is replaced, so that it can be brought back."""
    if "draft" in state and editing.can_undo(state.draft):
        state.last_hand = state.setup, state[OPPONENT], state.draft


def new_stacks() -> None:
    """The hand is kept. Stacks that are refused go back to what they were."""
    before, names = state.draft, ("stack", "their_stacks")
    setup = state.setup._replace(**{name: state[f"read {name}"] or 0.0 for name in names})
    change(editing.with_stacks, setup)
    state.setup = state.setup if state.draft is before else setup
    state.update({f"read {name}": getattr(state.setup, name) for name in names})


def restart() -> None:
    seating = {name: state.get(f"read {name}", getattr(state.setup, name)) for name in ("position", "players")}
    given = state.setup._replace(**seating)
    hole = state.draft.hand.seats[state.draft.hero].cards
    position = given.position if given.position in seat_positions(given.players) else "BTN"
    start(given._replace(hole=state.setup.hole if "?" in hole else hole, position=position), state[OPPONENT])


def textbook() -> None:
    start(editing.TEXTBOOK, CLASSIC, editing.textbook())


def new_hole() -> None:
    change(editing.with_hole, state["read hole"])
    state["read hole"] = state.draft.hand.seats[state.draft.hero].cards.strip("?")


def change(step: Callable[..., Draft], *arguments: Any, seen: Draft | None = None) -> None:
    """Apply a step to the draft. A click meant for the draft as ``seen`` is dropped if it has moved on since."""
    if seen is not None and seen != state.draft:
        return
    try:
        state.draft = step(state.draft, *arguments)
    except ValueError as error:
        state.draft_problem = str(error)
    if step is not editing.with_range:  # The grid follows the action again.
        state.pop("range of", None)


def move_buttons(draft: Draft) -> None:
    with st.container(key="moves"):
        if waiting := next_spot(draft.hand):
            action_buttons(draft, *waiting)
        elif street := awaits_cards(draft.hand):
            deal_form(draft, STREETS[street])
        else:
            note("The betting is over. Undo to try another line.")
        with st.container(horizontal=True):
            can_undo = editing.can_undo(draft)
            st.button("Undo", on_click=change, args=(editing.undo,), disabled=not can_undo, shortcut="Left")
            again = "As played" if draft.stored else "Redo"
            st.button(again, on_click=change, args=(editing.redo,), disabled=not draft.undone, shortcut="Right")
            if waiting and waiting[0].seat != draft.hero and not waiting[0].street and len(waiting[0].live) > 1:
                st.button("Fold to me", on_click=change, args=(editing.folded_to_hero,))
            if (draft.stored or not can_undo) and "last_hand" in state:
                st.button("Bring back the last hand", on_click=start, args=state.last_hand)
            if street_start(draft.hand, len(draft.hand.actions)):
                link_button("Solve", "account_tree", solver_url())


def action_buttons(draft: Draft, spot: Spot, limits: tuple[float, float] | None) -> None:
    def button(label: str, key: str, *move: Any, **looks: Any) -> None:
        st.button(label, key=key, on_click=change, args=(editing.moved, *move), kwargs={"seen": draft}, **looks)

    def typed_size() -> None:
        change(editing.moved, "raise", state[size_key] or 0.0, seen=draft)

    sizes, size_key = quick_sizes(spot, limits) if limits else {}, f"size {hash((draft.hand.actions, limits))}"
    with toolbar():
        st.html(f"<b>{'You' if spot.seat == draft.hero else spot.position}</b>", width=46)
        button("Fold", "fold", "fold", shortcut="1", disabled=not spot.to_call)
        button(f"{verb(spot, 'call')} {blinds(spot.to_call)}".removesuffix(" 0"), "call", "call", shortcut="2")
        if limits:
            name = verb(spot, "raise").replace("Raise", "Raise to")
            st.button(name, key="raise", on_click=typed_size, shortcut="3")
            usual = list(sizes.values())[min(1, len(sizes) - 1)]
            number_field("Big blinds", size_key, usual, step=0.5, format="%g", label_visibility="collapsed", width=88)
    with st.container(horizontal=True, gap="xsmall"):
        for place, (label, to) in enumerate(sizes.items()):
            button(label, f"size {place}", "raise", to)


def deal_form(draft: Draft, street: str) -> None:
    key = f"cards {hash(draft.hand.actions)}"

    def deal() -> None:
        change(editing.dealt, state[key], Random(), seen=draft)

    with st.form("next street", border=False), st.container(horizontal=True):
        hint = f"{'Kh7d2c' if street == 'flop' else '9h'}, or blank for random"
        st.text_input(street, key=key, placeholder=hint, max_chars=20, label_visibility="collapsed")
        st.form_submit_button(f"Deal the {street}", on_click=deal, type="primary")


def range_column(draft: Draft, read: SeatRange, seat: int, position: str) -> None:
    def use() -> None:
        change(editing.with_range, seat, state[key], seen=draft)

    key = f"range {seat} {hash((draft.hand.actions, draft.edits, read.now.tobytes()))}"
    with toolbar():
        who = "As they see you" if seat == draft.hero else position
        note(f"{who}: {read.did} · 90% in {likeliest_combos(read.now):,} combos" + " · edited" * read.edited)
        with st.popover("Edit", width="content"), st.form("range", border=False):
            hint = "Such as TT+,AQs+,KQo:0.25 or 15%. Later actions narrow it."
            st.text_area(hint, reads.editable(draft, read.now), key=key, height=190, width=440, max_chars=100_000)
            st.form_submit_button("Use this range", on_click=use, type="primary")
    own = () if seat == draft.hero else cards.known(draft.hand.seats[draft.hero].cards)
    show_range(read.before, read.now, cards.known("".join(draft.hand.boards)), rival=own)


def value_column(draft: Draft, ranges: list[SeatRange], players: tuple[Player, ...], classic: bool) -> None:
    def work_out(db: Engine, full: bool, *key: object) -> Advice:
        assert situation
        rake = rake_against(db, players[situation.spot.live[0]])
        graded = replace(situation, rake=rake, given=situation.given or classic)
        return advice(graded, action_values(graded, learned(), full=full))

    if (situation := reads.hero_situation(draft, ranges, players)) is None:
        missing = "?" in draft.hand.seats[draft.hero].cards
        note("Type two cards above to see equity and values." if missing else "The hand is over for you.")
        return
    situation = replace(situation, standing=standing_in(data.database(), draft.hand))
    to_act = situation.table.actor == draft.hero
    st.html(equities_html(reads.price_of(situation), situation.needed_in_prizes if to_act else None))
    if not to_act:
        note("The value of each of your actions appears here when it is your turn.")
        return
    if not learnable(draft.hand):
        note("Actions are valued in no-limit hold'em only, and not in bomb pots.")
        return
    with st.container():
        answers = st.container()
        full = bool(situation.spot.street) and closer_look()
    with answers:
        show_advice(data.report(work_out, full, replace(draft, undone=()), players, classic))


follow_address()
chosen = setup_bar()
draft: Draft = state.draft
across = report_on_hands(opponent, UNKNOWN if chosen in (CLASSIC, AS_DEALT) else chosen)
players = players_of(draft.hand) if chosen == AS_DEALT else seated(across, len(draft.hand.seats), draft.hero)
state["on read"] = draft, players, "classic" if chosen == CLASSIC else "learned"  # The Solver page opens this.
table, lines = reads.table_and_lines(draft.hand, draft.hero)
focus = state.get("range of", -1)
focus = focus if 0 <= focus < len(players) else reads.in_focus(draft)

left, middle, right = st.columns([4.3, 4.2, 3.6], gap="medium")
with left:
    st.html(table_html(table, draft.hero, focus, {seat: setting_url("range of", seat) for seat in range(len(players))}))
    move_buttons(draft)
    with st.container():  # It holds its place, so that the betting below is not drawn twice for a moment.
        if problem := state.pop("draft_problem", None):
            complain(problem)
    st.html(story_html(lines, table, draft.hero))
    write_address(draft, chosen)
with middle:
    try:
        ranges = reads.seat_ranges(draft, ClassicModel() if chosen == CLASSIC else learned(), players)
        with right:
            range_column(draft, ranges[focus], focus, table.seats[focus].position)
            if (
                chosen != CLASSIC
                and not ranges[focus].edited
                and (doubt := learned().doubt(decisions(draft.hand), focus))
            ):
                notice(doubt)
        value_column(draft, ranges, players, chosen == CLASSIC)
    except ValueError as error:  # The user gave ranges that cannot be dealt.
        complain(error)
    if chosen == CLASSIC and draft == editing.textbook():
        note(reads.textbook_note())
    for remark in filter(None, (acquaintance(learned(), across), out_of_depth(draft.hand))):
        note(remark)
