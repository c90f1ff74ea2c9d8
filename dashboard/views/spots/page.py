"""Spots: how someone plays a situation. The address holds all that is chosen, and the controls only change it."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.links import spot_parameters, spot_url
from theread.dashboard.views.spots.answer import show_answer
from theread.dashboard.widgets.blocks import (
    empty_state,
    heading,
    link_html,
    list_html,
    menu,
    name_html,
    note,
    notice,
    page_of,
    shortlist,
    toolbar,
)
from theread.dashboard.widgets.filters import filter_bar, require_hands
from theread.dashboard.widgets.statistics import FEWEST_OPPORTUNITIES
from theread.hands.filters import Filters
from theread.spots import advice, tree
from theread.spots.counts import Asked, cautions, spot_table
from theread.spots.saved import LONGEST_NAME, Saved, save_spot, saved_spots
from theread.spots.scan import scan
from theread.spots.situations import PARTS, Actions, SpotFilter, grouping
from theread.spots.who import TYPES, Who

VIEWS = {"ask": "A spot", "tree": "A line", "scan": "Where they stray"}
GROUPS = {"pool": "The pool", "hero": "The hero"} | {name: f"{name.capitalize()} players" for name in TYPES}
FIRST = Saved(SpotFilter.of(street="flop", facing="c-bet", in_pot="2"), ("size",))
IN_BAR = ("street", "facing", "size", "pot_type", "position", "versus", "in_pot")
TREE_TITLES = {"position": "First to act", "versus": "Last to act", "role": "The first to act was"}
LISTED = 25
state = st.session_state


def from_address(filters: Filters, names: Mapping[int, str]) -> Asked:
    """A part that is not understood is left out, and the page says so."""
    given, parts, by = st.query_params.to_dict(), {}, tuple[str, ...]()
    for name in (*PARTS, "by"):
        try:
            if name == "by":
                by = grouping(given.get("by", ""))
            elif name in given:
                parts[name] = PARTS[name].spelled(given[name])
        except ValueError as error:
            notice(f"That was left out: {error}.", "bad")
    typed = given.get("who", "pool")[:20]
    who: Who = int(typed) if typed.isdecimal() else typed
    if who not in names and who not in GROUPS:
        notice("That player is not in this database, so the pool is shown.", "bad")
        who = "pool"
    chosen = FIRST if given.keys().isdisjoint((*PARTS, "by")) else Saved(SpotFilter.of(**parts), by)
    return Asked(filters, who, *chosen)


def bound(asked: Asked, name: str, value: Any) -> dict[str, Any]:
    """Return the arguments that make a widget show one parameter of the address and change it."""
    key = f"spot {name}"
    state[key] = value

    def changed() -> None:
        new = ",".join(state[key]) or "all" if name == "by" else state[key]
        given = spot_parameters(asked.who, asked.spot, asked.by, view) | {name: new}
        st.query_params.from_dict({part: str(said) for part, said in given.items() if said})

    return {"key": key, "on_change": changed}


def choose(asked: Asked, name: str, title: str = "") -> None:
    part, value = PARTS[name], asked.spot.parts.get(name)
    if isinstance(part, Actions):
        st.text_input(
            part.title, None, placeholder="Such as bet, check, bet", max_chars=200, **bound(asked, name, value)
        )
    else:
        st.selectbox(title or part.title, part.options, None, placeholder="Any", **bound(asked, name, value))


def controls(asked: Asked) -> None:
    with st.container(key="spot-controls"), toolbar("bottom"):
        for name in IN_BAR:
            choose(asked, name)
    with toolbar("bottom"):
        titles = {name: part.title for name, part in PARTS.items()}
        st.multiselect(
            "Group by", list(PARTS), format_func=titles.__getitem__, placeholder="Nothing", select_all=False,
            max_selections=len(PARTS), **bound(asked, "by", list(asked.by)),
        )  # fmt: skip
        rest = [name for name in PARTS if name not in IN_BAR]
        used = sum(name in asked.spot.parts for name in rest)
        more = st.popover("Board, line and depth" + f" ({used})" * bool(used), key="more parts", on_change="rerun")
        if more.open:  # A widget in a closed popover would send its old value back.
            with more:
                for column, some in zip(st.columns(2, width=520), (rest[::2], rest[1::2]), strict=True):
                    with column:
                        for name in some:
                            choose(asked, name)
                note("A line has a player's last action on each street, from the flop.")
        saving(asked)


def saving(asked: Asked) -> None:
    def store(name: str, saved: Saved | None) -> None:
        try:
            save_spot(data.database(), name, saved)
        except ValueError as error:
            state["spot not saved"] = str(error)

    kept, here = data.report(saved_spots), Saved(asked.spot, asked.by)
    with st.popover(f"Saved spots ({len(kept)})", icon=":material/bookmark:"):
        for name, saved in kept.items():
            with toolbar():
                st.html(f'<a class="tr-link" href="{escape(spot_url(asked.who, *saved))}">{name_html(name)}</a>')
                st.button("Forget", key=f"forget {name}", on_click=store, args=(name, None), disabled=jobs.busy())
        with st.form("save spot", clear_on_submit=True, border=False, width=340):
            st.text_input("Save this spot as", key="spot name", max_chars=LONGEST_NAME)
            st.form_submit_button("Save", on_click=lambda: store(state["spot name"], here), disabled=jobs.busy())
    if problem := state.pop("spot not saved", None):
        notice(f"Not saved: {problem}.", "bad")


def show_tree(asked: Asked, whom: str) -> None:
    with st.container(key="spot-controls"), toolbar("bottom"):
        for name in tree.ALONG:
            choose(asked, name, TREE_TITLES.get(name, ""))
    path, levels = tree.nodes(asked.spot), []
    for node, after in zip(path, [*path[1:], None], strict=True):
        rows = data.report(spot_table, asked._replace(spot=node.spot, by=())).to_dict("records")
        chips = []
        for share, move in node.moves.items():
            onward = tree.after(asked.spot, node, move)
            url = spot_url(asked.who, onward, (), "tree") if onward else ""
            taken = " taken" * bool(after and after.path[-1] == move)
            said = move.capitalize()
            for row in rows if rows and rows[0]["n"] >= FEWEST_OPPORTUNITIES else ():
                low, high = (100 * row[f"{share}_{end}"] for end in ("low", "high"))
                said += f" <b>{row[share]:.0%}</b> <small>{low:.0f} to {high:.0f}</small>"
            chips.append(link_html(url, f'<span class="tr-move {share}{taken}">{said}</span>'))
        back = spot_url(asked.who, asked.spot.narrowed(path=" ".join(node.path) or "none"), (), "tree")
        title = f"{node.street.capitalize()}, {'last' if node.side == 'in' else 'first'} to act"
        count = f"{rows[0]['n']:,} decisions" if rows else "no decisions"
        levels.append(f"<div>{link_html(back, f'<b>{title}</b> <small>{count}</small>')}{''.join(chips)}</div>")
    st.html(f'<div class="tr-panel tr-tree">{"".join(levels)}</div>')
    note(f"Click an action to follow it. Each row counts the times that the decision was made by {whom}.")
    show_answer(asked._replace(spot=path[-1].spot, by=("size" if path[-1].facing_bet else "can",)), whom)


def show_scan(asked: Asked, whom: str) -> None:
    scanned = data.report(scan, asked.filters, asked.who)
    if not scanned.findings:
        return empty_state("Nothing to exploit yet", advice.nothing_found(scanned))
    reader = "This is what an opponent could do against the hero. " * (asked.who == "hero")
    note(f"{reader}{len(scanned.findings):,} of {scanned.tested:,} spots stray from the baseline. Click one to see it.")
    rows = [
        (
            spot_url(asked.who, found.spot, () if "size" in found.spot.parts or found.action != "fold" else ("size",)),
            [
                f"<b>{escape(advice.adjustment(found))}</b><small class=under>{escape(advice.evidence(found))}</small>",
                f"<b>{found.worth:.1f}</b><small class=under>{found.worth_low:.1f} to {found.worth_high:.1f}</small>",
            ],
        )
        for found in scanned.findings
    ]
    listed = st.container()
    shown = page_of(len(rows), LISTED, "findings")
    titles = [f"Against {whom}", "Worth, bb in 100 of their hands"]
    listed.html(f'<div class="tr-findings">{list_html(titles, rows[shown], titles[1:])}</div>')
    with st.expander("How these are found"):
        note(advice.METHOD)


players = require_hands().players
bar = toolbar()
chosen = replace(filter_bar(for_one_player=True, with_position=False), player=None, position=None)
view = wanted if (wanted := st.query_params.get("view", "")) in VIEWS else "ask"
question = from_address(chosen, players)
with bar:
    heading("Spots")
    looks = bound(question, "who", question.who)
    found = shortlist(players, looks["key"], label_visibility="collapsed", width=170)
    people = dict[Who, str]([*GROUPS.items(), *found.items()])
    menu("Who", people, label_visibility="collapsed", width=260, filter_mode="contains", **looks)
    st.segmented_control(
        "View", list(VIEWS), format_func=VIEWS.__getitem__, required=True, label_visibility="collapsed",
        **bound(question, "view", view),
    )  # fmt: skip
if doubts := data.report(cautions, chosen, question.who):
    notice(" ".join(doubts))
named = people[question.who].lower() if question.who in GROUPS else people[question.who]
if view == "scan":
    show_scan(question, named)
elif view == "tree":
    show_tree(question, named)
else:
    controls(question)
    show_answer(question, named)
