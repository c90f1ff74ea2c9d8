"""Cutting a file in PokerStars' layout, which GGPoker and several other sites also use, into hands."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from theread.importers.blocks import blocks
from theread.importers.entries import LARGEST_HAND

HEADER = re.compile(r"([A-Za-z0-9][\w .]{0,40}?) (?:Hand|Game) #([A-Z]{0,4}[0-9]{1,30}):", re.IGNORECASE)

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
    lines = iter(lines)
    skipped, first = next(((index, line) for index, line in enumerate(lines) if _opens(line)), (0, ""))
    for start, block in blocks(chain([first], lines), _opens, f"P \t{first[:1]}"):
        joined = block.find("and #", 60) > 0 or block.find("ame #", 60) > 0
        for offset, text in _unjoined(block) if joined and len(block) <= LARGEST_HAND else [(0, block)]:
            line = skipped + start + offset
            before, _, last = text.rpartition("\n\n")
            if before and len(last) < 60 and last.strip().rstrip("#0123456789") in _BEGINNINGS:
                yield line, before.rstrip() + "\n"
                yield line + before.count("\n") + 2, last
            else:
                yield line, text


def _opens(line: str) -> bool:
    return "#" in line and HEADER.match(line.lstrip()) is not None and not line.rstrip().endswith('"')


def _unjoined(block: str) -> Iterator[tuple[int, str]]:
    """Each hand in the block, with its offset."""
    start, hand = 0, list[str]()
    for offset, line in enumerate(block.split("\n")):
        found = _JOINED.search(line, 3) if '"' not in line else None
        cut = found.start() if found else 0
        if offset and (found or _opens(line)):
            yield start, "\n".join([*hand, line[:cut]]).rstrip() + "\n"
            start, hand = offset, [line[cut:]]
        else:
            hand.append(line)
    yield start, "\n".join(hand)
