"""What has been imported, and what is still to be read."""

import pandas as pd
from sqlalchemy import Engine, select

from theread.replay.models import current_model
from theread.replay.reads import count_unread
from theread.store.schema import imports


def import_table(db: Engine) -> pd.DataFrame:
    """The newest first. The counts are those of the time of the import."""
    with db.connect() as connection:
        rows = connection.execute(select(imports).order_by(imports.c.id.desc())).all()
    return pd.DataFrame(rows, columns=list(imports.c.keys()))


def unread_count(db: Engine) -> int:
    model = current_model(db)
    with db.connect() as connection:
        return count_unread(connection, model.name)
