"""The record of what one source says about a tournament, and the reading of the sums and awards in it."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from theread.importers import spelling
from theread.poker.money import CENT, UNIT

PLAY, TICKETS = "play", "tickets"  # These stand where a currency's code would.

_SIGNS = re.escape("".join(spelling.SYMBOLS))
_SUM = re.compile(
    rf"(?:(?P<before>[A-Z]{{3}}) ?)?(?P<kind>[A-Z]{{1,2}}\$)?(?P<sum>[{_SIGNS}]? ?\d[\d.,' ]*[{_SIGNS}]?)"
    r" ?(?P<after>[A-Z]{2,4})?s?"
)
_FREE = re.compile(r"free(?:roll)?|gratuit|ticket(?: only)?", re.IGNORECASE)
_FACE_VALUE = re.compile(rf"ticket (.+)|(.+) (?:entry|ticket)|entry \((.+)\)|[{_SIGNS}]", re.IGNORECASE)
_IN_KIND = re.compile(r"\b(?:ticket|entry|seat|package|token)", re.IGNORECASE)
_SATELLITE = re.compile(r"\b(?:(?:mega|super)?sat(?:ellite)?|qualif\w*)\b", re.IGNORECASE)
_KNOCKOUT = re.compile(r"\b(?:P?KO|knock-?out|bounty)\b", re.IGNORECASE)


@dataclass(slots=True)
class Report:
    """None, or an empty text, means that the source does not say. Amounts are in the units of `poker.money`."""

    site: str = ""
    number: str = ""
    name: str = ""
    game: str = ""  # This is a key of GAMES.
    started_at: str = ""
    local_time: bool = False
    satellite: bool = False
    knockout: bool = False
    money: str = ""  # This is an ISO code, PLAY, or a site's own unit such as FPP.
    buy_in: int | None = None  # One entry costs this in all, with the fee and the bounty.
    fee: int | None = None
    bounty: int | None = None
    entrants: int | None = None
    prize_money: str = ""  # The pool and the prizes are in this, which need not be the buy-in's money.
    pool: int | None = None
    prizes: list[int] = field(default_factory=list)  # This has every paid place from the first, or none.
    tickets: bool = False  # The prizes are tickets of one kind, and each counts as 1.
    chips: int | None = None  # So many were in play once nobody could enter or buy more.
    # The rest is about the player for whom the source was written.
    player: str = ""
    entry: str = ""  # Where each entry has a summary of its own, this tells them apart, and a later one sorts later.
    entries: int | None = None
    rebuys: int | None = None  # This is what the rebuys and add-ons cost.
    place: int | None = None
    prize: int | None = None
    with_bounties: bool = False  # The prize includes the bounties, and the source does not part them.
    bounties: int | None = None
    ticket: str = ""
    ticket_value: int | None = None
    # A summary that was written for nobody has each name's place, prize, ticket and number of entries.
    others: dict[str, list[Any]] = field(default_factory=dict)

    def as_json(self) -> str:
        said = {name: value for name, empty in _EMPTY.items() if (value := getattr(self, name)) != empty}
        return json.dumps(said, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Report":
        return cls(**json.loads(text))

    def name_as(self, name: str) -> None:
        self.name = name
        self.satellite |= _SATELLITE.search(name) is not None
        self.knockout |= _KNOCKOUT.search(name) is not None

    def price_as(self, text: str, parts: str = "bounty fee") -> None:
        """Read a buy-in such as ``$4.50+$0.50 USD``. Of three parts, the last two are in the order of ``parts``."""
        if _FREE.fullmatch(text):
            self.buy_in = self.fee = 0
            return
        sums = [sum_of(part) for part in re.split("[+/]", text)]
        if len(sums) > 3:
            raise ValueError(f"the buy-in {text!r:.60} has more than three parts")
        self.money = next((each.money for each in reversed(sums) if each.money != PLAY), PLAY)
        self.buy_in = sum(each.amount for each in sums)
        named = dict(zip(parts.split() if len(sums) == 3 else ["fee"], sums[1:], strict=False))
        self.fee, self.bounty = (named[part].amount if part in named else None for part in ("fee", "bounty"))
        self.knockout |= bool(self.bounty)


_EMPTY = {each.name: getattr(Report(), each.name) for each in fields(Report)}


class Sum(NamedTuple):
    amount: int
    money: str


class Finish(NamedTuple):
    place: int
    prize: int | None  # It is None where the source gives the place alone.
    ticket: str = ""


def sum_of(text: str) -> Sum:
    """Read ``$5.50``, ``5,50 €``, ``USD 5.50`` or ``100 FPP``. A bare number is play money."""
    if not (found := _SUM.fullmatch(spelling.with_symbols(text).strip())):
        raise ValueError(f"{text.strip()!r:.60} is not an amount")
    money = found["after"] or found["before"] or found["kind"] or spelling.currency(found["sum"]) or PLAY
    return Sum(spelling.amount(found["sum"]), spelling.PLAY_MONEY.get(money, money))


def is_ticket(award: str) -> bool:
    """An award in words is a ticket or a seat. One that starts with an amount is cash unless it says otherwise."""
    if _SUM.match(award):
        return _IN_KIND.search(award) is not None
    return re.search(r"[^\W\d_]{4}", award) is not None


def face_value(ticket: str, money: str) -> int | None:
    """Give the value that a ticket such as ``Ticket 10€`` or ``$50 Entry`` names, if that is in this money."""
    stated = found[found.lastindex] if (found := _FACE_VALUE.fullmatch(ticket)) and found.lastindex else ""
    return value.amount if _SUM.fullmatch(stated) and (value := sum_of(stated)).money == money else None


def prize_list(finishes: Iterable[Finish], pool: int | None = None) -> tuple[list[int], bool]:
    """Give every prize from the first, and whether they are tickets, if these finishes show them all.

    They do when they run without a gap from first place to one that won nothing, or add up to the pool.
    """
    paid: list[Finish] = []
    for finish in sorted(finishes, key=lambda finish: finish.place):
        if finish.place > len(paid) + 1 or finish.prize is None:  # Players who tie share the better place.
            break
        if not (finish.prize or finish.ticket):
            return _as_prizes(paid)
        paid.append(finish)
    short = None if pool is None else abs(pool - sum(finish.prize or 0 for finish in paid))
    return _as_prizes(paid if short is not None and short < CENT * len(paid) else [])


def _as_prizes(paid: Sequence[Finish]) -> tuple[list[int], bool]:
    """Tickets are not cash, so a list that mixes the two is not known."""
    awards = {(finish.prize, finish.ticket) for finish in paid}
    if not any(ticket for _, ticket in awards):
        return sorted((finish.prize or 0 for finish in paid), reverse=True), False
    return ([UNIT] * len(paid), True) if len(awards) == 1 and not paid[0].prize else ([], False)
