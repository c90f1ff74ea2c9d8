"""The forms for a tournament's prizes and result. A field that is left empty stays as the files have it."""

from collections.abc import Callable

import streamlit as st

from theread.dashboard import data
from theread.dashboard.widgets.blocks import menu, note, notice, toolbar
from theread.importers.spelling import site_name
from theread.poker.money import spell
from theread.tournaments import words
from theread.tournaments.entering import COUNTS, enter, save_structure, structures
from theread.tournaments.stored import tournament
from theread.tournaments.tournament import Tournament

PRIZES, RESULT = "prizes", "result"
_COST = {"buy_in": "Buy-in, with fee", "fee": "Fee", "entries": "Your entries", "rebuys": "Cost of rebuys"}
_WON = {"place": "Place", "prize": "Prize", "bounties": "Bounties won", "ticket": "Ticket won"}
_ABOUT = {"name": "Name", "started_at": "Started (UTC)", "money": "Currency"}
_SAVED = "tournament saved"


def editors(event: Tournament, edit: str) -> None:
    if said := st.session_state.pop(_SAVED, ""):
        notice(said, "good")
    left, right = st.columns(2)
    with left, st.expander("Enter the prizes", expanded=edit == PRIZES):
        _prizes_form(event)
    with right, st.expander("Enter or correct the result", expanded=edit == RESULT):
        _result_form(event)


def add_button() -> None:
    with st.popover("Add", icon=":material/add:"), st.form("add a tournament", border=False, width=430):
        note("For a tournament that has no files, such as a live one.")
        labels = {"site": "Site or venue", "number": "Number, or any name", "started_at": "Day, as 2025-03-02"}
        labels |= {"money": "Currency, as USD", "buy_in": "Buy-in, with fee", "prize": "Prize, or 0"}
        labels |= {"place": "Place", "entrants": "Entrants"}
        with toolbar():
            typed = {name: st.text_input(label, key=f"add {name}", width=205) for name, label in labels.items()}
        site, number = site_name(typed.pop("site").strip()), typed.pop("number").strip()

        def add() -> None:
            if tournament(data.database(), site, number):
                raise ValueError("that tournament is already stored; open it from the list to correct it")
            if not enter(data.database(), site, number, typed):
                raise ValueError("give at least its buy-in or its result")
            st.query_params.from_dict({"site": site, "event": number})

        if st.form_submit_button("Add the tournament", type="primary"):
            _save(add)


def _prizes_form(event: Tournament) -> None:
    saved = data.report(structures)
    with st.form(_key(event, PRIZES), border=False):
        shown = words.prize_list(event) * (not event.tickets)
        listed = st.text_input(
            "Every prize, from first place down", shown if PRIZES in event.entered else "", key=_key(event, "list"),
            placeholder=shown[:200] or "45 27 18, or 50% 30% 20%. Write 20x5 for five of 20.",
        )  # fmt: skip
        with toolbar():
            typed = _fields(event, {"entrants": "Entrants", "chips": "Chips in play"})
            options = {name: f"{name}: {prizes[:60]}" for name, prizes in saved.items()}
            chosen = menu("Or a saved structure", options, index=None, key=_key(event, "structure"), disabled=not saved)
        with toolbar("bottom"):
            name = st.text_input("Save as a structure named", key=_key(event, "name it"), width=220)
            alike = st.checkbox("Also for like tournaments with no prizes", key=_key(event, "alike"))
        note(
            "Grades use the prizes wherever the remaining stacks are known. If no file shows where the last table "
            "began, give the entrants of a single table, or the chips in play."
        )
        typed[PRIZES] = saved[chosen] if chosen else listed

        def save() -> str:
            if name.strip() and not typed[PRIZES].strip():
                raise ValueError("a structure needs its prizes")
            others = enter(data.database(), event.site, event.number, typed, alike)
            if name.strip():
                save_structure(data.database(), name, typed[PRIZES])
            return f"Saved, for {words.count(others, 'tournament')}." if alike else ""

        if st.form_submit_button("Save the prizes", type="primary"):
            _save(save)


def _result_form(event: Tournament) -> None:
    with st.form(_key(event, RESULT), border=False):
        typed: dict[str, str] = {}
        for labels in (_WON, _COST, _ABOUT):
            with toolbar():
                typed |= _fields(event, labels)
        note("What you enter outranks the files. Empty a field to give it back to them.")
        if st.form_submit_button("Save the result", type="primary"):
            _save(lambda: enter(data.database(), event.site, event.number, typed))


def _fields(event: Tournament, labels: dict[str, str]) -> dict[str, str]:
    """Each field holds what was entered, and otherwise hints at what the files say."""
    typed = {}
    for name, label in labels.items():
        value = event.entered.get(name, getattr(event, "currency" if name == "money" else name))
        text = spell(value) if isinstance(value, int) and name not in COUNTS else str(value or "")
        own = text if name in event.entered else ""
        typed[name] = st.text_input(label, own, placeholder=text, key=_key(event, name))
    return typed


def _key(event: Tournament, name: str) -> str:
    """A new key after each change has the fields show what was stored."""
    return f"{name} of {hash((event.site, event.number, repr(event.entered)))}"


def _save(change: Callable[[], object]) -> None:
    try:
        said = change()
    except ValueError as error:
        return notice(f"Nothing is saved: {error}.", "bad")
    st.session_state[_SAVED] = said if said and isinstance(said, str) else "Saved."
    st.rerun()
