"""Push or fold: a table is typed in, and each seat's range is drawn as a grid."""

from html import escape
from typing import Any

import streamlit as st

from theread.dashboard.widgets.blocks import complain, menu, note, number_field, section, toolbar
from theread.engine.combos import CLASS_NAMES
from theread.grading.words import signed
from theread.solver.payoff import CHIPS
from theread.solver.preflop.push_fold import MOST_SEATS, Equilibrium, Spot, acting_order, cautions, push_or_fold
from theread.solver.typed_prizes import field_of, prizes_of

SOLVING = "Solving… The first time also compiles the code, which can take half a minute."
KEPT: dict[str, Any] = {"persist_state": "session"}
_solved = st.cache_resource(max_entries=32, show_spinner=SOLVING)(push_or_fold)


def show_push_fold() -> None:
    note("Each player may only fold or go all in. Give the stacks in big blinds, before any post.")
    with toolbar("bottom"):
        seats = menu(
            "Players", {n: str(n) for n in range(2, MOST_SEATS + 1)}, index=4, key="pf seats", width=84, **KEPT
        )
        names = acting_order(seats)
        stacks = tuple(_number(name, 10.0) for name in names)
    with toolbar("bottom"):
        ante = _number("Ante", 0.0, "What each player antes, in big blinds.")
        table_ante = _number("BB ante", 0.0, "What the big blind antes for the table.")
        places = _text("Prizes", "None: play for chips", "From first place down, as in 50,30,20. Five of 20 is 20x5.")
        bounties = _text("Bounties", "None", "The bounty on each player's head, in the order of the stacks.")
        others = _number("Other players", 0.0, "The players at the other tables.", 124)
        their_stack = _number("Their stack", 0.0, "Their mean in big blinds. At 0 it is this table's mean.", 124)
        tip = "A knockout pays half of a bounty at once. It needs the bounties."
        progressive = st.toggle("Progressive", key="pf progressive", help=tip, disabled=not bounties.strip(), **KEPT)
    try:
        prizes = prizes_of(places, bounties, field_of(others, their_stack or None, stacks), progressive)
        found = _solved(stacks, ante, table_ante, prizes)
    except ValueError as error:
        return complain(error)
    if found.spots:
        _show_spots(names, found, for_prizes=prizes != CHIPS)
    for caution in cautions(stacks, found):
        note(caution)


def _number(label: str, first: float, tip: str | None = None, width: int = 92) -> float:
    return float(number_field(label, f"pf {label}", first, format="%g", step=1.0, width=width, help=tip, **KEPT) or 0)


def _text(label: str, empty: str, tip: str) -> str:
    return str(st.text_input(label, key=f"pf {label}", placeholder=empty, help=tip, width=200, **KEPT))


def _show_spots(names: tuple[str, ...], found: Equilibrium, for_prizes: bool) -> None:
    key = f"pf facing {len(names)}"
    chosen = st.pills("Already all in", names[:-1], selection_mode="multi", key=key, **KEPT)
    facing = tuple(name for name in names if name in chosen)
    if not (spots := [spot for spot in found.spots if spot.facing == facing]):
        return note("No one is left with a decision after those players go all in.")
    title = f"Calling {' and '.join(facing)}" if facing else "Going all in first"
    section(title, f"For {'prizes' if for_prizes else 'chips'}, when everyone else before has folded")
    st.html(f'<div class="tr-push-fold">{"".join(_grid_html(spot, found, for_prizes) for spot in spots)}</div>')
    note("A cell is filled as often as the hand goes all in. Point at one to see what that wins over folding.")


def _grid_html(spot: Spot, found: Equilibrium, for_prizes: bool) -> str:
    cells = []
    for name, share, gain in zip(CLASS_NAMES, spot.shares.tolist(), spot.gains.tolist(), strict=True):
        money = f", or {signed(gain * found.blind_worth[spot.position])} in prizes" * for_prizes
        style = " hot" * (share > 0.68) + " cold" * (share < 0.06) + " pair" * (len(name) == 2)
        tip = f"{name}: all in {share:.0%}, for {signed(gain)} bb{money}"
        cells.append(f'<span class="tr-cell{style}" style="--heat:{share:.0%}" title="{tip}">{name}</span>')
    return (
        f'<div class="tr-range"><header><b>{spot.position}</b> {spot.verb} <b>{spot.share:.1%}</b></header>'
        f'<div class="tr-grid">{"".join(cells)}</div><p class="tr-note">{escape(spot.plain_range)}</p></div>'
    )
