"""What a text file is, when it is not a hand history that we read."""

import re

_SITES = "Full Tilt Poker|PartyPoker|Betfair Poker|Merge|Unibet|CoinPoker|Everleaf|Microgaming|iPoker|Absolute Poker"
_KINDS = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), said)
    for pattern, said in (
        (r"^[ \t]{0,9}(?:PokerStars )?Tournament #\d+,", "this is a tournament summary, which holds no hands"),
        (r"^\W?player_nickname\W{1,3}player_id", "this is a PokerNow ledger; import the game's log instead"),
        (
            r"PokerStars.{0,30}(?:№|#|N[º°or]?\.?) ?\d{6}|(?:№|#|N[º°or]\.?) ?\d{6,15}.{0,12}PokerStars",
            "this PokerStars file is not in English; set the hand history language to English in the client",
        ),
        (r"<session sessioncode=", "this is an iPoker hand history, and that site is not supported"),
        (r"^\*{5} Hand History for Game", "this is a PartyPoker hand history, and that site is not supported"),
        (
            rf"^\W{{0,9}}({_SITES})\b.{{0,30}}(?:Game|Hand)",
            "this is a hand history of {}, and that site is not supported",
        ),
    )
]


def describe(head: str) -> str:
    """Given the start of the file."""
    for pattern, said in _KINDS:
        if found := pattern.search(head[:4000]):
            return said.format(*found.groups())
    start = head.strip().partition("\n")[0][:60]
    if not start:
        return "the file is empty"
    return f"this is not a hand history in a known format, site or language: it begins {start!r}"
