"""What reading a file gives, before any poker is understood."""

from typing import NamedTuple

LARGEST_HAND = 1_000_000  # characters, for a hand and so also for a line
LONGEST_NAME = 200  # characters in a site's or a player's name, or a hand's number


class Unended(str):
    """The start of a line that is too long to hold. The next text carries on the same line."""


class Entry(NamedTuple):
    """One hand's source text, which can be translated without the rest of its file."""

    file: str
    line: int
    format: str
    text: str


class Refusal(NamedTuple):
    file: str
    line: int
    reason: str


class Skipped(NamedTuple):
    """A hand that was cancelled at the table."""

    file: str
    line: int
    reason: str


class LineError(ValueError):
    """A fault in one line of a hand's text."""

    def __init__(self, reason: str, offset: int = 0):
        super().__init__(reason)
        self.offset = offset  # lines below the hand's first


class CancelledHandError(ValueError):
    """The text is sound, and says that the hand did not count."""
