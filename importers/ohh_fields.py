"""The values of an Open Hand History object, each checked for its type. Null counts as absent."""

import re
from functools import lru_cache
from typing import Any

from theread.poker import cards, money

Object = dict[str, Any]

LONGEST_TEXT = 200  # characters

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_HIDDEN = frozenset({"", "?", "x", "xx", "--", "**"})


def part(parent: Object, name: str) -> Object:
    value = parent.get(name) or {}
    if type(value) is not dict:
        raise ValueError(f"{name} is not an object")
    return value


def parts(parent: Object, name: str) -> list[Object]:
    values = parent.get(name) or []
    if type(values) is not list or {*map(type, values)} - {dict}:
        raise ValueError(f"{name} is not a list of objects")
    return values


def text(parent: Object, name: str) -> str:
    value = parent.get(name)
    if type(value) is int:
        return str(value)[:LONGEST_TEXT]
    if type(value) is str and len(value) <= LONGEST_TEXT and (value.isprintable() or not _UNSTORABLE.search(value)):
        return value.strip()
    if type(value) is float and value.is_integer():
        return str(int(value))[:LONGEST_TEXT]
    if value is None:
        return ""
    raise ValueError(f"{name} is not plain text of up to {LONGEST_TEXT} characters")


def whole(parent: Object, name: str) -> int | None:
    value = text(parent, name)
    if value and not (value.isascii() and value.isdigit() and len(value) < 7):
        raise ValueError(f"{name} is {value[:40]!r}, which is not a whole number below a million")
    return int(value) if value else None


def amount(parent: Object, name: str) -> int:
    value = parent.get(name)
    if value is None:
        return 0
    try:
        return _units(value)
    except TypeError:
        raise ValueError(f"{name} is not an amount") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def holding(parent: Object) -> str:
    value = parent.get("cards")
    if not value:
        return ""
    named = [value] if type(value) is str else value
    if type(named) is not list or len(named) > 10 or {*map(type, named)} != {str}:
        raise ValueError("cards is not a list of cards")
    return "".join([cards.UNKNOWN if card.lower() in _HIDDEN else cards.normalise(card[:40]) for card in named])


@lru_cache(maxsize=2**14, typed=True)
def _units(value: float | str) -> int:
    if type(value) is float and abs(round(value, 4) - value) < 1e-9:  # the noise of adding floats
        value = round(value, 4)
    units = money.from_number(value)
    if units < 0:
        raise ValueError(f"the amount {str(value)[:40]} is negative")
    return units
