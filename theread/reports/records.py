"""Every hand or decision as a plain record, streamed in the order of the hands' ids."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import Engine, RowMapping, select

from theread.poker import money
from theread.poker.hand import STREETS
from theread.reports.filters import Filters
from theread.reports.people import names_of
from theread.reports.selection import passing
from theread.store.schema import CATEGORY_COLUMNS, HOLDING_COLUMNS, decisions, hands, reads, seats


def hand_records(db: Engine, filters: Filters) -> Iterator[dict[str, Any]]:
    of_hand = hands.c[
        "id", "site", "number", "played_at", "game", "stake", "currency", "simulated", "showdown", "board"
    ]
    query = select(*of_hand, seats.c.name, seats.c.position, seats.c.cards, seats.c.net)
    query = query.join(seats, seats.c.hand_ref == hands.c.ref).order_by(hands.c.id, seats.c.seat)
    with db.connect().execution_options(yield_per=5000) as connection:
        rows = connection.execute(query.where(*passing(connection, filters)))
        for values, seated in groupby(rows, lambda row: row[: len(of_hand)]):
            record = dict(zip(of_hand.keys(), values, strict=True))
            record["played_at"] = record["played_at"] + "Z" if record["played_at"] else None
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
    """With a player among the filters, only that player's. A record that ``model`` did not make is marked stale."""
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
        for row in connection.execute(query.where(*passing(connection, filters))).mappings():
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


def _shares(row: RowMapping, names: tuple[str, ...]) -> dict[str, float] | None:
    whole = sum(row[name] or 0 for name in names)
    return {name: row[name] / whole for name in names} if whole else None
