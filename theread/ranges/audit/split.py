"""Which hands without a date are scored. Whole tables are, and the choice owes nothing to the order of import."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from theread.poker.hand import Hand
from theread.poker.identity import digest

SCORED_SHARE = 0.3  # of each site's hands


class Place(NamedTuple):
    site: str
    table: str
    number: str


def place_of(hand: Hand) -> Place:
    """A table without a name is known by who sat at it, in any order, since the button moves."""
    seating = ascii(sorted(seat.account or seat.name for seat in hand.seats if not seat.anonymous))
    return Place(hand.site, digest(hand.table or seating), hand.number)


def scored_ids(hands: Iterable[tuple[str, Place]]) -> set[str]:
    """Tables in the order of their digests, as near the share as they come. A site's only table is cut by number."""
    sites: dict[str, dict[str, list[tuple[int, str, str]]]] = defaultdict(lambda: defaultdict(list))
    for hand_id, place in hands:
        sites[place.site][place.table].append((len(place.number), place.number, hand_id))
    scored = []
    for by_table in sites.values():
        tables = [sorted(by_table[table]) for table in sorted(by_table)]
        wanted = SCORED_SHARE * sum(map(len, tables))
        if len(tables) == 1:
            scored += tables[0][len(tables[0]) - round(wanted) :]
            continue
        taken: list[tuple[int, str, str]] = []
        for table in tables:
            if len(taken) + len(table) / 2 <= wanted:
                taken += table
        smallest = min(tables, key=len)
        scored += taken or smallest
    return {hand_id for _, _, hand_id in scored}
