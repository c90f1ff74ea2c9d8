"""The learned model deals training spots.

The betting is drawn first, from what each seat's whole range would do, with the last bet's size spread over all that
the opponent uses. Only then are the hero's cards picked, for an equity that is drawn on its own or, to make close spots
common, near the price. So equity and price vary apart, and the hero holds a hand that would have played this way.
"""

from dataclasses import replace
from random import Random

import numpy as np

from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBOS
from theread.grading.aim import HOLDINGS, LATER_HOLDINGS, PREFLOP_HOLDINGS, PREFLOP_LINES, SEATS, Aim
from theread.grading.situation import situation_at
from theread.poker import view
from theread.poker.hand import BOARD_CARDS, Hand
from theread.poker.unfinished import after_cards, after_move, holding, new_hand, table_of
from theread.poker.view import Spot
from theread.ranges.bayes import latest_ranges
from theread.ranges.hand_classes import HAND_CLASSES, hand_classes
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import ALL_IN, CALL, CLASSES, FOLD, SHORT_STACK, SMALLEST
from theread.ranges.model import STRONG_PLAYER, Player

_CLOSE = 0.55  # This share of bets is faced with a hand near the edge of going on.
STREET_ODDS = (2, 3, 2.5, 2.5)
_THREE_WAY = 0.12
_STACKS = (100, 100, 100, 100, 25, 40, 60, 80, 150)
# A line is drawn by these odds, from those that the aim allows. The second figure is the bets and raises that it faces.
_LINES = {
    "first-in": (4, 0), "limpers": (1, 0), "open": (11, 1), "3-bet": (7, 2), "4-bet": (2, 3),
    "initiative": (1, 0), "unbet": (1, 0), "bet": (7, 1), "raise": (1, 2),
}  # fmt: skip
_RAREST_SIZE = 0.004  # The model's read of a size taken by less of a range than this is a guess.
_LEAST_SUPPORT = 100  # The network must have been trained on so many bets of the size on the street.
_LARGEST_ALL_IN = (4.0, 2.0)  # The data on going all in ends at so many pots, preflop and later, but for short stacks.
_LOWEST_PRICE = 0.08  # Anything cheaper is no decision.
_USUAL_ATTEMPTS, _ATTEMPTS = 60, 300  # After the usual ones, anyone may limp or raise cold, and rarer bets are made.
_RARE_HOLDING = 0.01  # A board is dealt again if less of the hero's range than this is of the wanted class.
_RARE_COMBO = 0.03  # After the flop the hero never holds a combo with less weight than this, beside the likeliest.
_HOLDINGS = 40


class NoSpotError(ValueError):
    """No spot of the kind that was asked for could be found. The message is fit to show."""


def streets_of(aim: Aim) -> list[int]:
    """List the streets that an aim can mean."""
    before = aim.line in PREFLOP_LINES or aim.holding in PREFLOP_HOLDINGS
    after = aim.holding in LATER_HOLDINGS or (aim.line is not None and aim.line not in PREFLOP_LINES)
    possible = [0] * (not after) + [1, 2, 3][: 2 if aim.holding == "draw" else 3] * (not before)
    return [street for street in possible if aim.street in (None, street)]


def deal_spot(rng: Random, model: LearnedModel, aim: Aim, opponent: Player) -> tuple[Hand, tuple[Player, ...]]:
    """Deal a hand that waits for the hero's decision, with its players. Every other seat plays as ``opponent``."""
    problem = NoSpotError(f"No spot could be dealt for: {aim}. Loosen the choice.")
    if not set(aim.positions) & set(SEATS):  # It is a seat of a fuller table.
        aim = replace(aim, position="HJ" if aim.line in ("limpers", "open") else "UTG")
    seats = [seat for seat, name in enumerate(SEATS) if name in aim.positions]
    if not (streets := [street for street in streets_of(aim) if _lines(aim, street)]):
        raise problem
    for attempt in range(_ATTEMPTS):
        if attempt % 12 == 0:  # The kind is kept for a while, or the easiest to deal would crowd out the rest.
            street = rng.choices(streets, [STREET_ODDS[each] for each in streets])[0]
            line = rng.choices(lines := _lines(aim, street), [_LINES[each][0] for each in lines])[0]
        hero, unusual = rng.choice(seats), attempt >= _USUAL_ATTEMPTS and rng.random() < 0.5
        three_way = rng.random() < (0.7 if line == "limpers" or (unusual and not street) else _THREE_WAY)
        others = rng.sample([seat for seat in range(len(SEATS)) if seat != hero], 1 + three_way)
        others = [SEATS.index("BB")] if line == "first-in" else others
        if hero in others:
            continue
        players = tuple(STRONG_PLAYER if seat == hero else opponent for seat in range(len(SEATS)))
        names = ["You" if seat == hero else "Player" for seat in range(len(SEATS))]
        names[others[0]] = opponent.name or "Villain"
        hand = new_hand(names, [rng.choice(_STACKS)] * len(SEATS), hero)
        if found := _bet_up_to(rng, model, hand, players, (hero, *others), street, _LINES[line][1], unusual):
            hand, spot = found
            trivial = 0 < spot.required_equity < _LOWEST_PRICE and not unusual
            fits = replace(aim, line=line).admits(spot) and not trivial
            if fits and (dealt := _with_cards(rng, model, hand, players, spot, aim.holding)):
                return dealt, players
    raise problem


def _lines(aim: Aim, street: int) -> list[str]:
    facing = True if aim.price else aim.facing_bet
    lines = [line for line in _LINES if (line in PREFLOP_LINES) != bool(street) and aim.line in (None, line)]
    if facing is None or (aim.line and not street):  # Before the flop the blind is there to be called.
        return lines
    return [line for line in lines if bool(_LINES[line][1]) == facing and line != "first-in"]


def _bet_up_to(
    rng: Random, model: LearnedModel, hand: Hand, players: tuple[Player, ...], playing: tuple[int, ...], street: int,
    raises: int, unusual: bool,
) -> tuple[Hand, Spot] | None:  # fmt: skip
    """Play until the hero, who is first in ``playing``, faces so many bets on the street, or else give None."""
    hero, board = playing[0], rng.sample(range(52), 5)
    while not (table := table_of(hand)).betting_over and table.street <= street:
        if (seat := table.actor) is None:
            hand = after_cards(hand, board[BOARD_CARDS[table.street] : BOARD_CARDS[table.street + 1]])
            continue
        if seat not in playing:
            hand = after_move(hand, "fold")
            continue
        spot, line = view.spot_at(table, seat, SEATS[seat], hand.big_blind), view.decisions(hand)
        arrived = spot.street == street
        if arrived and seat == hero and spot.raises >= raises:
            return hand, spot
        probabilities, _, amounts = model.policy(line, spot, players[seat], players)
        odds = latest_ranges(hand, model, line, players)[seat] @ probabilities
        for size in range(SMALLEST, CLASSES):
            usable = odds[size] >= _RAREST_SIZE and _in_reach(spot, size, amounts[size], model)
            odds[size] *= usable and (size < ALL_IN or (arrived and spot.raises + 1 == raises))
        if arrived:
            # The last bet is an opponent's, the one before it the hero's, and so on back.
            bets = spot.raises < raises and ((raises - spot.raises) % 2 == 0) == (seat == hero)
            if unusual and not street:
                bets = spot.raises < raises - (seat == hero)
            if bets and rng.random() > (60 if unusual else 6) * odds[SMALLEST:].sum():
                return None
            if not (bets or street or spot.raises or unusual) and raises:  # No one limps into a pot to be raised.
                return None
            odds[CALL], odds[SMALLEST:] = not bets, bets * odds[SMALLEST:] ** (0.25 if street else 0.6)
        elif not spot.street and not spot.raises:
            odds[CALL] *= 0.3  # Limped pots teach less.
        drawn = rng.choices(range(CALL, CLASSES), odds[CALL:].tolist())[0]
        to = spot.bet + amounts[drawn]
        hand = after_move(hand, "call" if drawn == CALL else "raise", to if drawn == ALL_IN else round(to, 1))
    return None


def _in_reach(spot: Spot, action: int, amount: float, model: LearnedModel) -> bool:
    """Say whether the network was trained on enough bets like this one."""
    pots = (amount - spot.to_call) / (spot.pot + spot.to_call)
    short = not spot.street and spot.effective_stack + spot.bet <= SHORT_STACK
    if action == ALL_IN and pots > _LARGEST_ALL_IN[spot.street > 0] and not short:
        return False
    return model.support(spot.street, action) >= _LEAST_SUPPORT


def _with_cards(
    rng: Random, model: LearnedModel, hand: Hand, players: tuple[Player, ...], spot: Spot, wanted_class: str | None
) -> Hand | None:
    line, close = view.decisions(hand), spot.to_call and rng.random() < _CLOSE
    own = latest_ranges(hand, model, line, players)[spot.seat]
    if spot.street:
        own = own * (own >= _RARE_COMBO * own.max())
    if wanted_class:
        names, classes = (HAND_CLASSES, hand_classes(spot.board)) if spot.street else (CLASS_NAMES, CLASS_OF)
        fits = np.isin(classes, [names.index(name) for name in HOLDINGS[wanted_class].members])
        if own @ fits <= _RARE_HOLDING * own.sum() * bool(spot.street):
            return None
        own = own * fits
    if not spot.street:  # Here equity says little of what is close, and most hands are folds that teach nothing.
        folds = model.policy(line, spot, STRONG_PLAYER).probabilities[:, FOLD]
        own = own * (folds * (1 - folds) + 1e-9 if close else 1.05 - folds)
    holes = [tuple(COMBOS[combo].tolist()) for combo in rng.choices(range(len(COMBOS)), own.tolist(), k=_HOLDINGS)]
    if not spot.street:
        return holding(hand, spot.seat, holes[0])
    situation = situation_at(holding(hand, spot.seat, holes[0]), None, model, players=players)
    equities = np.array([replace(situation, hole=hole).equity(trials=300)[0] for hole in holes])
    wanted = rng.gauss(spot.required_equity + 0.03 * (spot.street < 3), 0.07) if close else rng.uniform(0.05, 0.8)
    return holding(hand, spot.seat, holes[int(np.abs(equities - wanted).argmin())])
