"""Short-stacked tournament spots. Those before the hero fold or go all in, as the push or fold solution has them."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBOS
from theread.grading.aim import HOLDINGS, PREFLOP_HOLDINGS, Aim
from theread.grading.prizes import at_last_table
from theread.poker.hand import Hand
from theread.poker.money import UNIT
from theread.poker.positions import positions
from theread.poker.table import Table
from theread.poker.unfinished import BIG_BLIND, after_move, holding, new_hand, table_of
from theread.poker.view import decisions, spot_at
from theread.solver.payoff import Prizes
from theread.solver.preflop.push_fold import Spot, acting_order, push_or_fold
from theread.tournaments.standing import Standing
from theread.train.dealing import NoSpotError, streets_of


class Stage(NamedTuple):
    name: str
    tables: tuple[tuple[int, tuple[int, ...]], ...]  # Each is the number of players left, and the prizes.


STAGES = {
    "chips": Stage("Winner takes all", tuple((left, (100,)) for left in (2, 2, 3, 3, 4, 6, 6, 9))),
    "bubble": Stage("Bubble", ((3, (65, 35)), (4, (50, 30, 20)), (4, (50, 30, 20)), (5, (40, 30, 20, 10)))),
    "final": Stage("Final table", tuple((left, (30, 20, 14, 10, 8, 6, 5, 4, 3)) for left in range(3, 10))),
    "satellite": Stage("Satellite", tuple((left, (100,) * (left - 1)) for left in range(3, 8))),
}
MIXED = "mixed"
_DEEPEST, _ANTE = 15, 0.1  # The first player in risks so many big blinds at most.
_FACED = (0.45, 0.47, 0.08)  # So often no one is all in before the hero, one is, or two are.
_LEAST_REACHED = 0.002  # A spot that fewer deals reach than this is not asked.
_TELLING = 0.35  # The likeliest hands are those for which the wrong answer loses about so many big blinds.
_TABLES = 40


def deal_short(rng: Random, stage: str, aim: Aim) -> tuple[Hand, Standing]:
    """Deal a hand that waits for the hero's decision, at the last table of one of the STAGES or of any if MIXED."""
    for _ in range(_TABLES if 0 in streets_of(aim) else 0):
        name, tables = STAGES[rng.choice(list(STAGES)) if stage == MIXED else stage]
        left, prizes = rng.choice(tables)
        stacks = tuple(round(2 * min(max(rng.lognormvariate(2.45, 0.6), 2.5), 45)) / 2 for _ in range(left))
        spots = push_or_fold(stacks, _ANTE, 0, Prizes(prizes)).spots
        spots = [spot for spot in spots if len(spot.facing) < len(_FACED) and spot.reached >= _LEAST_REACHED]
        alike = np.bincount([len(spot.facing) for spot in spots])
        for spot in sorted(spots, key=lambda each: rng.expovariate(_FACED[len(each.facing)] / alike[len(each.facing)])):
            hand, hero = _played_up_to(stacks, spot)
            asked = spot_at(table_of(hand), hero, positions(hand)[hero], BIG_BLIND)
            line = [made.spot for made in decisions(hand) if made.action != "fold"] or [asked]
            if line[0].effective_stack + line[0].bet <= _DEEPEST and aim.admits(asked):
                hand = replace(holding(hand, hero, _hole(rng, spot, aim.holding)), tournament=name)
                return hand, at_last_table(hand, None, tuple(UNIT * prize for prize in prizes))
    raise NoSpotError(f"No short-stacked spot could be dealt for: {aim}. They are all before the flop.")


def _played_up_to(stacks: tuple[float, ...], spot: Spot) -> tuple[Hand, int]:
    """The stacks are in the order of acting, while a hand's seats start from the button's left."""
    order, count = acting_order(len(stacks)), len(stacks)
    places = [1, 0] if count == 2 else [(seat - 2) % count for seat in range(count)]
    hero = places.index(order.index(spot.position))
    hand = new_hand(["You" if seat == hero else "Player" for seat in range(count)], [stacks[i] for i in places], hero)
    table = Table(hand.limit, [seat.stack for seat in hand.seats], BIG_BLIND)
    for seat in range(count):
        table.post("ante", seat, round(_ANTE * BIG_BLIND))
    for blind in hand.actions:
        table.post(blind.kind, blind.seat, blind.amount)
    hand = replace(hand, actions=tuple(table.actions))
    for name, stack in zip(order[: order.index(spot.position)], stacks, strict=False):
        table = table_of(hand)
        can_raise = table.actor is not None and table.may_raise(table.actor)
        hand = after_move(hand, "fold" if name not in spot.facing else "raise" if can_raise else "call", stack)
    return hand, hero


def _hole(rng: Random, spot: Spot, wanted: str | None) -> list[int]:
    """A hand that loses nothing either way teaches as little as an obvious one."""
    apart = np.abs(spot.gains) - np.abs(spot.gains).min() + _TELLING / 10
    weights = apart * np.exp(-apart / _TELLING) + 1e-4
    if wanted in PREFLOP_HOLDINGS:
        weights *= np.isin(CLASS_NAMES, HOLDINGS[wanted].members)
    return list(map(int, COMBOS[rng.choices(range(len(COMBOS)), weights[CLASS_OF].tolist())[0]]))
