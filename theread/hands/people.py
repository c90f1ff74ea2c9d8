"""Who is who: the hero, linked names, and finding a player by name."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, CompoundSelect, Connection, Engine, Text, case, cast, func, literal, select, union

from theread.hands.facts import person_of
from theread.hands.tables import Tables, among, prepare
from theread.ranges.model import Player, players_of
from theread.store import log
from theread.store.errors import StoreError
from theread.store.rows import caseless, count, storable
from theread.store.schema import hands, links, players, seats

MOST_HEROES = 10_000  # At most this many of the players to whom files deal cards are considered.
_LISTED = 6  # A notice names so many players.
_full_name = case((players.c.site == "", players.c.name), else_=players.c.site + "/" + players.c.name)
_claimed = select(seats.c.seat).where(seats.c.hand_ref == hands.c.ref, seats.c.hero).exists()
_unclaimed = select(hands.c.ref).where(hands.c.unclaimed, ~_claimed)


class UnknownPlayerError(ValueError):
    """A name that means no player, or more than one."""


@dataclass(frozen=True, slots=True)
class WhoIsWho:
    heroes: dict[int, str]  # id to "Site/name"
    named: bool  # The user named the heroes, so they were not found from the dealt cards.
    groups: list[dict[int, str]]  # Each group of linked names begins with the one in use.
    unclaimed: int  # This many hands deal cards to "you", and it is still not known who that is.
    left_out: dict[int, str]  # The files deal cards to these too, but the named hero does not include them.
    shared_hands: int  # In so many hands, two names that count as one person sat together.

    @property
    def left_out_notice(self) -> str:
        first, rest = list(self.left_out.values())[:_LISTED], len(self.left_out) - _LISTED
        names = ", ".join(first) + f" and {rest:,} more" * (rest > 0)
        return names and f"Your files also deal cards to {names}, whose hands are left out of the hero's."

    @property
    def shared_notice(self) -> str:
        hands = f"{self.shared_hands:,} hand{'s' * (self.shared_hands != 1)}"
        said = f"Names that count as one person sat together in {hands}, where only one of their seats is counted."
        return said * bool(self.shared_hands)


def who_is_who(db: Engine) -> WhoIsWho:
    with db.connect() as connection:
        heroes, groups, named = hero_ids(connection), linked_groups(connection), log.named_heroes(connection)
        left_out = _left_out(connection, heroes) if named else []
        ids = {*heroes, *left_out, *(player for group in groups for player in group)}
        found = connection.execute(select(players.c.id, _full_name.label("name")).where(players.c.id.in_(ids)))
        names = {row.id: row.name for row in found}
        twice = second_seats(Tables(connection), [heroes, *(group for group in groups if group[0] not in heroes)])
        return WhoIsWho(
            heroes={hero: names[hero] for hero in heroes if hero in names},
            named=bool(named & names.keys()),
            groups=[{player: names[player] for player in group if player in names} for group in groups],
            unclaimed=count(connection, _unclaimed),
            left_out={player: names[player] for player in left_out},
            shared_hands=len({ref for ref, _ in twice}),
        )


def find_player(db: Engine, name: str, site: str | None = None) -> int:
    """Try the exact name, "Site/name" or "#id", then any letter case, and then the nickname before an " @ "."""
    typed = storable(name)
    query = select(players.c.id, _full_name, players.c.name).order_by(players.c.site, players.c.id)
    query = query if site is None else query.where(players.c.site == site)

    def matches(connection: Connection) -> Iterator[Sequence[Any]]:
        for exact in players.c.name == typed, (_full_name == typed) | ("#" + cast(players.c.id, Text) == typed):
            yield connection.execute(query.where(exact).limit(10)).all()
        wanted = caseless(typed)
        near = [row for row in connection.execute(query) if wanted in caseless(row[1])]
        yield [row for row in near if wanted in (caseless(row.name), caseless(row[1]))][:10]
        yield [row for row in near if caseless(row.name).startswith(f"{wanted} @ ")][:10]

    with db.connect() as connection:
        for found in matches(connection):
            if len({person_of(connection, row.id) for row in found}) == 1:
                return int(found[0].id)
            if found:
                listed = ", ".join(f"{full} (#{player})" for player, full, _ in found)
                raise UnknownPlayerError(f"{name!r} could be any of: {listed}")
    raise UnknownPlayerError(f"there is no player named {name!r}")


def is_pool(db: Engine, player: int | None) -> bool:
    """Say whether this stands for the anonymous seats of a stake, beside whom the others are only the hero."""
    with db.connect() as connection:
        return bool(connection.scalar(select(players.c.pool).where(players.c.id == player)))


def names_of(player: int) -> CompoundSelect[int]:
    """Select the ids of a player and of all the names linked to them."""
    own = literal(player, BigInteger)
    person = func.coalesce(
        select(links.c.person).where(links.c.player_id == own).correlate(None).scalar_subquery(), own
    )
    return union(select(person), select(links.c.player_id).where(links.c.person == person).correlate(None))


def linked_groups(connection: Connection) -> list[list[int]]:
    """Each group begins with the name in use."""
    groups: dict[int, list[int]] = {}
    for player, person in connection.execute(select(links).order_by(links.c.person, links.c.player_id)):
        groups.setdefault(person, [person]).append(player)
    return list(groups.values())


def hero_ids(connection: Connection, site: str | None = None) -> list[int]:
    """List the heroes with the names linked to them."""
    return sorted({name for hero in chosen_heroes(connection, site) for name in connection.scalars(names_of(hero))})


def prepare_reports(db: Engine) -> None:
    """Make the files that reports read, the hero's too, so that the next one need not wait for them."""
    prepare(db)
    with suppress(OSError, StoreError), db.connect() as connection:
        if (tables := Tables(connection)).is_large:
            tables.seats_of(hero_ids(connection))


def chosen_heroes(connection: Connection, site: str | None = None) -> list[int]:
    """List those whom the user named, or else those to whom the files deal cards."""
    named = connection.scalars(select(players.c.id).where(players.c.id.in_(log.named_heroes(connection)))).all()
    return list(named) or _dealt_to(connection, site)


def hands_together(connection: Connection, some: Collection[int], others: Collection[int]) -> int:
    """Count the hands in which one of some players sat with one of the others."""
    tables = Tables(connection)
    first, second = (f"SELECT ref FROM {tables.seats} WHERE {among('player', names)}" for names in (some, others))
    return int(tables.one(f"SELECT count(*) FROM ({first} INTERSECT {second})"))


def sat_together(tables: Tables, names: Collection[int]) -> set[tuple[int, int]]:
    """Find the pairs among these players who were ever dealt into one hand, each both ways round."""
    if len(names) < 2:
        return set()
    return set(
        tables.rows(f"""
            WITH theirs AS (SELECT ref, player FROM {tables.seats} WHERE {among("player", names)})
            SELECT DISTINCT a.player, b.player FROM theirs a JOIN theirs b USING (ref) WHERE a.player <> b.player
        """)
    )


def second_seats(tables: Tables, people: Iterable[Collection[int]]) -> list[tuple[int, int]]:
    """List by ref and seat those to leave out, so that a hand counts once for a person whose names sat in it together.

    Each person is given as their names. The seat that counts is that of the name to which the files deal cards most
    often, or else that of the name with the most hands.
    """
    person = {name: number for number, names in enumerate(people) if len(names) > 1 for name in names}

    def find() -> list[tuple[int, int]]:
        named = ", ".join(f"({name}, {number})" for name, number in person.items())
        return tables.rows(f"""
            WITH theirs AS (
                SELECT ref, seat, player, hero, person
                FROM {tables.seats_of(person)} JOIN (VALUES {named}) people(player, person) USING (player)
            ),
            shared AS (SELECT ref, person FROM theirs GROUP BY ALL HAVING count(*) > 1),
            names AS (SELECT player, count_if(hero) AS dealt, count(*) AS played FROM theirs GROUP BY ALL)
            SELECT ref, seat FROM theirs JOIN shared USING (ref, person) JOIN names USING (player)
            QUALIFY row_number() OVER (PARTITION BY ref, person ORDER BY dealt DESC, played DESC, player) > 1
        """)

    return tables.derived(("second seats", *person.items()), find) if person else []


def model_player(db: Engine, player_id: int) -> Player:
    """Describe a stored player to a range model, at the stake of their latest hand."""
    with db.connect() as connection:
        tables = Tables(connection)
        latest = f"SELECT ref, seat FROM {tables.seats_of([player_id])} ORDER BY time DESC, lot DESC, seat"
        for ref, seat in tables.derived(("latest", player_id), lambda: tables.rows(f"{latest} LIMIT 1")):
            return players_of(log.live_hands(connection, [ref])[ref])[int(seat)]
    raise ValueError("that player is not in the database")


def roster(db: Engine, unclaimed: bool = False) -> dict[int, str]:
    """Label everyone but the pools, or only those who sat in hands that nobody claims, the most hands first."""
    with db.connect() as connection:
        tables = Tables(connection)
        wanted = among("ref", connection.scalars(_unclaimed)) if unclaimed else "true"
        counts = dict(tables.rows(f"SELECT player, count(*) FROM {tables.seats} WHERE {wanted} GROUP BY player"))
        named = connection.execute(select(players.c.id, players.c.name, players.c.site).where(~players.c.pool))
        rows = sorted((-counts[player], name, player, site) for player, name, site in named if player in counts)
    return {
        player: f"{name} · {site + ' · ' if site else ''}{-fewer:,} hand{'s' * (fewer != -1)}"
        for fewer, name, player, site in rows
    }


def _dealt_to(connection: Connection, site: str | None) -> list[int]:
    tables = Tables(connection)
    return tables.derived(("heroes", site), lambda: _find_heroes(tables, site)).copy()


def _find_heroes(tables: Tables, site: str | None) -> list[int]:
    """Find, on each site, whoever the files were most often written for. A simulated hero never joins a real one.

    PokerNow gives one person many ids, so there each such player counts, unless they have played against another.
    """
    dealt = f"SELECT player FROM {tables.seats} WHERE hero GROUP BY player ORDER BY count(*) DESC, player"
    ranked = tables.derived("dealt to", lambda: tables.column(f"{dealt} LIMIT {MOST_HEROES}"))
    rows = {row.id: row for row in tables.connection.execute(select(players).where(players.c.id.in_(ranked)))}
    found: dict[tuple[str, bool], list[int]] = {}
    met = sat_together(tables, [player for player in ranked if rows[player].site == "PokerNow"])
    for row in map(rows.__getitem__, ranked):
        if site is None or row.site == site:
            others = found.setdefault((row.site, row.simulated), [])
            if not others or (row.site == "PokerNow" and not any((row.id, other) in met for other in others)):
                others.append(row.id)
    real = [hero for (_, simulated), heroes in found.items() if not simulated for hero in heroes]
    return real or [hero for heroes in found.values() for hero in heroes]


def _left_out(connection: Connection, heroes: list[int]) -> list[int]:
    """Find who would be a hero if none were named. One who has sat with the hero is plainly someone else."""
    kinds = select(players.c.simulated).where(players.c.id.in_(heroes))
    others = [player for player in _dealt_to(connection, None) if player not in heroes]
    alike = select(players.c.id).where(players.c.id.in_(others), players.c.simulated.in_(kinds.correlate(None)))
    alike_ids = set(connection.scalars(alike))
    met = sat_together(Tables(connection), [*alike_ids, *heroes] if alike_ids else [])
    return [player for player in others if player in alike_ids and not any((player, hero) in met for hero in heroes)]
