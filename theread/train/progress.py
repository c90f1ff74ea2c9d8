"""A player's score on Train, and their loss per decision over time.

The earlier grader counted a small loss as 0, so its answers are left out of every loss here.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from theread.grading.answers import Answer
from theread.intervals import Estimate, of_costs

LATEST, FEWEST = 100, 10  # A score is of the latest answers, and needs the fewest.
_SHORTEST_STRETCH, _MOST_STRETCHES = 20, 10


class Stretch(NamedTuple):
    last: int  # So many answers had been given by its end.
    day: str  # This is the day on which it ended.
    loss: Estimate  # big blinds per decision


def scores(history: Sequence[Answer]) -> list[tuple[str, str, str]]:
    """Give each tile's name, figure and small print."""
    latest = history[-LATEST:]
    counted = _counted(latest)
    earlier = len(latest) - len(counted)
    span = f"the latest of {len(history):,}" if len(latest) < len(history) else "so far"
    right = f"{sum(each.graded.correct for each in latest)} of {len(latest)}"
    figure, detail = "–", f"shown from {FEWEST} answers"
    if len(counted) >= FEWEST:
        loss = _loss(counted)
        figure = f"{loss.mean:.2f} bb"
        detail = f"{loss.low:.2f} to {loss.high:.2f} at 95%, " * bool(loss.mean) + f"over {loss.n} answers"
    return [
        ("Correct", right, span + f", {earlier} by the earlier grader" * bool(earlier)),
        ("Lost per spot", figure, detail + ", without the earlier grader's" * bool(earlier)),
    ]


def loss_over_time(history: Sequence[Answer]) -> list[Stretch]:
    """Cut the answers into equal stretches, oldest first. There are none until there are enough for two."""
    counted = _counted(history)
    if (count := min(len(counted) // _SHORTEST_STRETCH, _MOST_STRETCHES)) < 2:
        return []
    ends = [len(counted) * place // count for place in range(count + 1)]
    return [Stretch(end, counted[end - 1].answered_at[:10], _loss(counted[start:end])) for start, end in pairwise(ends)]


def _counted(history: Sequence[Answer]) -> list[Answer]:
    return [each for each in history if not each.by_earlier_grader]


def _loss(answers: Sequence[Answer]) -> Estimate:
    total, low, high = of_costs(np.array([each.graded.loss for each in answers]))
    return Estimate(total / len(answers), low / len(answers), high / len(answers), len(answers))
