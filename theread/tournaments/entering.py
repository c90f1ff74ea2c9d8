"""What the user says about a tournament, and the prize structures that they keep for reuse, as events.

Values come as they were typed. Saying what already holds writes nothing, and a ValueError's message is fit to show.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, select

from theread.hands import facts
from theread.importers.entries import LONGEST_NAME
from theread.importers.tournaments.report import PLAY, Sum, sum_of
from theread.poker import money
from theread.poker.money import CENT, UNIT
from theread.store import events
from theread.store.events import ENTERED
from theread.store.rows import storable
from theread.store.schema import prize_structures, tournament_hands
from theread.tournaments.stored import Whose, gather, load, whose
from theread.tournaments.tournament import Sources, Tournament, merged

MOST_PRIZES, LARGEST_COUNT = 10_000, 10_000_000
COUNTS = ("entries", "entrants", "place")
_LABELS = {"started_at": "start", "buy_in": "buy-in", "rebuys": "cost of rebuys", "chips": "chips in play"}


class Prizes(NamedTuple):
    """A list of prizes as it was typed."""

    sums: list[Sum]
    percent: bool  # They are shares of the pool.


def enter(db: Engine, site: str, number: str, typed: Mapping[str, str], alike: bool = False) -> int:
    """Set these fields, by the names of `events.ENTERED`. An empty text gives a field back to the files.

    With ``alike`` the prizes also go to the like tournaments that have none. Return how many changed in all.
    """
    site, number = _name(site, "site"), _name(number, "number")
    if not number:
        raise ValueError("a tournament needs a number, or some name that no other of its site has")
    with facts.changing(db) as connection:
        who = whose(connection)
        sources = gather(connection, who, (site, number)).get((site, number), Sources())
        before = sources.entered
        event = _with(site, number, sources, typed)
        changed = [(number, event.entered)] * (event.entered != before)
        if alike and event.prizes and not event.tickets:
            shared = {"prizes": list(event.prizes)} | ({"entrants": event.entrants} if event.entrants else {})
            for other in _like(connection, event):
                changed.append((other.number, dict(sorted((shared | other.entered).items()))))
        for each, said in changed:
            payload = {"site": site, "number": each, "said": said}
            facts.record_next(connection, events.TOURNAMENT_ENTERED, "tournaments", payload)
    return len(changed)


def _like(connection: Connection, event: Tournament) -> list[Tournament]:
    """List the others that have no prizes, and this one's site, name, price and field.

    One whose field is unknown counts if this was a single table, and its own table always had the same chips.
    """
    chips: dict[str, set[int | None]] = defaultdict(set)
    totals = select(*tournament_hands.c["number", "chips"]).where(tournament_hands.c.site == event.site).distinct()
    for number, total in connection.execute(totals):
        chips[number].add(total)

    def terms(each: Tournament) -> tuple[object, ...]:
        return each.site, each.name, each.currency, each.buy_in, each.fee, each.knockout

    def same_field(other: Tournament) -> bool:
        if other.entrants:
            return other.entrants == event.entrants and (other.pool == event.pool or None in (other.pool, event.pool))
        one_table = 0 < (event.entrants or 0) <= event.table_size == other.table_size >= (other.place or 0)
        return one_table and chips[other.number] == chips[event.number]

    priced = [each for each in load(connection, Whose()) if terms(each) == terms(event) and each.buy_in is not None]
    return [other for other in priced if other.number != event.number and not other.prizes and same_field(other)]


def _with(site: str, number: str, sources: Sources, typed: Mapping[str, str]) -> Tournament:
    said = {name: value for name, value in sources.entered.items() if name not in typed}
    typed = {name: text.strip() for name, text in typed.items() if text.strip()}
    stated = set()
    for name, text in typed.items():
        try:
            if name == "prizes":
                stated |= {each.money for each in read_prizes(text).sums}
            elif ENTERED[name] is str or name in COUNTS:
                said[name] = _plain(name, text)
            else:
                said[name], currency = sum_of(text)
                stated.add(currency)
        except ValueError as error:
            raise ValueError(f"the {_LABELS.get(name, name)} cannot be used: {error}") from None
    sources.entered = said
    event = merged(site, number, sources)
    if not event.currency and len(stated - {PLAY}) == 1:
        said["money"] = min(stated - {PLAY})
    elif not event.currency and len(stated - {PLAY}) > 1:
        raise ValueError(f"the amounts are in {' and '.join(sorted(stated - {PLAY}))}; give them all in one money")
    elif wrong := stated - {PLAY, event.currency, event.prize_currency}:
        raise ValueError(f"this tournament is in {event.currency}, and an amount is in {max(wrong)}")
    elif not event.currency and any(said.get(name) for name in ("buy_in", "prize", "bounties", "rebuys")):
        raise ValueError("nothing says which money this is; give it, such as USD or play")
    if "prizes" in typed:
        said["prizes"] = _amounts(read_prizes(typed["prizes"]), event)
    sources.entered = dict(sorted(said.items()))
    event = merged(site, number, sources)
    _require_sense(event)
    return event


def _plain(name: str, text: str) -> Any:
    if name in COUNTS:
        digits = re.sub(r"(?<=\d)[,. ](?=\d{3}\b)", "", text)
        if not (digits.isdecimal() and len(digits) < 9 and 1 <= int(digits) <= LARGEST_COUNT):
            raise ValueError(f"{text!r:.40} is not a whole number from 1 to {LARGEST_COUNT:,}")
        return int(digits)
    if name == "started_at":
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = None
        if moment is None or moment.tzinfo:
            raise ValueError(f"{text!r:.40} is not a day such as 2025-03-02, with or without a time in UTC")
        return moment.isoformat(timespec="seconds")
    if name == "money":
        try:
            return PLAY if text.lower() == PLAY else sum_of(f"0 {text.upper()}").money
        except ValueError:
            raise ValueError(f"{text!r:.40} is not a currency such as USD, or play") from None
    return _name(text, name)


def _require_sense(event: Tournament) -> None:
    said = event.entered
    if event.entrants and said.keys() & {"place", "entrants"} and (event.place or 0) > event.entrants:
        raise ValueError(f"nobody finishes in place {event.place:,} of {event.entrants:,}")
    if event.entrants and said.keys() & {"prizes", "entrants"} and len(event.prizes) > event.entrants:
        raise ValueError(f"there are {len(event.prizes):,} prizes for {event.entrants:,} entrants")
    if "fee" in said and said["fee"] > (event.buy_in or 0):
        raise ValueError("the fee is a part of the buy-in, and so cannot be larger")


def read_prizes(text: str) -> Prizes:
    """Read ``50,30,20``, ``50% 30% 20%`` or ``1,200; 800; 500x2``, in which ``x`` repeats a prize.

    Commas part the prizes only where no space or semicolon does, so that an amount can have them too.
    """
    text = re.sub(r"\s*[x×*]\s*(?=\d)", "x", re.sub(r"\s+(?=[%€]($|[\s,;x]))", "", text.strip()))
    if re.search(r",\s", text) and (inner := re.search(r"\d+,\d\d?(?![\d€%])", text)):
        raise ValueError(f"{inner[0]!r:.40} could be one prize or two; part them all by spaces, or all by commas")
    parts = [part.rstrip(",") for part in re.split(r"[\s;]+" if re.search(r"[\s;]", text) else ",", text) if part]
    sums: list[Sum] = []
    for part in parts:
        prize, _, times = part.partition("x")
        if not (times := times or "1").isdecimal() or not 0 < int(times[:9]) <= MOST_PRIZES - len(sums):
            raise ValueError(f"{part!r:.40} does not repeat a prize, within the limit of {MOST_PRIZES:,} places")
        # No share is in thousands, so 19.275% has three decimals.
        share = prize.endswith("%") and Sum(money.from_number(prize[:-1].replace(",", ".")), PLAY)
        sums += [share or sum_of(prize)] * int(times)
    amounts, percent = [each.amount for each in sums], {"%" in part for part in parts}
    if len(percent) != 1:
        raise ValueError("give all the prizes as amounts, or all as percentages of the pool")
    if min(amounts) <= 0 or any(higher < lower for higher, lower in pairwise(amounts)):
        raise ValueError("give them from first place down, each above 0, and with spaces between if they have commas")
    if percent == {True} and abs(sum(amounts) - 100 * UNIT) > UNIT // 2:
        raise ValueError(f"the percentages add up to {money.spell(sum(amounts))}, not 100")
    return Prizes(sums, percent.pop())


def _amounts(prizes: Prizes, event: Tournament) -> list[int]:
    """Shares are rounded down to the cent, and first place has what is over."""
    amounts = [each.amount for each in prizes.sums]
    if not prizes.percent:
        return amounts
    if not (pool := event.prize_pool) and event.knockout:
        raise ValueError(
            "no file says how much of this knockout's pool went to bounties, so give the prizes as amounts"
        )
    if not pool:
        raise ValueError("percentages need the pool: give the buy-in, its fee and the entrants, or give amounts")
    shares = [int(Fraction(pool * amount, sum(amounts))) // CENT * CENT for amount in amounts]
    if not shares[-1]:
        raise ValueError("the last prize would be less than a cent")
    return [pool - sum(shares[1:]), *shares[1:]]


def structures(db: Engine) -> dict[str, str]:
    """Give the saved lists of prizes, as they were typed, by name."""
    with db.connect() as connection:
        return _structures(connection)


def save_structure(db: Engine, name: str, prizes: str) -> None:
    """With no prizes the structure is forgotten. Tournaments that took their prizes from it keep them."""
    name, prizes = _name(name, "name"), " ".join(prizes.split())
    if not name:
        raise ValueError("a structure needs a name")
    if prizes:
        read_prizes(prizes)
    with facts.changing(db) as connection:
        if _structures(connection).get(name, "") != prizes:
            facts.record_next(connection, events.STRUCTURE_SAVED, "tournaments", {"name": name, "prizes": prizes})


def _structures(connection: Connection) -> dict[str, str]:
    return {row.name: row.prizes for row in connection.execute(select(prize_structures).order_by("name"))}


def _name(text: str, what: str) -> str:
    if len(text := storable(text).strip()) > LONGEST_NAME:
        raise ValueError(f"the {what} is longer than the limit of {LONGEST_NAME} characters")
    return text
