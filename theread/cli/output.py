"""Printing. Names come from files, so nothing in them may reach the terminal as a control code or as markup."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
NO_DATA = "-"


def plain(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def say(text: str = "") -> None:
    print(plain(text))


def complain(text: str) -> None:
    print(f"theread: {plain(text)}", file=sys.stderr)


def print_json(record: object) -> None:
    print(json.dumps(record, allow_nan=False, default=str))


def records(frame: "pd.DataFrame") -> list[dict[Any, Any]]:
    """With None for NaN, which JSON lacks."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first ``left`` columns are text; the others are figures. No cell is ever cut short."""
    from rich.cells import cell_len

    lines = [list(headings), *([plain(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gap if i < left else gap + cell for i, (cell, gap) in enumerate(zip(line, gaps, strict=True))]
        print("  ".join(cells).rstrip())


def figure(value: float | None, style: str) -> str:
    return NO_DATA if value is None or math.isnan(value) else format(value, style)


def estimate(row: dict[Any, Any], name: str, style: str, scale: float = 1) -> str:
    """A report's figure with its interval, or a dash where there is too little data for one."""
    if row[f"{name}_low"] is None:
        return NO_DATA
    value, low, high = (format(scale * row[name + end], style) for end in ("", "_low", "_high"))
    return f"{value} ({low} to {high})" if "+" in style else f"{value} ({low}-{high})"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
