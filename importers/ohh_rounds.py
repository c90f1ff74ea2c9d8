"""An Open Hand History's rounds and pots, as steps. A step's offset counts actions, from 1, and the pots come last."""

from theread.importers import ohh_fields as fields
from theread.importers.entries import LineError
from theread.importers.ohh_fields import Object
from theread.importers.transcript import Transcript

POTS = 10**6  # the offset of whatever the pots say

_VERBS = {
    "post ante": "ante", "post sb": "small-blind", "post bb": "big-blind", "straddle": "straddle",
    "post dead": "dead-blind", "post extra blind": "post", "add to pot": "table-ante", "added to pot": "table-ante",
    "fold": "fold", "check": "check", "call": "call", "bet": "bet", "raise": "bet",
    "dealt cards": "dealt", "shows cards": "show", "mucks cards": "muck",
    "added chips": "", "sits down": "", "stands up": "",
}  # fmt: skip
_NO_AMOUNT = frozenset({"fold", "check", "dealt", "show", "muck"})
_DEALT_BEFORE = {"preflop": None, "flop": 0, "turn": 6, "river": 8, "showdown": None}  # characters of the board


def read_rounds(transcript: Transcript, hand: Object) -> None:
    steps, boards, offset = transcript.steps, [""], 0
    for round in fields.parts(hand, "rounds"):
        street = fields.text(round, "street")
        if (name := street.lower().replace("-", "")) not in _DEALT_BEFORE:
            raise ValueError(f"the street {street!r} is not one of a community-card game")
        if (before := _DEALT_BEFORE[name]) is not None and (dealt := fields.holding(round)):
            board = _deal(boards, before, dealt)
            steps.append((offset, "board", "", board, boards[board]))
        for action in fields.parts(round, "actions"):
            offset += 1
            try:
                _read_action(transcript, offset, action)
            except ValueError as error:
                raise LineError(str(error), offset) from None


def read_pots(transcript: Transcript, hand: Object) -> None:
    pots, steps = fields.parts(hand, "pots"), transcript.steps
    total = rake = jackpot = won = 0
    try:
        for pot in pots:
            total += fields.amount(pot, "amount")
            rake += fields.amount(pot, "rake")
            jackpot += fields.amount(pot, "jackpot")
            for win in fields.parts(pot, "player_wins"):
                label, share = fields.text(win, "player_id"), fields.amount(win, "win_amount")
                won += share
                for verb, name in (("win", "win_amount"), ("cash-out", "cashout_amount"), ("side", "bonus_amount")):
                    if name in win and (paid := fields.amount(win, name)):
                        steps.append((POTS, verb, label, paid, ""))
    except ValueError as error:
        raise LineError(str(error), POTS) from None
    if not pots:
        raise ValueError("the hand has no pots, so it does not say who won")
    if any(pot.get("rake") is not None for pot in pots):
        transcript.rake = rake if total - won == rake else rake + jackpot  # the rake may count the jackpot's share
    transcript.fee_allowance = jackpot
    # The total should hold the rake, and some writers leave it out.
    transcript.total = (total + rake + jackpot if total == won else total) or None


def _read_action(transcript: Transcript, offset: int, action: Object) -> None:
    name = fields.text(action, "action")
    verb = _VERBS.get(name.lower())
    if verb is None:
        raise ValueError(f"the action {name!r} is not understood")
    label = fields.text(action, "player_id")
    if verb in _NO_AMOUNT:
        held = fields.holding(action) if "cards" in action else ""
        transcript.steps.append((offset, verb, label, 0, held))
    elif verb:
        paid = fields.amount(action, "amount")
        if not paid and verb == "bet":
            raise ValueError(f"the action {name!r} has no amount")
        if verb == "table-ante" and label not in transcript.players:
            transcript.added += paid
        elif verb in ("dead-blind", "post") and paid > transcript.big_blind > 0:
            transcript.steps.append((offset, "blinds", label, paid, ""))
        else:
            transcript.steps.append((offset, verb, label, paid, ""))


def _deal(boards: list[str], before: int, dealt: str) -> int:
    """Add a street to the first board that lacks it. If none does, it starts another run from the first board."""
    size = max(before + 2, 6)
    if len(dealt) not in (size - before, size) or "?" in dealt:
        raise ValueError(f"the board cards {dealt} do not fit their street")
    if len(boards[0]) < before:
        raise ValueError(f"the board cards {dealt} are dealt before those of an earlier street")
    whole = len(dealt) == size  # some writers repeat the earlier streets
    for index, board in enumerate(boards):
        if len(board) == before and (not whole or dealt.startswith(board)):
            boards[index] = dealt if whole else board + dealt
            return index
    boards.append(dealt if whole else boards[0][:before] + dealt)
    return len(boards) - 1
