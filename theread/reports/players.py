"""The table of players."""

import numpy as np
import pandas as pd
from sqlalchemy import Engine, select

from theread.reports.filters import Filters
from theread.reports.selection import Selection
from theread.reports.statistics import figures, tallies
from theread.store.schema import links, players

_WHO = ["id", "site", "name", "pool", "simulated"]


def player_table(db: Engine, filters: Filters) -> pd.DataFrame:
    """One row a person, the most hands first. The seat filters apply to each player's own seat."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        seats = np.flatnonzero(selection.seats if filters.player is None else selection.theirs)
        groups, ids = pd.factorize(selection.ledger["player"][seats])
        sums = tallies(selection.ledger, seats, groups, len(ids))
        named = select(*(players.c[name] for name in _WHO))
        named = named if filters.player is None else named.where(players.c.id.in_(selection.focus))
        known = {row.id: row for row in connection.execute(named)}
        person = {row.player_id: row.person for row in connection.execute(select(links)) if row.person in known}
    sums = sums.groupby(pd.Index([person.get(player, player) for player in ids.tolist()])).sum()
    who = pd.DataFrame([tuple(known[player]) for player in sums.index], columns=_WHO)
    table = pd.concat([who, figures(sums).reset_index(drop=True)], axis=1)
    return table.sort_values(["hands", "name", "id"], ascending=[False, True, True], ignore_index=True)
