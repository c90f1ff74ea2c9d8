"""The Winning Poker Network's layout until 2019, which states no limit, currency, time zone or tournament number."""

import re
from functools import lru_cache

from theread.importers import room_text
from theread.importers.amounts import amount
from theread.importers.builder import build
from theread.importers.entries import CancelledHandError, LineError
from theread.importers.transcript import Player, Transcript
from theread.poker.games import Limit
from theread.poker.hand import POSTS, Hand

RETURNED = re.compile(r"Uncalled bet \(([^()]+)\) returned to (.+)")

_HEADER = re.compile(r"Game ID: (\d+) ([\d,.]+)/([\d,.]+) (.*)\(([^()]+)\)(?: (\d\d?)-max)?")
_ENDED = re.compile(r"Game ended at: \S+ \d+:\d+:\d+")
_BUTTON = re.compile(r"Seat (\d\d?) is the button")
_SEAT = re.compile(r"Seat (\d\d?): (.+) \(([^()]+)\)\.")
_TOURNAMENT = re.compile(r"(.*), Table (\d+)")
_GAMES = {"Hold'em": "holdem", "Omaha": "omaha", "Omaha HiLow": "omaha-hilo", "Six Plus Hold'em": "short-deck-trips"}
_VERBS = {
    "ante": "ante", "posts ante": "ante", "has small blind": "small-blind", "has big blind": "big-blind",
    "posts": "blinds", "straddle": "straddle", "straddles": "straddle", "calls": "call", "bets": "bet",
    "raises": "bet", "allin": "bet", "caps": "cap", "cap": "cap",
}  # fmt: skip
_CHIPS = re.compile(rf"({'|'.join(_VERBS)}) \(([^()]+)\)( as a dead bet)?")
_FEES = re.compile(r"(?:Rake|JP fee):? (\d+(?:[.,]\d+)*)")
_RESULT = re.compile(r"(.*)Bets: \S+ Collects: (\S+)\. (?:Wins|Loses): \S+")


def translate(lines: list[str]) -> Hand:
    if not any(_ENDED.fullmatch(line) for line in reversed(lines)):
        raise room_text.cut_off(lines)
    start = next(offset for offset in range(1, len(lines)) if lines[offset])
    if not (header := _HEADER.fullmatch(lines[start])):
        raise LineError("the line that names the game is not understood", start)
    number, low, high, table, game, size = header.groups("")
    if game not in _GAMES:
        raise LineError(
            "stud is not read from WPN's files" if "Stud" in game else f"the game {game!r:.60} is not known"
        )
    transcript = Transcript(_GAMES[game], site="WPN", number=number, key=number, table_size=int(size or 0))
    transcript.played_at = room_text.played_at(lines[0].partition(":")[2], "UTC")
    transcript.table = table.strip()
    pot = _read_lines(transcript, lines, start + 1)
    if all(step[1] != "dealt" for step in transcript.steps):
        raise CancelledHandError("the hand ended before any cards were dealt")
    transcript.rake = sum(map(amount, _FEES.findall(pot)))
    if named := _TOURNAMENT.fullmatch(transcript.table):
        transcript.tournament, transcript.table = named[1] or "unnamed", named[2]
    elif "Rake" not in pot:
        transcript.tournament = transcript.table or "unnamed"
    elif not size:  # only converters from club apps give a size, and their chips are not dollars
        transcript.currency = "USD"
    apply_cap(transcript)
    if _is_fixed_limit(transcript, amount(low), amount(high)):
        transcript.limit = Limit.FIXED
    room_text.set_stakes(transcript, amount(low), amount(high))
    return build(transcript) if transcript.limit is Limit.FIXED else room_text.build_unstated_limit(transcript)


def _is_fixed_limit(transcript: Transcript, low: int, high: int) -> bool:
    """There the stakes are the two bets, and so twice the blinds. A blind that is all in tells nothing."""
    forced = transcript.steps[:40]
    for _, verb, name, chips, _ in forced:
        if verb in ("small-blind", "big-blind"):
            paid = sum(step[3] for step in forced if step[2] == name and step[1] in POSTS)
            if paid != transcript.players[name].stack:
                return chips < (low if verb == "small-blind" else high)
    return False


def apply_cap(transcript: Transcript) -> None:
    """A table's cap is not stated, but it is what a player who "caps" has then put in."""
    steps = transcript.steps
    for index in [index for index, step in enumerate(steps) if step[1] == "cap"][:10]:
        offset, _, name, chips, _ = steps[index]
        steps[index] = (offset, "bet", name, chips, "")
        transcript.cap = sum(step[3] for step in steps[: index + 1] if step[2] == name)
    if transcript.cap and any(step[1] == "cap" for step in steps):
        raise LineError("more players reach the cap than a table has seats")


def _read_lines(transcript: Transcript, lines: list[str], start: int) -> str:
    """Gives the summary's line about the pot."""
    players, steps = transcript.players, transcript.steps
    held: dict[str, str] = {}
    offset, pot = start, ""
    try:
        for offset in range(start, len(lines)):
            line = lines[offset]
            if line.startswith(("Player ", "*Player ")):
                name, said = room_text.speaker(line.partition(" ")[2], players)
                for verb, chips, named in _read_words(said) if name else ():
                    if verb == "dealt":  # card by card
                        if name in held and not named:
                            continue
                        named = held[name] = held.get(name, "")[:12] + named
                    steps.append((offset, verb, name, chips, named))
            elif line.startswith("*** ") and "[" in line:
                steps.append((offset, "board", "", 0, room_text.bracketed(line)))
            elif seat := _SEAT.fullmatch(line):
                transcript.seat(offset, seat[2], Player(seat[2], amount(seat[3]), int(seat[1])))
            elif button := _BUTTON.fullmatch(line):
                transcript.button = int(button[1])
            elif returned := RETURNED.fullmatch(line):
                steps.append((offset, "return", returned[2], amount(returned[1]), ""))
            elif line.startswith("Pot: "):
                pot = line
    except ValueError as error:
        raise LineError(str(error), offset) from None
    return pot


@lru_cache(maxsize=2**14)
def _read_words(said: str) -> tuple[tuple[str, int, str], ...]:
    if said in ("folds", "checks"):
        return ((said[:-1], 0, ""),)
    if said.startswith("received"):
        return (("dealt", 0, room_text.bracketed(said)),)
    if found := _CHIPS.fullmatch(said):
        return (("dead-blind" if found[3] else _VERBS[found[1]], amount(found[2]), ""),)
    if said == "allin":
        raise ValueError("a disconnected player is treated as all in with chips left, which cannot be replayed")
    if said == "mucks cards":
        return (("muck", 0, ""),)
    if found := _RESULT.fullmatch(said):
        named, won = room_text.bracketed(found[1]), amount(found[2])
        seen = [("show" if said.startswith("shows") else "muck", 0, named)] if named else []
        return (*seen, ("win", won, "")) if won else tuple(seen)
    room_text.require_harmless(said)
    return ()
