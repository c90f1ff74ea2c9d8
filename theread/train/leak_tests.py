"""Tests that tell a leak from noise.

A noisy player has flatter coefficients than the best action, and noisy values flatten the best action's, so a gap
between the two proves nothing. Noise shrinks all coefficients alike, though. The best action's are therefore scaled to
the player's weight on equity, and a leak is what is left over: a *lean*. It must also be that taking the lean away
would remove mistakes, which is not so for the false lean that a logistic curve finds in a player who slips at random.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from theread.poker.hand import STREETS
from theread.train.regression import Array, Estimate, NoEstimateError, logit
from theread.train.regression_terms import STEP, columns

SLOPES = ("required_equity", "in_position", "aggression", "spr")
# A lean must pass both of these, in log-odds and in equity. Less is within the error of the values and of the curve.
SMALLEST_ODDS, SMALLEST_EQUITY = 0.2, 0.02
_SURE = 3.0  # standard errors by which the best action must follow equity, for the scaling to mean anything
_CLOSE_SPOTS = 8  # the fewest that a street needs for a test of its own
_LEAST_SHARE = -2.0


class Lean(NamedTuple):
    subject: str  # a street, for saying yes too often or too seldom there, or one of SLOPES
    size: float  # log-odds of a yes: in a close spot on that street, or for one step of that term
    p: float
    shares: Array  # [row]: how much of the chance of what was done is owed to the lean; negative where it held it back
    doubt: Array  # [row]: how far the share moves with one standard error of the size


@dataclass(frozen=True, slots=True, eq=False)
class _Pair:
    player: Estimate
    best: Estimate
    scale: float  # the player's weight on equity over the best action's

    def left_over(self, contrast: Array) -> tuple[float, float]:
        """Along this contrast, with its error by the delta method. The two fits share their hands."""
        player, best = self.player, self.best
        equity = best.unit("equity")
        slope = contrast - equity * (contrast @ best.coefs) / (equity @ best.coefs)
        apart = player.influence @ slope, self.scale * best.influence @ slope
        variance = player.stderr(slope) ** 2 + (self.scale * best.stderr(slope)) ** 2 - 2 * apart[0] @ apart[1]
        return float(slope @ player.coefs), float(np.sqrt(max(variance, 1e-12)))


def leans(decisions: pd.DataFrame, said: Array, should: Array) -> Iterator[Lean]:
    """Every test that these decisions allow, on a choice of yes or no that the player and the best action each made."""
    terms, hands = columns(decisions), decisions["hand"].to_numpy()
    try:
        player, best = (logit(terms, yes, hands, any_slope=True) for yes in (said, should))
    except NoEstimateError:
        return
    if "equity" not in best.names or (equity := best.unit("equity")) @ best.coefs < _SURE * best.stderr(equity):
        return
    pair = _Pair(player, best, float(equity @ player.coefs / (equity @ best.coefs)))
    smallest = max(SMALLEST_ODDS, float(equity @ player.coefs) * SMALLEST_EQUITY / STEP)
    wrong = (said != should) & ~decisions["correct"].to_numpy(bool)
    odds, groups = player.x @ player.coefs, np.unique(hands, return_inverse=True)[1]
    for subject, contrast, reach, spread in _directions(best, decisions["street"].to_numpy(int)):
        size, stderr = pair.left_over(contrast)
        shares = _shares(odds, said, size * reach)
        leaning = 2 * ndtr((smallest / spread - abs(size)) / stderr)
        removed = np.bincount(groups, shares * wrong)
        harmful = ndtr(-removed.sum() / max(np.linalg.norm(removed), 1e-12))
        doubt = (_shares(odds, said, (size + stderr) * reach) - _shares(odds, said, (size - stderr) * reach)) / 2
        yield Lean(subject, size, float(min(max(leaning, harmful), 1)), shares, doubt)


def _directions(best: Estimate, street: Array) -> Iterator[tuple[str, Array, Array, float]]:
    """A subject, its contrast, how far a lean of 1 moves each row's log-odds, and how far it typically does."""
    chance = expit(best.x @ best.coefs)
    close, centred = 4 * chance * (1 - chance) + 1e-12, best.x.copy()
    for number in np.unique(street):
        rows = street == number
        typical = np.average(best.x[rows], axis=0, weights=close[rows])
        centred[rows] -= typical
        if close[rows].sum() >= _CLOSE_SPOTS:
            yield STREETS[number], typical, rows * 1.0, 1.0
    for name in SLOPES:
        if name in best.names:
            reach = centred[:, best.names.index(name)]
            yield name, best.unit(name), reach, max(float(np.sqrt(np.average(reach**2, weights=close))), 1e-6)


def _shares(odds: Array, said: Array, moved: Array) -> Array:
    """The attributable fraction: 1 less the chance of what was done without the lean, over its chance with it."""
    sign = np.where(said, -1.0, 1.0)
    ratio = np.logaddexp(0, sign * odds) - np.logaddexp(0, sign * (odds - moved))
    return np.asarray(1 - np.exp(np.minimum(ratio, np.log(1 - _LEAST_SHARE))))
