"""Players to choose from, and to put a name on a report."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import Engine, select

from theread.reports.filters import Filters, focus
from theread.store.ledger import Ledger
from theread.store.schema import hands, players, seats


class Subject(NamedTuple):
    id: int
    name: str
    site: str
    pool: bool
    simulated: bool


def subjects(db: Engine, player: int | None, site: str | None = None) -> list[Subject]:
    """The names that a report is about: the player's, or else the hero's, with those linked to them."""
    with db.connect() as connection:
        theirs = players.c.id.in_(focus(connection, Filters(player=player, site=site)))
        query = select(*(players.c[name] for name in Subject._fields)).where(theirs)
        return [Subject(*row) for row in connection.execute(query.order_by(players.c.name, players.c.id))]


def roster(db: Engine, unclaimed: bool = False) -> dict[int, str]:
    """A label for everyone but the pools, the most hands first; or for those who sat in hands that nobody claims."""
    with db.connect() as connection:
        ledger = Ledger(connection)
        seated = ledger["player"]
        if unclaimed:
            claimed = select(seats.c.seat).where(seats.c.hand_ref == hands.c.ref, seats.c.hero).exists()
            refs = list(connection.scalars(select(hands.c.ref).where(hands.c.unclaimed, ~claimed)))
            seated = seated[np.isin(ledger["ref"], refs).repeat(ledger["players"])]
        counts = pd.Series(seated).value_counts().to_dict()
        named = connection.execute(select(players.c.id, players.c.name, players.c.site).where(~players.c.pool))
        rows = sorted((-counts[player], name, player, site) for player, name, site in named if player in counts)
    return {
        player: " · ".join(filter(None, (name, site, f"{-count:,} hand{'s' * (count != -1)}")))
        for count, name, player, site in rows
    }
