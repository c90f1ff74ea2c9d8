"""Lists of hands, and whole hands."""

import heapq
from typing import Any, Literal, TypeAlias

import pandas as pd
from sqlalchemy import ColumnElement, Engine, func, select

from theread.poker import money
from theread.poker.hand import Hand
from theread.poker.identity import digest
from theread.replay.statements import annotation
from theread.reports.filters import Filters, focus, seat_conditions
from theread.reports.selection import from_seats, passing
from theread.store import log
from theread.store.rows import batched
from theread.store.schema import hands, notes, seats, tags

Order: TypeAlias = Literal["newest", "oldest", "biggest pot"]
ORDERS: dict[Order, tuple[ColumnElement[Any], ...]] = {
    "newest": (hands.c.played_at.desc(), hands.c.id.desc()),
    "oldest": (hands.c.played_at, hands.c.id),
    "biggest pot": (hands.c.pot_bb.desc(), hands.c.id),
}
_OF_HAND = (
    "id", "site", "number", "played_at", "game", "stake", "currency", "simulated", "players", "pot_type", "pot",
    "pot_bb", "board", "showdown",
)  # fmt: skip
_OF_SEAT = ("name", "position", "cards", "net", "net_bb")


def log_position(db: Engine) -> int:
    """A number that changes whenever the hands do."""
    with db.connect() as connection:
        return log.last_position(connection)


def count_hands(db: Engine, filters: Filters) -> int:
    with db.connect() as connection:
        query = select(func.count()).select_from(hands).where(*passing(connection, filters))
        return connection.execute(query).scalar_one()


def hand_page(db: Engine, filters: Filters, page: int = 0, size: int = 50, order: Order = "newest") -> pd.DataFrame:
    """Pages count from 0, and money is Decimal.

    The seat's columns are those of the filters' player or the hero; where neither sat in, of the biggest winner.
    """
    with db.connect() as connection:
        query = select(hands).where(*passing(connection, filters)).order_by(*ORDERS[order])
        listed = connection.execute(query.limit(size).offset(page * size)).mappings().all()
        theirs = focus(connection, filters)
        on_page = select(seats).where(seats.c.hand_ref.in_([hand["ref"] for hand in listed]), *seat_conditions(filters))
        seated = connection.execute(on_page).mappings().all()
    ranked = sorted(seated, key=lambda seat: (seat["player_id"] in theirs, seat["net"] or 0, seat["seat"]))
    chosen = {seat["hand_ref"]: seat for seat in ranked}
    rows = []
    for hand in listed:
        row = {name: hand[name] for name in _OF_HAND} | {name: chosen[hand["ref"]][name] for name in _OF_SEAT}
        for name in ("pot", "net"):
            row[name] = None if row[name] is None else money.to_decimal(row[name], bool(hand["currency"]))
        rows.append(row)
    return pd.DataFrame(rows, columns=[*_OF_HAND, *_OF_SEAT])


def load_hand(db: Engine, hand_id: str) -> Hand | None:
    with db.connect() as connection:
        ref = connection.scalar(select(hands.c.ref).where(hands.c.id == hand_id.replace("\0", "")))
        return None if ref is None else log.live_hands(connection, [ref])[ref]


def tags_and_note(db: Engine, hand_id: str) -> tuple[list[str], str]:
    with db.connect() as connection:
        return annotation(connection, hand_id)


def marks(db: Engine, hand_ids: tuple[str, ...]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The tags and the notes of those of the hands that have any."""
    tagged: dict[str, list[str]] = {}
    with db.connect() as connection:
        for row in connection.execute(select(tags).where(tags.c.hand_id.in_(hand_ids)).order_by(tags.c.tag)):
            tagged.setdefault(row.hand_id, []).append(row.tag)
        noted = connection.execute(select(notes).where(notes.c.hand_id.in_(hand_ids)))
        return tagged, {row.hand_id: row.note for row in noted}


def sample_hands(db: Engine, filters: Filters, limit: int) -> list[tuple[Hand, int]]:
    """Hands and the seat in each of the filters' player or the hero: all, or a sample fixed by the hands' ids."""
    with db.connect() as connection:
        query = from_seats(filters, hands.c.id, seats.c.seat, seats.c.hand_ref, with_hands=True)
        if theirs := focus(connection, filters):
            query = query.where(seats.c.player_id.in_(theirs))
        drawn = heapq.nsmallest(limit, connection.execute(query), key=lambda row: digest(f"{row.id}|{row.seat}"))
        sample = []
        for batch in batched(drawn, 2000):
            loaded = log.live_hands(connection, {row.hand_ref for row in batch})
            sample += [(loaded[row.hand_ref], row.seat) for row in batch]
        return sample
