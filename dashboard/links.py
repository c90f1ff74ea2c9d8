"""The dashboard's addresses: how each is written, and what following one does.

They are real links, which also work in a new tab, but a plain click keeps the session and with it the filters.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal
from html import escape
from typing import Any, get_type_hints
from urllib.parse import parse_qsl, urlencode, urlsplit

import streamlit as st

from theread.dashboard.data import current_filters, set_filters
from theread.dashboard.navigation import PAGES
from theread.grading.aim import HOLDINGS, LINES, SEAT_GROUPS, SIDES, Aim
from theread.hands.filters import Filters
from theread.poker.hand import STREETS
from theread.poker.positions import POSITIONS
from theread.poker.statistics import RATES
from theread.spots.situations import SpotFilter

# These parameters lead to their page from any other, so Read and Train give theirs other names.
_PAGE_OF = {"hand": "hands", "player": "opponents"}
_DETAILS = (*_PAGE_OF, "view", "event")  # A view that has one of these has a button that leads back.
_REWRITING = ("read", "train", "solver")  # These change their own address, which makes no entry in the history.
# `st.switch_page` leaves two entries in the browser's history, and going back to the first leads forward again. So the
# script writes the final address itself, and has Streamlit follow it as it follows the Back and Forward buttons.
_CATCH_CLICKS = """
export default function ({ data, setTriggerValue }) {
  const here = () => data.pages.find((page) => location.pathname.endsWith("/" + page)) ?? data.pages[0];
  const pageOf = (query) => query.get("page") ?? data.pageOf[[...query.keys()].find((name) => name in data.pageOf)];
  const follow = (event) => {
    const address = event.target.closest?.(".stHtml a[href]")?.getAttribute("href");
    if (!address || !/^(\\.\\/|#)/.test(address) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (address.startsWith("#")) return window.sendClick("clicked", address);
    const query = new URL(address, location.href).searchParams, page = pageOf(query) ?? here();
    query.delete("page");
    if (page !== here() && data.details.some((name) => query.has(name))) query.set("from", here());
    const final = new URL("./" + (page === data.pages[0] ? "" : page), location.href);
    final.search = query;
    if (final.href !== location.href) history.pushState({}, "", final);
    dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  };
  // An address that was typed or opened in a new tab stays in the history, though it only leads to another page.
  const passOver = (event) => {
    const page = pageOf(new URLSearchParams(location.search));
    if (!data.pages.includes(page) || page === here()) return;
    event.stopImmediatePropagation();
    history.back();
  };
  // A list of actions is drawn afresh at each step, which would leave a long one scrolled to its top.
  const watcher = new MutationObserver(() => {
    const row = document.querySelector(".tr-actions:not([data-scrolled]) > .now");
    if (!row) return;
    row.parentElement.dataset.scrolled = "";
    row.parentElement.scrollTop = row.offsetTop - row.parentElement.clientHeight * 0.7;
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  if (!window.sendClick) {  // These outlast a change of page, during which this script is not mounted.
    document.addEventListener("click", follow);
    addEventListener("popstate", passOver, true);
    // Streamlit adds to the history whenever a page rewrites its address, so going back would lead forward again.
    const push = history.pushState.bind(history);
    history.pushState = (state, title, url) => {
      const same = data.rewriting.includes(here()) && new URL(url, location.href).pathname === location.pathname;
      return same ? history.replaceState(state, title, url) : push(state, title, url);
    };
  }
  window.sendClick = setTriggerValue;
  return () => watcher.disconnect();
}
"""
_FACING = {"bet": True, "none": False}
_FILTER_TYPES = get_type_hints(Filters)
_AMOUNTS = ("min_pot", "max_pot", "min_stack", "max_stack")


def page_url(page: str, **parameters: object) -> str:
    """With ``of``, which is a player's id, the link also sets the filter on the player."""
    return _url(page=page, **parameters)


def hand_url(hand_id: str, decision: int | None = None, miss: int | None = None) -> str:
    """The replayer opens just before the decision with this index, or else at the deal.

    Given the number of an audit as ``miss``, it opens just after the decision, on the range that the audit scored.
    """
    return _url(hand=hand_id, decision=decision, miss=miss)


def player_url(player_id: int) -> str:
    return _url(player=player_id)


def hands_url(filters: Filters, **narrower: Any) -> str:
    """Link a figure to the hands that its player sat in. The link is empty if one set of filters cannot say it."""
    for name in narrower.keys() & {"chance", "took", "showdown", "all_in"}:
        if getattr(filters, name) not in (None, narrower[name]):
            return ""
    wanted = replace(filters, seated=filters.player is None or None, **narrower)
    given = {name: value for name, value in asdict(wanted).items() if value is not None}
    return _url(page="hands", only=json.dumps(given, default=str, separators=(",", ":")))


def read_url(hand_id: str, decision: int | None = None) -> str:
    """The Read page opens a stored hand just before the decision with this index."""
    return _url(page="read", open=hand_id, at=decision)


def solver_url(hand_id: str | None = None, decision: int | None = None, seat: int | None = None) -> str:
    """The Solver page opens a stored hand at this decision, as the seat saw it, or with none the hand on Read."""
    return _url(page="solver", open=hand_id, at=decision, seat=seat) if hand_id else _url(page="solver", read=1)


def drill_url(aim: Aim, opponent: int | None = None) -> str:
    """The Train page deals spots of one kind, and plays them against a stored player if one is given."""
    return _url(page="train", drill=1, **aim_parameters(aim), against=opponent)


def tournament_url(site: str, number: str, prizes: bool = True) -> str:
    """The Tournaments page opens one event, by default with the form for its prizes in front."""
    return _url(page="tournaments", site=site, event=number, edit="prizes" if prizes else None)


def spot_url(who: object, spot: SpotFilter, by: tuple[str, ...] = (), view: str = "") -> str:
    return _url(page="spots", **spot_parameters(who, spot, by, view))


def spot_parameters(who: object, spot: SpotFilter, by: tuple[str, ...], view: str) -> dict[str, str]:
    return {"who": str(who), **spot.parts, "by": ",".join(by) or "all"} | (
        {"view": view} if view not in ("", "ask") else {}
    )


def setting_url(key: str, value: int) -> str:
    """The link sets a number in the session's state, and stays on the page."""
    return "#" + urlencode({key: value})


def unset_url(name: str) -> str:
    """The link removes one filter, and stays on the page."""
    return f"#unset={name}"


def aim_parameters(aim: Aim) -> dict[str, str]:
    given = {
        "street": None if aim.street is None else STREETS[aim.street],
        "facing": None if aim.facing_bet is None else "bet" if aim.facing_bet else "none",
        "price": aim.price and "-".join(f"{Decimal(str(end)).scaleb(2):f}" for end in aim.price),  # exact percentages
        "position": aim.position,
        "line": aim.line,
        "holding": aim.holding,
    }
    return {name: value for name, value in given.items() if value}


def aim_of(parameters: Mapping[str, str]) -> Aim:
    """A part that is not understood is left out."""
    street, position, price = parameters.get("street"), parameters.get("position"), None
    line, holding = parameters.get("line"), parameters.get("holding")
    with suppress(ValueError):
        low, high = (float(f"{end}e-2") for end in parameters.get("price", "").split("-"))
        price = (low, high) if 0 <= low < high <= 1 else None
    return Aim(
        STREETS.index(street) if street in STREETS else None,
        _FACING.get(parameters.get("facing", "")),
        price,
        position if position in (*POSITIONS, *SIDES, *SEAT_GROUPS) else None,
        line if line in LINES else None,
        holding if holding in HOLDINGS else None,
    )


def script_of(page: str) -> str:
    return f"views/{page}/page.py"


def go(page: str, **parameters: str) -> None:
    """Prefer a link. Going to another page with parameters leaves an extra entry in the browser's history."""
    st.switch_page(script_of(page), query_params=parameters)


def page_button(label: str, icon: str, page: str, **parameters: object) -> None:
    link_button(label, icon, page_url(page, **parameters))


def link_button(label: str, icon: str, url: str) -> None:
    st.html(f'<a class="tr-go" data-icon="{icon}" href="{escape(url)}">{escape(label)}</a>', width="content")


def back_button(usual: str) -> None:
    """Lead to the page from which this view was opened, or else to the usual one."""
    page = origin if (origin := st.query_params.get("from", "")) in PAGES else usual
    page_button(PAGES[page].title, "arrow_back", page)


def follow_links(current: str) -> None:
    """Act on the link that was clicked, or on the address that the browser came with. Call it before the page."""
    catcher = st.components.v2.component("links", js=_CATCH_CLICKS)
    known = {"pages": list(PAGES), "pageOf": _PAGE_OF, "details": _DETAILS, "rewriting": _REWRITING}
    clicked = catcher(key="links", data=known, on_clicked_change=lambda: None, height=0).get("clicked")
    if current != "hands":
        _undo_linked_filters()
    for name, value in parse_qsl(urlsplit(clicked or "").fragment):
        if name == "unset":
            set_filters(**{value: None})
        else:
            st.session_state[name] = int(value)
    parameters = st.query_params.to_dict()
    page = parameters.pop("page", None) or next((_PAGE_OF[name] for name in parameters if name in _PAGE_OF), current)
    if page in PAGES and page != current:
        go(page, **parameters)
    if only := st.query_params.pop("only", None):
        _apply_linked_filters(only)
    if (player := st.query_params.pop("of", "")[:19]).isdecimal() and int(player) < 1 << 63:
        set_filters(player=int(player))


def _url(**parameters: object) -> str:
    return "./?" + urlencode({name: value for name, value in parameters.items() if value is not None})


def _apply_linked_filters(only: str) -> None:
    """A link that was mangled on its way changes nothing."""
    try:
        wanted = Filters(**{name: _checked(name, value) for name, value in json.loads(only).items()})
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError):
        st.session_state.broken_link = True
        return
    st.session_state.linked_filters = current_filters(), wanted
    st.session_state.filters = wanted


def _undo_linked_filters() -> None:
    """Without this, a look at the hands behind VPIP would leave every page at a VPIP of 100%."""
    before, during = st.session_state.pop("linked_filters", (None, None))
    if before is not None:
        now = current_filters()
        untouched = [name for name in _FILTER_TYPES if getattr(now, name) == getattr(during, name)]
        st.session_state.filters = replace(now, **{name: getattr(before, name) for name in untouched})


def _checked(name: str, value: Any) -> Any:
    value = date.fromisoformat(value) if name in ("since", "until") else float(value) if name in _AMOUNTS else value
    if not isinstance(value, _FILTER_TYPES[name]) or (name in ("chance", "took") and value not in RATES):
        raise ValueError(name)
    large = name in ("player", "opponent", "start", "end")
    if isinstance(value, int | float) and not 0 <= value < (1 << 63 if large else 1 << 31):
        raise ValueError(name)
    if isinstance(value, str) and b"\0" in value.encode():
        raise ValueError(name)
    return value
