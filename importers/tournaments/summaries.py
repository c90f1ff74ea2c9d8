"""The tournament summaries of Winamax, PokerStars and the sites that copy it, 888poker and GGPoker.

A summary may stand alone in a file, among other summaries, or between hands.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from theread.importers.entries import LARGEST_HAND, LONGEST_NAME, LineError
from theread.importers.spelling import DASHES, played_at, site_name
from theread.importers.tournaments.report import PLAY, Finish, Report, face_value, is_ticket, prize_list, sum_of

FORMAT = "summary"
MOST_ENTRANTS = 10_000_000

_WINAMAX = r"Winamax\s+Poker\s+[-" + DASHES + r"]\s+Tournament\s+summary"
_EIGHT88 = r"\*{4,5}\s[^*\n]{0,50}Tournament\s+Summary"
_NUMBERED = r"((?:[\w.]{1,20}\s){0,4})Tournament\s+#(\d{1,40}),"
HEADING = re.compile(rf"^[ \t\xa0]{{0,9}}(?:{_WINAMAX}|{_EIGHT88}|{_NUMBERED})", re.MULTILINE | re.IGNORECASE)
OF_A_HAND = re.compile(r"(?! *\d+:|You ).*(?:(?:Hand|Game) #|HandId|#Game No|Hand History|\*\*\* [A-Z]|^Seat \d+:)")
_PLACE = r"(\d[\d,]*)(?:st|nd|rd|th)?"
_LISTED = re.compile(r"(\d+): (?:(.+) \([^()]*\),|(.+?)(?:,(?= |$)|$)) ?(.*)")
_SHARE = re.compile(r" ?\([\d.,]+%\)")
_NTH_ENTRY = re.compile(r" \[\d+\]$")
_GAMES = (
    ("6\\+|short ?deck", ""), ("courchevel|mixed|hi/lo|h/l|omaha.?[568]|[56] card|plo-?[568]", ""),
    ("hold ?'?em", "holdem"), ("omaha", "omaha"),
)  # fmt: skip
_QUALIFYING = ("qualifier", "wys", "freeroll100k", "winamaxpokertour")  # These types of Winamax's pay in tickets.


class Lifter:
    """Takes the summaries out of a file's lines, and leaves blank ones, so that the hands keep their line numbers."""

    def __init__(self) -> None:
        self._done: deque[tuple[int, str]] = deque()
        self._block: list[str] = []
        self._start = self._size = self._count = 0

    def without_summaries(self, batches: Iterator[list[str]]) -> Iterator[list[str]]:
        for lines in batches:
            if self._block or ("ournament" in (text := "\n".join(lines)) and HEADING.search(text)):
                lines = [self._take(number, line) for number, line in enumerate(lines, self._count + 1)]
            self._count += len(lines)
            yield lines
        self._close()

    def lifted(self) -> Iterator[tuple[int, str]]:
        """Yield the first line number and the text of each summary that has ended since the last call."""
        while self._done:
            yield self._done.popleft()

    def _take(self, number: int, line: str) -> str:
        opens = HEADING.match(line)
        if self._block and (opens or OF_A_HAND.match(line[:200])):
            self._close()
        if opens:
            self._start, self._size = number, 0
        elif not self._block:
            return line
        if self._size <= LARGEST_HAND:
            self._block.append(line)
            self._size += len(line) + 1
        return ""

    def _close(self) -> None:
        if self._block:
            text = "\n".join(self._block) + "\n"
            self._done.append((self._start, text if self._size > LARGEST_HAND else text.rstrip() + "\n"))
            self._block = []


class _Lines:
    """A summary's lines, which are asked for by pattern. A fault in one is reported with its offset."""

    def __init__(self, text: str) -> None:
        self.all = [" ".join(line.split()) for line in text.rstrip().split("\n")]
        self._offset = 0
        self._unread = {offset for offset, line in enumerate(self.all) if line.lower().startswith("you ")}

    def each(self, pattern: str | re.Pattern[str]) -> Iterator[re.Match[str]]:
        compiled = re.compile(pattern, re.IGNORECASE) if isinstance(pattern, str) else pattern
        for offset, line in enumerate(self.all):
            if found := compiled.fullmatch(line):
                self._offset = offset
                self._unread.discard(offset)
                yield found

    def first(self, pattern: str) -> re.Match[str] | None:
        return next(self.each(pattern), None)

    def needed(self, pattern: str, what: str) -> re.Match[str]:
        if not (found := self.first(pattern)):
            self._offset = len(self.all) - 1
            raise ValueError(f"the tournament summary is cut off or damaged: no line gives {what}")
        return found

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise LineError(str(error), self._offset) from None
        for offset in sorted(self._unread):  # Such a line may tell of money, which must not be lost without a word.
            if re.search(r"\d|[^.!]$", self.all[offset]):
                raise LineError(f"this line of the summary is not understood: {self.all[offset]!r:.80}", offset)


def read(text: str) -> Report:
    """Raise a LineError for a summary that is damaged, or that contradicts itself."""
    lines, report = _Lines(text), Report()
    heading = HEADING.match(lines.all[0])
    reader: Callable[[_Lines, Report], None]
    if heading and heading[2]:
        report.site, report.number = site_name(heading[1].strip()), heading[2]
        reader = _stars if report.site or any(map(_LISTED.fullmatch, lines.all)) else _ggpoker
    else:
        reader = _eight88 if lines.all[0].startswith("*") else _winamax
    with lines.reading():
        reader(lines, report)
        if report.place and report.entrants and report.place > report.entrants and not report.entries:
            raise ValueError(f"the summary gives place {report.place:,} among {report.entrants:,} players")
        if max(len(report.site), len(report.name), len(report.player), len(report.ticket)) > LONGEST_NAME:
            raise ValueError(f"a name is longer than the limit of {LONGEST_NAME} characters")
    return report


def _winamax(lines: _Lines, report: Report) -> None:
    """Each entry has a summary, written as it ends, so the field and the pool are those of that moment."""
    heading = lines.needed(rf"{_WINAMAX} ?: ?(.*)\((\d{{1,40}})\)[^()]*", "its number")
    report.site, report.number = "Winamax", heading[2]
    report.name_as(heading[1])
    report.price_as(lines.needed("Buy-In ?: ?(.+)", "the buy-in")[1])
    report.player = found[1] if (found := lines.first("Player ?: ?(.+)")) else ""
    report.entrants = _count(lines.needed("Registered players ?: ?(.+)", "the players")[1])
    if found := lines.first("Prizepool ?: ?(.+)"):
        _pool(report, found[1])
    kind = found[1].lower() if (found := lines.first(r"(?:Mode ?: ?\w+?)?Type ?: ?(\w+)")) else ""
    report.satellite |= kind in _QUALIFYING
    report.knockout |= kind == "knockout"
    if found := lines.first(r"Levels ?:.*?:([a-z0-9]+)-\w+-limit.*"):
        report.game = _game(found[1])
    report.started_at = played_at(lines.needed("Tournament started (.+)", "the start")[1], "UTC")
    report.rebuys = 0
    for bought, price in (("rebuys", "Rebuy"), ("addons", "Addon")):
        if (found := lines.first(f"Your {bought} ?: ?(.+)")) and (times := _count(found[1], least=0)):
            cost = lines.needed(f"{price} cost ?: ?(.+)", f"the cost of the {bought}")[1]
            report.rebuys += times * sum(sum_of(part).amount for part in cost.split("+"))
    played = lines.needed(r"You played (?:(\d{1,4}) ?h ?)?(?:(\d{1,4}) ?min ?)?(?:(\d{1,4}) ?s)?", "the time played")
    report.entry = ":".join(part.zfill(4) for part in played.groups(""))
    report.place = _count(lines.needed(f"You finished in {_PLACE} place", "the place")[1])
    # Until the buy-in had three parts, a summary left out the bounties that were won.
    report.prize, report.bounties = 0, 0 if report.bounty else None
    for award in found[1].split(" + ") if (found := lines.first("You won (.+)")) else ():
        if award.lower().startswith("bounty "):
            report.knockout, report.bounties = True, _won(report, award[7:])
        else:
            _award(report, award)
    if kind == "knockout" and report.bounty is None:
        _find_the_bounty(report)


def _find_the_bounty(report: Report) -> None:
    """From 2015 to 2017 a summary's buy-in left out the bounty, half of the price, while its pool counted it."""
    stake = (report.buy_in or 0) - (report.fee or 0)
    doubled = 2 * stake * (report.entrants or 0)
    if stake and report.pool == doubled:
        report.buy_in, report.bounty = (report.buy_in or 0) + stake, stake
    elif stake and (report.pool or 0) > doubled:  # A guarantee hides which it is, and only the hands can say.
        report.buy_in = None


def _stars(lines: _Lines, report: Report) -> None:
    report.site = report.site or "PokerStars"
    about = lines.all[0].partition(",")[2].strip()
    report.game = _game(about)
    report.satellite = lines.first(".*Satellite|Target Tournament .*") is not None
    report.price_as(lines.needed("(?:(?:Freeroll )?Buy-In: ?|(?=Freeroll$))(.+)", "the buy-in")[1])
    report.entrants = _count(lines.needed(r"(\d[\d,]*) players", "the players")[1])
    if found := lines.first("Total Prize Pool: ?(.+)"):
        report.satellite |= is_ticket(found[1])
        _pool(report, found[1])
    started = lines.needed(r"Tournament started (?:.*\[(.+)\]|(.+))", "the start")
    report.started_at = played_at(started[1] or started[2], "ET")
    target = lines.first(r"Target Tournament #(\d+)(?: Buy-In: ?(.+))?")
    seat = f"Entry to #{target[1]}" if target else "Entry to the target tournament"
    if target and target[2]:
        (price := Report()).price_as(target[2])
        value = price.buy_in if price.money == report.money else None
    else:
        value = None
    listed = [_listed(report, found, seat) for found in lines.each(_LISTED)]
    report.prizes, report.tickets = prize_list([finish for _, finish in listed], report.pool)
    entries: dict[str, list[Finish]] = defaultdict(list)  # A player who entered twice is listed twice.
    for name, finish in listed:
        entries[name].append(finish)
    results = {
        name: (own[0].place, sum(finish.prize or 0 for finish in own), own[0].ticket, len(own))
        for name, own in entries.items()
        if all(finish.prize is not None for finish in own)
    }
    if not (found := lines.first(f"You finished in {_PLACE} place.*")):
        report.others = {name: list(result) for name, result in results.items()}
    elif not (there := [name for name, finish in listed if finish.place == _count(found[1])]):
        raise ValueError(f"the summary's list of players has no place {found[1]:.20}")
    elif there[0] in results:  # Otherwise another entry is still playing. Those who tie win the same.
        report.player, report.rebuys = there[0] if len(there) == 1 else "", 0
        report.place, report.prize, report.ticket, report.entries = results[there[0]]
        report.ticket_value = value if report.ticket == seat else face_value(report.ticket, report.money)
    _read_stars_remarks(lines, report)


def _listed(report: Report, found: re.Match[str], seat: str) -> tuple[str, Finish]:
    name, said = _NTH_ENTRY.sub("", found[2] or found[3]), _SHARE.sub("", found[4])
    if said.lower() == "still playing":
        return name, Finish(int(found[1]), None)
    cash, qualified = re.subn(r"\(qualified for the target tournament\)", "", said, flags=re.IGNORECASE)
    parts = [part for part in map(str.strip, cash.split(" + ")) if part]
    ticket = " + ".join([seat] * qualified + [part for part in parts if is_ticket(part)])
    return name, Finish(int(found[1]), sum(_won(report, part) for part in parts if not is_ticket(part)), ticket)


def _read_stars_remarks(lines: _Lines, report: Report) -> None:
    if found := lines.first(r"You made (\d+) re-entr\w+ for a total of .+"):
        report.entries = 1 + _count(found[1], least=0)
    if found := lines.first(r"You made \d+ (?:rebuy|addon)s?(?: and \d+ addons?)? for a total of (.+?)\.?"):
        report.rebuys = sum_of(found[1]).amount
    bounties = r"You (?:collected \d+ bount\w+ for a total of (.+?)|(?:received|won) (.+?) for eliminating .+?)\.?"
    if found := lines.first(bounties):
        report.knockout, report.bounties = True, _won(report, found[1] or found[2])
    # These repeat the list, or tell of a leader board.
    list(lines.each(r"You (?:are still playing|earned .* points|have received an entry|qualified|started with).*"))


def _eight88(lines: _Lines, report: Report) -> None:
    report.site, report.number = "888poker", lines.needed(r"Tournament ID: ?(\d{1,40})", "its number")[1]
    report.price_as(lines.needed("Buy-In: ?(.+)", "the buy-in")[1])
    report.rebuys = 0
    for bought in ("Rebuy", "Add-On"):
        if found := lines.first(rf".+ performed (\d+) {bought}s?"):
            cost = lines.needed(f"{bought}: ?(.+)", f"the cost of the {bought.lower()}s")[1]
            report.rebuys += _count(found[1], least=0) * sum(sum_of(part).amount for part in cost.split("+"))
    found = lines.needed(r"(.+) finished (\d[\d,]*)/(\d[\d,]*)(?: and won (.+))?", "the place")
    report.player, report.place, report.entrants, report.prize = found[1], _count(found[2]), _count(found[3]), 0
    if found[4]:
        _award(report, found[4])


def _ggpoker(lines: _Lines, report: Report) -> None:
    """It writes no time zone, and gives the prize and the bounties as one sum."""
    name, _, game = lines.all[0].partition(",")[2].strip().rpartition(", ")
    report.site, report.game = "GGPoker", _game(game)
    report.name_as(name)
    report.price_as(lines.needed("Buy-in: ?(.+)", "the buy-in")[1], "fee bounty")
    report.entrants = _count(lines.needed(r"(\d[\d,]*) Players", "the players")[1])
    if found := lines.first("Total Prize Pool: ?(.+)"):
        _pool(report, found[1])
    report.started_at = played_at(lines.needed("Tournament started (.+)", "the start")[1], "UTC")
    report.local_time = True
    listed = lines.first(f"{_PLACE} ?: (.+?), (.*)")
    finished = lines.first(f"You finished the tournament in {_PLACE} place.*") or listed
    report.player, report.place = listed[2] if listed else "", _count(finished[1]) if finished else None
    again = lines.first(r".*You (?:made|have re-entered) (\d+)(?:(?: re)?-entr| time).*")
    report.entries, report.rebuys, report.prize = 1 + (_count(again[1], least=0) if again else 0), 0, 0
    if found := lines.first(r".*advanced to (.+?) with .*"):  # The later day has a number and a summary of its own.
        report.place, report.ticket = None, f"A seat in {found[1]}"
    total = r".*received a total of (.+?)\.?"
    found = lines.first(total) if report.ticket else lines.needed(total, "the winnings")
    if found and not found[0].endswith(".") and not (listed and listed[3] == found[1]):
        raise ValueError("the summary is cut off in its winnings")
    if found and not found[1].lower().endswith("chips"):
        for award in found[1].split(" + "):
            _award(report, award)
    report.with_bounties = report.knockout


def _award(report: Report, award: str) -> None:
    if not is_ticket(award):
        report.prize = (report.prize or 0) + _won(report, award)
        return
    value = face_value(award, report.money or report.prize_money)
    if report.ticket:
        value = value and report.ticket_value and value + report.ticket_value
    report.ticket, report.ticket_value = " + ".join(filter(None, (report.ticket, award))), value


def _won(report: Report, text: str) -> int:
    """A list of prizes may leave the currency to the pool's line, and gives only the symbol of one that has a code."""
    amount, money = sum_of(text)
    if amount and (report.pool is None or money.endswith("$")):
        report.prize_money = money
    elif amount and money == PLAY != report.prize_money:
        raise ValueError(f"the amount {text!r:.40} has lost its currency, so the summary may be cut off")
    return amount


def _pool(report: Report, text: str) -> None:
    if not is_ticket(text):
        report.pool, report.prize_money = sum_of(text)


def _count(text: str, least: int = 1) -> int:
    digits = re.sub("[,. ]", "", text)
    if not (digits.isdecimal() and len(digits) < 9 and least <= int(digits) <= MOST_ENTRANTS):
        raise ValueError(f"{text!r:.40} is not a number from {least} to {MOST_ENTRANTS:,}")
    return int(digits)


def _game(words: str) -> str:
    """Only the two common games are told from a summary. The hands name the others."""
    return next((game for pattern, game in _GAMES if re.search(pattern, words, re.IGNORECASE)), "")
