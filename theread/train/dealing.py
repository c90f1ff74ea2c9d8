"""The learned model deals training spots.

The betting is drawn first, from what each seat's whole range would do, with the last bet's size spread over all that
the opponent uses. Only then are the hero's cards picked, for an equity that is drawn on its own or, to make close spots
common, near the price. So equity and price vary apart, and the hero holds a hand that would have played this way.
"""

from dataclasses import replace
from random import Random

import numpy as np

from theread.engine.combos import COMBOS
from theread.grading.aim import SEATS, Aim
from theread.grading.situation import situation_at
from theread.poker import view
from theread.poker.hand import BOARD_CARDS, Hand
from theread.poker.unfinished import after_cards, after_move, holding, new_hand, table_of
from theread.poker.view import Spot
from theread.ranges.bayes import latest_ranges
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import ALL_IN, CALL, CLASSES, FOLD, SHORT_STACK, SMALLEST
from theread.ranges.model import STRONG_PLAYER, Player

_CLOSE = 0.55  # This share of bets is faced with a hand near the edge of going on.
_STREET_ODDS, _FACING, _THREE_WAY = (2, 3, 2.5, 2.5), 0.8, 0.12
_STACKS = (100, 100, 100, 100, 25, 40, 60, 80, 150)
_RAISES_FACED = ((1,) * 11 + (2,) * 7 + (3,) * 2, (1,) * 7 + (2,))  # The first is for before the flop.
_RAREST_SIZE = 0.004  # The model's read of a size taken by less of a range than this is a guess.
_LEAST_SUPPORT = 100  # The network must have been trained on so many bets of the size on the street.
_LARGEST_ALL_IN = (4.0, 2.0)  # The data on going all in ends at so many pots, preflop and later, but for short stacks.
_LOWEST_PRICE = 0.08  # Anything cheaper is no decision.
_ATTEMPTS, _HOLDINGS = 120, 40


class NoSpotError(ValueError):
    """No spot of the kind that was asked for could be found. The message is fit to show."""


def deal_spot(rng: Random, model: LearnedModel, aim: Aim, opponent: Player) -> tuple[Hand, tuple[Player, ...]]:
    """Deal a hand that waits for the hero's decision, with its players. Every other seat plays as ``opponent``."""
    if aim.position not in (None, "in", "out", *SEATS):  # It is a seat of a fuller table.
        aim = replace(aim, position="UTG")
    for attempt in range(_ATTEMPTS):
        if attempt % 12 == 0:  # The kind is kept for a while, or the easiest to deal would crowd out the rest.
            street = rng.choices(range(4), _STREET_ODDS)[0] if aim.street is None else aim.street
            facing = bool(aim.price) or not street or rng.random() < _FACING
            facing = facing if aim.facing_bet is None else aim.facing_bet
        hero, *others = rng.sample(range(len(SEATS)), 3 if rng.random() < _THREE_WAY else 2)
        if aim.position in SEATS or not (street or facing):
            hero = SEATS.index(aim.position if aim.position in SEATS else "BB")
        if hero in others:
            continue
        players = tuple(STRONG_PLAYER if seat == hero else opponent for seat in range(len(SEATS)))
        names = ["You" if seat == hero else "Player" for seat in range(len(SEATS))]
        names[others[0]] = opponent.name or "Villain"
        hand = new_hand(names, [rng.choice(_STACKS)] * len(SEATS), hero)
        raises = rng.choice(_RAISES_FACED[street > 0]) * facing
        if found := _bet_up_to(rng, model, hand, players, (hero, *others), street, raises):
            hand, spot = found
            if aim.admits(spot) and not 0 < spot.required_equity < _LOWEST_PRICE:
                return _with_cards(rng, model, hand, players, spot), players
    raise NoSpotError(f"No spot could be dealt for: {aim}. Loosen the choice.")


def _bet_up_to(
    rng: Random, model: LearnedModel, hand: Hand, players: tuple[Player, ...], playing: tuple[int, ...], street: int,
    raises: int,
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
            if bets and rng.random() > 6 * odds[SMALLEST:].sum():
                return None
            if not (bets or street or spot.raises) and raises:  # No one limps into a pot that is to be raised.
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


def _with_cards(rng: Random, model: LearnedModel, hand: Hand, players: tuple[Player, ...], spot: Spot) -> Hand:
    line, close = view.decisions(hand), spot.to_call and rng.random() < _CLOSE
    own = latest_ranges(hand, model, line, players)[spot.seat]
    if not spot.street:  # Here equity says little of what is close, and most hands are folds that teach nothing.
        folds = model.policy(line, spot, STRONG_PLAYER).probabilities[:, FOLD]
        own = own * (folds * (1 - folds) if close else 1.05 - folds)
    holes = [tuple(COMBOS[combo].tolist()) for combo in rng.choices(range(len(COMBOS)), own.tolist(), k=_HOLDINGS)]
    if not spot.street:
        return holding(hand, spot.seat, holes[0])
    situation = situation_at(holding(hand, spot.seat, holes[0]), None, model, players=players)
    equities = np.array([replace(situation, hole=hole).equity(trials=300)[0] for hole in holes])
    wanted = rng.gauss(spot.required_equity + 0.03 * (spot.street < 3), 0.07) if close else rng.uniform(0.05, 0.8)
    return holding(hand, spot.seat, holes[int(np.abs(equities - wanted).argmin())])
