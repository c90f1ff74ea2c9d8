"""A leak in plain words, with the counts behind it, and the spots that drill it."""

from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from theread.poker.hand import STREETS
from theread.train.aim import Aim
from theread.train.leak_tests import Lean
from theread.train.regression import Array
from theread.train.regression_terms import columns

Question: TypeAlias = Literal["enter", "defend", "continue", "raise", "bet"]

# Too many yeses, too few, what a yes is, and where.
_WORDS: dict[Question, tuple[str, str, str, str]] = {
    "enter": ("Plays too many hands", "Plays too few hands", "played", "in unraised pots"),
    "defend": ("Goes on too often", "Folds too often", "went on", "against preflop raises"),
    "continue": ("Goes on too often", "Folds too often", "went on", "against bets after the flop"),
    "raise": ("Raises too often", "Raises too seldom", "raised", "when going on against a bet"),
    "bet": ("Bets too often", "Bets too seldom", "bet", "after the flop"),
}
# Spots with much of a term, and with little.
_ENDS = {
    "required_equity": ("at a high price", "at a low price"),
    "in_position": ("in position", "out of position"),
    "aggression": ("after much aggression", "after little aggression"),
    "spr": ("with deep stacks", "with short stacks"),
}


def describe(question: Question, lean: Lean, rows: pd.DataFrame, said: Array, should: Array) -> tuple[str, str]:
    """A title, and the player's rate beside the best action's."""
    more, fewer, verb, where = _WORDS[question]

    def rates(chosen: Array) -> str:
        return f"{said[chosen].mean():.0%} of {chosen.sum():,} (best action: {should[chosen].mean():.0%})"

    if lean.subject in STREETS:
        street = "preflop" if lean.subject == "preflop" else f"on the {lean.subject}"
        place = {"continue": f"against bets {street}", "raise": f"{where} {street}", "bet": street}.get(question, where)
        there = rows["street"].to_numpy() == STREETS.index(lean.subject)
        return f"{more if lean.size > 0 else fewer} {place}", f"{verb.capitalize()} in {rates(there)}."
    high, low = _ENDS[lean.subject]
    if lean.subject == "required_equity" and question in ("defend", "continue"):
        title = f"{'Gives the price too little weight' if lean.size > 0 else 'Gives the price too much weight'} {where}"
    else:
        verb_now = more.split(" too ")[0]
        title = f"{verb_now} too readily {high if lean.size > 0 else low}, beside {low if lean.size > 0 else high}"
        title = f"{where.capitalize()}: {title[0].lower()}{title[1:]}"
    term = columns(rows)[lean.subject]
    above = term > np.mean(term)
    return title, f"{verb.capitalize()} {high} in {rates(above)}, and {low} in {rates(~above)}."


def aim_of(question: Question, subject: str) -> Aim:
    """A lean on a term is a failure to tell its two ends apart, so its drill deals both."""
    street = 0 if question in ("enter", "defend") else STREETS.index(subject) if subject in STREETS else None
    return Aim(street, None if question == "enter" else question != "bet")
