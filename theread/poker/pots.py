"""Main and side pots, and who takes them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from theread.poker import cards, ranking
from theread.poker.games import Game
from theread.poker.table import Table


class Pot(NamedTuple):
    amount: int
    seats: tuple[int, ...]  # who can win it


def pots(table: Table) -> list[Pot]:
    """The main pot, then each side pot."""
    live = [seat for seat, folded in enumerate(table.folded) if not folded]
    levels = sorted({table.matched[seat] for seat in live})
    result, taken = [], 0
    for level in levels:
        # The last pot also takes what folded players put in above every live one.
        reach = table.pot if level == levels[-1] else _reach(table, level)
        result.append(Pot(reach - taken, tuple(seat for seat in live if table.matched[seat] >= level)))
        taken = reach
    return result


def pot_after_call(table: Table, seat: int) -> int:
    """What the seat could win by calling, its own call included: nothing above its own stake counts."""
    level = table.matched[seat] + table.to_call(seat)
    return _reach(table, level) + table.to_call(seat)


def settle(table: Table, game: Game, holdings: Sequence[str], mucked: Collection[int], chip: int) -> list[int | None]:
    """What each seat takes from the pot before rake; None for those whose share the record leaves open.

    Odd chips go to the first board, to the high hand, and to the first winner left of the button.
    """
    open_result: list[int | None] = [0 if folded else None for folded in table.folded]
    if table.live == 1:
        return [0 if folded else table.pot for folded in table.folded]
    if not table.betting_over:
        return open_result
    contests: list[Pot] = []
    for amount, seats in pots(table):
        claimants = tuple(seat for seat in seats if seat not in mucked) or (seats if len(seats) == 1 else ())
        if contests and contests[-1].seats == claimants:
            amount += contests.pop().amount
        contests.append(Pot(amount, claimants))
    boards = [cards.known(board) for board in table.boards]
    holes = {seat: cards.known(holdings[seat]) for pot in contests for seat in pot.seats}
    won = [0] * len(holdings)
    for amount, seats in contests:
        if len(seats) == 1:
            won[seats[0]] += amount
            continue
        if not seats or any(len(holes[seat]) < game.hole_cards for seat in seats) or min(map(len, boards)) < 5:
            return open_result
        for board, share in zip(boards, _divide(amount, len(boards), chip), strict=True):
            halves = [{seat: ranking.high(game, holes[seat], board) for seat in seats}]
            if game.high_low and any((lows := {seat: ranking.low(holes[seat], board) for seat in seats}).values()):
                halves.append(lows)
            for ranks, half in zip(halves, _divide(share, len(halves), chip), strict=True):
                winners = [seat for seat in seats if ranks[seat] == max(ranks.values())]
                for seat, part in zip(winners, _divide(half, len(winners), chip), strict=True):
                    won[seat] += part
    return list(won)


def _reach(table: Table, level: int) -> int:
    return sum(min(stake, level) for stake in table.matched) + sum(table.dead) + table.added


def _divide(amount: int, ways: int, chip: int) -> list[int]:
    each = amount // (ways * chip) * chip
    return [amount - each * (ways - 1)] + [each] * (ways - 1)
