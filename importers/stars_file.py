"""Cutting a file in PokerStars' layout, which GGPoker and several other sites also use, into hands."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from string import ascii_uppercase

from theread.importers.blocks import blocks

HEADER = re.compile(r"([A-Za-z0-9][\w .]{0,40}?) (?:Hand|Game) #([A-Z]{0,4}[0-9]{1,30}):", re.IGNORECASE)

_INITIALS = f"{ascii_uppercase} \t"
# A hand that starts in mid-line, after a crash or where files were joined. Chat ends in a quotation mark.
_JOINED = re.compile(r"(?:PokerStars (?:Zoom |Home Game )?(?:Hand|Game) #|Poker Hand #[A-Z]{2})[0-9]{1,30}: ")
# What is left of a hand that is cut off before its number ends.
_BEGINNINGS = frozenset(
    start[:size]
    for kind in ("PokerStars", "PokerStars Zoom", "PokerStars Home Game", "Poker")
    for start in (f"{kind} Hand ", f"{kind} Game ", *(f"Poker Hand #{code}" for code in ("RC", "HD", "OM", "TM", "SD")))
    for size in range(1, len(start) + 1)
)


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    extra: list[int] = []  # the places of lines that were cut from the end of another
    for start, text in blocks(_unjoined(lines, extra), _opens, _INITIALS):
        line = start - bisect_right(extra, start)
        before, _, last = text.rpartition("\n\n")
        if before and len(last) < 60 and last.strip().rstrip("#0123456789") in _BEGINNINGS:
            yield line, before.rstrip() + "\n"
            yield line + before.count("\n") + 2, last
        else:
            yield line, text


def _opens(line: str) -> bool:
    return "#" in line and HEADER.match(line.lstrip()) is not None and not line.rstrip().endswith('"')


def _unjoined(lines: Iterable[str], extra: list[int]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if "#" in line and '"' not in line and (found := _JOINED.search(line, 3)) and line[: found.start()].strip():
            yield line[: found.start()]
            extra.append(number + len(extra) + 1)
            yield line[found.start() :]
        else:
            yield line
