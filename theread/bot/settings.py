"""`params.json`: every setting of the bot and of its learning."""

import json
import math
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from theread.engine.arrays import Weights
from theread.poker.games import Limit

Params: TypeAlias = dict[str, Any]

SHIPPED = Path(__file__).parent
LIMITS = {"holdem": Limit.NO, "short-plo5": Limit.POT}
MOST_SEATS = {"holdem": 9, "short-plo5": 2}
LAYERS = ("rules", "q-net", "correction", "mixing")
KINDS = ("regular", "station", "maniac", "nit", "crowd")  # The last stands for two or more opponents.
REGULAR, STATION, MANIAC, NIT, CROWD = range(len(KINDS))
TUNED_KINDS = KINDS[:CROWD]

# Short Deck PLO5 tunes these for each kind of opponent. Each has its start, its step, and its least and most.
DIALS = {
    "carry_preflop": (0.3, 0.15, 0, 1),  # how much of a range's strength lasts to the flop
    "carry": (0.7, 0.12, 0, 1),  # and to each later street
    "bluffs": (0.25, 0.1, 0.01, 0.95),  # the share of their bets and raises that any hand makes
    "traps": (0.35, 0.15, 0, 1),  # the share of their raising hands that check or call
    "size_tell": (0.3, 0.15, 0, 1.2),  # how much narrower a larger bet is
    "fold_scale": (1, 0.1, 0.2, 1.6),
    "elasticity": (0.6, 0.2, 0, 2),  # how their folds grow with the price
    "stickiness": (0.5, 0.25, 0, 2.5),  # how much less a strong range folds
    "selection": (0.85, 0.1, 0, 1),  # how surely it is their weakest hands that fold
    "fear": (1, 0.5, 0, 6),  # of a re-raise
    "in_position": (0, 0.06, -0.6, 0.6),  # equity realised beyond its share
    "out_of_position": (-0.15, 0.06, -0.8, 0.5),
    "implied": (1, 0.4, 0, 6),  # what a hand above the pivot wins on later streets
    "pivot": (0.55, 0.05, 0.1, 0.9),
    "draws": (0.3, 0.2, -0.5, 3),  # the same for a chance of the nuts
    "induce": (0.5, 0.4, 0, 5),  # what a strong check wins from a bet behind
    "risk": (0.03, 0.025, -0.15, 0.5),  # a charge on each chip raised
    "overbet": (0.02, 0.02, 0, 0.4),  # and on each beyond the pot
    **{f"call_{street}": (0, 0.025, -0.4, 0.4) for street in ("preflop", "flop", "turn", "river")},  # in pots
    **{f"raise_{street}": (0, 0.04, -0.6, 0.6) for street in ("preflop", "flop", "turn", "river")},
    "reraise": (0, 0.05, -0.8, 0.5),
    "q_weight": (0.9, 0.08, 0.3, 1),
    "correction_weight": (0.5, 0.25, 0, 1.2),
    "temperature": (0.015, 0.006, 0, 0.1),  # in pots
}
(
    CARRY_PREFLOP, CARRY, BLUFFS, TRAPS, SIZE_TELL, FOLD_SCALE, ELASTICITY, STICKINESS, SELECTION, FEAR,
    IN_POSITION, OUT_OF_POSITION, IMPLIED, PIVOT, DRAWS, INDUCE, RISK, OVERBET, CALL_BIAS, _, _, _, RAISE_BIAS, _, _, _,
    RERAISE, Q_WEIGHT, CORRECTION_WEIGHT, TEMPERATURE,
) = range(len(DIALS))  # fmt: skip
STARTS, NUDGES, LOWEST, HIGHEST = np.array(list(DIALS.values()), dtype=np.float64).T
LIMIT_NAMES = ("moves_to_class", "maniac_raises", "nit_folds", "station_folds", "station_raises", "fade", "shove_pots")
# These are hold'em's settings besides its sizes, each with the least and the most allowed.
HOLDEM_DIALS = {
    "hands_to_know": (1, 10_000),  # After so many hands it plays for half of its read.
    "spread": (0.1, 10),  # Opponents may stray so many times as far as real players do from their pool.
    "q_weight": (0, 1),
    "correction_weight": (0, 1.2),
    "temperature": (0, 1),  # This and the next are in pots: when it plays for its read, and when it does not.
    "cautious_temperature": (0, 1),
}

SCALED = {
    "holdem": ("decisions", "rolled_decisions", "gate_deals"),
    "short-plo5": ("tuning_rounds", "decisions", "rolled_decisions", "blending_rounds", "gate_deals"),
}  # `--scale` multiplies these.
_UNSCALED = {"holdem": ("rounds", "epochs"), "short-plo5": ("rounds", "epochs", "repeats")}


def read_params(folder: Path = SHIPPED) -> Params:
    path = folder / "params.json"
    try:
        params: Params = json.loads(path.read_text(encoding="utf-8-sig"))
        if "entry" in params:  # The first release's hold'em bot had other settings, so its folders get today's.
            today, params = read_params(), {name: value for name, value in params.items() if name != "entry"}
            params["holdem"], params["learning"]["holdem"] = today["holdem"], today["learning"]["holdem"]
        _check(params)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except KeyError as error:
        raise ValueError(f"{path} lacks the setting {error}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{path} is not the bot's settings: {error}") from None
    return params


def params_text(params: Params) -> str:
    return json.dumps(params, indent=2) + "\n"


def dials_of(params: Params) -> Weights:
    """Give Short Deck PLO5's, as [kind, dial]."""
    return np.array([[params["short-plo5"][kind][name] for name in DIALS] for kind in TUNED_KINDS], dtype=np.float64)


def with_dials(params: Params, dials: Weights) -> Params:
    rows = zip(TUNED_KINDS, dials.round(4).tolist(), strict=True)
    return params | {"short-plo5": {kind: dict(zip(DIALS, row, strict=True)) for kind, row in rows}}


def sizes_of(params: Params, game: str) -> list[float]:
    return [float(size) for size in (params["holdem"] if game == "holdem" else params)["sizes"]]


def game_key(name: str) -> str:
    if name.lower() not in LIMITS:
        raise ValueError(f"the bot plays {' and '.join(LIMITS)}, not {name!r}")
    return name.lower()


def _check(params: Params) -> None:
    if not (isinstance(params["samples"], int) and 24 <= params["samples"] <= 4800):
        raise ValueError("samples must be a whole number from 24 to 4800")
    for sizes in (params["sizes"], params["holdem"]["sizes"]):
        if len(sizes) != 4 or not all(0 < size < 100 for size in sizes):
            raise ValueError("sizes must be four shares of the pot")
    for name in LIMIT_NAMES:
        if not 0 < params[name] < math.inf:
            raise ValueError(f"{name} must be above 0")
    if not all(isinstance(params["layers"][layer], bool) for layer in LAYERS):
        raise ValueError("each of the layers must be true or false")
    for name, (least, most) in HOLDEM_DIALS.items():
        if not least <= params["holdem"][name] <= most:
            raise ValueError(f"holdem.{name} must be from {least:g} to {most:g}")
    for game in LIMITS:
        plan = params["learning"][game]
        for name in (*SCALED[game], *_UNSCALED[game]):
            if not (isinstance(plan[name], int) and plan[name] > 0):
                raise ValueError(f"learning.{game}.{name} must be a whole number above 0")
        if not 0 <= plan["exploration"] <= 1:
            raise ValueError(f"learning.{game}.exploration must be from 0 to 1")
    dials = dials_of(params)
    for kind, dial in np.argwhere(~((dials >= LOWEST) & (dials <= HIGHEST))):
        name = f"short-plo5.{KINDS[kind]}.{list(DIALS)[dial]}"
        raise ValueError(f"{name} must be from {LOWEST[dial]:g} to {HIGHEST[dial]:g}")
