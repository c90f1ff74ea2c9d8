"""When a PokerNow hand began, from the columns `at` (UTC) and `order` (milliseconds since 1970, then two digits)."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import product

from theread.importers.clock import in_utc

_EPOCH, _SPREADSHEET_EPOCH = datetime(1970, 1, 1, tzinfo=UTC), datetime(1899, 12, 30, tzinfo=UTC)
_WHOLE_ORDER = re.compile(r"[12][0-9]{14}(?<!00000)")
_DAY_COUNT = re.compile(r"[0-9]{5}[.,][0-9]+")
_DATES = ("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_TIMES = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")


def began(at: str, order: str) -> str:
    """The time as `Hand.played_at` spells it. Raises ValueError if the two columns do not settle it."""
    at, order = at.strip(), order.strip()
    readings: set[datetime] = set()
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(at.upper())
        if moment.tzinfo:
            return in_utc(moment)
        if at.count(":"):
            readings.add(moment.replace(tzinfo=UTC))
    if _WHOLE_ORDER.fullmatch(order):
        return in_utc(_EPOCH + timedelta(milliseconds=int(order) // 100))
    readings = readings or _readings(at)
    if len(readings) > 1:
        with suppress(ValueError, OverflowError):  # even a rounded order tells the day from the month
            rough = _EPOCH + timedelta(milliseconds=float(order.replace(",", ".")) / 100)
            readings = {moment for moment in readings if abs(moment - rough) < timedelta(days=12)} or readings
    if len(readings) == 1:
        return in_utc(readings.pop())
    fault = "could be day first or month first" if readings else "is not a date with a time"
    raise ValueError(f"the time {at[:40]!r} {fault}; import the log as PokerNow wrote it")


def _readings(at: str) -> set[datetime]:
    if _DAY_COUNT.fullmatch(at):
        return {_SPREADSHEET_EPOCH + timedelta(days=float(at.replace(",", ".")))}
    words = re.sub(r"[-/., ]+", " ", re.sub(r"(?<=:\d\d)[.,]\d+| ?(?:UTC|GMT|Z)$", "", at[:60]))
    readings = set()
    for date, time in product(_DATES, _TIMES):
        if time.count(":") == words.count(":") and ("%p" in time) == words.upper().endswith("M"):
            with suppress(ValueError):
                readings.add(datetime.strptime(words, f"{date} {time}").replace(tzinfo=UTC))
    return readings
