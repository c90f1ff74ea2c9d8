"""Taking an import back. Its events stay in the log, and hands that another import supplied stay live."""

from sqlalchemy import Engine, func, select

from theread.replay import facts
from theread.store.events import IMPORT_WITHDRAWN, Event, import_subject
from theread.store.schema import hands, imports


def withdraw(db: Engine, import_id: int) -> int:
    """Returns how many hands went. Those that only lost a copy are unread until the next replay."""
    count = select(func.count()).select_from(hands)
    with facts.changing(db) as connection:
        states = {row.id: row.state for row in connection.execute(select(imports.c.id, imports.c.state))}
        if import_id not in states:
            raise ValueError(f"there is no import {import_id}")
        if states[import_id] == "withdrawn":
            return 0
        before = connection.execute(count).scalar_one()
        facts.record(
            connection, [Event.of(IMPORT_WITHDRAWN, import_subject(import_id), "withdraw", import_id=import_id)]
        )
        return before - connection.execute(count).scalar_one()
