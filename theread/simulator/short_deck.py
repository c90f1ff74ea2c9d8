"""A few evenings of heads-up Short Deck PLO5 between the hero and two players who go by their equity alone."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from theread.equity.sampled import hand_versus_random
from theread.poker.games import GAMES, Limit
from theread.poker.hand import Hand
from theread.poker.money import CENT
from theread.poker.view import Spot
from theread.simulator.dealer import CALL, FOLD, Move, Policy, Stakes, as_recorded, play, sit
from theread.simulator.sessions import HERO, SITE

STAKES = Stakes(25 * CENT, 50 * CENT, GAMES["short-plo5"], Limit.POT, rake_percent=5, rake_cap=100 * CENT)
# Each name's looseness, added to the equity that it thinks it has, and how often it bluffs.
CAST = {HERO: (0.0, 0.15), "PocketMoose": (0.1, 0.05), "WrapRaccoon": (0.04, 0.35)}
_FIRST_EVENING, _HANDS_AN_EVENING, _TRIALS = datetime(2025, 6, 7, 14), 50, 300


def short_deck_hands(count: int, seed: int) -> Iterator[Hand]:
    """As the hero's site would record them. Both players top up to 100 big blinds before each hand."""
    rng = Random(seed)
    for dealt in range(count):
        evening, place = divmod(dealt, _HANDS_AN_EVENING)
        names = [HERO, list(CAST)[1 + evening % 2]]
        seats = [sit(name, 100 * STAKES.big_blind, chair, name == HERO) for chair, name in enumerate(names, 1)]
        seats = seats[:: 1 if dealt % 2 else -1]
        hand = as_recorded(play(rng, STAKES, seats, [_by_equity(*CAST[seat.name], rng) for seat in seats]))
        number, clock = f"{seed}5{dealt + 1:08}", _FIRST_EVENING + timedelta(weeks=evening, seconds=40 * place)
        yield replace(
            hand, site=SITE, number=number, key=number, played_at=clock.isoformat(), currency="USD", table="Sixes",
            table_size=2,
        )  # fmt: skip


def _by_equity(looseness: float, bluffs: float, rng: Random) -> Policy:
    def choose(hole: tuple[int, ...], spot: Spot, raise_range: tuple[float, float] | None) -> Move:
        equity, _ = hand_versus_random(STAKES.game, hole, 1, spot.board, rng.getrandbits(32), _TRIALS)
        equity = equity ** (1 + 0.8 * spot.raises * bool(spot.street)) + looseness  # a bet means more than any five
        strong = equity > (0.64 + 0.06 * spot.raises if spot.street else 0.5 + 0.07 * spot.raises)
        if strong or (not spot.raises and rng.random() < bluffs):
            share = rng.choice((0.5, 0.75, 1.0)) if spot.street else 1.0
            return Move("raise", spot.bet + spot.to_call + share * (spot.pot + spot.to_call))
        return CALL if equity > spot.required_equity + 0.08 * (not spot.street) else FOLD

    return choose
