"""From one file's bytes to each hand's text."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

import chardet

from theread.importers import formats, other_kinds
from theread.importers.entries import LARGEST_HAND, Entry, Refusal, Unended

_HEAD = 2**16  # bytes that decide the encoding, and characters that decide the format
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]
_UNDECODED = "\udcff"  # no decoder gives this for sound bytes, so it marks the hands to refuse

codecs.register_error("theread.mark", lambda error: (_UNDECODED, error.end))


class _LongLineError(Exception):
    """Its argument is the line's number."""


def entries(name: str, stream: IO[bytes]) -> Iterator[Entry | Refusal]:
    guess = chardet.detect(stream.read(_HEAD), max_bytes=_HEAD, include_encodings=_ENCODINGS)
    if guess["encoding"] is None:
        yield Refusal(name, 1, f"this is a binary file ({guess['mime_type']}), not a hand history or a zip archive")
        return
    encoding = "utf-8" if guess["encoding"] == "ascii" else guess["encoding"]
    stream.seek(0)
    reader = io.TextIOWrapper(stream, encoding, "theread.mark")
    try:
        yield from _hands(name, reader, encoding)
    except _LongLineError as error:
        reason = f"the line is longer than {LARGEST_HAND:,} characters, so the file was read no further"
        yield Refusal(name, error.args[0], reason)
    except UnicodeError:
        yield Refusal(name, 1, f"the file is not valid {encoding} text")
    finally:
        reader.detach()


def _hands(name: str, reader: IO[str], encoding: str) -> Iterator[Entry | Refusal]:
    # Files that were joined end to end keep their byte order marks, and DOS tools add an end mark.
    chunks = (chunk.replace("\ufeff", "").replace("\x1a", "") for chunk in iter(partial(reader.read, _HEAD), ""))
    head = next(chunks, "")
    format = formats.recognise(head)
    if format is None:
        yield Refusal(name, 1, other_kinds.describe(head))
        return
    line = 0
    for line, text in format.split(chain.from_iterable(_lines(chain([head], chunks), format.name == "ohh"))):
        if len(text) > LARGEST_HAND:
            yield Refusal(name, line, f"the hand is longer than {LARGEST_HAND:,} characters")
        elif _UNDECODED in text:
            reason = f"the file starts as {encoding} text and this line is not; save the file as UTF-8"
            yield Refusal(name, line + text.count("\n", 0, text.index(_UNDECODED)), reason)
        elif "\0" in text:
            yield Refusal(name, line + text.count("\n", 0, text.index("\0")), "the line is damaged: it has NUL bytes")
        else:
            yield Entry(name, line, format.name, text)
    if not line:
        yield Refusal(name, 1, "the file holds no hands")


def _lines(chunks: Iterator[str], any_length: bool) -> Iterator[list[str]]:
    """JSON may hold any number of hands on one line."""
    rest, count = "", 0
    for chunk in chunks:
        *lines, rest = (rest + chunk).split("\n")
        count += len(lines)
        yield lines
        if any_length and len(rest) > _HEAD:
            yield [Unended(rest)]
            rest = ""
        elif len(rest) > LARGEST_HAND:
            raise _LongLineError(count + 1)
    yield [rest]
