"""What a tournament's decision is played for: the prizes where they are known, and else those that it might be for."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection, Engine, select

from theread.poker.hand import Hand
from theread.poker.money import UNIT
from theread.solver.icm import MOST_PLAYERS, Field
from theread.solver.payoff import Prizes
from theread.store import log
from theread.store.rows import batched
from theread.store.schema import hands
from theread.tournaments.standing import Standing, standing, standings_in_event

_BOUNTY_SHARE = 1 / 3  # Where it is not known, an average bounty may be worth this share of an average stack.


def standing_in(db: Engine, hand: Hand) -> Standing | None:
    with db.connect() as connection:
        return standing(connection, hand)


def standings(connection: Connection, refs: Collection[int]) -> dict[int, Standing | None]:
    """Give those of the stored hands that are from tournaments. Equal ones are one object, which is quick to send."""
    found: dict[int, Standing | None] = {}
    distinct: dict[Standing | None, Standing | None] = {}
    for batch in batched(refs, 2000):
        played = connection.scalars(select(hands.c.ref).where(hands.c.ref.in_(batch), hands.c.tournament)).all()
        by_event: dict[tuple[str, str], dict[int, Hand]] = defaultdict(dict)
        for ref, hand in log.live_hands(connection, played).items():
            by_event[hand.site, hand.tournament][ref] = hand
        for theirs in by_event.values():
            for ref, own in zip(theirs, standings_in_event(connection, list(theirs.values())), strict=True):
                found[ref] = distinct.setdefault(own, own)
    return found


def at_last_table(hand: Hand, known: Standing | None, prizes: tuple[int, ...]) -> Standing:
    """Take the hand's table to be all that is left, and to play for these prizes."""
    return replace(known or Standing(), prizes=prizes, left=len(hand.seats), other_chips=0)


def prizes_at(hand: Hand, known: Standing | None) -> Prizes | None:
    """Give the payoff, in whole units of money, or None unless the prizes and all the chips left are known."""
    if not (known and any(known.prizes) and known.left) or any(seat.stack is None for seat in hand.seats):
        return None
    others = max(known.left - len(hand.seats), 0)
    if known.left > MOST_PLAYERS or (others and not known.other_chips):
        return None
    field = Field(others, (known.other_chips or 0) / max(others, 1) / hand.big_blind * bool(others))
    bounties = known.bounties if len(known.bounties) == len(hand.seats) else ()
    places = known.prizes[: len(hand.seats) + others]
    return Prizes(_in_units(places), _in_units(bounties), field, known.progressive)


def _in_units(amounts: tuple[int, ...]) -> tuple[float, ...]:
    return tuple(amount / UNIT for amount in amounts)


def bubbles(hand: Hand, known: Standing) -> list[Standing]:
    """List the bubbles that a table could plausibly be on, in which the next player out gets nothing.

    One has prizes that rise in even steps from two steps, and the other the event's own. Two players who are alone at
    a table are the last two, and play for chips whatever the prizes.
    """
    seats, paid = len(hand.seats), sum(map(bool, known.prizes))
    if seats == 2 or paid == 1 or prizes_at(hand, known):
        return []
    ladder = tuple(UNIT * step for step in range(seats, 1, -1))
    structures = [ladder] * (not 0 < paid < seats - 1) + [known.prizes[: seats - 1]] * bool(paid)
    return [at_last_table(hand, None, prizes) for prizes in structures]


def hunts(hand: Hand, known: Standing) -> list[Standing]:
    """Where a knockout's bounties are not in the payoff, give a table at which they are worth what they might be."""
    counted = prizes_at(hand, known)
    if not known.knockout or (counted and counted.bounties):
        return []
    bounties = known.bounties if any(known.bounties) else (UNIT,) * len(hand.seats)
    return [at_last_table(hand, Standing(bounties=bounties), (round(sum(bounties) * (1 / _BOUNTY_SHARE - 1)),))]
