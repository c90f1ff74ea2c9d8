"""The simulated six-handed hands that the shipped transformer learns from, and fresh ones to probe it on."""

from collections.abc import Iterator
from random import Random

from theread.poker.hand import Hand
from theread.poker.money import CENT
from theread.poker.view import Spot
from theread.simulator.dealer import Move, Policy, Stakes, play, sit
from theread.simulator.styles import STYLES, styled_policy

_STAKES = Stakes(50 * CENT, 100 * CENT)
_POOL = ("solid",) * 9 + ("nit", "station", "station", "maniac")
_DEPTHS = (100,) * 12 + (15, 30, 60, 200)  # big blinds


def hands(count: int, stream: str) -> Iterator[Hand]:
    """Hands with every card known. Each stream is its own endless sequence, of which these are the first.

    The solid seats are the heroes, so the model predicts one way of playing and reads opponents of four.
    """
    rng = Random(stream)
    policies = {name: _varied(styled_policy(style, rng), rng) for name, style in STYLES.items()}
    for _ in range(count):
        styles = rng.choices(_POOL, k=6)
        styles[rng.randrange(6)] = "solid"
        players = [
            sit(f"{style} {seat}", rng.choice(_DEPTHS) * _STAKES.big_blind, hero=style == "solid")
            for seat, style in enumerate(styles)
        ]
        yield play(rng, _STAKES, players, [policies[style] for style in styles])


def _varied(policy: Policy, rng: Random) -> Policy:
    """The styles have a few fixed sizes, and people use all those between."""

    def choose(hole: tuple[int, ...], spot: Spot, raise_range: tuple[float, float] | None) -> Move:
        move = policy(hole, spot, raise_range)
        if move.kind != "raise" or not raise_range or move.to >= raise_range[1]:
            return move
        return Move("raise", move.to * rng.uniform(0.78, 1.15))

    return choose
