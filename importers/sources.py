"""Each hand's text is found here in the files, folders and zip archives that a user names, by their content alone."""

import io
import lzma
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import chardet

from theread.importers import formats
from theread.importers.entries import LARGEST_HAND, WRECKAGE, Entry, Refusal, Unended
from theread.importers.tournaments import summaries

DEEPEST_ARCHIVE = 4
LARGEST_UNPACKED = 64 * 2**30  # One archive, with the archives inside it, may unpack to this many bytes.
LARGEST_RATIO = 500  # Real histories pack 5 to 30 times.
ANY_RATIO_BELOW = 256 * 2**20

_LITTER = frozenset({".ds_store", "__macosx", "thumbs.db", "desktop.ini", ".git"})
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OverflowError, ValueError)
_HANDS_PER_REPORT = 256

_HEAD = 2**16  # This many bytes decide the encoding, and this many characters the format.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_MARKS = ("\ufeff", "ï»¿", "\x1a")  # Files that were joined keep their byte order marks, and DOS tools add an end mark.


@dataclass(slots=True)
class _Allowance:
    """One archive may unpack to only so many bytes."""

    limit: int
    used: int = 0


def entries(paths: Sequence[Path], progress: Callable[[int, int], None] | None = None) -> Iterator[Entry | Refusal]:
    """Yield every hand under the paths, in a fixed order. `progress` is told the bytes done and the bytes in all."""
    found = list(_walk(paths))
    total = sum(item[1] for item in found if not isinstance(item, Refusal))
    report = progress or (lambda done, total: None)
    done = reached = 0
    for item in found:
        if isinstance(item, Refusal):
            yield item
            continue
        path, size = item
        try:
            with path.open("rb") as stream:
                allowance = _Allowance(min(LARGEST_UNPACKED, max(ANY_RATIO_BELOW, LARGEST_RATIO * size)))
                for count, entry in enumerate(_read(_name(path), stream, 0, allowance), 1):
                    yield entry
                    if count % _HANDS_PER_REPORT == 0:
                        reached = max(reached, done + min(stream.tell(), size))
                        report(reached, total)
        except OSError as error:
            yield _unreadable(path, error)
        done += size
        report(done, total)


def _walk(paths: Sequence[Path]) -> Iterator[tuple[Path, int] | Refusal]:
    """Yield each file with its size. A folder that links reach twice is read once."""
    seen: set[Path] = set()
    for root in paths:
        waiting, empty = [root], True
        while waiting:
            path = waiting.pop()
            try:
                status = path.stat()
                if not stat.S_ISDIR(status.st_mode):
                    empty = False
                    regular = stat.S_ISREG(status.st_mode)
                    yield (path, status.st_size) if regular else Refusal(_name(path), 1, "this is not a regular file")
                elif (real := path.resolve()) in seen:
                    empty = False
                else:
                    seen.add(real)
                    waiting += sorted((child for child in path.iterdir() if not _litter([child.name])), reverse=True)
            except OSError as error:
                empty = False
                yield _unreadable(path, error)
        if empty:
            yield Refusal(_name(root), 1, "the folder holds no files")


def _read(name: str, stream: IO[bytes], depth: int, allowance: _Allowance) -> Iterator[Entry | Refusal]:
    packed = stream.read(4) in _ZIP_MARKS
    stream.seek(0)
    if not packed:
        yield from _decode(name, stream)
    elif depth == DEEPEST_ARCHIVE:
        yield Refusal(name, 1, f"archives are nested more than {DEEPEST_ARCHIVE} deep; unpack the outer ones first")
    elif depth == 0:
        yield from _unpack(name, stream, 1, allowance)
    else:
        with tempfile.TemporaryFile() as copy:  # Each seek backwards in a packed member would unpack it anew.
            shutil.copyfileobj(stream, copy)
            yield from _unpack(name, copy, depth + 1, allowance)


def _unpack(name: str, stream: IO[bytes], depth: int, allowance: _Allowance) -> Iterator[Entry | Refusal]:
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE:
        yield Refusal(name, 1, "the zip archive is damaged or cut short")
        return
    with archive:
        members = [m for m in archive.infolist() if not m.filename.endswith("/") and not _litter(m.filename.split("/"))]
        allowance.used += sum(member.file_size for member in members)
        if allowance.used > allowance.limit:
            reason = f"the archive unpacks to more than its limit of {allowance.limit >> 20:,} MB; unpack it yourself"
            yield Refusal(name, 1, reason)
        elif not members:
            yield Refusal(name, 1, "the archive holds no files")
        elif any(member.filename in ("[Content_Types].xml", "mimetype") for member in members):
            yield Refusal(name, 1, "this is an office document, not a hand history")
        else:
            for member in sorted(members, key=lambda member: member.filename):
                yield from _read_member(f"{name}/{member.filename}", archive, member, depth, allowance)


def _read_member(
    name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int, allowance: _Allowance
) -> Iterator[Entry | Refusal]:
    if member.flag_bits & 1:
        yield Refusal(name, 1, "the file is locked with a password; unpack the archive first")
        return
    try:
        with archive.open(member) as stream:
            # The checksum is tested at a member's end, and no hand of a damaged one may get out before that.
            while stream.read(2**20):
                pass
            stream.seek(0)
            yield from _read(name, stream, depth, allowance)
    except (*_DAMAGE, OSError) as error:
        yield Refusal(name, 1, f"the file cannot be unpacked: {error!s:.200}")


def _litter(parts: Iterable[str]) -> bool:
    return any(part.lower() in _LITTER or part.startswith("._") for part in parts)


def _name(path: Path) -> str:
    """A file name may hold bytes that are not text, which no database would store."""
    return str(path).encode(errors="backslashreplace").decode()


def _unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal(_name(path), 1, f"it cannot be read: {error.strerror or error}")


def _decode(name: str, stream: IO[bytes]) -> Iterator[Entry | Refusal]:
    guess = chardet.detect(stream.read(_HEAD), max_bytes=_HEAD, include_encodings=_ENCODINGS)
    if guess["encoding"] is None:
        yield Refusal(name, 1, f"this is a binary file ({guess['mime_type']}), not a hand history or a zip archive")
        return
    stream.seek(0)
    reader = io.TextIOWrapper(stream, guess["encoding"].replace("ascii", "utf-8"), "replace")
    try:
        yield from _hands(name, reader)
    finally:
        reader.detach()


def _hands(name: str, reader: IO[str]) -> Iterator[Entry | Refusal]:
    chunks = map(_without_marks, iter(partial(reader.read, _HEAD), ""))
    head = next(chunks, "")
    format = formats.recognise(head)
    if format is None and not summaries.HEADING.search(head):
        yield Refusal(name, 1, formats.why_unread(head))
        return
    overlong: list[Refusal] = []

    def refuse(line: int) -> None:
        overlong.append(Refusal(name, line, f"the line is longer than {LARGEST_HAND:,} characters, so it is left out"))

    line = 0
    for line, text, kind in _texts(format, _lines(chain([head], chunks), bool(format and format.long_lines), refuse)):
        if not kind:
            yield Refusal(name, line, "hands among summaries are not understood here; give them a file of their own")
        elif len(text) > LARGEST_HAND:
            noun = "summary" if kind == summaries.FORMAT else "hand"
            yield Refusal(name, line, f"the {noun} is longer than {LARGEST_HAND:,} characters")
        elif wreck := next(filter(text.__contains__, WRECKAGE), ""):
            yield Refusal(name, line + text.count("\n", 0, text.index(wreck)), WRECKAGE[wreck])
        else:
            yield Entry(name, line, kind, text.replace("\0", "\ufffd"))  # PostgreSQL cannot store a NUL.
    yield from overlong
    if not line and not overlong:
        yield Refusal(name, 1, "the file holds no hands")


def _texts(format: formats.Format | None, batches: Iterator[list[str]]) -> Iterator[tuple[int, str, str]]:
    """Yield each hand's and each summary's first line number, text and format. An unknown format is empty."""
    lifter = summaries.Lifter()
    lines = chain.from_iterable(batches if format and format.long_lines else lifter.without_summaries(batches))
    if format:
        hands = ((line, text, format.name) for line, text in format.split(lines))
    else:
        strays = [number for number, line in enumerate(lines, 1) if summaries.OF_A_HAND.match(line[:200])]
        hands = ((line, "", "") for line in strays[:1])
    for hand in chain(hands, [None]):
        for line, text in lifter.lifted():
            yield line, text, summaries.FORMAT
        if hand:
            yield hand


def _without_marks(chunk: str) -> str:
    for mark in _MARKS:
        chunk = chunk.replace(mark, "")
    return chunk


def _lines(chunks: Iterator[str], long_lines: bool, refuse: Callable[[int], None]) -> Iterator[list[str]]:
    """Yield the lines in batches. A line too long to hold is given as empty, and `refuse` is told its number."""
    rest, count, dropping = "", 0, False
    for chunk in chain(chunks, ["\n"]):
        *lines, rest = (rest + chunk).split("\n")
        if lines and (dropping or len(lines[0]) > LARGEST_HAND):
            refuse(count + 1)
            lines[0], dropping = "", False
        count += len(lines)
        yield lines
        if long_lines and len(rest) > _HEAD:
            yield [Unended(rest)]
            rest = ""
        elif len(rest) > LARGEST_HAND:
            rest, dropping = "", True
