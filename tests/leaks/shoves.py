"""Hands whose grades need no solver to know. Ben goes all in for 12 big blinds, and Ann has it backwards.

She folds every ace, and calls with everything else.
"""

from dataclasses import replace
from random import Random

from tests.made_hands import seen_by
from theread.poker.money import CENT, UNIT
from theread.simulator.dealer import CALL, FOLD, Move, Stakes, play, sit


def shove(number, name="Ann"):
    """Ten hands a day, from 1 March 2025."""
    seats = [sit(name, 10 * UNIT, hero=True), sit("Ben", 120 * CENT)]
    policies = [lambda hole, *_: FOLD if max(hole) >= 48 else CALL, lambda *_: Move("raise", 1000)]
    hand = play(Random(number), Stakes(5 * CENT, 10 * CENT), seats, policies)
    when = f"2025-03-{1 + number // 10:02}T12:{number % 10:02}:00"
    return seen_by(replace(hand, site="Testroom", number=str(number), key=str(number), played_at=when), name)


def with_ace(hands):
    return [hand for hand in hands if "A" in hand.seats[0].cards]
