"""This module lists the formats, and takes a hand's text to its record."""

import re
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import NamedTuple

from theread.importers import eight88, ignition, ipoker, mending, ohh, partypoker, phh, pokernow, winamax, wpn
from theread.importers.entries import CancelledHandError, Entry, LineError, Refusal, Skipped
from theread.importers.pokernow import export
from theread.importers.pokerstars import clubgg, coinpoker, ggpoker, stars
from theread.importers.stages import Staged, Stages, staged
from theread.importers.tournaments import summaries
from theread.poker.hand import Hand

_UNREAD = "Full Tilt Poker|Betfair Poker|Merge|Unibet|Everleaf|Microgaming|Absolute Poker"
_OTHER_KINDS = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), said)
    for pattern, said in (
        (r"^\W?player_nickname\W{1,3}player_id", "this is a PokerNow ledger; import the game's log instead"),
        (
            r"PokerStars.{0,30}(?:№|#|N[º°or]?\.?) ?\d{6}|(?:№|#|N[º°or]\.?) ?\d{6,15}.{0,12}PokerStars",
            "this PokerStars file is not in English; set the hand history language to English in the client",
        ),
        (
            rf"^\W{{0,9}}({_UNREAD})\b.{{0,30}}(?:Game|Hand)",
            "this is a hand history of {}, and that site is not supported",
        ),
    )
]


class Format(NamedTuple):
    name: str  # It is stored with every hand's text, so it never changes.
    recognise: Callable[[str], bool]  # It is given the start of a file.
    split: Callable[[Iterable[str]], Iterator[tuple[int, str]]]  # It yields each hand's first line number and text.
    translate: Callable[[str], Hand]  # It raises CancelledHandError, or a ValueError that is at best a LineError.
    long_lines: bool  # Any number of hands may share a line, so `split` must take a line in `Unended` pieces.


def _format(name: str, module: ModuleType, long_lines: bool = False) -> Format:
    return Format(name, module.recognise, module.split, module.translate, long_lines)


# The first format that recognises a file reads it.
FORMATS = {
    format.name: format
    for format in (
        _format("ipoker", ipoker, long_lines=True),  # Its files are many and small, and it is the quickest to tell.
        _format("phh", phh),
        _format("pokernow", pokernow),
        _format("pokernow-json", export, long_lines=True),
        _format("ohh", ohh, long_lines=True),
        _format("ggpoker", ggpoker),
        _format("clubgg", clubgg),
        _format("pokerstars", stars),
        _format("coinpoker", coinpoker),
        _format("ignition", ignition),
        _format("winamax", winamax),
        _format("888poker", eight88),
        _format("wpn", wpn),
        _format("partypoker", partypoker),
    )
}


def recognise(head: str) -> Format | None:
    head = head.replace("\xa0", " ")  # Hands that are copied from a web page have no-break spaces.
    return next((format for format in FORMATS.values() if format.recognise(head)), None)


@staged
def translate(entry: Entry) -> Stages[Hand | Refusal | Skipped]:
    result = yield from _translate.stages(entry)
    if isinstance(result, Refusal):
        if (plain := mending.plain(entry.text)) != entry.text:
            result = _translate(entry._replace(text=plain))
        for texts in mending.without_a_stray(plain) if isinstance(result, Refusal) else ():
            mended = [_translate(entry._replace(text=text)) for text in texts]
            if len(sound := [other for other in mended if not isinstance(other, Refusal)]) == 1:
                return sound[0]
    return result


@staged
def _translate(entry: Entry) -> Stages[Hand | Refusal | Skipped]:
    file, line, name, text = entry
    if name == summaries.FORMAT:
        return Refusal(file, line, "this is a tournament summary, which holds no hands")
    if name not in FORMATS:
        return Refusal(file, line, f"this version does not know the format {name!r}")
    read = FORMATS[name].translate
    try:
        return (yield from read.stages(text)) if isinstance(read, Staged) else read(text)
    except CancelledHandError as error:
        return Skipped(file, line, str(error))
    except LineError as error:
        return Refusal(file, line + error.offset, str(error))
    except ValueError as error:
        return Refusal(file, line, str(error))
    except Exception as error:  # noqa: BLE001  A fault of ours in one hand must not cost the user its neighbours.
        return Refusal(file, line, f"the {name} importer failed on this hand, which is a bug: {error!r:.200}")


def why_unread(head: str) -> str:
    """Say what a text file is, given its start, when no format recognises it."""
    for pattern, said in _OTHER_KINDS:
        if found := pattern.search(head[:4000]):
            return said.format(*found.groups())
    start = head.strip().partition("\n")[0][:60]
    if not start:
        return "the file is empty"
    return f"this is not a hand history in a known format, site or language: it begins {start!r}"
