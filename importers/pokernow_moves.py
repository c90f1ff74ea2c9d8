"""The rows of a PokerNow hand below its seats, as steps. Every bet, raise and call is given as the street's total."""

import re
from functools import lru_cache

from theread.importers.amounts import amount
from theread.importers.entries import LineError
from theread.importers.transcript import CUT_OFF, Transcript
from theread.poker import cards

NAME = r'"(.{,200}? @ [^" ]{1,100})"'

_SUM = r"([0-9][0-9.,]{,30}?)"
_POSTS = {
    "small blind": "small-blind", "big blind": "big-blind", "straddle": "straddle-to", "ante": "ante",
    "missing small blind": "dead-blind", "missed small blind": "dead-blind",
    "missed big blind": "post", "missing big blind": "post",
}  # fmt: skip
_WAGER = re.compile(
    rf"(?:posts an? ([a-z ]+) of|bets|calls|raises to) {_SUM}(?: +and go all in| +(\(bomb pot bet\))){{,2}}"
)
_WIN = re.compile(rf"collected {_SUM} from pot(?: .*)?")
_SPOKEN = re.compile(rf"{NAME} (.*)")
_BOARD = re.compile(r"(Flop|Turn|River)( \(second (?:run|board)\))?:(.*)", re.IGNORECASE)
_RETURN = re.compile(rf"Uncalled bet of {_SUM} returned to {NAME}")
_PAYMENT = re.compile(rf"paid {_SUM} (.{{,80}}?)to {NAME}(.*)")
_PRIZE = re.compile(rf"collected {_SUM} from the .*")
_QUIT = re.compile(rf"The player {NAME} quits the game .*")
_MONEY = re.compile(r'(?:^|" )(?:paid|pays|posts|bets|calls|raises|collected|received|wins|won|gained)\b.{,100}[0-9]')


def read(transcript: Transcript, rows: list[tuple[int, str]], last: bool) -> None:
    """Add the steps of rows, each given with its offset. `last` says that no hand follows in the log."""
    players, steps = transcript.players, transcript.steps
    others = []
    quits: dict[str, tuple[int, int]] = {}  # the steps before a player quit, and the offset
    for offset, row in rows:
        try:
            label, _, said = row[1:].partition('" ')
            if label not in players or row[0] != '"':
                if not (found := _SPOKEN.fullmatch(row)):
                    _table_row(transcript, offset, row, quits)
                    continue
                label, said = _seated(transcript, found[1]), found[2]
            if move := _move(said):
                steps.append((offset, move[0], label, move[1], move[2]))
            else:
                others.append((offset, label, said))
        except ValueError as error:
            raise LineError(str(error), offset) from None
    for label, (count, offset) in sorted(quits.items(), key=lambda quit: -quit[1][0]):
        if label in players and all(step[2] != label for step in steps[count:]):
            steps.insert(count, (offset, "leave", label, 0, ""))
    if others:
        _side_games(transcript, others, last)


@lru_cache(maxsize=4096)
def holding(text: str) -> str:
    if "?" in text or "â" in text or "\ufffd" in text:
        raise ValueError(f"the suits in {text[:40]!r} were lost when the log was saved again; save it as UTF-8")
    return cards.normalise(text)


@lru_cache(maxsize=2**14)
def _move(said: str) -> tuple[str, int, str] | None:
    if said in ("folds", "checks"):
        return said[:-1], 0, ""
    if found := _WAGER.fullmatch(said):
        verb = "ante" if found[3] else _POSTS.get(found[1]) if found[1] else "to"
        return (verb, amount(found[2]), "") if verb else None
    if found := _WIN.fullmatch(said):
        return "win", amount(found[1]), ""
    if said.startswith("shows a "):
        return "show", 0, holding(said[8:].removesuffix("."))
    return None


def _table_row(transcript: Transcript, offset: int, row: str, quits: dict[str, tuple[int, int]]) -> None:
    if found := _BOARD.fullmatch(row):
        board = "".join([holding(card.strip()) for card in found[3].replace("[", ",").replace("]", "").split(",")])
        transcript.steps.append((offset, "board", "", 1 if found[2] else 0, board))
    elif found := _RETURN.fullmatch(row):
        transcript.steps.append((offset, "return", _seated(transcript, found[2]), amount(found[1]), ""))
    elif found := _QUIT.fullmatch(row):
        quits[found[1]] = len(transcript.steps), offset
    elif row.startswith('"') or (_MONEY.search(row) and not row.startswith(("The ", "WARNING", "Game Config"))):
        raise ValueError(f"the row {row[:80]!r} is not understood")


def _seated(transcript: Transcript, label: str) -> str:
    """A player may take another nickname during a hand, or another id by logging in."""
    if label in transcript.players:
        return label
    nick, _, account = label.rpartition(" @ ")
    same = [name for name, player in transcript.players.items() if player.account == account]
    same = same or [name for name in transcript.players if name.rpartition(" @ ")[0] == nick]
    return same[0] if len(same) == 1 else label


def _side_games(transcript: Transcript, rows: list[tuple[int, str, str]], last: bool) -> None:
    """Payments between players, such as a 7-2 bounty. The row that says who collected only sums them up."""
    received: dict[str, int] = {}
    summed: dict[str, int] = {}
    for offset, label, said in rows:
        if found := _PAYMENT.fullmatch(said):
            payee, paid = _seated(transcript, found[3]), amount(found[1])
            received[payee] = received.get(payee, 0) + paid
            transcript.steps += [(offset, "side", label, -paid, ""), (offset, "side", payee, paid, "")]
            if last and "bounty" in found[2]:
                summed.setdefault(payee, 0)
        elif found := _PRIZE.fullmatch(said):
            summed[label] = summed.get(label, 0) + amount(found[1])
        elif _MONEY.search(said) or said.startswith("show"):
            raise LineError(f"the row {f'{label} {said}'[:120]!r} is not understood", offset)
    for label, total in summed.items():
        if total != received.get(label, 0):
            unequal = f"what {label!r:.60} collected outside the pot is not what the others paid"
            raise LineError(unequal if total else CUT_OFF, rows[-1][0])
