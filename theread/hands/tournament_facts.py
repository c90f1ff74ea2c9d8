"""The facts about tournaments: the summaries that imports supply, what each hand says, and what the user has entered.

The log keeps texts, and they are read here, so a mended reader needs only a new version of the facts.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection, delete, exists, func, select, tuple_, update

from theread.hands.past_imports import subject_of
from theread.importers.entries import Entry, LineError, Refusal
from theread.importers.tournaments import in_hands, summaries
from theread.poker.identity import digest
from theread.store import events, log, schema
from theread.store.events import Event, to_json
from theread.store.log import Stored
from theread.store.rows import Row, batched, insert_rows
from theread.store.schema import (
    bot_decisions,
    bot_hands,
    grades,
    hands,
    imports,
    prize_structures,
    summary_supplies,
    supplies,
    tournament_entries,
    tournament_hands,
    valued_seats,
)

Key: TypeAlias = tuple[str, str]  # a site, and its number for the tournament
_MOST_TEXT = 2**21  # An event takes summaries until it has this many characters.
_ROWS = 400  # to a query, which keeps within every database's limit on parameters


class Summary(NamedTuple):
    """One summary, ready to store."""

    file: str
    key: str  # This digest of what it says is the same however the file was saved.
    text: str


def summary_of(entry: Entry) -> Summary | Refusal:
    try:
        return Summary(entry.file, digest(summaries.read(entry.text).as_json()), entry.text)
    except LineError as error:
        return Refusal(entry.file, entry.line + error.offset, str(error))


def supplying(connection: Connection, import_id: int, found: Sequence[Summary], at: int) -> tuple[list[Event], int]:
    """Give the events by which an import supplies these summaries, and how many of them no import supplied before."""
    texts = {summary.key: summary.text for summary in found}
    stored, live = (
        {key for keys in batched(texts, _ROWS) for key in connection.scalars(select(column).where(column.in_(keys)))}
        for column in (schema.summaries.c.key, summary_supplies.c.key)
    )
    groups, size = [list[str]()], 0
    for key, text in texts.items():
        if size > _MOST_TEXT:
            groups, size = [*groups, []], 0
        groups[-1].append(key)
        size += len(text)
    new = []
    for place, keys in enumerate(filter(None, groups)):
        unstored = {key: texts[key] for key in keys if key not in stored}
        said = {"import_id": import_id, "keys": keys, "texts": unstored, "new": len(set(keys) - live)}
        checked = f"summaries {place} at {at} {digest(to_json(unstored))}"
        new.append(Event.of(events.SUMMARIES_SUPPLIED, subject_of(import_id), checked, **said))
    return new, len(texts.keys() - live)


def apply(connection: Connection, event: Stored) -> set[Key]:
    """Apply an event as far as it is about tournaments, and return those that it changes."""
    said, table = event.payload, schema.summaries
    match event.name:
        case events.SUMMARIES_SUPPLIED:
            insert_rows(connection, table, list(_summary_rows(said["texts"])), skip_known=True)
            changed = _of_summaries(connection, said["keys"])
            rows = [(key, said["import_id"]) for key in said["keys"]]
            insert_rows(connection, summary_supplies, rows, skip_known=True)
            own = update(imports).where(imports.c.id == said["import_id"])
            connection.execute(own.values(summaries=imports.c.summaries + said["new"]))
            return changed
        case events.IMPORT_WITHDRAWN:
            theirs = summary_supplies.c.import_id == said["import_id"]
            keys = connection.scalars(select(summary_supplies.c.key).where(theirs)).all()
            connection.execute(delete(summary_supplies).where(theirs))
            return _of_summaries(connection, keys)
        case events.TOURNAMENT_ENTERED:
            site, number = said["site"], said["number"]
            connection.execute(delete(tournament_entries).filter_by(site=site, number=number))
            insert_rows(connection, tournament_entries, [(site, number, to_json(said["said"]))] * bool(said["said"]))
            return {(site, number)}
        case events.STRUCTURE_SAVED:
            connection.execute(delete(prize_structures).filter_by(name=said["name"]))
            insert_rows(connection, prize_structures, [(said["name"], said["prizes"])] * bool(said["prizes"]))
    return set()


def _summary_rows(texts: dict[str, str]) -> Iterator[Row]:
    for key, text in texts.items():
        with suppress(LineError):  # A later reader may refuse what an earlier one took.
            report = summaries.read(text)
            yield key, report.site, report.number, report.as_json()


def _of_summaries(connection: Connection, keys: Iterable[str]) -> set[Key]:
    """Find the tournaments of those of these summaries that no import supplies."""
    table = schema.summaries
    query = select(table.c.site, table.c.number).where(~exists().where(summary_supplies.c.key == table.c.key))
    return {
        (site, number)
        for some in batched(keys, _ROWS)
        for site, number in connection.execute(query.where(table.c.key.in_(some)))
    }


def supplied_by(connection: Connection, import_id: int) -> tuple[int, int]:
    """Count the summaries that only this import supplies, and those that another supplies too."""
    own = summary_supplies.c
    theirs = select(own.key).where(own.import_id == import_id)
    sources = connection.scalars(select(func.count()).where(own.key.in_(theirs)).group_by(own.key)).all()
    return sources.count(1), len(sources) - sources.count(1)


def of_hands(connection: Connection, refs: Collection[int]) -> set[Key]:
    query = select(*tournament_hands.c["site", "number"]).where(tournament_hands.c.hand_ref.in_(refs)).distinct()
    return {(site, number) for site, number in connection.execute(query)} if refs else set()


def add_hands(connection: Connection, refs: Collection[int]) -> set[Key]:
    """Write the rows of those of these hands that were played in tournaments, and return the tournaments."""
    rows = hand_rows(connection, refs)
    insert_rows(connection, tournament_hands, rows)
    return {(site, number) for _, site, number, *_ in rows}


def hand_rows(connection: Connection, refs: Collection[int]) -> list[Row]:
    """Of a hand's copies, the one that says most is taken."""
    query = select(supplies.c.hand_ref, *schema.events.c["version", "payload", "source"]).select_from(hands)
    query = query.join(supplies, supplies.c.hand_ref == hands.c.ref)
    query = query.join(schema.events, schema.events.c.seq == supplies.c.copy)
    copies: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for ref, version, payload, source in connection.execute(query.where(hands.c.ref.in_(refs), hands.c.tournament)):
        copies[ref].append((events.upcast(events.HAND_RECORDED, version, payload), source or ""))
    rows = []
    for ref, own in sorted(copies.items()):
        hand, readings = log.merged({payload for payload, _ in own}), []
        for _, source in own:
            terms, turn, heads = in_hands.read(hand, source)
            readings.append((terms, turn.as_json() if turn else "", json.dumps(heads) if heads else ""))
        fullest = max(readings, key=lambda texts: (sum(map(len, texts)), texts))
        stacks = [seat.stack for seat in hand.seats]
        chips = None if None in stacks else sum(filter(None, stacks))
        out = [
            place
            for place, seat in enumerate(hand.seats)
            if seat.stack is not None and seat.net is not None and seat.stack + seat.net <= 0
        ]
        rows.append((ref, hand.site, hand.tournament, chips, sum(1 << place for place in out), *fullest))
    return rows


def drop_grades(connection: Connection, changed: Collection[Key]) -> None:
    """A grade rests on the prizes and on who is left, which any news of the tournament may change."""
    marks = (select(table.c.hand_ref).limit(1) for table in (valued_seats, bot_hands))
    if changed and any(connection.scalar(query) is not None for query in marks):
        for some in batched(sorted(changed), _ROWS):
            theirs = select(tournament_hands.c.hand_ref).where(
                tournament_hands.c.number.in_([number for _, number in some]),
                tuple_(*tournament_hands.c["site", "number"]).in_(some),
            )
            for table in (grades, valued_seats, bot_decisions, bot_hands):
                connection.execute(delete(table).where(table.c.hand_ref.in_(theirs)))
