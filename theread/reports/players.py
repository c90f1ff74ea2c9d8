"""The table of players."""

import pandas as pd
from sqlalchemy import Engine, select

from theread.reports.filters import Filters
from theread.reports.selection import from_seats
from theread.reports.statistics import SUMS, figures
from theread.store.schema import players, seats

_WHO = ["id", "site", "name", "pool", "simulated"]


def player_table(db: Engine, filters: Filters) -> pd.DataFrame:
    """One row a player, the most hands first. The seat filters apply to each player's own seat."""
    query = from_seats(filters, seats.c.player_id, *(column.label(name) for name, column in SUMS.items()))
    if filters.player is not None:
        query = query.where(seats.c.player_id == filters.player)
    sums = query.group_by(seats.c.player_id).subquery()
    named = select(*(players.c[name] for name in _WHO), *(sums.c[name] for name in SUMS))
    with db.connect() as connection:
        rows = connection.execute(named.join(sums, sums.c.player_id == players.c.id)).all()
    frame = pd.DataFrame(rows, columns=[*_WHO, *SUMS])
    table = pd.concat([frame[_WHO], figures(frame)], axis=1)
    return table.sort_values(["hands", "name", "id"], ascending=[False, True, True], ignore_index=True)
