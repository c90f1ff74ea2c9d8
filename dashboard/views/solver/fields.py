"""The fields in which a spot is typed."""

from typing import Any

import streamlit as st

from theread.dashboard.widgets.blocks import number_field, toolbar
from theread.poker import cards
from theread.solver.typed import TypedSpot

STREETS = ("Flop", "Turn", "River")
TARGET = "solver target"
EXAMPLE = TypedSpot(
    "Td8d5hKc",
    "TT-22,AJs-A2s,KJs-K5s,Q8s+,J8s+,T7s+,96s+,86s+,75s+,64s+,54s,AJo-A8o,KTo+,QTo+,JTo",
    "22+,A2s+,K5s+,Q8s+,J8s+,T7s+,97s+,86s+,76s,65s,54s,A7o+,KTo+,QTo+,JTo",
    9.1, 95.7, ("33, 75", "33, 75", "75"), ("75",) * 3,
)  # fmt: skip
_PLAIN = ("board", "oop", "ip", "pot", "stack", "line", "rake", "cap", "quick")
_KEPT: dict[str, Any] = {"persist_state": "session"}
state = st.session_state


def fill(spot: TypedSpot) -> None:
    state.update({f"solver {name}": getattr(spot, name) for name in _PLAIN})
    for street, bets, raises in zip(STREETS, spot.bets, spot.raises, strict=True):
        state.update({f"solver bets {street}": bets, f"solver raises {street}": raises})


def typed() -> TypedSpot:
    """A number that is left blank is taken as 0, which the spot then refuses if it must."""
    given = {name: state[f"solver {name}"] for name in _PLAIN}
    given |= {name: given[name] or 0.0 for name in ("pot", "stack", "rake")}
    given |= {kind: tuple(state[f"solver {kind} {street}"] for street in STREETS) for kind in ("bets", "raises")}
    return TypedSpot(**given)


def draw(names: tuple[str, ...]) -> None:
    with toolbar("bottom"):
        st.text_input("Board", key="solver board", max_chars=30, width=140, placeholder="Kh7d2c", **_KEPT)
        _number("Pot", "solver pot")
        _number("Stack behind", "solver stack", help="The effective stack as the street begins.")
        _number("Rake, %", "solver rake")
        _number("Rake cap", "solver cap", placeholder="None", help="In the unit of the pot.")
        _number("Target, %", TARGET, help="Stop when a perfect reply would gain no more than this share of the pot.")
        tip = "The first street's tree also holds these actions. A size takes the place of one that is near it."
        hint = "check, bet 4.5, raise 14"
        st.text_input("Line to include", key="solver line", max_chars=400, placeholder=hint, help=tip, **_KEPT)
    for column, key, name, place in zip(st.columns(2), ("oop", "ip"), names, ("first", "last"), strict=True):
        label, hint = f"Range of {name}, who acts {place}", "Such as TT+,AQs+,KQo:0.25 or 15%"
        column.text_area(label, key=f"solver {key}", height=100, max_chars=100_000, placeholder=hint, **_KEPT)
    dealt = _dealt()
    with toolbar("bottom"):
        for past, street in enumerate(STREETS, 3):
            for kind, of in (("bets", "the pot"), ("raises", "the pot after calling")):
                st.text_input(
                    f"{street} {kind}, %", key=f"solver {kind} {street}", max_chars=80, disabled=dealt > past,
                    help=f"Percentages of {of}, or all-in.", placeholder="None", **_KEPT,
                )  # fmt: skip


def _number(label: str, key: str, **looks: Any) -> None:
    number_field(label, key, 0.5, format="%g", width=112, **looks, **_KEPT)


def _dealt() -> int:
    try:
        return len(cards.parse(state["solver board"]))
    except cards.CardError:
        return 0
