"""A decision's equity beside the price of its call."""

from typing import NamedTuple

from theread.ranges.chances import TRIALS
from theread.ranges.reading import Read


class Price(NamedTuple):
    """A decision's equity beside what the call requires."""

    equity: float
    margin: float  # half of the 95% interval; 0 where exact
    required: float  # 0 with nothing to call
    against: str
    random: float | None = None  # against random hands, where `equity` is against ranges


def price(read: Read) -> Price | None:
    """None where the actor's cards are unknown."""
    spot = read.decision.spot
    count = len(spot.opponents)
    if read.equity is not None:
        against = "the opponent's range" if count == 1 else f"{count} opponents' ranges"
        return Price(read.equity, 1.96 * (read.equity_stderr or 0), spot.required_equity, against, read.equity_random)
    if read.equity_random is None:
        return None
    # A share of the pot lies between 0 and 1, so the binomial variance is the most that it can have.
    margin = 1.96 * (read.equity_random * (1 - read.equity_random) / TRIALS) ** 0.5
    against = "a random holding" if count == 1 else f"{count} random holdings"
    return Price(read.equity_random, margin, spot.required_equity, against)
