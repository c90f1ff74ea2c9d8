"""888poker, once Pacific Poker, states neither the rake nor the uncalled bets, and writes cards in any language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise

from theread.importers import site_text
from theread.importers.builder import CUT_OFF, Occupant, Said, Transcript, build
from theread.importers.entries import CancelledHandError, LineError
from theread.importers.spelling import amount, currency, played_at
from theread.poker import cards
from theread.poker.games import Limit
from theread.poker.hand import Hand

# Each skin puts its own name in the banner. Other networks have like banners, but give the stakes in other words.
_BANNER = re.compile(r"\*\*\*\*\*?\s[^*\n]{1,60}Hand\sHistory\sfor\sGame\s(\d+)(?=[\s*]|$)")
_OWN = re.compile(
    r"\*\*\*\*\s(?:(?:Cassava|888|Pacific)[^*\n]{0,40}Hand\sHistory\sfor\sGame\s\d"
    r"|[^*\n]{1,60}Hand\sHistory\sfor\sGame\s[\d *]{1,40}\s{1,9}.{1,60}\sBlinds\s\w+\sLimit)"
)
_CANADIAN = re.compile(r"\.ca\b")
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
_NEARBY = "\n#Cards in the hands nearby : "  # `split` adds this to a hand whose file is not in English.
_RUNS = ("First runout ", "Second runout ")


def recognise(head: str) -> bool:
    return bool(_OWN.search(head))


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    hands = site_text.hands(_with_openings(lines), _OPENING, ("#Game No : ",), ("** Summary **",))
    before: set[str] = set()
    while group := list(islice(hands, 200)):
        foreign = _foreign("".join(text for _, text in group))
        nearby, before = " ".join(sorted(foreign | before)), foreign
        yield from ((line, f"{text}{_NEARBY}{nearby}\n" if nearby else text) for line, text in group)


def _with_openings(lines: Iterable[str]) -> Iterator[str]:
    """Some files lack the line with the hand's number that stands above the banner."""
    previous = ""
    for line, following in pairwise(chain(lines, [""])):
        if following.startswith("****") and line and "#Game No : ".startswith(line):
            yield (previous := "#Game No : ")
            continue
        bare = line.startswith("****") and not _OPENING.search(previous)
        yield f"#Game No : {line}" if bare and _BANNER.match(line) else line
        previous = line or previous


def translate(text: str) -> Hand:
    text, _, nearby = text.partition(_NEARBY)
    lines = site_text.lines_of(text)
    end = site_text.find_line(lines, "** Summary **")
    if not any("collected [" in line for line in lines[end:]):
        raise LineError("the hand is cut off before anyone collects the pot", len(lines) - 1)
    if "[" in lines[-1] and not lines[-1].endswith("]"):
        raise site_text.cut_off(lines)
    transcript = Transcript(site="888poker")
    _read_play(transcript, lines, _read_heading(transcript, lines))
    if not any(line.startswith("** Dealing") for line in lines) and not transcript.posted("big-blind"):
        raise CancelledHandError("no one posted the big blind, so no cards were dealt")
    _spell_cards(transcript, nearby.split())
    return _build_whole(transcript, "did not show" in text)


def _read_heading(transcript: Transcript, lines: list[str]) -> int:
    """Give the offset of the first line after the heading."""
    rows = ((offset, line) for offset, line in enumerate(lines) if line and (offset or "*" in line))
    found: list[re.Match[str]] = []
    for read, what in ((_BANNER.search, "number"), (_STAKES.fullmatch, "stakes"), (_TABLE.match, "table")):
        offset, line = next(rows, (0, ""))
        if not (match := read(line)):
            reason = f"the line that should give the {what} is not understood" if found else site_text.HEADLESS
            raise LineError(reason, offset)
        found.append(match)
    banner, stakes, table = found
    if stakes[4] not in _GAMES:
        stud = "stud" in stakes[4].lower()
        raise LineError("stud is not read from 888's files" if stud else f"the game {stakes[4]!r:.60} is not known")
    transcript.game, transcript.limit = _GAMES[stakes[4]], _LIMITS[stakes[3]]
    transcript.number = transcript.key = banner[1]
    transcript.big_blind = amount(stakes[2])
    transcript.small_blind = amount(stakes[1]) if transcript.big_blind else 0  # A BLAST ends in antes alone.
    if "Jackpot table" in stakes[0]:
        transcript.fee_allowance = transcript.big_blind
    if stakes[5]:
        transcript.played_at = played_at(_DAY_FIRST.sub(r"\3-\2-\1", stakes[5]), "UTC")
        transcript.local_time = True
    transcript.table, transcript.tournament = table[1] or table[3] or "", table[2] or ""
    transcript.table_size = int(table[4] or 0)
    if not transcript.tournament:
        transcript.currency = "play" if "Play" in table[5] else currency(stakes[2])
        if _CANADIAN.search(banner[0]) and transcript.currency == "USD":  # Ontario has a room of its own.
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
            if (said == "folds" or said == "checks") and name in players:  # These are half of all lines.
                steps.append((offset, said[:-1], name, 0, ""))
            elif line.startswith("** "):
                run += line == "** Second runout **"
                if line.startswith("** Dealing") and line.endswith("]"):
                    steps.append((offset, line.split()[2], "", run, line.partition("[")[2][:-1]))
            elif not steps and (seat := _SEAT.fullmatch(line)):
                if not seat[2].strip():
                    raise ValueError("the player's name is blank, so the actions cannot be told apart")
                transcript.seat(offset, seat[2], Occupant(seat[2], amount(seat[3]), int(seat[1])))
            elif not steps and (button := _BUTTON.fullmatch(line)):
                transcript.button = int(button[1])
            elif line.startswith("Dealt to ") and line.endswith("]"):
                name, _, held = line[9:-1].rpartition(" [")
                steps.append((offset, "dealt", name, 0, held))
            elif players:
                name, said = site_text.speaker(line.split(" ", 2)[2] if line.startswith(_RUNS) else line, players)
                if name and (words := _read_words(said)):
                    steps += [(offset, verb, name, chips, named) for verb, chips, named in words]
                else:
                    site_text.pass_over(transcript, offset, line)
    except ValueError as error:
        raise LineError(str(error), offset) from None


@lru_cache(maxsize=2**14)
def _read_words(said: str) -> tuple[Said, ...]:
    words, _, rest = said.partition(" [")
    inside = rest.partition("]")[0]
    if words in _VERBS:
        return ((_VERBS[words], amount(inside), ""),)
    if words == "posts dead blind":
        dead, _, live = inside.partition("+")
        return ("dead-blind", amount(dead), ""), ("post", amount(live or "0"), "")
    if words in ("shows", "mucks"):
        return ((words[:-1], 0, inside),)
    return ()


def _spell_cards(transcript: Transcript, nearby: list[str]) -> None:
    """Put the cards in the standard spelling, and each street's with the board before it."""
    steps = transcript.steps
    named = {index: step[4].replace(",", " ").split() for index, step in enumerate(steps) if step[4]}
    spellings = _spellings([name for names in named.values() for name in names], nearby)
    board = ""
    for index, names in named.items():
        offset, verb, label, run, _ = steps[index]
        spelt = "".join([spellings[name] for name in names])
        if not label:
            if verb not in ("flop", "turn", "river") or "?" in spelt:
                raise LineError("the board does not tell which language its cards are in", offset)
            verb, spelt = "board", board[: {"flop": 0, "turn": 6, "river": 8}[verb]] + spelt
            board = spelt
        steps[index] = (offset, verb, label, run, spelt)


def _deck(ranks: dict[str, str], suits: Sequence[str] = "cdhs") -> dict[str, str]:
    """`ranks` gives the letters that differ from English, and `suits` spells clubs, diamonds, hearts and spades."""
    letters = {rank: rank for rank in cards.RANKS if rank not in ranks.values() or rank == "T"} | {"10": "T"} | ranks
    pairs = list(zip(suits, cards.SUITS, strict=True))
    return {letter + mark: rank + suit for letter, rank in letters.items() for mark, suit in pairs}


_ENGLISH = _deck({})
_OTHERS = (
    _deck({"B": "J", "V": "Q", "H": "K"}),  # Dutch
    _deck({"Kn": "J", "D": "Q", "E": "A"}),  # Swedish
    _deck({"B": "J", "D": "Q"}),  # German
    _deck({"D": "T"}, "tdcp"),  # Spanish
    _deck({"D": "T"}, "poce"),  # Portuguese
)
# Where a suit is a word or a symbol, it tells the language by itself, and the ranks may be English or not.
_IN_WORDS = {
    name.lower(): card
    for ranks, suits in (
        ({"B": "J", "D": "Q"}, "Kreuz Karo Herz Pik"),  # German
        ({"B": "J", "V": "Q", "H": "K"}, "Klaveren Ruiten Harten Schoppen"),  # Dutch
        ({"Kn": "J", "D": "Q", "E": "A"}, "Klöver Ruter Hjärter Spader"),  # Swedish
        ({"B": "J", "D": "Q", "E": "A"}, "Klør Ruder Hjerter Spar"),  # Danish
        ({"V": "J", "D": "Q", "R": "K"}, "Trèfle Carreau Cœur Pique"),  # French
        ({"V": "J", "D": "Q", "R": "K"}, "Trefle Carreau Coeur Pique"),
        ({}, "Fiori Quadri Cuori Picche"),  # Italian
        ({"D": "T"}, "Tréboles Diamantes Corazones Picas"),  # Spanish
        ({"D": "T"}, "Paus Ouros Copas Espadas"),  # Portuguese
        ({}, "Treflă Caro Cupă Pică"),  # Romanian
        ({"W": "J", "D": "Q"}, "Trefl Karo Kier Pik"),  # Polish
        (dict(zip("ВДКТ", "JQKA", strict=True)), "Трефы Бубны Червы Пики"),  # Russian
        ({}, "Clubs Diamonds Hearts Spades"),
        ({}, "♣ ♦ ♥ ♠"),
    )
    for name, card in (_deck({}, suits.split()) | _deck(ranks, suits.split())).items()
}
_FOREIGN = frozenset(name for deck in _OTHERS for name in deck) - _ENGLISH.keys()
_LISTED = re.compile(r"\[ ([^][\n]{2,40}) \]$", re.MULTILINE)


def _foreign(text: str) -> set[str]:
    """Find the cards in some hands' text that English cannot spell."""
    return {name for listed in _LISTED.findall(text) for name in listed.split(", ") if name in _FOREIGN}


def _spellings(names: Sequence[str], nearby: Sequence[str]) -> dict[str, str]:
    """Give the standard spelling of one hand's cards, with "?" where the languages that fit them disagree.

    "Ac" is a heart in Spanish, so the foreign cards of the hands nearby help to tell the language.
    """
    if all(name.lower() in _IN_WORDS for name in names):
        return {name: _IN_WORDS[name.lower()] for name in names}
    seen = {*names, *nearby}
    if not any(seen <= deck.keys() for deck in _OTHERS):
        seen = set(names)
    if seen <= _ENGLISH.keys():
        return _ENGLISH
    decks = [deck for deck in _OTHERS if seen <= deck.keys()]
    if not decks:
        odd = max(names, key=lambda name: name not in _ENGLISH and name.lower() not in _IN_WORDS)
        raise LineError(f"the cards are in a language that is not known, such as {odd!r:.20}")
    readings = {name: zip(*(deck[name] for deck in decks), strict=True) for name in seen}
    return {
        name: "".join(part[0] if len(set(part)) == 1 else "?" for part in parts) for name, parts in readings.items()
    }


def _build_whole(transcript: Transcript, unshown: bool) -> Hand:
    """`unshown` is whether the file says that the winner "did not show"."""
    if not transcript.big_blind:
        _match_antes(transcript)
    hand = _build(transcript, unshown)
    if hand.showdown and hand.rake and sum(step[1] == "win" for step in transcript.steps) < _pots(hand):
        raise LineError(CUT_OFF, transcript.steps[-1][0])  # Or else a small side pot would pass for rake.
    return hand


def _pots(hand: Hand) -> int:
    stakes = {index: seat.paid for index, seat in enumerate(hand.seats)}
    for kind, seat, chips, _ in hand.actions:
        if kind == "dead-blind":
            stakes[seat] -= chips
        elif kind == "fold":
            del stakes[seat]
    return len(set(stakes.values()))


def _match_antes(transcript: Transcript) -> None:
    """A BLAST ends with everyone's whole stack as the ante, and what no one can match is never collected."""
    antes = sorted(step[3] for step in transcript.steps if step[1] == "ante")
    if len(antes) > 1:
        steps = transcript.steps
        steps[:] = [(*step[:3], min(step[3], antes[-2]), "") if step[1] == "ante" else step for step in steps]


def _build(transcript: Transcript, unshown: bool) -> Hand:
    """What a player collects holds an uncalled bet only after a walk, and at times after an all-in."""
    transcript.uncalled_in_wins = False
    try:
        hand = build(transcript)
    except LineError:
        transcript.uncalled_in_wins = None
        return build(transcript)
    for index, seat in enumerate(hand.seats if hand.rake else ()):
        put_in = sum(action.amount for action in hand.actions if action.seat == index) if seat.won else 0
        if put_in > seat.paid:  # The uncalled bet is so small that the rake could hide it.
            if hand.showdown and any(step[1:4] == ("win", seat.name, put_in - seat.paid) for step in transcript.steps):
                transcript.uncalled_in_wins = True
                return build(transcript)
            if not hand.showdown and not unshown and put_in == seat.stack:
                transcript.uncalled_in_wins = None
                return build(transcript)
    return hand
