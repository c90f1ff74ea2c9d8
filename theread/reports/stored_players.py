"""A stored player or pool, as the range models know them."""

from sqlalchemy import Engine, select

from theread.ranges.model import Player, players_of
from theread.store import log
from theread.store.schema import hands, seats


def model_player(db: Engine, player_id: int) -> Player:
    """At the stake of their latest hand."""
    query = select(seats.c.hand_ref, seats.c.seat).join(hands, hands.c.ref == seats.c.hand_ref)
    query = query.where(seats.c.player_id == player_id).order_by(hands.c.played_at.desc(), hands.c.id.desc()).limit(1)
    with db.connect() as connection:
        if (found := connection.execute(query).first()) is None:
            raise ValueError("that player is not in the database")
        return players_of(log.live_hands(connection, [found.hand_ref])[found.hand_ref])[found.seat]  # type: ignore[no-any-return]
