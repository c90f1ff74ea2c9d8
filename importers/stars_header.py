"""The first two lines of a hand in PokerStars' layout: the game, the stakes, the time and the table."""

import re
from datetime import datetime
from functools import lru_cache

from theread.importers import clock
from theread.importers.amounts import amount, currency
from theread.importers.entries import LineError
from theread.importers.transcript import CUT_OFF, Transcript
from theread.poker.games import Limit

LONGEST_LINE = 1000  # characters; only chat is ever longer

_SUM = r"[^\s\w(),/]?[0-9](?:[0-9.,]| (?=[0-9]{3})){0,24}(?: ?[€$£])?"
_TIME = re.compile(
    r"\b([12][0-9]{3})[/-]([0-9]{1,2})[/-]([0-9]{1,2})[ -]{1,3}"
    r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?(?: \(?([A-Z]{2,5}))?"
)
_BLINDS = re.compile(rf"(?:\(|, ) ?({_SUM})/({_SUM})")
_ONE_BLIND = re.compile(rf"\((?:Button Blind\s)?({_SUM})", re.IGNORECASE)
_CAP = re.compile(rf"- ({_SUM}) Cap\b", re.IGNORECASE)
_TOURNAMENT = re.compile(r"Tournament #([0-9]+)", re.IGNORECASE)
_GAME = re.compile(
    r"(?P<other>stud|razz|draw|badugi|badeucy|badacey|fusion|swap hold|pineapple|irish)"
    r"|(?P<short>6\+ hold'?em|short ?deck(?: hold'?em)?)|(?P<holdem>hold['\u2019 ]?em)"
    r"|(?:(?P<size>[56])[ -]card )?(?P<omaha>omaha|courchevel|\b[pn]lo)(?:-?(?P<cards>[56]))?\b(?P<low> (?:hi/lo|h/l))?"
)
_LIMIT = re.compile(r"no[ -]limit|nl postflop|\bnlo|pot[ -]limit|\bplo|limit")
_TABLE = re.compile(
    r"Table (?:ID )?'(.*)'(?:\([0-9]+\))?(?: +([0-9]{1,2})-[Mm]ax)?([^'#]*)(?:#([0-9]{1,2}) is the button)?"
)


def read_header(title: str, table_line: str) -> Transcript:
    """``title`` is what follows the hand's number. Fixed-limit stakes are left as they are written."""
    moments = list(_TIME.finditer(title[:LONGEST_LINE]))
    if not table_line:
        raise LineError(CUT_OFF)
    if not moments:
        raise LineError("the hand's first line has no date such as 2025/03/02 20:15:00")
    game, limit, small, big, cap, money, tournament = _stakes(title[: moments[0].start()])
    table = _TABLE.match(table_line[:LONGEST_LINE])
    if not table:
        raise LineError("the line should name the table, in English, as in \"Table 'Vega' 6-max\"", 1)
    name, size, notes, button = table.groups()
    if not tournament and (not money or "Play Money" in notes):
        money = "play"
    return Transcript(
        game,
        limit,
        small,
        big,
        button=int(button) if button else None,
        cap=cap,
        played_at=_played_at(moments),
        currency=money,
        table=name,
        table_size=int(size or 0),
        tournament=tournament,
    )


@lru_cache(maxsize=1024)
def _stakes(title: str) -> tuple[str, Limit, int, int, int, str, str]:
    title = title.rpartition("}")[2] if title.lstrip().startswith("{") else title  # a Home Game's club
    game, limit = _game(title.lower())
    tournament = _TOURNAMENT.search(title)
    if found := _BLINDS.findall(title):
        small, big = found[-1]
    elif found := _ONE_BLIND.findall(title):
        small, big = "0", found[-1]
    else:
        raise LineError("the hand's first line gives no stakes")
    cap = _CAP.search(title)
    code = re.search(r" ([A-Z]{3,4}) ?\)[ -]*$", title)
    money = "" if tournament else code[1] if code and code[1] != "CAP" else currency(big)
    number = tournament[1] if tournament else ""
    return game, limit, amount(small), amount(big), amount(cap[1]) if cap and not number else 0, money, number


def _game(title: str) -> tuple[str, Limit]:
    """The last game that the title names, since the name of a tournament or a mixed game comes before it."""
    named = list(_GAME.finditer(title))
    if not named:
        raise LineError("the hand's first line names no game that can be read")
    game = named[-1]
    if game["other"]:
        raise LineError(f"this is a {game['other'].split()[0]} game; site files are read for hold'em and Omaha only")
    limits = _LIMIT.findall(title, game.start()) or _LIMIT.findall(title)
    if not limits:
        raise LineError("the hand's first line does not give the betting limit")
    # Where the limit changes after the flop, the freer one allows all that is done.
    limit = Limit.NO if any(x[0] == "n" for x in limits) else Limit.POT if limits[-1][0] == "p" else Limit.FIXED
    if not game["omaha"]:
        return "short-deck" if game["short"] else "holdem", limit
    size = "5" if game["omaha"] == "courchevel" else game["size"] or game["cards"] or ""
    return f"omaha{size}{'-hilo' if game['low'] else ''}", limit


def _played_at(moments: list[re.Match[str]]) -> str:
    """PokerStars gives the user's time and then its own. A time with no zone is kept as it is written."""
    best = ""
    for moment in sorted(moments, key=lambda moment: moment[7] not in ("ET", "UTC")):
        try:
            year, month, day, hour, minute, second = map(int, moment.groups("0")[:6])
            local = datetime(year, month, day, hour, minute, second)
            if not moment[7]:
                return best or local.isoformat()
            if zone := clock.zone(moment[7]):
                early = local.replace(tzinfo=zone)
                if early.utcoffset() == early.replace(fold=1).utcoffset():
                    return clock.in_utc(early)
                best = best or clock.in_utc(early)  # in the hour that is repeated, the other clock may tell which
        except (ValueError, OverflowError):
            raise LineError(f"{moment[0]!r} is not a date and time") from None
    if not best:
        raise LineError(f"the time zone {moments[0][7]} is not known")
    return best
