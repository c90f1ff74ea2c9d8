"""Cards that a file deals to "you" without saying who that is."""

from collections.abc import Collection
from dataclasses import replace

from theread.poker import cards
from theread.poker.deck import require_one_deck
from theread.poker.games import GAMES
from theread.poker.hand import Hand, IllegalHandError
from theread.poker.identity import player_id

UNCLAIMED = "your_hand"  # their key in Hand.details


def claim(hand: Hand, heroes: Collection[int]) -> Hand:
    """Give them to the one named hero who sat in, if the rest of the hand allows it."""
    dealt = hand.details.get(UNCLAIMED)
    if not isinstance(dealt, str) or hand.game not in GAMES:
        return hand
    seats = list(hand.seats)
    ids = [player_id(hand.site, seat.account or seat.name, simulated=hand.simulated) for seat in seats]
    theirs = [index for index, player in enumerate(ids) if player in heroes]
    if len(theirs) != 1:
        return hand
    seat = seats[theirs[0]]
    try:
        seats[theirs[0]] = seat._replace(cards=cards.combine(seat.cards, cards.normalise(dealt)), hero=True)
        require_one_deck(GAMES[hand.game], [seat.cards for seat in seats], hand.boards)
    except (cards.CardError, IllegalHandError):
        return hand
    return replace(hand, seats=tuple(seats))
