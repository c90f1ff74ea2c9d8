"""How far each projection has come. A checkpoint is committed with the rows that it covers."""

from sqlalchemy import Connection, delete, insert, select, update

from theread.store.schema import checkpoints


def position(connection: Connection, projection: str, model: str) -> int:
    """0 if the rows were made by another model."""
    query = select(checkpoints.c.position).where(checkpoints.c.projection == projection, checkpoints.c.model == model)
    return connection.scalar(query) or 0


def advance(connection: Connection, projection: str, model: str, to: int) -> None:
    connection.execute(delete(checkpoints).where(checkpoints.c.projection == projection))
    connection.execute(insert(checkpoints).values(projection=projection, position=to, model=model))


def rewind(connection: Connection, projection: str, to: int) -> None:
    ahead = update(checkpoints).where(checkpoints.c.projection == projection, checkpoints.c.position > to)
    connection.execute(ahead.values(position=to))
