"""Hands: the filtered list or, given ?hand=ID, the replayer."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from theread.dashboard import data
from theread.dashboard.data import current_filters
from theread.dashboard.links import back_button, go, hand_url, link_button, page_url
from theread.dashboard.views.hands.replayer import replay, view_options
from theread.dashboard.views.hands.review import OpenedFrom, worst_html
from theread.dashboard.widgets.blocks import (
    as_text,
    empty_state,
    heading,
    list_html,
    menu,
    minus,
    name_html,
    note,
    notice,
    tag_html,
    tone_of,
    toolbar,
)
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.downloads import export_button
from theread.dashboard.widgets.filters import filter_bar
from theread.hands.filters import choices, subjects
from theread.hands.listing import ORDERS, count_hands, hand_page, load_hand, marks, tags_and_note
from theread.hands.replayer import seat_among
from theread.hands.statements import LONGEST_NOTE, annotate
from theread.leaks.mistakes import stored_marks
from theread.poker.words import describe, spell_time

TITLES = ("Played", "Stake", "Player", "Cards", "Board", "Pot type", "Pot (bb)", "Result", "Result (bb)")
MINOR = ("Played", "Stake", "Pot type", "Pot (bb)", "Result")
PAGE_SIZE = 25
OFFERED_TAGS = 60  # Any other is typed.
state = st.session_state


def show_list() -> None:
    state.pop("replaying", None)
    filters = filter_bar()
    total = data.report(count_hands, filters)
    if not total:
        dated = " Hands with no date never pass a date filter." * bool(filters.since or filters.until)
        empty_state("No hands pass these filters", f"Loosen a filter, or press Clear.{dated}")
        return
    pages = -(-total // PAGE_SIZE)
    with toolbar():
        heading("Hands", f"{total:,} found. Click one to step through it.")
        orders = {name: f"{name.capitalize()} first" for name in ORDERS}
        order = menu("Order", orders, key="order", label_visibility="collapsed", width=170, persist_state="session")
        page = st.pagination(pages, key=f"page {hash((filters, order, pages))}", persist_state="session") - 1
        export_button(filters, ["hands", "seats", "decisions"])
    listed = data.report(hand_page, filters, page, PAGE_SIZE, order)
    state.listed = order, {hand_id: place for place, hand_id in enumerate(listed["id"], page * PAGE_SIZE)}
    st.html(hands_html(listed, *data.report(marks, tuple(listed["id"]))))
    if filters.player is None:
        note("Each row is the hero's or, in a hand with no hero, the biggest winner's. Choose a player to change that.")


def hands_html(page: pd.DataFrame, tags: Mapping[str, list[str]], notes: Mapping[str, str]) -> str:
    marked, graded, rows = bool(tags or notes), stored_marks(data.database(), page["id"].tolist()), []
    for hand in page.to_dict("records"):
        own = marks_html(tags.get(hand["id"], []), notes.get(hand["id"], ""))
        seated = [mark for seat in graded.get(hand["id"], {}).values() for mark in seat]
        grade = worst_html([mark for mark in seated if mark.position == hand["position"]])
        rows.append((hand_url(hand["id"]), cells(hand) + [grade] * bool(graded) + [own] * marked))
    return list_html([*TITLES, *["Grade"] * bool(graded), *["Tags"] * marked], rows, right=TITLES[-3:], minor=MINOR)


def cells(hand: dict[Any, Any]) -> list[str]:
    when = spell_time(hand["played_at"], hand["local_time"]) or f"No date · #{hand['number'][:14]}".removesuffix(" · #")
    stake = escape(hand["stake"])
    known = not pd.isna(hand["net"])
    tone = tone_of(hand["net"] if known else None)
    results = (
        (f"{hand['net']:+,}", f"{hand['net_bb']:+,.1f}") if known and hand["net"] else ("0" if known else "?",) * 2
    )
    return [
        f'<span class="tr-muted">{escape(when)}</span>',
        f'<bdi title="{stake}">{stake}</bdi> ' + tag_html("Simulated") * hand["simulated"],
        f"{name_html(hand['name'])} <small>{escape(hand['position'])}</small>",
        cards_html(hand["cards"], small=True),
        cards_html(hand["board"][:10], small=True),
        escape(hand["pot_type"]) + " <small>showdown</small>" * hand["showdown"],
        f"{hand['pot_bb']:,.1f}",
        *(f'<span class="{tone}">{minus(result)}</span>' for result in results),
    ]


def marks_html(tags: list[str], note: str) -> str:
    more = f" <small>+{len(tags) - 2}</small>" * (len(tags) > 2) + " <small>note</small>" * bool(note)
    tip = escape(f"{', '.join(tags)}\n{note[:300]}".strip())
    shown = " ".join(tag_html(tag, "good") for tag in tags[:2])
    return f'<span title="{tip}"><bdi>{shown}</bdi>{more}</span>'


def show_hand(hand_id: str) -> None:
    hand = data.report(load_hand, hand_id)
    if hand is None:
        advice = "Its import may have been withdrawn, or the link may be from another database."
        empty_state("That hand is not here", advice, ("See all hands", page_url("hands")))
        return
    bar = toolbar()
    tags, text = data.report(tags_and_note, hand_id)
    with st.container():  # It holds its place, so that saving a first tag does not redraw the table.
        if tags or text:
            shown = "".join(tag_html(tag, "good") for tag in tags)
            st.html(f'<div class="tr-chips">{shown}<p class="tr-note tr-written">{escape(text)}</p></div>')
    seat = seat_among(hand, [who.id for who in data.report(subjects, current_filters().player)])
    asked = st.query_params.get("decision", "")[:6]
    replay(hand_id, hand, seat, int(asked) if asked.isdecimal() else None)
    with bar:
        opened: OpenedFrom | None = state.get("opened_from") if "grade" in st.query_params else None
        if opened and asked.isdecimal() and (hand_id, int(asked)) in opened.decisions:
            link_button("Leaks", "arrow_back", opened.url)
            neighbouring_mistakes(opened.decisions, opened.decisions.index((hand_id, int(asked))))
        else:
            back_button("hands")
            neighbours(hand_id)
        heading(*describe(hand), ["Simulated"] * hand.simulated)
        view_options(hand)
        notes_button(hand_id)


def neighbours(hand_id: str) -> None:
    """Offer the hands above and below this one, if it was opened from the list."""
    order, places = state.get("listed", ("", {}))
    if hand_id not in places or "from" in st.query_params:
        return
    for by, arrow, words in ((-1, "up", "Previous hand"), (1, "down", "Next hand")):
        place, filters = places[hand_id] + by, current_filters()
        off_list = not 0 <= place < data.report(count_hands, filters)
        if st.button(f":material/keyboard_arrow_{arrow}:", key=words, help=words, disabled=off_list):
            other = data.report(hand_page, filters, place, 1, order)["id"].iloc[0]
            places[other] = place
            go("hands", hand=other)


def neighbouring_mistakes(listed: list[tuple[str, int]], here: int) -> None:
    for place, arrow, words in ((here - 1, "up", "Previous mistake"), (here + 1, "down", "Next mistake")):
        if st.button(f":material/keyboard_arrow_{arrow}:", key=words, help=words, disabled=place in (-1, len(listed))):
            go("hands", hand=listed[place][0], decision=str(listed[place][1]), grade="1")


def notes_button(hand_id: str) -> None:
    """A multiselect would drop a tag that was typed without Enter, so new tags have a plain field."""
    tags, text = data.report(tags_and_note, hand_id)
    # The keys follow what is stored, so that the fields never show another hand's words, or stale ones.
    key = f"{hand_id} {hash((*tags, text))}"
    with st.popover("Notes", icon=":material/sell:"), st.form(f"notes {key}", border=False, width=380):
        if offered := sorted({*data.report(choices).tags[:OFFERED_TAGS], *tags}):
            st.pills("Tags", offered, selection_mode="multi", default=tags, format_func=as_text, key=f"tags {key}")
        st.text_input("New tags", key=f"new tags {key}", placeholder="Such as: bluff, review")
        st.text_area("Note", text, max_chars=LONGEST_NOTE, key=f"note {key}", height=140)
        st.form_submit_button("Save", type="primary", on_click=save_notes, args=(hand_id, key))
        if problem := state.pop("not saved", None):
            notice(f"Not saved: {problem}.", "bad")
        elif state.pop("saved", False):
            note("Saved.")


def save_notes(hand_id: str, key: str) -> None:
    tags = [*state.get(f"tags {key}", ()), *state[f"new tags {key}"].split(",")]
    try:
        annotate(data.database(), hand_id, tags, state[f"note {key}"])
    except ValueError as error:
        state["not saved"] = str(error)
    else:
        state.saved = True


if wanted := st.query_params.get("hand"):
    show_hand(wanted)
else:
    show_list()
