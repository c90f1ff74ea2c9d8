"""One spelling for each online site, whatever a file calls it."""

import re
from functools import lru_cache

_SPELLINGS = {
    "PokerStars": "pokerstars stars",
    "GGPoker": "ggpoker gg ggnetwork natural8",
    "Ignition": "ignition ignitioncasino ignitionpoker bovada bovadapoker bodog",
    "Winamax": "winamax winamaxpoker",
    "888poker": "888poker 888 pacificpoker",
    "WPN": "wpn winningpoker winningpokernetwork acr acrpoker americascardroom",
    "PokerNow": "pokernow",
    "Full Tilt": "fulltilt fulltiltpoker",
    "PartyPoker": "partypoker",
    "iPoker": "ipoker ipokernetwork",
    "Absolute Poker": "absolute absolutepoker",
    "Ongame": "ongame ongamenetwork",
}
_SITES = {spelling: site for site, spellings in _SPELLINGS.items() for spelling in spellings.split()}

NUMBERED = frozenset(_SPELLINGS) - {"PokerNow"}  # sites that never give two hands one number


@lru_cache(maxsize=256)
def site_name(venue: str) -> str:
    """A known site's name, or any other venue as it is written."""
    return _SITES.get(re.sub(r"\.(?:com|net|eu|fr|es|it|uk|lv|club)$|[\W_]", "", venue.lower()), venue)
