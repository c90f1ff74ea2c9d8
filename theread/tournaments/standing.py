"""Where a hand stands in its tournament: what is played for, and by how many. What no file or user says is unknown."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from theread.importers.tournaments.in_hands import Turn
from theread.importers.tournaments.report import TICKETS
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.store.schema import hands, seats, tournament_hands
from theread.tournaments.stored import GROUPED, Whose, gather
from theread.tournaments.tournament import Sources, Tournament, merged


@dataclass(frozen=True, slots=True)
class Standing:
    """Prizes, bounties and chips are whole numbers in the units of `poker.money`, like a hand's stacks."""

    prizes: tuple[int, ...] = ()  # They go by place from the first, and are either all known or empty.
    money: str = ""  # The prizes and bounties are in this: an ISO code, "play", "tickets", or empty if it is not known.
    left: int | None = None  # This many players were in the whole event when the hand began.
    other_chips: int | None = None  # These were at the other tables, so they are 0 at the last table.
    entrants: int | None = None
    bounties: tuple[int, ...] = ()  # Knocking out each of the hand's seats pays this at once. It may be empty.
    knockout: bool = False  # Bounties are paid, whether or not their sizes are known.
    progressive: bool = False  # As much again as a knock-out pays at once goes on the winner's own head.


def standing(connection: Connection, hand: Hand) -> Standing | None:
    """Give None for a hand of a cash game. The hand itself need not be stored."""
    return standings_in_event(connection, [hand])[0] if hand.tournament else None


def standings_in_event(connection: Connection, played: Sequence[Hand]) -> list[Standing]:
    """These hands are all of one tournament, which is gathered once for them."""
    key = played[0].site, played[0].tournament
    if (sources := gather(connection, Whose(), key).get(key)) is None:
        return [Standing()] * len(played)
    event, own = merged(*key, sources), tournament_hands.c
    hero = select(seats.c.seat).where(seats.c.hand_ref == own.hand_ref, seats.c.hero).limit(1).scalar_subquery()
    query = select(*hands.c["id", "players", "played_at"], *own["chips", "busted", "turn", "heads"], hero.label("hero"))
    query = query.select_from(GROUPED).where(own.site == key[0], own.number == key[1])
    telling = (own.busted != 0) | hands.c.id.in_(list(map(hand_id, played)))
    rows = {row.id: row for row in connection.execute(query.where(telling))}
    fields = {row.id: _players_left(row, event, sources) for row in rows.values()}
    # No chips leave a tournament, so a table that has as many as the last table had is all that is left.
    totals = {event.chips, *(row.chips for row in rows.values() if 0 < (fields[row.id] or 0) <= row.players)}
    return [_standing(hand, rows.get(hand_id(hand)), event, sources, totals) for hand in played]


def _standing(hand: Hand, row: Any, event: Tournament, sources: Sources, totals: set[int | None]) -> Standing:
    """A hand that is not stored has no row. A table whose chips are one of the totals is the last."""
    stacks = [seat.stack for seat in hand.seats]
    chips = None if None in stacks else sum(filter(None, stacks))
    left: int | None
    other_chips: int | None
    if (chips and chips in totals) or (event.entrants and event.entrants <= max(event.table_size, len(stacks))):
        left, other_chips = len(stacks), 0
    else:
        left = _players_left(row, event, sources) if row else None
        other_chips = event.chips - chips if event.chips and chips and chips < event.chips else None
    heads: list[int] = json.loads(row.heads) if row and row.heads else []
    money = TICKETS if event.tickets else event.prize_currency
    bounties, progressive = ((), False) if event.tickets else _bounties(event, sources, heads, len(stacks))
    return Standing(event.prizes, money, left, other_chips, event.entrants, bounties, event.knockout, progressive)


def _players_left(row: Any, event: Tournament, sources: Sources) -> int | None:
    """Whoever loses their last chip finishes in the place of the number who were left."""
    finishes = Turn.from_json(row.turn).finishes if row.turn else {}
    places = [finish.place for seat, finish in finishes.items() if row.busted >> seat & 1]
    if event.place and row.hero is not None and row.played_at == sources.last_at:
        # A place too high for a table so full was reached later, by an entry whose hands are not stored.
        if row.busted >> row.hero & 1 and event.place + row.busted.bit_count() > row.players:
            places.append(event.place)
        elif event.place == 1 and row.busted.bit_count() == row.players - 1:
            places.append(row.players)
    return max(*places, row.players) if places else None


def _bounties(event: Tournament, sources: Sources, heads: list[int], seated: int) -> tuple[tuple[int, ...], bool]:
    """A progressive knockout pays half of a head at once. At PokerStars only those show a bounty beside each stack."""
    progressive = {seen.turn.progressive for seen in sources.turns} - {None}
    if heads and (progressive == {True} or (event.site == "PokerStars" and not progressive)):
        return tuple(head // 2 for head in heads), True
    if progressive == {False}:
        return tuple(heads or ([event.bounty] * seated if event.bounty else [])), False
    return (), True in progressive
