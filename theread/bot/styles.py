"""Scripted opponents for both games. They know their equity, but keep no record of whom they play.

The bot trains against those of the POOL, and never meets the UNSEEN in training or tuning.
"""

from typing import NamedTuple

from theread.bot.records import Strategy
from theread.bot.state import FOLDED, RAISED, STEPS, HandState, raise_by
from theread.bot.strength import BANDS, EQUITY, NUTS, PERCENTILE, Strength
from theread.engine.arrays import blank
from theread.engine.betting import FOLDS, acts_last, depth, pot_after_call, to_call
from theread.engine.draws import uniform
from theread.engine.jit import inlined, kernel


class HeadsUpStyle(NamedTuple):
    opens: float = 0.0  # This and the next two are shares of all hands heads-up, counted from the best.
    plays: float = 1.0
    reraises: float = 0.0
    respect: float = 0.55  # A pot-sized bet is taken to leave this share of a range.
    value: float = 2.0  # It bets with this much equity.
    raises: float = 2.0  # It raises a bet with this much.
    bluffs: float = 0.0
    margin: float = 0.0  # It adds this to its equity when it thinks of calling.
    size: float = 0.7  # It bets this share of the pot.
    traps: float = 0.0  # A strong hand only checks or calls so often.
    wild: float = 0.0  # It raises so often, whatever it holds.
    timid: float = 0.0  # It then folds so often, whatever it holds.


OPENS, PLAYS, RERAISES, RESPECT, VALUE, RAISES, BLUFFS, MARGIN, SIZE, TRAPS, WILD, TIMID = range(12)


@inlined
def _equity(strategy: Strategy, state: HandState, strength: Strength) -> float:
    """Give the equity against the top of a range, which narrows with each bet and call of the others."""
    pressure = 0.0
    for step in range(min(state.steps, STEPS)):
        if state.step_seats[step] != state.actor and state.step_responses[step] != FOLDED:
            age = state.street - state.step_streets[step]
            recency = 1.0 if not age else 0.5 if state.step_streets[step] else 0.15
            if state.step_responses[step] == RAISED:
                pressure += recency * (0.5 + 0.6 * min(state.step_sizes[step], 2.5))
        elif state.step_responses[step] == RAISED and state.step_streets[step]:
            pressure += 0.45
    share = left = max(strategy.style[RESPECT] ** pressure, 0.03)
    equity = 0.0
    for band in range(BANDS - 1, -1, -1):
        met, won = strength.met[band], strength.won[band]
        equity += won * min(left / met, 1.0) if met > 0 else 0.0
        left = max(left - met, 0.0)
    equity = 0.85 * equity / share + 0.15 * strength.traits[EQUITY]
    return float(equity ** (1 + 0.6 * (state.live - 2)) if state.street else equity)


@kernel
def play_style(strategy: Strategy, state: HandState, strength: Strength, seed: int) -> float:
    style, owed, pot = strategy.style, to_call(state), pot_after_call(state)
    gives_up, roll = FOLDS if owed > 0 else 0.0, uniform(seed, 1)
    size = style[SIZE] * (0.75 + 0.5 * uniform(seed, 2)) * (1.0 if state.street else 1.3)
    raises = raise_by(state, size if size * pot < 0.6 * depth(state) else 1000.0) if state.most > 0 else owed
    if uniform(seed, 3) < style[WILD]:
        return raises
    if uniform(seed, 4) < style[TIMID]:
        return gives_up
    equity, crowd = _equity(strategy, state, strength), 1.0 if state.seats == 2 else 0.9 / state.live**0.9
    if state.street == 0:
        place = (1 - strength.traits[PERCENTILE]) * (0.9 + 0.2 * roll)
        if state.raises == 0:
            opens = style[OPENS] * crowd * (1.0 if owed > 0 else 0.45)
            return raises if place < opens else owed if place < style[PLAYS] * crowd or style[MARGIN] >= 1 else gives_up
        reraises = style[RERAISES] * 0.35 ** (state.raises - 1) * crowd**0.5
        if place < reraises or (state.raises == 1 and place < 0.6 * crowd and roll < 0.25 * style[BLUFFS]):
            return raises
        equity -= 0.0 if state.seats == 2 else 0.06
    elif equity > style[RAISES if owed > 0 else VALUE]:
        return owed if roll < style[TRAPS] and not (state.street == 3 and acts_last(state)) else raises
    elif state.raises < 2:
        drawing = state.street < 3 and strength.traits[NUTS] > 0.15
        urge = 1.5 if drawing else 1.0 if equity < 0.35 else 0.3
        urge *= 0.2 if owed > 0 else 1.4 if state.aggressor == state.actor else 0.8
        if roll < style[BLUFFS] * urge / (state.live - 1):
            return raises
    realised = 1.0 if state.street == 3 or depth(state) == 0 else 0.95 if acts_last(state) else 0.85
    return owed if equity * realised + style[MARGIN] > owed / pot else gives_up


_TIGHT = HeadsUpStyle(0.7, 0.78, 0.13, 0.5, 0.64, 0.76, 0.28, 0.0, 0.7, 0.1)
_LOOSE = HeadsUpStyle(0.92, 1.0, 0.22, 0.58, 0.58, 0.7, 0.48, 0.02, 0.8, 0.08)
_BALANCED = HeadsUpStyle(0.8, 0.95, 0.16, 0.54, 0.62, 0.74, 0.36, 0.01, 0.6, 0.2)
_TRAPPER = HeadsUpStyle(0.6, 0.95, 0.1, 0.52, 0.66, 0.72, 0.25, 0.02, 0.9, 0.45)

BASELINES = ("caller", "folder", "random", "honest")
POOL = {
    "caller": HeadsUpStyle(margin=1.0),
    "folder": HeadsUpStyle(timid=1.0),
    "random": HeadsUpStyle(margin=1.0, size=0.8, wild=0.33, timid=0.4),
    "honest": HeadsUpStyle(0.4, 0.8, 0.08, 1.0, 0.7, 0.85),
    "tight": _TIGHT,
    "loose": _LOOSE,
    "balanced": _BALANCED,
    "trapper": _TRAPPER,
    "tight-nit": _TIGHT._replace(opens=0.35, plays=0.45, reraises=0.06, respect=0.35, bluffs=0.1, margin=-0.07),
    "tight-small": _TIGHT._replace(value=0.57, bluffs=0.4, size=0.4),
    "loose-maniac": _LOOSE._replace(reraises=0.45, respect=0.75, value=0.5, raises=0.6, bluffs=0.8, wild=0.3),
    "loose-large": _LOOSE._replace(size=1.4, value=0.66),
    "balanced-station": _BALANCED._replace(opens=0.3, plays=1.1, reraises=0.05, value=0.72, bluffs=0.1, margin=0.16),
    "balanced-wary": _BALANCED._replace(respect=0.35, margin=-0.04, bluffs=0.2),
    "trapper-sticky": _TRAPPER._replace(respect=0.7, margin=0.06, bluffs=0.4),
    "trapper-shover": _TRAPPER._replace(size=6.0, opens=0.3, bluffs=0.1, value=0.72),
}
UNSEEN = {
    "rock": HeadsUpStyle(0.15, 0.3, 0.03, 0.3, 0.8, 0.9, 0.0, -0.1, 0.6),
    "limper": HeadsUpStyle(0.05, 1.1, 0.02, 0.6, 0.85, 0.93, 0.02, 0.05, 0.5, 0.3),
    "sheriff": HeadsUpStyle(0.2, 0.9, 0.04, 0.9, 0.78, 0.9, 0.0, 0.1, 0.55, 0.5),
    "needler": HeadsUpStyle(0.95, 1.1, 0.25, 0.6, 0.45, 0.68, 0.7, 0.0, 0.25),
    "bully": HeadsUpStyle(0.85, 0.9, 0.3, 0.45, 0.6, 0.7, 0.75, -0.03, 1.1),
    "raiser": HeadsUpStyle(size=1.0, wild=1.0),
}
ABOUT = {
    "caller": "Checks or calls, whatever it holds.",
    "folder": "Checks or folds, whatever it holds.",
    "random": "Folds, calls or raises at random.",
    "honest": "Bets only strong hands, and takes your bets to mean nothing.",
    "tight": "Plays fewer hands than most, and bluffs now and then.",
    "loose": "Plays nearly every hand, and bluffs often.",
    "balanced": "Mixes value bets, bluffs and traps.",
    "trapper": "Often checks or calls with its strong hands.",
    "tight-nit": "Plays under half of its hands, and gives up easily.",
    "tight-small": "Plays tightly, and makes many small bets.",
    "loose-maniac": "Raises a great deal, often with nothing.",
    "loose-large": "Plays nearly every hand, and bets more than the pot.",
    "balanced-station": "Seldom raises, and calls far too much.",
    "balanced-wary": "Takes every bet to be a strong hand.",
    "trapper-sticky": "Traps, and is hard to push off a hand.",
    "trapper-shover": "Traps, and bets six times the pot when it does bet.",
    "rock": "Plays three hands in ten, and never bluffs.",
    "limper": "Limps nearly every hand, and bets only the very best.",
    "sheriff": "Seldom bets, and calls you down to see your cards.",
    "needler": "Bets a quarter of the pot with almost anything.",
    "bully": "Bets the pot and bluffs a great deal, but folds to a raise.",
    "raiser": "Raises at every turn, whatever it holds.",
}


def styled(style: HeadsUpStyle) -> Strategy:
    strategy = blank(Strategy)
    strategy.styled, strategy.style[:] = True, style
    return strategy
