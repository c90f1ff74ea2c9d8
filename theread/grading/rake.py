"""The rake that a stake really takes, as a share of the pot and a cap, fitted to its hands."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, Engine

from theread.engine.arrays import Array
from theread.hands.tables import Tables
from theread.poker.hand import Hand
from theread.ranges.model import Player
from theread.solver.tree import NO_RAKE, Rake

SAMPLE = 2000  # A stake is judged by so many hands with a flop, the same ones in any database.
# The answers are round numbers, so that a few more hands seldom change one and make its grades stale.
_SHARES = np.arange(41) / 200
_CAPS = np.array([np.inf, 60, 40, 30, 25, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2.5, 2, 1.5, 1, 0.75, 0.5, 0.3, 0.2, 0.1])


def fitted_rake(raked: Sequence[Sequence[float]] | Array) -> Rake:
    """Each row is a pot and its rake, in big blinds. Where no pot reaches a cap, there is none."""
    pots, rakes = np.reshape(raked, (-1, 2)).T
    if not rakes.any():
        return NO_RAKE
    misses = [np.abs(np.minimum(_SHARES[:, None] * pots, cap) - rakes).sum(axis=1) for cap in _CAPS]
    cap, share = np.unravel_index(np.round(misses, 6).argmin(), np.shape(misses))
    return Rake(float(_SHARES[share]), float(_CAPS[cap])) if share else NO_RAKE


def raked_pots(played: Iterable[Hand]) -> list[tuple[float, float]]:
    return [
        (hand.pot / hand.big_blind, hand.rake / hand.big_blind)
        for hand in played
        if hand.boards and hand.rake is not None
    ]


def stored_pots(connection: Connection, site: str, stake: str, simulated: bool) -> Array:
    tables = Tables(connection)

    def sample() -> Array:
        here = tables.whose_kind(lambda kind: (kind.site, kind.stake, kind.simulated) == (site, stake, simulated))
        raked = f"SELECT pot_bb, rake_bb FROM {tables.hands} WHERE {here} AND streets > 1 AND rake_bb >= 0"
        return np.array(sorted(tables.rows(f"{raked} ORDER BY lot LIMIT {SAMPLE}")))

    return tables.derived(("raked pots", site, stake, simulated), sample)


def stake_rake(connection: Connection, site: str, stake: str, simulated: bool) -> Rake:
    def fit() -> Rake:
        return fitted_rake(stored_pots(connection, site, stake, simulated))

    return Tables(connection).derived(("rake", site, stake, simulated), fit)


def rake_against(db: Engine, player: Player) -> Rake:
    """Give the rake of the stake at which this opponent is met."""
    with db.connect() as connection:
        return stake_rake(connection, player.site, player.stake, player.simulated)
