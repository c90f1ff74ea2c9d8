"""The pool's α: a Dirichlet-multinomial across players, with the categories of unshown hands summed out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import digamma, gammaln, logsumexp, softmax
from statsmodels.base.model import GenericLikelihoodModel

from theread.equity.combos import Ints, Weights
from theread.ranges.alpha_urn import imputed_counts

# A few players cannot fix a Dirichlet, so log α has a wide normal prior: around this concentration, with one spread
# that the categories share and one of their own.
CONCENTRATION, SHARED_SPREAD, OWN_SPREAD = 20.0, 0.9, 0.6
_ROUNDS, _DRAWS, _THINNING = 4, 48, 4


class PoolAlpha(NamedTuple):
    alpha: Weights  # [category]
    covariance: Weights  # of log α
    counts: Ints  # [player, draw, category], as imputed

    def draws(self, count: int, rng: np.random.Generator) -> Weights:
        return np.exp(rng.multivariate_normal(np.log(self.alpha), self.covariance, count, method="cholesky"))


class _DirichletMultinomial(GenericLikelihoodModel):  # type: ignore[misc]
    """In log α. Given the α that the counts were imputed under, the marginal likelihood by importance sampling."""

    def __init__(self, counts: Ints, centre: Weights, imputed_under: Weights | None) -> None:
        super().__init__(counts[:, 0].sum(axis=1), extra_params_names=[f"alpha {i}" for i in range(len(centre))])
        self.counts, self.totals, self.centre = counts, counts[:, :1].sum(axis=2), np.log(CONCENTRATION * centre)
        self.values, places = np.unique(counts, return_inverse=True)
        self.places = places.reshape(counts.shape) * len(centre) + np.arange(len(centre))
        self.precision = np.linalg.inv(SHARED_SPREAD**2 + OWN_SPREAD**2 * np.eye(len(centre)))
        self.seen, self.expected = counts.min(axis=1).sum(axis=1), centre
        self.reference = None if imputed_under is None else self._complete(imputed_under)

    def _rising(self, function: Any, alpha: Weights) -> tuple[Weights, Weights]:
        """The differences of log-gamma, or its derivative, for each count and each total."""
        table = function(self.values[:, None] + alpha) - function(alpha)
        return table.take(self.places), function(self.totals + alpha.sum()) - function(alpha.sum())

    def _complete(self, alpha: Weights) -> Weights:
        each, whole = self._rising(gammaln, alpha)
        return np.asarray(each.sum(axis=2) - whole)

    def _restriction(self, params: Weights) -> tuple[float, float]:
        """The cost of having fitted the mean to the same players, as in REML, and its slope in the concentration.

        Without it one player is best explained by a pool in which everyone is exactly like them.
        """
        total = np.exp(params).sum()
        shares = self.seen / (total + self.seen)
        information = 1 / OWN_SPREAD**2 + self.expected * total * shares.sum()
        free = (len(params) - 1) / len(params) / 2
        return free * np.log(information).sum(), free * (self.expected / information).sum() * (shares**2).sum()

    def loglikeobs(self, params: Weights) -> Weights:
        complete, away = self._complete(np.exp(params)), params - self.centre
        found = complete.mean(axis=1) if self.reference is None else logsumexp(complete - self.reference, axis=1)
        return np.asarray(found - (away @ self.precision @ away / 2 + self._restriction(params)[0]) / len(found))

    def score(self, params: Weights) -> Weights:
        alpha = np.exp(params)
        shares = softmax(self._complete(alpha) - self.reference, axis=1) if self.reference is not None else 1 / _DRAWS
        each, whole = self._rising(digamma, alpha)
        slope = (np.atleast_3d(shares) * (each - whole[..., None])).sum(axis=(0, 1))
        return np.asarray(alpha * (slope - self._restriction(params)[1]) - self.precision @ (params - self.centre))

    def hessian(self, params: Weights) -> Weights:
        slope = self.score(params)
        found = np.array([self.score(params + step) - slope for step in 1e-5 * np.eye(len(params))]) / 1e-5
        return np.asarray((found + found.T) / 2)

    def best(self, start: Weights) -> Weights:
        bounds = [(middle - 6, middle + 6) for middle in self.centre]
        fitted = self.fit(
            np.log(start), "lbfgs", 40, disp=False, bounds=bounds, pgtol=1e-3, skip_hessian=True, warn_convergence=False
        )
        return np.asarray(np.exp(fitted.params))


def fit_pool(players: Sequence[Weights], centre: Weights, rng: np.random.Generator) -> PoolAlpha:
    """From each player's evidence, [hand, category]. ``centre`` is the shares expected before any is seen."""
    alpha, counts = CONCENTRATION * centre, np.zeros((1, _DRAWS, len(centre)), dtype=np.int64)
    for last in [False] * _ROUNDS + [True] if players else []:
        priors = np.tile(alpha, (1, len(players), 1))  # with no deal to share, players are as separate as spots
        counts = imputed_counts(players, priors, _DRAWS, _THINNING, rng)[0].swapaxes(0, 1)
        if not last:
            alpha = _DirichletMultinomial(counts, centre, alpha).best(alpha)
    return _with_covariance(alpha, counts, centre)


def merged_pool(parts: Sequence[PoolAlpha], centre: Weights) -> PoolAlpha:
    """Over several spots of the same players, each imputed in its own spot."""
    counts = np.sum([part.counts for part in parts], axis=0)
    return _with_covariance(_DirichletMultinomial(counts, centre, None).best(CONCENTRATION * centre), counts, centre)


def _with_covariance(alpha: Weights, counts: Ints, centre: Weights) -> PoolAlpha:
    model = _DirichletMultinomial(counts, centre, alpha)
    values, axes = np.linalg.eigh(-model.hessian(np.log(alpha)) - model.precision)
    information = axes * np.maximum(values, 0) @ axes.T  # sampling noise can leave it below zero
    return PoolAlpha(alpha, np.linalg.inv(information + model.precision), counts)
