"""Calls the Python API and makes the networks' inputs, and returns both as plain data."""

import inspect
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd

from tests.released import internals
from tests.released.commands import HAND, ODDITIES, SESSIONS, VARIED, run
from theread import api
from theread.equity.calculator import calculate
from theread.equity.notation import format_range, parse_range
from theread.poker.view import Spot

RANGES = (
    "AA", "AhKh", "TT+,AKs", "A5s-A2s,KQo:0.25", "22-66, ATo+", "JTs-54s", "random", "AK,AsKs:0", "qq+ ak", "K9s+:0.5",
    "AX", "AA:2", "AhAh", "",
)  # fmt: skip
BOARDS = (
    "Kh7d2c", "9h8h7h", "AsAd5s", "6c6d6h", "QsJs3d", "Th9h2c2h", "As4d3c2s", "KcQc8c4c", "7s7d9h9c", "AhKhQhJhTh",
    "5c6d7h8s9c", "Kd8s3c4h9d", "JcJdJh4s4c", "2d9dQd5cAd",
)  # fmt: skip


def _table(frame):
    """Keep each column's dtype and the types of its values, which JSON would lose."""
    rows = frame.astype(object).where(frame.notna(), None)
    return {
        "types": {
            name: [str(frame[name].dtype), *sorted({type(value).__name__ for value in rows[name]})] for name in frame
        },
        "rows": [
            {name: str(value) if isinstance(value, Decimal | pd.Timestamp) else value for name, value in row.items()}
            for row in rows.to_dict("records")
        ],
    }


def _attempt(call, *arguments, **keywords):
    try:
        return call(*arguments, **keywords)
    except api.StoreError:
        return "StoreError"
    except ValueError:
        return "ValueError"


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        each.name: [each.kind.name, place if each.kind == each.POSITIONAL_OR_KEYWORD else None, str(each.default)]
        for place, each in enumerate(parameters)
    }


def _equity(*arguments, **keywords):
    found = calculate(*arguments, **keywords)
    assert isinstance(found, api.Equity) and found == api.equity(*arguments, **keywords)
    return {name: getattr(found, name) for name in ("equity", "exact", "stderr", "trials", "intervals")}


def _range(text):
    weights = parse_range(text)
    return {"dtype": str(weights.dtype), "weights": weights.tolist(), "text": format_range(weights)}


def database():
    run(f"tag {HAND} review --note Thin")
    with api.Database(Path("study.db")) as db:
        ranges = db.ranges(HAND)
        found = {
            "hands": _table(db.hands(min_pot=60)),
            "hands, none passing": _table(db.hands(since="2030-01-01")),
            "seats": _table(db.seats(site="Simulated", min_pot=40)),
            "seats of a player": _table(db.seats(player="TidyOtter", until="2025-01-31")),
            "decisions": _table(db.decisions(site="Simulated", pot_type="3-bet", showdown=True)),
            "players": _table(db.players(site="Simulated")),
            **{
                f"results by {by}": _table(db.results(by=by, since="2025-03-01"))
                for by in ("all", "money", "position", "stake", "day", "starting hand")
            },
            "ranges": {
                "index": [list(ranges.index.names), *ranges.index],
                "columns": list(ranges.columns),
                "weights": ranges.iloc[[2, 7, 9, -1]].to_numpy().tolist(),
            },
            "errors": [
                _attempt(db.ranges, "Nowhere:1"),
                _attempt(db.results, by="age"),
                _attempt(db.hands, player="Nobody"),
                _attempt(api.Database, SESSIONS),
            ],
        }
    with api.Database("new.db") as db:
        found["import_files"] = [db.import_files(ODDITIES, read=False), len(db.decisions())]
        found["import_files again"] = [db.import_files(Path(ODDITIES)), len(db.decisions())]
    return found


def functions():
    methods = ("__init__", "close", "import_files", "hands", "seats", "decisions", "players", "results", "ranges")
    signatures = {name: _signature(getattr(api.Database, name)) for name in methods}
    signatures |= {"equity": _signature(api.equity), "calculate": _signature(calculate)}
    varied = internals.hands_in(Path(VARIED))
    return {
        "names": dict.fromkeys(api.__all__, True),
        "signatures": signatures,
        "calculate": [
            _equity(["KsQd", "TT+,AQs+"], board="Kh7d2c"),
            _equity(["AsAdKsQd", "8h7h6c5c"], "2s8dKd", "3c", "omaha"),
            _equity(["AhKh", "22+", "random"], trials=50_000, seed=7),
            _attempt(calculate, ["AA"]),
        ],
        "parse_range and format_range": {text: _attempt(_range, text) for text in RANGES},
        "Spot's fields": dict(enumerate(Spot._fields)),
        "Spot": [spot._asdict() | {"limit": spot.limit.value} for hand in varied for spot in internals.spots(hand)],
    }


def _later_holdings(board):
    cards = [
        4 * "23456789TJQKA".index(rank) + "cdhs".index(suit) for rank, suit in zip(*[iter(board)] * 2, strict=True)
    ]
    blocked = parse_range(",".join(_holding_each(board))) > 0
    inputs = internals.later_holding_inputs(cards, np.flatnonzero(~blocked)).astype(np.float64)
    return {"some": inputs[::47].tolist(), "mean of all": inputs.mean(axis=0).tolist()}


def _holding_each(board):
    """Name every combo that holds a card of the board."""
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    return [card + other for card in deck if card in board for other in deck if other != card]


def inputs():
    hands = internals.hands_in(Path(VARIED)) + internals.hands_in(Path(SESSIONS))[-50:]
    holdem = [hand for hand in hands if hand.game == "holdem"]
    return {
        "range network's spots": [[part.tolist() for part in internals.spot_inputs(hand)] for hand in holdem],
        "range network's preflop holdings": internals.preflop_holding_inputs().tolist(),
        "range network's later holdings": {board: _later_holdings(board) for board in BOARDS},
        "bot in short-plo5": list(internals.bot_inputs("short-plo5", hands)),
        "transformer's vocabulary": internals.token_names(),
        "transformer's tokens": [internals.token_views(hand) for hand in holdem],
    }
