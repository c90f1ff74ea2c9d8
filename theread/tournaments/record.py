"""The record over many tournaments: profit, return on investment and the share in the money.

Each kind of money has a record of its own. Only tournaments whose cost and prize are both known count, and tickets are
counted apart from cash.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from theread import intervals
from theread.intervals import Figure
from theread.poker.money import UNIT
from theread.tournaments.tournament import COLUMNS, KINDS, Tournament, exact

Grouping = Literal["money", "buy-in", "kind", "site", "year", "month"]
FEWEST = 10  # With fewer tournaments no rate is shown.
UNKNOWN = "not known"
_BANDS = (1, 3, 6, 12, 25, 60, 120, 300, 600, 1200)  # The usual prices, with their fees, lie below these ends.


@dataclass(frozen=True, slots=True)
class Record:
    money: str
    group: str
    tournaments: int  # These count, and the next were left out.
    unknown: int
    entries: int
    cost: int
    winnings: int
    tickets: int
    ticket_value: int  # This is the face value of those that name one.
    bounties_unknown: int  # In so many knockouts, bounties may have been won that no source gives.
    roi: Figure
    roi_with_tickets: Figure  # Tickets count at their face value.
    in_the_money: Figure

    @property
    def profit(self) -> int:
        return self.winnings - self.cost

    def as_record(self) -> dict[str, Any]:
        record = {name: getattr(self, name) for name in (*self.__dataclass_fields__, "profit")}
        return record | {name: exact(record[name]) for name in ("cost", "winnings", "ticket_value", "profit")}


def records(events: Iterable[Tournament], by: Grouping = "money") -> list[Record]:
    """Add up each group within each kind of money. The money with the most tournaments comes first."""
    groups: dict[str, dict[tuple[float, str], list[Tournament]]] = defaultdict(lambda: defaultdict(list))
    for event in events:
        groups[event.money][_GROUPS[by](event)].append(event)
    known = {money: sum(e.profit is not None for each in own.values() for e in each) for money, own in groups.items()}
    return [
        _record(money, group, own)
        for money in sorted(groups, key=lambda money: (not money, -known[money], money))
        for (_, group), own in sorted(groups[money].items())
    ]


def _record(money: str, group: str, events: Sequence[Tournament]) -> Record:
    known = [event for event in events if event.profit is not None]
    costs, won = [event.cost or 0 for event in known], [event.winnings or 0 for event in known]
    values = [event.ticket_value or 0 for event in known]
    roi = _roi(known, won)
    with_tickets = _roi(known, [cash + value for cash, value in zip(won, values, strict=True)]) if any(values) else roi
    cashes = [event.in_the_money for event in known if event.in_the_money is not None]
    paid = Figure(value=None, low=None, high=None, n=len(cashes))
    if len(cashes) >= FEWEST:
        shares = intervals.share(pd.Series([float(sum(cashes))]), pd.Series([float(len(cashes))]))
        paid["value"], paid["low"], paid["high"] = (float(column.iloc[0]) for column in shares)
    return Record(
        money, group, len(known), len(events) - len(known), sum(event.entries for event in known), sum(costs), sum(won),
        sum(bool(event.ticket) for event in known), sum(values),
        sum(event.bounties is None and not event.with_bounties for event in known), roi, with_tickets, paid,
    )  # fmt: skip


def _roi(known: Sequence[Tournament], won: Sequence[int]) -> Figure:
    costs = np.array([event.cost for event in known], dtype=float)
    if len(known) < FEWEST or not costs.any():
        return Figure(value=None, low=None, high=None, n=len(known))
    best = float(np.mean([max(_first_prize(event), each) for event, each in zip(known, won, strict=True)]))
    value, low, high = intervals.of_returns(costs, np.array(won, dtype=float), best)
    return Figure(value=value, low=low, high=high, n=len(known))


def _first_prize(event: Tournament) -> float:
    """Where the prizes are not known, the first is about the pool over the fourth root of the field.

    That gives 58% for 9 players, 27% for 180 and 12% for 5,000. It only sets how far an interval reaches.
    """
    if event.prizes and not event.tickets:
        return event.prizes[0]
    field = event.entrants or event.place or 1
    return float((event.pool or field * (event.buy_in or 0)) / field**0.25)


def _band(event: Tournament) -> tuple[float, str]:
    if event.buy_in is None:
        return np.inf, UNKNOWN
    if not event.buy_in:
        return 0, "free"
    for low, high in zip((0, *_BANDS), _BANDS, strict=False):
        if event.buy_in <= high * UNIT:
            return high, f"over {low:,} to {high:,}" if low else f"up to {high:,}"
    return _BANDS[-1] + 1, f"over {_BANDS[-1]:,}"


_GROUPS: dict[Grouping, Callable[[Tournament], tuple[float, str]]] = {
    "money": lambda event: (0, "all"),
    "buy-in": _band,
    "kind": lambda event: (KINDS.index(event.kind), event.kind) if event.kind else (np.inf, UNKNOWN),
    "site": lambda event: (0, event.site or UNKNOWN),
    "year": lambda event: (0, event.started_at[:4] or UNKNOWN),
    "month": lambda event: (0, event.started_at[:7] or UNKNOWN),
}


def table(events: Iterable[Tournament]) -> pd.DataFrame:
    """Give a row for each tournament. Amounts are Decimals, and what is unknown is missing."""
    frame = pd.DataFrame([event.as_record() for event in events], columns=list(COLUMNS), dtype=object)
    whole = dict.fromkeys(("entries", "entrants", "place", "hands"), "Int64")
    return frame.astype(whole | dict.fromkeys(("local_time", "simulated"), "bool"))
