"""What the compiled loops take on trust, checked before they run."""

from collections.abc import Sequence

from theread.poker.cards import NAMES, CardError
from theread.poker.games import Game


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**63:
        raise ValueError("the seed must be from 0 to 2**63 - 1")


def check_cards(game: Game, cards: Sequence[int]) -> None:
    """Refuse a card that is not in the game's deck, or is in two places."""
    deck, seen = game.deck, set()
    for card in cards:
        if card not in deck:
            raise CardError(f"the card {NAMES[card] if 0 <= card < 52 else card} is not in the deck of {game.name}")
        if card in seen:
            raise CardError(f"the card {NAMES[card]} appears twice")
        seen.add(card)


def check_deck_size(game: Game, players: int, dead: int) -> None:
    needed = players * game.hole_cards + 5 + dead
    if needed > len(game.deck):
        uses = f"{players} hands, the board and the dead cards" if dead else f"{players} hands and the board"
        raise CardError(f"{uses} need {needed} cards, and {game.name} has {len(game.deck)}")
