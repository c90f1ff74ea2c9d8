"""Keeping `hands`, `seats`, `players` and the ledger equal to the merge of each hand's live copies."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, delete, exists, select, tuple_, update

from theread.poker.identity import hand_id
from theread.replay.fact_rows import Facts, facts_of
from theread.store import checkpoints, ledger, log
from theread.store.rows import Row, batched, insert_rows
from theread.store.schema import OF_A_HAND, hands, kinds, players, seats


def refresh(connection: Connection, refs: Collection[int], fresh: Mapping[int, Facts]) -> None:
    """Write these hands' rows anew. ``fresh`` has them ready for hands that were never recorded before."""
    others = [ref for ref in refs if ref not in fresh]
    unseated = _remove(connection, others) if others else set()
    live = log.live_hands(connection, others) if others else {}
    facts = {**{ref: facts_of(hand, hand_id(hand)) for ref, hand in live.items()}, **fresh}
    insert_rows(connection, hands, [(ref, *rows.hand) for ref, rows in facts.items()])
    insert_rows(connection, seats, [(ref, *seat) for ref, rows in facts.items() for seat in rows.seats])
    insert_rows(connection, kinds, sorted({rows.kind for rows in facts.values()}), skip_known=True)
    ledger.rewrite(connection, others, {ref: rows.packed for ref, rows in facts.items()})
    _add_players(connection, {player for rows in facts.values() for player in rows.players})
    for ids in batched(unseated, 2000):
        _review_players(connection, ids)


def _remove(connection: Connection, refs: list[int]) -> set[int]:
    """Returns who sat in them."""
    seated = set(connection.scalars(select(seats.c.player_id).where(seats.c.hand_ref.in_(refs))))
    for table in OF_A_HAND:
        connection.execute(delete(table).where(table.c.hand_ref.in_(refs)))
    connection.execute(delete(hands).where(hands.c.ref.in_(refs)))
    checkpoints.rewind(connection, "reads", min(refs) - 1)
    return seated


def _add_players(connection: Connection, rows: set[Row]) -> None:
    """Where a site lets names change, a player goes by the latest."""
    latest = {row[0]: row for row in sorted(rows, key=lambda row: (row[0], row[3], row[2]))}
    insert_rows(connection, players, list(latest.values()), skip_known=True)
    if renamed := [{"who": row[0], "new": row[2], "at": row[3]} for row in latest.values() if row[3]]:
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
