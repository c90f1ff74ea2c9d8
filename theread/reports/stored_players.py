"""A stored player or pool, as the range models know them."""

import numpy as np
from sqlalchemy import Engine

from theread.ranges.model import Player, players_of
from theread.store import log
from theread.store.ledger import Ledger


def model_player(db: Engine, player_id: int) -> Player:
    """At the stake of their latest hand."""
    with db.connect() as connection:
        ledger = Ledger(connection)
        if not len(seats := np.flatnonzero(ledger["player"] == player_id)):
            raise ValueError("that player is not in the database")
        times = ledger["time"][ledger.hand_of[seats]]
        seats = seats[times == times.max()]
        seat = seats[ledger["lot"][ledger.hand_of[seats]].argmax()]
        ref = int(ledger["ref"][hand := ledger.hand_of[seat]])
        return players_of(log.live_hands(connection, [ref])[ref])[int(seat - ledger.first_seat[hand])]
