"""What a hand's own text says of its tournament: the buy-in, who finished where and for how much, and bounties.

The hand has been accepted by then, so a line that cannot be read leaves its part unknown.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from theread.importers.spelling import SYMBOLS, amount
from theread.importers.tournaments.report import Finish, Report, is_ticket, sum_of
from theread.poker import money
from theread.poker.hand import Hand

_SIGN = f"[{re.escape(''.join(SYMBOLS))}]"
_SUM = rf"(?:{_SIGN} ?)?\d[\d.,]*(?: ?{_SIGN})?"
_PRICE = rf"{_SUM}(?: ?\+ ?{_SUM}){{1,2}}(?: [A-Z]{{3}}\b)?"
# Each finds the first lines of one layout, with the tournament's name and its price where they are given.
_HEADINGS = tuple(
    map(
        re.compile,
        (
            r'Winamax Poker . Tournament "(?P<name>.*)" buyIn: (?P<price>.+?) level',
            r"^ *(?:GG ?)?Poker Hand #\w+: Tournament #\d+, (?P<name>.+?) (?:Hold'em|Omaha|PLO|Short ?Deck)"
            r"(?!.*(?:Hold'em|Omaha))",
            rf"Tournament #\d+,? (?P<price>{_PRICE}|\d+ ?(?:FPP|SC)\b|Free(?:roll)?\b)",
            r"\nTournament '(?P<name>(?:(?P<price>₮[\d.,]+) (?!.*(?i:freeroll))(?!GTD))?.*)' '\d+'",
            rf"\(Buyin (?P<price>{_PRICE})\)",
            rf"(?P<price>{_SIGN} ?\d[\d.,]*(?: [A-Z]{{3}})? Buy-in(?: +\+ {_SUM} Entry Fee)?) +Trny",
            r"Hand #\d+ - (?P<name>.+) Tournament #",
        ),
    )
)
_HEAD = 600  # The heading is within this many characters.
_WORTH_READING = re.compile(r"bounty|finished |wins (?:the tourn|an entry)|re-buys|add-on|: Ranking")
_ON_A_HEAD = re.compile(r"Seat (\d+): .*, (\S+) bounty\).*")
_FINISHED = re.compile(
    r"(?:finished (?:the tournament )?in (\d[\d, ]*?)(?:st|nd|rd|th)?(?: place)?|wins the tournament)"
    r"(?: and receive[ds] (.+?))?(?: - congratulations!)?\.?"
)
_ENTRY = re.compile(r"wins an entry to tournament #(\d+).*")
_KNOCKED_OUT = re.compile(
    r"wins (?:the )?(\S+) (?:bounty )?for (?:eliminating|splitting the elimination of) .+?"
    r"(?: and their own bounty increases by (\S+) to (\S+))?"
)
_BOUGHT = re.compile(r"(?:re-buys|takes the add-on) and receives [\d,]+ chips for (.+?)\.?")
_RANKING = re.compile(r"(?:\[ME\] )?: Ranking (\d+)")
_PRIZE = re.compile(r"(?:\[ME\] )?: (?:Prize ([\w ]+)|BOUNTY PRIZE) \[(.+)\]")
_XML_FIELD = re.compile(r"<(\w+)>([^<]*)</\1>")


@dataclass(slots=True)
class Turn:
    """This happened to the tournament in one hand. Players are given by their place in `Hand.seats`."""

    finishes: dict[int, Finish] = field(default_factory=dict)
    bounties: dict[int, int] = field(default_factory=dict)
    rebuys: dict[int, int] = field(default_factory=dict)  # what rebuys and add-ons cost
    money: str = ""
    progressive: bool | None = None  # Half of a bounty that was won went on the winner's own head, or none of it.

    def as_json(self) -> str:
        parts = [sorted(part.items()) for part in (self.finishes, self.bounties, self.rebuys)]
        return json.dumps([*parts, self.money, self.progressive], separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Turn":
        finishes, bounties, rebuys, currency, progressive = json.loads(text)
        ended = {seat: Finish(*finish) for seat, finish in finishes}
        return cls(ended, dict(bounties), dict(rebuys), currency, progressive)


class Said(NamedTuple):
    terms: str  # This `Report` is the same for most hands of a tournament.
    turn: Turn | None
    heads: list[int]  # These bounties were on the seats' heads. It is empty unless the text gives them all.


def read(hand: Hand, text: str) -> Said:
    text = text.replace("\xa0", " ")
    if text.lstrip().startswith("{"):
        return Said(_guarded(_open_hand_history, text), None, [])
    if "<session>" in text:
        return Said(_guarded(_ipoker, text[text.rindex("<session>") + 9 :]), None, [])
    found = next(filter(None, (heading.search(text, 0, _HEAD) for heading in _HEADINGS)), None)
    named = found.groupdict("") if found else {}
    turn, heads = _read_lines(hand, text) if _WORTH_READING.search(text) else (Turn(), [])
    terms = _terms(named.get("name", ""), named.get("price", ""), bool(heads or turn.bounties))
    return Said(terms, turn if turn != Turn() else None, heads)


@lru_cache(maxsize=1024)
def _terms(name: str, price: str, knockout: bool) -> str:
    report = Report(knockout=knockout)
    report.name_as(name)
    with suppress(ValueError):
        report.price_as(" ".join(re.sub("Buy-in|Entry Fee", "", price).split()))
    return report.as_json()


def _guarded(reader: Callable[[Report, str], None], text: str) -> str:
    report = Report()
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        reader(report, text)
    return report.as_json()


def _open_hand_history(report: Report, text: str) -> None:
    document = json.loads(text)
    event = document.get("ohh", document)["tournament_info"]
    report.name_as(str(event.get("name") or ""))
    parts = (event.get(f"{part}_amount") or 0 for part in ("buyin", "fee", "bounty_fee"))
    stake, fee, bounty = map(money.from_number, parts)
    if stake > 0 <= min(fee, bounty):  # Converters write 0 for a buy-in that they do not know.
        report.money = sum_of(f"0 {event['currency'].upper()}").money
        report.buy_in, report.fee, report.bounty = stake + fee + bounty, fee, bounty or None
        report.knockout |= bool(bounty)


def _ipoker(report: Report, heading: str) -> None:
    """The session's heading has the result too. Its total counts the rebuys."""
    stated = {name: unescape(value).strip() for name, value in _XML_FIELD.findall(heading)}
    report.name_as(stated.get("tournamentname", ""))
    report.player = stated.get("nickname", "")
    if (place := stated.get("place", "")).isdecimal() and 0 < int(place[:9]) < 10**8:
        report.place = int(place)
        with suppress(ValueError):
            report.prize, currency = sum_of(stated.get("win", ""))
            report.prize_money = currency if report.prize else ""
    with suppress(ValueError):
        report.price_as(stated.get("buyin", ""), "fee jackpot")
    total, currency = sum_of(stated["totalbuyin"])
    if report.buy_in is None:
        report.buy_in, report.money = total, currency
    report.rebuys = max(total - report.buy_in, 0)


def _read_lines(hand: Hand, text: str) -> tuple[Turn, list[int]]:
    turn, heads, own = Turn(), dict[int | None, int](), dict[int, int]()
    by_length = sorted(enumerate(f"{seat.name} " for seat in hand.seats), key=lambda named: -len(named[1]))
    for line in map(" ".join, map(str.split, text.split("\n"))):
        with suppress(ValueError):
            if found := _ON_A_HEAD.fullmatch(line):
                heads[int(found[1])] = amount(found[2])
                continue
            for seat, name in by_length:
                if said := next((text for text in (line, line.removeprefix("Player ")) if text.startswith(name)), ""):
                    _read_words(turn, own, seat, said.removeprefix(name))
                    break
    for seat, finish in turn.finishes.items():
        if finish.place == 1 and seat in own:  # The winner keeps their own bounty, for which there is no line.
            turn.bounties[seat] += own[seat]
    known = all(seat.number in heads for seat in hand.seats)
    return turn, [heads[seat.number] for seat in hand.seats] if known else []


def _read_words(turn: Turn, own: dict[int, int], seat: int, said: str) -> None:
    def cash(text: str) -> int:
        paid, turn.money = sum_of(text.replace(" .", "."))
        return paid

    if found := _FINISHED.fullmatch(said) or _RANKING.fullmatch(said):
        place = int(re.sub(r"\D", "", found[1] or "1")[:8])
        award = found[2] if found.re is _FINISHED else None
        ticket = award if award and is_ticket(award) else turn.finishes.get(seat, Finish(0, 0)).ticket
        turn.finishes[seat] = Finish(place, None)
        if award or place > 1:  # A winner always gets something, though the line may not say what.
            turn.finishes[seat] = Finish(place, cash(award) if award and not is_ticket(award) else 0, ticket)
    elif found := _ENTRY.fullmatch(said):
        place, prize, _ = turn.finishes.get(seat, Finish(1, 0))
        turn.finishes[seat] = Finish(place, prize or 0, f"Entry to #{found[1]}")
    elif found := _KNOCKED_OUT.fullmatch(said):
        turn.bounties[seat] = turn.bounties.get(seat, 0) + (paid := cash(found[1]))
        own[seat] = amount(found[3].rstrip(".")) if found[2] else paid
        if not found[2] or abs(paid - amount(found[2])) <= money.CENT:
            turn.progressive = bool(found[2])
    elif found := _BOUGHT.fullmatch(said):
        turn.rebuys[seat] = turn.rebuys.get(seat, 0) + sum_of(found[1]).amount
    elif found := _PRIZE.fullmatch(said):
        if not found[1]:
            turn.bounties[seat] = turn.bounties.get(seat, 0) + cash(found[2])
        elif finish := turn.finishes.get(seat):
            award = Finish(finish.place, cash(found[2])) if found[1] == "Cash" else (finish.place, 0, found[2])
            turn.finishes[seat] = Finish(*award)
