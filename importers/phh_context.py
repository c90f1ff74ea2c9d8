"""The fields of a PHH hand that say when it was played and for what money, and those that only describe it."""

import json
import math
from datetime import UTC, date, datetime, time
from typing import Any

from theread.importers import clock
from theread.importers.phh_fields import FieldError, Fields, one, text, whole

CALENDAR = frozenset({"year", "month", "day", "time", "time_zone", "time_zone_abbreviation"})
DESCRIPTIVE = frozenset({
    "author", "event", "url", "address", "city", "region", "postal_code", "country", "level", "time_limit",
    "time_banks", "currency_symbol",
})  # fmt: skip
# Fields whose meaning is in the Hand itself, and so not among its details.
UNDERSTOOD = frozenset({
    "variant", "ante_trimming_status", "antes", "blinds_or_straddles", "bring_in", "small_bet", "big_bet",
    "min_bet", "starting_stacks", "actions", "venue", "hand", "seats", "seat_count", "table", "players",
    "finishing_stacks", "winnings", "currency",
    "_game", "_limit", "_posts", "_added", "_first_to_act", "_exact_actions", "_won", "_rake", "_small_blind",
    "_big_blind", "_site", "_key", "_currency", "_tournament", "_simulated", "_showdown", "_hero", "_anonymous",
    "_seats", "_side_payments", "_accounts", "_details", "_bomb_pot",
})  # fmt: skip
_DATED = UNDERSTOOD | CALENDAR
_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW"}
_DEEPEST_FIELD = 32


def currency(fields: Fields) -> str:
    if "_currency" in fields:
        return one(fields, "_currency", text)
    if "currency" in fields:
        code = one(fields, "currency", text).strip()
        return _SYMBOLS.get(code) or code.upper()
    symbol = one(fields, "currency_symbol", text, "")
    return _SYMBOLS.get(symbol, symbol)


def time_and_details(fields: Fields) -> tuple[str, dict[str, Any]]:
    """When the hand was played, and what else it says. A time that can't be placed stays among the details."""
    played_at, placed = _played_at(fields)
    if "_details" in fields:
        return played_at, one(fields, "_details", _json_object)
    known = _DATED if placed else UNDERSTOOD
    return played_at, {name: one(fields, name, _plain) for name in sorted(fields.keys() - known)}


def _played_at(fields: Fields) -> tuple[str, bool]:
    if "day" not in fields or "month" not in fields or "year" not in fields:
        return "", False
    year, month, day = one(fields, "year", whole), one(fields, "month", whole), one(fields, "day", whole)
    try:
        midnight = datetime(year, month, day)
        if year < 1000:
            raise ValueError
    except ValueError:
        raise FieldError("day", f"year {year}, month {month}, day {day} is not a date") from None
    if "time" not in fields:
        return midnight.isoformat(), True
    name, short = one(fields, "time_zone", text, ""), one(fields, "time_zone_abbreviation", text, "")
    if name or short:
        zone = clock.zone(name or short) or clock.zone(short)
    else:  # the local time of a named place, or else UTC
        zone = None if "city" in fields and "region" in fields and "country" in fields else UTC
    moment = one(fields, "time", _time)
    if zone is None:
        return midnight.isoformat(), False
    try:
        return clock.in_utc(datetime.combine(midnight, moment, moment.tzinfo or zone)), True
    except OverflowError:
        raise FieldError("year", f"the year {year} is out of range") from None


def _time(value: Any) -> time:
    return value if type(value) is time else time.fromisoformat(value)


def _json_object(value: Any) -> dict[str, Any]:
    try:
        found = _plain(json.loads(value))
    except RecursionError:
        raise TypeError from None
    if type(found) is not dict:
        raise TypeError
    return found


def _plain(value: Any, depth: int = 0) -> Any:
    """The value as JSON can hold it."""
    if type(value) is str:
        return value
    if depth > _DEEPEST_FIELD:
        raise ValueError(f"the value is nested more than {_DEEPEST_FIELD} deep")
    if isinstance(value, dict):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
