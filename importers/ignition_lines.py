"""Ignition's words for what happens at the table, in all the wordings that it has had since 2012."""

import re
from functools import lru_cache

from theread.importers.amounts import amount
from theread.importers.room_text import bracketed, require_harmless

SEAT = re.compile(r"Seat (\d{1,9}): ([^[(]*[^[( ]) *(\[ME\])? \(([^()]+) in chips\)")

_WITH_CHIPS = {
    "ante chip": "ante", "ante/small blind": "small-blind", "small blind": "small-blind",
    "big blind/bring in": "big-blind", "big blind": "big-blind", "posts chip": "post", "posts dead chip": "blinds",
    "straddle": "straddle", "call": "call", "calls": "call", "bets": "bet", "bets chip info": "bet",
    "double bets": "bet", "all-in": "bet", "raises": "to", "all-in(raise)": "to", "all-in(raise-timeout)": "to",
    "return uncalled portion of bet": "return", "hand result": "win", "hand result-side pot": "win",
}  # fmt: skip
_WITH_CARDS = (
    ("card dealt to a spot", "holds"), ("fold", "fold"), ("check", "check"), ("mucks", "muck"),
    ("does not show", "holds"),
)  # fmt: skip
_AWAY_FROM_THE_POT = (
    "set dealer", "draw for dealer", "table deposit", "ranking", "prize", "bounty", "rebuy", "double rebuy", "addon",
    "add-on", "seat", "sit",
)  # fmt: skip
_CHIPS = re.compile(r"(\D+?) ?([$€£]?\d[\d,.]*)(?: to ([$€£]?\d[\d,.]*))?")
_WHY = re.compile(r" ?\((?:timeout|auth|disconnect)\)")


@lru_cache(maxsize=2**15)  # with positions for names, nearly every line has been seen before
def read_line(line: str, converted: bool) -> tuple[str, str, int, str] | None:
    """A step without its offset, or None for a line that does not bear on the hand.

    Two verbs are not the builder's: "deal" ends the forced bets, and "street" gives only a board's new cards.
    """
    label, colon, said = line.partition(" : ")
    if not colon:
        if line.startswith(("*** FLOP", "*** TURN", "*** RIVER")):
            return "board", "", 0, bracketed(line)
        if line.startswith("Card dealt to table"):
            return "street", "", 0, bracketed(line)
        return ("deal", "", 0, "") if line == "*** HOLE CARDS ***" else None
    label = label.removesuffix("[ME]").rstrip()
    words = _WHY.sub("", said.lower())
    if (found := _CHIPS.fullmatch(words)) and found[1] in _WITH_CHIPS:
        if found[3] and not converted:  # the chips added leave no doubt where the player has posted a dead blind
            return "bet", label, amount(found[2]), ""
        return _WITH_CHIPS[found[1]], label, amount(found[3] or found[2]), ""
    if words.startswith("showdown"):
        return "show", label, 0, bracketed(said)
    for start, verb in _WITH_CARDS:
        if words.startswith(start):
            return verb, label, 0, bracketed(said)
    if not words.startswith(_AWAY_FROM_THE_POT):
        require_harmless(said)
    return None
