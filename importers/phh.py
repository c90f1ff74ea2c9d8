"""The Poker Hand History format (PHH): one hand's text in, a checked and settled `Hand` out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from theread.importers import phh_context, phh_file, phh_play, sites
from theread.importers.entries import LineError
from theread.importers.phh_fields import FieldError, Fields, amount, each, flag, one, positive, signed, text, whole
from theread.importers.phh_moves import read_moves
from theread.importers.phh_play import Play
from theread.importers.phh_results import results
from theread.importers.phh_setup import Setup, read_setup
from theread.poker.games import GAMES
from theread.poker.hand import Hand, Seat

# User fields that stand for the field of Hand with the same name.
_OVERRIDES: dict[str, Callable[[Any], Any]] = {
    "_small_blind": amount,
    "_big_blind": positive,
    "_showdown": flag,
    "_site": text,
    "_key": text,
    "_tournament": text,
}
_seat = partial(tuple.__new__, Seat)  # Seat._make without a Python call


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
    hand = Hand(
        setup.game,
        setup.limit,
        setup.small_blind,
        setup.big_blind,
        setup.min_bet,
        _seats(fields, setup, play, won),
        tuple(play.actions),
        play.showdown,
        setup.big_bet,
        rake,
        setup.added,
        site,
        number,
        number if site in sites.NUMBERED else "",
        played_at,
        currency,
        one(fields, "table", text, ""),
        one(fields, "seat_count", whole, 0),
        simulated=one(fields, "_simulated", flag, False),
        details=details,
    )
    if _OVERRIDES.keys().isdisjoint(fields.keys()):
        return hand
    return replace(hand, **{name[1:]: one(fields, name, read) for name, read in _OVERRIDES.items() if name in fields})


def _seats(fields: Fields, setup: Setup, play: Play, won: list[int | None]) -> tuple[Seat, ...]:
    count = len(won)
    names = each(fields, "players", text, count) if "players" in fields else [""] * count
    numbers: list[Any] = each(fields, "seats", whole, count) if "seats" in fields else [None] * count
    if "_seats" in fields:
        numbers = each(fields, "_seats", lambda value: None if value == "?" else whole(value), count)
    columns = zip(
        names,
        setup.stacks,
        play.holdings,
        play.paid,
        won,
        numbers,
        each(fields, "_hero", flag, count) if "_hero" in fields else [False] * count,
        each(fields, "_anonymous", flag, count) if "_anonymous" in fields else [not name.strip() for name in names],
        each(fields, "_side_payments", signed, count) if "_side_payments" in fields else [0] * count,
        each(fields, "_accounts", text, count) if "_accounts" in fields else [""] * count,
        strict=True,
    )
    seats = tuple(map(_seat, columns))
    if len(set(names)) < count:
        people = [seat.account or seat.name for seat in seats if not seat.anonymous]
        if twice := [person for person in people if people.count(person) > 1]:
            raise FieldError("players", f"{twice[0]!r:.60} has two seats; leave a name empty if it is not known")
    return seats
