"""How long work says where it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]  # It is given the stage, the work done and the work in all.

_LISTENERS: list[Callable[[str], None]] = []
_FEATURES = {
    "theread.equity": "equity",
    "theread.ranges": "reading ranges",
    "theread.solver": "the solver",
    "theread.grading": "valuing actions",
    "theread.opponents": "opponent reports",
    "theread.bot": "the bot",
}


def silent(stage: str, done: int, total: int) -> None:
    pass


@contextmanager
def when_compiling(tell: Callable[[str], None]) -> Iterator[None]:
    """Be told what the code is for, once for each feature whose kernels have to be compiled meanwhile."""
    once = cache(tell)
    _LISTENERS.append(once)
    try:
        yield
    finally:
        _LISTENERS.remove(once)


def announce_compiling(module: str) -> None:
    if feature := _FEATURES.get(".".join(module.split(".")[:2])):
        for listener in _LISTENERS:
            listener(feature)
