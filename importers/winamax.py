"""Winamax never hands back an uncalled bet, which is part of what a player collects."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from theread.importers import site_text
from theread.importers.builder import Occupant, Said, Transcript, build
from theread.importers.builder.transcript import Step
from theread.importers.entries import CancelledHandError, LineError
from theread.importers.spelling import DASHES, amount, bracketed, currency, played_at
from theread.importers.stages import Stages, staged
from theread.poker.games import Limit
from theread.poker.hand import Hand

_OPENING = re.compile(rf"Winamax\sPoker\s[-{DASHES}]\s")
_HEADER = re.compile(r"Winamax Poker - (.+) - HandId: #([\d-]+) - (.+) (no|pot|fixed) limit \(([^()]+)\) - (.+)")
_TABLE = re.compile(r"Table:? '(.*)' (\d\d?)-max(?: \((real|play) money\))?(?: Seat #?(\d{1,9}) is the button)?")
_TOURNAMENT = re.compile(r"\((\d+)\)#(\d+)$")
_SEAT = re.compile(r"Seat (\d\d?): (.+) \(([^()]+?)(?:, [^()]+)?\)")  # A bounty may follow the stack.
_GAMES = {
    "Holdem": "holdem", "Omaha": "omaha", "Omaha8": "omaha-hilo", "Omaha Hi/Lo": "omaha-hilo", "Omaha5": "omaha5",
    "5 Card Omaha": "omaha5", "5 Card Omaha Hi/Lo": "omaha5",  # Winamax has so mislabelled its five-card high game.
}  # fmt: skip
_STUD_OR_DRAW = re.compile(r"stud|razz|draw|lowball|badugi", re.IGNORECASE)
_LIMITS = {"no": Limit.NO, "pot": Limit.POT, "fixed": Limit.FIXED}
_VERBS = {
    "posts ante": "ante", "posts small blind": "small-blind", "posts big blind": "big-blind", "calls": "call",
    "posts straddle": "straddle", "straddles": "straddle", "bets": "bet", "raises": "to", "collected": "win",
}  # fmt: skip
_AMOUNT = r"[$€£]?\d[\d,. ]*[$€£]?"
_ALL_IN = "(?: and is all-in)?"
_CHIPS = re.compile(
    rf"({'|'.join(_VERBS)}) (?:{_AMOUNT} to )?({_AMOUNT}){_ALL_IN}( out of position)?{_ALL_IN}(?: from .+)?"
)
_HOUSE_MONEY = re.compile(r"[\w -]+ to Pot: total (.+)")
_POT = re.compile(r"Total pot (.+) \| (?:No rake|Rake (.+))")
_RESULT = re.compile(r"Seat (\d\d?): .* (?:won (\S+)|with (.+)|mucked.*|folded(?: on the (?:\S*flop|turn|river))?)")


def recognise(head: str) -> bool:
    return _OPENING.search(head) is not None


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return site_text.hands(lines, _OPENING, ("Winamax Poker - ",), ("*** SUMMARY ***",))


@staged
def translate(text: str) -> Stages[Hand]:
    lines = site_text.lines_of(text)
    end = site_text.find_line(lines, "*** SUMMARY ***")
    if not (header := _HEADER.fullmatch(lines[0])):
        raise LineError(site_text.HEADLESS)
    kind, number, game, limit, stakes, time = header.groups()
    if game not in _GAMES:
        reason = "stud and draw games are not read from Winamax's files" if _STUD_OR_DRAW.search(game) else ""
        raise LineError(reason or f"the game {game!r:.60} is not known")
    transcript = Transcript(_GAMES[game], _LIMITS[limit], site="Winamax", number=number, key=number)
    if game == "5 Card Omaha Hi/Lo" and (" HI : " in text or "(HI)" in text):
        transcript.game = "omaha5-hilo"
    transcript.played_at, transcript.uncalled_in_wins = played_at(time, "UTC"), True
    *_, low, high = map(amount, ["0", *stakes.split("/")])  # An ante may come first.
    start = next(offset for offset in range(1, end + 1) if lines[offset])
    _read_table(transcript, lines[start], start, kind, stakes)
    yield
    read_line, read_words = partial(_read_line, transcript), partial(_read_words, high)
    site_text.read_play(transcript, lines, range(start + 1, end), read_line, read_words)
    if "PRE-FLOP" not in text and not any(step[1] in ("big-blind", "board") for step in transcript.steps):
        raise CancelledHandError("the hand ended before any cards were dealt")
    _read_summary(transcript, lines, end)
    site_text.set_stakes(transcript, low, high)
    try:
        return (yield from build.stages(transcript))
    except LineError as fault:
        with suppress(LineError):
            return build(replace(transcript, steps=_without_dead_blinds(transcript.steps)))
        raise fault from None


def _without_dead_blinds(steps: list[Step]) -> list[Step]:
    """At some tables, the total of a raise before the flop counts the player's dead blind too."""
    flop = next((index for index, step in enumerate(steps) if step[1] == "board"), len(steps))
    dead = {step[2]: step[3] for step in steps if step[1] == "dead-blind"}
    return [
        (offset, verb, name, chips - dead.get(name, 0) if verb == "to" and index < flop else chips, named)
        for index, (offset, verb, name, chips, named) in enumerate(steps)
    ]


def _read_table(transcript: Transcript, line: str, offset: int, kind: str, stakes: str) -> None:
    if not (found := _TABLE.fullmatch(line)):
        raise LineError("the line that names the table is not understood", offset)
    transcript.table, transcript.table_size = found[1], int(found[2])
    transcript.button = int(found[4]) if found[4] else None
    if not kind.startswith("Tournament"):
        transcript.currency = "play" if found[3] == "play" else currency(stakes) or "EUR"
    elif numbers := _TOURNAMENT.search(found[1]):
        transcript.tournament, transcript.table = numbers.groups()
    else:
        transcript.tournament = found[1] or kind


def _read_line(transcript: Transcript, offset: int, line: str) -> bool:
    steps = transcript.steps
    if line.startswith("*** "):
        if "[" in line:
            steps.append((offset, "board", "", int("SECOND" in line), bracketed(line)))
    elif not steps and (seat := _SEAT.fullmatch(line)):
        masked = seat[2].startswith("Incognito ")
        transcript.seat(offset, seat[2], Occupant(seat[2], amount(seat[3]), int(seat[1]), masked))
    elif line.startswith("Dealt to ") and line.endswith("]"):
        name, _, held = line[9:].rpartition(" [")
        steps.append((offset, "dealt", name, 0, bracketed("[" + held)))
    elif not steps and (gift := _HOUSE_MONEY.fullmatch(line)):
        transcript.added += amount(gift[1])
    else:
        return False
    return True


@lru_cache(maxsize=2**14)
def _read_words(big_blind: int, said: str) -> Said | None:
    if found := _CHIPS.fullmatch(said):
        verb, chips = _VERBS[found[1]], amount(found[2])
        if found[3]:  # a late arrival, whose "small blind" may be both blinds in one sum
            verb = "post" if verb == "big-blind" else "blinds" if chips > big_blind else "dead-blind"
        return verb, chips, ""
    if said.startswith(("shows [", "mucks [")):
        return said[:4], 0, site_text.first_cards(said)
    return None


def _read_summary(transcript: Transcript, lines: list[str], end: int) -> None:
    """The summary has a line for each player who won or showed, and until 2013 for all the others."""
    summary = [line for line in lines[end + 1 :] if line.startswith(("Total pot", "Seat "))]
    pot = _POT.fullmatch(summary[0]) if summary else None
    last = _RESULT.fullmatch(summary[-1]) if summary else None
    old = any(" folded" in line for line in summary)
    listed = [step[2] for step in transcript.steps if step[1] in ("win", "show") or (old and step[1] == "fold")]
    if not pot or not last or int(last[1]) < max((transcript.players[name].number for name in listed), default=0):
        raise site_text.cut_off(lines)
    play = "\n".join(lines[:end])
    # The last line repeats a description or an amount from the play, and so tells whether it is whole.
    if last[3] and f"({last[3]}" in play and f"({last[3]})" not in play:
        raise site_text.cut_off(lines)
    if last[2] and f" {last[2]}" in play and f"collected {last[2]} " not in play and f"{last[2]} |" not in summary[0]:
        raise site_text.cut_off(lines)
    transcript.rake = amount(pot[2]) if pot[2] else 0
