"""The bot against every built-in opponent, and what each of its layers adds. The deals are those of `bot match`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from theread.bot.arena import SKILL, contest, stack_of, strangers
from theread.bot.match import Match, match_deals, win_rate
from theread.bot.opponents import SIMULATED, clone, named_opponent, strategy_of
from theread.bot.records import Strategy
from theread.bot.settings import LAYERS, MOST_SEATS, SHIPPED
from theread.bot.styles import BASELINES, POOL, UNSEEN
from theread.bot.versions import Bot, load_bot, shipped_bots
from theread.engine.arrays import Weights
from theread.progress import Progress
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import Player

Row = dict[str, Any]
_AGAINST_RULES = 4  # The rules layer is played so many times as long.
_SLOW = 3  # Six seats, and opponents that are not compiled, get so many times fewer deals.


def measure(bot: Bot, folder: Path, deals: int, seed: int, progress: Progress) -> Row:
    """``folder`` is where it was learned, if that is at hand: its rounds then give the past versions."""
    ladder = [bot.only(LAYERS[:count]).strategy() for count in range(1, len(LAYERS) + 1)]
    rules, styles = [strategy_of(bot, "rules")], [*POOL, *UNSEEN]
    rounds = [json.loads(path.read_bytes()) for path in (folder / bot.game).glob("round-*/round.json")]
    rounds.sort(key=lambda facts: facts["round"])
    past = {f"round {facts['round']}": folder / bot.game / f"round-{facts['round']}" for facts in rounds[1:-1]}

    def played(stage: str, own: Sequence[Strategy], rivals: Sequence[Strategy], count: int, seats: int = 2) -> Weights:
        """Give the results by [own, rival, deal]."""
        strategies, blocks = stack_of([*own, *rivals]), list[Any]()
        counts = [[strangers(seats) for _ in rivals] for _ in own]
        for block in match_deals(bot.game, seats, count, seed):
            blocks.append([
                [contest(bot, strategies, [i] + [len(own) + j] * (seats - 1), block, known)[:, :, SKILL].sum(axis=1)
                 for j, known in enumerate(row)]
                for i, row in enumerate(counts)
            ])  # fmt: skip
            progress(f"{bot.game}: {stage}", sum(len(done[0][0]) for done in blocks), count)
        return np.concatenate(blocks, axis=2)

    on_rules = played("the rules layer", ladder, rules, _AGAINST_RULES * deals)[:, 0]
    on_styles = played("the styles", ladder, [strategy_of(bot, name) for name in styles], deals)
    matches = [_row("rules", "rules layer", on_rules[-1])]
    if MOST_SEATS[bot.game] >= 6:
        crowded = played("six seats", ladder[-1:], rules, -(-deals // _SLOW), 6)
        matches.append(_row("rules, six seats", "rules layer", crowded[0, 0]))
    for name, results in zip(styles, on_styles[-1], strict=True):
        matches.append(_row(name, "unseen" if name in UNSEEN else "pool", results))
    if past:
        on_past = played("past versions", ladder[-1:], [load_bot(bot.game, p).strategy() for p in past.values()], deals)
        matches += [_row(name, "past version", results) for name, results in zip(past, on_past[0], strict=True)]
    if bot.game == "holdem":
        stranger = clone(bot.game, LearnedModel(), Player("", "a stranger", anonymous=True))
        for opponent in (*(named_opponent(bot, name) for name in SIMULATED), stranger):
            match = Match(bot, opponent, seed)
            for _ in match.play(count := -(-deals // _SLOW)):
                progress(f"{bot.game}: {opponent.name}", len(match.results), count)
            matches.append(_row(opponent.name, "unseen", np.array(match.results)))
    groups = {
        "rules layer": on_rules,
        "pool": on_styles[:, [styles.index(name) for name in POOL if name not in BASELINES]].mean(axis=1),
        "unseen": on_styles[:, len(POOL) :].mean(axis=1),
    }
    gains = [
        {"layer": layer} | _row(group, group, results[place] - (results[place - 1] if place else 0))
        for place, layer in enumerate(LAYERS)
        for group, results in groups.items()
        if place or group != "rules layer"
    ]
    return {"bot": bot.name, "seed": seed, "matches": matches, "gains": gains, "rounds": rounds}


def _row(against: str, group: str, results: Weights) -> Row:
    return {"against": against, "group": group} | {k: round(v, 3) for k, v in win_rate(results).items()}


def shipped_results(game: str) -> dict[str, Any] | None:
    """Give what `bot measure` found, unless the bot has changed since."""
    path = SHIPPED / "results.json"
    results: dict[str, Any] | None = json.loads(path.read_bytes()).get(game) if path.exists() else None
    return results if results and results["bot"] == shipped_bots()[game].name else None
