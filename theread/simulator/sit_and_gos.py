"""The sample tournaments are turbo sit-and-gos, each with the hero's hands and a summary as a site writes one."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import NamedTuple

from theread.poker.hand import Hand
from theread.poker.money import CENT, UNIT, spell
from theread.poker.view import Spot
from theread.simulator.dealer import CALL, FOLD, Move, Policy, Stakes, as_recorded, play, sit
from theread.simulator.samples import CAST, HERO, SITE
from theread.simulator.styles import STYLES, Style, styled_policy, top_share


class Structure(NamedTuple):
    stake: int
    fee: int
    percentages: tuple[int, ...]
    seats: int


class Played(NamedTuple):
    hands: list[Hand]  # These are the ones that the hero sat in.
    summary: str


_STRUCTURES = (Structure(10 * UNIT, UNIT, (65, 35), 6), Structure(20 * UNIT, 2 * UNIT, (50, 30, 20), 9))
_STACK, _HANDS_A_LEVEL = 1500 * UNIT, 7
_BIG_BLINDS = (30, 50, 80, 120, 200, 300, 400, 600, 800, 1200)  # The ante is a tenth of each.
_SHORT = 12  # With this many big blinds or fewer, a player goes all in or folds.
_FIRST_START = datetime(2025, 6, 1, 11)


def sit_and_gos(tournaments: int, seed: int) -> Iterator[Played]:
    """The same arguments give the same tournaments. Every third has nine seats, and the others six."""
    rng = Random(seed)
    for index in range(tournaments):
        structure, start = _STRUCTURES[index % 3 == 2], _FIRST_START + timedelta(days=2 * index)
        number = f"{seed}7{index + 1:04}"
        styles = {HERO: "solid"} | dict(rng.sample(CAST, structure.seats - 1))
        chairs = rng.sample(list(styles), len(styles))
        hands, order = _play_out(rng, chairs, {name: _policy(STYLES[styles[name]], rng) for name in chairs})
        labelled = [
            replace(
                hand, site=SITE, number=f"{number}{nth:03}", key=f"{number}{nth:03}", table="1", tournament=number,
                table_size=structure.seats, played_at=(start + timedelta(seconds=30 * nth)).isoformat(),
            )
            for nth, hand in enumerate(hands, 1)
        ]  # fmt: skip
        yield Played(labelled, _summary(number, structure, start, order))


def _play_out(rng: Random, chairs: list[str], policies: dict[str, Policy]) -> tuple[list[Hand], list[str]]:
    """Give the hero's hands, and the players from the winner down."""
    stacks, out, hands, button = dict.fromkeys(chairs, _STACK), list[str](), list[Hand](), 0
    for dealt in count():
        names = [name for name in chairs[button + 1 :] + chairs[: button + 1] if stacks[name]]
        if len(names) == 1:
            break
        big_blind = _BIG_BLINDS[min(dealt // _HANDS_A_LEVEL, len(_BIG_BLINDS) - 1)] * UNIT
        stakes = Stakes(big_blind // 2, big_blind, chip=UNIT, ante=big_blind // 10)
        seats = [sit(name, stacks[name], chairs.index(name) + 1, name == HERO) for name in names]
        hand = play(rng, stakes, seats, [policies[name] for name in names])
        if HERO in names:
            hands.append(as_recorded(hand))
        # Of two who bust in one hand, the shorter stack is placed lower.
        for seat in sorted(hand.seats, key=lambda seat: seat.stack or 0):
            stacks[seat.name] += seat.net or 0
            out += [seat.name] * (not stacks[seat.name])
        button = chairs.index(names[0])
    return hands, [*names, *reversed(out)]


def _policy(style: Style, rng: Random) -> Policy:
    deep = styled_policy(style, rng)

    def choose(hole: tuple[int, ...], spot: Spot, raise_range: tuple[float, float] | None) -> Move:
        depth = spot.effective_stack + spot.bet
        if spot.street or depth > _SHORT:
            return deep(hole, spot, raise_range)
        # The shorter the stack and the fewer the opponents, the wider. Calling takes half the range of shoving.
        wide = style.opens**0.5 * 2.6 / (max(depth, 1) * len(spot.live)) ** 0.6
        if top_share(hole) > (wide / 2 / spot.raises if spot.raises else wide):
            return FOLD
        return Move("raise", raise_range[1]) if raise_range else CALL

    return choose


def _summary(number: str, structure: Structure, start: datetime, order: list[str]) -> str:
    pool = structure.stake * structure.seats
    prizes = [f" ${spell(pool * share // 100 // CENT * CENT, True)} ({share}%)" for share in structure.percentages]
    place = order.index(HERO) + 1
    lines = [
        f"{SITE} Tournament #{number}, No Limit Hold'em",
        f"Buy-In: ${spell(structure.stake, True)}/${spell(structure.fee, True)} USD",
        f"{structure.seats} players",
        f"Total Prize Pool: ${spell(pool, True)} USD",
        f"Tournament started {start:%Y/%m/%d %H:%M:%S} UTC",
        *(f"  {nth}: {name} (Nowhere),{''.join(prizes[nth - 1 : nth])}" for nth, name in enumerate(order, 1)),
        f"You finished in {place}{({1: 'st', 2: 'nd', 3: 'rd'}).get(place, 'th')} place.",
    ]
    return "\n".join(lines) + "\n"
