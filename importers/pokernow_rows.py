"""A PokerNow log's rows, oldest first, however a spreadsheet has sorted and saved them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter

LONGEST_LOG = 1_000_000  # lines; a log is read whole, and a night's play has some 10,000
DAMAGED = "[damaged row] "
START, END = "-- starting hand #", "-- ending hand #"
STACKS = ("Player stacks:", "Players stacks:")

Row = tuple[int, str, str, str]  # the line in the file, then the columns entry, at and order

_HEADER = re.compile(r'(?=.{,200}$)(?:.*[,;\t|])?[ "]*entry[ "]*(?:[,;\t|].*)?', re.IGNORECASE)
_MARKER = re.compile(r'^"?-- (?:starting|ending) hand #\d+ .{,300}?--"?([,;\t|])', re.MULTILINE)
_SEPARATORS = ",;\t|"
_COLUMNS = ["entry", "at", "order"]
_ORDER = re.compile(r"[0-9]{15}")
_SORTABLE_TIME = re.compile(r"\d{4}.\d\d.\d\d.\d\d:\d\d[\d:.]*Z?")


class LongLogError(Exception):
    """Its argument is the first line past the limit."""


def recognise(head: str) -> bool:
    return bool(_MARKER.search(head)) or any(_layout(line) for line in head.split("\n", 50)[:50])


def logs(lines: Iterable[str]) -> Iterator[list[Row]]:
    """Each log of a file, where logs that were joined end to end keep their headers."""
    layout, first = None, 1
    body: list[str] = []
    for number, line in enumerate(lines, 1):
        if ("ntry" in line or "NTRY" in line) and (header := _layout(line)):
            yield _oldest_first(_rows(body, first, layout))
            layout, first, body = header, number + 1, []
        elif number - first == LONGEST_LOG:
            raise LongLogError(number)
        else:
            body.append(line)
    yield _oldest_first(_rows(body, first, layout))


def _layout(line: str) -> tuple[str, list[str]] | None:
    """The separator and the names of the columns, if this is a header."""
    if _HEADER.fullmatch(line):
        for separator in _SEPARATORS:
            names = [name.strip(' "').lower() for name in line.split(separator)]
            if "entry" in names and "at" in names:
                return separator, names
    return None


def _rows(lines: list[str], first: int, layout: tuple[str, list[str]] | None) -> list[Row]:
    if layout is None:
        layout = next((found[1] for line in lines if (found := _MARKER.match(line))), ","), _COLUMNS
    separator, names = layout
    places = [names.index(name) for name in _COLUMNS if name in names]
    columns, width = itemgetter(*(*places, places[1])[:3]), max(places) + 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    done = 0
    while done < len(lines):
        try:
            for cells in reader:
                line, spans, done = first + done, reader.line_num - done > 1, reader.line_num
                short = len(cells) < width
                entry, at, order = columns(cells + [""] * width if short else cells)
                if entry := entry.strip():
                    if (spans or short) and ('"' in entry or entry.startswith(("--", "Your", "Flop", "Turn", "River"))):
                        entry = entry if entry.startswith("Game Config") else DAMAGED + entry
                    rows.append((line, entry, at, order))
        except csv.Error:
            rows.append((first + done, DAMAGED, "", ""))
            done = reader.line_num
    return rows


def _oldest_first(rows: list[Row]) -> list[Row]:
    orders = [row[3] for row in rows]
    if len(set(orders)) == len(orders) and all(map(_ORDER.fullmatch, orders)):
        return sorted(rows, key=itemgetter(3))
    # Without a sound `order`, rows of one instant are in the file's direction, which a hand's first two rows show.
    marks = [row for row in rows if row[1].startswith((START, END, *STACKS))]
    if _follow(marks, STACKS, (START,), same_time=True) >= _follow(marks, (START,), STACKS, same_time=True):
        rows.reverse()
        marks.reverse()
    # A sort by time alone turns the hands round and leaves those rows as they were.
    if _follow(marks, (END,), (START,), same_number=True) > len(marks) // 6:
        timed = [row for row in rows if _SORTABLE_TIME.fullmatch(row[2])]
        if len(timed) >= len(rows) - 1:
            return sorted(timed, key=itemgetter(2))
    return rows


def _follow(
    marks: list[Row], first: tuple[str, ...], then: tuple[str, ...], same_time: bool = False, same_number: bool = False
) -> int:
    """How often a row of one kind comes straight after a row of another."""
    return sum(
        a[1].startswith(first)
        and b[1].startswith(then)
        and (not same_time or a[2] == b[2])
        and (not same_number or number(a[1]) == number(b[1]))
        for a, b in pairwise(marks)
    )


def number(marker: str) -> str:
    return marker.partition("#")[2].partition(" ")[0]
