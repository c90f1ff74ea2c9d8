"""An opponent's α over the categories of the hands that they play: the pool's, plus what their own hands are worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from theread.equity.combos import Weights
from theread.ranges.alpha_pool import PoolAlpha, fit_pool, merged_pool
from theread.ranges.alpha_urn import DEAL, imputed_counts
from theread.ranges.categories import CATEGORIES

SPOTS = ("open", "limp", "call", "3-bet")  # how the player first put money in by choice
OVERALL = "overall"
_PRIORS, _DRAWS, _THINNING = 24, 60, 2
_VPIP_WEIGHT = 12  # hands that the pool's VPIP counts as


class Entry(NamedTuple):
    """One hand that a player chose to play."""

    spot: str
    read: Weights  # [category]: the model's range as the player came in
    evidence: Weights  # [category]: the chance of all that followed, cards shown or mucked included, up to a factor
    known: bool


@dataclass(frozen=True, slots=True)
class Alpha:
    """Arrays are by category. The intervals are 95%, for the shares."""

    alpha: Weights
    low: Weights
    high: Weights
    hands: int
    known: int  # hands whose cards count as seen
    effective: float | None  # how many seen hands would tell as much; None for a pool

    @property
    def shares(self) -> Weights:
        return np.asarray(self.alpha / self.alpha.sum())


def estimate_alphas(
    own: Sequence[Entry],
    others: Sequence[Sequence[Entry]],
    model_error: float = 0.0,
    vpips: tuple[float, float] = (0, 0),
    seed: int = 0,
) -> dict[str, tuple[Alpha, Alpha]]:
    """The player's α and the pool's, overall and in each spot that the player has taken.

    ``model_error`` is how far, in log shares, faults in the evidence might move an estimate made of unshown hands.
    ``vpips`` are the player's and the pool's, or 0 if unknown. They let the hands that were folded count too.
    """
    if not own:
        return {}
    rng, everyone = np.random.default_rng(seed), [entry for entries in others for entry in entries]
    pools, evidence = {}, {}
    for spot in SPOTS:
        mine, theirs = _in(own, spot), _in(everyone, spot)
        if mine or theirs:
            pools[spot] = fit_pool([_evidence(_in(player, spot)) for player in others], _centre(theirs or mine), rng)
        if mine:
            evidence[spot] = _evidence(mine)
    pools[OVERALL] = merged_pool(list(pools.values()), _centre(everyone or own))
    priors = np.stack([pools[spot].draws(_PRIORS, rng) for spot in evidence], axis=1)  # the pool's α is in doubt too
    dealt = round(len(own) / vpips[0]) if vpips[0] else 0
    if dealt and 0 < vpips[1] < 1:
        priors = _loosened(priors, pools[OVERALL].alpha, vpips[1], len(own), dealt, rng)
    counts = imputed_counts(list(evidence.values()), priors, _DRAWS, _THINNING, rng, dealt)
    by_spot = _normalised(np.concatenate(rng.gamma(priors[:, None] + counts)))  # [draw, spot, category]
    # Spots differ both in what is held and in how often it is shown, so the whole is put together from them.
    mix = rng.dirichlet([len(part) for part in evidence.values()], len(by_spot))
    draws = {OVERALL: np.einsum("ds,dsc->dc", mix, by_spot), **dict(zip(evidence, by_spot.swapaxes(0, 1), strict=True))}
    worth = {spot: _effective(part, pools[spot].alpha, rng) for spot, part in evidence.items()}
    worth[OVERALL] = sum(worth.values())
    return {
        spot: (
            _player(shares, _in(own, spot), pools[spot], worth[spot], model_error, rng),
            _pool(pools[spot], _in(everyone, spot), model_error, rng),
        )
        for spot, shares in draws.items()
    }


def _in(entries: Sequence[Entry], spot: str) -> list[Entry]:
    return [entry for entry in entries if spot in (entry.spot, OVERALL)]


def _evidence(entries: Sequence[Entry]) -> Weights:
    return np.array([entry.evidence for entry in entries], dtype=np.float64).reshape(-1, len(CATEGORIES))


def _centre(entries: Sequence[Entry]) -> Weights:
    return np.asarray(0.92 * np.mean([entry.read for entry in entries], axis=0) + 0.08 / len(CATEGORIES))


def _loosened(
    priors: Weights, pool: Weights, pool_vpip: float, played: int, dealt: int, rng: np.random.Generator
) -> Weights:
    """Each prior with its concentration kept, and the odds of playing all categories moved alike to fit the VPIP."""
    rates = np.clip(pool_vpip * _normalised(pool) / DEAL, 0.005, 0.95)
    vpips = rng.beta(played + _VPIP_WEIGHT * pool_vpip, dealt - played + _VPIP_WEIGHT * (1 - pool_vpip), len(priors))
    shifts = np.linspace(-8, 8, 161)
    wanted = np.interp(vpips, expit(logit(rates) + shifts[:, None]) @ DEAL, shifts)
    moved = priors * (expit(logit(rates) + wanted[:, None]) / rates)[:, None]
    return np.asarray(_normalised(moved) * priors.sum(axis=2, keepdims=True))


def _effective(evidence: Weights, prior: Weights, rng: np.random.Generator) -> float:
    """The concentration of the Dirichlet that is as wide as the posterior, less the prior's."""
    total = prior.sum() + len(evidence)
    means = (prior + imputed_counts([evidence], prior[None, None], 500, 3, rng)[0, :, 0]) / total
    variance = (means * (1 - means)).mean(axis=0) / (total + 1) + means.var(axis=0)
    concentration = (means.mean(axis=0) * (1 - means.mean(axis=0))).sum() / variance.sum() - 1
    return float(np.clip(concentration - prior.sum(), 0, len(evidence)))


def _player(
    draws: Weights, entries: Sequence[Entry], pool: PoolAlpha, effective: float, error: float, rng: np.random.Generator
) -> Alpha:
    low, high, known = _interval(draws, entries, error, rng)
    return Alpha(draws.mean(axis=0) * (pool.alpha.sum() + effective), low, high, len(entries), known, effective)


def _pool(pool: PoolAlpha, entries: Sequence[Entry], error: float, rng: np.random.Generator) -> Alpha:
    low, high, known = _interval(pool.draws(2000, rng), entries, error, rng)
    return Alpha(pool.alpha, low, high, len(entries), known, None)


def _interval(
    draws: Weights, entries: Sequence[Entry], error: float, rng: np.random.Generator
) -> tuple[Weights, Weights, int]:
    known = sum(entry.known for entry in entries)
    spread = error * (1 - known / max(len(entries), 1))
    low, high = np.quantile(_normalised(draws * rng.lognormal(0, spread, draws.shape)), [0.025, 0.975], axis=0)
    return low, high, known


def _normalised(rows: Weights) -> Weights:
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))
