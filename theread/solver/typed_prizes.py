"""Stacks, prizes and a field as a user types them, for the commands and the page."""

import re

from theread.solver.icm import MOST_PLAYERS, NO_FIELD, Field
from theread.solver.payoff import CHIPS, Prizes

_LEAST, _LARGEST = 1e-4, 1e13


def amounts(name: str, text: str) -> tuple[float, ...]:
    """Read a list such as ``50,30,20``, in which ``5x20`` stands for five of 20."""
    found: list[float] = []
    for word in re.sub(r"\s*[x×*]\s*", "x", text.lower()).replace(",", " ").split():
        match = re.fullmatch(r"(?:([1-9][0-9]{0,8})x)?((?!0[0-9])(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[0-9]{1,2})?)%?", word)
        if not match:
            raise ValueError(
                f"{name}: {word[:40]!r} is not an amount; give numbers from 0 up with no thousands separator, "
                "as in 50,30,20, or 5x20 for five of 20"
            )
        times, amount = int(match[1] or 1), float(match[2])
        if amount and not _LEAST <= amount <= _LARGEST:
            raise ValueError(f"{name}: an amount must be 0, or from {_LEAST} to {_LARGEST:,.0f}")
        if len(found) + times > MOST_PLAYERS:
            raise ValueError(f"{name}: the limit is {MOST_PLAYERS:,} amounts")
        found += [amount] * times
    if not found:
        raise ValueError(f"{name}: give at least one amount")
    return tuple(found)


def places_of(text: str) -> tuple[float, ...]:
    places = amounts("prizes", text)
    if list(places) != sorted(places, reverse=True):
        raise ValueError("prizes: give them from first place down, so that none is above the one before it")
    if not places[0]:
        raise ValueError("prizes: at least one must be above 0")
    return places


def field_of(text: str) -> Field:
    """Read the players at the other tables, such as ``40x25`` for 40 with a mean stack of 25."""
    if not text.strip():
        return NO_FIELD
    stacks = amounts("field", text)
    if "x" not in text.lower().replace("×", "x").replace("*", "x") or len(set(stacks)) > 1 or not stacks[0]:
        raise ValueError("field: give the players at the other tables and their mean stack, as in 40x25")
    return Field(len(stacks), stacks[0])


def prizes_of(places: str, bounties: str = "", field: str = "") -> Prizes:
    """With no prizes, the players play for chips."""
    if places.strip():
        return Prizes(places_of(places), amounts("bounties", bounties) if bounties.strip() else (), field_of(field))
    if bounties.strip() or field.strip():
        raise ValueError("bounties and a field count only beside the prizes, so give those too")
    return CHIPS
