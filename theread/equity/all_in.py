"""All-in EV: what each player could expect once the betting was over and cards were still to come."""

from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import DECISIONS, Hand
from theread.poker.pots import pots
from theread.poker.table import Table


def all_in_nets(hand: Hand, seed: int) -> dict[int, int]:
    """By seat: the equity in each pot after rake, less what was put in. Empty where the real result stands."""
    game = GAMES.get(hand.game)
    last = max((step for step, action in enumerate(hand.actions) if action.kind in DECISIONS), default=-1)
    if not (game and hand.showdown) or any(len(a.cards) == 10 for a in hand.actions[: last + 1] if a.kind == "board"):
        return {}
    table = Table.before(hand)
    for action in hand.actions[len(table.actions) : last + 1]:
        table.apply(action)
    live = [seat for seat, folded in enumerate(table.folded) if not folded]
    holes = [tuple(sorted(cards.known(hand.seats[seat].cards))) for seat in live]
    boards = [cards.known(board) for board in table.boards]
    if (
        any(len(hole) != game.hole_cards for hole in holes)
        or any(seat.won is None for seat in hand.seats)
        or "?" in "".join(table.boards)
        or not table.betting_over
    ):
        return {}
    from theread.equity.showdown import pot_shares  # numba, which an import with no all-in never loads

    contests = pots(table)
    claimants = [[live.index(seat) for seat in pot.seats] for pot in contests]
    on_table = {card for board in boards for card in board}
    shares = [pot_shares(game, holes, board, claimants, seed, sorted(on_table - set(board))) for board in boards]
    paid_out = sum(seat.won or 0 for seat in hand.seats) if hand.rake is None else hand.pot - hand.rake
    expected = [pot.amount for pot in contests] @ sum(shares[1:], shares[0]) * (paid_out / table.pot / len(boards))
    return {seat: round(float(share)) - hand.seats[seat].paid for seat, share in zip(live, expected, strict=True)}
