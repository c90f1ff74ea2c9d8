"""888poker, once Pacific Poker. Its files state neither the rake nor the uncalled bets."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from theread.importers import eight88_cards, eight88_pots, room_text
from theread.importers.amounts import amount, currency
from theread.importers.entries import CancelledHandError, LineError
from theread.importers.transcript import Player, Transcript
from theread.poker.games import Limit
from theread.poker.hand import Hand

_BANNER = re.compile(r"\*\*\*\*\*?\s(?:Cassava|888|Pacific)[^*\n]{0,40}Hand\sHistory\sfor\sGame\s(\d+)")
_SUMMARY = re.compile(r"\*\*\*\*\*? (?:(?:Cassava|888)[^*\n]{0,40})?Tournament Summary")
_OPENING = re.compile(r"#Game\sNo\s:\s")
_STAKES = re.compile(r"([^/]+)/([^/]+) Blinds (No|Pot|Fix|Fixed) Limit (.+?)(?: Jackpot table)? - \*\*\*(.*)")
_DAY_FIRST = re.compile(r"(\d\d) (\d\d) (\d{4})")
_TABLE = re.compile(r"(?:Table (.+?)|Tournament #(\d+).*?(?: Table #(\d+))?)(?: (\d\d?) Max)? ?\(([A-Za-z ]+)\)")
_BUTTON = re.compile(r"Seat (\d\d?) is the button")
_SEAT = re.compile(r"Seat (\d\d?): (.*) \( ([^()]+) \)")
_GAMES = {
    "Holdem": "holdem", "Hold'em": "holdem", "Omaha": "omaha", "OmahaHL": "omaha-hilo", "Omaha Hi/Lo": "omaha-hilo",
}  # fmt: skip
_LIMITS = {"No": Limit.NO, "Pot": Limit.POT, "Fix": Limit.FIXED, "Fixed": Limit.FIXED}
_VERBS = {
    "posts ante": "ante", "posts the ante": "ante", "posts small blind": "small-blind", "posts big blind": "big-blind",
    "posts straddle": "straddle", "calls": "call", "bets": "bet", "raises": "bet", "collected": "win",
}  # fmt: skip
_NEARBY = "\n#Cards in the hands nearby : "  # `split` adds this to a hand whose file is not in English
_RUNS = ("First runout ", "Second runout ")


def recognise(head: str) -> bool:
    return bool(_BANNER.search(head) or _SUMMARY.match(head.lstrip()))


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    hands = room_text.hands(_with_openings(lines), _OPENING, ("#Game No : ",), ("** Summary **",))
    before: set[str] = set()
    while group := list(islice(hands, 200)):
        foreign = eight88_cards.foreign("".join(text for _, text in group))
        nearby, before = " ".join(sorted(foreign | before)), foreign
        yield from ((line, f"{text}{_NEARBY}{nearby}\n" if nearby else text) for line, text in group)


def _with_openings(lines: Iterable[str]) -> Iterator[str]:
    """Some files lack the line with the hand's number that stands above the banner, and a summary has none."""
    previous = ""
    for line in lines:
        bare = line.startswith("****") and not _OPENING.search(previous)
        yield f"#Game No : {line}" if bare and (_BANNER.match(line) or _SUMMARY.match(line)) else line
        previous = line or previous


def translate(text: str) -> Hand:
    text, _, nearby = text.partition(_NEARBY)
    lines = room_text.lines_of(text)
    if _SUMMARY.search(lines[0]):
        raise LineError("this is an 888poker tournament summary, which holds no hands")
    end = room_text.find_line(lines, "** Summary **")
    if not any("collected [" in line for line in lines[end:]):
        raise LineError("the hand is cut off before anyone collects the pot", len(lines) - 1)
    if "[" in lines[-1] and not lines[-1].endswith("]"):
        raise room_text.cut_off(lines)
    transcript = Transcript(site="888poker")
    _read_play(transcript, lines, _read_heading(transcript, lines))
    if not any(line.startswith("** Dealing") for line in lines) and not room_text.posted(transcript, "big-blind"):
        raise CancelledHandError("no one posted the big blind, so no cards were dealt")
    _spell_cards(transcript, nearby.split())
    return eight88_pots.build_hand(transcript, "did not show" in text)


def _read_heading(transcript: Transcript, lines: list[str]) -> int:
    """Gives the offset of the first line after it."""
    rows = ((offset, line) for offset, line in enumerate(lines) if line and (offset or "*" in line))
    found = []
    for read, what in ((_BANNER.search, "number"), (_STAKES.fullmatch, "stakes"), (_TABLE.match, "table")):
        offset, line = next(rows, (0, ""))
        if not (match := read(line)):
            raise LineError(f"the line that should give the {what} is not understood", offset)
        found.append(match)
    banner, stakes, table = found
    if stakes[4] not in _GAMES:
        stud = "stud" in stakes[4].lower()
        raise LineError("stud is not read from 888's files" if stud else f"the game {stakes[4]!r:.60} is not known")
    transcript.game, transcript.limit = _GAMES[stakes[4]], _LIMITS[stakes[3]]
    transcript.number = transcript.key = banner[1]
    transcript.big_blind = amount(stakes[2])
    transcript.small_blind = amount(stakes[1]) if transcript.big_blind else 0  # a BLAST ends in antes alone
    if "Jackpot table" in stakes[0]:
        transcript.fee_allowance = transcript.big_blind
    if stakes[5]:
        transcript.played_at = room_text.played_at(_DAY_FIRST.sub(r"\3-\2-\1", stakes[5]), "UTC")
    transcript.table, transcript.tournament = table[1] or table[3] or "", table[2] or ""
    transcript.table_size = int(table[4] or 0)
    if not transcript.tournament:
        transcript.currency = "play" if "Play" in table[5] else currency(stakes[2])
        if ".ca" in banner[0] and transcript.currency == "USD":  # Ontario's own room
            transcript.currency = "CAD"
    return offset + 1


def _read_play(transcript: Transcript, lines: list[str], start: int) -> None:
    """Cards are left as the file spells them."""
    players, steps = transcript.players, transcript.steps
    offset, run = start, 0
    try:
        for offset in range(start, len(lines)):
            line = lines[offset]
            name, _, said = line.rpartition(" ")
            if (said == "folds" or said == "checks") and name in players:  # half of all lines
                steps.append((offset, said[:-1], name, 0, ""))
            elif line.startswith("** "):
                run += line == "** Second runout **"
                if line.startswith("** Dealing") and line.endswith("]"):
                    steps.append((offset, line.split()[2], "", run, line.partition("[")[2][:-1]))
            elif not steps and (seat := _SEAT.fullmatch(line)):
                if not seat[2].strip():
                    raise ValueError("the player's name is blank, so the actions cannot be told apart")
                transcript.seat(offset, seat[2], Player(seat[2], amount(seat[3]), int(seat[1])))
            elif not steps and (button := _BUTTON.fullmatch(line)):
                transcript.button = int(button[1])
            elif line.startswith("Dealt to ") and line.endswith("]"):
                name, _, held = line[9:-1].rpartition(" [")
                steps.append((offset, "dealt", name, 0, held))
            elif players:
                name, said = room_text.speaker(line.split(" ", 2)[2] if line.startswith(_RUNS) else line, players)
                for verb, chips, named in _read_words(said) if name else ():
                    steps.append((offset, verb, name, chips, named))
    except ValueError as error:
        raise LineError(str(error), offset) from None


@lru_cache(maxsize=2**14)
def _read_words(said: str) -> tuple[tuple[str, int, str], ...]:
    words, _, rest = said.partition(" [")
    inside = rest.partition("]")[0]
    if words in _VERBS:
        return ((_VERBS[words], amount(inside), ""),)
    if words == "posts dead blind":
        dead, _, live = inside.partition("+")
        return ("dead-blind", amount(dead), ""), ("post", amount(live or "0"), "")
    if words in ("shows", "mucks"):
        return ((words[:-1], 0, inside),)
    room_text.require_harmless(said)
    return ()


def _spell_cards(transcript: Transcript, nearby: list[str]) -> None:
    """Put the cards in the standard spelling, and each street's with the board before it."""
    steps = transcript.steps
    named = {index: step[4].replace(",", " ").split() for index, step in enumerate(steps) if step[4]}
    key = eight88_cards.key([name for names in named.values() for name in names], nearby)
    board = ""
    for index, names in named.items():
        offset, verb, label, run, _ = steps[index]
        spelt = "".join([key[name] for name in names])
        if not label:
            if verb not in ("flop", "turn", "river") or "?" in spelt:
                raise LineError("the board does not tell which language its cards are in", offset)
            verb, spelt = "board", board[: {"flop": 0, "turn": 6, "river": 8}[verb]] + spelt
            board = spelt
        steps[index] = (offset, verb, label, run, spelt)
