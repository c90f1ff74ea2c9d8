"""What a drill deals next: missed spots come back after a while, and new ones resemble recent misses."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from theread.train.aim import Aim
from theread.train.terms import Graded

GAPS = (4, 20)  # answers before a spot returns: after a miss, and once more after it is then got right
RECENT, LIKE_A_MISS, PRICE_BAND = 200, 0.7, 0.05


def due(history: Sequence[tuple[str, bool]]) -> list[int]:
    """Given each answer's spot and whether it was correct: the places of those to ask again, oldest first."""
    waiting: dict[str, tuple[int, int]] = {}  # a spot's latest place, and the times that it has been right since a miss
    for place, (spot, correct) in enumerate(history):
        _, right = waiting.pop(spot, (0, len(GAPS)))
        if (right := right + 1 if correct else 0) < len(GAPS):
            waiting[spot] = place, right
    return [place for place, right in waiting.values() if len(history) - place > GAPS[right]]


def like_a_miss(rng: Random, history: Sequence[Graded], aim: Aim) -> Aim:
    """Most of the time, the aim narrowed to the street and price of a recent miss."""
    misses = [past for past in history[-RECENT:] if not past.correct and aim.street in (None, past.street)]
    if not misses or aim.facing_bet is not None or aim.price or rng.random() > LIKE_A_MISS:
        return aim
    miss = rng.choice(misses)
    band = (miss.required_equity - PRICE_BAND, miss.required_equity + PRICE_BAND) if miss.facing_bet else None
    return replace(aim, street=miss.street, facing_bet=miss.facing_bet, price=band)
