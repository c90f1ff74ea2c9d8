"""Who is who: naming the hero, and linking one person's names."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.links import back_button, page_button
from theread.dashboard.widgets.blocks import distinct, heading, menu, note, notice, section, shortlist, toolbar
from theread.hands import statements
from theread.hands.people import roster, who_is_who
from theread.opponents.aliases import likely_aliases

SUGGESTED = 15


def who_is_who_button() -> None:
    page_button("Who is who", "badge", "opponents", view="who")


def ask_for_hero() -> None:
    with st.container(border=True):
        section("Who are you?", "No file here says whose hands these are, so there is no hero yet.")
        note("Name yourself, or whoever you want to study. For a quick look at anyone, choose a Player above.")
        _add_hero("first hero", data.report(roster))


def ask_whose_hand() -> None:
    """Draw nothing unless some hands deal cards to an unnamed "you"."""
    if count := data.report(who_is_who).unclaimed:
        with st.container(border=True):
            dealt = f"{count:,} hand{' deals' if count == 1 else 's deal'} cards to “you”"
            section("Whose is “Your hand”?", f"{dealt}, and the log never shows who that is.")
            _add_hero("your hand", data.report(roster, True))


def hero_notices() -> None:
    """Say what the hero's figures leave out, and offer to add it."""
    who = data.report(who_is_who)
    with st.container():
        if who.left_out:
            with toolbar():
                notice(who.left_out_notice)
                _act("Count them as mine", False, statements.add_heroes, list(who.left_out))
        if who.shared_hands:
            notice(f"{who.shared_notice} Who is who can part them.")


def who_is_who_page() -> None:
    with toolbar():
        back_button("opponents")
        heading(
            "Who is who", "Every choice here can be undone. Pools of anonymous seats are no one, so are not listed."
        )
    ask_whose_hand()
    hero_notices()
    left, right = st.columns(2, gap="medium", border=True)
    with left:
        _heroes()
    with right:
        _links()
    _suggestions()


def _heroes() -> None:
    who = data.report(who_is_who)
    how = "Named by you." if who.named else "Found from the dealt cards." if who.heroes else "No one yet."
    section("Hero", f"{how} The Overview adds up these names.")
    for name in who.heroes.values():
        notice(name, "good")
    labels = distinct(shortlist(data.report(roster), "heroes"))
    chosen = st.multiselect(
        "Name the hero", list(labels), format_func=labels.__getitem__, key="heroes", filter_mode="contains",
        placeholder="Type one or more names", select_all=False,
    )  # fmt: skip
    with st.container(horizontal=True):
        _act("Replace the hero", not chosen, statements.name_heroes, chosen, primary=True)
        _act("Add to the hero", not chosen, statements.add_heroes, chosen)
        _act("Find from the cards", not who.named, statements.name_heroes, [])


def _links() -> None:
    section("Linked names", "One person's names, on any sites, count as one in reports.")
    labels = data.report(roster)
    player, to = pick_player("This name", "link name", labels), pick_player("is the same person as", "link to", labels)
    _act("Link", player is None or to is None or player == to, statements.link, player, to, primary=True)
    for group in data.report(who_is_who).groups:
        st.divider()
        for place, (member, name) in enumerate(group.items()):
            with toolbar():
                note(name + " (the name in reports)" * (not place))
                _act("Unlink", False, statements.unlink, member, key=f"unlink {member}")


def _suggestions() -> None:
    if found := data.report(likely_aliases):
        section("Likely aliases", "These names are alike. Link only those that you know to be one person.")
    for alias in found[:SUGGESTED]:
        with toolbar():
            _act("Link these", False, statements.link, alias.player, alias.to, key=f"alias {alias.player}")
            note(f"{alias.name} may be {alias.to_name}. {alias.why}")


def _add_hero(key: str, labels: dict[int, str]) -> None:
    with toolbar("bottom"):
        player = pick_player("Your name", key, labels, label_visibility="collapsed", width=420)
        _act("This is me", player is None, statements.add_heroes, [player], primary=True, key=f"{key} is me")


def pick_player(label: str, key: str, options: dict[int, str], **looks: Any) -> int | None:
    offered = shortlist(options, key, **looks)
    return menu(label, offered, index=None, key=key, placeholder="Type a name", filter_mode="contains", **looks)


def _act(
    label: str, unready: bool, statement: Callable[..., None], *about: object, primary: bool = False, key: str = ""
) -> None:
    """A running job holds the database for long stretches, so the button waits for it."""
    busy = "Wait for the job on the Import page to end." if jobs.busy() else None
    kind: Any = "primary" if primary else "secondary"
    if st.button(label, key or label, busy, type=kind, disabled=unready or bool(busy)):
        try:
            with st.spinner("Saving…"):
                statement(data.database(), *about)
        except ValueError as error:
            notice(f"Not saved: {error}.", "bad")
        else:
            st.rerun()
