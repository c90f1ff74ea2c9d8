"""The rake that a stake really takes, as a share of the pot and a cap, fitted to its hands."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, Engine, select

from theread.engine.arrays import Array
from theread.hands.ledger import Ledger
from theread.poker.hand import Hand
from theread.ranges.model import Player
from theread.solver.tree import NO_RAKE, Rake
from theread.store.schema import hands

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
    ledger = Ledger(connection)

    def sample() -> Array:
        here = ledger.whose_kind(lambda kind: (kind.site, kind.stake, kind.simulated) == (site, stake, simulated))
        found = np.flatnonzero(here & (ledger["streets"] > 1) & ~ledger["before_rake"])
        refs = ledger["ref"][found[np.argsort(ledger["lot"][found], kind="stable")[:SAMPLE]]].tolist()
        query = select(hands.c.pot, hands.c.rake, hands.c.big_blind).where(hands.c.ref.in_(refs), hands.c.rake >= 0)
        return np.array(sorted((pot / blind, rake / blind) for pot, rake, blind in connection.execute(query)))

    return ledger.derived(f"raked pots {site} {stake} {simulated}", sample)


def stake_rake(connection: Connection, site: str, stake: str, simulated: bool) -> Rake:
    def fit() -> Array:
        return np.array(fitted_rake(stored_pots(connection, site, stake, simulated)))

    return Rake(*Ledger(connection).derived(f"rake {site} {stake} {simulated}", fit).tolist())


def rake_against(db: Engine, player: Player) -> Rake:
    """Give the rake of the stake at which this opponent is met."""
    with db.connect() as connection:
        return stake_rake(connection, player.site, player.stake, player.simulated)
