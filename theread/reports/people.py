"""Who is who: the hero, and a player by name."""

from sqlalchemy import Connection, Engine, func, select

from theread.store.schema import players, seats


class UnknownPlayerError(ValueError):
    """A name that means no player, or more than one."""


def hero_ids(connection: Connection, site: str | None = None) -> list[int]:
    """On each site, whoever the files were most often written for. A simulated hero never joins a real one."""
    dealt = select(seats.c.player_id, func.count().label("hands")).where(seats.c.hero).group_by(seats.c.player_id)
    counted = dealt.subquery()
    query = select(players.c.id, players.c.site, players.c.simulated).join(counted, counted.c.player_id == players.c.id)
    ranked = connection.execute(query.order_by(counted.c.hands, players.c.id)).all()
    found = {(row.site, row.simulated): row.id for row in ranked if site is None or row.site == site}
    return sorted([hero for (_, simulated), hero in found.items() if not simulated] or found.values())


def find_player(db: Engine, name: str, site: str | None = None) -> int:
    """By exact name, else in any letter case. "Site/name" tells apart one name on two sites."""
    full = players.c.site + "/" + players.c.name
    query = select(players.c.id, full).order_by(players.c.site, players.c.id)
    query = query if site is None else query.where(players.c.site == site)
    with db.connect() as connection:
        for match in (players.c.name == name, full == name, func.lower(players.c.name) == name.lower()):
            found = connection.execute(query.where(match).limit(10)).all()
            if len(found) == 1:
                return int(found[0].id)
            if found:
                raise UnknownPlayerError(f"{name!r} could be any of: {', '.join(row[1] for row in found)}")
    raise UnknownPlayerError(f"there is no player named {name!r}")
