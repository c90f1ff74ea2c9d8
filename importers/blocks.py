"""Cutting a stream of lines into hands."""

from collections.abc import Callable, Iterable, Iterator

from theread.importers.entries import LARGEST_HAND


def blocks(lines: Iterable[str], opens: Callable[[str], object], initials: str) -> Iterator[tuple[int, str]]:
    """Each hand's first line number and text, where `opens` is true of a hand's first line.

    After the first hand, it is asked only of lines that start with one of `initials`, which spares most lines a call.
    What stands before the first hand is left out. An oversized hand is cut just past the limit, to bound memory.
    """
    start, size = 0, LARGEST_HAND + 1
    block: list[str] = []
    letters = frozenset(initials)
    for number, line in enumerate(lines, 1):
        if (line[:1] in letters or not block) and opens(line):
            if block:
                yield start, _join(block, size)
            start, size, block = number, 0, []
        if size <= LARGEST_HAND:
            block.append(line)
            size += len(line) + 1
    if block:
        yield start, _join(block, size)


def _join(block: list[str], size: int) -> str:
    text = "\n".join(block) + "\n"
    return text if size > LARGEST_HAND else text.rstrip() + "\n"
