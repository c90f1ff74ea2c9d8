"""Where a hand stands in its tournament: what is played for, and by how many. What no file or user says is unknown."""

from dataclasses import dataclass

from sqlalchemy import Connection

from theread.poker.hand import Hand


@dataclass(frozen=True, slots=True)
class Standing:
    """Prizes, bounties and chips are whole numbers in the units of `poker.money`, like a hand's stacks."""

    prizes: tuple[int, ...] = ()  # They go by place from the first, and are either all known or empty.
    money: str = ""  # The prizes and bounties are in this: an ISO code, "play", or empty if it is not known.
    left: int | None = None  # This many players were in the whole event when the hand began.
    other_chips: int | None = None  # These were at the other tables, so they are 0 at the last table.
    entrants: int | None = None
    bounties: tuple[int, ...] = ()  # Knocking out each of the hand's seats pays this at once. It may be empty.


def standing(connection: Connection, hand: Hand) -> Standing | None:
    """Give None for a hand of a cash game."""
    return Standing() if hand.tournament else None
