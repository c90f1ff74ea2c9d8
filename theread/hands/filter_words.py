"""Filters in words, so that every page, report and saved file names them alike."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np

from theread.hands.filters import Filters
from theread.hands.results import LABELS
from theread.poker.games import GAMES, STUD_AND_DRAW, game_name

_HAD_CHANCE = {
    "wtsd": "Saw the flop",
    "wsd": "Showdown with a known result",
    "wwsf": "Saw the flop, with a known result",
}
_TOOK_CHANCE = {"wtsd": "Saw the flop and a showdown", "wsd": "Won at showdown"}
_PLAIN = {
    "stake": "Stake: {}",
    "money": "In {}",
    "since": "From {}",
    "until": "To {}",
    "table_size": "{} seats",
    "pot_type": "Pot type: {}",
    "min_pot": "Pot from {:g} bb",
    "max_pot": "Pot up to {:g} bb",
    "tag": "Tag: {}",
    "position": "Position: {}",
    "min_stack": "Stack from {:g} bb",
    "max_stack": "Stack up to {:g} bb",
    "cards": "Holding {}",
}


def filter_labels(filters: Filters, names: Mapping[int, str]) -> dict[str, str]:
    """Label each filter that is in force, by its field. ``names`` holds the players' names by id."""
    labels: dict[str, str] = {}
    for field, value in asdict(filters).items():
        if value is None:
            continue
        match field:
            case "player" | "opponent":
                labels[field] = f"{field.capitalize()}: {names.get(value, 'no longer stored')}"
            case "site":
                labels[field] = f"Site: {value}" if value else "No site"
            case "game":
                labels[field] = f"Game: {game_name(value) if value in GAMES or value in STUD_AND_DRAW else value}"
            case "seated":
                labels[field] = "Hero dealt in" if filters.player is None else "Dealt in"
            case "chance":
                labels[field] = _HAD_CHANCE.get(value) or f"{LABELS[value]}: had the chance"
            case "took":
                labels[field] = _TOOK_CHANCE.get(value) or f"{LABELS[value]}: yes"
            case "showdown":
                labels[field] = "Reached a showdown" if value else "No showdown"
            case "tournament":
                labels[field] = "Tournaments" if value else "Cash games"
            case "start" | "end":
                time = str(np.datetime64(value, "s")).replace("T", " ")[:-3]
                labels[field] = f"From {time}" if field == "start" else f"To {time}"
            case "all_in":
                labels[field] = f"Result {'differs from' if value else 'equals'} all-in EV"
            case _:
                labels[field] = _PLAIN[field].format(value)
    return labels
