"""No-limit hold'em players of a few plain styles."""

from dataclasses import dataclass
from random import Random

from theread.poker.view import Spot
from theread.simulator.dealer import CALL, FOLD, Move, Policy
from theread.simulator.strength import feel, top_share

# The share of hands that a solid player opens from each seat, or raises over limpers from the big blind.
_OPENS = {"UTG": 0.17, "HJ": 0.21, "CO": 0.29, "BTN": 0.46, "SB": 0.40, "BB": 0.16}
# How much wider than usual a raise is called from each seat.
_DEFENDS = {"BTN": 1.25, "SB": 0.85, "BB": 2.4}
_USUAL_PRICE = 0.2  # what a player who ignores the price takes every bet to need: a third of the pot


@dataclass(frozen=True, slots=True)
class Style:
    opens: float  # times a solid player's opening range
    limps: float  # this and the next two are shares of all hands, counted from the best
    calls: float
    three_bets: float
    value_bets: float  # the weakest made hand that is bet for value
    bluffs: float  # how often a hand with nothing bets
    optimism: float  # added to the equity that it thinks it has
    sizing: float = 1.0
    price_sense: float = 1.0  # 0 calls any size of bet alike, 1 weighs the price in full


STYLES = {
    "nit": Style(0.62, 0.0, 0.07, 0.037, 0.66, 0.2, -0.06, 0.9),
    "solid": Style(1.05, 0.0, 0.105, 0.075, 0.56, 0.4, 0.0),
    "station": Style(0.3, 0.52, 0.34, 0.02, 0.68, 0.12, 0.07, 0.8, 0.6),
    "maniac": Style(2.05, 0.52, 0.35, 0.23, 0.48, 0.62, 0.04, 1.3, 0.8),
}


def styled_policy(style: Style, rng: Random) -> Policy:
    def choose(hole: tuple[int, ...], spot: Spot, raise_range: tuple[float, float] | None) -> Move:
        move = (_postflop if spot.street else _preflop)(style, rng, hole, spot)
        if raise_range and move.to - spot.bet > 0.6 * spot.effective_stack:  # too little would be left to fold
            return Move("raise", raise_range[1])
        return move

    return choose


def _preflop(style: Style, rng: Random, hole: tuple[int, ...], spot: Spot) -> Move:
    share = top_share(hole) * (0.8 + 0.4 * rng.random())  # hands near a boundary are played both ways
    top = spot.bet + spot.to_call
    if not spot.raises:
        opens = _OPENS.get(spot.position, 0.15) * style.opens * (0.75 if spot.callers else 1.0)
        if share < opens:
            size = 3.0 if spot.callers or spot.position == "SB" or style.opens < 0.5 else 2.5
            return Move("raise", round(2 * size * max(style.sizing, 1.0)) / 2 + spot.callers)
        limps = max(style.limps, 1.5 * opens if spot.callers else 0.0)
        return CALL if share < limps * (1.3 if spot.position == "SB" else 1.0) else FOLD
    in_blinds = spot.position in ("SB", "BB")
    if spot.raises == 1:
        # A late open is a wide one, so it is fought more.
        late = 1.3 if spot.aggressor == 0 or (spot.aggressor or 0) >= spot.players - 2 else 0.85
        suited_bluff = (hole[0] ^ hole[1]) & 3 == 0 and share < 0.28 and rng.random() < 0.4 * style.bluffs
        if share < style.three_bets * late or suited_bluff:
            return Move("raise", top * ((4.0 if in_blinds else 3.0) + spot.callers))
        calls = style.calls * late * _DEFENDS.get(spot.position, 2.0 if spot.bet else 1.0)
        return CALL if share < min(calls, 0.5 * calls + 0.25) * (2.5 / top) ** (0.6 * style.price_sense) else FOLD
    if share < max(style.three_bets * 0.36 ** (spot.raises - 1), 0.012):
        return Move("raise", 2.3 * top)
    calls = (0.05 + 0.5 * style.calls) * (1.0 if spot.bet > 1 else 0.4) * (7 / spot.to_call) ** 0.7
    return CALL if share < calls else FOLD


def _postflop(style: Style, rng: Random, hole: tuple[int, ...], spot: Spot) -> Move:
    made, outs = feel(hole, spot.board)
    crowd, roll = len(spot.live) - 1, rng.random()
    if not spot.to_call:
        leads = spot.aggressor == spot.seat
        if made > style.value_bets + 0.03 * (crowd + spot.street - 1):
            chance = 0.85
        elif outs > 7:
            chance = 2.2 * style.bluffs
        else:  # a middling hand would rather see a showdown
            urge = 1.6 if leads and spot.street == 1 else 0.45 if made > 0.3 else 1.0 if spot.behind else 1.4
            chance = min(style.bluffs * urge, 0.85) / (1 + 0.7 * crowd)
        if spot.aggressor in spot.live and (spot.aggressor or 0) > spot.seat:
            chance *= 0.15 if spot.street == 1 else 0.6  # check to the raiser
        if roll >= chance:
            return CALL
        sizes = (0.33, 0.33, 0.5, 0.66, 0.75) if spot.street == 1 else (0.33, 0.5, 0.66, 0.75, 1.0, 1.25)
        return Move("raise", spot.pot * style.sizing * rng.choice(sizes[made > 0.85 :]))
    strong = made > style.value_bets + 0.14 + 0.05 * (spot.raises + spot.street - 1) or made > 0.95
    bluff = style.bluffs * (0.6 if outs > 7 else 0.08 if made < 0.3 else 0.0) if spot.raises == 1 else 0.0
    if roll < ((0.9 if spot.street == 3 else 0.55) if strong else bluff):
        top = spot.bet + spot.to_call
        return Move("raise", top + 0.65 * style.sizing * (spot.pot + spot.to_call))
    price = style.price_sense * spot.required_equity + (1 - style.price_sense) * _USUAL_PRICE
    # Later streets, bigger bets, raises and crowds mean stronger ranges, against which a middling hand shrinks fastest.
    equity = made ** (0.3 + 4 * price + 0.3 * spot.street + 0.9 * (spot.raises - 1) + 0.25 * crowd)
    equity += (1 - equity) * outs * (0.034 if spot.street == 1 else 0.024)
    return CALL if equity + style.optimism + 0.12 * (rng.random() - 0.5) > price else FOLD
