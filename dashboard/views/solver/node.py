"""One node of a solved tree: its strategy and ranges, and the forms to lock it and to copy from it."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from theread.dashboard.views.solver import drawing
from theread.dashboard.widgets.blocks import menu, note, notice, number_field, out_of_range, section, switch, toolbar
from theread.engine.combos import CLASS_NAMES, CLASS_OF
from theread.solver.from_hand import HandSpot
from theread.solver.postflop import Path
from theread.solver.rules import CLASSES, How, Rule, choices
from theread.solver.running import Run
from theread.solver.typed import spell_amount
from theread.solver.walk import RARE, Hands, Option, Point

_HOWS: dict[How, str] = {"never": "Never", "always": "Always", "share": "A fixed share", "as now": "As now"}
_MOST_COMBOS = 150
_ENDS = {
    "fold": "The hand ends with a fold.",
    "showdown": "The hands are shown down.",
    "all in": "Both are all in, so the cards to come decide.",
    "rough": "A quick look ends with its first street. Turn it off and solve again to walk on.",
}
_KEYS = {
    "Strategy": "A likelier hand fills more of its cell.",
    "Range": "The figure is the number of combos that get here.",
    "EV": "EV is what a hand takes from the pot, less what it puts in from here on.",
    "Equity": "Equity is against the other range as it gets here.",
    "Change": "The figure is how much of a hand's play differs from the solve without locks.",
}
state = st.session_state


def show(
    run: Run,
    free: Run | None,
    path: Path,
    point: Point,
    names: Sequence[str],
    source: HandSpot | None,
    add_rule: Callable[[Rule], None],
) -> None:
    """``free`` is the same spot solved without the locks, and ``source`` the real hand that it came from."""
    held = source.held if source else None
    with st.spinner("Working out the values…"):
        play, earlier = run.at(path), free and free.at(path)
    earlier = earlier if earlier and earlier.frequency >= RARE else None
    if not play.frequency:
        notice("No hand gets here.")
        return
    if play.frequency < RARE:
        _rare_line(run, path, source, add_rule)
    left, right = st.columns([5, 6], gap="medium")
    with left, toolbar():
        first = point.player if point.kind == "decision" else held[0] if held else 0
        player = switch("Player", dict(enumerate(names)), first, key=f"solver player {path}")
        acts = point.kind == "decision" and player == point.player
        views = ["Strategy"] * acts + ["Range", "EV", "Equity"] + ["Change"] * bool(acts and earlier)
        view = switch("Grid", views, key=f"solver grid {len(views)}")
    hands, before = play.hands[player], earlier.hands[player] if earlier else None
    options, cell, whole = point.options * acts, state.get(drawing.CELL, -1), hands.whole()
    cell = cell if 0 <= cell < len(CLASS_NAMES) else -1
    left.html(drawing.grid_html(hands.by_cell(), options, view, cell, before.by_cell() if before else None))
    with left:
        note(f"{_KEYS[view]} Click a hand for its combos.")
    with right:
        often = f"{play.frequency:.1%}" if play.frequency >= 0.001 else "under 0.1%"
        facts = f"Pot {spell_amount(point.pot)}" + f" · {often} of hands come this way" * bool(path)
        if point.kind == "decision":
            section(f"{names[point.player]} to act", facts)
            was = earlier.hands[point.player].whole() if earlier else None
            st.html(drawing.actions_html(point.options, play.hands[point.player].whole(), was, len(path)))
        elif point.kind == "deal":
            section("Choose the next card", facts)
            st.html(drawing.deck_html(point, len(path)))
        else:
            section(_ENDS[point.kind], facts)
        if held and held[0] == player and hands.weights[held[1]]:
            was_held = [before.combo(held[1])] if before else []
            st.html(drawing.table_html("Held", [hands.combo(held[1])], point, was_held, combos=True))
        if cell >= 0:
            _combos(hands, before, point, cell)
        by_class, by_combo, lock, copy = st.tabs(["By class", "By combo", "Lock", "Copy"], key="solver tab")
        with by_class:
            were = [before.whole(), *before.by_class()] if before else []
            title = f"{names[player]}, {spell_amount(round(whole.combos, 1))} combos"
            st.html(drawing.table_html(title, [whole, *hands.by_class()], point, were))
        with by_combo:
            _combos(hands, before, point, None)
        with lock:
            if point.kind == "decision":
                _lock_form(path, point, names[point.player], play.hands[point.player], add_rule)
            else:
                note("Go to a node where a player acts to lock it.")
        with copy:
            _copy(hands, names[player], options)


def _rare_line(run: Run, path: Path, source: HandSpot | None, add_rule: Callable[[Rule], None]) -> None:
    said = "The solver almost never plays this way, so the ranges and strategies here mean little."
    real = source and source.spot.line == run.spot.line
    with toolbar():
        if source and real and (rule := run.rule_as_read(path, source.chances)):
            notice(f"{said} You can lock the rare action to the hands that the read puts in it.")
            st.button("Lock it as read", on_click=add_rule, args=(rule,), icon=":material/lock:")
        else:
            notice(f"{said} To study it, lock the rare action to the hands that you put in it.")


def _combos(hands: Hands, before: Hands | None, point: Point, cell: int | None) -> None:
    """Without a cell of the grid, the user chooses a class of hand."""
    if cell is None:
        wanted = menu("Class", {name: name for name in ("Any hand", *CLASSES)}, label_visibility="collapsed", width=240)
        among = Rule((), "never", classes=(wanted,) * (wanted in CLASSES)).hands(hands.cards)
    else:
        among = np.equal(CLASS_OF, cell)
    if not (groups := hands.by_combo(among)):
        note(f"No {'such hand' if cell is None else CLASS_NAMES[cell]} gets here.")
        return
    title, were = "Combo" if cell is None else CLASS_NAMES[cell], before.by_combo(among) if before else []
    st.html(drawing.table_html(title, groups[:_MOST_COMBOS], point, were, combos=True))
    if cell is None:
        more = f"These are the {_MOST_COMBOS} most valuable of {len(groups):,}. " * (len(groups) > _MOST_COMBOS)
        note(more + "Under each share is the EV of that action." * bool(len(hands.strategy)))


def _lock_form(path: Path, point: Point, name: str, hands: Hands, add_rule: Callable[[Rule], None]) -> None:
    with toolbar("bottom"):
        how = menu(f"{name} plays", _HOWS, key="solver how", width=150)
        named = choices(point.options)
        actions = () if how == "as now" else menu("Action", named, key=f"solver action {path}", width=190)
        share = number_field("Share, %", "solver share", 50.0, format="%g", width=100) if how == "share" else 0
    with toolbar("bottom"):
        classes = st.multiselect("With", list(CLASSES), key="solver classes", placeholder="Any hand")
        typed = st.text_input("Or with", key="solver hands", placeholder="A range, such as 99-77,AK", max_chars=100_000)
    if problem := out_of_range("The share", share, 0, 100):
        notice(problem, "bad")
        return
    rule = Rule(path, how, actions, tuple(classes), typed, share / 100, hands.strategy if how == "as now" else None)
    st.button("Lock and solve again", on_click=add_rule, args=(rule,), type="primary", icon=":material/lock:")
    note("All that is not locked adapts, the same player's other hands and earlier decisions too.")


def _copy(hands: Hands, name: str, options: Sequence[Option]) -> None:
    parts = {-1: f"All of {name}'s range"} | {place: option.name for place, option in enumerate(options)}
    part = menu("Part", parts, label_visibility="collapsed", width=240)
    if text := hands.text(None if part < 0 else part):
        st.code(text, language=None, wrap_lines=True, height=min(70 + len(text) // 3, 260))
    else:
        note("No hand does that here.")
