"""The check that a hand's cards could have come from one deck."""

from collections.abc import Sequence

from theread.poker import cards
from theread.poker.games import Game
from theread.poker.hand import IllegalHandError


def require_one_deck(game: Game, holdings: Sequence[str], boards: Sequence[str]) -> None:
    dealt = "".join(holdings) + (boards[0] if boards else "")
    for index in range(1, len(boards)):
        # A later board may share its first streets with an earlier one, as when a hand is run twice.
        shared = max((n for board in boards[:index] for n in (6, 8, 10) if board[:n] == boards[index][:n]), default=0)
        dealt += boards[index][shared:]
    seen = cards.split(dealt)
    if len(set(seen)) < len(seen):
        for card in seen:
            if "?" not in card and seen.count(card) > 1:
                raise IllegalHandError(f"the card {card} is dealt twice")
    if game.short_deck and (low := [card for card in seen if card[0] in "2345"]):
        raise IllegalHandError(f"the card {low[0]} is not in a short deck")
