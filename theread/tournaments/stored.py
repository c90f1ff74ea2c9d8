"""Finding the stored tournaments, and whose results they are."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Engine, func, select

from theread.hands.filters import Filters, named_filters, passing
from theread.hands.people import UnknownPlayerError, find_player, hero_ids, names_of
from theread.hands.tournament_facts import Key
from theread.importers.spelling import site_name
from theread.importers.tournaments.in_hands import Turn
from theread.importers.tournaments.report import Report, face_value
from theread.poker.games import GAMES, STUD_AND_DRAW
from theread.poker.identity import utc_time
from theread.poker.money import UNIT
from theread.store import log
from theread.store.rows import caseless, storable
from theread.store.schema import (
    hands,
    players,
    seats,
    summaries,
    summary_supplies,
    tournament_entries,
    tournament_hands,
)
from theread.tournaments.tournament import KINDS, Dealt, Seen, Sources, Tournament, merged

# With the plain column, a planner may walk every cash hand and look each one up here.
_REF = tournament_hands.c.hand_ref + 0
GROUPED = tournament_hands.join(hands, hands.c.ref == _REF)
IN_ORDER = (hands.c.played_at, func.length(hands.c.number), hands.c.number)
_OWN = {"entries", "rebuys", "place", "prize", "bounties", "ticket"}  # What else is entered holds for every player.
_report = lru_cache(maxsize=1024)(Report.from_json)  # Nothing changes a report once it is read.


class Whose(NamedTuple):
    """By default the results are of whoever each file was written for."""

    ids: frozenset[int] = frozenset()
    names: frozenset[tuple[str, str]] = frozenset()  # Each has its site, or "" for any.
    only: bool = False  # Other players' files and tournaments are left out.
    hero: bool = True  # What the user has entered counts, and so does a summary that names nobody.

    @property
    def sits(self) -> ColumnElement[bool]:
        named = seats.c.player_id.in_(self.ids)
        return named if self.only else named | seats.c.hero

    def is_named(self, site: str, name: str) -> bool:
        return (site, name) in self.names or ("", name) in self.names


@dataclass(frozen=True, slots=True)
class Choice:
    """The filters on tournaments. None lets everything through, and what is unknown passes no filter."""

    player: str | None = None
    site: str | None = None
    money: str | None = None
    kind: str | None = None
    game: str | None = None
    table_size: int | None = None
    since: date | None = None
    until: date | None = None
    min_buy_in: float | None = None
    max_buy_in: float | None = None
    of_hands: tuple[tuple[str, Any], ...] = ()  # One of its hands passes these, as `named_filters` takes them.

    def passes(self, event: Tournament) -> bool:
        day = event.started_at[:10]
        price = None if event.buy_in is None else event.buy_in / UNIT
        for name in ("site", "money", "kind", "game"):
            if (wanted := getattr(self, name)) is not None and caseless(wanted) != caseless(getattr(event, name)):
                return False
        return (
            self.table_size in (None, event.table_size)
            and (self.since is None or day >= self.since.isoformat())
            and (self.until is None or "" < day <= self.until.isoformat())
            and (self.min_buy_in is None or (price is not None and price >= self.min_buy_in))
            and (self.max_buy_in is None or (price is not None and price <= self.max_buy_in))
        )


def named_choice(**given: Any) -> Choice:
    """Take the filters as a person types them. A ValueError names a wrong one."""
    given = {name: value for name, value in given.items() if value is not None}
    own = [name for name in Choice.__dataclass_fields__ if name != "of_hands"]
    of_hands = {name: given.pop(name) for name in Filters.__dataclass_fields__ if name in given and name not in own}
    if of_hands.get("tournament") is True:  # So is one that has only a summary.
        del of_hands["tournament"]
    for name, value in given.items():
        if name not in own:
            raise ValueError(f"tournaments have no filter {name}; there are those of hands, and {', '.join(own)}")
        if name in ("since", "until"):
            try:
                given[name] = date.fromisoformat(str(value))
            except ValueError:
                raise ValueError(f"{name} takes a day such as 2025-03-02, not {value!r}") from None
        elif isinstance(value, str) != (is_text := name not in ("table_size", "min_buy_in", "max_buy_in")):
            raise ValueError(f"{name} takes {'text' if is_text else 'a number'}, not {value!r}")
    for name, known in (("kind", KINDS), ("game", (*GAMES, *STUD_AND_DRAW))):
        if name in given and given[name].lower() not in known:
            raise ValueError(f"there is no {name} {given[name]!r}; there are: {', '.join(known)}")
    if "site" in given:
        given["site"] = site_name(given["site"])
    return Choice(**given, of_hands=tuple(of_hands.items()))


def tournaments(db: Engine, choice: Choice | None = None) -> list[Tournament]:
    """List those that pass, the oldest first."""
    choice = choice or Choice()
    try:
        player, unknown = None if choice.player is None else find_player(db, choice.player, choice.site), None
    except UnknownPlayerError as error:  # Summaries name players who sit in no stored hand.
        player, unknown = None, error
    with db.connect() as connection:
        who = Whose(names=frozenset({("", choice.player or "")}), only=True, hero=False) if unknown else None
        found = list(load(connection, who or whose(connection, player)))
    if unknown and not found:
        raise unknown
    if choice.of_hands:
        filters = replace(named_filters(db, **dict(choice.of_hands)), player=player)
        keys, query = set[Key](), select(*tournament_hands.c["site", "number"]).select_from(GROUPED).distinct()
        with db.connect() as connection:
            for page in passing(connection, filters):
                keys.update((site, number) for site, number in connection.execute(query.where(*page)))
        found = [event for event in found if (event.site, event.number) in keys]
    return sorted(filter(choice.passes, found), key=lambda event: (event.started_at, event.site, event.number))


def tournament(db: Engine, site: str, number: str) -> Tournament | None:
    """Find one, with the hero's result if the hero played in it."""
    key = storable(site), storable(number)
    with db.connect() as connection:
        return next(load(connection, whose(connection), key), None) or next(load(connection, Whose(), key), None)


def whose(connection: Connection, player: int | None = None) -> Whose:
    heroes = hero_ids(connection)
    ids = frozenset(heroes if player is None else connection.scalars(names_of(player)))
    names = connection.execute(select(players.c.site, players.c.name).where(players.c.id.in_(ids)))
    only = player is not None or bool(ids & log.named_heroes(connection))
    return Whose(ids, frozenset((site, name) for site, name in names), only, player is None or player in heroes)


def load(connection: Connection, who: Whose, key: Key | None = None) -> Iterator[Tournament]:
    """Merge every tournament, or the one with this key."""
    zones = log.site_zones(connection)
    for (site, number), sources in gather(connection, who, key).items():
        if sources.own or sources.last_at is not None or (sources.entered and who.hero) or not who.only:
            event = merged(site, number, sources)
            if event.local_time and (zone := log.zone_of(zones, site, 0)):
                event = replace(event, started_at=utc_time(event.started_at, zone), local_time=False)
            yield event


def gather(connection: Connection, who: Whose, key: Key | None = None) -> dict[Key, Sources]:
    def rows(table: sa.Table, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
        query = select(table.c.site, table.c.number, *columns)
        return query.where(table.c.site == key[0], table.c.number == key[1]) if key else query

    found: dict[Key, Sources] = defaultdict(Sources)
    live = rows(summaries, summaries.c.report).where(sa.exists().where(summary_supplies.c.key == summaries.c.key))
    for site, number, text in connection.execute(live):
        found[site, number].summaries.append(Report.from_json(text))
    own = tournament_hands.c
    alike = (own.terms, *hands.c["local_time", "game", "table_size", "simulated"])
    dealt = rows(tournament_hands, func.count(), func.min(hands.c.played_at), *alike).select_from(GROUPED)
    dealt = dealt.group_by(own.site, own.number, *alike)
    for site, number, count, at, terms, *rest in sorted(connection.execute(dealt)):
        found[site, number].dealt.append(Dealt(_report(terms), count, at, *rest))
    theirs = (seats.c.hand_ref == _REF) & who.sits
    seat = select(func.min(seats.c.seat)).where(theirs).scalar_subquery()
    turns = rows(tournament_hands, hands.c.played_at, own.turn, seat).select_from(GROUPED).where(own.turn != "")
    for site, number, at, turn, place in connection.execute(turns.order_by(*IN_ORDER)):
        found[site, number].turns.append(Seen(at, Turn.from_json(turn), place))
    busted = own.busted.bitwise_rshift(seats.c.seat).bitwise_and(1)
    ends = func.max(hands.c.played_at), func.max(sa.case((busted == 1, hands.c.played_at)))
    seated = rows(tournament_hands, func.min(players.c.name), func.sum(busted), *ends).select_from(GROUPED)
    seated = seated.join(seats, theirs).join(players, players.c.id == seats.c.player_id)
    for site, number, name, busts, at, busted_at in connection.execute(seated.group_by(own.site, own.number)):
        sources = found[site, number]
        sources.seated_as, sources.last_at, sources.stacks = name, at, busts + (busted_at != at)
    for site, number, said in connection.execute(rows(tournament_entries, tournament_entries.c.said)):
        entered = json.loads(said)
        found[site, number].entered = entered if who.hero else {name: entered[name] for name in entered.keys() - _OWN}
    for (site, _), sources in found.items():
        reports = [*sources.summaries, *(each.terms for each in sources.dealt)]
        sources.own = [told for report in reports if (told := _own_result(report, site, who, sources.seated_as))]
    return found


def _own_result(report: Report, site: str, who: Whose, seated_as: str) -> Report | None:
    for name, (place, prize, ticket, entries) in report.others.items():
        if name == seated_as or who.is_named(site, name):
            value = face_value(ticket, report.money)
            return Report(player=name, entries=entries, place=place, prize=prize, ticket=ticket, ticket_value=value)
    if report.place is None and report.prize is None:
        return None
    # A hero who was named on other sites only has said nothing about this one.
    unnamed = not (report.player and who.only and any(site == named for named, _ in who.names))
    return report if who.is_named(site, report.player) or (who.hero and unnamed) else None
