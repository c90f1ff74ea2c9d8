"""One set of filters for every report, page and command."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeAlias

import numpy as np
from sqlalchemy import ColumnElement, Connection, Engine, func, select

from theread.equity.combos import card_mask
from theread.equity.notation import parse_range
from theread.poker import cards
from theread.poker.games import GAMES, STUD_AND_DRAW
from theread.poker.money import UNLIMITED
from theread.poker.positions import POSITIONS
from theread.poker.statistics import POT_TYPES, RATES
from theread.reports.people import find_player, hero_ids, names_of
from theread.store.ledger import Array, Ledger
from theread.store.schema import hands, kinds, players, tags

Conditions: TypeAlias = list[ColumnElement[bool]]
_FIXED = {
    "game": (*GAMES, *STUD_AND_DRAW),
    "position": POSITIONS,
    "pot_type": POT_TYPES,
    "chance": RATES,
    "took": RATES,
}


@dataclass(frozen=True, slots=True)
class Filters:
    """None lets everything through. Those from `position` on are about the seat of `player`, or else of the hero."""

    player: int | None = None  # an id from the table of players
    opponent: int | None = None  # dealt into the same hand
    site: str | None = None
    game: str | None = None  # a key of GAMES or STUD_AND_DRAW
    stake: str | None = None
    money: str | None = None  # a currency's code, or a site's chips
    since: date | None = None  # in UTC, both days included; hands without a date never pass
    until: date | None = None
    table_size: int | None = None
    pot_type: str | None = None
    min_pot: float | None = None  # in big blinds, as the stacks are
    max_pot: float | None = None
    tag: str | None = None
    position: str | None = None
    min_stack: float | None = None
    max_stack: float | None = None
    cards: str | None = None  # a hold'em range, or cards that the holding includes
    chance: str | None = None  # one of RATES: the seat had the chance to do this
    took: str | None = None  # the seat did it
    showdown: bool | None = None  # the seat reached one, or did not
    all_in: bool | None = None  # the seat's result differs from its all-in EV, or does not
    seated: bool | None = None  # True: there is such a seat, so hands that the hero only watched are left out


@dataclass(frozen=True, slots=True)
class Choices:
    """The values that a database holds."""

    sites: list[str]
    games: list[str]
    stakes: list[str]
    table_sizes: list[int]
    tags: list[str]
    players: dict[int, str]  # id to name, with the site where that is needed; in order of name
    heroes: list[int]
    first_day: date | None
    last_day: date | None
    positions: tuple[str, ...] = POSITIONS
    pot_types: tuple[str, ...] = POT_TYPES


def choices(db: Engine) -> Choices:
    with db.connect() as connection:
        ledger = Ledger(connection)
        blinds = np.full(len(ledger.kinds), UNLIMITED)
        np.minimum.at(blinds, ledger.kind_of, ledger["big_blind"])
        live = [(kind, blind) for kind, blind in zip(ledger.kinds, blinds.tolist(), strict=True) if blind < UNLIMITED]
        rows = [kind for kind, _ in sorted(live, key=lambda pair: (pair[0].game, pair[1], pair[0].stake))]
        named = connection.execute(select(players.c.id, players.c.name, players.c.site, players.c.pool)).all()
        dated = hands.c.played_at > ""
        days = [connection.scalar(select(end(hands.c.played_at)).where(dated)) for end in (func.min, func.max)]
        heroes = hero_ids(connection)
        used_tags = connection.scalars(select(tags.c.tag).distinct().order_by(tags.c.tag)).all()
    sites = sorted({row.site for row in rows})
    first_day, last_day = (date.fromisoformat(day[:10]) if day else None for day in days)
    return Choices(
        sites=sites,
        games=sorted({row.game for row in rows}),
        stakes=list(dict.fromkeys(row.stake for row in rows)),
        table_sizes=sorted({row.table_size for row in rows}),
        tags=list(used_tags),
        players={
            player: "Pool: " * pool + (f"{name} ({site})" if site and len(sites) > 1 else name)
            for player, name, site, pool in sorted(named, key=lambda row: (row.name.casefold(), row.site, row.id))
        },
        heroes=heroes,
        first_day=first_day,
        last_day=last_day,
    )


def named_filters(db: Engine, **given: Any) -> Filters:
    """Filters as a person types them: players by name, the rest in any letter case. A ValueError names a wrong one."""
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() & {"site", "stake", "money", "tag", *_FIXED}:
        with db.connect() as connection:
            known = (
                _FIXED.get(name)
                or connection.scalars(select((tags if name == "tag" else kinds).c[name]).distinct()).all()
            )
        spelled = {value.casefold(): value for value in known}
        if given[name] not in known and given[name].casefold() not in spelled:
            listed = ", ".join(sorted(filter(None, known))) or "none"
            raise ValueError(f"no hand has the {name.replace('_', ' ')} {given[name]!r}; there are: {listed}")
        given[name] = given[name] if given[name] in known else spelled[given[name].casefold()]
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


def focus(connection: Connection, filters: Filters) -> list[int]:
    """Whose seat the filters are about; empty if there is neither a player nor a hero."""
    return (
        hero_ids(connection, filters.site)
        if filters.player is None
        else list(connection.scalars(names_of(filters.player)))
    )


def holding(text: str | None) -> int | Array | None:
    """The filter on cards: a mask of cards to hold, or which combos pass. A ValueError names what is not understood."""
    if not text or not text.strip():
        return None
    with suppress(cards.CardError):
        if "," not in text:
            return card_mask(cards.parse(text))
    return parse_range(text) > 0
