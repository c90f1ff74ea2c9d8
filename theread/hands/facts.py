"""The facts: all that the log says without a model.

They are committed together with the events that change them, so every command writes through `changing` and `record`.
"""

import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import starmap
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, bindparam, delete, exists, insert, select, tuple_, update

from theread.equity.all_in import all_in_nets
from theread.hands import blocks, tables, tournament_facts
from theread.hands.blocks import Packed
from theread.hands.refusals import Refusals
from theread.importers.entries import Refusal
from theread.importers.stages import Stages, staged
from theread.poker import cards
from theread.poker.games import GAMES, Limit
from theread.poker.hand import OWN_ACCOUNT, Hand
from theread.poker.identity import UNCLAIMED, digest, hand_id, money_name, player_id, stake_name, utc_time
from theread.poker.positions import POSITIONS, positions
from theread.poker.statistics import Tally, tally
from theread.poker.steps import POT_TYPES, Steps, follow
from theread.progress import Progress, silent
from theread.store import events, log, projection, schema
from theread.store.database import writing
from theread.store.events import Event, Payload, to_json
from theread.store.log import Stored
from theread.store.rows import Row, batched, insert_rows
from theread.store.schema import (
    OF_A_HAND,
    hands,
    heroes,
    imports,
    kept_ids,
    kinds,
    links,
    notes,
    players,
    reasons,
    seats,
    supplies,
    tags,
    zones,
)

VERSION = "facts-5"  # Change this when the same events would give other rows, and every database rebuilds itself.
_KEPT = "kept"  # The rows of the models already allow for the events up to this checkpoint.
COUNTS = ("imported", "duplicates", "skipped", "refused")

_POSITIONS, _POT_TYPES = (
    {name: code for code, name in enumerate(("", *names), -1)} for names in (POSITIONS, POT_TYPES)
)
_EPOCH, _SECOND = datetime(1970, 1, 1), timedelta(seconds=1)


class PlayerRow(NamedTuple):
    id: int
    site: str
    name: str
    named_at: str
    pool: bool
    simulated: bool


class Facts(NamedTuple):
    """One hand's rows. Those of the hand and its seats lack their first column, which is the hand's ref."""

    hand: Row
    seats: list[Row]
    players: list[PlayerRow]
    kind: Row
    packed: Packed
    unclaimed: bool  # The rows depend on who is named as the hero.


@contextmanager
def changing(db: Engine) -> Iterator[Connection]:
    """Take the write lock, and bring the facts up to date."""
    with writing(db) as connection:
        while _step(connection, {}):
            pass
        yield connection


class Turns:
    """A long job takes the write lock through this, and so leaves gaps in which other writers can get it."""

    WORK, GAP = 1.0, 0.12  # These are seconds. A writer that waits for SQLite's lock tries it every tenth of a second.

    def __init__(self, db: Engine) -> None:
        self._db, self._held = db, 0.0

    @contextmanager
    def take(self) -> Iterator[Connection]:
        if self._held >= self.WORK:
            time.sleep(self.GAP)
            self._held = 0.0
        began = time.monotonic()
        with changing(self._db) as connection:
            yield connection
        self._held += time.monotonic() - began


def record(connection: Connection, new: Sequence[Event], fresh: Mapping[int, Facts] | None = None) -> None:
    """Append events and apply them, inside `changing`. ``fresh`` holds the rows of hands that are new to the log."""
    log.append(connection, new)
    while _step(connection, fresh or {}):
        pass


def record_next(connection: Connection, name: str, subject: str, payload: Payload, key_prefix: str = "") -> None:
    """Record an event that may rightly happen again, and so has its place in the log for its key."""
    record(connection, [Event(name, subject, f"{key_prefix}after {log.last_position(connection)}", to_json(payload))])


def catch_up(db: Engine, progress: Progress = silent) -> None:
    """Finish a rebuild that was begun or is due. It writes nothing if the facts are current."""
    while True:
        with db.connect() as connection:
            done, total = projection.position(connection, "facts", VERSION), log.last_position(connection)
        if done == total:
            return
        progress("Rebuilding results", done, total)
        with writing(db) as connection:
            if not _step(connection, {}):
                return
            finished = not are_behind(connection)
        if finished:
            tables.prepare(db)


def are_behind(connection: Connection) -> bool:
    return projection.position(connection, "facts", VERSION) != log.last_position(connection)


def discard(db: Engine) -> None:
    """Have the next `catch_up` start again from the first event."""
    with writing(db) as connection:
        projection.rewind(connection, "facts", 0)
    tables.clear(db)


def person_of(connection: Connection, player: int) -> int:
    """Find the player whose name a linked group goes by. That player has no row in `links`."""
    return connection.scalar(select(links.c.person).where(links.c.player_id == player)) or player


def _step(connection: Connection, fresh: Mapping[int, Facts]) -> bool:
    """Apply the next event, and say whether there was one. The first event starts from empty tables."""
    position = projection.position(connection, "facts", VERSION)
    event = log.next_change(connection, position)
    if event is None:
        return False
    if not position:
        _start_again(connection)
    apply(connection, event, fresh)
    projection.advance(connection, "facts", VERSION, event.seq)
    return True


def _start_again(connection: Connection) -> None:
    """New rules count the same hands, so the rows of the models stay. After `discard`, they go too."""
    reached = {row.projection: row.position for row in connection.execute(select(schema.checkpoints))}
    kept = max(reached["facts"], reached.get(_KEPT, 0)) if reached.get("facts") else 0
    for table in schema.metadata.tables.values():
        if table is not schema.events and not (kept and table in (schema.checkpoints, *schema.OF_A_MODEL)):
            connection.execute(delete(table))
    if kept:
        projection.advance(connection, _KEPT, VERSION, kept)


def apply(connection: Connection, event: Stored, fresh: Mapping[int, Facts]) -> None:
    said = event.payload
    _drop_grades(connection, tournament_facts.apply(connection, event))
    match event.name:
        case events.IMPORT_STARTED:
            row = {"id": said["import_id"], "label": said["label"], "started_at": event.recorded_at}
            row |= {"origin": said["origin"], "run": event.seq, "reading": said["reading"]}
            connection.execute(insert(imports).values(**row, **dict.fromkeys(COUNTS, 0), state="unfinished"))
        case events.HANDS_SUPPLIED:
            _supply(connection, said["import_id"], said["copies"], fresh)
            _update_import(connection, event, **{name: imports.c[name] + said[name] for name in COUNTS})
        case events.HANDS_REFUSED:
            _add_reasons(connection, said["import_id"], said["refusals"])
        case events.IMPORT_RESUMED:  # It reads its files from the start, and so counts again all but what it stored.
            connection.execute(delete(reasons).where(reasons.c.import_id == said["import_id"]))
            _update_import(connection, event, run=event.seq, duplicates=0, skipped=0, refused=0)
        case events.IMPORT_FINISHED:
            _update_import(connection, event, state="done")
        case events.HANDS_WITHDRAWN:
            _withdraw_copies(connection, said["import_id"], supplied_refs(log.at(connection, said["batch"])))
            _update_import(connection, event, state="withdrawing")
        case events.IMPORT_WITHDRAWN:
            if connection.scalar(select(imports.c.state).where(imports.c.id == said["import_id"])) != "withdrawing":
                # The first release withdrew an import with this event alone.
                for batch in log.about(connection, event.subject, events.HANDS_SUPPLIED):
                    _withdraw_copies(connection, said["import_id"], supplied_refs(batch))
            _update_import(connection, event, state="withdrawn")
        case events.HANDS_CORRECTED:
            _correct(connection, said["copies"], said["ids"])
        case events.ZONE_SET:
            _set_zone(connection, said["site"], said["zone"], said["since"])
        case events.HERO_NAMED:
            _name_heroes(connection, said["players"])
        case events.NAMES_LINKED:
            _link(connection, said["player"], said["to"])
        case events.NAME_UNLINKED:
            _unlink(connection, said["player"])
        case events.HAND_ANNOTATED:
            _annotate(connection, said["hand"], said["tags"], said["note"])


def _drop_grades(connection: Connection, tournaments: set[tournament_facts.Key]) -> None:
    if tournaments and not _models_allow_for_it(connection):
        tournament_facts.drop_grades(connection, tournaments)


def _models_allow_for_it(connection: Connection) -> bool:
    """While the facts are rebuilt, the rows of the models are already those that the later events left."""
    return projection.position(connection, "facts", VERSION) < projection.position(connection, _KEPT, VERSION)


def supplied_refs(batch: Stored | None) -> set[int]:
    return {ref for ref, _ in batch.payload["copies"]} if batch else set()


def _add_reasons(connection: Connection, import_id: int, refused: list[list[Any]]) -> None:
    (grouped := Refusals()).add(Refusal(*refusal) for refusal in refused)
    found = grouped.reasons()
    insert_rows(connection, reasons, [(import_id, *reason._replace(refused=0)) for reason in found], skip_known=True)
    theirs = update(reasons).where(reasons.c.import_id == import_id, reasons.c.kind == bindparam("of"))
    more = [{"of": reason.kind, "more": reason.refused} for reason in found]
    connection.execute(theirs.values(refused=reasons.c.refused + bindparam("more")), more)


def _update_import(connection: Connection, event: Stored, **values: object) -> None:
    connection.execute(update(imports).where(imports.c.id == event.payload["import_id"]).values(**values))


def _supply(connection: Connection, import_id: int, copies: list[list[int]], fresh: Mapping[int, Facts]) -> None:
    before = log.live_copies(connection, [ref for ref, _ in copies if ref not in fresh])
    insert_rows(connection, supplies, [(ref, copy, import_id) for ref, copy in copies], skip_known=True)
    _refresh(connection, {ref for ref, copy in copies if copy not in before.get(ref, ())}, fresh)


def _withdraw_copies(connection: Connection, import_id: int, refs: set[int]) -> None:
    before = log.live_copies(connection, refs)
    connection.execute(delete(supplies).where(supplies.c.hand_ref.in_(refs), supplies.c.import_id == import_id))
    after = log.live_copies(connection, refs)
    _refresh(connection, [ref for ref in before if before[ref] != after.get(ref)], {})


def _correct(connection: Connection, swaps: list[list[int]], ids: list[list[str]]) -> None:
    """Whichever imports supply an old copy supply its correction instead."""
    refs, corrected = {ref for ref, _, _ in swaps}, {old: new for _, old, new in swaps}
    theirs = supplies.c.hand_ref.in_(refs)
    rows = {
        (ref, corrected.get(copy, copy), by) for ref, copy, by in connection.execute(select(supplies).where(theirs))
    }
    connection.execute(delete(supplies).where(theirs))
    insert_rows(connection, supplies, sorted(rows))
    connection.execute(delete(kept_ids).where(kept_ids.c.id.in_([new for new, _ in ids])))
    insert_rows(connection, kept_ids, [tuple(pair) for pair in ids])
    _refresh(connection, refs, {})


def _set_zone(connection: Connection, site: str, zone: str, since: int) -> None:
    """Only the times change, so the hands' reads and grades stay."""
    moved = select(hands.c.ref).where(hands.c.site == site, hands.c.ref >= since)
    done_from, latest = log.site_zones(connection).get(site, [(0, "")])[0]
    refs = connection.scalars(moved.where(hands.c.ref < done_from) if latest == zone else moved).all()
    connection.execute(delete(zones).where(zones.c.site == site, zones.c.since >= since))
    insert_rows(connection, zones, [(site, since, zone)] if since or zone else [])
    for page in log.pages(connection, refs):
        _retime(connection, {ref: (hand.played_at, hand.local_time) for ref, hand in page.hands().items()})


def _place_fresh(connection: Connection, refs: Collection[int]) -> None:
    """Workers know no setting, so their rows have the times as they were written."""
    if refs and (known := log.site_zones(connection)):
        query = select(*hands.c["ref", "site", "played_at", "local_time"]).where(hands.c.ref >= min(refs))
        local = [row for row in connection.execute(query) if row.local_time]
        zoned = [(row, zone) for row in local if (zone := log.zone_of(known, row.site, row.ref))]
        _retime(connection, {row.ref: (utc_time(row.played_at, zone), False) for row, zone in zoned})


def _retime(connection: Connection, times: Mapping[int, tuple[str, bool]]) -> None:
    if times:
        statement = update(hands).where(hands.c.ref == bindparam("of"))
        rows = [{"of": ref, "at": at, "local": local} for ref, (at, local) in times.items()]
        connection.execute(statement.values(played_at=bindparam("at"), local_time=bindparam("local")), rows)
        blocks.retime(connection, {ref: _seconds(at) for ref, (at, _) in times.items()})
        named = select(players.c.id).join(seats, seats.c.player_id == players.c.id).where(players.c.named_at != "")
        for ids in batched(set(connection.scalars(named.where(seats.c.hand_ref.in_(times)))), 2000):
            _review_players(connection, ids)


def _refresh(connection: Connection, refs: Collection[int], fresh: Mapping[int, Facts]) -> None:
    """Write these hands' rows anew."""
    others = [ref for ref in refs if ref not in fresh]
    tournaments = tournament_facts.of_hands(connection, others)
    unseated = _remove(connection, others) if others else set()
    live = log.live_hands(connection, others) if others else {}
    facts = {**{ref: facts_of(hand, hand_id(hand)) for ref, hand in live.items()}, **fresh}
    insert_rows(connection, hands, [(ref, *rows.hand) for ref, rows in facts.items()])
    insert_rows(connection, seats, [(ref, *seat) for ref, rows in facts.items() for seat in rows.seats])
    insert_rows(connection, kinds, sorted({rows.kind for rows in facts.values()}), skip_known=True)
    blocks.rewrite(connection, others, {ref: rows.packed for ref, rows in facts.items()})
    _add_players(connection, {player for rows in facts.values() for player in rows.players})
    _place_fresh(connection, fresh)
    _drop_grades(connection, tournaments | tournament_facts.add_hands(connection, list(facts)))
    for ids in batched(unseated, 2000):
        _review_players(connection, ids)


def _remove(connection: Connection, refs: list[int]) -> set[int]:
    """Delete all that follows from these hands, and return who sat in them."""
    seated = set(connection.scalars(select(seats.c.player_id).where(seats.c.hand_ref.in_(refs))))
    known = _models_allow_for_it(connection)
    for table in OF_A_HAND:
        if not (known and table in schema.OF_A_MODEL):
            connection.execute(delete(table).where(table.c.hand_ref.in_(refs)))
    connection.execute(delete(hands).where(hands.c.ref.in_(refs)))
    projection.rewind(connection, "reads", min(refs) - 1)
    return seated


def _add_players(connection: Connection, rows: set[PlayerRow]) -> None:
    """Where a site lets names change, a player goes by the latest."""
    latest = {row.id: row for row in sorted(rows, key=lambda row: (row.id, row.named_at, row.name))}
    insert_rows(connection, players, list(latest.values()), skip_known=True)
    if renamed := [{"who": row.id, "new": row.name, "at": row.named_at} for row in latest.values() if row.named_at]:
        older = tuple_(players.c.named_at, players.c.name) < tuple_(bindparam("at"), bindparam("new"))
        statement = update(players).where(players.c.id == bindparam("who"), older)
        connection.execute(statement.values(name=bindparam("new"), named_at=bindparam("at")), renamed)


def _review_players(connection: Connection, ids: list[int]) -> None:
    """Forget players with no hand left, and names that only removed hands gave."""
    theirs = seats.c.player_id == players.c.id
    connection.execute(delete(players).where(players.c.id.in_(ids), ~exists().where(theirs)))
    last = select(seats.c.name).join(hands, hands.c.ref == seats.c.hand_ref).where(theirs).correlate(players)
    last = last.order_by(hands.c.played_at.desc(), seats.c.name.desc()).limit(1)
    connection.execute(
        update(players)
        .where(players.c.id.in_(ids), players.c.named_at != "")
        .values(name=last.scalar_subquery(), named_at=last.with_only_columns(hands.c.played_at).scalar_subquery())
    )


def _name_heroes(connection: Connection, player_ids: list[int]) -> None:
    connection.execute(delete(heroes))
    insert_rows(connection, heroes, [(player,) for player in player_ids])
    for refs in batched(connection.scalars(select(hands.c.ref).where(hands.c.unclaimed)).all(), 2000):
        _refresh(connection, refs, {})


def _link(connection: Connection, player: int, to: int) -> None:
    old, new = person_of(connection, player), person_of(connection, to)
    if old != new:
        connection.execute(update(links).where(links.c.person == old).values(person=new))
        insert_rows(connection, links, [(old, new)])


def _unlink(connection: Connection, player: int) -> None:
    """The others of the group stay together."""
    heir = connection.scalar(select(links.c.player_id).where(links.c.person == player).order_by(links.c.player_id))
    connection.execute(delete(links).where(links.c.player_id == (heir or player)))
    if heir:
        connection.execute(update(links).where(links.c.person == player).values(person=heir))


def _annotate(connection: Connection, hand_id: str, hand_tags: list[str], note: str) -> None:
    for table in (tags, notes):
        connection.execute(delete(table).where(table.c.hand_id == hand_id))
    insert_rows(connection, tags, [(hand_id, tag) for tag in hand_tags])
    insert_rows(connection, notes, [(hand_id, note)] if note else [])


@staged
def facts_of(hand: Hand, hand_id: str) -> Stages[Facts]:
    """Work out a hand's rows and its part of a block. No database is involved, so workers can do it."""
    count, big_blind, community = len(hand.seats), hand.big_blind, hand.game in GAMES
    if community:
        places = positions(hand)
        followed = follow(hand, places)
        yield
        counted = tally(hand, places, followed)
    else:
        places, nothing = ("",) * count, [0] * count
        followed, counted = Steps([], "", [], []), Tally(nothing, nothing, nothing, nothing)
    yield
    stake, pot, site, simulated, boards = stake_name(hand), hand.pot, hand.site, hand.simulated, hand.boards
    folded = {action.seat for action in hand.actions if action.kind == "fold"} if hand.showdown else range(count)
    lot = int(digest(hand_id)[:15], 16)
    expected = all_in_nets(hand, lot) if hand.showdown else {}
    yield
    (offered, taken, aggressive, calls), pot_type, rake = counted, followed.pot_type, hand.rake or 0
    paid, won = pot - hand.added or 1, sum([seat.won or 0 for seat in hand.seats]) or 1
    seat_rows, player_rows, packed = [], [], []
    for index, seat in enumerate(hand.seats):
        name, account, stack, net = seat.name, seat.account, seat.stack, seat.net
        if seat.anonymous and not seat.hero:
            player = _player(site, f"Anonymous, {stake}", "", "", True, simulated)
        elif account == OWN_ACCOUNT:
            player = _player(site, account, "", "", False, simulated)
        else:
            player = _player(site, name, account, hand.played_at if account else "", False, simulated)
        player_rows.append(player)
        luck = (net or 0) - expected[index] if index in expected else 0
        spelled, mask, combo = _holding(seat.cards, community)
        seat_rows.append((index, player.id, name, places[index], spelled, seat.hero, net))
        packed.append(blocks.pack_seat(
            player.id, net or 0, luck, round(rake * seat.paid / paid), round(rake * (seat.won or 0) / won),
            mask, math.nan if stack is None else stack / big_blind, combo, offered[index], taken[index],
            aggressive[index], calls[index], _POSITIONS[places[index]], net is not None, index not in folded, seat.hero,
        ))  # fmt: skip
    yield
    money, size, tournament = money_name(hand), hand.table_size or count, bool(hand.tournament)
    kind_id, kind = _kind(site, hand.game, hand.limit, stake, money, size, tournament, simulated)
    unclaimed = UNCLAIMED in hand.details
    row = (
        hand_id, site, hand.number, hand.played_at, hand.game, str(hand.limit), hand.currency, money,
        stake, big_blind, tournament, simulated, count, size, pot, pot / big_blind,
        pot_type, hand.rake, " ".join(boards), hand.showdown, unclaimed, hand.local_time,
    )  # fmt: skip
    at = _seconds(hand.played_at)
    serial = int(digits) if (digits := hand.number.lstrip("RCHDTMSG")[-18:]).isdecimal() else 0
    streets = max(len(boards[0]) // 2 - 1, 1) if boards else 1
    event = player_id(site, hand.tournament, simulated=simulated) if tournament else 0
    raked = math.nan if hand.rake is None else rake / big_blind
    of_hand = blocks.pack_hand(
        kind_id, big_blind, at, serial, lot, event, pot / big_blind, raked, _POT_TYPES[pot_type], streets, count
    )
    steps = b"".join(starmap(blocks.pack_step, followed.steps))
    return Facts(row, seat_rows, player_rows, kind, Packed(hand_id, of_hand, b"".join(packed), steps), unclaimed)


def _seconds(played_at: str) -> int:
    return (datetime.fromisoformat(played_at) - _EPOCH) // _SECOND if played_at else blocks.NO_TIME


@lru_cache(maxsize=1 << 16)
def _player(site: str, name: str, account: str, named_at: str, pool: bool, simulated: bool) -> PlayerRow:
    return PlayerRow(player_id(site, account or name, pool, simulated), site, name, named_at, pool, simulated)


@lru_cache(maxsize=1 << 10)
def _kind(site: str, game: str, limit: Limit, *rest: object) -> tuple[int, Row]:
    values = (site, game, limit.value, *rest)
    kind_id = int(digest(ascii(values))[:15], 16)
    return kind_id, (kind_id, *values)


@lru_cache(maxsize=1 << 12)
def _holding(held: str, community: bool) -> tuple[str, int, int]:
    """Give a holding's spelling, the mask of its known cards, and its combo or else -1."""
    from theread.engine.combos import card_mask, combo_index

    known = cards.known(held)
    combo = combo_index(*known) if community and len(held) == 4 and len(known) == 2 else -1
    return cards.highest_first(held) if community else held, card_mask(known), combo
