"""From a file's entries to copies of hands that are ready to store. No database is involved, so workers can do it."""

from hashlib import blake2b
from typing import NamedTuple

from theread.importers.entries import Entry, Refusal, Skipped
from theread.importers.formats import translate
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.replay.fact_rows import Facts, facts_of
from theread.store.events import HAND_RECORDED, Event, encode_hand

LONGEST_NAME = 200  # characters in a site's or a player's name, or a hand's number


class Copy(NamedTuple):
    file: str
    line: int
    event: Event
    facts: Facts


def prepare(entries: list[Entry | Refusal]) -> list[Copy | Refusal | Skipped]:
    return [_prepare(entry) if isinstance(entry, Entry) else entry for entry in entries]


def copy_of(hand: Hand, source: str | None = None, file: str = "", line: int = 0) -> Copy:
    identity, payload = hand_id(hand), encode_hand(hand)
    key = blake2b(payload.encode(), digest_size=10).hexdigest()
    return Copy(file, line, Event(HAND_RECORDED, identity, key, payload, source), facts_of(hand, identity))


def _prepare(entry: Entry) -> Copy | Refusal | Skipped:
    hand = translate(entry)
    if not isinstance(hand, Hand):
        return hand
    if reason := _unstorable(hand, entry.text):
        return Refusal(entry.file, entry.line, reason)
    return copy_of(hand, entry.text, entry.file, entry.line)


def _unstorable(hand: Hand, source: str) -> str:
    names = [hand.site, hand.number, hand.key, hand.currency, *[seat.name + seat.account for seat in hand.seats]]
    if max(map(len, names)) > LONGEST_NAME:
        return f"a name or number is longer than the limit of {LONGEST_NAME} characters"
    text = "".join(names) + source
    if "\0" in text or not (text.isascii() or text.encode(errors="replace").decode() == text):
        return "the hand holds a character that is not text"
    return ""
