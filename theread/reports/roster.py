"""Players to choose from, and to put a name on a report."""

from typing import NamedTuple

from sqlalchemy import Engine, func, select

from theread.reports.filters import Filters, focus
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
    query = select(seats.c.player_id, func.count().label("hands")).group_by(seats.c.player_id)
    if unclaimed:
        others = seats.alias()
        claimed = select(others.c.seat).where(others.c.hand_ref == hands.c.ref, others.c.hero).exists()
        query = query.where(seats.c.hand_ref.in_(select(hands.c.ref).where(hands.c.unclaimed, ~claimed)))
    counted = query.subquery()
    named = select(players.c.id, players.c.name, players.c.site, counted.c.hands).where(~players.c.pool)
    named = named.join(counted, counted.c.player_id == players.c.id)
    with db.connect() as connection:
        rows = connection.execute(named.order_by(counted.c.hands.desc(), players.c.name, players.c.id))
        return {
            player: " · ".join(filter(None, (name, site, f"{count:,} hand{'s' * (count != 1)}")))
            for player, name, site, count in rows
        }
