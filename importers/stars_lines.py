"""The seats and the play of a hand in PokerStars' layout."""

import re
from collections.abc import Callable
from functools import lru_cache

from theread.importers.amounts import SYMBOLS, amount
from theread.importers.entries import LineError
from theread.importers.stars_header import LONGEST_LINE
from theread.importers.transcript import CUT_OFF, Player, Transcript
from theread.poker import cards

Move = tuple[str, int, str]  # a step's verb, amount and cards
Phrases = Callable[[str], Move | None]  # a site's own words after a player's name

NOTHING = ("", 0, "")
_STREET_SIZES = {"FLOP": 6, "TURN": 8, "RIVER": 10}

_SEAT = re.compile(r"Seat ([0-9]{1,2}): (.*) \(([^()]{1,30}?) in chips[^()]{0,60}\)(.{0,80})")
_PAYS = re.compile(
    r"([a-z& ]{1,30}) (?:[^a-z]{1,30} to )?([^a-z]{1,30}?)"
    r"(?: and (?:is all[- ]in|has reached the cap))*(?: \([a-z ]+\))?"
)
_FREE = re.compile(r"(folds|checks|mucks)(?: hand| cards)?(?: \[.{0,40}\])?(?: \([a-z ]+\))?")
_VERBS = {
    "calls": "call", "bets": "bet", "raises": "to", "raises to": "to", "posts small blind": "small-blind",
    "posts big blind": "big-blind", "posts button blind": "big-blind", "posts the ante": "ante", "posts ante": "ante",
    "posts small & big blinds": "blinds", "posts missed blind": "dead-blind", "posts dead blind": "dead-blind",
    "straddle": "straddle-to", "posts straddle": "straddle-to", "posts the straddle": "straddle-to",
    "posts bomb pot": "ante", "posts": "post",
}  # fmt: skip
_CARDS = re.compile(r"\[([^\[\]]{0,40})\]")
_STREET = re.compile(r"\*\*\* (FIRST |SECOND |THIRD )?(FLOP|TURN|RIVER) \*\*\*")
_HEADINGS = frozenset({"*** HOLE CARDS ***", "*** SHOW DOWN ***", "*** SHOWDOWN ***"})
_BOARDS = {None: 0, "FIRST ": 0, "SECOND ": 1, "THIRD ": 2}
_COLLECTED = re.compile(r"collected \(?([^a-z()]{1,30})\)? from (?:the )?(?:main |side )?pot")
_RETURNED = re.compile(r"Uncalled bet \(([^()]+)\) returned to (.+)")
_ADDED = re.compile(r"(?:Cash Drop to Pot ?: total|STP added:) (.+)")
_NO_RESULT = re.compile(
    r"said, |^Table deposit|^re-?buys|^adds? |(?:leaves|joins) the table|^wins .{0,40}(?:jackpot|ticket)"
)
_MONEY = re.compile(rf"[{''.join(SYMBOLS)}] ?[0-9]|[0-9] ?[{''.join(SYMBOLS)}]")


def read_seats(transcript: Transcript, lines: list[str], is_alias: Callable[[str], object]) -> int:
    """Gives the offset of the first line after the seats."""
    for offset in range(2, len(lines)):
        line = lines[offset]
        if not line:
            continue
        found = _SEAT.match(line) if len(line) < LONGEST_LINE else None
        if not found:
            if transcript.players:
                return offset
            if offset == len(lines) - 1:
                break
            raise LineError('the line should give a seat, in English, as in "Seat 1: Ann ($10 in chips)"', offset)
        number, name, stack, notes = found.groups()
        try:
            transcript.seat(offset, name, Player(name, amount(stack), int(number), bool(is_alias(name))))
        except ValueError as error:
            raise LineError(str(error), offset) from None
        if notes == " [hero]":
            transcript.hero = name
    raise LineError(CUT_OFF, len(lines) - 1)


def read_play(transcript: Transcript, lines: list[str], start: int, end: int, phrases: Phrases) -> None:
    players, add = transcript.players, transcript.steps.append
    plain = ":" not in "".join(players)
    offset = start
    try:
        for offset in range(start, end):
            line = lines[offset]
            name, _, words = line.partition(": ")
            if plain and words and name in players and len(words) < LONGEST_LINE:
                verb, size, named = _move(words) or _site_move(transcript, words, phrases)
                if verb:
                    add((offset, verb, name, size, named))
            elif line in _HEADINGS:
                continue
            elif line[:9] == "Dealt to " and line[9:] in players:
                add((offset, "dealt", line[9:], 0, ""))
            elif len(line) < LONGEST_LINE:
                _other_line(transcript, offset, line, phrases)
    except ValueError as error:
        raise LineError(str(error), offset) from None


@lru_cache(maxsize=2**12)
def cards_in(text: str) -> str:
    """All the cards in square brackets."""
    return cards.normalise("".join(_CARDS.findall(text)).replace(" ", "").replace("XX", "??"))


def _other_line(transcript: Transcript, offset: int, line: str, phrases: Phrases) -> None:
    players, add = transcript.players, transcript.steps.append
    if line[:4] == "*** " and "***" in line[4:] and line[-1] != '"':
        if street := _STREET.match(line):
            named = cards_in(line)
            size = _STREET_SIZES[street[2]]
            add((offset, "board", "", _BOARDS[street[1]], named if len(named) == size else "?" * size))
    elif line[:9] == "Dealt to " and (name := line[9:].rpartition(" [")[0]) in players:
        add((offset, "dealt", name, 0, cards_in(line[9 + len(name) :])))
    elif (found := _RETURNED.match(line)) and found[2] in players:
        add((offset, "return", found[2], amount(found[1]), ""))
    elif name := _speaker(players, line):
        words = line[len(name) + 1 :].lstrip()
        verb, size, named = _move(words) or _site_move(transcript, words, phrases)
        if verb:
            add((offset, verb, name, size, named))
    elif found := _ADDED.match(line):
        transcript.added += amount(found[1])
    elif ' said, "' not in line:
        name, _, words = line.rpartition(": ")
        if name and (move := _move(words)) and move[0]:
            raise LineError(f"{name!r:.60} has no seat at the table")


def _speaker(players: dict[str, Player], line: str) -> str:
    """The longest name that the line starts with, since one name may be the start of another."""
    names = [name for name in filter(line.startswith, players) if line[len(name) : len(name) + 1] in (":", " ")]
    if len(names) > 1:
        names = [name for name in names if _move(line[len(name) + 1 :].lstrip())] or names
    return max(names, key=len, default="")


@lru_cache(maxsize=2**14)
def _move(words: str) -> Move | None:
    if words.endswith('"'):  # chat, whatever it imitates
        return NOTHING
    if found := _FREE.fullmatch(words):
        return found[1][:-1], 0, cards_in(words)
    if words.startswith("shows ["):
        return "show", 0, cards_in(words.partition("]")[0] + "]")
    if found := _COLLECTED.match(words):
        return "win", amount(found[1]), ""
    if (found := _PAYS.fullmatch(words)) and found[1] in _VERBS and (found[1] != "raises" or " to " in words):
        return _VERBS[found[1]], amount(found[2]), ""
    return NOTHING if words == "doesn't show hand" else None


def _site_move(transcript: Transcript, words: str, phrases: Phrases) -> Move:
    """Words that are not known can be passed over only if they move no money."""
    if _NO_RESULT.search(words):
        return NOTHING
    if move := phrases(words):
        return move
    if words.startswith(("calls ", "bets ", "raises ", "posts ")) or (
        not transcript.tournament and _MONEY.search(words)
    ):
        raise LineError(f"the words {words!r:.80} are not understood")
    return NOTHING
