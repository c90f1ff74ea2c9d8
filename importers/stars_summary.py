"""The summary of a hand in PokerStars' layout: the pot and the fees, the board, and cards seen nowhere else."""

import re
from functools import lru_cache
from string import ascii_letters

from theread.importers.amounts import amount
from theread.importers.entries import LineError
from theread.importers.stars_header import LONGEST_LINE
from theread.importers.stars_lines import cards_in
from theread.importers.transcript import CUT_OFF, Transcript

_HELD = re.compile(r"\b(showed|mucked) (\[[^\[\]]{0,40}\])")
_WON = re.compile(r"\bwon \(([^()]+)\)")
_LABEL = ascii_letters + " "
_PARTS = ("Main pot", "Side pot", "STP")  # of the pot, where all else after a bar is taken from it
_OUTCOME = re.compile(
    r"\b(?:folded (?:before|on) (?:the )?(?:Flop|Turn|River)|mucked(?! \[)|mucked \[.{0,40}\]|lost"
    r"|(?:won|collected) (?:\(.{1,30}\)|[^ (]{0,3}[0-9])|sitting out|out of hand)"
)
_WORDS = (
    "Aces Kings Queens Jacks Tens Nines Eights Sevens Sixes Fives Fours Threes Deuces high straight flush kicker"
    " with and pair three four full house kind card lower mucked lost won"
)
# The starts of words, and whole words that never end a line.
_UNFINISHED = frozenset(
    [word[:size] for word in _WORDS.split() for size in range(2, len(word) - (word[0] < "a"))]
    + ["a", "of", "to", "two", "with", "and", "card", "-"]
) - {"Six", "low"}


def read_summary(transcript: Transcript, lines: list[str], start: int, every_seat: bool) -> None:
    """``every_seat``: the site ends a hand with a line for each player, so a missing one shows a cut."""
    steps = transcript.steps
    chairs = {str(player.number): name for name, player in transcript.players.items()}
    paid = [step for step in steps if step[1] == "win" or step[1] == "cash-out"]
    cashed = {step[2] for step in paid} - {step[2] for step in paid if step[1] == "win"}  # and so not paid the pot
    boards: list[str] = []
    last = (0, "")
    offset, tax = start, 0
    try:
        for offset in range(start, len(lines)):
            line = lines[offset]
            if line[:5] == "Seat ":
                last = offset, line
                if "[" in line and len(line) < LONGEST_LINE:
                    number, _, words = line[5:].partition(": ")
                    if (name := chairs.get(number)) is not None:
                        _seat_line(transcript, offset, name, words.removeprefix(name), cashed)
            elif line[:10] == "Total pot ":
                transcript.total, transcript.rake, tax = _totals(line[10:LONGEST_LINE])
            elif line.startswith(("Board [", "FIRST Board [")):
                boards.append(cards_in(line[:LONGEST_LINE]))
    except ValueError as error:
        raise LineError(CUT_OFF if offset == len(lines) - 1 else str(error), offset) from None
    _require_the_end(transcript, last[1], last[0] or len(lines) - 1, every_seat)
    if transcript.rake and transcript.total:
        taken = transcript.total - sum([step[3] for step in steps if step[1] == "win"])
        if not taken:  # trackers export the pot less the rake
            transcript.total = None
        elif taken == transcript.rake - tax:  # GGPoker lists a tax that may not have come out of the pot
            transcript.rake = taken
    if boards:
        _check_board(transcript, boards[0], start)
    for step in steps:
        if step[1] == "board" and "?" in step[4]:
            raise LineError("the line has the wrong number of cards for its street", step[0])


@lru_cache(maxsize=2**14)
def _totals(words: str) -> tuple[int, int | None, int]:
    """The pot, the sum of the rake and every other fee, and the tax among them."""
    pot, *parts = [part.strip() for part in words.split("|")]
    fees = [amount(part.lstrip(_LABEL)) for part in parts if not part.startswith(_PARTS)]
    tax = sum(amount(part[4:]) for part in parts if part.startswith("Tax "))
    return amount(pot.partition(" Main pot")[0]), sum(fees) if fees else None, tax


def _seat_line(transcript: Transcript, offset: int, name: str, words: str, cashed: set[str]) -> None:
    steps = transcript.steps
    if held := _HELD.search(words):
        steps.append((offset, "muck" if held[1] == "mucked" else "holds", name, 0, cards_in(held[2])))
    if name in cashed:
        steps += [(offset, "win", name, amount(share), "") for share in _WON.findall(words)]


def _require_the_end(transcript: Transcript, line: str, offset: int, every_seat: bool) -> None:
    number, _, words = line[5:LONGEST_LINE].partition(": ")
    if not number.isdecimal() or len(number) > 2:
        raise LineError(CUT_OFF, offset)
    chair = int(number)
    for name, player in transcript.players.items():
        if player.number == chair:
            words = words.removeprefix(name)
        elif every_seat and player.number > chair and any(step[2] == name for step in transcript.steps):
            raise LineError(CUT_OFF, offset)
    if not _is_whole(words):
        raise LineError(CUT_OFF, offset)


@lru_cache(maxsize=2**12)
def _is_whole(words: str) -> bool:
    closed = words.count("(") == words.count(")") and words.count("[") == words.count("]")
    return closed and words.rpartition(" ")[2] not in _UNFINISHED and words[-1:] != "," and bool(_OUTCOME.search(words))


def _check_board(transcript: Transcript, board: str, offset: int) -> None:
    """PokerStars sometimes garbles a street's cards, and the summary still has them."""
    steps, dealt = transcript.steps, 0
    for index, (line, verb, _, which, named) in enumerate(steps):
        if verb == "board" and which == 0:
            dealt = len(named)
            if "?" in named and len(board) >= dealt:
                steps[index] = line, verb, "", 0, board[:dealt]
    if dealt and len(board) >= 6:
        steps.append((offset, "board", "", 0, board[:dealt]))
