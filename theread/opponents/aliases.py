"""Names that are likely to be one person's."""

import re
from collections import defaultdict
from itertools import combinations
from typing import Any, NamedTuple

from sqlalchemy import Engine, select

from theread.hands.people import sat_together
from theread.hands.tables import Tables, among
from theread.poker.statistics import VPIP
from theread.store.rows import caseless
from theread.store.schema import links, players

MOST_SPELLINGS = 4  # A stem that more names share, such as "player", says nothing of who they are.
MOST_OF_A_NAME, MOST_SUGGESTED = 200, 50


class Alias(NamedTuple):
    player: int
    to: int  # This one has more hands.
    name: str
    to_name: str
    why: str


def likely_aliases(db: Engine) -> list[Alias]:
    """Pair names that differ only in case, marks, digits or the id after an @, and that never sat together.

    A name goes with the first of the better known ones that it could be. Those with the most hands come first.
    """
    with db.connect() as connection:
        tables, person = Tables(connection), {row.player_id: row.person for row in connection.execute(select(links))}
        by_stem: dict[tuple[str, bool], list[Any]] = defaultdict(list)
        for row in connection.execute(select(players).where(~players.c.pool)):
            if len(stem := re.sub(r"[\W\d_]", "", _nickname(row.name))) >= 3:
                by_stem[stem, row.simulated].append(row)
        groups = [
            rows
            for rows in by_stem.values()
            if 1 < len(rows) <= MOST_OF_A_NAME and len({_nickname(row.name) for row in rows}) <= MOST_SPELLINGS
        ]
        names = {row.id for rows in groups for row in rows}
        met = {
            (person.get(a, a), person.get(b, b)) for a, b in sat_together(tables, {*names, *person, *person.values()})
        }
        counted = tables.rows(f"""
            SELECT player, count(*), sum(taken & {VPIP}) / greatest(sum(chances & {VPIP}), 1)
            FROM {tables.seats} WHERE {among("player", names)} GROUP BY player
        """)
    hands, vpip = ({row[0]: row[column] for row in counted} for column in (1, 2))
    found: dict[int, Alias] = {}
    for rows in groups:
        for known, other in combinations(sorted(rows, key=lambda row: (-hands[row.id], row.id)), 2):
            first, second = person.get(known.id, known.id), person.get(other.id, other.id)
            if first != second and (first, second) not in met and not {first, second} & found.keys():
                why = (
                    f"They never sat together. One plays {vpip[other.id]:.0%} of {hands[other.id]:,} "
                    f"hand{'s' * (hands[other.id] != 1)}, and the other {vpip[known.id]:.0%} of {hands[known.id]:,}."
                )
                found[second] = Alias(other.id, known.id, _full_name(other), _full_name(known), why)
    return sorted(found.values(), key=lambda alias: (-hands[alias.player], alias.player))[:MOST_SUGGESTED]


def _nickname(name: str) -> str:
    return caseless(name.partition(" @ ")[0])


def _full_name(row: Any) -> str:
    return f"{row.site}/{row.name}" if row.site else str(row.name)
