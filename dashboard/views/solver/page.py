"""Solver: solve a spot for two players, walk its tree, and lock a player's strategy to see what beats it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from math import isfinite
from typing import Any

import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import hand_url, link_button, page_url
from theread.dashboard.views.solver import drawing, fields, node
from theread.dashboard.widgets.blocks import complain, empty_state, heading, minus, note, notice, toolbar
from theread.dashboard.widgets.fits import model_in_view
from theread.dashboard.widgets.keeping import keep_in_tab
from theread.grading.rake import rake_against
from theread.hands.fits import named_model
from theread.hands.listing import load_hand
from theread.hands.replayer import viewpoint
from theread.poker.games import HOLDEM
from theread.poker.view import decisions
from theread.ranges.model import Player, players_of
from theread.solver.from_hand import HandSpot, spot_in
from theread.solver.postflop import Path, free_memory, spell_bytes
from theread.solver.rules import Rule, locked, spell_rule
from theread.solver.running import Run, rules_that_fit, share_of_pot
from theread.solver.typed import PLAYERS, TypedSpot
from theread.solver.walk import line_path, points, walkable

RUN, FREE, PATH, SOURCE = "solver run", "solver free", "solver path", "solver source"
PROBLEM, OPEN = "solver problem", "solver open"
UNOPENED = "solver unopened"  # Following a link reruns the page, so this problem is kept until the next solve.
_AT_ONCE = 0.5  # A solve that ends within so many seconds is shown with no progress bar before it.
state = st.session_state


def follow_address() -> None:
    """``open``, ``at`` and ``seat`` name a stored hand, a decision and a point of view. ``read`` is Read's hand."""
    if "solver board" not in state:
        fields.fill(fields.EXAMPLE)
        state[fields.TARGET] = 0.5
    state.setdefault(OPEN, RUN not in state)
    wanted, at, seat, on_read = (st.query_params.pop(name, "") for name in ("open", "at", "seat", "read"))
    try:
        if wanted:
            open_stored(wanted, *(int(each) if each.isdecimal() else None for each in (at[:6], seat[:2])))
        elif on_read:
            if "on read" not in state:
                raise ValueError("open the hand on Read in this tab first")
            draft, players, model = state["on read"]
            hand, step = replace(draft.hand, actions=draft.hand.actions + draft.undone), len(draft.hand.actions)
            found = spot_in(hand, step, data.report(named_model, model), draft.hero, players, draft.edits)
            open_spot(found, players[draft.hero - 1], ("Read", "edit_note", page_url("read")))
    except ValueError as error:
        state[UNOPENED] = str(error)


def open_stored(hand_id: str, index: int | None, seat: int | None) -> None:
    if (hand := data.report(load_hand, hand_id)) is None:
        raise ValueError("that hand is not in this database")
    steps = [decision.step for decision in decisions(hand)] if hand.game == HOLDEM.key else []
    index = index if index is not None and index < len(steps) else max(len(steps) - 1, 0)
    model, viewer = data.report(named_model, model_in_view()), viewpoint(hand, seat)
    found = spot_in(hand, steps[index] if steps else 0, model, viewer)
    open_spot(found, players_of(hand)[0], ("Replay", "playing_cards", hand_url(hand_id, index)))


def open_spot(found: HandSpot, opponent: Player, back: tuple[str, str, str]) -> None:
    share, cap = data.report(rake_against, opponent)
    fields.fill(replace(found.spot, rake=round(100 * share, 1), cap=cap if isfinite(cap) else None))
    forget()
    state.update({SOURCE: (found, back), OPEN: True, drawing.CELL: -1})
    solve()
    if RUN in state:
        state[PATH] = line_path(state[RUN].game.tree)[: found.played]


def forget() -> None:
    for key in (RUN, FREE):
        if run := state.pop(key, None):
            run.stop()


def room() -> int:
    """A new solve may have the memory of those that it replaces."""
    return free_memory() + sum(int(run.game.memory) for run in map(state.get, (RUN, FREE)) if run)


def start(spot: TypedSpot, target: float, rules: Sequence[Rule]) -> None:
    """The last solve without locks is kept beside one with them, to show what they changed."""
    last, free = state.get(RUN), state.get(FREE)
    free = last if last and not last.rules and last.wait() and not last.failure else free
    free = free if free and free.spot == spot else None
    space = room()
    try:
        run = free if free and not rules and last is not free else Run(spot, target, rules, space)
    except ValueError as error:
        state[PROBLEM] = str(error)
        return
    if not (last and last.spot.same_betting(spot)):
        state[PATH] = ()
    fits = free and free.game.memory + run.game.memory <= space
    forget()
    state.update({RUN: run, FREE: free if rules and fits else None, OPEN: False, UNOPENED: None})


def solve() -> None:
    """The locks stay for as long as the betting is the same."""
    spot, last = fields.typed(), state.get(RUN)
    rules: Sequence[Rule] = ()
    if last and last.spot.same_betting(spot):
        with suppress(ValueError):
            rules = rules_that_fit(spot.game(), last.rules)
    start(spot, state[fields.TARGET] or 0.0, rules)


def relock(rules: Sequence[Rule]) -> None:
    start(state[RUN].spot, 100 * state[RUN].target, rules)


def add_rule(rule: Rule) -> None:
    try:
        locked(state[RUN].game, [rule])
    except ValueError as error:
        state[PROBLEM] = str(error)
    else:
        relock([*state[RUN].rules, rule])


def restore(kept: dict[str, Any]) -> None:
    fields.fill(TypedSpot(**kept))


def source_of(spot: TypedSpot) -> HandSpot | None:
    """Give the hand that the spot came from, unless its board has since been changed."""
    found: HandSpot | None = state.get(SOURCE, (None,))[0]
    return found if found and found.spot.board == spot.board else None


def names_in(spot: TypedSpot) -> tuple[str, ...]:
    return found.positions if (found := source_of(spot)) else PLAYERS


def spot_form(run: Run | None) -> None:
    spot = fields.typed()
    with st.expander("Board, ranges and sizes", key=OPEN, on_change="rerun", icon=":material/tune:"):
        fields.draw(names_in(spot))
        try:
            game, problem = spot.game(), ""
            share_of_pot(state[fields.TARGET] or 0.0)
            game.require_room(room())
        except ValueError as error:
            problem = str(error)
        with toolbar():
            st.button("Solve", on_click=solve, type="primary", disabled=bool(problem), width=130)
            tip = "The cards to come are put in groups. It takes seconds, and only the first street can be walked."
            st.toggle("Quick look", key="solver quick", help=tip, persist_state="session")
            if problem:
                complain(problem)
            else:
                first, second = (game.weights > 0).sum(axis=1)
                stale = " The result below is from before your changes." * bool(run and run.spot != spot)
                note(f"With {first:,} and {second:,} combos, this needs {spell_bytes(game.memory)} of memory.{stale}")


@st.fragment(run_every=1.5)
def progress(run: Run) -> None:
    """Streamlit collects garbage after each run, which holds up the solver. So this runs seldom, and waits."""
    rounds, reached = run.report
    said = f"{rounds:,} iterations" + f", within {reached:.2%} of the pot" * (reached < 10) if rounds else "starting"
    with toolbar():
        st.progress(run.done, f"Solving in {spell_bytes(run.game.memory)} of memory: {said}")
        st.button("Stop", on_click=run.stop, help="Stop, and show what there is so far.")
    if run.wait(1):
        st.rerun()


def summary(run: Run, free: Run | None, names: Sequence[str]) -> None:
    def value(player: int) -> str:
        change = minus(f" ({run.values[player] - free.values[player]:+,.2f} with the locks)") if free else ""
        return minus(f"{run.values[player]:,.2f}") + change * moved

    moved = bool(free and run.differs_from(free))
    unmoved = "The locks change that too little to measure. " * bool(free and not moved)
    unit = " bb" * bool(source_of(run.spot))
    note(
        f"From a pot of {run.spot.pot:,.12g}{unit}, {names[0]} takes {value(0)} and {names[1]} {value(1)}. "
        + unmoved
        + run.sentence()
    )
    if (found := source_of(run.spot)) and found.tournament:
        notice("This hand is from a tournament, and is solved here for chips. Its grade allows for any known prizes.")
    for place, rule in enumerate(run.rules):
        with st.container(horizontal=True, vertical_alignment="center", key=f"solver-lock-{place}"):
            notice(f"{spell_rule(run.game, rule, names)}.")
            others = [each for each in run.rules if each is not rule]
            st.button("Unlock", key=f"solver unlock {place}", on_click=relock, args=(others,))


def walk(run: Run, free: Run | None) -> None:
    path: Path = state.get(PATH, ())
    if (wanted := state.pop(drawing.GO, None)) is not None:
        depth, step = divmod(wanted, drawing.STEPS)
        path = path[:depth] + (step,) * (step != drawing.STAY)
    path = state[PATH] = walkable(run.game, path)
    names, found, way = names_in(run.spot), source_of(run.spot), points(run.game, path)
    summary(run, free, names)
    played = line_path(run.game.tree) if found and found.spot.line == run.spot.line else ()
    st.html(drawing.line_html(way, path, names, {rule.path for rule in run.rules}, played))
    node.show(run, free, path, way[-1], names, found, add_rule)


follow_address()
keep_in_tab("solver", asdict(fields.typed()), restore, untouched=fields.typed() == fields.EXAMPLE)
current: Run | None = state.get(RUN)
with toolbar():
    heading("Solver", "Two players after the flop, each playing as well as possible against the other.")
    if source_of(fields.typed()):
        link_button(*state[SOURCE][1])
spot_form(current)
with st.container():
    if refusal := state.pop(PROBLEM, None) or state.get(UNOPENED):
        complain(refusal)
if current is None:
    advice = (
        "Press Solve for the spot above, or open a real one with “Solve this spot” in the replayer or “Solve” on Read."
    )
    empty_state("Nothing is solved yet", advice)
elif not current.wait(_AT_ONCE):
    progress(current)
elif current.failure:
    complain(current.failure)
else:
    walk(current, state.get(FREE))
