"""A hand that is refused is tried again in these spellings, which undo what a word processor or a stray byte did.

No figure is ever guessed, and a mended hand must pass every check that any other does.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from theread.importers.spelling import DASHES, SYMBOLS

_MOST_STRAYS = 4  # Each one costs another reading of the hand.
_MOST_RIVALS = 10  # A table has no more names that could differ in one character.

_SIGNS = "".join(SYMBOLS) + "♣♦♥♠\xa0"
# These are the signs of money and suits as they look in UTF-8 that was taken for Windows-1252.
_GARBLED_SIGNS = {sign.encode().decode("cp1252", "replace"): sign for sign in _SIGNS if sign != "$"}
_GARBLED_SIGN = re.compile("|".join(map(re.escape, _GARBLED_SIGNS)))
_PLAIN = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2002\u2003\u2009\u202f", " ")
)
_FIRST_SEAT = re.compile(r"^\s?Seat \d+:", re.MULTILINE)
_ODD = re.compile(rf"[^\t\n -~{_SIGNS}]")
# A name that starts with a digit, as an alias may, must be too long for a card or a sum such as "100K".
_NAME = re.compile(r"\b(?![TJQKA][cdhs]\b)(?:[^\W\d]\w+|(?=\d++\w)\w{7,})")
_WORD_SO_FAR, _REST_OF_WORD = re.compile(r"\w*\Z"), re.compile(r"\w*")


def with_signs(text: str) -> str:
    return _GARBLED_SIGN.sub(lambda found: _GARBLED_SIGNS[found[0]], text)


def plain(text: str) -> str:
    """Restore the signs, and the heading's punctuation. Names stay as they are spelt."""
    text = with_signs(text)
    end = seat.start() if (seat := _FIRST_SEAT.search(text)) else 0
    return text[:end].translate(_PLAIN) + text[end:]


def without_a_stray(text: str) -> Iterator[list[str]]:
    """Yield groups of rival guesses at the text, for each odd character that stands in it only once."""
    strays = [character for character, count in Counter(_ODD.findall(text)).items() if count == 1]
    for stray in sorted(strays, key=lambda stray: stray != "\ufffd")[:_MOST_STRAYS]:
        yield from _without(*text.split(stray))


def _without(before: str, after: str) -> Iterator[list[str]]:
    """The stray character between the two texts was either written over another, or slipped in."""
    start = found[0] if (found := _WORD_SO_FAR.search(before[-100:])) else ""
    end = found[0] if (found := _REST_OF_WORD.match(after, 0, 100)) else ""
    fits = re.compile(f"{start}(.?){end}").fullmatch
    others = f"{before.removesuffix(start)} {after.removeprefix(end)}"
    lost = {found[1] for word in _NAME.findall(others) if (found := fits(word))}
    yield [before + character + after for character in sorted(lost)] if len(lost) <= _MOST_RIVALS else []
    if not (before[-1:].isdigit() or after[:1].isdigit()):  # Beside a digit, it may have been a digit or a point.
        yield [before + after]


def require_one_spelling(names: Collection[str]) -> None:
    """Where a site seats players whom it never listed, a name with a stray character would pass for another player."""
    for name in names:
        if len(parts := _ODD.split(name)) == 2:
            fits = re.compile(".?".join(map(re.escape, parts))).fullmatch
            if other := next((other for other in names if other != name and fits(other)), None):
                raise ValueError(f"the name {name!r:.60} seems to be a damaged {other!r:.60}")
