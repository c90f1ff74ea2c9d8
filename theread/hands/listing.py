"""Lists of hands and of decisions, and whole hands."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from sqlalchemy import Connection, Engine, RowMapping, select

from theread.hands.filters import Filters, Selection, passing
from theread.hands.people import names_of
from theread.hands.statements import annotation
from theread.hands.tables import among
from theread.poker import money
from theread.poker.hand import STREETS, Hand
from theread.store import log
from theread.store.schema import CATEGORY_COLUMNS, HOLDING_COLUMNS, decisions, hands, notes, reads, seats, tags

if TYPE_CHECKING:
    import pandas as pd

Order: TypeAlias = Literal["newest", "oldest", "biggest pot"]
ORDERS: tuple[Order, ...] = get_args(Order)
NEWEST_FIRST = "time DESC, serial DESC, lot DESC"
_SORTING = {"newest": NEWEST_FIRST, "oldest": "time, serial, lot", "biggest pot": f"pot_bb DESC, {NEWEST_FIRST}"}
_OF_HAND = (
    "id", "site", "number", "played_at", "game", "stake", "currency", "simulated", "players", "pot_type", "pot",
    "pot_bb", "board", "showdown", "local_time",
)  # fmt: skip
_OF_SEAT = ("name", "position", "cards", "net")
ROW_COLUMNS = [*_OF_HAND, *_OF_SEAT, "net_bb"]


def log_position(db: Engine) -> int:
    """Give a number that changes whenever the hands do."""
    with db.connect() as connection:
        return log.last_position(connection)


def count_hands(db: Engine, filters: Filters) -> int:
    with db.connect() as connection:
        selection = Selection(connection, filters)
        return int(selection.tables.one(f"SELECT count(*) FROM {selection.tables.hands} WHERE {selection.hands}"))


def hand_page(db: Engine, filters: Filters, page: int = 0, size: int = 50, order: Order = "newest") -> "pd.DataFrame":
    """Give `hand_rows` as a table."""
    import pandas as pd  # It is slow to load, and the command that lists hands never comes here.

    return pd.DataFrame(hand_rows(db, filters, page, size, order), columns=ROW_COLUMNS)


def hand_rows(
    db: Engine, filters: Filters, page: int = 0, size: int = 50, order: Order = "newest"
) -> list[dict[str, Any]]:
    """Pages count from 0, and money is Decimal.

    The seat's columns are those of the filters' player or the hero, or of the biggest winner if neither sat in.
    """
    rows = []
    with db.connect() as connection:
        selection = Selection(connection, filters)
        tables = selection.tables
        found = f"SELECT ref FROM {tables.hands} WHERE {selection.hands} ORDER BY {_SORTING[order]}"
        for batch in tables.batches(f"{found} LIMIT {size:d} OFFSET {page * size:d}", 10_000):
            refs = [ref for (ref,) in batch]
            shown = f"""
                SELECT ref, arg_max(seat, ({among("player", selection.focus)}, net, seat)) FROM {tables.seats}
                WHERE {among("ref", refs)} AND {selection.seats} GROUP BY ref
            """
            seat_of = dict(tables.rows(shown))
            rows += seat_rows(connection, [(ref, seat_of[ref]) for ref in refs])
    return rows


def seat_rows(connection: Connection, places: Sequence[tuple[int, int]]) -> list[dict[str, Any]]:
    """Give the rows of `hand_rows` for these refs and seats."""
    refs = {ref for ref, _ in places}
    listed = {hand.ref: hand for hand in connection.execute(select(hands).where(hands.c.ref.in_(refs)))}
    seated = connection.execute(select(seats).where(seats.c.hand_ref.in_(refs)))
    by_place = {(seat.hand_ref, seat.seat): seat for seat in seated}
    return [_row(listed[ref], by_place[ref, seat]) for ref, seat in places]


def load_hand(db: Engine, hand_id: str) -> Hand | None:
    with db.connect() as connection:
        ref = connection.scalar(select(hands.c.ref).where(hands.c.id == hand_id.replace("\0", "")))
        return None if ref is None else log.live_hands(connection, [ref])[ref]


def sample_hands(db: Engine, filters: Filters, limit: int) -> list[tuple[Hand, int]]:
    """List hands with the seat of the filters' player or the hero. Past the limit, the hands' ids fix a sample."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        drawn = selection.draw(selection.theirs if selection.focus else selection.anyones, limit)
        pages = log.pages(connection, {ref for ref, _, _ in drawn})
        loaded = {ref: hand for page in pages for ref, hand in page.hands().items()}
    return [(loaded[ref], seat) for ref, seat, _ in drawn]


def tags_and_note(db: Engine, hand_id: str) -> tuple[list[str], str]:
    with db.connect() as connection:
        return annotation(connection, hand_id)


def marks(db: Engine, hand_ids: tuple[str, ...]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Find the tags and the notes of those of the hands that have any."""
    tagged: dict[str, list[str]] = {}
    with db.connect() as connection:
        for row in connection.execute(select(tags).where(tags.c.hand_id.in_(hand_ids)).order_by(tags.c.tag)):
            tagged.setdefault(row.hand_id, []).append(row.tag)
        noted = connection.execute(select(notes).where(notes.c.hand_id.in_(hand_ids)))
        return tagged, {row.hand_id: row.note for row in noted}


def hand_records(db: Engine, filters: Filters) -> Iterator[dict[str, Any]]:
    of_hand = hands.c[
        "id", "site", "number", "played_at", "game", "stake", "currency", "simulated", "showdown", "board", "local_time"
    ]
    query = select(*of_hand, seats.c.name, seats.c.position, seats.c.cards, seats.c.net)
    query = query.join(seats, seats.c.hand_ref == hands.c.ref).order_by(hands.c.id, seats.c.seat)
    with db.connect().execution_options(yield_per=5000) as connection:
        rows = (row for page in passing(connection, filters) for row in connection.execute(query.where(*page)))
        for values, seated in groupby(rows, lambda row: row[: len(of_hand)]):
            record = dict(zip(of_hand.keys(), values, strict=True))
            record["played_at"] = (
                record["played_at"] + "Z" * (not record["local_time"]) if record["played_at"] else None
            )
            record["players"] = [
                {
                    "name": seat.name,
                    "net": None if seat.net is None else money.spell(seat.net, bool(seat.currency)),
                    "position": seat.position,
                    "cards": seat.cards,
                }
                for seat in seated
            ]
            yield record


def decision_records(db: Engine, filters: Filters, model: str) -> Iterator[dict[str, Any]]:
    """A filter on a player keeps only that player's. A record that ``model`` did not make is marked stale."""
    query = (
        select(hands.c.id, seats.c.name, seats.c.position, decisions, reads.c.model)
        .join(decisions, decisions.c.hand_ref == hands.c.ref)
        .join(reads, reads.c.hand_ref == hands.c.ref)
        .join(seats, (seats.c.hand_ref == decisions.c.hand_ref) & (seats.c.seat == decisions.c.seat))
        .order_by(hands.c.id, decisions.c.idx)
    )
    if filters.player is not None:
        query = query.where(seats.c.player_id.in_(names_of(filters.player)))
    with db.connect().execution_options(yield_per=5000) as connection:
        pages = passing(connection, filters)
        for row in (row for page in pages for row in connection.execute(query.where(*page)).mappings()):
            yield {
                "hand": row["id"],
                "index": row["idx"],
                "player": row["name"],
                "street": STREETS[row["street"]],
                **{name: row[name] for name in ("position", "action", "line", "amount_bb", "pot_bb")},
                **{name: row[name] for name in ("equity", "equity_stderr", "equity_random", "required_equity")},
                "categories": _shares(row, CATEGORY_COLUMNS),
                "holdings": _shares(row, HOLDING_COLUMNS),
                "model": row["model"],
                "stale": row["model"] != model,
            }


def _row(hand: Any, seat: Any) -> dict[str, Any]:
    row = {name: getattr(hand, name) for name in _OF_HAND} | {name: getattr(seat, name) for name in _OF_SEAT}
    for name in ("pot", "net"):
        row[name] = None if row[name] is None else money.to_decimal(row[name], bool(hand.currency))
    return row | {"net_bb": None if seat.net is None else seat.net / hand.big_blind}


def _shares(row: RowMapping, names: tuple[str, ...]) -> dict[str, float] | None:
    whole = sum(row[name] or 0 for name in names)
    return {name: row[name] / whole for name in names} if whole else None
