"""Cutting a PokerNow log into hands, each headed by a note of what only the whole log tells.

The note is one line of JSON: the time, the table's blinds, the hero, and where the rows stand in the file.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from theread.importers import pokernow_hero, pokernow_rows, pokernow_time
from theread.importers.pokernow_rows import DAMAGED, END, STACKS, START, Row

_PLAY = (END, *STACKS, '"', "Your hand", "Flop", "Turn", "River", "Uncalled", DAMAGED)
_AMOUNT = r"([0-9]{1,13}(?:\.[0-9]{1,4})?)"
_BLIND = re.compile(rf'" posts a (small|big) blind of {_AMOUNT}$', re.MULTILINE)
_CHANGE = re.compile(rf"^The game.s (small|big) blind was changed from {_AMOUNT} to {_AMOUNT}", re.MULTILINE)
_STACK = re.compile(r'" \(([0-9.]+)\)')


@dataclass(slots=True)
class _Cut:
    rows: list[Row]
    text: str
    note: dict[str, Any] = field(default_factory=dict)


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    try:
        for rows in pokernow_rows.logs(lines):
            for before, hands in _games(rows):
                _note_blinds(before, hands)
                _note_times(hands)
                _note_tournament(hands)
                for hand, hero in zip(hands, pokernow_hero.heroes([hand.text for hand in hands]), strict=True):
                    yield _entry(hand, hero)
    except pokernow_rows.LongLogError as error:
        fault = f"the log is longer than {pokernow_rows.LONGEST_LOG:,} lines, so it was not read"
        yield error.args[0], json.dumps({"fault": fault}) + "\n"


def _games(rows: list[Row]) -> Iterator[tuple[str, list[_Cut]]]:
    """What stands before a game's first hand, and its hands. A new game begins where the numbers start again."""
    groups: list[list[Row]] = [[]]
    playing = False
    for row in rows:
        if row[1].startswith(("-- ", "Player", DAMAGED)):
            if row[1].startswith((START, f"{DAMAGED}-- s")) or (not playing and row[1].startswith(STACKS)):
                groups.append([])
                playing = True
            elif row[1].startswith(END):
                if not playing and len(groups) > 1:  # of a hand whose first rows are lost
                    groups.append([])
                playing = False
        groups[-1].append(row)
    before = _cut(groups[0])
    hands = [before] if any(row[1].startswith(_PLAY) for row in before.rows) else []
    opening = before.text
    for group in groups[1:]:
        if hands and group[0][1].startswith(f"{START}1 "):
            yield opening, hands
            opening, hands = hands[-1].text, []
        hands.append(_cut(group))
    if hands:
        hands[-1].note["last"] = True
        yield opening, hands


def _cut(rows: list[Row]) -> _Cut:
    return _Cut(rows, "\n".join([row[1] for row in rows]).replace("\xa0", " "))


def _note_blinds(before: str, hands: list[_Cut]) -> None:
    """A bomb pot has no blinds, and a short stack posts less than one, so such hands need the table's."""
    blinds = {which: new for which, _, new in _CHANGE.findall(before)}
    for hand in hands:
        posted = dict(_BLIND.findall(hand.text))
        hand.note["blinds"] = posted | blinds
        blinds |= posted
        if "was changed" in hand.text:
            for which, old, new in _CHANGE.findall(hand.text):
                hand.note["blinds"].setdefault(which, old)
                blinds[which] = new
    for later, hand in pairwise(reversed(hands)):
        hand.note["blinds"] = later.note["blinds"] | hand.note["blinds"]


def _note_times(hands: list[_Cut]) -> None:
    for hand in hands:
        _, entry, at, order = hand.rows[0]
        if entry.startswith(START):
            try:
                hand.note["at"] = pokernow_time.began(at, order)
            except ValueError as error:
                hand.note["fault"] = str(error)


def _note_tournament(hands: list[_Cut]) -> None:
    """No row says so. It shows in blinds that keep rising: five times, or three times from equal stacks."""
    levels = [hand.note["blinds"].get("big", "0") for hand in hands]
    if any("." in level for level in levels):
        return
    steps = [int(b) > int(a) for a, b in pairwise(levels) if a != b]
    enough = 3 if len(set(_STACK.findall(hands[0].text))) == 1 else 5
    if sum(steps) >= max(enough, 3 * steps.count(False)):  # a host may take a level back
        first = next((hand.note["at"] for hand in hands if "at" in hand.note), "")
        for hand in hands:
            hand.note["tournament"] = f"Home game {first[:16].replace('T', ' ')}"


def _entry(hand: _Cut, hero: str) -> tuple[int, str]:
    if "\0" in hand.text or "\udcff" in hand.text:  # the file's reader refuses these, at the line that it is given
        return next((row[0], row[1]) for row in hand.rows if "\0" in row[1] or "\udcff" in row[1])
    first = hand.rows[0][0]
    offsets = [row[0] - first for row in hand.rows]
    if offsets != list(range(0, -len(offsets), -1)):
        hand.note["lines"] = offsets
    if hero:
        hand.note["hero"] = hero
    return first, f"{json.dumps(hand.note)}\n{hand.text}\n"
