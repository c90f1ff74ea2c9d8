"""The answer for one spot: the shares beside the baseline's, and then the hands, the holdings or the results."""

import time
from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import hand_url, spot_url
from theread.dashboard.widgets.blocks import (
    empty_state,
    list_html,
    minus,
    name_html,
    note,
    notice,
    page_of,
    section,
    switch,
    to_the_minute,
    toolbar,
)
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.ranges import grid_html
from theread.dashboard.widgets.statistics import FEWEST_OPPORTUNITIES
from theread.hands.listing import log_position
from theread.spots import counts, holdings
from theread.spots.baseline import SHARES
from theread.spots.counts import Asked, action_titles, spot_hands, spot_table
from theread.spots.situations import PARTS

Row = Mapping[Any, Any]
DETAILS = ("The hands", "What they hold", "Results")
ROWS, HANDS = 40, 15  # to a page
SOLVES_EACH, MOST_SOLVES, TURN = 30, 400, 0.7  # The page solves for so many seconds at a time.


def show_answer(asked: Asked, whom: str) -> None:
    try:
        table = data.report(spot_table, asked)
    except ValueError as error:
        return notice(f"This cannot be shown: {error}.", "bad")
    if table.empty:
        wider = asked.spot.narrowed(facing=None, size=None, can=None)
        link = ("See what they do face here", spot_url(asked.who, wider, ("facing",))) if wider != asked.spot else None
        return empty_state("No decision fits", f"There is none by {whom} in this spot: {asked.spot}.", link)
    titles = action_titles(int(table["facing_bet"].sum()), int(table["n"].sum()))
    titles = {share: title for share, title in titles.items() if share != "fold" or table["facing_bet"].any()}
    section(_finding(table, titles, whom), str(asked.spot))
    if counts.needs_solves(asked):
        _solved_shares(asked, titles)
    else:
        _shares(asked, table, titles)
    bar = toolbar()
    with bar:
        detail = switch("Show", DETAILS, key="spot detail", persist_state="session")
    if detail == DETAILS[0]:
        with bar:
            taken = switch("Action", {"": "Any action", **titles}, key=f"spot action {list(titles.values())}")
        _hands(asked._replace(by=()), taken or None, round((table["n"] * table.get(taken, 1)).sum()))
    elif detail == DETAILS[1]:
        _holdings(asked._replace(by=()), titles)
    else:
        _results(asked, table, titles)


def _finding(table: pd.DataFrame, titles: Mapping[str, str], whom: str) -> str:
    count = int(table["n"].sum())
    if count < FEWEST_OPPORTUNITIES:
        return f"Too little data: {count} decision{'s' * (count != 1)} by {whom}"
    said = ", ".join(f"{title.lower()} {table[share] @ table['n'] / count:.0%}" for share, title in titles.items())
    return f"{count:,} decisions by {whom}: {said}"


def _solved_shares(asked: Asked, titles: Mapping[str, str]) -> None:
    """The spot is too narrow for the baseline's table, so its own decisions are solved while the page is open."""
    key = data.database_target(), log_position(data.database()), asked
    if st.session_state.get("spot solves", (None,))[0] != key:
        wanted = data.report(counts.to_solve, asked, SOLVES_EACH)[:MOST_SOLVES]
        st.session_state["spot solves"] = key, wanted, {}
    _, wanted, solved = st.session_state["spot solves"]
    drawn: list[bool] = []

    @st.fragment(run_every=1 if len(solved) < len(wanted) else None)
    def fill_in() -> None:
        if drawn and len(solved) < len(wanted):  # The counts are shown first.
            until = time.monotonic() + TURN
            for solve, shares in counts.solving(data.database(), wanted[len(solved) :]):
                solved[solve] = shares
                if time.monotonic() > until:
                    break
            if len(solved) == len(wanted):
                st.rerun()
        drawn.append(True)
        _shares(asked, spot_table(data.database(), asked, solved) if solved else data.report(spot_table, asked), titles)
        if len(solved) < len(wanted):
            note(f"The baseline is being solved at a sample of these decisions: {len(solved)} of {len(wanted)} so far.")

    fill_in()


def _shares(asked: Asked, table: pd.DataFrame, titles: Mapping[str, str]) -> None:
    listed = st.container()
    shown = page_of(len(table), ROWS, "spot groups")
    bluffs = bool(table["needs"].notna().any())
    rows = [
        (
            _group_url(asked, row),
            [
                f"<b>{escape(row['group'].capitalize() if row['group'].islower() else row['group'])}</b>",
                f"{row['n']:,}",
                _bars_html(row),
                *(_share_html(row, share) for share in titles),
                *([] if not bluffs else ["–" if pd.isna(row["needs"]) else f"{row['needs']:.0%} folds"]),
            ],
        )
        for row in table[shown].to_dict("records")
    ]
    headings = [_by_title(asked), "Decisions", "They, over the baseline", *titles.values(), *["A bluff needs"] * bluffs]
    listed.html(f'<div class="tr-shares">{list_html(headings, rows, ["Decisions"], minor=headings[2:3])}</div>')
    said = "Counts cover every hand, with 95% intervals. A baseline in bold is clearly apart from them."
    if solves := int(table["solves"].sum()):
        source = "these very decisions" if counts.needs_solves(asked) else "like decisions, with the usual rake"
        said += f" It is the mean of {solves:,} solves of {source}."
    if (table["compared"] < 0.95 * table["n"]).any():
        said += " The baseline covers no-limit hold'em, and after the flop only heads-up pots."
    note(said + " Sizes are small under 45% of the pot, medium to 85%, and pot to 110%." * ("size" in asked.by))


def _share_html(row: Row, share: str) -> str:
    if row["n"] < FEWEST_OPPORTUNITIES:
        return f"<small>{round(row[share] * row['n'])} of {row['n']}</small>"
    low, high = (100 * row[f"{share}_{end}"] for end in ("low", "high"))
    own = f'<i class="tr-swatch {share}"></i><b>{row[share]:.0%}</b> <small>{low:.0f} to {high:.0f}</small>'
    if pd.isna(due := row[f"baseline_{share}"]) or row["compared"] < FEWEST_OPPORTUNITIES:
        return own
    ends = [row[f"{kind}_{share}_{end}"] for kind in ("baseline", "compared") for end in ("low", "high")]
    said = f"baseline {due:.0%} ±{100 * max(ends[1] - due, due - ends[0]):.0f}"
    said = f"<b>{said}</b>" if ends[1] < ends[2] or ends[3] < ends[0] else said
    part = f", they {row[f'compared_{share}']:.0%} in those {row['compared']:,}" * (row["compared"] < 0.95 * row["n"])
    return f"{own}<small class=under>{said}{part}</small>"


def _bars_html(row: Row) -> str:
    def bar(prefix: str) -> str:
        parts = "".join(f'<i class="{share}" style="width:{row[prefix + share]:.1%}"></i>' for share in SHARES)
        return f'<span class="tr-split {prefix[:-1]}">{parts}</span>'

    if row["n"] < FEWEST_OPPORTUNITIES:
        return "<small>too little data</small>"
    return bar("") + (bar("baseline_") if pd.notna(row["baseline_fold"]) and row["compared"] >= 0.95 * row["n"] else "")


def _by_title(asked: Asked) -> str:
    return " / ".join(PARTS[name].title for name in asked.by)


def _group_url(asked: Asked, row: Row) -> str:
    """A group that lacks the part cannot be asked for, unless the part is a line."""
    parts = {name: row[name] for name in asked.by}
    askable = parts and all(PARTS[name].takes(value) for name, value in parts.items())
    return spot_url(asked.who, asked.spot.narrowed(**parts)) if askable else ""


def _hands(asked: Asked, taken: str | None, count: int) -> None:
    pages, listed = -(-count // HANDS), st.container()
    page = st.pagination(min(pages, 1000), key=f"spot hands {hash((asked, taken))}") - 1 if pages > 1 else 0
    rows = [
        (
            hand_url(row["id"], row["index"]),
            [
                to_the_minute(row["played_at"]),
                escape(row["stake"]),
                f"{name_html(row['name'])} <small>{row['position']}</small>",
                cards_html(row["cards"], small=True) if row["cards"].strip("?") else "",
                cards_html(row["board"].partition(" ")[0], small=True),
                row["action"].capitalize(),
                "unknown" if row["net_bb"] is None else minus(f"{row['net_bb']:+,.1f}"),
            ],
        )
        for row in data.report(spot_hands, asked, taken, HANDS, page * HANDS)
    ]
    titles = ["Played", "Stake", "Player", "Cards", "Board", "Did", "Result (bb)"]
    listed.html(list_html(titles, rows, titles[-1:], minor=titles[:3]))


def _holdings(asked: Asked, titles: Mapping[str, str]) -> None:
    found = [each for each in data.report(holdings.holdings, asked) if each.action in titles]
    if not found:
        return empty_state("No ranges here", "Ranges are read in hold'em, and not in bomb pots.")
    for each, column in zip(found, st.columns(len(titles), gap="medium"), strict=False):
        with column:
            sample = f"{each.sampled:,} sampled of {each.n:,}; cards seen in {each.seen:,}"
            section(f"When they {titles[each.action].lower()}", sample)
            if asked.spot.parts.get("street") == "preflop":
                st.html(grid_html(each.weights))
            st.html(_classes_html(each.shares, [other.shares for other in found]))
    note(
        holdings.METHOD
        + " Decisions before the flop count only if you choose that street." * ("street" not in asked.spot.parts)
    )


def _classes_html(shares: Mapping[str, Any], every: list[Mapping[str, Any]]) -> str:
    """All the columns have the same rows and scale."""
    most = {name: max(other[name]["value"] or 0 for other in every) for name in shares}
    scale = max(most.values())
    rows = [
        f'<span>{escape(name)}</span><span class="tr-bar"><i style="width:{share["value"] / scale:.1%}"></i>'
        f"</span><b>{share['value']:.0%}</b><em>{100 * share['low']:.0f} to {100 * share['high']:.0f}</em>"
        for name, share in shares.items()
        if share["value"] is not None and most[name] >= 0.005
    ]
    return f'<div class="tr-bars">{"".join(rows)}</div>' if rows else '<p class="tr-note">Too little data.</p>'


def _results(asked: Asked, table: pd.DataFrame, titles: Mapping[str, str]) -> None:
    def cell(row: Row, name: str) -> str:
        if pd.isna(row[f"{name}_low"]):
            return f"<small>too little data ({row[f'{name}_n']:,})</small>"
        ends = f"{row[f'{name}_low']:+.1f} to {row[f'{name}_high']:+.1f} ({row[f'{name}_n']:,})"
        return minus(f"<b>{row[name]:+.1f}</b> <small>{ends}</small>")

    rows = [
        ("", [escape(row["group"]), f"{row['pot_bb']:,.1f}", *(cell(row, f"{share}_result") for share in SHARES[1:])])
        for row in table.nlargest(ROWS, "n").sort_index().to_dict("records")
    ]
    st.html(
        list_html([_by_title(asked), "Pot (bb)", *(f"After a {titles[share].lower()}" for share in SHARES[1:])], rows)
    )
    note(
        "These are the big blinds won from the decision on, with all-ins at their equity, so a fold is worth 0. They "
        "raise with better hands than they call with, so the gap is not what raising gains."
    )
