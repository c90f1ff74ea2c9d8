"""One set of filters for every report, page and command, and the hands and seats that pass them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import isnan
from numbers import Number
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sqlalchemy import ColumnElement, Connection, Engine, func, select

from theread.engine.arrays import Array
from theread.engine.combos import card_mask
from theread.equity.notation import parse_range
from theread.hands.blocks import NO_TIME
from theread.hands.people import find_player, hero_ids, linked_groups, names_of, second_seats
from theread.hands.tables import Tables, among, every
from theread.poker import cards
from theread.poker.games import GAMES, STUD_AND_DRAW, game_name
from theread.poker.positions import POSITIONS, seat_positions
from theread.poker.statistics import BITS, RATES
from theread.poker.steps import POT_TYPES
from theread.store.rows import caseless
from theread.store.schema import hands, kinds, players, tags

Conditions: TypeAlias = list[ColumnElement[bool]]

DAY = 86_400  # seconds
_OF_KIND = ("site", "game", "stake", "money", "table_size", "tournament")
_PAGE = 5000  # hands
PLACE = "16 * ref + seat"  # This is one number for each seat.
_FIXED = {
    "game": (*GAMES, *STUD_AND_DRAW),
    "position": POSITIONS,
    "pot_type": POT_TYPES,
    "chance": RATES,
    "took": RATES,
}


# These filters choose hands by how they went.
BY_PLAY = ("pot_type", "min_pot", "max_pot", "chance", "took", "showdown")


@dataclass(frozen=True, slots=True)
class Filters:
    """None lets everything through. Those from `position` to `seated` are about the player's seat, or the hero's."""

    player: int | None = None  # an id from the table of players
    opponent: int | None = None  # This player was dealt into the same hand.
    site: str | None = None
    game: str | None = None  # a key of GAMES or STUD_AND_DRAW
    stake: str | None = None
    money: str | None = None  # a currency's code, or a site's chips
    since: date | None = None  # Both days are included, as `played_at` has them. A hand without a date never passes.
    until: date | None = None
    table_size: int | None = None
    pot_type: str | None = None
    min_pot: float | None = None  # Pots and stacks are in big blinds.
    max_pot: float | None = None
    tag: str | None = None
    position: str | None = None
    min_stack: float | None = None
    max_stack: float | None = None
    cards: str | None = None  # a hold'em range, or cards that the holding includes
    chance: str | None = None  # The seat had the chance to do this, which is one of RATES.
    took: str | None = None  # The seat did it.
    showdown: bool | None = None  # The seat reached one, or did not.
    all_in: bool | None = None  # The seat's result differs from its all-in EV, or does not.
    seated: bool | None = None  # If true, hands that the player or the hero only watched are left out.
    tournament: bool | None = None  # The hand is from a tournament, or from a cash game.
    start: int | None = None  # These two bound a sitting, in seconds since 1970.
    end: int | None = None


def named_filters(db: Engine, **given: Any) -> Filters:
    """Take filters as a person types them, with players by name and any letter case. A ValueError names a wrong one."""
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() & {"site", "stake", "money", "tag", "player", "opponent", "cards", *_FIXED}:
        if not isinstance(given[name], str):
            raise ValueError(f"{name} takes text, not {given[name]!r}")
    for name in given.keys() & {"min_pot", "max_pot", "min_stack", "max_stack", "table_size"}:
        if not isinstance(given[name], Number):
            raise ValueError(f"{name} takes a number, not {given[name]!r}")
    for name in given.keys() & {"showdown", "all_in", "seated", "tournament"}:
        if given[name] not in (True, False):
            raise ValueError(f"{name} takes True or False, not {given[name]!r}")
    for name in given.keys() & {"site", "stake", "money", "tag", *_FIXED}:
        with db.connect() as connection:
            table = tags if name == "tag" else kinds
            known = _FIXED.get(name) or connection.scalars(select(table.c[name]).distinct()).all()
        spelled = {caseless(value): value for value in known}
        if given[name] not in known and caseless(given[name]) not in spelled:
            listed = ", ".join(sorted(filter(None, known))) or "none"
            raise ValueError(f"no hand has the {name.replace('_', ' ')} {given[name]!r}; there are: {listed}")
        given[name] = given[name] if given[name] in known else spelled[caseless(given[name])]
    for name in given.keys() & {"player", "opponent"}:
        given[name] = find_player(db, given[name], given.get("site"))
    for name in given.keys() & {"since", "until"}:
        try:
            given[name] = date.fromisoformat(str(given[name]))
        except ValueError:
            raise ValueError(f"{name} takes a day such as 2025-03-02, not {given[name]!r}") from None
    filters = Filters(**given)
    holding(filters.cards)
    return filters


def holding(text: str | None) -> int | Array | None:
    """Read the filter on cards as a mask of cards to hold or as the combos that pass, or raise a ValueError."""
    if not text or not text.strip():
        return None
    with suppress(cards.CardError):
        if "," not in text:
            return card_mask(cards.parse(text))
    return parse_range(text) > 0


@dataclass(frozen=True, slots=True)
class Choices:
    """The values that the filters can take in a database."""

    sites: list[str]
    games: list[str]
    stakes: list[str]
    table_sizes: list[int]
    tags: list[str]
    players: dict[int, str]  # They are in order of name, and each name has its site where that is needed.
    heroes: list[int]
    first_day: date | None
    last_day: date | None
    tournaments: list[bool]
    positions: tuple[str, ...]
    pot_types: tuple[str, ...] = POT_TYPES


def choices(db: Engine) -> Choices:
    with db.connect() as connection:
        tables = Tables(connection)
        blinds = tables.rows(f"SELECT kind, min(big_blind) FROM {tables.hands} GROUP BY kind ORDER BY kind")
        least = {tables.kinds[kind]: blind for kind, blind in blinds}
        rows = sorted(least, key=lambda kind: (kind.game, least[kind], kind.stake))
        named = connection.execute(select(players.c.id, players.c.name, players.c.site, players.c.pool)).all()
        dated = hands.c.played_at > ""
        days = [connection.scalar(select(end(hands.c.played_at)).where(dated)) for end in (func.min, func.max)]
        heroes = hero_ids(connection)
        used_tags = connection.scalars(select(tags.c.tag).distinct().order_by(tags.c.tag)).all()
    sites = sorted({row.site for row in rows})
    fullest = max((row.table_size for row in rows), default=2)
    seated = {name for players in range(2, fullest + 1) for name in seat_positions(players, big_blind=0)} | {"SB"}
    first_day, last_day = (date.fromisoformat(day[:10]) if day else None for day in days)
    return Choices(
        sites=sites,
        games=sorted({row.game for row in rows}),
        stakes=list(dict.fromkeys(row.stake for row in rows)),
        table_sizes=sorted({row.table_size for row in rows}),
        tags=list(used_tags),
        players={
            player: "Pool: " * pool + (f"{name} ({site})" if site and len(sites) > 1 else name)
            for player, name, site, pool in sorted(named, key=lambda row: (row[1].casefold(), row[2], row[0]))
        },
        heroes=heroes,
        first_day=first_day,
        last_day=last_day,
        tournaments=sorted({row.tournament for row in rows}),
        positions=tuple(name for name in POSITIONS if name in seated),
    )


def kind_of_game(kind: Any) -> str:
    """Name a row of `kinds` as players keep their figures apart."""
    return f"{kind.betting} {game_name(kind.game)} {'tournaments' if kind.tournament else 'cash games'}"


def blend_notice(db: Engine, filters: Filters) -> str:
    """Say so if both cash and tournament hands pass."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        if len({kind.tournament for kind in selection.tables.kinds.values()}) < 2:
            return ""
        counting = f"SELECT event <> 0, count(*) FROM {selection.tables.hands} WHERE {selection.hands} GROUP BY 1"
        found = dict(selection.tables.rows(counting))
    return f"These figures blend {found[False]:,} cash and {found[True]:,} tournament hands." if len(found) > 1 else ""


class Subject(NamedTuple):
    id: int
    name: str
    site: str
    pool: bool
    simulated: bool


def subjects(db: Engine, player: int | None, site: str | None = None) -> list[Subject]:
    """List the names that a report is about: the player's, or else the hero's, with those linked to them."""
    with db.connect() as connection:
        theirs = players.c.id.in_(_focus(connection, Filters(player=player, site=site)))
        query = select(*(players.c[name] for name in Subject._fields)).where(theirs)
        return [Subject(*row) for row in connection.execute(query.order_by(players.c.name, players.c.id))]


class Selection:
    """What passes some filters, as conditions on the rows of `Tables`, or as tables."""

    def __init__(self, connection: Connection, filters: Filters) -> None:
        self.connection, self.filters, self.tables = connection, filters, Tables(connection)

    @cached_property
    def focus(self) -> list[int]:
        return _focus(self.connection, self.filters)

    @cached_property
    def seats(self) -> str:
        """These seats pass, whoever sits in them."""
        return every(self._by_origin, self._by_pot, self._by_seat)

    @cached_property
    def theirs(self) -> str:
        """This table has the seats that pass and are the player's, or else the hero's. A person has one in a hand."""
        return f"(FROM {self.tables.seats_of(self.focus)} WHERE {every(self.seats, self._once([self.focus]))})"

    @cached_property
    def anyones(self) -> str:
        """This table has all the seats that pass."""
        return f"(FROM {self.tables.seats} WHERE {self.seats})"

    @cached_property
    def each_person(self) -> str:
        """These seats pass, with one in a hand for each group of linked names."""
        return every(self.seats, self._once(linked_groups(self.connection)))

    @cached_property
    def hands(self) -> str:
        """These hands pass. With neither a player nor a hero, any one seat may pass the filters on the seat."""
        if self.filters.player is None and self._by_seat == "true" and not self.filters.seated:
            return self.seats
        return hands_with(self.theirs if self.focus else self.anyones)

    @cached_property
    def steps(self) -> str:
        """These decisions were made from a seat that passes, whoever sat in it."""
        rest = every(self._by_pot, self._by_seat)
        seated = rest if rest == "true" else f"{PLACE} IN (SELECT {PLACE} FROM {self.tables.seats} WHERE {rest})"
        return every(self._by_origin, seated)

    def seats_of(self, person: list[int]) -> str:
        """These seats or steps are of one person, who is given as their names."""
        return every(among("player", person), self._once([person]))

    def draw(self, seats: str, limit: int, *conditions: str) -> list[tuple[int, int, int]]:
        """List a table's seats by ref, seat and player. Past the limit, the sample is the same in any database."""
        chosen = f"SELECT ref, seat, player FROM {seats} WHERE {every(*conditions)}"
        return self.tables.rows(f"{chosen} ORDER BY lot, seat LIMIT {limit:d}")

    def _once(self, people: list[list[int]]) -> str:
        twice = [16 * ref + seat for ref, seat in second_seats(self.tables, people)]
        return f"NOT ({among(PLACE, twice)})" if twice else "true"

    @cached_property
    def _by_origin(self) -> str:
        """These conditions hold for a row of any table."""
        filters = self.filters
        wanted = {name: value for name in _OF_KIND if (value := getattr(filters, name)) is not None}
        first = _midnight(filters.since) if filters.since else NO_TIME + 1 if filters.until else None
        last = _midnight(filters.until) + DAY - 1 if filters.until else None
        passes = [
            self.tables.whose_kind(lambda kind: all(getattr(kind, name) == wanted[name] for name in wanted)),
            *(f"time >= {int(time)}" for time in (first, filters.start) if time is not None),
            *(f"time <= {int(time)}" for time in (last, filters.end) if time is not None),
        ]
        if filters.opponent is not None:
            passes.append(hands_with(self.tables.seats_of(self.connection.scalars(names_of(filters.opponent)).all())))
        if filters.tag is not None:
            tagged = select(hands.c.ref).join(tags, tags.c.hand_id == hands.c.id).where(tags.c.tag == filters.tag)
            passes.append(among("ref", self.connection.scalars(tagged)))
        return every(*passes)

    @cached_property
    def _by_pot(self) -> str:
        filters = self.filters
        pot_type = "true" if filters.pot_type is None else f"pot_type = {POT_TYPES.index(filters.pot_type)}"
        return every(pot_type, _between("pot_bb", filters.min_pot, filters.max_pot))

    @cached_property
    def _by_seat(self) -> str:
        filters = self.filters
        passes = [_between("stack_bb", filters.min_stack, filters.max_stack, "FLOAT")]
        if filters.position is not None:
            passes.append(f"position = {POSITIONS.index(filters.position)}")
        for name, rate in (("chances", filters.chance), ("taken", filters.took)):
            if rate is not None:
                passes.append(f"{name} & {BITS[rate]} <> 0")
        if filters.showdown is not None:
            passes.append("showdown" if filters.showdown else "NOT showdown")
        if filters.all_in is not None:
            passes.append("luck <> 0" if filters.all_in else "luck = 0")
        if isinstance(held := holding(filters.cards), int):
            passes.append(f"held & {held} = {held}")
        elif held is not None:
            passes.append(among("combo", np.flatnonzero(held).tolist()))
        return every(*passes)


def hands_with(seats: str) -> str:
    """Give the condition that a row's hand has one of a table's seats."""
    return f"ref IN (SELECT ref FROM {seats})"


def passing(connection: Connection, filters: Filters) -> Iterator[Conditions]:
    """Go through the hands that pass, by id. Each page is conditions for a query on the database's `hands`."""
    if filters == Filters():
        yield []
        return
    selection = Selection(connection, filters)
    query = f"SELECT ref FROM {selection.tables.hands} WHERE {selection.hands} ORDER BY id"
    for page in selection.tables.batches(query, _PAGE):
        yield [hands.c.ref.in_([ref for (ref,) in page])]


def _focus(connection: Connection, filters: Filters) -> list[int]:
    """Say whose seat the filters are about. The list is empty if there is neither a player nor a hero."""
    if filters.player is None:
        return hero_ids(connection, filters.site)
    return list(connection.scalars(names_of(filters.player)))


def _between(column: str, least: float | None, most: float | None, kind: str = "DOUBLE") -> str:
    ends = [(sign, float(end)) for sign, end in ((">=", least), ("<=", most)) if end is not None]
    if any(isnan(end) for _, end in ends):
        return "false"
    return every(*(f"{column} {sign} '{min(max(end, -1e30), 1e30)!r}'::{kind}" for sign, end in ends))


def _midnight(day: date) -> int:
    return (day - date(1970, 1, 1)).days * DAY
