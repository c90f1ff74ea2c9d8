"""Local times to UTC."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

_REGIONS = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles",
    "AT": "America/Halifax", "AKT": "America/Anchorage", "AET": "Australia/Sydney", "NZT": "Pacific/Auckland",
    "CET": "Europe/Paris", "EET": "Europe/Helsinki", "WET": "Europe/Lisbon", "MSK": "Europe/Moscow",
    "BRT": "America/Sao_Paulo", "ART": "America/Argentina/Buenos_Aires",
}  # fmt: skip
_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "WEST": 1, "CEST": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "HST": -10,
}  # fmt: skip


@lru_cache(maxsize=256)
def zone(name: str) -> tzinfo | None:
    """The zone of an IANA name or of an abbreviation that poker sites use; None if it is neither."""
    if (short := name.upper()) in _HOURS:
        return timezone(timedelta(hours=_HOURS[short]))
    try:
        return ZoneInfo(_REGIONS.get(short, name))
    except (KeyError, ValueError, OSError):
        return None


def in_utc(moment: datetime) -> str:
    """A moment with a zone, as `Hand.played_at` spells it."""
    return moment.astimezone(UTC).isoformat()[:19]
