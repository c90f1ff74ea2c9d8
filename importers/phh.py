"""The Poker Hand History format (PHH): one hand's text in, a checked and settled `Hand` out."""

from collections.abc import Callable
from typing import Any

from theread.importers import phh_context, phh_file, phh_play, sites
from theread.importers.entries import LineError
from theread.importers.phh_fields import FieldError, Fields, amount, each, flag, one, signed, text, whole
from theread.importers.phh_moves import read_moves
from theread.importers.phh_play import Play
from theread.importers.phh_results import results
from theread.importers.phh_setup import Setup, read_setup
from theread.poker.games import GAMES
from theread.poker.hand import Hand, Seat

# User fields with one value for each player: the field of Seat that each fills, and how to read it.
SEAT_FIELDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "_seats": ("number", lambda value: None if value == "?" else whole(value)),
    "_hero": ("hero", flag),
    "_anonymous": ("anonymous", flag),
    "_side_payments": ("side_payment", signed),
    "_accounts": ("account", text),
}


def translate(source: str) -> Hand:
    """Raises `LineError` for a hand that is malformed, against the rules, or at odds with its own results."""
    fields = phh_file.parse(source)
    try:
        return from_fields(fields)
    except FieldError as error:
        items = [] if error.index is None else fields["actions"][: error.index + 1]
        raise LineError(str(error), phh_file.offset_of(source, error.field, items)) from None


def from_fields(fields: Fields) -> Hand:
    setup, currency = read_setup(fields), phh_context.currency(fields)
    if setup.game in GAMES:
        play = phh_play.play(fields, setup, read_moves(fields), currency)
    else:
        from theread.importers import phh_stud  # pokerkit takes most of a second to load

        play = phh_stud.play(fields, setup, read_moves(fields), currency)
    won, rake = results(fields, setup, play)
    site = sites.site_name(one(fields, "venue", text).strip()) if "venue" in fields else ""
    number = one(fields, "hand", text, "")
    played_at, details = phh_context.time_and_details(fields)
    if rake is None and "_won" not in fields and any(fields.get("winnings", ())):
        details["winnings"] = [str(share) for share in fields["winnings"]]  # more than the pot, so not used
    return Hand(
        game=setup.game,
        limit=setup.limit,
        small_blind=one(fields, "_small_blind", amount, setup.small_blind),
        big_blind=one(fields, "_big_blind", amount, 0) or setup.big_blind,
        min_bet=setup.min_bet,
        seats=_seats(fields, setup, play, won),
        actions=tuple(play.actions),
        showdown=one(fields, "_showdown", flag, play.showdown),
        big_bet=setup.big_bet,
        rake=rake,
        added=setup.added,
        site=one(fields, "_site", text, site),
        number=number,
        key=one(fields, "_key", text, number if site in sites.NUMBERED else ""),
        played_at=played_at,
        currency=currency,
        table=one(fields, "table", text, ""),
        table_size=one(fields, "seat_count", whole, 0),
        tournament=one(fields, "_tournament", text, ""),
        simulated=one(fields, "_simulated", flag, False),
        details=details,
    )


def _seats(fields: Fields, setup: Setup, play: Play, won: list[int | None]) -> tuple[Seat, ...]:
    count = len(won)
    names = each(fields, "players", text, count) if "players" in fields else [""] * count
    numbers: list[Any] = each(fields, "seats", whole, count) if "seats" in fields else [None] * count
    seats = [
        Seat(name, stack, cards, paid, share, number, False, not name.strip())
        for name, stack, cards, paid, share, number in zip(
            names, setup.stacks, play.holdings, play.paid, won, numbers, strict=True
        )
    ]
    for field, (attribute, read) in SEAT_FIELDS.items():
        if field in fields:
            values = each(fields, field, read, count)
            seats = [seat._replace(**{attribute: value}) for seat, value in zip(seats, values, strict=True)]
    if len(set(names)) < count:
        people = [seat.account or seat.name for seat in seats if not seat.anonymous]
        if twice := [person for person in people if people.count(person) > 1]:
            raise FieldError("players", f"{twice[0]!r:.60} has two seats; leave a name empty if it is not known")
    return tuple(seats)
