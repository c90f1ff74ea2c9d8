"""The hands that pass the filters, as queries for the other reports to build on."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, select

from theread.reports.filters import Conditions, Filters, focus, hand_conditions, seat_conditions
from theread.store.schema import hands, seats


def passing(connection: Connection, filters: Filters) -> Conditions:
    """On `hands`. With no player, no hero and a filter on the seat, any one seat may pass it."""
    conditions, on_seat = hand_conditions(filters), seat_conditions(filters)
    if filters.player is not None:
        theirs = select(seats.c.hand_ref).where(seats.c.player_id.in_(focus(connection, filters)), *on_seat)
        conditions.append(hands.c.ref.in_(theirs.correlate(None)))
    elif on_seat:
        whose = [seats.c.player_id.in_(heroes)] if (heroes := focus(connection, filters)) else []
        seat = select(seats.c.seat).where(seats.c.hand_ref == hands.c.ref, *whose, *on_seat)
        conditions.append(seat.correlate(hands).exists())
    return conditions


def from_seats(filters: Filters, *columns: ColumnElement[Any], with_hands: bool = False) -> Select[*tuple[Any, ...]]:
    """Every seat that passes, whoever sits in it; `hands` is joined only if it is needed."""
    query = select(*columns).select_from(seats).where(*seat_conditions(filters))
    if (conditions := hand_conditions(filters)) or with_hands:
        query = query.join(hands, hands.c.ref == seats.c.hand_ref).where(*conditions)
    return query
