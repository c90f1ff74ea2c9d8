"""Addresses inside the dashboard. They are real links, but a plain click keeps the session, and so the filters."""

from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import streamlit as st

from theread.dashboard.drill import come_back_up, drill_down

# A page is found by its file's name; a hand or a player, by these parameters on any page.
PAGE_OF = {"hand": "hands", "player": "opponents"}

_CATCH_CLICKS = """
export default function ({ setTriggerValue }) {
  const follow = (event) => {
    const address = event.target.closest?.(".stHtml a[href]")?.getAttribute("href");
    if (!address || !/^(\\.\\/|#)/.test(address) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("clicked", address);
  };
  // A list of actions is drawn afresh at each step, which would leave a long one scrolled to its top.
  const watcher = new MutationObserver(() => {
    const row = document.querySelector(".tr-actions:not([data-scrolled]) > .now");
    if (!row) return;
    row.parentElement.dataset.scrolled = "";
    row.parentElement.scrollTop = row.offsetTop - row.parentElement.clientHeight * 0.7;
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  document.addEventListener("click", follow);
  return () => {
    watcher.disconnect();
    document.removeEventListener("click", follow);
  };
}
"""


def hand_url(hand_id: str, decision: int | None = None) -> str:
    """Opens the replayer, if need be just before the decision with that index."""
    return "./?" + urlencode({"hand": hand_id} | ({} if decision is None else {"decision": str(decision)}))


def player_url(player_id: int) -> str:
    return f"./?player={player_id}"


def page_url(page: str) -> str:
    return f"./?page={page}"


def setting_url(key: str, value: int) -> str:
    """Sets a number in the session's state, and stays on the page."""
    return "#" + urlencode({key: value})


def unset_url(name: str) -> str:
    """Removes one of the filters, and stays on the page."""
    return f"#unset={name}"


def go(page: str, **parameters: str) -> None:
    st.switch_page(f"views/{page}.py", query_params=parameters)


def follow_links(current: str, pages: list[str]) -> None:
    """Act on the link that was clicked, or on the address that the browser came with. Call once, before the page."""
    catcher = st.components.v2.component("links", js=_CATCH_CLICKS)
    clicked = catcher(key="links", on_clicked_change=lambda: None, height=0).get("clicked")
    address = urlsplit(clicked or "")
    if current != "hands":
        come_back_up()
    if address.fragment.startswith("unset="):
        removed: dict[str, Any] = {address.fragment.removeprefix("unset="): None}
        st.session_state.filters = replace(st.session_state.filters, **removed)
        return
    if address.fragment:
        st.session_state.update({key: int(value) for key, value in parse_qsl(address.fragment)})
        return
    parameters = dict(parse_qsl(address.query)) if clicked else st.query_params.to_dict()
    page = parameters.pop("page", None) or next((PAGE_OF[name] for name in parameters if name in PAGE_OF), current)
    if only := parameters.pop("only", None):
        drill_down(only)
    if page in pages and (clicked or only or page != current):
        go(page, **parameters)
