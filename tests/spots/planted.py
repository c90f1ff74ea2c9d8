"""Heads-up pots in which the big blind plays in a known way."""

from dataclasses import replace
from random import Random

from tests.poker.scripted import hand_after
from theread.poker.cards import NAMES

NAMES_AT = ("Sam", "Bea", "Cole", "Hero")  # SB, BB, CO and BTN


def planted(number, moves, **fields):
    """The button is the hero. The board is random, and no one's cards are known."""
    hand = hand_after(moves, (1000,) * 4, board="".join(Random(number).sample(NAMES, 5)))
    seats = [
        seat._replace(name=name, hero=name == "Hero", cards="????")
        for seat, name in zip(hand.seats, NAMES_AT, strict=True)
    ]
    return replace(hand, seats=tuple(seats), site="Testroom", number=str(number), key=str(number), **fields)


def c_bets(first, count, bet, folds):
    """The hero opens and c-bets so much into 55, and Bea folds to so many of them. She folds the turn after a call."""
    return [
        planted(first + number, f"f 25 f c / c {bet} " + ("f" if number < folds else "c / c 100 f"))
        for number in range(count)
    ]
