"""From a file's entries to copies of hands that are ready to store. No database is involved, so workers can do it."""

from typing import NamedTuple

from theread.importers.entries import LONGEST_NAME, Entry, Refusal, Skipped
from theread.importers.formats import translate
from theread.poker.hand import Hand
from theread.poker.identity import digest, hand_id
from theread.replay.fact_rows import Facts, facts_of
from theread.store.events import HAND_RECORDED, Event, encode_hand
from theread.store.rows import batched


class Copy(NamedTuple):
    file: str
    line: int
    event: Event
    facts: Facts


def prepare(entries: list[Entry | Refusal]) -> list[Copy | Refusal | Skipped]:
    # One step at a time over a few hands keeps that step's code in the processor's cache, which saves a seventh.
    return [item for group in batched(entries, 64) for item in _prepare(group)]


def copy_of(hand: Hand, file: str = "", line: int = 0) -> Copy:
    """For a hand that the project made itself, and so has no source text."""
    identity = hand_id(hand)
    return Copy(file, line, _event(identity, encode_hand(hand), None), facts_of(hand, identity))


def _prepare(entries: list[Entry | Refusal]) -> list[Copy | Refusal | Skipped]:
    items = [translate(entry) if isinstance(entry, Entry) else entry for entry in entries]
    sources = []
    for index, (entry, item) in enumerate(zip(entries, items, strict=True)):
        if isinstance(entry, Entry) and isinstance(item, Hand):
            if reason := _unstorable(item, entry.text):
                items[index] = Refusal(entry.file, entry.line, reason)
            else:
                sources.append(entry)
    hands = [item for item in items if isinstance(item, Hand)]
    ids = list(map(hand_id, hands))
    recorded = list(map(_event, ids, list(map(encode_hand, hands)), [entry.text for entry in sources]))
    copies = (
        Copy(entry.file, entry.line, event, facts)
        for entry, event, facts in zip(sources, recorded, list(map(facts_of, hands, ids)), strict=True)
    )
    return [next(copies) if isinstance(item, Hand) else item for item in items]


def _event(identity: str, payload: str, source: str | None) -> Event:
    return Event(HAND_RECORDED, identity, digest(payload), payload, source)


def _unstorable(hand: Hand, source: str) -> str:
    names = [hand.site, hand.number, hand.key, hand.currency, *[seat.name + seat.account for seat in hand.seats]]
    if max(map(len, names)) > LONGEST_NAME:
        return f"a name or number is longer than the limit of {LONGEST_NAME} characters"
    text = "".join(names) + source
    if "\0" in text or not (text.isascii() or text.encode(errors="replace").decode() == text):
        return "the hand holds a character that is not text"
    return ""
