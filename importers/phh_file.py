"""A PHH file as text: knowing one, cutting it into hands, and finding a field's line."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import rtoml

from theread.importers.blocks import blocks
from theread.importers.entries import LineError

_MARK = re.compile(r"""^[^\S\n]*["']?(?:variant|starting_stacks)["']?[^\S\n]*=""", re.MULTILINE | re.IGNORECASE)
# A table whose name starts with "_" or has a dot is a user field. "[12" is a header too, if a broken one.
_HEADER = re.compile(r"""\s*\[\s*(?:(\d+)\s*\]?|(?:[^\W_][\w -]*|"[^"_][^"]*"|'[^'_][^']*')\s*\])\s*(?:#.*)?$""")
_LONGEST_HEADER = 200
_FIELD = re.compile(r"""\s*["']?([\w-]+)["']?\s*=""")
_PLACE = re.compile(r" at line (\d+) column \d+")


def recognise(head: str) -> bool:
    return _MARK.search(head) is not None


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Hands are cut apart before TOML is parsed, so that one broken hand does not take the others with it."""
    opener: str | None = None  # the field that opened this hand: "" for a header, None before the first hand

    def opens(line: str) -> bool:
        nonlocal opener
        if header := _HEADER.match(line, 0, _LONGEST_HEADER):
            if opener and not header[1]:  # a named table inside a lone hand
                return False
            opener = ""
            return True
        # A second "variant" opens the next of several single hands that were joined end to end.
        if opener != "" and (field := _FIELD.match(line)) and (opener is None or opener == field[1] == "variant"):
            opener = field[1]
            return True
        return False

    return blocks(lines, opens, "[v \t\xa0")


def parse(text: str) -> dict[str, Any]:
    """The fields of one hand, with or without its header."""
    try:
        fields = rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        if "\xa0" in text:  # text copied from a web page has no-break spaces
            return parse(text.replace("\xa0", " "))
        place = _PLACE.search(str(error))
        offset = min(int(place[1]) - 1, text.rstrip().count("\n")) if place else 0
        shown = text.split("\n")[offset].strip()
        raise LineError(f"broken TOML, {_PLACE.sub('', str(error)):.120}: {shown[:60]!r}", offset) from None
    if len(fields) == 1 and isinstance(inner := next(iter(fields.values())), dict):
        fields = inner
    if "variant" not in fields:
        fields = {key if key.startswith("_") else key.lower(): value for key, value in fields.items()}
    return fields


def offset_of(text: str, field: str, items: list[str]) -> int:
    """Lines down to the field or, given its items up to a faulty one, down to that item."""
    found = re.search(rf"""^[^\S\n]*["']?{re.escape(field)}["']?\s*=""", text, re.MULTILINE | re.IGNORECASE)
    if found is None:
        return 0
    place = found.end()
    for item in items:
        if (start := text.find(item, place)) < 0:  # written with escapes
            break
        place = start + len(item)
    return text.count("\n", 0, place)
