"""The values of PHH's fields, checked and in our units."""

from collections.abc import Callable
from functools import lru_cache
from math import inf, isclose
from typing import Any, TypeVar

from theread.importers.entries import LONGEST_NAME
from theread.poker import money
from theread.poker.games import Limit

Fields = dict[str, Any]
T = TypeVar("T")

VARIANTS = {
    "NT": ("holdem", Limit.NO),
    "FT": ("holdem", Limit.FIXED),
    "NS": ("short-deck", Limit.NO),
    "PO": ("omaha", Limit.POT),
    "FO/8": ("omaha-hilo", Limit.FIXED),
    "F7S": ("stud", Limit.FIXED),
    "F7S/8": ("stud-hilo", Limit.FIXED),
    "FR": ("razz", Limit.FIXED),
    "N2L1D": ("single-draw", Limit.NO),
    "F2L3D": ("triple-draw", Limit.FIXED),
    "FB": ("badugi", Limit.FIXED),
}
STUD = frozenset({"stud", "stud-hilo", "razz"})


class FieldError(ValueError):
    def __init__(self, field: str, reason: str, index: int | None = None):
        super().__init__(reason)
        self.field, self.index = field, index  # the index is of a faulty action


def one(fields: Fields, name: str, read: Callable[[Any], T], default: T | None = None) -> T:
    """A field's value. With no default, the field is required."""
    if name not in fields:
        if default is None:
            raise FieldError(name, f"the field {name} is missing")
        return default
    try:
        return read(fields[name])
    except ValueError as error:
        raise FieldError(name, f"{name}: {error}") from None
    except TypeError:
        raise FieldError(name, f"{name} cannot be {fields[name]!r:.60}") from None


def each(fields: Fields, name: str, read: Callable[[Any], T], count: int | None = None) -> list[T]:
    """A required array's values, one for each of `count` players."""
    values = fields.get(name)
    if type(values) is not list:
        raise FieldError(name, f"the field {name} is missing" if values is None else f"{name} must be an array")
    if count is not None and len(values) != count:
        raise FieldError(name, f"{name} has {len(values)} values for {count} players")
    try:
        return list(map(read, values))
    except ValueError as error:
        raise FieldError(name, f"{name}: {error}") from None
    except TypeError:
        raise FieldError(name, f"{name} cannot be {values!r:.60}") from None


@lru_cache(maxsize=2**16, typed=True)
def signed(value: Any) -> int:
    if type(value) is int and abs(value) * money.UNIT <= money.LARGEST:
        return value * money.UNIT
    if type(value) is float and abs(value) < 1e9:
        units = round(value * money.UNIT)
        if isclose(units, value * money.UNIT, rel_tol=1e-14):  # a program that sums floats writes 0.30000000000000004
            return units
    return money.from_number(value)


@lru_cache(maxsize=2**16, typed=True)
def amount(value: Any) -> int:
    if (units := signed(value)) < 0:
        raise ValueError(f"the amount {value} is negative")
    return units


@lru_cache(maxsize=1024, typed=True)
def positive(value: Any) -> int:
    if units := amount(value):
        return units
    raise ValueError("the amount must be above zero")


@lru_cache(maxsize=2**16, typed=True)
def stack(value: Any) -> int | None:
    return None if value == inf else amount(value)


def text(value: Any) -> str:
    if type(value) is not str:
        if type(value) is not int:
            raise TypeError
        return str(value)
    if len(value) > LONGEST_NAME or "\0" in value:  # PostgreSQL could not index the one or store the other
        raise ValueError(f"{value[:40]!r} is over {LONGEST_NAME} characters long, or holds a NUL")
    return value


@lru_cache(maxsize=1024, typed=True)
def whole(value: Any) -> int:
    if type(value) is str and value.isdecimal():
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**15:
        raise TypeError
    return value


def flag(value: Any) -> bool:
    if type(value) is not bool:
        raise TypeError
    return value
