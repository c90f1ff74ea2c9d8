"""iPoker and its skins save a table's session as XML: a heading, and then a ``<game>`` for each hand.

A hand's text is its game followed by the heading. Only a game or a single value is ever given to the XML parser, so no
document type reaches it and no entity can be declared. Until a fault is reported, a step's offset is the place of its
element among the game's.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from theread.importers import mending, site_text, spelling
from theread.importers.builder import CUT_OFF, Occupant, Transcript, build
from theread.importers.entries import LARGEST_HAND, CancelledHandError, LineError, pieces
from theread.importers.stages import Stages, staged
from theread.poker import cards, money
from theread.poker.games import GAMES, Limit
from theread.poker.hand import Hand

_SIGNATURE = re.compile(r"<(?:session\s+sessioncode|game\s+gamecode)\s*=")
_EDGE = re.compile(r"<(?:/game>|(?:game|session|root)(?=[\s>]))")
_OF_A_HAND = re.compile(r"<(?:player|round|action)\s")
_FIELD = re.compile(r"<(\w{1,40})>([^<]{1,500})</\1>")
_HEADING = "\n<session>"
_MOST_FIELDS = 60
# These change as the session goes on, and the same hand should give the same text whenever it is imported.
_RUNNING_TOTALS = frozenset(
    {"duration", "gamecount", "bets", "wins", "chipsin", "chipsout", "ipoints", "statuspoints", "awardpoints"}
)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});)")
_TAG = re.compile(r"<\w")

_STAKES = re.compile(r"([^\s/]*\d(?:[\d.,]|\s\d{3})*\s?[^\s\d/]*)\s?/\s?(\D{0,5}\d(?:[\d.,]|\s\d{3})*)")
_FIGURE = re.compile(r"[^\d.,-]{0,5}(?:(?<=[a-z])\. ?)?([\d.,][\d.,'\u2019\s\ufffd]*?)\s?(?![KkMm]$)[^\d.,\s]{0,4}\.?")
_LIMITS = {
    "nl": Limit.NO, "no limit": Limit.NO, "sl": Limit.NO, "lz": Limit.NO, "бл": Limit.NO,
    "pl": Limit.POT, "pot limit": Limit.POT, "lp": Limit.POT, "пл": Limit.POT,
    "l": Limit.FIXED, "fl": Limit.FIXED, "limit": Limit.FIXED,
}  # fmt: skip
_LIMIT = re.compile(rf"\b(?:{'|'.join(_LIMITS)})\b")
_HIGH_LOW = re.compile(r"hi(?:gh)?\W?lo|\bh/?l\b")
_TOURNAMENT = re.compile(r"(?:, |\(#)(\d{6,})")
_MASKED = re.compile(r"(?:Player|Joueur|Jugador|Giocatore|Spieler|Jogador|Игрок) \d\d?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?|[^\W\d]{3,10})\.?[-/. ] ?(\d{4})\.?")
_CLOCK = re.compile(r"(.{8,24}?),?[ T]+(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?: ?([AaPp])\.?[Mm]\.?)?")

_VERBS = {
    "0": "fold", "1": "small-blind", "2": "big-blind", "3": "call", "4": "check", "5": "bet", "6": "bet", "7": "bet",
    "8": "leave", "9": "leave", "15": "ante", "23": "to",
}  # fmt: skip
_FRAME = frozenset({"game", "general", "players", "servername", "smallblind", "bigblind", "ante"})
_SEAT_FIELDS = frozenset({"name", "seat", "chips", "dealer", "bet", "win", "rakeamount", "rebuy", "addon", "reg_code"})
_BESIDE_THE_POT = re.compile(r"cash_?out|insur", re.IGNORECASE)


class _Session(NamedTuple):
    game: str  # It is empty where only the number of hole cards can tell.
    high_low: bool
    limit: Limit | None
    stakes: tuple[int, int] | None
    currency: str
    table: str
    table_size: int
    tournament: str
    nickname: str
    uncalled_in_wins: tuple[bool, ...]  # These readings are tried in turn.


def recognise(head: str) -> bool:
    return _SIGNATURE.search(head) is not None


def split(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    heading = ""
    for line, part in _parts(lines):
        if not part.startswith("<game"):
            remains = _OF_A_HAND.search(part)
            if part.startswith(("<session", "<root")) or "<gametype>" in part:
                heading = _heading(part[: remains.start() if remains else None])
            if not remains:
                continue
            line, part = line + part.count("\n", 0, remains.start()), part[remains.start() :]
        yield line, f"{part.rstrip()}{_HEADING}{heading}</session>\n"


def _parts(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Cut the file where a session or a game opens and where a game closes, and give each part with its line."""
    line, rest, oversized = 1, "", False
    for piece in pieces(lines):
        text, start = rest + piece, 0
        for edge in _EDGE.finditer(text, max(0, len(rest) - len("<session"))):
            end = edge.end() if edge[0] == "</game>" else edge.start()
            if end > start:
                if not oversized:
                    yield line, text[start:end]
                line += text.count("\n", start, end)
                start, oversized = end, False
        rest = text[start:]
        if len(rest) > LARGEST_HAND:  # This much is enough to have it refused, and the remainder is not kept.
            if not oversized:
                yield line, rest
            line += rest.count("\n", 0, -20)
            rest, oversized = rest[-20:], True
    if not oversized:
        yield line, rest


def _heading(text: str) -> str:
    fields = islice(_FIELD.finditer(text), _MOST_FIELDS)
    return "".join([" ".join(field[0].split()) for field in fields if field[1] not in _RUNNING_TOTALS])


@staged
def translate(text: str) -> Stages[Hand]:
    game, _, heading = text.rpartition(_HEADING)
    if not game.startswith("<game"):
        raise LineError(site_text.HEADLESS)
    session, root = _session(heading), _parse(game)
    yield
    try:
        return (yield from _read(session, root))
    except LineError as error:
        tag = next(islice(_TAG.finditer(game), error.offset, None), None)
        raise LineError(str(error), game.count("\n", 0, tag.start() if tag else 0)) from None


def _parse(game: str) -> Element:
    whole = game.endswith("</game>")
    if not whole:  # Some files stop after their last round. The play will show whether more is lost.
        end = game.rfind("</round>")
        if end < 0 or _OF_A_HAND.search(game, end):
            raise LineError(CUT_OFF, game.count("\n"))
        game = game[:end] + "</round></game>"
    try:
        return fromstring(_BARE_AMPERSAND.sub("&amp;", game) if "&" in game else game)
    except ParseError as error:
        raise LineError(f"the XML is damaged: {str(error).partition(':')[0]}", error.position[0] - 1) from None


@lru_cache(maxsize=64)
def _session(heading: str) -> _Session:
    try:
        fields = {
            found[1]: (fromstring(_BARE_AMPERSAND.sub("&amp;", found[0])).text or "").strip()
            for found in _FIELD.finditer(heading)
        }
    except ParseError:
        raise LineError("the XML of the session's heading is damaged") from None
    if not (kind := fields.get("gametype")):
        raise LineError("the session's heading, which names the game and the stakes, is missing")
    words, table = kind.lower(), fields.get("tablename", "")
    if re.search("stud|razz|draw", words):
        raise LineError("stud and draw games are not read from iPoker's files")
    stakes = _STAKES.findall(kind) or [(fields.get("smallblind"), fields.get("bigblind"))]
    tournament = fields.get("tournamentcode") or fields.get("tourcode") or ""
    if not tournament and ("tournamentname" in fields or "buyin" in fields):
        tournament = (_TOURNAMENT.findall(table) or [fields.get("tournamentname") or table])[-1]
    currency = fields.get("tablecurrency") or spelling.currency(kind) or fields.get("currency", "")
    mode, currency = fields.get("mode", "real").lower(), spelling.SYMBOLS.get(currency, currency)
    if not (mode + currency).isascii():
        raise LineError("the mode or the currency in the session's heading is damaged")
    limit, size = _LIMIT.search(words), fields.get("tablesize", "")
    return _Session(
        game="short-deck-trips" if re.search(r"six plus|6\+|short deck", words) else "",
        high_low=_HIGH_LOW.search(words) is not None,
        limit=_LIMITS[limit[0]] if limit else None,
        stakes=None if tournament or not all(stakes[-1]) else (_amount(stakes[-1][0]), _amount(stakes[-1][1])),
        currency="" if tournament else currency if mode == "real" else "play",
        table=table,
        table_size=int(size) if size.isdecimal() and len(size) < 3 else 0,
        tournament=tournament,
        nickname=fields.get("nickname", ""),
        uncalled_in_wins=_uncalled_in_wins(fields),
    )


def _uncalled_in_wins(fields: dict[str, str]) -> tuple[bool, ...]:
    """Until version 20, the client counted an uncalled bet as won unless the heading says otherwise."""
    if "uncalled_bet_enabled" in fields:
        return (fields["uncalled_bet_enabled"].lower() != "true",)
    version = fields.get("client_version", "").partition(".")[0]
    return (False,) if version.isdecimal() and int(version) >= 20 else (True, False)


def _read(session: _Session, root: Element) -> Stages[Hand]:
    if not (number := root.get("gamecode", "").strip()) or not number.isascii():
        raise LineError("the hand's number is missing or damaged")
    transcript = Transcript(
        site="iPoker", number=number, key=number, currency=session.currency, table=session.table,
        table_size=session.table_size, tournament=session.tournament, local_time=True,
    )  # fmt: skip
    game = _Game(transcript)
    game.read(root)
    yield
    transcript.hero = _hero(session.nickname, transcript.players)
    game.write_steps()
    if not game.pockets:
        if not game.bets:
            raise LineError("the hand was saved unfinished: it has no cards and no result")
        if game.wins and transcript.posted("big-blind"):
            raise LineError("the hand has a result, but no cards are dealt")
        raise CancelledHandError("the hand ended before any cards were dealt")
    _set_game(transcript, session, game.pockets)
    if session.stakes:
        site_text.set_stakes(transcript, *session.stakes)
    elif big_blind := _amount(root.findtext("general/bigblind", "")):  # Newer tournament hands state their level.
        transcript.small_blind, transcript.big_blind = _amount(root.findtext("general/smallblind", "")), big_blind
    else:
        site_text.set_blinds_as_posted(transcript)
    _name_late_posts(transcript)
    hand = yield from _build(transcript, session)
    game.require_totals(hand)
    return hand


def _hero(nickname: str, names: Collection[str]) -> str:
    """Give the seat's spelling of the heading's nickname, or "" in a hand that the hero sat out."""
    if nickname in names:
        return nickname
    mending.require_one_spelling([nickname, *filter(str.isascii, names)])
    return next((name for name in names if name.casefold().split() == nickname.casefold().split()), "")


class _Game:
    """This gathers a game's elements, which do not stand in the order of play."""

    __slots__ = ("bets", "boards", "moves", "pockets", "rake", "transcript", "wins")

    def __init__(self, transcript: Transcript):
        self.transcript = transcript
        self.moves: list[tuple[int, int, int, str, str, int, str]] = []  # Each is a round, a number and a step.
        self.pockets: dict[str, tuple[int, str]] = {}
        self.bets: dict[str, tuple[int, int]] = {}
        self.wins: dict[str, tuple[int, int]] = {}
        self.boards: list[str] = []
        self.rake = 0

    def read(self, root: Element) -> None:
        moves, offset, street = self.moves, 0, 0
        try:
            for offset, element in enumerate(root.iter()):
                tag, fields = element.tag, element.attrib
                if tag == "action":
                    chips = _amount(fields.get("sum", ""))
                    if verb := _VERBS.get(fields["type"]) or _unknown_action(fields["type"], chips, street):
                        moves.append((street, _count(fields["no"]), offset, verb, fields["player"], chips, ""))
                elif tag == "cards":
                    named = _cards(element.text or "")
                    if fields["type"] == "Pocket":
                        self.pockets[fields["player"]] = offset, named
                    elif named.strip("?"):
                        run = _count(fields.get("board", "1")[-1:]) - 1
                        board = site_text.deal(self.boards, run, fields["type"], named)
                        moves.append((street, -1, offset, "board", "", run, board))
                elif tag == "player":
                    self._seat(offset, fields)
                elif tag == "round":
                    street = _count(fields["no"])
                elif tag == "startdate":
                    self.transcript.played_at = _time(element.text or "")
                elif tag not in _FRAME:
                    self._pass_over(offset, tag, {**fields, "": element.text or ""})
        except KeyError as error:
            raise LineError(f"the element has no {error.args[0]!r}", offset) from None
        except ValueError as error:
            raise LineError(str(error), offset) from None

    def _seat(self, offset: int, fields: dict[str, str]) -> None:
        transcript, name, chair = self.transcript, fields["name"], _count(fields["seat"])
        if fields.get("dealer") == "1":
            transcript.button = chair
        if not name:  # The chair is empty.
            return
        masked = " " in name and _MASKED.fullmatch(name) is not None
        transcript.seat(offset, name, Occupant(name, _amount(fields["chips"]), chair, masked))
        if "bet" in fields:
            self.bets[name] = offset, _amount(fields["bet"])
        if won := _amount(fields.get("win", "")):
            self.wins[name] = offset, won
        if len(fields) > 6:
            self.rake += _amount(fields.get("rakeamount", ""))
            for field in sorted(fields.keys() - _SEAT_FIELDS):
                if _BESIDE_THE_POT.search(field):
                    self._pass_over(offset, name, {field: fields[field]})

    def _pass_over(self, offset: int, subject: str, fields: dict[str, str]) -> None:
        """Leave the builder to judge what is not known, less its codes and its sums of nothing."""
        said = [
            f"{field} {value}".strip()
            for field, value in fields.items()
            if field not in ("no", "type", "seat") and re.search(r"[1-9]|[^\W\d]{4}", value)
        ]
        self.transcript.unknown.append((offset, " ".join([subject, *said])[: site_text.LONGEST_LINE]))

    def write_steps(self) -> None:
        transcript = self.transcript
        self.moves.sort()
        steps = transcript.steps = [move[2:] for move in self.moves]
        last = {step[2]: step[1] for step in steps}
        if any(step[1] == "leave" for step in steps):  # Whoever acts later had only been waiting for the hand.
            steps[:] = [step for step in steps if step[1] != "leave" or last[step[2]] == "leave"]
        live = [name for name in self.pockets if last.get(name, "fold") not in ("fold", "leave")]
        for name, (offset, named) in self.pockets.items():
            if named.strip("?") and name in last:
                shown = name in live and (len(live) > 1 or name != transcript.hero)
                steps.append((offset, "show" if shown else "holds", name, 0, named))
            elif len(live) > 1 and name in live and name not in self.wins:
                steps.append((offset, "muck", name, 0, ""))
        steps += [(offset, "win", name, won, "") for name, (offset, won) in self.wins.items()]
        transcript.fee_allowance = self.rake  # The file may leave fees out of its rake, so it is only a floor.

    def require_totals(self, hand: Hand) -> None:
        """A player's ``bet`` may hold an uncalled bet, count a post twice or leave out dead money, and no more."""
        if hand.tournament:  # With no rake the balance is check enough.
            return
        paid = {seat.name: seat.paid for seat in hand.seats}
        for name, (offset, stated) in self.bets.items():
            short = paid.get(name, 0) - stated
            if (short > 0 and short > _dead(hand, name)) or (stated and name not in paid):
                found = f"{name!r:.60} is said to bet {money.spell(stated)}"
                raise LineError(f"{found}, but their actions come to {money.spell(paid.get(name, 0))}", offset)
        if (hand.rake or 0) < self.rake:
            left = money.spell(hand.rake or 0)
            raise LineError(f"the money does not balance: the rake is {money.spell(self.rake)}, and {left} is left")


def _dead(hand: Hand, name: str) -> int:
    posts = [action for action in hand.actions if action.kind in ("ante", "table-ante", "dead-blind")]
    return sum(post.amount for post in posts if hand.seats[post.seat].name == name)


def _unknown_action(code: str, chips: int, street: int) -> str:
    """A code that is not known is passed over if it has no sum. Among the blinds, a sum can only be a live post."""
    if chips and street:
        raise ValueError(f"the action of type {code!r:.20} is not known, and it moves money")
    return "post" if chips else ""


def _set_game(transcript: Transcript, session: _Session, pockets: dict[str, tuple[int, str]]) -> None:
    count = max([len(named) for _, named in pockets.values()]) // 2
    omaha = f"omaha{count if count != 4 else ''}{'-hilo' if session.high_low else ''}"
    transcript.game = session.game or ("holdem" if count <= 2 else omaha)
    if transcript.game not in GAMES:
        raise LineError(f"no known game deals {count} hole cards")
    transcript.limit = session.limit or Limit.NO


def _name_late_posts(transcript: Transcript) -> None:
    """A late arrival's small blind is live if it is all they post. Both blinds may also come as one sum."""
    steps, big_blind = transcript.steps, transcript.big_blind
    big_posters = {step[2] for step in steps if step[1] == "big-blind"}
    late = False
    for index, (offset, verb, name, chips, _) in enumerate(steps):
        if verb == "small-blind" and late and name not in big_posters:
            steps[index] = offset, "post", name, chips, ""
        elif verb == "big-blind" and big_blind < chips < 2 * big_blind and not transcript.tournament:
            steps[index] = offset, "blinds", name, chips, ""
        elif verb == "board":
            break
        late = late or verb == "small-blind" or (verb == "big-blind" and len(transcript.players) > 2)


def _build(transcript: Transcript, session: _Session) -> Stages[Hand]:
    faults = []
    for transcript.uncalled_in_wins in session.uncalled_in_wins:
        try:
            return (yield from (build if session.limit else site_text.build_unstated_limit).stages(transcript))
        except LineError as fault:
            faults.append(fault)
    raise faults[0]


@lru_cache(maxsize=1024)
def _count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise ValueError(f"{text!r:.40} is not a whole number")
    return int(text)


@lru_cache(maxsize=2**16)
def _amount(text: str) -> int:
    """Skins put any currency's sign or code before or after the figure."""
    if text == "DP":
        raise ValueError("a disconnected player is treated as all in, and such a hand is not read")
    found = _FIGURE.fullmatch(text.strip() or "0") if len(text) < 40 else None
    return spelling.amount(re.sub(r"[\s\ufffd]", " ", found[1]) if found else text[:40])


@lru_cache(maxsize=2**13)
def _cards(text: str) -> str:
    """The suit comes first, as in ``SA D10``, and ``X`` is a card that was not seen."""
    names = text[:60].split()
    try:
        return cards.normalise("".join(["??" if name in ("X", "x") else name[1:] + name[0] for name in names]))
    except cards.CardError:
        raise ValueError(f"{text.strip()!r:.40} is not a list of cards") from None


def _time(text: str) -> str:
    """The day comes before the month, unless it cannot or the clock has twelve hours, as in the United States."""
    clock = _CLOCK.fullmatch(text.strip())
    if clock and (date := _YEAR_FIRST.fullmatch(clock[1])):
        year, month, day = map(int, date.groups())
    elif clock and (date := _YEAR_LAST.fullmatch(clock[1])):
        day, month, year = int(date[1]), spelling.month(date[2]), int(date[3])
        if date[2].isdigit() and (month > 12 or (clock[5] and day <= 12)):
            day, month = month, day
    else:
        raise ValueError(f"{text!r:.60} is not a date and time")
    hour = int(clock[2]) % 12 + 12 * (clock[5] in "Pp") if clock[5] else int(clock[2])
    return spelling.played_at(f"{year}-{month}-{day} {hour}:{clock[3]}:{clock[4] or 0}", "UTC")
