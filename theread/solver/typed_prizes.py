"""Stacks, prizes and a field as a user types them, for the commands and the page."""

import re
from collections.abc import Sequence

from theread.solver.icm import MOST_PLAYERS, NO_FIELD, Field
from theread.solver.payoff import CHIPS, Prizes

_LEAST, _LARGEST = 1e-4, 1e13


def amounts(name: str, text: str) -> tuple[float, ...]:
    """Read a list such as ``50,30,20``, in which ``20x5`` stands for five of 20."""
    found: list[float] = []
    text = re.sub(r"\s*[x×*]\s*", "x", re.sub(r"[$€£]|\s+(?=%)", "", text.lower())).strip()
    if (inner := re.search(r"[^\s;]*\d,\d[^\s;]*", text)) and re.search(r"[\s;]", text):
        raise ValueError(
            f"{name}: {inner[0][:40]!r} could be one amount or several; part them all in the same way, "
            "with no thousands separator and with a point for decimals"
        )
    for word in text.replace(",", " ").replace(";", " ").split():
        match = re.fullmatch(r"((?!0[0-9])(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[0-9]{1,2})?)%?(?:x([1-9][0-9]{0,8}))?", word)
        if not match:
            raise ValueError(
                f"{name}: {word[:40]!r} is not an amount; give numbers from 0 up with no thousands separator, "
                "as in 50,30,20, or 20x5 for five of 20"
            )
        times, amount = int(match[2] or 1), float(match[1])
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


def field_of(players: float, stack: float | None, table: Sequence[float]) -> Field:
    """With no stack given, the players at the other tables have the mean of this one's."""
    if not 0 <= players <= MOST_PLAYERS or players % 1:
        raise ValueError(f"the players at the other tables must be a whole number from 0 to {MOST_PLAYERS:,}")
    if stack is not None and not (players and _LEAST <= stack <= _LARGEST):
        raise ValueError("a mean stack at the other tables must be above 0, and needs the number of players there")
    return Field(int(players), stack or sum(table) / len(table)) if players else NO_FIELD


def prizes_of(places: str, bounties: str = "", field: Field = NO_FIELD, progressive: bool = False) -> Prizes:
    """With no prizes, the players play for chips."""
    if places.strip():
        heads = amounts("bounties", bounties) if bounties.strip() else ()
        return Prizes(places_of(places), tuple(head / (1 + progressive) for head in heads), field, progressive)
    if bounties.strip() or field.players:
        raise ValueError("bounties and other tables count only beside the prizes, so give those too")
    return CHIPS
