"""What players call a bet after the flop, which depends on who last had the initiative and when."""

from typing import NamedTuple

BET_NAMES = ("c-bet", "barrel", "delayed c-bet", "delayed barrel", "follow-up", "lead", "probe", "stab", "bet")


class Aggression(NamedTuple):
    """This is the latest bet or raise of a hand."""

    seat: int
    street: int
    name: str  # Only the first bet of a street after the flop has one.


def bet_name(street: int, seat: int, last: Aggression | None, waiting: bool, checked: bool) -> str:
    """Give the one of BET_NAMES for a street's first bet. The last aggressor is to act, has checked, or is out."""
    if last is None:
        return "bet"
    skipped = street - last.street - 1  # So many streets were checked through since.
    if last.seat != seat:
        names: tuple[str, ...] = ("lead", "probe") if waiting else ("stab",) if checked else ()
    elif not last.street:
        names = ("c-bet", "delayed c-bet")
    else:
        names = ("barrel", "delayed barrel") if last.name in ("c-bet", "barrel") else ("follow-up",)
    return names[skipped] if skipped < len(names) else "bet"
