"""Logistic regressions show what a player's decisions follow, and whether that changed over time.

Errors are clustered by hand. On separated data statsmodels raises nothing and reports huge coefficients as converged,
so Firth's estimate, which is always finite, comes first, and the ordinary one is kept only where the two agree.
"""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit

from theread.engine.arrays import Array
from theread.intervals import margin
from theread.leaks.words import TERMS
from theread.poker.hand import STREETS

# A coefficient is in log-odds for a fixed step of its term. Nothing is standardised by the sample, so two players or
# two months compare, and a player who sets equity against the price has equal and opposite weights on the two.
STEP = 0.10  # This is the step of equity and of required equity.
MOST_AGGRESSION = 4
FEWEST_ROWS, FEWEST_HANDS = 40, 20
STEEPEST = 10.0  # Past so many log-odds for one step of a term, the data only say "always".
_LEAST_SPREAD = 0.9  # A column needs this sum of squares of its own, beyond the columns before it.
_AGREEMENT = 0.25  # The two estimates agree if they are within so many standard errors.
FOLLOWED = ("equity", "required_equity")
PERIOD, MOST_PERIODS = 80, 6  # A period has at least PERIOD decisions.
_SIGNIFICANCE = 0.05
_ON_DRIFT = 0.8  # This share of the level tests for a steady drift, and the rest for a change of any shape.


class NoEstimateError(ValueError):
    """The message is fit to show."""


@dataclass(frozen=True, slots=True, eq=False)
class Regression:
    names: tuple[str, ...]  # "intercept" comes first.
    dropped: tuple[str, ...]  # These are constant, or fixed by the other terms.
    method: Literal["logit", "firth"]
    x: Array  # [row, term]
    coefs: Array
    plain: Array  # the covariance if rows were independent
    clustered: Array
    influence: Array  # [hand, term]: how far each hand moves the coefficients

    def stderr(self, contrast: Array) -> float:
        """Take the larger of the two errors, since clustered errors come out too small where a term has few rows."""
        return float(np.sqrt(max(contrast @ self.plain @ contrast, contrast @ self.clustered @ contrast)))

    def unit(self, name: str) -> Array:
        return np.asarray(np.eye(len(self.names))[self.names.index(name)])

    def interval(self, contrast: Array) -> dict[str, float]:
        coef, half = float(contrast @ self.coefs), margin(self.stderr(contrast))
        return {"coef": coef, "low": coef - half, "high": coef + half}


def correct_regression(decisions: pd.DataFrame) -> dict[str, Any]:
    terms = columns(decisions) | {"facing_bet": decisions["facing_bet"].to_numpy(float)}
    return _regression(decisions, terms, decisions["correct"].to_numpy(bool), "was correct")


def continue_regression(decisions: pd.DataFrame, whose: str = "choice") -> dict[str, Any]:
    """``whose`` is "choice" for the player, or "best" for the best action in the same spots."""
    faced = facing_a_bet(decisions)
    return _regression(faced, columns(faced), (faced[whose] != "fold").to_numpy(), "went on")


def trends(
    decisions: pd.DataFrame, names: Iterable[str] = ("postflop", "preflop", "correct")
) -> dict[str, dict[str, Any]]:
    """Preflop is followed apart, since its many routine folds would hide what changes after the flop."""
    faced = facing_a_bet(decisions)
    rows = {"postflop": faced[faced["street"] > 0], "preflop": faced[faced["street"] == 0], "correct": decisions}
    return {
        name: _trend(own, (own["correct"] if name == "correct" else own["choice"] != "fold").to_numpy(bool))
        for name in names
        for own in [rows[name]]
    }


def columns(decisions: pd.DataFrame) -> dict[str, Array]:
    """Make the terms from the fields of Graded. Streets are set against the first that has any decision."""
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


def logit(columns: Mapping[str, Array], outcome: Array, hands: Array, any_slope: bool = False) -> Regression:
    """``hands`` labels the rows that belong together.

    ``any_slope`` is for a caller that needs only the ratios of the coefficients: a prior then holds a fit that is too
    steep to measure.
    """
    y, (labels, groups) = np.asarray(outcome, dtype=float), np.unique(hands, return_inverse=True)
    if len(y) < FEWEST_ROWS or len(labels) < FEWEST_HANDS:
        raise NoEstimateError(f"It takes {FEWEST_ROWS} such decisions in {FEWEST_HANDS} hands; there are {len(y)}.")
    every = {"intercept": np.ones(len(y)), **columns}
    x = np.column_stack(list(every.values())).astype(float)
    kept = _varying(x)
    names, x = tuple(name for place, name in enumerate(every) if place in kept), x[:, kept]
    coefs, plain = _firth(x, y)
    if abs(coefs[1:]).max(initial=0) > STEEPEST:
        if not any_slope:
            raise NoEstimateError(
                "The terms foretell these decisions almost without exception: no slope is measurable."
            )
        coefs, plain = _firth(x, y, STEEPEST**-2)
    ordinary, clustered = _ordinary(x, y, groups, coefs, _AGREEMENT * np.sqrt(plain.diagonal())), None
    if ordinary:
        coefs, clustered = ordinary
        plain = np.linalg.inv(_information(x, expit(x @ coefs)))
    scores = x * (y - expit(x @ coefs))[:, None]
    influence = np.column_stack([np.bincount(groups, column) for column in scores.T]) @ plain
    if clustered is None:
        clustered = influence.T @ influence * len(labels) / (len(labels) - 1)
    dropped = tuple(name for name in every if name not in names)
    return Regression(names, dropped, "logit" if ordinary else "firth", x, coefs, plain, clustered, influence)


def _varying(x: Array) -> list[int]:
    products, kept = x.T @ x, [0]
    for column in range(1, x.shape[1]):
        shared = products[kept, column]
        if products[column, column] - shared @ np.linalg.solve(products[np.ix_(kept, kept)], shared) > _LEAST_SPREAD:
            kept.append(column)
    return kept


def _information(x: Array, fitted: Array) -> Array:
    return np.asarray(x.T @ (x * (fitted * (1 - fitted))[:, None]))


def _firth(x: Array, y: Array, ridge: float = 0.0) -> tuple[Array, Array]:
    """Maximise the log-likelihood plus half the log-determinant of the information. Also give the covariance."""

    def height(coefs: Array) -> float:
        odds = x @ coefs
        penalty = np.linalg.slogdet(_information(x, expit(odds)))[1] - ridge * coefs @ coefs
        return float((y * odds - np.logaddexp(0, odds)).sum() + penalty / 2)

    coefs = np.zeros(x.shape[1])
    reached = height(coefs)
    for _ in range(200):
        fitted = expit(x @ coefs)
        covariance = np.linalg.inv(_information(x, fitted) + ridge * np.eye(len(coefs)))
        leverage = ((x @ covariance) * x).sum(axis=1) * fitted * (1 - fitted)
        step = covariance @ (x.T @ (y - fitted + leverage * (0.5 - fitted)) - ridge * coefs)
        step /= max(1.0, abs(step).max() / 2)
        while abs(step).max() > 1e-5 and not (climbed := height(coefs + step)) > reached:
            step /= 2
        if abs(step).max() <= 1e-5 or abs(coefs).max() > 5 * STEEPEST:
            break
        coefs, reached = coefs + step, climbed
    return coefs, covariance


def _ordinary(x: Array, y: Array, groups: Array, firth: Array, within: Array) -> tuple[Array, Array] | None:
    """Give the ordinary estimate and its clustered covariance, if it converges so near to Firth's."""
    from statsmodels.discrete.discrete_model import Logit

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of separation, which the agreement judges.
        try:
            fitted = Logit(y, x).fit(firth, maxiter=12, disp=False, cov_type="cluster", cov_kwds={"groups": groups})
        except np.linalg.LinAlgError:
            return None
    agrees = fitted.mle_retvals["converged"] and (abs(fitted.params - firth) < within).all()
    return (fitted.params, fitted.cov_params()) if agrees else None


def _regression(decisions: pd.DataFrame, terms: dict[str, Array], outcome: Array, event: str) -> dict[str, Any]:
    """Give the rows, their share with the outcome, the method, the terms, and a note on what is unusual or missing."""
    result: dict[str, Any] = {"n": len(outcome), "share": float(outcome.mean()) if len(outcome) else None}
    try:
        if len(outcome) > 1 and outcome.min() == outcome.max():
            which = "Every one" if outcome[0] else "None"
            raise NoEstimateError(
                f"{which} of these {len(outcome):,} decisions {event}, so there is nothing to explain."
            )
        estimate = logit(terms, outcome, decisions["hand"].to_numpy())
    except NoEstimateError as error:
        return result | {"method": None, "terms": [], "note": str(error)}
    rows = [_term(estimate, name) for name in estimate.names[1:]]
    return result | {"method": estimate.method, "terms": rows, "note": _note(estimate, int(decisions["street"].min()))}


def _term(estimate: Regression, name: str) -> dict[str, Any]:
    ends = estimate.interval(estimate.unit(name))
    odds = np.exp(np.clip(list(ends.values()), -700, 700)).tolist()
    return {"term": name, **ends, **dict(zip(("odds_ratio", "odds_low", "odds_high"), odds, strict=True))}


def _note(estimate: Regression, first_street: int) -> str:
    notes = []
    if estimate.method == "firth":
        notes.append("Some kind of spot is rare or always went one way, so these are Firth's estimates.")
    if estimate.dropped:
        names = ", ".join(TERMS[name].name.lower() for name in estimate.dropped)
        notes.append(f"Left out, for not varying apart from the other terms: {names}.")
    if first_street and not set(STREETS).isdisjoint(estimate.names):
        notes.append(f"Streets are set against the {STREETS[first_street]}.")
    return " ".join(notes)


def _trend(decisions: pd.DataFrame, outcome: Array) -> dict[str, Any]:
    """The decisions are oldest first. Periods have equal numbers of them, and share the other terms' coefficients.

    A term's `change` is from the first decision to the last, along a straight line. Its `p` allows for there being two
    tests of two terms.
    """
    dated = decisions["time"].notna().to_numpy()
    if by_date := bool(dated.sum() * 2 >= len(dated)):  # Otherwise all go in their order.
        decisions, outcome = decisions[dated], outcome[dated]
    rows, count = len(decisions), min(len(decisions) // PERIOD, MOST_PERIODS)
    try:
        if count < 2:
            needed = f"{2 * PERIOD} such decisions{' with dates' * by_date}"
            raise NoEstimateError(f"A change over time takes {needed}; there are {rows}.")
        if outcome.min() == outcome.max():
            raise NoEstimateError("These decisions all went one way, so there is no change to follow.")
        period, hands = np.arange(rows) * count // rows, decisions["hand"].to_numpy()
        terms = columns(decisions) | {"facing_bet": decisions["facing_bet"].to_numpy(float)}
        drifting = logit(terms | _times(terms, np.linspace(-0.5, 0.5, rows), "drift"), outcome, hands)
        for later in range(1, count):
            terms |= _times(terms, period == later, str(later))
        stepping = logit(terms, outcome, hands)
    except NoEstimateError as error:
        return {"periods": [], "changes": [], "note": str(error)}
    followed = [
        name
        for name in FOLLOWED
        if f"{name} drift" in drifting.names and not any(lost.startswith(name) for lost in stepping.dropped)
    ]
    periods = [
        _period(stepping, followed, number, decisions["time"].to_numpy(float)[period == number])
        for number in range(count)
    ]
    changes = [_change(drifting, stepping, name, count) for name in followed]
    note = "" if len(followed) == len(FOLLOWED) else "A term that hardly varied in some period is not followed."
    return {"periods": periods, "changes": changes, "note": note}


def _times(terms: dict[str, Array], factor: Array, suffix: str) -> dict[str, Array]:
    return {f"level {suffix}": factor * 1.0} | {f"{name} {suffix}": terms[name] * factor for name in FOLLOWED}


def _period(estimate: Regression, followed: list[str], number: int, times: Array) -> dict[str, Any]:
    ends = times[[0, -1]]
    first, last = (
        (None, None) if np.isnan(ends).any() else ends.astype(np.int64).astype("datetime64[s]").astype(str).tolist()
    )
    terms = [
        {"term": name, **estimate.interval(estimate.unit(name) + (estimate.unit(f"{name} {number}") if number else 0))}
        for name in followed
    ]
    return {"n": len(times), "from": first, "to": last, "terms": terms}


def _change(drifting: Regression, stepping: Regression, name: str, count: int) -> dict[str, Any]:
    drift = drifting.unit(f"{name} drift")
    steady = chdtrc(1, (drift @ drifting.coefs / drifting.stderr(drift)) ** 2)
    steps = np.array([stepping.unit(f"{name} {later}") for later in range(1, count)])
    gaps = steps @ stepping.coefs
    wald = min(gaps @ np.linalg.pinv(steps @ own @ steps.T) @ gaps for own in (stepping.plain, stepping.clustered))
    p = min(1.0, len(FOLLOWED) * float(min(steady / _ON_DRIFT, chdtrc(count - 1, wald) / (1 - _ON_DRIFT))))
    return {"term": name, **drifting.interval(drift), "p": p, "changed": p < _SIGNIFICANCE}
