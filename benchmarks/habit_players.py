"""Simulated players who follow the baseline but for one planted habit, with real cards and the real grader."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import pandas as pd

from theread.engine.combos import combo_index
from theread.grading.aim import SEATS, Aim
from theread.grading.opponents import SHIPPED
from theread.grading.options import Option, Values
from theread.grading.situation import Situation, situation_at
from theread.grading.values import Graded, action_values, graded
from theread.poker import view
from theread.poker.hand import BOARD_CARDS, Hand
from theread.poker.unfinished import Choice, after_cards, after_move, holding, new_hand, table_of
from theread.ranges.model import STRONG_PLAYER

SOUND = "None"


class Planted(NamedTuple):
    aim: Aim
    played: Choice
    when: Callable[[Choice], bool]  # It is given the best kind of action.


PLANTED = {
    "Flats any suited hand": Planted(Aim(0, position="not-bb", line="open", holding="suited"), "call", "fold".__eq__),
    "Folds weak pairs on the flop": Planted(Aim(1, True, holding="weak-pair"), "fold", "fold".__ne__),
    "Never bets the turn": Planted(Aim(2, False), "call", "raise".__eq__),
    "Never folds on the river": Planted(Aim(3, True), "call", "fold".__eq__),
}  # fmt: skip


def dealt(numbers: Sequence[int]) -> list[dict[str, list[Graded]]]:
    """Give each hand's graded decisions for the sound player, and for each habit that makes it go another way."""
    found = []
    for number in numbers:
        deck, hero = Random(number).sample(range(52), 17), number % len(SEATS)
        hand = holding(new_hand([""] * len(SEATS), [100] * len(SEATS), hero), hero, deck[2 * hero : 2 * hero + 2])
        found.append(dict(_lines(hand, hero, deck, SOUND, [], set(PLANTED))))
    return found


def decisions_of(hands: Sequence[dict[str, list[Graded]]], habits: Sequence[str]) -> pd.DataFrame:
    """Each hand is played with the habit in the same place."""
    played = [hand.get(habit, hand[SOUND]) for hand, habit in zip(hands, habits, strict=True)]
    rows = pd.DataFrame([each for hand in played for each in hand], columns=list(Graded._fields))
    return rows.assign(hand=[number for number, hand in enumerate(played) for _ in hand], time=float("nan"))


def _lines(
    hand: Hand, hero: int, deck: list[int], habit: str, made: list[Graded], waiting: set[str]
) -> Iterator[tuple[str, list[Graded]]]:
    """Play on. A habit that is ``waiting`` branches off where it first shows. The others are strong players."""
    while not ((table := table_of(hand)).betting_over or table.folded[hero]):
        if (seat := table.actor) is None:
            hand = after_cards(hand, deck[12:][BOARD_CARDS[table.street] : BOARD_CARDS[table.street + 1]])
            continue
        rng, spot = Random(str((deck, len(hand.actions)))), view.spot_at(table, seat, SEATS[seat], hand.big_blind)
        if seat != hero:
            held = [[combo_index(*deck[2 * seat : 2 * seat + 2])]]
            policy = SHIPPED.policies([view.decisions(hand)], [spot], [STRONG_PLAYER], held)
            [drawn] = rng.choices(range(policy.legal.size), policy.probabilities[0, 0].tolist())
            hand = after_move(
                hand, ("fold", "call", "raise")[min(drawn, 2)], round(spot.bet + policy.amounts[0, drawn], 1)
            )
            continue
        situation = situation_at(hand, None, SHIPPED)
        values = action_values(situation, SHIPPED)
        for name in sorted(waiting):
            if _shows(name, situation, values):
                waiting = waiting - {name}
                yield from _lines(hand, hero, deck, name, made, set())
        chosen = values.of_kind(PLANTED[habit].played) if _shows(habit, situation, values) else _sound(rng, values)
        made, hand = [*made, graded(situation, values, chosen)], after_move(hand, chosen.kind, spot.bet + chosen.amount)
    yield habit, made


def _shows(name: str, situation: Situation, values: Values) -> bool:
    planted = PLANTED.get(name)
    return bool(planted and planted.aim.admits(situation.spot, situation.hole) and planted.when(values.best.kind))


def _sound(rng: Random, values: Values) -> Option:
    """Mix as the baseline does. Among three or more players it has no mixture of its own."""
    [drawn] = rng.choices(values.options, [option.share for option in values.options])
    return values.best if values.method == "multiway" else drawn
