"""The stored hands are split into earlier ones to fit on and later ones to score.

Hands without dates are split by table. Past a limit, each side is a sample that the hands' ids fix.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import gt
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Engine

from theread.hands.blocks import NO_TIME
from theread.hands.filters import BY_PLAY, Filters, Selection
from theread.hands.tables import Tables, every
from theread.poker.hand import Hand
from theread.poker.identity import digest
from theread.progress import Progress
from theread.store import log

SCORED_SHARE = 0.3  # This share of each site's hands is scored.
# Hands chosen by what was held would make any range look wrong, or right, so an audit ignores these filters.
BY_CARDS = ("cards", "tag", "all_in")
# A fit on hands chosen by how they went would learn that choice, so BY_PLAY and these narrow only the scored hands.
_BY_SEAT = ("position", "min_stack", "max_stack", "seated")


class HandLimits(NamedTuple):
    """Each side has at most so many hands."""

    fitted: int
    scored: int


USUAL, QUICK = HandLimits(50_000, 20_000), HandLimits(1000, 900)


class DrawnHand(NamedTuple):
    lot: str  # The lowest lots are drawn.
    ref: int
    id: str
    passes: bool  # It passes every filter, and not only those that choose the hands to fit on.


@dataclass(frozen=True, slots=True)
class Split:
    earlier: list[DrawnHand]
    later: list[DrawnHand]
    hands: int  # The two sides were drawn from so many.
    sampled: bool
    simulated: bool
    simulated_left_out: int
    cuts: dict[str, str]  # Each site's scored hands begin at this time.
    undated: int  # So many hands were split by table.


class HandPlace(NamedTuple):
    site: str
    table: str
    number: str


def split_hands(db: Engine, filters: Filters, progress: Progress, limits: HandLimits = USUAL) -> Split:
    """Split the real hands if any pass, and otherwise the simulated ones."""
    with db.connect() as connection:
        selection = Selection(connection, replace(filters, **dict[str, Any].fromkeys(BY_PLAY + _BY_SEAT)))
        tables, passes = selection.tables, Selection(connection, filters).hands
        wide = every(selection.hands, tables.learnable)
        made_up = tables.whose_kind(lambda kind: kind.simulated)
        counts = dict(tables.rows(f"SELECT {made_up}, count(*) FROM {tables.hands} WHERE {wide} GROUP BY 1"))
        simulated = set(counts) == {True}
        wide = every(wide, f"({made_up}) = {simulated}")
        times, total = _cuts(tables, wide), counts.get(simulated, 0)
        progress("Choosing hands", 0, total)
        cut = "CASE " + "".join(f"WHEN {_at(tables, site)} THEN {time} " for site, time in times.items())
        cut = f"{cut} END" if times else "NULL"
        dated = f"time > {NO_TIME}"
        sides = f"{dated} AND time < {cut}", f"time >= {cut} AND {passes}", f"NOT {dated} OR {cut} IS NULL"
        most, found, drawn = (*limits, sum(limits)), [], []
        for side, limit in zip(sides, most, strict=True):
            among_them = f"FROM {tables.hands} WHERE {every(wide, side)}"
            found.append(tables.one(f"SELECT count(*) {among_them}"))
            rows = tables.rows(f"SELECT ref, id, {passes} {among_them} ORDER BY lot LIMIT {limit:d}")
            drawn.append([DrawnHand(digest(hand_id), ref, hand_id, passed) for ref, hand_id, passed in rows])
    earlier, later, undated = drawn
    cuts = {site: str(np.datetime64(time, "s")) for site, time in times.items()}
    scored = scored_ids((own.id, _place_of(hand)) for own, hand in load_drawn(db, undated, "Finding tables", progress))
    earlier += [hand for hand in undated if hand.id not in scored]
    later += [hand for hand in undated if hand.id in scored and hand.passes]
    sampled = any(map(gt, [*found, len(earlier), len(later)], [*most, *limits]))
    left_out = 0 if simulated else counts.get(True, 0)
    earlier, later = sorted(earlier)[: limits.fitted], sorted(later)[: limits.scored]
    return Split(earlier, later, total, sampled, simulated, left_out, cuts, found[-1])


def load_drawn(
    db: Engine, drawn: Sequence[DrawnHand], stage: str, progress: Progress
) -> Iterator[tuple[DrawnHand, Hand]]:
    """Load a few at a time. A hand that has been withdrawn meanwhile is passed over."""
    done, by_ref = 0, {own.ref: own for own in drawn}
    for page in log.pages(db, by_ref, 250):
        yield from ((by_ref[ref], hand) for ref, hand in page.hands().items())
        progress(stage, done := done + len(page.payloads), len(drawn))


def scored_ids(hands: Iterable[tuple[str, HandPlace]]) -> set[str]:
    """Take whole tables in the order of their digests, up to about the share. A site's only table is cut by number."""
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


def _cuts(tables: Tables, wide: str) -> dict[str, int]:
    """Each site has its own cut, since no pool or player spans two. A site whose times do not divide it has none."""
    cuts = {}
    for site in sorted({kind.site for kind in tables.kinds.values()}):
        dated = f"FROM {tables.hands} WHERE {wide} AND {_at(tables, site)} AND time > {NO_TIME}"
        [(count, first)] = tables.rows(f"SELECT count(*), min(time) {dated}")
        if count:
            later = max(round(SCORED_SHARE * count) - 1, 0)
            cut = tables.one(f"SELECT time {dated} ORDER BY time DESC LIMIT 1 OFFSET {later}")
            if cut > first:
                cuts[site] = cut
    return cuts


def _at(tables: Tables, site: str) -> str:
    return tables.whose_kind(lambda kind: kind.site == site)


def _place_of(hand: Hand) -> HandPlace:
    """A table without a name is known by who sat at it, in any order, since the button moves."""
    seating = ascii(sorted(seat.account or seat.name for seat in hand.seats if not seat.anonymous))
    return HandPlace(hand.site, digest(hand.table or seating), hand.number)
