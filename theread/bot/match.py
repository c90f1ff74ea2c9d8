"""A duplicate match: each deal is played once from each seat, at 100 big blinds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from threading import Event
from typing import Any

from theread.bot.deals import MATCHES, STACK, Deals, deal, hand_of
from theread.bot.opponents import Opponent, bot_opponent
from theread.bot.play import Chair, Play
from theread.bot.seated import SeatedBot
from theread.bot.settings import KINDS, MOST_SEATS
from theread.bot.sitting import Sitting, next_cards
from theread.bot.versions import Bot
from theread.engine.combos import cards_of
from theread.intervals import clustered_mean
from theread.poker import cards
from theread.poker.hand import Hand
from theread.store.events import encode_action, encode_seat

BLOCK = 500  # So many deals are drawn together.
_REPORTED = 100  # Progress is reported, and hands are stored, after so many deals.
FEWEST_DEALS = 30  # With fewer, the spread of the results says too little.
OWN_NAME = "The Read's bot"


def match_deals(game: str, seats: int, count: int, seed: int) -> Iterator[Deals]:
    for start in range(0, count, BLOCK):
        yield deal(game, seats, min(BLOCK, count - start), MATCHES, seed, start)


def win_rate(results: Iterable[float], most: float = 200.0) -> dict[str, Any]:
    """Give the big blinds won a deal, with their interval. With too few deals that is ``most`` either way."""
    found = clustered_mean(results)
    low, high = (found.low, found.high) if found.n >= FEWEST_DEALS else (-most, most)
    return {"bb_per_deal": found.mean, "low": low, "high": high, "deals": found.n}


def per_100(row: dict[str, Any]) -> dict[str, float]:
    """Give a result in big blinds per 100 hands. A deal is as many hands as there are seats."""
    names = {"bb_per_100": "bb_per_deal", "bb_per_100_low": "low", "bb_per_100_high": "high"}
    return {name: 100 * row[key] / row.get("seats", 2) for name, key in names.items()}


class Match:
    def __init__(self, bot: Bot, opponent: Opponent, seed: int, seats: int = 2, player: Opponent | None = None) -> None:
        """The ``player``, who is by default the bot, faces the opponent in every other seat."""
        if not 2 <= seats <= MOST_SEATS[bot.game]:
            raise ValueError(f"the bot plays {bot.game} at no more than {MOST_SEATS[bot.game]} seats, and at least 2")
        self.bot, self.opponent, self.seed, self.seats = bot, opponent, seed, seats
        self.player = player or bot_opponent(OWN_NAME, bot)
        self.results: list[float] = []  # Each deal has one, in big blinds.
        chairs = [self._chairs(opponent if place else self.player, place) for place in range(seats)]
        self.seated = chairs[0][0] if isinstance(chairs[0][0], SeatedBot) else None
        self._sitting = Sitting(bot.game, list(zip(*chairs, strict=True)), STACK)

    def play(self, count: int, record: bool = False, stop: Event | None = None) -> Iterator[list[Hand]]:
        """Yield after every few deals, with their hands if they are to be recorded. A stop ends it after a deal."""
        hands: list[Hand] = []
        for deals in match_deals(self.bot.game, self.seats, count, self.seed):
            for index in range(len(deals.seeds)):
                played = [self._sitting.play_hand(deals, index, hero) for hero in range(self.seats)]
                if record:
                    hands += [self._recorded(each.play, deals, index, hero) for hero, each in enumerate(played)]
                self.results.append(sum(each.result for each in played))
                stopped = stop is not None and stop.is_set()
                if stopped or len(self.results) == count or not len(self.results) % _REPORTED:
                    yield hands
                    hands = []
                if stopped:
                    return

    def summary(self) -> dict[str, Any]:
        """A player who is no bot has no layers, and its thinking is not timed."""
        found = win_rate(self.results, 100.0 * self.seats * (self.seats - 1)) | {
            "game": self.bot.game, "player": self.player.name, "against": self.opponent.name, "seed": self.seed,
            "seats": self.seats, "hands": len(self.results) * self.seats, "bot": "", "layers": [], "decisions": 0,
            "errors": self.player.faults.total(), "fallbacks": {}, "think_seconds": 0.0, "slowest_seconds": 0.0,
            "opponent_errors": self.opponent.faults.total(), "classed_as": "",
        }  # fmt: skip
        if seated := self.seated:
            found |= {
                "bot": seated.bot.name, "layers": seated.bot.layers, "decisions": seated.decisions,
                "errors": seated.errors, "fallbacks": dict(seated.fallbacks), "think_seconds": seated.seconds,
                "slowest_seconds": seated.slowest, "classed_as": KINDS[seated.working.kind],
            }  # fmt: skip
        return found | per_100(found)

    def _chairs(self, who: Opponent, place: int) -> list[Chair]:
        """Give the chair for each seating. One that may look at old cards gets a new one each time."""
        seed = 100 * self.seed + place
        return [who.seat(seed)] * self.seats if who.remembers else [who.seat(seed) for _ in range(self.seats)]

    def _recorded(self, play: Play, deals: Deals, index: int, hero: int) -> Hand:
        table, holes, seats = play.table, deals.holes[index].tolist(), range(self.seats)
        if table.live > 1:
            for seat in seats:
                if not table.folded[seat]:
                    table.show(seat, cards.spell(cards_of(holes[seat])))
        while not table.finished:
            table.apply(next_cards(play, deals.boards[index].tolist()))
        own, others = self.player.name[:150], self.opponent.name[:150]
        numbered = self.seats > 2 or own == others
        names = [f"{others} {(seat - hero) % self.seats}" if numbered else others for seat in seats]
        names[hero] = own
        hand = hand_of(self.bot.game, table, names, holes)
        number = f"{self.seed}-{len(self.results) + 1}-{hero + 1}"
        key = f"{number}-{play_digest(hand)}"
        return replace(hand, number=number, key=key, table="Bot match", table_size=self.seats)


def play_digest(hand: Hand) -> str:
    """This ends a stored hand's key, so the text that is hashed never changes."""
    seat = "Seat(name={!r}, stack={!r}, cards={!r}, paid={!r}, won={!r}, number={!r}, hero={!r}, anonymous={!r}, "
    seat += "side_payment={!r}, account={!r})"
    action = "Action(kind={!r}, seat={!r}, amount={!r}, cards={!r})"
    seats = ", ".join(seat.format(*encode_seat(each)) for each in hand.seats)
    actions = ", ".join(action.format(*encode_action(each)) for each in hand.actions)
    return blake2b(f"(({seats}), ({actions}))".encode(), digest_size=6).hexdigest()
