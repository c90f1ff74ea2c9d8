"""Playing a match between any two players, and the matches played so far."""

from html import escape
from typing import Any

import streamlit as st

from theread.bot.match import OWN_NAME, per_100
from theread.bot.opponents import described
from theread.bot.settings import LAYERS, LIMITS, MOST_SEATS
from theread.bot.stored_matches import played_matches
from theread.dashboard import data, jobs
from theread.dashboard.widgets.blocks import (
    list_html,
    minus,
    name_html,
    note,
    notice,
    number_field,
    out_of_range,
    section,
    switch,
    tag_html,
    to_the_minute,
    tone_of,
    toolbar,
)
from theread.dashboard.widgets.people import pick_player
from theread.hands.people import roster
from theread.poker.games import game_name

_MOST_MATCHES = 50
_CLONE = "one of your players"
_ABOUT_A_CLONE = (
    "A clone plays as the range model expects that player to. Fit the model first, or it plays as their pool."
)


def show_outcome(outcome: jobs.JobOutcome) -> None:
    report = outcome.report
    if "bb_per_deal" in report:
        who = "The bot" if report["player"] == OWN_NAME else report["player"]
        result = "{bb_per_deal:+.2f} bb a deal, or {bb_per_100:+.0f} bb/100".format_map(report)
        spread = "The 95% interval is {low:+.2f} to {high:+.2f} a deal.".format_map(report)
        verdict, tone = f"Neither is clearly ahead. {who} made", ""
        if report["low"] > 0 or report["high"] < 0:
            verdict, tone = (f"{who} won, with", "good") if report["low"] > 0 else (f"{who} lost, with", "bad")
        early = " The match was stopped, and these deals are kept." * report["stopped"]
        played = f"against {report['against']} over {report['deals']:,} deals"
        notice(f"{verdict} {minus(result)}, {played}. {minus(spread)}{early}", tone)
    for layer, times in report["fallbacks"].items():
        notice(f"The {layer} layer failed at {times:,} decisions, where the layer below answered.")


def show_matches() -> None:
    section("Play a match", "Each deal is played once from each seat, so the cards favour no one.")
    game = switch("Game", {game: game_name(game) for game in LIMITS}, key="match game")
    left, right = st.columns(2, gap="medium")
    with left:
        player = _choose("Player", game, "bot")
    with right:
        against = _choose("Against", game, "rules")
    with toolbar("bottom"):
        seats = st.selectbox("Seats", range(2, MOST_SEATS[game] + 1), width=100)
        deals, seed = number_field("Deals", "deals", 2000, step=1000), number_field("Seed", "seed", 1, step=1)
    with toolbar():
        chosen = {"game": game, "against": against, "seats": seats, "deals": deals, "seed": seed}
        arguments = ["bot", "match", "--json", *jobs.options(chosen | ({} if player == "bot" else {"player": player}))]
        pressed = st.button("Play", type="primary", disabled=jobs.busy() or None in (player, against))
        arguments += ["--store"] * st.checkbox("Keep the hands, marked as simulated")
    if problem := out_of_range("Deals", deals, 100, 1_000_000) or out_of_range("The seed", seed, 0, 10**9):
        notice(problem, "bad")
    elif pressed:
        jobs.start("Playing a match", arguments)
        st.rerun()
    note("The opponent takes every other seat. A class of your own plays through the command theread bot match.")
    if played := data.report(played_matches):
        section("Your matches")
        st.html(_matches_html(played[:_MOST_MATCHES]))


def result_html(row: dict[str, Any]) -> str:
    tone = tone_of(row["bb_per_deal"] * (row["low"] * row["high"] > 0))
    value, low, high = (minus(f"{row[name]:+.2f}") for name in ("bb_per_deal", "low", "high"))
    return f'<span class="{tone}">{value}</span> <small>{low} to {high}</small>'


def per_100_html(row: dict[str, Any]) -> str:
    value, low, high = (minus(f"{each:+.0f}") for each in per_100(row).values())
    return f"{value} <small>{low} to {high}</small>"


def _choose(label: str, game: str, first: str) -> str | None:
    """Give the name as `bot match` takes it."""
    about = ({_CLONE: _ABOUT_A_CLONE} if game == "holdem" else {}) | described(game)
    name = st.selectbox(label, list(about), index=list(about).index(first), key=f"{label} {game}")
    note(about[name])
    if name != _CLONE:
        return name
    player = pick_player("Whom to clone", f"{label} clone", data.report(roster))
    return None if player is None else f"clone:#{player}"


def _matches_html(played: list[dict[str, Any]]) -> str:
    numbers = ("Seed", "Deals", "bb a deal", "bb/100")
    rows = [
        (
            "",
            [
                f'<span class="tr-muted">{to_the_minute(match["played_at"])}</span>',
                f"{escape(game_name(match['game']))} <small>{match['seats']} seats</small>",
                _player_html(match),
                f"{name_html(match['against'])} " + tag_html("hands kept") * match["stored"],
                str(match["seed"]),
                tag_html("stopped") * match.get("stopped", False) + f" {match['deals']:,}",
                result_html(match),
                per_100_html(match),
            ],
        )
        for match in played
    ]
    return list_html(
        ("Played (UTC)", "Game", "Player", "Against", *numbers),
        rows,
        right=numbers,
        minor=("Played (UTC)", "Game", "Seed", "bb/100"),
    )


def _player_html(match: dict[str, Any]) -> str:
    lacking = [f"no {layer}" for layer in LAYERS if match["bot"] and layer not in match["layers"]]
    faults = [f"{layer} failed" for layer in match["fallbacks"]] + [f"{match['errors']:,} errors"] * bool(
        match["errors"]
    )
    return " ".join([name_html(match.get("player", OWN_NAME)), *map(tag_html, lacking + faults)])
