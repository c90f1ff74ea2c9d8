"""Cutting Open Hand History JSON into hands: objects one after another or in an array, however they are indented."""

import json
import re
from collections.abc import Iterable, Iterator

from theread.importers.entries import LARGEST_HAND, Unended

# Neither can stand inside a JSON string, so a hand is found even after an object that was never closed.
_WRAPPED = re.compile(r'\{\s{0,200}"ohh"\s*:', re.IGNORECASE)
_BARE = re.compile(r'\{\s{0,200}"spec_version"\s*:', re.IGNORECASE)
_BETWEEN = re.compile(r"[\s,\[\]]*")
_FIELD = re.compile(r'"(?:ohh|game_number|player_id|player_wins|starting_stack|win_amount)"', re.IGNORECASE)
_DECODER = json.JSONDecoder()
_PIECE = 2**16  # characters


def recognise(head: str) -> bool:
    return bool(_WRAPPED.search(head) or (_BARE.search(head) and '"game_number"' in head))


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    opening, line, rest, dropping = None, 1, "", False
    for piece in _pieces(lines):
        rest += piece
        opening = opening or (_WRAPPED if _WRAPPED.search(rest) else _BARE if _BARE.search(rest) else None)
        start = 0
        for found in (opening or _WRAPPED).finditer(rest, 0 if dropping else 1):
            text, start = rest[start : found.start()], found.start()
            if not dropping:
                yield from _objects(line, text)
            line, dropping = line + text.count("\n"), False
        rest = rest[start:]
        if len(rest) > LARGEST_HAND + _PIECE:
            if not dropping:
                yield from _objects(line, rest[:-_PIECE])
            line, rest, dropping = line + rest.count("\n", 0, -_PIECE), rest[-_PIECE:], True
    if not dropping:
        yield from _objects(line, rest)


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    piece: list[str] = []
    size = 0
    for line in lines:
        piece.append(line if isinstance(line, Unended) else line + "\n")
        size += len(line) + 1
        if size > _PIECE:
            yield "".join(piece)
            piece, size = [], 0
    yield "".join(piece)


def _objects(line: int, text: str) -> Iterator[tuple[int, str]]:
    """What stands from one hand's opening to the next: that hand, and perhaps one whose opening is damaged."""
    text = text.rstrip(" \t\n,[]")
    if text[:1] + text[-1:] == "{}" and text.count("{") == text.count("}") and text.count('"pots"') == 1:
        yield line, text + "\n"
        return
    at, last_field, last_brace = 0, max([found.start() for found in _FIELD.finditer(text)], default=-1), text.rfind("{")
    while at <= last_field or 0 < at <= last_brace:
        between = _BETWEEN.match(text, at)
        start = between.end() if between else at
        line += text.count("\n", at, start)
        try:
            at = _DECODER.raw_decode(text, start)[1] if text[start] == "{" else len(text)
        except (ValueError, RecursionError):
            at = len(text)
        yield line, text[start:at] + "\n"
        line += text.count("\n", start, at)
