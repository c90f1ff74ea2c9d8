"""The leaks in a set of graded decisions: those leans that survive control of false discoveries, by what they cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from theread.train.aim import Aim
from theread.train.leak_tests import Lean, leans
from theread.train.leak_words import Question, aim_of, describe
from theread.train.regression import Array, Z
from theread.train.regression_terms import facing_a_bet

FALSE_DISCOVERIES = 0.05
EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class Leak:
    key: str  # as "continue required_equity +": the question, the subject, and which way the player leans
    title: str
    detail: str
    cost: float  # big blinds in 100 hands that would be saved without it
    low: float
    high: float
    q: float  # the lowest rate of false discoveries at which it would be named
    n: int  # decisions that it was tested on
    aim: Aim  # the spots to drill
    examples: tuple[int, ...]  # the labels of the rows that it cost most in


def find_leaks(decisions: pd.DataFrame, hands: int) -> tuple[list[Leak], int]:
    """The costliest first, and how many were tested for. ``hands`` includes those without a decision."""
    from statsmodels.stats.multitest import fdrcorrection

    tested = [
        (question, rows, said, should, lean)
        for question, rows in _questions(decisions)
        for said, should in [_answers(question, rows)]
        for lean in leans(rows, said, should)
    ]
    adjusted = fdrcorrection([test[-1].p for test in tested])[1].tolist() if tested else []
    found = [_leak(*test, q, hands) for test, q in zip(tested, adjusted, strict=True) if q <= FALSE_DISCOVERIES]
    return sorted((leak for leak in found if leak.cost > 0), key=lambda leak: -leak.cost), len(tested)


def _questions(decisions: pd.DataFrame) -> Iterator[tuple[Question, pd.DataFrame]]:
    """Preflop stands apart, since equity counts for less with three streets to come."""
    faced, later, owing = facing_a_bet(decisions), decisions["street"] > 0, decisions["facing_bet"].astype(bool)
    yield "enter", decisions[owing & (decisions["aggression"] == 0)]
    yield "defend", faced[faced["street"] == 0]
    yield "continue", faced[faced["street"] > 0]
    yield "raise", faced[(faced["choice"] != "fold") & (faced["best"] != "fold")]
    yield "bet", decisions[later & ~owing]


def _answers(question: Question, rows: pd.DataFrame) -> tuple[Array, Array]:
    both = rows[["choice", "best"]].to_numpy()
    yes = both == "raise" if question in ("raise", "bet") else both != "fold"
    return yes[:, 0], yes[:, 1]


def _leak(question: Question, rows: pd.DataFrame, said: Array, should: Array, lean: Lean, q: float, hands: int) -> Leak:
    """A raise of the wrong size is a loss too, but no part of a lean."""
    losses = rows["loss"].to_numpy(float) * (said != should) * 100 / hands
    owed = lean.shares * losses
    by_hand = np.bincount(np.unique(rows["hand"], return_inverse=True)[1], owed)
    cost = float(owed.sum())
    half = Z * float(np.sqrt(max(by_hand @ by_hand - cost**2 / hands, 0) + (lean.doubt @ losses) ** 2))
    worst = [row for row in np.argsort(-owed, kind="stable")[:EXAMPLES] if owed[row] > 0]
    return Leak(
        f"{question} {lean.subject} {'+' if lean.size > 0 else '-'}",
        *describe(question, lean, rows, said, should),
        cost,
        cost - half,
        cost + half,
        q,
        len(rows),
        aim_of(question, lean.subject),
        tuple(rows.index[worst].tolist()),
    )
