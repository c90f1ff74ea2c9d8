"""The bot beside the stored hands: how often it agrees, and the disagreements that cost most."""

from html import escape
from typing import Any, Literal

import pandas as pd
import streamlit as st
from sqlalchemy import Engine

from theread.bot import replay
from theread.bot.settings import LIMITS
from theread.dashboard import data, jobs
from theread.dashboard.links import hand_url, page_url, player_url
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    list_html,
    name_html,
    note,
    notice,
    section,
    tag_html,
    toolbar,
)
from theread.dashboard.widgets.bot_advice import spell_action
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.filters import filter_bar
from theread.hands.filters import Filters

_GROUPS: tuple[Literal["street", "position", "player"], ...] = ("street", "position", "player")
_MOST_PLAYERS = 12
_LISTS = {
    "holdem": (
        "Where the bot's move was better",
        "The cost is the grader's, as on every other page. Click a row to see it in the replayer.",
    ),
    "short-plo5": (
        "Disagreements in Short Deck PLO5",
        "No grader knows this game, so the cost is the bot's own rough estimate.",
    ),
}


def show_agreement() -> None:
    covered = replay.coverage(data.database())
    if not any(covered):
        advice = "The bot plays no-limit hold'em at 2 to 9 seats, and heads-up Short Deck PLO5."
        empty_state("No hands of the bot's games", advice, ("Import hands", page_url("imports")))
        return
    if covered.waiting and not jobs.busy():
        with toolbar():
            asking = "Asking the bot", ["bot", "replay", "--json"]
            st.button("Ask the bot", type="primary", on_click=jobs.start, args=asking)
            hands = f"{covered.waiting:,} hand{'s' * (covered.waiting != 1)}"
            note(f"It has yet to look at {hands}. A thousand take about a minute, and you can stop at any time.")
    if not covered.done:
        return
    tables, costliest = data.report(_tables, filter_bar(), covered)
    total = replay.overall(tables["street"])
    if total is None:
        notice("No decision with known cards passes these filters.")
        return
    differs = f"of {total['decisions'] - total['agreed']:,.0f} disagreements"
    sample = f"{_interval(total, 'agreement')}, in {total['decisions']:,.0f} decisions"
    figures([
        ("The bot agrees", f"{total['agreement']:.1%}", sample),
        ("Always folding or checking would", f"{total['baseline']:.1%}", _interval(total, "baseline")),
        ("The grader sides with the bot", f"{total['bot_right']:,.0f}", differs),
        ("The grader sides with the player", f"{total['player_right']:,.0f}", differs),
    ])  # fmt: skip
    for game, table in costliest.items():
        if len(table):
            section(*_LISTS[game])
            st.html(_disagreements_html(table))
    for column, names in zip(st.columns(2, gap="medium"), (("street", "player"), ("position",)), strict=True):
        for name in names:
            with column:
                cut = name == "player" and len(tables[name]) > _MOST_PLAYERS
                section(f"By {name}", "These have the most decisions. Filter for any other." * cut)
                st.html(_agreement_html(tables[name].head(_MOST_PLAYERS), name))
    note(
        "The bot agrees when it too would most likely fold, check or call, or bet or raise, at any size. It is asked "
        "wherever the player's cards are known. Where both moves are fine, the grader takes no side. The bot learned "
        "from the grader's solver, so the two can share a mistake. Intervals are 95%. Beside real hands, simulated "
        "ones count only when their site or player is chosen."
    )


def _tables(
    db: Engine, filters: Filters, covered: replay.Coverage
) -> tuple[dict[str, pd.DataFrame], dict[str, pd.DataFrame]]:
    """Asking the bot adds rows but no event, so what it has covered is part of the cache's key."""
    groups: dict[str, pd.DataFrame] = {name: replay.agreement(db, filters, name) for name in _GROUPS}
    return groups, {game: replay.disagreements(db, filters, game) for game in LIMITS}


def _interval(row: dict[Any, Any], name: str) -> str:
    return f"{100 * row[f'{name}_low']:.1f}–{100 * row[f'{name}_high']:.1f}"


def _agreement_html(table: pd.DataFrame, name: str) -> str:
    titles = (name.capitalize(), "Decisions", "Bot agrees", "Bot better", "Player better")
    rows = [
        (
            player_url(row["key"]) if name == "player" else "",
            [
                name_html(row[name].capitalize() if name == "street" else row[name]),
                f"{row['decisions']:,}",
                f"{row['agreement']:.0%} <small>{_interval(row, 'agreement')}</small>",
                f"{row['bot_right']:,}",
                f"{row['player_right']:,}",
            ],
        )
        for row in table.to_dict("records")
    ]
    return list_html(titles, rows, right=titles[1:])


def _disagreements_html(table: pd.DataFrame) -> str:
    titles = ("Player", "Cards", "Board", "Played", "The bot would", "Pot (bb)", "Cost (bb)")
    rows = [
        (
            hand_url(row["hand"], row["index"]) + "&bot=1",
            [
                f"{name_html(row['name'])} <small>{escape(row['position'])}</small> "
                + tag_html("Simulated") * row["simulated"],
                cards_html(row["cards"], small=True),
                cards_html(row["board"], small=True) if row["board"] else '<span class="tr-muted">preflop</span>',
                escape(row["played"]),
                escape(spell_action(row["choice"], row["choice_bb"])),
                f"{row['pot_bb']:,.1f}",
                f"{row['ev_difference_bb']:,.1f}",
            ],
        )
        for row in table.to_dict("records")
    ]
    return list_html(titles, rows, right=titles[-2:], minor=("Player", "Pot (bb)"))
