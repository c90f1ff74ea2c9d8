"""Whose decisions a spot counts: the pool's, the hero's, one player's, or those of a type of player."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection, Engine, select

from theread.hands.filters import Filters, Selection, hands_with
from theread.hands.people import find_player, hero_ids, names_of
from theread.hands.tables import Tables, among, every
from theread.poker.games import HOLDEM
from theread.poker.statistics import PFR, VPIP
from theread.spots.situations import SpotFilter
from theread.store.schema import links, players

Who: TypeAlias = str | int  # It is "pool", "hero", one of TYPES, or a player's id.

TYPES = ("tight-aggressive", "tight-passive", "loose-aggressive", "loose-passive")
FEWEST_HANDS = 50  # A player with fewer has no type.
LOOSE, AGGRESSIVE = 1.3, 0.5  # These are shares of a regular's VPIP, and of the player's own.
_DEALT_IN, _USUAL_VPIP = (2, 3, 4, 6, 9), (0.7, 0.42, 0.32, 0.24, 0.18)  # A regular plays more at a shorter table.


def usual_vpip(dealt_in: float) -> float:
    return float(np.interp(dealt_in, _DEALT_IN, _USUAL_VPIP))


def who_named(db: Engine, typed: str | None, filters: Filters) -> Who:
    """With no name, it is the filters' player or else the pool."""
    if typed is None:
        return "pool" if filters.player is None else filters.player
    word = "-".join(typed.lower().split())
    return word if word in ("pool", "hero", *TYPES) else find_player(db, typed, filters.site)


def is_biased(filters: Filters) -> bool:
    """Say whether the filters pick hands by what was held, or by something that happened later."""
    later = ("min_pot", "max_pot", "chance", "took", "showdown", "all_in", "cards", "tag")
    return any(getattr(filters, name) not in (None, "") for name in later)


class Decisions:
    """The steps that someone took in the hands that pass some filters.

    The filters on a seat are about the actor's, and a `player` who is not the actor must have been dealt in. The pot
    type is the one at the decision. Simulated hands count only where no real hand does.
    """

    def __init__(self, connection: Connection, filters: Filters, who: Who) -> None:
        self.given = SpotFilter.of(position=filters.position, pot_type=filters.pot_type and _as_faced(filters.pot_type))
        self.selection = selection = Selection(connection, replace(filters, player=None, position=None, pot_type=None))
        self.tables = tables = selection.tables
        heroes = hero_ids(connection, filters.site)
        if isinstance(who, int):
            theirs = selection.seats_of(list(connection.scalars(names_of(who))))
        elif who == "hero":
            theirs = selection.seats_of(heroes)
        else:
            theirs = every(f"NOT ({among('player', heroes)})", "true" if who == "pool" else _of_type(tables, who))
        if filters.player not in (None, who):
            theirs = every(theirs, hands_with(tables.seats_of(connection.scalars(names_of(filters.player)).all())))
        real = tables.whose_kind(lambda kind: not kind.simulated)
        if real not in ("true", "false") and tables.rows(
            f"SELECT 1 FROM {tables.seats} WHERE {every(selection.seats, theirs, real)} LIMIT 1"
        ):
            theirs = every(theirs, real)
        self._theirs = theirs

    def within(self, spot: SpotFilter, *conditions: str) -> str:
        """Give the FROM and WHERE of a query on these steps in a spot."""
        chosen = self.given.narrowed(**spot.parts).condition
        return f"FROM {self.tables.steps} WHERE {every(self.selection.steps, self._theirs, chosen, *conditions)}"

    def seats(self, *conditions: str) -> str:
        """Give the same for the seats that these people had."""
        position = SpotFilter.of(position=self.given.parts.get("position")).condition
        return f"FROM {self.tables.seats} WHERE {every(self.selection.seats, self._theirs, position, *conditions)}"


def _as_faced(pot_type: str) -> str:
    return "unopened" if pot_type == "walk" else pot_type


def _of_type(tables: Tables, name: str) -> str:
    """A person's type is judged on all their hold'em hands, each against a regular at a table of that size."""
    linked = tuple(
        map(tuple, tables.connection.execute(select(links.c.player_id, links.c.person).order_by("player_id")))
    )

    def sort() -> dict[str, list[int]]:
        pools = set(tables.connection.scalars(select(players.c.id).where(players.c.pool)))
        holdem = tables.whose_kind(lambda kind: kind.game == HOLDEM.key)
        usual = " ".join(f"WHEN {count} THEN {usual_vpip(count)}::DOUBLE" for count in range(2, 10))
        usual += f" ELSE {usual_vpip(10)}::DOUBLE"
        found = tables.frame(f"""
            SELECT player, count(*) AS hands, sum(taken & {VPIP}) / {VPIP} AS played,
                sum(taken & {PFR}) / {PFR} AS raised, sum(CASE players {usual} END) AS usual
            FROM {tables.seats} WHERE {holdem} AND chances & {VPIP} <> 0 GROUP BY player
        """)
        names, person = found.pop("player"), dict(linked)
        sums = found.groupby(np.array([person.get(each, each) for each in names.tolist()])).transform("sum")
        places = 2 * (sums["played"] > LOOSE * sums["usual"]) + (sums["raised"] <= AGGRESSIVE * sums["played"])
        typed = (sums["hands"] >= FEWEST_HANDS) & ~names.isin(pools)
        return {kind: names[typed & (places == place)].tolist() for place, kind in enumerate(TYPES)}

    return among("player", tables.derived(("types", linked), sort)[name])
