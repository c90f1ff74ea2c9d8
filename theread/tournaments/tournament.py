"""One tournament as one player played it, merged from its summaries, its hands and what the user has entered.

The user outranks a summary, and a summary the hands. The merge does not depend on the order of import.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from theread.importers.tournaments.in_hands import Turn
from theread.importers.tournaments.report import PLAY, TICKETS, Report, prize_list
from theread.poker.money import to_decimal

T = TypeVar("T")
KINDS = ("multi-table", "single-table", "knockout", "satellite")
ONE_TABLE = 10  # players
SIMULATED = "Simulated"  # This is the site of the samples.
COLUMNS = (
    "site", "number", "name", "kind", "game", "started_at", "local_time", "player", "money", "buy_in", "fee", "bounty",
    "entries", "rebuys", "cost", "entrants", "place", "prize", "bounties", "ticket", "ticket_value", "profit",
    "prize_money", "pool", "prizes", "hands", "simulated",
)  # fmt: skip
_AMOUNTS = ("buy_in", "fee", "bounty", "rebuys", "cost", "prize", "bounties", "ticket_value", "profit", "pool")


@dataclass(frozen=True, slots=True)
class Tournament:
    """None means unknown. The fields that a `Report` has too mean the same there."""

    site: str
    number: str
    name: str
    kind: str  # It is one of KINDS, or empty.
    game: str
    started_at: str
    local_time: bool
    simulated: bool
    knockout: bool
    currency: str  # The buy-in is in this, and `money` names it.
    buy_in: int | None
    fee: int | None
    bounty: int | None
    entrants: int | None
    prize_currency: str
    pool: int | None
    prizes: tuple[int, ...]
    tickets: bool
    chips: int | None
    player: str
    entries: int
    rebuys: int
    place: int | None
    prize: int | None
    with_bounties: bool
    bounties: int | None
    ticket: str
    ticket_value: int | None
    hands: int
    table_size: int
    summaries: int
    entered: dict[str, Any]

    @property
    def money(self) -> str:
        """Amounts may be summed only where this is the same. It is spelled as for the hands of a cash game."""
        return self._named(self.currency)

    @property
    def prize_money(self) -> str:
        return TICKETS if self.tickets else self._named(self.prize_currency)

    @property
    def prize_pool(self) -> int | None:
        """The places share this. A knockout's stated pool may count the bounties too, as GGPoker's does."""
        paid_in = None if self.buy_in is None or self.fee is None else (self.buy_in - self.fee) * (self.entrants or 0)
        if self.pool and (not self.knockout or self.pool < (paid_in or 0)):
            return self.pool
        if not paid_in or self.pool not in (None, paid_in) or bool(self.bounty) != self.knockout:
            return None
        return paid_in - (self.bounty or 0) * (self.entrants or 0)

    @property
    def cost(self) -> int | None:
        return None if self.buy_in is None else self.buy_in * self.entries + self.rebuys

    @property
    def winnings(self) -> int | None:
        """This is the cash that is known to have been won."""
        return None if self.prize is None else self.prize + (self.bounties or 0)

    @property
    def profit(self) -> int | None:
        if self.cost is None or self.winnings is None or self.prize_currency != self.currency:
            return None
        return self.winnings - self.cost

    @property
    def in_the_money(self) -> bool | None:
        """A ticket counts, and bounties alone do not."""
        return None if self.prize is None or self.with_bounties else bool(self.prize or self.ticket)

    def as_record(self) -> dict[str, Any]:
        record = {name: getattr(self, name) for name in COLUMNS}
        record |= {name: exact(record[name]) for name in _AMOUNTS}
        return record | {"prizes": list(map(exact, self.prizes))}

    def _named(self, currency: str) -> str:
        if currency == PLAY:
            return f"{self.site} play money"
        return f"simulated {currency}" if self.simulated and currency else currency


def exact(amount: int | None) -> Decimal | None:
    return None if amount is None else to_decimal(amount, cents=True)


class Dealt(NamedTuple):
    """These hands of a tournament agree in all but their times."""

    terms: Report
    hands: int
    first_at: str
    local_time: bool
    game: str
    table_size: int
    simulated: bool


class Seen(NamedTuple):
    """In this hand someone finished, won a bounty or bought chips."""

    played_at: str
    turn: Turn
    seat: int | None  # The player sat here.


@dataclass(slots=True)
class Sources:
    summaries: list[Report] = field(default_factory=list)
    dealt: list[Dealt] = field(default_factory=list)
    turns: list[Seen] = field(default_factory=list)  # in the order of play
    entered: dict[str, Any] = field(default_factory=dict)
    own: list[Report] = field(default_factory=list)  # These tell the player's result.
    seated_as: str = ""
    last_at: str | None = None  # The player's last hand was then. It is None if they sat in none.
    stacks: int = (
        0  # The hands show that the player bought in at least this often, by losing every chip and playing on.
    )


def merged(site: str, number: str, sources: Sources) -> Tournament:
    entered = Report(**sources.entered)
    reports = [*sorted(sources.summaries, key=Report.as_json), *(each.terms for each in sources.dealt)]
    # A source may leave out a part of the price, as Winamax has the bounty, and none adds one.
    price = max(reports, key=lambda each: (each.buy_in or -(each.buy_in is None), each.bounty or 0), default=entered)
    if entered.buy_in is not None and entered.buy_in != price.buy_in:
        price = entered
    entrants = entered.entrants or max((each.entrants or 0 for each in reports), default=0) or None
    # A summary that was written later knows the prizes, or more of the field.
    latest = sorted(reports, key=lambda each: (bool(each.prizes), each.entrants or 0, each.pool or 0), reverse=True)
    pool = _first(*(each.pool for each in latest))
    paid_in = _text(*(each.prize_money for each in latest), *(seen.turn.money for seen in sources.turns))
    bought_in = _text(price.money, *(each.money for each in reports)) if price.buy_in != 0 else ""
    currency = entered.money or bought_in or paid_in or price.money
    prizes, tickets = _prizes(entered, reports, sources.turns, pool)
    knockout = bool(entered.bounties) or any(each.knockout for each in reports)
    fee = None if knockout and price.bounty is None else price.fee  # Either part of the price may hold the bounty.
    satellite = any(each.satellite for each in reports)
    own = _result(sources, entered, prizes, tickets, satellite)
    if pool and (own.ticket_value or 0) > pool:  # Winamax has written a ticket of 10€ in cents, as 1000€.
        own.ticket_value = None
    by_field = KINDS[entrants <= ONE_TABLE] if entrants else ""
    kind = "satellite" if satellite else "knockout" if knockout else by_field
    times = [(each.started_at, each.local_time) for each in (entered, *reports) if each.started_at]
    times += sorted((each.first_at, each.local_time) for each in sources.dealt if each.first_at)
    started_at, local_time = times[0] if times else ("", False)
    games = {each.game for each in sources.dealt} or {each.game for each in reports}
    return Tournament(
        site=site, number=number, name=_text(entered.name, *(each.name for each in reports)), kind=kind,
        game=min(games) if len(games) == 1 else "", started_at=started_at, local_time=local_time,
        simulated=site == SIMULATED or any(each.simulated for each in sources.dealt), knockout=knockout,
        currency=currency, buy_in=price.buy_in, fee=_first(entered.fee, fee), bounty=price.bounty,
        entrants=entrants, prize_currency=entered.money or paid_in or currency, pool=pool, prizes=tuple(prizes),
        tickets=tickets, chips=entered.chips, player=own.player, entries=own.entries or 1, rebuys=own.rebuys or 0,
        place=own.place, prize=own.prize, with_bounties=own.with_bounties,
        bounties=own.bounties if knockout else 0, ticket=own.ticket, ticket_value=own.ticket_value,
        hands=sum(each.hands for each in sources.dealt),
        table_size=max((each.table_size for each in sources.dealt), default=0), summaries=len(sources.summaries),
        entered=sources.entered,
    )  # fmt: skip


def _prizes(entered: Report, reports: list[Report], turns: list[Seen], pool: int | None) -> tuple[list[int], bool]:
    if stated := next((each for each in (entered, *reports) if each.prizes), None):
        return stated.prizes, stated.tickets
    if any(each.place == 1 and each.prize and each.prize == pool and not each.with_bounties for each in reports):
        return [pool or 0], False
    return prize_list([finish for seen in turns for finish in seen.turn.finishes.values()], pool)


def _result(sources: Sources, entered: Report, prizes: Sequence[int], tickets: bool, satellite: bool) -> Report:
    summed, seen = _by_summaries(sources.own), _by_hands(sources)
    ended = summed if summed.prize is not None or seen.place is None else seen
    own = Report(player=summed.player or sources.seated_as, place=entered.place or ended.place)
    own.rebuys = _first(entered.rebuys, summed.rebuys, seen.rebuys)
    own.entries = entered.entries or max(summed.entries or 1, seen.entries or 1, 0 if own.rebuys else sources.stacks)
    if own.place == ended.place:  # What the files say was won goes with the place that they give.
        own.prize, own.ticket, own.ticket_value = ended.prize, ended.ticket, ended.ticket_value
    if own.prize is None and own.place and prizes and not entered.ticket:
        paid = own.place <= len(prizes)
        if not (paid and satellite and entered.prizes):  # A typed list does not say which of its prizes are tickets.
            own.prize = prizes[own.place - 1] if paid and not tickets else 0
            own.ticket = "A ticket" * (paid and tickets)
    if entered.ticket:
        own.prize, own.ticket, own.ticket_value = own.prize or 0, entered.ticket, None
    own.with_bounties = ended.with_bounties and entered.prize is None and own.place == ended.place
    own.prize = _first(entered.prize, own.prize)
    own.bounties = _first(entered.bounties, summed.bounties, seen.bounties)
    if own.with_bounties and entered.bounties is not None:
        own.prize, own.with_bounties = max((own.prize or 0) - entered.bounties, 0), False
    elif own.with_bounties:
        own.bounties = None
    return own


def _by_summaries(own: Iterable[Report]) -> Report:
    """Of several summaries of one entry, the one that says most is the latest."""
    ranked = sorted(own, key=Report.as_json)
    ranked.sort(key=lambda each: (each.entries or 0, each.prize is not None, each.entrants or 0))
    entries = [each for _, each in sorted({each.entry: each for each in ranked}.items())]
    if not entries:
        return Report()
    last = entries[-1]
    return Report(
        player=last.player, entries=max(len(entries), last.entries or 1), rebuys=_sum(each.rebuys for each in entries),
        place=last.place, prize=_sum(each.prize for each in entries), with_bounties=last.with_bounties,
        bounties=_sum(each.bounties for each in entries), ticket=last.ticket, ticket_value=last.ticket_value,
    )  # fmt: skip


def _by_hands(sources: Sources) -> Report:
    turns = [(at, turn, seat) for at, turn, seat in sources.turns if seat is not None]
    own = Report(rebuys=sum(turn.rebuys.get(seat, 0) for _, turn, seat in turns))
    if ends := [(at, turn.finishes[seat]) for at, turn, seat in turns if seat in turn.finishes]:
        at, last = ends[-1]
        own.entries = len(ends) + (at != sources.last_at)
        if at == sources.last_at:
            own.place, own.prize, own.ticket = last.place, _sum(finish.prize for _, finish in ends), last.ticket
            # A site that writes the places and their prizes writes the bounties too.
            own.bounties = None if own.prize is None else sum(turn.bounties.get(seat, 0) for _, turn, seat in turns)
    return own


def _first(*values: T | None) -> T | None:
    return next((value for value in values if value is not None), None)


def _text(*texts: str) -> str:
    return next(filter(None, texts), "")


def _sum(amounts: Iterable[int | None]) -> int | None:
    found = list(amounts)
    return None if None in found else sum(filter(None, found))
