"""The bot against the built-in opponents, and what each of its layers adds. The deals are those of `bot match`."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from theread.bot.clones import regulars
from theread.bot.deals import Deals
from theread.bot.exploit import FIRST_STREETS, bound_of, response_match
from theread.bot.match import Match, match_deals, per_100, win_rate
from theread.bot.opponents import SEPARATE, Opponent, bot_opponent, named_opponent
from theread.bot.play import Play, Turn
from theread.bot.plo5.arena import GAME, RESULT, contest, stack_of, strangers
from theread.bot.seated import SeatedBot
from theread.bot.settings import LAYERS, SHIPPED
from theread.bot.styles import BASELINES, POOL, UNSEEN, styled
from theread.bot.versions import Bot, load_bot, shipped_bots
from theread.engine.arrays import Weights
from theread.progress import Progress
from theread.store.workers import in_order

Row = dict[str, Any]
# Each group of opponents gets this share of the deals. Hold'em is a hundred times slower to play.
_SHARES: dict[str, dict[str, float]] = {
    "holdem": {"rules layer": 0.5, "past version": 0.2, "pool": 0.05, "unseen": 0.15, "separate": 0.5, "clone": 0.5},
    "short-plo5": {"rules layer": 4, "past version": 1, "pool": 1, "unseen": 1},
}
_AT_A_TABLE, _FOR_A_GAIN = 0.3, 0.3  # In hold'em, a full table and a bot that lacks layers get so much of that.
_GUARDING = LAYERS[2:]  # The best response also plays the bot without each of these.
_MOST_KEPT = 100_000
_TRACED_DEALS, _TOLD_LOSS = (3, 30), 12.0


class _Game(NamedTuple):
    """This is one match to play. With no opponent, the best response plays from ``first_street``."""

    bot: Bot
    against: "str | Bot | None"
    deals: int
    seed: int
    seats: int = 2
    first_street: int = 0


def measure(
    bot: Bot, folder: Path, deals: int, seed: int, progress: Progress, responses: int = 0, workers: int | str = 1
) -> Row:
    """``folder`` is where it was learned, if that is at hand: its rounds then give the past versions.

    The best response plays ``responses`` deals from each of its streets.
    """
    rounds = [json.loads(path.read_bytes()) for path in (folder / bot.game).glob("round-*/round.json")]
    rounds.sort(key=lambda facts: facts["round"])
    past = {f"round {n}": load_bot(bot.game, folder / bot.game / f"round-{n}") for n in range(1, len(rounds) - 1)}
    groups, holdem = _groups(bot.game) | dict.fromkeys(past, "past version"), bot.game == "holdem"

    def game(own: Bot, name: str, share: float = 1.0, seats: int = 2) -> _Game:
        count = max(round(deals * _SHARES[bot.game][groups[name]] * share), 1)
        return _Game(own, past.get(name, name), count, seed, seats)

    games: dict[tuple[Any, ...], _Game] = {(name, 2): game(bot, name) for name in groups}
    for name in (name for name, group in groups.items() if group == "clone"):
        games[name, regulars()[name].seats] = game(bot, name, _AT_A_TABLE, regulars()[name].seats)
    whole = list(games)
    judges = _judges(groups, holdem)
    for name in {name: None for names in judges.values() for name in names}:
        for count in range(1, len(LAYERS)):
            games[name, LAYERS[count - 1]] = game(bot.only(LAYERS[:count]), name, _FOR_A_GAIN if holdem else 1)
    for street in FIRST_STREETS if responses else ():
        games[street, None] = _Game(bot, None, responses, seed, first_street=street)
        for layer in set(_GUARDING) & set(bot.layers):
            games[street, layer] = _Game(bot.only(set(bot.layers) - {layer}), None, -(-responses // 2), seed, 2, street)

    results: dict[tuple[Any, ...], Weights] = {}
    for key, found in zip(games, in_order(_play, games.values(), workers), strict=True):
        results[key] = found
        progress(f"Measuring {bot.game}", len(results), len(games))
    measured = {
        "bot": bot.name, "seed": seed, "rounds": rounds, "trace": trace(bot),
        "matches": [_row(name, groups[name], results[name, seats], seats) for name, seats in whole],
        "gains": _gains(results, judges),
    }  # fmt: skip
    if responses:
        measured["exploit"] = bound_of({street: results[street, None] for street in FIRST_STREETS})
        measured["gains"] = [*_gains(results, judges), *_guarding(results)]
    return measured | {"seal": seal(measured)}


def trace(bot: Bot) -> dict[str, float]:
    """Sum up a few deals against each opponent, so that a change to any code or weights that play shows in a figure."""
    short, long = _TRACED_DEALS
    plans = [(name, 2, short, 0.0) for name in _groups(bot.game)] + [
        ("rules", 2, long, loss) for loss in (0, _TOLD_LOSS)
    ]
    plans += [(next(iter(SEPARATE)), 6, short, 0.0)] * (bot.game == "holdem")
    found = {}
    for name, seats, deals, loss in plans:
        traced = _Traced(bot, loss)
        match = Match(bot, named_opponent(bot, name), 1, seats, traced.as_player())
        list(match.play(deals))
        found[f"{name}, {seats} seats, {deals} deals{', losing' * bool(loss)}"] = round(
            traced.total + sum(match.results), 3
        )
    for street in FIRST_STREETS:
        found[f"best response from street {street}"] = round(
            float(_play(_Game(bot, None, short, 1, 2, street)).sum()), 3
        )
    return found


def seal(measured: Row) -> str:
    """Give a digest of the results, which shows if they were edited after `measure` wrote them."""
    text = json.dumps({name: part for name, part in measured.items() if name != "seal"}, sort_keys=True)
    return blake2b(text.encode(), digest_size=8).hexdigest()


def shipped_results(game: str) -> Row | None:
    """Give what `bot measure` found, unless the bot has changed since. The tests compare its `trace` as well."""
    path = SHIPPED / "results.json"
    found: Row | None = json.loads(path.read_bytes()).get(game) if path.exists() else None
    return found if found and (found["bot"], found.get("seal")) == (shipped_bots()[game].name, seal(found)) else None


class _Traced(SeatedBot):
    """It adds up what it expects of each decision. It may be told that it loses, which tests its nerve."""

    def __init__(self, bot: Bot, loss: float) -> None:
        super().__init__(bot)
        self.total, self._loss = 0.0, loss

    def as_player(self) -> Opponent:
        return Opponent("traced", lambda seed: self, remembers=True)

    def choose(self, turn: Turn) -> float:
        amount = super().choose(turn)
        self.total += float((self.working.probabilities * (self.working.scores + np.arange(1, 8))).sum())
        return amount

    def look_back(self, play: Play, shown: list[int], net: float) -> None:
        super().look_back(play, shown, net - self._loss)


def _groups(game: str) -> dict[str, str]:
    groups = {"rules": "rules layer"} | dict.fromkeys(POOL, "pool") | dict.fromkeys(UNSEEN, "unseen")
    if game == "holdem":
        groups |= dict.fromkeys(SEPARATE, "separate") | {
            name: "clone" for name, each in regulars().items() if each.held_out
        }
    return groups


def _judges(groups: dict[str, str], holdem: bool) -> dict[str, list[str]]:
    """Give the groups of opponents against which each layer's gain is measured."""
    if holdem:
        return {"unseen": [name for name, group in groups.items() if group in ("separate", "clone")]}
    return {"rules layer": ["rules"], "pool": [name for name in POOL if name not in BASELINES], "unseen": list(UNSEEN)}


def _play(game: _Game) -> Weights:
    """Give the bot's result for each deal. Short Deck PLO5 is played in the arena, which gives the same as a match."""
    bot, against = game.bot, game.against
    if against is None:
        match = response_match(bot, game.first_street, game.seed)
    elif bot.game == "holdem":
        opponent = bot_opponent("past", against) if isinstance(against, Bot) else named_opponent(bot, against)
        match = Match(bot, opponent, game.seed, game.seats)
    else:
        against = bot.only(["rules"]) if against == "rules" else against
        rival = against.strategy() if isinstance(against, Bot) else styled((POOL | UNSEEN)[against])
        strategies, counts = stack_of([bot.strategy(), rival]), strangers()
        few = game.deals <= _MOST_KEPT
        blocks = (
            _kept_deals(game.deals, game.seed, bot.params["samples"])
            if few
            else match_deals(GAME, 2, game.deals, game.seed)
        )
        return np.concatenate(
            [contest(bot, strategies, [0, 1], each, counts)[:, :, RESULT].sum(axis=1) for each in blocks]
        )
    list(match.play(game.deals))
    return np.array(match.results)


@lru_cache(maxsize=2)
def _kept_deals(count: int, seed: int, samples: int) -> Iterable[Deals]:
    """Deals keep the equities that were sampled for them, which cost far more than the play."""
    return list(match_deals(GAME, 2, count, seed))


def _gains(results: dict[tuple[Any, ...], Weights], judges: dict[str, list[str]]) -> list[Row]:
    """Give each layer's gain over those before it, on the same deals. The first layer's is its own result."""
    ladders = {}
    for group, names in judges.items():
        steps = [[results[name, layer if layer != LAYERS[-1] else 2] for name in names] for layer in LAYERS]
        ladders[group] = [_mean(step, len(steps[0][0])) for step in steps]
    return [
        {"layer": layer} | _row(group, group, ladder[place] - (ladder[place - 1] if place else 0))
        for place, layer in enumerate(LAYERS)
        for group, ladder in ladders.items()
        if place or group != "rules layer"
    ]


def _guarding(results: dict[tuple[Any, ...], Weights]) -> list[Row]:
    """Give what the best response would win besides, if the bot lacked a layer. It is the mean over its streets."""
    rows = []
    for layer in (layer for layer in _GUARDING if (0, layer) in results):
        count = len(results[0, layer])
        whole, lacking = (_mean([results[street, key] for street in FIRST_STREETS], count) for key in (None, layer))
        rows.append({"layer": layer} | _row("best response", "best response", whole - lacking))
    return rows


def _mean(results: Sequence[Weights], deals: int) -> Weights:
    return np.asarray(np.mean([each[:deals] for each in results], axis=0))


def _row(against: str, group: str, results: Weights, seats: int = 2) -> Row:
    found = win_rate(results, 100.0 * seats * (seats - 1)) | {"seats": seats}
    return {"against": against, "group": group} | {
        key: round(value, 3) for key, value in (found | per_100(found)).items()
    }
