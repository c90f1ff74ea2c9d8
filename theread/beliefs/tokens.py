"""Tokens spell a hold'em hand as one seat saw it, in PHH's order, at about one token an action.

    6:100bb AKo UTG:fold HJ:raise<0.70 CO? me:call ... flop:Kx flop:7y flop:2z ... HJ:shows QQ won

Suits are renamed w, x, y, z as the seat meets them, which loses nothing, since no suit outranks another.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from theread.engine.combos import CLASS_NAMES, CLASS_OF, combo_index
from theread.poker import cards
from theread.poker.hand import DECISIONS, STREETS, Hand
from theread.poker.positions import POSITIONS, positions
from theread.poker.table import Table
from theread.poker.view import UNKNOWN_DEPTH, Spot
from theread.ranges.model import learnable
from theread.ranges.showdowns import at_showdown

CONTEXT = 64  # A view of more tokens is cut short.
_SIZE_EDGES = (0.29, 0.42, 0.56, 0.70, 0.90, 1.15, 1.60)  # of the pot after a call
_SIZES = (*(f"<{edge:.2f}" for edge in _SIZE_EDGES), "-large", "-all-in")
_DEPTH_EDGES, _DEPTHS = (20, 45, 80, 150), (10, 30, 60, 100, 200)  # big blinds
_MOVES = ("fold", "check", "call", *(f"raise{size}" for size in _SIZES))


def _vocabulary() -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each token with the parts that it shares with others. Those that the model predicts come first."""
    for actor, move in product(("me", *POSITIONS), _MOVES):
        yield f"{actor}:{move}", (actor, move, move[:5], "mine" if actor == "me" else "theirs")
    for name in CLASS_NAMES:
        ranks = f"rank {name[0]}", f"rank {name[1]}", f"high {name[0]}", f"low {name[1]}"
        yield name, (*ranks, f"hole {name[2:]}", "hole")
    for result in ("won", "lost", "split"):
        yield result, ()
    for position in POSITIONS:
        yield f"{position}?", (position, "turn")
        yield f"{position}:shows", (position, "shows")
    for street, rank, suit in product(STREETS[1:], cards.RANKS, "wxyz"):
        yield f"{street}:{rank}{suit}", (f"dealt {street}", f"rank {rank}", f"suit {suit}", "board")
    for players, depth in product(range(2, 11), _DEPTHS):
        yield f"{players}:{depth}bb", (f"{players} players", f"{depth} deep")


NAMES, PARTS = zip(*_vocabulary(), strict=True)
TOKEN: dict[str, int] = {name: token for token, name in enumerate(NAMES)}
PREDICTED = TOKEN["split"] + 1  # The later tokens are dealt at random or fixed by the rules, and have no loss.


class View(NamedTuple):
    seat: int
    tokens: list[int]
    turns: dict[int, int]  # from a step of Hand.actions where the seat decides, to the place of its "?" token


def viewers(hand: Hand) -> list[int]:
    """List the seats whose cards would be known however the hand had gone. In a simulated hand, heroes come alone.

    A seat that is known only because it showed would never be seen to fold.
    """
    known = _known_seats(hand)
    heroes = [index for index in known if hand.seats[index].hero]
    return known if is_face_up(hand) and not (heroes and hand.simulated) else heroes


def shown_seats(hand: Hand) -> list[int]:
    """List the seats whose cards are known only because they reached the showdown."""
    return sorted(set(_known_seats(hand)).intersection(at_showdown(hand)).difference(viewers(hand)))


def is_readable(hand: Hand) -> bool:
    """Say whether the hand has a seat to learn from."""
    return bool(viewers(hand) or shown_seats(hand))


def is_face_up(hand: Hand) -> bool:
    """Say whether the record has everyone's cards, and not merely because all but the hero showed."""
    if any(len(cards.known(seat.cards)) != 2 for seat in hand.seats):
        return False
    folded, showed = ({action.seat for action in hand.actions if action.kind == kind} for kind in ("fold", "show"))
    others = {index for index, seat in enumerate(hand.seats) if hand.simulated or not seat.hero}
    return bool(folded) and bool(others & folded or others - showed)


def opponent_at(spot: Spot) -> int:
    """Pick the last player to bet or raise if they are still in, or else the opponent nearest the button."""
    return spot.aggressor if spot.aggressor is not None and spot.aggressor in spot.opponents else spot.opponents[-1]


def views(hand: Hand, seats: list[int]) -> list[View]:
    """Each view ends where its seat folds."""
    moves, names = _moves(hand), positions(hand)
    return [_view(hand, seat, names, moves) for seat in seats]


def _known_seats(hand: Hand) -> list[int]:
    if not learnable(hand) or len(hand.boards) > 1 or any("?" in board for board in hand.boards):
        return []
    return [index for index, seat in enumerate(hand.seats) if len(cards.known(seat.cards)) == 2]


def _moves(hand: Hand) -> dict[int, str]:
    """Spell each decision, under its step."""
    table, moves = Table.before(hand), {}
    for step in range(len(table.actions), len(hand.actions)):
        kind, seat, amount, _ = action = hand.actions[step]
        if kind == "bet" or kind == "raise":
            call = table.to_call(seat)
            size = bisect(_SIZE_EDGES, (amount - call) / ((table.pot + call) or 1))
            moves[step] = "raise" + _SIZES[-1 if amount == table.stacks[seat] else size]
        elif kind in DECISIONS:
            moves[step] = kind
        table.apply(action)
    return moves


def _view(hand: Hand, seat: int, names: tuple[str, ...], moves: dict[int, str]) -> View:
    hole = sorted(cards.known(hand.seats[seat].cards), reverse=True)
    stack = hand.seats[seat].stack
    depth = _DEPTHS[bisect(_DEPTH_EDGES, UNKNOWN_DEPTH if stack is None else stack / hand.big_blind)]
    words, turns = [f"{len(names)}:{depth}bb", class_name(hole)], {}
    suits = list(dict.fromkeys(card & 3 for card in hole))
    dealt = 0
    for step in range(max(moves, default=-1) + 1):
        kind, actor, _, board = hand.actions[step]
        if kind == "board":
            fresh = sorted(cards.known(board)[dealt:], reverse=True)
            dealt += len(fresh)
            suits = list(dict.fromkeys([*suits, *(card & 3 for card in fresh)]))
            words += [f"{STREETS[dealt - 2]}:{cards.RANKS[c >> 2]}{'wxyz'[suits.index(c & 3)]}" for c in fresh]
        elif step in moves and actor != seat:
            words.append(f"{names[actor]}:{moves[step]}")
        elif step in moves:
            turns[step] = len(words)
            words += [f"{names[seat]}?", f"me:{moves[step]}"]
            if kind == "fold":
                break
    else:
        words += _showdown(hand, seat, names)
    kept = {step: place for step, place in turns.items() if place < CONTEXT}
    return View(seat, [TOKEN[word] for word in words[:CONTEXT]], kept)


def _showdown(hand: Hand, seat: int, names: tuple[str, ...]) -> list[str]:
    won = hand.seats[seat].won
    if not hand.showdown or won is None:
        return []
    shown = {action.seat: cards.known(action.cards) for action in hand.actions if action.kind == "show"}
    words = []
    for other, hole in shown.items():
        if other != seat and len(hole) == 2:
            words += [f"{names[other]}:shows", class_name(hole)]
    winners = sum(bool(other.won) for other in hand.seats)
    return [*words, "lost" if not won else "won" if winners == 1 else "split"]


def class_name(hole: Sequence[int]) -> str:
    return CLASS_NAMES[int(CLASS_OF[combo_index(*hole)])]
