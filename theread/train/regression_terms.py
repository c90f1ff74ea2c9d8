"""The two regressions on graded decisions, and the one scale that their coefficients are on.

A coefficient is in log-odds for a fixed step of its term. Nothing is standardised by the sample, so the figures of two
players or two months compare, and a player who sets equity against the price has equal and opposite weights on them.
"""

from typing import Any

import numpy as np
import pandas as pd

from theread.poker.hand import STREETS
from theread.train.regression import Array, Estimate, NoEstimateError, logit

STEP = 0.10  # of equity, or of required equity
MOST_AGGRESSION = 4
# Each term's name in words, and the step that its coefficient is for.
TERMS = {
    "equity": ("Equity", "10 points more"),
    "required_equity": ("Price", "10 points more equity needed"),
    "in_position": ("In position", "rather than out"),
    **{street: (street.title(), "rather than the first street") for street in STREETS[1:]},
    "spr": ("Stack to pot", "each doubling of 1 + SPR"),
    "aggression": ("Aggression", "each bet or raise by the opponents"),
    "facing_bet": ("Something to call", "rather than nothing"),
}


def columns(decisions: pd.DataFrame) -> dict[str, Array]:
    """From the fields of Graded. The first street that has any decision is the one that the others are set against."""
    street = decisions["street"].to_numpy(int)
    return {
        "equity": (decisions["equity"].to_numpy(float) - 0.4) / STEP,
        "required_equity": (decisions["required_equity"].to_numpy(float) - 0.3) / STEP,
        "in_position": decisions["in_position"].to_numpy(float),
        **{STREETS[later]: (street == later).astype(float) for later in np.unique(street)[1:]},
        "spr": np.log2(1 + decisions["spr"].to_numpy(float).clip(max=255)) - 2,
        "aggression": decisions["aggression"].to_numpy(float).clip(max=MOST_AGGRESSION) - 1,
    }


def facing_a_bet(decisions: pd.DataFrame) -> pd.DataFrame:
    """A blind is no bet: in an unraised pot the price hardly varies, and the players still to act decide."""
    return decisions[decisions["facing_bet"].astype(bool) & (decisions["aggression"] > 0)]


def correct_regression(decisions: pd.DataFrame) -> dict[str, Any]:
    terms = columns(decisions) | {"facing_bet": decisions["facing_bet"].to_numpy(float)}
    return _regression(decisions, terms, decisions["correct"].to_numpy(bool), "was correct")


def continue_regression(decisions: pd.DataFrame, whose: str = "choice") -> dict[str, Any]:
    """``whose`` is "choice" for the player, or "best" for the best action in the same spots."""
    faced = facing_a_bet(decisions)
    return _regression(faced, columns(faced), (faced[whose] != "fold").to_numpy(), "went on")


def _regression(decisions: pd.DataFrame, terms: dict[str, Array], outcome: Array, event: str) -> dict[str, Any]:
    """Its rows, their share with the outcome, the method, the terms, and a note on what is unusual or missing."""
    result: dict[str, Any] = {"n": len(outcome), "share": float(outcome.mean()) if len(outcome) else None}
    try:
        if len(outcome) > 1 and outcome.min() == outcome.max():
            said = "Every one" if outcome[0] else "None"
            raise NoEstimateError(
                f"{said} of these {len(outcome):,} decisions {event}, so there is nothing to explain."
            )
        estimate = logit(terms, outcome, decisions["hand"].to_numpy())
    except NoEstimateError as error:
        return result | {"method": None, "terms": [], "note": str(error)}
    rows = [_term(estimate, name) for name in estimate.names[1:]]
    return result | {"method": estimate.method, "terms": rows, "note": _note(estimate, int(decisions["street"].min()))}


def _term(estimate: Estimate, name: str) -> dict[str, Any]:
    ends = estimate.interval(estimate.unit(name))
    odds = np.exp(np.clip(list(ends.values()), -700, 700)).tolist()
    return {"term": name, **ends, **dict(zip(("odds_ratio", "odds_low", "odds_high"), odds, strict=True))}


def _note(estimate: Estimate, first_street: int) -> str:
    notes = []
    if estimate.method == "firth":
        notes.append("Some kind of spot is rare or always went one way, so these are Firth's estimates.")
    if estimate.dropped:
        names = ", ".join(TERMS[name][0].lower() for name in estimate.dropped)
        notes.append(f"Left out, for not varying apart from the other terms: {names}.")
    if first_street and not set(STREETS).isdisjoint(estimate.names):
        notes.append(f"Streets are set against the {STREETS[first_street]}.")
    return " ".join(notes)
