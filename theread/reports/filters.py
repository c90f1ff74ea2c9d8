"""One set of filters for every report, page and command."""

from dataclasses import dataclass
from datetime import date
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, Connection, Engine, FromClause, and_, func, select

from theread.poker import cards
from theread.poker.games import GAMES, STUD_AND_DRAW
from theread.poker.positions import POSITIONS
from theread.poker.statistics import POT_TYPES
from theread.reports.people import find_player, hero_ids
from theread.store.schema import hands, players, seats

Conditions: TypeAlias = list[ColumnElement[bool]]
_FIXED = {"game": (*GAMES, *STUD_AND_DRAW), "position": POSITIONS, "pot_type": POT_TYPES}


@dataclass(frozen=True, slots=True)
class Filters:
    """None lets everything through. Position, stack and cards are those of `player`, or else of the hero."""

    player: int | None = None  # an id from the table of players
    opponent: int | None = None  # dealt into the same hand
    site: str | None = None
    game: str | None = None  # a key of GAMES or STUD_AND_DRAW
    stake: str | None = None
    since: date | None = None  # in UTC, both days included; hands without a date never pass
    until: date | None = None
    table_size: int | None = None
    pot_type: str | None = None
    min_pot: float | None = None  # in big blinds, as the stacks are
    max_pot: float | None = None
    position: str | None = None
    min_stack: float | None = None
    max_stack: float | None = None
    cards: str | None = None  # a hold'em range, or cards that the holding includes


@dataclass(frozen=True, slots=True)
class Choices:
    """The values that a database holds."""

    sites: list[str]
    games: list[str]
    stakes: list[str]
    table_sizes: list[int]
    players: dict[int, str]  # id to name, with the site where that is needed; in order of name
    heroes: list[int]
    first_day: date | None
    last_day: date | None
    positions: tuple[str, ...] = POSITIONS
    pot_types: tuple[str, ...] = POT_TYPES


def choices(db: Engine) -> Choices:
    with db.connect() as connection:
        kinds = select(hands.c.site, hands.c.game, hands.c.stake, hands.c.table_size, func.min(hands.c.big_blind))
        rows = connection.execute(kinds.group_by(hands.c.site, hands.c.game, hands.c.stake, hands.c.table_size)).all()
        named = connection.execute(select(players.c.id, players.c.name, players.c.site)).all()
        days = [
            connection.scalar(select(end(hands.c.played_at)).where(hands.c.played_at > ""))
            for end in (func.min, func.max)
        ]
        heroes = hero_ids(connection)
    sites = sorted({row.site for row in rows})
    first_day, last_day = (date.fromisoformat(day[:10]) if day else None for day in days)
    return Choices(
        sites=sites,
        games=sorted({row.game for row in rows}),
        stakes=list(dict.fromkeys(row.stake for row in sorted(rows, key=lambda row: (row.game, row[4], row.stake)))),
        table_sizes=sorted({row.table_size for row in rows}),
        players={
            player: f"{name} ({site})" if site and len(sites) > 1 else name
            for player, name, site in sorted(named, key=lambda row: (row.name.casefold(), row.site, row.id))
        },
        heroes=heroes,
        first_day=first_day,
        last_day=last_day,
    )


def named_filters(db: Engine, **given: Any) -> Filters:
    """Filters as a person types them: players by name, the rest in any letter case. A ValueError names a wrong one."""
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() & {"site", "game", "stake", "position", "pot_type"}:
        with db.connect() as connection:
            known = _FIXED.get(name) or connection.scalars(select(hands.c[name]).distinct()).all()
        spelled = {value.casefold(): value for value in known}
        if given[name] not in known and given[name].casefold() not in spelled:
            listed = ", ".join(sorted(filter(None, known))) or "none"
            raise ValueError(f"no hand has the {name.replace('_', ' ')} {given[name]!r}; there are: {listed}")
        given[name] = given[name] if given[name] in known else spelled[given[name].casefold()]
    for name in given.keys() & {"player", "opponent"}:
        given[name] = find_player(db, given[name], given.get("site"))
    filters = Filters(**given)
    seat_conditions(filters)
    return filters


def focus(connection: Connection, filters: Filters) -> list[int]:
    """Whose seat the filters are about; empty if there is neither a player nor a hero."""
    return hero_ids(connection, filters.site) if filters.player is None else [filters.player]


def hand_conditions(filters: Filters) -> Conditions:
    """On `hands`."""
    conditions = _equal(hands, filters, "site", "game", "stake", "table_size", "pot_type")
    conditions += _between(hands.c.pot_bb, filters.min_pot, filters.max_pot)
    if filters.since or filters.until:
        conditions += _between(hands.c.played_at, f"{filters.since or date.min}", f"{filters.until or date.max}T24")
    if filters.opponent is not None:
        theirs = seats.alias()
        conditions.append(hands.c.ref.in_(select(theirs.c.hand_ref).where(theirs.c.player_id == filters.opponent)))
    return conditions


def seat_conditions(filters: Filters) -> Conditions:
    """On `seats`, whoever sits there. A ValueError names cards that are not understood."""
    conditions = _equal(seats, filters, "position") + _between(seats.c.stack_bb, filters.min_stack, filters.max_stack)
    if filters.cards and filters.cards.strip():
        conditions.append(_holding(filters.cards))
    return conditions


def _equal(table: FromClause, filters: Filters, *names: str) -> Conditions:
    return [table.c[name] == value for name in names if (value := getattr(filters, name)) is not None]


def _between(column: ColumnElement[Any], least: object, most: object) -> Conditions:
    return ([] if least is None else [column >= least]) + ([] if most is None else [column <= most])


def _holding(text: str) -> ColumnElement[bool]:
    from theread.equity.combos import COMBO_NAMES
    from theread.equity.notation import parse_range

    try:
        named = [] if "," in text else cards.split(cards.spell(cards.parse(text)))
    except cards.CardError:
        named = []
    if named:
        return and_(*(seats.c.cards.contains(card) for card in named))
    return seats.c.cards.in_([name for name, weight in zip(COMBO_NAMES, parse_range(text), strict=True) if weight])
