"""Seats' rows in a temporary file, so that memory stays bounded and the order of the hands makes no difference."""

import sqlite3
from array import array
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from theread.equity.combos import Ints
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.ranges.learned.evidence import ROW, Rows, seat_rows
from theread.ranges.model import players_of
from theread.ranges.scope import learnable

END = 1 << 60  # above every seat's id
HELD_OUT = END // 160 * 9 * 16  # a fit leaves alone the tenth of the hands from this id up, the same in every fit
_ANONYMOUS = -1


def hand_mark(hand: Hand) -> int:
    """A 56-bit number that is the same for a hand in any database, and as good as random."""
    return int.from_bytes(blake2b(hand_id(hand).encode(), digest_size=7).digest())


class Corpus:
    """The learnable hands of an iterable. A seat's id is its hand's mark and its place, so ids come shuffled."""

    def __init__(self, hands: Iterable[Hand]) -> None:
        self._db = sqlite3.connect("")  # SQLite's name for a file that goes when it is closed
        self._db.execute("PRAGMA cache_size = -131072")  # 128 MB
        self._db.execute("CREATE TABLE seats (id INTEGER, pool INTEGER, player INTEGER, rows BLOB)")
        self.pools: dict[str, int] = {}
        self.first = self.last = ""  # when the earliest and the latest dated hands were played
        marks = array("q")
        for hand in filter(learnable, hands):
            mark, players = hand_mark(hand), players_of(hand)
            pool = self.pools.setdefault(players[0].pool, len(self.pools))
            seats = [
                (16 * mark + seat, pool, _ANONYMOUS if players[seat].anonymous else players[seat].id, rows.tobytes())
                for seat, rows in seat_rows(hand)
            ]
            self._db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", seats)
            marks.append(mark)
            if hand.played_at:
                self.first, self.last = (
                    min(self.first or hand.played_at, hand.played_at),
                    max(self.last, hand.played_at),
                )
        self.marks: Ints = np.unique(np.array(marks, dtype=np.int64))
        self._db.execute("CREATE INDEX by_id ON seats (id)")
        self._db.execute("CREATE INDEX by_pool ON seats (pool, id)")
        self._db.execute("CREATE INDEX by_player ON seats (player, id, pool)")

    def close(self) -> None:
        self._db.close()

    def players(self) -> list[tuple[int, int, int]]:
        """Each named player, a pool that they played in, and their seats there."""
        query = "SELECT player, pool, count(*) FROM seats WHERE player >= 0 GROUP BY player, pool ORDER BY player"
        return self._db.execute(query).fetchall()

    def pool_sizes(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT pool, count(*) FROM seats GROUP BY pool"))

    def ids(self, end: int, start: int = 0) -> Ints:
        found = self._db.execute("SELECT DISTINCT id FROM seats WHERE id >= ? AND id < ? ORDER BY id", (start, end))
        return np.fromiter((row[0] for row in found), dtype=np.int64)

    def real_ids(self, end: int) -> Ints:
        """Without the simulated hands' seats, unless there are no others."""
        simulated = ",".join(str(pool) for name, pool in self.pools.items() if name.endswith("|simulated"))
        query = f"SELECT DISTINCT id FROM seats WHERE id < ? AND pool NOT IN ({simulated}) ORDER BY id"
        ids = np.fromiter((row[0] for row in self._db.execute(query, (end,))), dtype=np.int64)
        return ids if len(ids) else self.ids(end)

    def take(self, ids: Sequence[int]) -> "Seats":
        return self._select(f"id IN ({','.join(map(str, ids))})", len(ids))

    def of_pool(self, pool: int, end: int, limit: int) -> "Seats":
        """The first seats among those with ids below ``end``."""
        return self._select(f"pool = {pool:d} AND id < {end:d}", limit)

    def of_player(self, player: int, end: int, limit: int) -> "Seats":
        return self._select(f"player = {player:d} AND id < {end:d}", limit)

    def _select(self, condition: str, limit: int) -> "Seats":
        """A hand that was given twice counts once."""
        query = (
            f"SELECT id, pool, player, max(rows) FROM seats WHERE {condition} GROUP BY id ORDER BY id LIMIT {limit:d}"
        )
        return Seats(self._db.execute(query).fetchall())


class Seats:
    def __init__(self, records: Sequence[tuple[int, int, int, bytes]]) -> None:
        self.ids, self.pools, self.players = np.array([r[:3] for r in records], dtype=np.int64).reshape(-1, 3).T
        self.rows: Rows = np.frombuffer(b"".join(record[3] for record in records), dtype=ROW)
        self.seat_of: NDArray[np.int64] = np.cumsum(self.rows["first"]) - 1  # by row

    def __len__(self) -> int:
        return len(self.ids)
