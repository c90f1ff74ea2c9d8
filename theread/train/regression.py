"""Logistic regression with errors clustered by hand, which gives a finite estimate or says why it cannot.

On separated data statsmodels raises nothing and reports huge coefficients as converged. So Firth's estimate, which is
always finite, comes first, and the ordinary one is kept only where the two agree.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Array: TypeAlias = NDArray[Any]

Z = 1.959964
FEWEST_ROWS, FEWEST_HANDS = 40, 20
STEEPEST = 10.0  # log-odds for one unit of a term; past this the data only say "always"
_LEAST_SPREAD = 0.9  # the sum of squares that a column must have of its own, beyond those before it
_AGREEMENT = 0.25  # standard errors between the two estimates


class NoEstimateError(ValueError):
    """The message is fit to show."""


@dataclass(frozen=True, slots=True, eq=False)
class Estimate:
    names: tuple[str, ...]  # "intercept" comes first
    dropped: tuple[str, ...]  # constant, or fixed by the other terms
    method: Literal["logit", "firth"]
    x: Array  # [row, term]
    coefs: Array
    plain: Array  # the covariance if rows were independent
    clustered: Array
    influence: Array  # [hand, term]: how far each hand moves the coefficients

    def stderr(self, contrast: Array) -> float:
        """The larger of the two, since clustered errors come out too small where a term has few rows."""
        return float(np.sqrt(max(contrast @ self.plain @ contrast, contrast @ self.clustered @ contrast)))

    def unit(self, name: str) -> Array:
        return np.asarray(np.eye(len(self.names))[self.names.index(name)])

    def interval(self, contrast: Array) -> dict[str, float]:
        coef, half = float(contrast @ self.coefs), Z * self.stderr(contrast)
        return {"coef": coef, "low": coef - half, "high": coef + half}


def logit(columns: Mapping[str, Array], outcome: Array, hands: Array, any_slope: bool = False) -> Estimate:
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
    ordinary = _ordinary(x, y, groups, coefs)
    agrees = ordinary is not None and bool((abs(ordinary[0] - coefs) < _AGREEMENT * np.sqrt(plain.diagonal())).all())
    if ordinary and agrees:
        coefs, plain = ordinary[0], np.linalg.inv(_information(x, expit(x @ ordinary[0])))
    scores = x * (y - expit(x @ coefs))[:, None]
    influence = np.column_stack([np.bincount(groups, column) for column in scores.T]) @ plain
    clustered = ordinary[1] if ordinary and agrees else influence.T @ influence * len(labels) / (len(labels) - 1)
    dropped = tuple(name for name in every if name not in names)
    return Estimate(names, dropped, "logit" if agrees else "firth", x, coefs, plain, clustered, influence)


def _varying(x: Array) -> list[int]:
    products, kept = x.T @ x, [0]
    for column in range(1, x.shape[1]):
        shared = products[kept, column]
        if products[column, column] - shared @ np.linalg.solve(products[np.ix_(kept, kept)], shared) > _LEAST_SPREAD:
            kept.append(column)
    return kept


def _information(x: Array, chance: Array) -> Array:
    return np.asarray(x.T @ (x * (chance * (1 - chance))[:, None]))


def _firth(x: Array, y: Array, ridge: float = 0.0) -> tuple[Array, Array]:
    """The maximum of the log-likelihood plus half the log-determinant of the information, and its covariance."""

    def height(coefs: Array) -> float:
        odds = x @ coefs
        penalty = np.linalg.slogdet(_information(x, expit(odds)))[1] - ridge * coefs @ coefs
        return float((y * odds - np.logaddexp(0, odds)).sum() + penalty / 2)

    coefs = np.zeros(x.shape[1])
    reached = height(coefs)
    for _ in range(200):
        chance = expit(x @ coefs)
        covariance = np.linalg.inv(_information(x, chance) + ridge * np.eye(len(coefs)))
        leverage = ((x @ covariance) * x).sum(axis=1) * chance * (1 - chance)
        step = covariance @ (x.T @ (y - chance + leverage * (0.5 - chance)) - ridge * coefs)
        step /= max(1.0, abs(step).max() / 2)
        while abs(step).max() > 1e-5 and not (climbed := height(coefs + step)) > reached:
            step /= 2
        if abs(step).max() <= 1e-5 or abs(coefs).max() > 5 * STEEPEST:
            break
        coefs, reached = coefs + step, climbed
    return coefs, covariance


def _ordinary(x: Array, y: Array, groups: Array, start: Array) -> tuple[Array, Array] | None:
    from statsmodels.discrete.discrete_model import Logit

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of separation, which the caller judges
        try:
            fitted = Logit(y, x).fit(start, maxiter=12, disp=False, cov_type="cluster", cov_kwds={"groups": groups})
        except np.linalg.LinAlgError:
            return None
    return (fitted.params, fitted.cov_params()) if fitted.mle_retvals["converged"] else None
