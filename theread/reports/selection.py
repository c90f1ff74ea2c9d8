"""The hands and seats that pass the filters, as masks over the ledger."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

import numpy as np
from sqlalchemy import ARRAY, BigInteger, ColumnElement, Connection, func, literal, select

from theread.poker.positions import POSITIONS
from theread.poker.statistics import POT_TYPES, RATES
from theread.reports.filters import Conditions, Filters, focus, holding
from theread.reports.people import names_of
from theread.store.events import to_json
from theread.store.ledger import NO_TIME, Array, Ledger
from theread.store.schema import hands, seats, tags

DAY = 86_400  # seconds
_OF_KIND = ("site", "game", "stake", "money", "table_size")


class Selection:
    def __init__(self, connection: Connection, filters: Filters) -> None:
        self.connection, self.filters, self.ledger = connection, filters, Ledger(connection)

    @cached_property
    def focus(self) -> list[int]:
        return focus(self.connection, self.filters)

    @cached_property
    def seats(self) -> Array:
        """[seat]: it passes, whoever sits in it."""
        passes: Array = self._by_hand.repeat(self.ledger["players"])
        for mask in self._seat_masks:
            passes &= mask
        return passes

    @cached_property
    def theirs(self) -> Array:
        """[seat]: it passes, and is the player's or else the hero's."""
        return self.seats & self.seats_of(self.focus)

    @cached_property
    def hands(self) -> Array:
        """[hand]: it passes. With no player, no hero and a filter on the seat, any one seat may pass that."""
        if self.filters.player is None and not self._seat_masks and not self.filters.seated:
            return self._by_hand
        return self.hands_with(self.theirs if self.focus else self.seats)

    def seats_of(self, players: Iterable[int]) -> Array:
        return np.isin(self.ledger["player"], np.array(list(players), dtype=np.int64), kind="sort")

    def hands_with(self, chosen: Array) -> Array:
        """[hand]: it has one of these seats."""
        found = np.zeros(len(self.ledger["ref"]), dtype=bool)
        found[self.ledger.hand_of[chosen]] = True
        return found

    def draw(self, chosen: Array, limit: int) -> list[tuple[int, int, int]]:
        """Ref, seat and player of the chosen seats: all, or a sample that is the same in any database."""
        ledger, found = self.ledger, np.flatnonzero(chosen)
        lots = ledger["lot"][ledger.hand_of[found]]
        if len(found) > limit:
            low = lots <= np.partition(lots, limit)[limit]
            found, lots = found[low], lots[low]
        found = found[np.argsort(lots, kind="stable")][:limit]
        hand = ledger.hand_of[found]
        columns = ledger["ref"][hand], found - ledger.first_seat[hand], ledger["player"][found]
        return list(zip(*(column.tolist() for column in columns), strict=True))

    @cached_property
    def _by_hand(self) -> Array:
        filters, ledger = self.filters, self.ledger
        passes = np.ones(len(ledger["ref"]), dtype=bool)
        if wanted := {name: value for name in _OF_KIND if (value := getattr(filters, name)) is not None}:
            passes &= ledger.whose_kind(
                lambda kind: all(getattr(kind, name) == value for name, value in wanted.items())
            )
        if filters.pot_type is not None:
            passes &= ledger["pot_type"] == POT_TYPES.index(filters.pot_type)
        first = _midnight(filters.since) if filters.since else NO_TIME + 1 if filters.until else None
        last = _midnight(filters.until) + DAY - 1 if filters.until else None
        for mask in (*self._between("pot_bb", filters.min_pot, filters.max_pot), *self._between("time", first, last)):
            passes &= mask
        if filters.opponent is not None:
            passes &= self.hands_with(self.seats_of(self.connection.scalars(names_of(filters.opponent))))
        if filters.tag is not None:
            tagged = select(hands.c.ref).join(tags, tags.c.hand_id == hands.c.id).where(tags.c.tag == filters.tag)
            passes &= np.isin(ledger["ref"], list(self.connection.scalars(tagged)))
        return passes

    @cached_property
    def _seat_masks(self) -> list[Array]:
        filters, ledger = self.filters, self.ledger
        masks = self._between("stack_bb", filters.min_stack, filters.max_stack)
        if filters.position is not None:
            masks.append(ledger["position"] == POSITIONS.index(filters.position))
        for name, rate in (("chances", filters.chance), ("taken", filters.took)):
            if rate is not None:
                masks.append(ledger[name] & 1 << RATES.index(rate) != 0)
        if filters.showdown is not None:
            masks.append(ledger["showdown"] == filters.showdown)
        if filters.all_in is not None:
            masks.append((ledger["luck"] != 0) == filters.all_in)
        if isinstance(held := holding(filters.cards), int):
            masks.append(ledger["held"] & held == held)
        elif held is not None:
            masks.append(np.append(held, False)[ledger["combo"]])
        return masks

    def _between(self, name: str, least: float | None, most: float | None) -> list[Array]:
        above = [] if least is None else [self.ledger[name] >= least]
        return above if most is None else [*above, self.ledger[name] <= most]


def passing(connection: Connection, filters: Filters) -> Conditions:
    """`Selection.hands` as conditions on `hands`, for a query that reads its rows."""
    if filters == Filters():
        return []
    selection = Selection(connection, filters)
    return [_among(connection, hands.c.ref, selection.ledger["ref"][selection.hands])]


def passing_seats(connection: Connection, filters: Filters) -> Conditions:
    """The same on `seats`: the player's if the filters name one, and else anyone's."""
    if filters == Filters():
        return []
    selection = Selection(connection, filters)
    ledger, chosen = selection.ledger, np.flatnonzero(selection.seats if filters.player is None else selection.theirs)
    hand = ledger.hand_of[chosen]
    places = 16 * ledger["ref"][hand] + chosen - ledger.first_seat[hand]
    return [_among(connection, 16 * seats.c.hand_ref + seats.c.seat, places)]


def _among(connection: Connection, number: ColumnElement[int], numbers: Array) -> ColumnElement[bool]:
    """As one parameter, since no database takes a million."""
    listed = numbers.tolist()
    if connection.dialect.name == "postgresql":
        return number.in_(select(func.unnest(literal(listed, ARRAY(BigInteger)))))
    return number.in_(select(func.json_each(to_json(listed)).table_valued("value")))


def _midnight(day: date) -> int:
    return (day - date(1970, 1, 1)).days * DAY
