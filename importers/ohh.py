"""Open Hand History: the JSON that trackers and converters write for any site."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from theread.importers import builder, clock, ohh_rounds, sites
from theread.importers import ohh_fields as fields
from theread.importers.entries import LineError
from theread.importers.ohh_fields import Object
from theread.importers.ohh_file import recognise, split
from theread.importers.transcript import CUT_OFF, Player, Transcript
from theread.poker.games import Limit
from theread.poker.hand import Hand

__all__ = ["recognise", "split", "translate"]

_GAMES = {"holdem": "holdem", "omaha": "omaha{}", "omahahilo": "omaha{}-hilo"}
_LIMITS = {"NL": Limit.NO, "PL": Limit.POT, "FL": Limit.FIXED}
_CURRENCIES = {"PPC": "play", "PLAY": "play", "CHIPS": "", "T$": ""}
_ACTION = re.compile(r'"action"\s*:')


def translate(text: str) -> Hand:
    hand = _parse(text)
    try:
        transcript = _context(hand)
        _seat(transcript, hand)
        ohh_rounds.read_rounds(transcript, hand)
        ohh_rounds.read_pots(transcript, hand)
        _set_game(transcript, hand)
        return _build(transcript)
    except LineError as error:
        raise LineError(str(error), _line_of(text, error.offset)) from None


def _parse(text: str) -> Object:
    try:
        document = json.loads(text)
    except RecursionError:
        raise LineError("the JSON is nested hundreds of levels deep, and a hand needs seven") from None
    except json.JSONDecodeError as error:
        ends = "\n" not in text[error.pos :].rstrip() and not text.rstrip().endswith("}")
        if ends or not text[error.pos :].strip():
            raise LineError(CUT_OFF, text.rstrip().count("\n")) from None
        raise LineError(f"the JSON is not valid: {error.msg.removesuffix(' at')}", error.lineno - 1) from None
    except ValueError:
        raise LineError("the JSON holds a number of thousands of digits") from None
    hand = document.get("ohh", document) if type(document) is dict else None
    if type(hand) is not dict or not hand.get("players") or not hand.get("rounds"):
        raise LineError("this JSON is not a hand: it has no players or no rounds")
    return hand


def _context(hand: Object) -> Transcript:
    """It has no key: converters invent numbers under a real site's name, so the seats and time must match too."""
    betting, event = fields.part(hand, "bet_limit"), fields.part(hand, "tournament_info")
    if (limit := fields.text(betting, "bet_type").upper()) not in _LIMITS:
        raise ValueError(f"bet_type is {limit!r}, not NL, PL or FL")
    tournament = ""
    if hand.get("tournament") in (True, "true"):
        tournament = fields.text(event, "tournament_number") or fields.text(event, "name") or "Tournament"
    currency = "" if tournament else fields.text(hand, "currency").upper()
    return Transcript(
        limit=_LIMITS[limit],
        small_blind=fields.amount(hand, "small_blind_amount"),
        big_blind=fields.amount(hand, "big_blind_amount"),
        button=fields.whole(hand, "dealer_seat"),
        cap=fields.amount(betting, "bet_cap"),
        site=sites.site_name(fields.text(hand, "site_name") or fields.text(hand, "network_name")),
        number=fields.text(hand, "game_number"),
        played_at=_time(fields.text(hand, "start_date_utc")),
        currency=_CURRENCIES.get(currency, currency),
        table=fields.text(hand, "table_name"),
        table_size=fields.whole(hand, "table_size") or 0,
        tournament=tournament,
    )


def _time(written: str) -> str:
    if not written:
        return ""
    try:
        moment = datetime.fromisoformat(written.upper().removesuffix(" UTC"))
        return clock.in_utc(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise ValueError(f"start_date_utc is {written[:40]!r}, not a time like 2025-03-02T19:15:00Z") from None


def _seat(transcript: Transcript, hand: Object) -> None:
    flags = hand.get("flags")
    anonymous, observed = (type(flags) is list and flag in flags for flag in ("Anonymous", "Observed"))
    for player in fields.parts(hand, "players"):
        label, name, chair = fields.text(player, "id"), fields.text(player, "name"), fields.whole(player, "seat")
        if not label or chair is None:
            raise ValueError("a player has no id or no seat")
        stack = None if player.get("starting_stack") is None else fields.amount(player, "starting_stack")
        transcript.seat(0, label, Player(name or f"Seat {chair}", stack, chair, anonymous or not name))
    if not anonymous and len({player.name for player in transcript.players.values()}) < len(transcript.players):
        raise ValueError("two players have the same name")
    transcript.hero = "" if observed else fields.text(hand, "hero_player_id") or None


def _set_game(transcript: Transcript, hand: Object) -> None:
    name = fields.text(hand, "game_type")
    if not (game := _GAMES.get(re.sub("[^a-z0-9]", "", name.lower()))):
        raise ValueError(f"the game {name!r} is not supported")
    size = max([len(step[4]) // 2 for step in transcript.steps if step[1] != "board"], default=0)
    transcript.game = game.format(size if size in (5, 6) else "")


def _build(transcript: Transcript) -> Hand:
    """An amount is what the action adds. Some writers give totals, which the betting and the pot then bear out."""
    try:
        return builder.build(transcript)
    except LineError:
        for totals in ({"bet"}, {"bet", "call"}) if transcript.total and transcript.rake is not None else ():
            steps = [
                (at, "to" if verb in totals else verb, who, sum, held) for at, verb, who, sum, held in transcript.steps
            ]
            with suppress(LineError):
                return builder.build(replace(transcript, steps=steps))
        raise


def _line_of(text: str, offset: int) -> int:
    """Lines below the hand's first, for a step's offset."""
    if offset == ohh_rounds.POTS:
        return text.count("\n", 0, max(text.find('"pots"'), 0))
    found = next(islice(_ACTION.finditer(text), offset - 1, None), None) if offset else None
    return text.count("\n", 0, found.start()) if found else 0
