"""Writing hands as PHH. What PHH cannot say goes in user fields, where the plain fields would read otherwise."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from decimal import Decimal
from math import inf
from typing import Any

from theread.importers import phh, phh_context, phh_notation, sites
from theread.importers.phh_fields import Fields
from theread.poker import money
from theread.poker.hand import Hand

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_LITERAL = re.compile(r"[^'\x00-\x1f\x7f\ufeff]*")
_AMOUNTS = ("small_blind", "big_blind")


def dumps(hands: Iterable[Hand]) -> str:
    """The text of a ``.phhs`` file."""
    return "".join(sections(hands))


def sections(hands: Iterable[Hand]) -> Iterator[str]:
    """The same text a hand at a time, as in ``file.writelines(sections(hands))``."""
    for number, hand in enumerate(hands, 1):
        lines = [f"{_key(name)} = {_toml(value)}" for name, value in _fields(hand).items()]
        yield "\n".join([f"[{number}]", *lines, "\n"])


def _fields(hand: Hand) -> Fields:
    fields = phh_notation.game_and_actions(hand) | _context(hand) | _seating(hand)
    stated = _results(hand)
    try:
        read = phh.from_fields(fields | stated)
    except ValueError:
        read = None
    if (
        read is None
        or read.rake != hand.rake
        or any(a.won != b.won for a, b in zip(read.seats, hand.seats, strict=True))
    ):
        stated["_won"] = ["?" if seat.won is None else money.to_decimal(seat.won) for seat in hand.seats]
        if hand.rake is not None:
            stated["_rake"] = money.to_decimal(hand.rake)
        read = phh.from_fields(fields | stated)
    fields |= stated
    for name in (*_AMOUNTS, "showdown", "site", "key", "currency", "tournament", "simulated"):
        if (value := getattr(hand, name)) != getattr(read, name):
            fields[f"_{name}"] = money.to_decimal(value) if name in _AMOUNTS else value
    if read.details != hand.details:
        fields["_details"] = json.dumps(hand.details)
    return dict(sorted(fields.items(), key=lambda field: field[0].startswith("_")))


def _context(hand: Hand) -> Fields:
    fields: Fields = {
        name: value
        for name, value in hand.details.items()
        if (name in phh_context.DESCRIPTIVE or (name.startswith("_") and name not in phh_context.UNDERSTOOD))
        and _fits_toml(value)
    }
    if hand.site:
        fields["venue"] = hand.site
    if hand.played_at:
        moment = datetime.fromisoformat(hand.played_at)
        fields |= {"year": moment.year, "month": moment.month, "day": moment.day}
        if moment.time() != time():
            fields |= {"time": moment.time(), "time_zone": "UTC"}
    else:
        fields |= {part: hand.details[part] for part in ("year", "month") if type(hand.details.get(part)) is int}
    if hand.number:
        plain = re.fullmatch(r"0|[1-9][0-9]{0,17}", hand.number)  # TOML's integers have 64 bits
        fields["hand"] = int(hand.number) if plain else hand.number
    if hand.table:
        fields["table"] = hand.table
    if hand.table_size:
        fields["seat_count"] = hand.table_size
    if re.fullmatch("[A-Z]{3}", hand.currency):
        fields["currency"] = hand.currency
    elif hand.currency:
        fields["_currency"] = hand.currency
    if sites.site_name(hand.site.strip()) != hand.site:
        fields["_site"] = hand.site
        fields["_key"] = hand.key
    return fields


def _seating(hand: Hand) -> Fields:
    seats = hand.seats
    fields: Fields = {}
    if any(seat.name for seat in seats):
        fields["players"] = [seat.name for seat in seats]
    numbers = ["?" if seat.number is None else seat.number for seat in seats]
    if set(numbers) != {"?"}:
        fields["_seats" if "?" in numbers else "seats"] = numbers
    if any(seat.hero for seat in seats):
        fields["_hero"] = [seat.hero for seat in seats]
    if any(seat.anonymous == bool(seat.name.strip()) for seat in seats):
        fields["_anonymous"] = [seat.anonymous for seat in seats]
    if any(seat.side_payment for seat in seats):
        fields["_side_payments"] = [money.to_decimal(seat.side_payment) for seat in seats]
    if any(seat.account for seat in seats):
        fields["_accounts"] = [seat.account for seat in seats]
    return fields


def _results(hand: Hand) -> Fields:
    """Stated results tell the rake, so a hand whose rake is unknown states none."""
    won = [seat.won for seat in hand.seats if seat.won is not None]
    if hand.rake is None or len(won) < len(hand.seats):
        return {}
    finals = [seat.stack - seat.paid + (seat.won or 0) for seat in hand.seats if seat.stack is not None]
    fields: Fields = {}
    if len(finals) == len(won):
        fields["finishing_stacks"] = [money.to_decimal(final) for final in finals]
    if hand.rake or not fields:
        fields["winnings"] = [money.to_decimal(share) for share in won]
    return fields


def _fits_toml(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_fits_toml, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63)


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _toml(name)


def _toml(value: Any) -> str:
    """One line each, with exact decimals; TOML libraries write amounts through floats."""
    if isinstance(value, str):
        if _LITERAL.fullmatch(value):
            return f"'{value}'"
        return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f").replace("\ufeff", r"\ufeff")
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(name)} = {_toml(item)}" for name, item in value.items()) + "}"
    if isinstance(value, Decimal) and value != inf and Decimal(repr(float(value))) != value and value % 1:
        return f"'{value}'"  # more digits than a reader's float would keep
    return str(value).lower()
