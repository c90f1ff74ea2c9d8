"""The table as it stands after each action."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from theread.poker.games import GAMES
from theread.poker.hand import Action, Hand
from theread.poker.positions import positions
from theread.poker.table import Table
from theread.reports.hand_words import DEAD, Line, spell_amount


class SeatView(NamedTuple):
    name: str
    position: str
    stack: str  # spelled, like every amount here; empty if unknown
    cards: str  # "?" for what is face down
    bet: str = ""
    says: str = ""  # the latest action on this street or, at the end, the result
    tone: str = ""  # an action's kind, "won" or "lost"
    folded: bool = False


class TableView(NamedTuple):
    seats: tuple[SeatView, ...]  # clockwise from the button's left
    boards: tuple[str, ...]
    pot: str
    actor: int | None = None


def table_views(
    hand: Hand, said: list[Line], face_up: Collection[int], in_blinds: bool
) -> Iterator[tuple[int, int, TableView]]:
    """The index of the last action taken, the street and the table."""
    table, names = Table.before(hand), positions(hand)
    bets = [0] * len(hand.seats)  # the engine sweeps its own in as the round closes, before they have been seen
    seats = [
        SeatView(seat.name, names[i], "", seat.cards if i in face_up else "??" * GAMES[hand.game].hole_cards)
        for i, seat in enumerate(hand.seats)
    ]
    for (kind, poster, amount, _), line in zip(table.actions, said, strict=False):
        bets[poster] += 0 if kind in DEAD else amount
        if kind in ("straddle", "post", "dead-blind"):
            seats[poster] = seats[poster]._replace(says=line.text)
    for step in range(len(table.actions) - 1, len(hand.actions)):
        if step >= len(table.actions):
            action = hand.actions[step]
            refunds = table.refunds[:]
            table.apply(action)
            bets = [bet - now + before for bet, now, before in zip(bets, table.refunds, refunds, strict=True)]
            if action.kind == "board":
                bets = [0] * len(bets)
                seats = [seat._replace(says="", tone="") for seat in seats]
            else:
                bets[action.seat] += action.amount
                seats[action.seat] = _after(seats[action.seat], action, said[step], table, hand)
        shown = tuple(
            seat._replace(
                stack="" if hand.seats[i].stack is None else spell_amount(hand, table.stacks[i], in_blinds),
                bet=spell_amount(hand, bets[i], in_blinds) if bets[i] else "",
            )
            for i, seat in enumerate(seats)
        )
        pot = spell_amount(hand, table.pot, in_blinds)
        yield step, table.street, TableView(shown, tuple(table.boards), pot, table.actor)


def final_view(hand: Hand, table: TableView, in_blinds: bool) -> TableView:
    seats = []
    for view, seat in zip(table.seats, hand.seats, strict=True):
        net = seat.net
        seats.append(
            view._replace(
                stack="" if seat.stack is None or net is None else spell_amount(hand, seat.stack + net, in_blinds),
                cards=seat.cards if hand.showdown and not view.folded else view.cards,
                bet="",
                says="unknown" if net is None else spell_amount(hand, net, in_blinds, signed=True) if net else "",
                tone="" if not net else "won" if net > 0 else "lost",
            )
        )
    return table._replace(seats=tuple(seats), actor=None)


def _after(seat: SeatView, action: Action, line: Line, table: Table, hand: Hand) -> SeatView:
    if action.kind == "show":
        shown = action.cards or hand.seats[action.seat].cards
        seat = seat._replace(cards=shown.ljust(len(seat.cards), "?") if "?" in seat.cards else seat.cards)
    says = "all in" if action.amount and not table.stacks[action.seat] else line.text
    return seat._replace(says=says, tone=action.kind, folded=table.folded[action.seat])
