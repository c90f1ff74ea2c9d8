"""The table of players."""

import pandas as pd
from sqlalchemy import Engine, select

from theread.reports.filters import Filters
from theread.reports.people import names_of
from theread.reports.selection import from_seats
from theread.reports.statistics import SUMS, figures
from theread.store.schema import links, players, seats

_WHO = ["id", "site", "name", "pool", "simulated"]


def player_table(db: Engine, filters: Filters) -> pd.DataFrame:
    """One row a person, the most hands first. The seat filters apply to each player's own seat."""
    query = from_seats(filters, seats.c.player_id, *(column.label(name) for name, column in SUMS.items()))
    if filters.player is not None:
        query = query.where(seats.c.player_id.in_(names_of(filters.player)))
    with db.connect() as connection:
        rows = connection.execute(query.group_by(seats.c.player_id)).all()
        known = {row.id: row for row in connection.execute(select(*(players.c[name] for name in _WHO)))}
        person = {row.player_id: row.person for row in connection.execute(select(links)) if row.person in known}
    sums = pd.DataFrame([row[1:] for row in rows], columns=list(SUMS), dtype=float)
    sums = sums.groupby(pd.Index([person.get(row.player_id, row.player_id) for row in rows])).sum()
    who = pd.DataFrame([known[player] for player in sums.index], columns=_WHO)
    table = pd.concat([who, figures(sums).reset_index(drop=True)], axis=1)
    return table.sort_values(["hands", "name", "id"], ascending=[False, True, True], ignore_index=True)
