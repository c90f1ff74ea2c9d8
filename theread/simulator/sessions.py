"""Half a year of one hero's six-max cash sessions, against a pool of opponents of known styles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from theread.poker.hand import Hand
from theread.poker.money import CENT
from theread.simulator.dealer import Policy, Stakes, as_recorded, play, sit
from theread.simulator.styles import STYLES, Style, styled_policy

SITE, HERO = "Simulated", "Hero"
CAST = (
    ("GraniteGnome", "nit"),
    ("ChartWalrus", "solid"),
    ("CuriousLlama", "station"),
    ("TurboBadger", "maniac"),
    ("TidyOtter", "solid"),
    ("SleepyTortoise", "nit"),
    ("VelcroPanda", "station"),
    ("SoberHeron", "solid"),
    ("ConfettiYak", "maniac"),
    ("AbacusFox", "solid"),
)
_STAKES = (
    Stakes(25 * CENT, 50 * CENT, rake_percent=5, rake_cap=200 * CENT),
    Stakes(50 * CENT, 100 * CENT, rake_percent=5, rake_cap=300 * CENT),
)
_TABLES = ("Amber", "Basalt", "Cobalt", "Dune", "Ember", "Fjord", "Garnet", "Harbour")
_FIRST_DAY, _DAYS = datetime(2025, 1, 2), 180
_SEATS = 6
_TURNOVER = 0.03  # the chance that an opponent leaves after a hand


@dataclass(slots=True)
class _Chair:
    name: str
    policy: Policy
    buy_in: int
    tops_up: bool  # before every hand; others buy in again only when nearly broke
    stack: int = 0


def opponent(index: int) -> tuple[str, str]:
    """The name and the style of a member of the pool. Past the cast, the names come round again with a number."""
    lap, place = divmod(index, len(CAST))
    name, style = CAST[place]
    return f"{name}{lap or ''}", style


def hero_style(progress: float) -> Style:
    """Solid but for the planted leak, which fades as ``progress`` goes from 0 to 1: calling whatever the price."""
    return replace(STYLES["solid"], price_sense=progress, optimism=0.04 * (1 - progress))


def hands(count: int, seed: int, opponents: int = len(CAST)) -> Iterator[Hand]:
    """Hands as the hero's site would record them, session by session. The same arguments give the same hands.

    Any count spans January to June 2025, so in a large one the sessions overlap.
    """
    if opponents < 1:
        raise ValueError("the hero needs at least one opponent")
    rng = Random(seed)
    queue = cycle(range(opponents))
    dealt = 0
    while dealt < count:
        progress = dealt / count
        stakes = _STAKES[rng.random() < 0.25 + 0.4 * progress]
        table = f"{rng.choice(_TABLES)} {rng.randint(1, 99)}"
        evening = timedelta(days=int(progress * _DAYS), hours=17, seconds=rng.randrange(4 * 3600))
        clock = _FIRST_DAY + evening
        chairs = [_Chair(HERO, styled_policy(hero_style(progress), rng), 100 * stakes.big_blind, True)]
        while len(chairs) < min(_SEATS, opponents + 1):
            chairs.append(_newcomer(rng, queue, opponents, chairs, stakes))
        rng.shuffle(chairs)
        for button in range(min(rng.randint(40, 130), count - dealt)):
            hand = _deal(rng, stakes, chairs, button)
            dealt += 1
            number = f"{seed}{dealt:08}"
            yield replace(
                hand, site=SITE, number=number, key=number, played_at=clock.isoformat(), currency="USD", table=table,
                table_size=_SEATS,
            )  # fmt: skip
            clock += timedelta(seconds=2 * len(hand.actions) + rng.randint(5, 35))
            if opponents >= _SEATS and rng.random() < _TURNOVER:
                leaver = rng.choice([i for i, chair in enumerate(chairs) if chair.name != HERO])
                chairs[leaver] = _newcomer(rng, queue, opponents, chairs, stakes)


def _newcomer(rng: Random, queue: Iterator[int], opponents: int, chairs: list[_Chair], stakes: Stakes) -> _Chair:
    """Half come in turn, so that the whole pool is met, and half lean to the first few, who become regulars."""
    while True:
        name, style = opponent(next(queue) if rng.random() < 0.5 else int(opponents * rng.random() ** 3))
        if all(chair.name != name for chair in chairs):
            regular = style in ("solid", "nit")
            buy_in = (100 if regular else rng.choice((50, 70, 100))) * stakes.big_blind
            return _Chair(name, styled_policy(STYLES[style], rng), buy_in, regular)


def _deal(rng: Random, stakes: Stakes, chairs: list[_Chair], button: int) -> Hand:
    places = [(button + 1 + i) % len(chairs) for i in range(len(chairs))]
    order = [chairs[place] for place in places]
    for chair in order:
        if chair.stack < (chair.buy_in if chair.tops_up else 15 * stakes.big_blind):
            chair.stack = chair.buy_in
    players = [sit(c.name, c.stack, place + 1, c.name == HERO) for place, c in zip(places, order, strict=True)]
    hand = play(rng, stakes, players, [chair.policy for chair in order])
    for chair, seat in zip(order, hand.seats, strict=True):
        chair.stack += seat.net or 0
    return as_recorded(hand)
