"""The rows for what the user has said: who the hero is, which names are one person, tags and notes."""

from sqlalchemy import Connection, delete, select, update

from theread.replay.hand_facts import refresh
from theread.store.rows import batched, insert_rows
from theread.store.schema import hands, heroes, links, notes, tags


def name_heroes(connection: Connection, player_ids: list[int]) -> None:
    connection.execute(delete(heroes))
    insert_rows(connection, heroes, [(player,) for player in player_ids])
    for refs in batched(connection.scalars(select(hands.c.ref).where(hands.c.unclaimed)).all(), 2000):
        refresh(connection, refs, {})


def person_of(connection: Connection, player: int) -> int:
    """The player whose name a linked group goes by. That one has no row in `links`."""
    return connection.scalar(select(links.c.person).where(links.c.player_id == player)) or player


def link(connection: Connection, player: int, to: int) -> None:
    old, new = person_of(connection, player), person_of(connection, to)
    if old != new:
        connection.execute(update(links).where(links.c.person == old).values(person=new))
        insert_rows(connection, links, [(old, new)])


def unlink(connection: Connection, player: int) -> None:
    """The others of the group stay together."""
    heir = connection.scalar(select(links.c.player_id).where(links.c.person == player).order_by(links.c.player_id))
    connection.execute(delete(links).where(links.c.player_id == (heir or player)))
    if heir:
        connection.execute(update(links).where(links.c.person == player).values(person=heir))


def annotate(connection: Connection, hand_id: str, hand_tags: list[str], note: str) -> None:
    for table in (tags, notes):
        connection.execute(delete(table).where(table.c.hand_id == hand_id))
    insert_rows(connection, tags, [(hand_id, tag) for tag in hand_tags])
    insert_rows(connection, notes, [(hand_id, note)] if note else [])
