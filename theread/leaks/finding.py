"""A leak is named only where a test tells it from noise.

A noisy player has flatter coefficients than the best action, and noisy values flatten the best action's, so a gap
between the two proves nothing. Noise shrinks all coefficients alike, though. The best action's are therefore scaled to
the player's weight on equity, and a leak is what is left over: a *lean*. It must also be that taking the lean away
would remove mistakes, which is not so for the false lean that a logistic curve finds in a player who slips at random.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from theread.engine.arrays import Array
from theread.grading.aim import Aim
from theread.intervals import margin
from theread.leaks.regression import STEP, NoEstimateError, Regression, columns, facing_a_bet, logit
from theread.poker.hand import STREETS

_YesOrNo: TypeAlias = Literal["enter", "defend", "continue", "raise", "bet"]
FALSE_DISCOVERIES = 0.05
EXAMPLES = 5
SLOPES = ("required_equity", "in_position", "aggression", "spr")
# A lean must pass both of these, in log-odds and in equity. Less is within the error of the values and of the curve.
SMALLEST_ODDS, SMALLEST_EQUITY = 0.2, 0.02
_SURE = 3.0  # The scaling means nothing unless the best action follows equity by so many standard errors.
_CLOSE_SPOTS = 8  # A street needs so many for a test of its own.
_LEAST_SHARE = -2.0
# Each has the words for too many yeses, for too few, for a yes, and for where it is said.
_WORDS: dict[_YesOrNo, tuple[str, str, str, str]] = {
    "enter": ("Plays too many hands", "Plays too few hands", "played", "in unraised pots"),
    "defend": ("Goes on too often", "Folds too often", "went on", "against preflop raises"),
    "continue": ("Goes on too often", "Folds too often", "went on", "against bets after the flop"),
    "raise": ("Raises too often", "Raises too seldom", "raised", "when going on against a bet"),
    "bet": ("Bets too often", "Bets too seldom", "bet", "after the flop"),
}
# Each names the spots with much of the term, and then those with little.
_ENDS = {
    "required_equity": ("at a high price", "at a low price"),
    "in_position": ("in position", "out of position"),
    "aggression": ("after much aggression", "after little aggression"),
    "spr": ("with deep stacks", "with short stacks"),
}


@dataclass(frozen=True, slots=True)
class Leak:
    key: str  # as "continue required_equity +": the question, the subject, and which way the player _leans
    title: str
    detail: str
    cost: float  # Mending it would save so many big blinds in 100 hands.
    low: float
    high: float
    q: float  # This is the lowest rate of false discoveries at which it would be named.
    n: int  # It was tested on so many decisions.
    aim: Aim  # the spots to drill
    examples: tuple[int, ...]  # the labels of the rows that it cost most in


class _Lean(NamedTuple):
    subject: str  # This is one of SLOPES, or a street where the player says yes too often or too seldom.
    size: float  # It is in log-odds of a yes: for one step of that term, or in a close spot on that street.
    p: float
    shares: Array  # [row]: how far what was done is owed to the lean; negative where the lean held it back
    doubt: Array  # [row]: how far the share moves with one standard error of the size


@dataclass(frozen=True, slots=True, eq=False)
class _Pair:
    player: Regression
    best: Regression
    scale: float  # the player's weight on equity over the best action's

    def left_over(self, contrast: Array) -> tuple[float, float]:
        """Give the lean along this contrast, with its error by the delta method. The two fits share their hands."""
        player, best = self.player, self.best
        equity = best.unit("equity")
        slope = contrast - equity * (contrast @ best.coefs) / (equity @ best.coefs)
        shared = (player.influence @ slope) @ (self.scale * best.influence @ slope)
        variance = player.stderr(slope) ** 2 + (self.scale * best.stderr(slope)) ** 2 - 2 * shared
        return float(slope @ player.coefs), float(np.sqrt(max(variance, 1e-12)))


def find_leaks(decisions: pd.DataFrame, hands: int) -> tuple[list[Leak], int]:
    """List the costliest first, and say how many were tested for. ``hands`` includes those without a decision."""
    from statsmodels.stats.multitest import fdrcorrection

    tested = [
        (question, rows, did, should, lean)
        for question, rows in _questions(decisions)
        for did, should in [_answers(question, rows)]
        for lean in _leans(rows, did, should)
    ]
    if not tested:
        return [], 0
    _, adjusted = fdrcorrection([lean.p for *_, lean in tested])
    found = [
        _leak(*test, q, hands) for test, q in zip(tested, adjusted.tolist(), strict=True) if q <= FALSE_DISCOVERIES
    ]
    return sorted((leak for leak in found if leak.cost > 0), key=lambda leak: -leak.cost), len(tested)


def _questions(decisions: pd.DataFrame) -> Iterator[tuple[_YesOrNo, pd.DataFrame]]:
    """Preflop stands apart, since equity counts for less with three streets to come."""
    faced, later, owing = facing_a_bet(decisions), decisions["street"] > 0, decisions["facing_bet"].astype(bool)
    yield "enter", decisions[owing & (decisions["aggression"] == 0)]
    yield "defend", faced[faced["street"] == 0]
    yield "continue", faced[faced["street"] > 0]
    yield "raise", faced[(faced["choice"] != "fold") & (faced["best"] != "fold")]
    yield "bet", decisions[later & ~owing]


def _answers(question: _YesOrNo, rows: pd.DataFrame) -> tuple[Array, Array]:
    both = rows[["choice", "best"]].to_numpy()
    did, should = (both == "raise" if question in ("raise", "bet") else both != "fold").T
    return did, should


def _leans(decisions: pd.DataFrame, did: Array, should: Array) -> Iterator[_Lean]:
    """Run every test that these decisions allow. The player said yes where ``did``, the best action at ``should``."""
    terms, hands = columns(decisions), decisions["hand"].to_numpy()
    try:
        player, best = (logit(terms, yes, hands, any_slope=True) for yes in (did, should))
    except NoEstimateError:
        return
    if "equity" not in best.names or (equity := best.unit("equity")) @ best.coefs < _SURE * best.stderr(equity):
        return
    pair = _Pair(player, best, float(equity @ player.coefs / (equity @ best.coefs)))
    smallest = max(SMALLEST_ODDS, float(equity @ player.coefs) * SMALLEST_EQUITY / STEP)
    wrong = (did != should) & ~decisions["correct"].to_numpy(bool)
    odds, groups = player.x @ player.coefs, np.unique(hands, return_inverse=True)[1]
    for subject, contrast, reach, spread in _directions(best, decisions["street"].to_numpy(int)):
        size, stderr = pair.left_over(contrast)
        shares = _shares(odds, did, size * reach)
        leaning = 2 * ndtr((smallest / spread - abs(size)) / stderr)
        removed = np.bincount(groups, shares * wrong)
        harmful = ndtr(-removed.sum() / max(np.linalg.norm(removed), 1e-12))
        doubt = (_shares(odds, did, (size + stderr) * reach) - _shares(odds, did, (size - stderr) * reach)) / 2
        yield _Lean(subject, size, float(min(max(leaning, harmful), 1)), shares, doubt)


def _directions(best: Regression, street: Array) -> Iterator[tuple[str, Array, Array, float]]:
    """Yield a subject, its contrast, how far a lean of 1 moves each row's log-odds, and how far it typically does."""
    probability = expit(best.x @ best.coefs)
    close, centred = 4 * probability * (1 - probability) + 1e-12, best.x.copy()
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


def _shares(odds: Array, did: Array, moved: Array) -> Array:
    """Give the attributable fraction, which is 1 - P(what was done | no lean) / P(what was done | the lean)."""
    sign = np.where(did, -1.0, 1.0)
    ratio = np.logaddexp(0, sign * odds) - np.logaddexp(0, sign * (odds - moved))
    return np.asarray(1 - np.exp(np.minimum(ratio, np.log(1 - _LEAST_SHARE))))


def _leak(question: _YesOrNo, rows: pd.DataFrame, did: Array, should: Array, lean: _Lean, q: float, hands: int) -> Leak:
    """A raise of the wrong size is a loss too, but no part of a lean."""
    losses = rows["loss"].to_numpy(float) * (did != should) * 100 / hands
    owed = lean.shares * losses
    by_hand = np.bincount(np.unique(rows["hand"], return_inverse=True)[1], owed)
    cost = float(owed.sum())
    half = margin(float(np.sqrt(max(by_hand @ by_hand - cost**2 / hands, 0) + (lean.doubt @ losses) ** 2)))
    worst = [row for row in np.argsort(-owed, kind="stable")[:EXAMPLES] if owed[row] > 0]
    return Leak(
        f"{question} {lean.subject} {'+' if lean.size > 0 else '-'}",
        *_describe(question, lean.subject, lean.size, rows, did, should),
        cost,
        cost - half,
        cost + half,
        q,
        len(rows),
        _aim_of(question, lean.subject),
        tuple(rows.index[worst].tolist()),
    )


def _describe(
    question: _YesOrNo, subject: str, size: float, rows: pd.DataFrame, did: Array, should: Array
) -> tuple[str, str]:
    """Give a title, and the player's rate beside the best action's."""
    more, fewer, verb, where = _WORDS[question]

    def rates(chosen: Array) -> str:
        return f"{did[chosen].mean():.0%} of {chosen.sum():,} (best action: {should[chosen].mean():.0%})"

    if subject in STREETS:
        street = "preflop" if subject == "preflop" else f"on the {subject}"
        place = {"continue": f"against bets {street}", "raise": f"{where} {street}", "bet": street}.get(question, where)
        there = rows["street"].to_numpy() == STREETS.index(subject)
        return f"{more if size > 0 else fewer} {place}", f"{verb.capitalize()} in {rates(there)}."
    high, low = _ENDS[subject]
    if subject == "required_equity" and question in ("defend", "continue"):
        title = f"{'Gives the price too little weight' if size > 0 else 'Gives the price too much weight'} {where}"
    else:
        verb_now = more.split(" too ")[0]
        title = f"{verb_now} too readily {high if size > 0 else low}, beside {low if size > 0 else high}"
        title = f"{where.capitalize()}: {title[0].lower()}{title[1:]}"
    term = columns(rows)[subject]
    above = term > np.mean(term)
    return title, f"{verb.capitalize()} {high} in {rates(above)}, and {low} in {rates(~above)}."


def _aim_of(question: _YesOrNo, subject: str) -> Aim:
    """A lean on a term is a failure to tell its two ends apart, so its drill deals both."""
    street = 0 if question in ("enter", "defend") else STREETS.index(subject) if subject in STREETS else None
    return Aim(street, line="first-in") if question == "enter" else Aim(street, question != "bet")
