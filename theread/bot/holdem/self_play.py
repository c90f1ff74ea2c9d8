"""The tasks that make the hold'em bot's training data. Each is seeded and touches no file, so it may run anywhere.

The Q-net learns from play against clones and scripted styles. The correction learns the solver's values.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from theread.bot.clones import regulars
from theread.bot.deals import BIG_BLIND, GATES, ROLL_OUTS, SELF_PLAY, deal
from theread.bot.experience import (
    EXPERIENCE,
    RESULTS,
    SCORES,
    VALUED,
    VALUED_POT,
    League,
    explore,
    for_q_net,
    set_targets,
)
from theread.bot.opponents import Styled
from theread.bot.play import Chair, Play, Turn
from theread.bot.records import ACTIONS, CALL, FOLD, INPUTS
from theread.bot.seated import SeatedBot
from theread.bot.sitting import Sitting
from theread.bot.styles import BASELINES, POOL, styled
from theread.bot.versions import Bot, shipped_bots
from theread.engine.arrays import Floats, Ints, Records, Weights
from theread.engine.combos import COMBO_MASKS, cards_of
from theread.equity.notation import RangeError
from theread.grading.heads_up import heads_up_play
from theread.grading.opponents import SHIPPED
from theread.grading.situation import NoValueError, situation_at
from theread.poker.unfinished import holding
from theread.solver.effort import QUICK

_HANDS = 500  # After so many hands the opponents change, and the learner meets strangers again.
_SOLVED_HANDS = 36  # Spots for the solver come from sittings of so many.
_CROWDED = 0.15  # This share of the sittings has three seats or more. They take several times as long.
_DEPTHS = (100, 100, 100, 100, 30, 200)
_CLONES, _ITSELF = 0.55, 0.05  # These shares of the opponents are clones and past versions, and the rest are styles.
_TRACE = 0.4  # The λ of its Q(λ) is low, since the rules average over a whole range and a result is of one hand.
_HOLDINGS_A_SOLVE = 40
_ALIKE = 1.15  # An action of the solver's stands for one of the bot's within this factor.
_SOLVES_A_DEAL = 0.1  # The correction's gate has so many for each deal of the other gates.


class _Explorer(SeatedBot):
    def __init__(self, bot: Bot, found: list[Floats]) -> None:
        super().__init__(bot)
        self._found, self._rows = found, list[Floats]()

    def choose(self, turn: Turn) -> float:
        super().choose(turn)
        self._rows.append(row := np.zeros(EXPERIENCE, dtype=np.float32))
        rate = float(self.bot.params["learning"]["holdem"]["exploration"])
        return explore(turn.play.state, self.working, 1, row, rate, turn.seed)

    def look_back(self, play: Play, shown: list[int], net: float) -> None:
        super().look_back(play, shown, 0.0)  # What exploring loses must not cost it its nerve.
        if self._rows:
            set_targets(play.state, rows := np.array(self._rows), _TRACE)
            self._found.append(for_q_net(rows))
        self._rows = []


class _Pupil(SeatedBot):
    """It meets every opponent as a stranger, and has the solver value each spot that it can."""

    def __init__(
        self, bot: Bot, rng: np.random.Generator, tell: Callable[[Play, Ints, Records, Weights], None]
    ) -> None:
        super().__init__(bot)
        self._rng, self._tell = rng, tell

    def choose(self, turn: Turn) -> float:
        if turn.play.table.street and turn.play.table.live == 2:
            with suppress(NoValueError, RangeError):
                self._solve(turn.play, turn.hole)
        return super().choose(turn)

    def look_back(self, play: Play, shown: list[int], net: float) -> None:
        pass

    def _solve(self, play: Play, hole: int) -> None:
        """Each tree has two of the bot's sizes of bet and one of raise, and the others go unvalued."""
        effort, sizes, blind = QUICK[play.table.street - 1], self.bot.params["holdem"]["sizes"], play.hand.big_blind
        first = effort.sizes[0]._replace(
            bets=tuple(sorted(self._rng.choice(sizes, 2, replace=False).tolist())),
            raises=(float(self._rng.choice(sizes)),),
            most_raises=3 + play.table.raises,
            all_in_up_to=self.bot.params["shove_pots"],
        )
        situation = situation_at(holding(play.so_far(), play.state.actor, cards_of(hole)), None, SHIPPED)
        amounts, _, _, values = heads_up_play(situation, effort._replace(sizes=(first, *effort.sizes[1:])), True)
        combos = self._rng.permutation(np.flatnonzero(np.isfinite(values).all(axis=0)))[:_HOLDINGS_A_SOLVE]
        if not len(combos):
            return
        workings, results = self.consider(play, COMBO_MASKS[combos]), np.full((len(combos), ACTIONS), np.nan)
        offered = workings["amounts"][0]
        for amount, row in zip(amounts * blind, values[:, combos], strict=True):
            slot = (
                FOLD
                if amount < 0
                else CALL + int(np.abs(np.where(offered < 0, np.inf, offered) - amount)[CALL:].argmin())
            )
            if amount <= 0 or 1 / _ALIKE < offered[slot] / amount < _ALIKE:
                results[:, slot] = row * blind / workings["pot"]
        self._tell(play, COMBO_MASKS[combos], workings, results)


def play_decisions(league: League, task: tuple[int, int]) -> Floats:
    """Give so many rows for the Q-net. The task is (number, count)."""
    (number, count), found = task, list[Floats]()
    stream, rows, counted = (SELF_PLAY, *league.stream, number), 0, 0
    for _ in _hands(league.past, lambda: _Explorer(league.learner, found), _HANDS, stream):
        rows, counted = rows + sum(map(len, found[counted:])), len(found)
        if rows >= count:
            break
    return np.concatenate(found)[:count]


def value_decisions(league: League, task: tuple[int, int]) -> Floats:
    """Give so many rows for the correction. The task is (number, count)."""
    (number, count), found = task, list[Floats]()

    def keep(play: Play, holes: Ints, workings: Records, results: Weights) -> None:
        rows = np.empty((len(results), VALUED), dtype=np.float32)
        rows[:, :INPUTS], rows[:, VALUED_POT] = workings["inputs"], workings["pot"] / play.hand.big_blind
        rows[:, SCORES:RESULTS], rows[:, RESULTS:] = workings["scores"], results
        found.append(rows)

    stream = (ROLL_OUTS, *league.stream, number)
    rng = np.random.default_rng([*stream, 1])
    for _ in _hands((), lambda: _Pupil(league.learner, rng, keep), _SOLVED_HANDS, stream):
        if sum(map(len, found)) >= count:
            break
    return np.concatenate(found)[:count]


def gains(candidate: Bot, champion: Bot, past: Sequence[Bot], deals: int, stream: Sequence[int]) -> Weights:
    """Give the candidate's gain on each of so many fresh deals, against the same opponents as the champion."""
    played = [_hands(past, partial(SeatedBot, bot), _HANDS, (GATES, *stream)) for bot in (candidate, champion)]
    return np.array([next(played[0]) - next(played[1]) for _ in range(deals)])


def solver_gains(candidate: Bot, champion: Bot, past: Sequence[Bot], deals: int, stream: Sequence[int]) -> Weights:
    """Give what the solver says that the best-scoring action gains from the correction, in each of some fresh spots.

    Play cannot judge the correction, which counts only while the bot knows nothing of its opponents or is losing.
    """
    found, judged, rng = list[float](), SeatedBot(candidate), np.random.default_rng([GATES, *stream, 1])

    def compare(play: Play, holes: Ints, workings: Records, results: Weights) -> None:
        scores = judged.consider(play, holes)["scores"], workings["scores"]
        best = (np.where(np.isnan(results), -np.inf, each).argmax(axis=1) for each in scores)
        ours, theirs = (results[np.arange(len(results)), each] for each in best)
        found.append(float(np.mean(ours - theirs) * workings["pot"][0] / play.hand.big_blind))

    pupil = _Pupil(candidate.only(set(candidate.layers) - {"correction"}), rng, compare)
    for _ in _hands((), lambda: pupil, _SOLVED_HANDS, (GATES, *stream)):
        if len(found) >= max(_SOLVES_A_DEAL * deals, 2):
            break
    return np.array(found)


def _hands(past: Sequence[Bot], learner: Callable[[], Chair], hands: int, stream: Sequence[int]) -> Iterator[float]:
    """Yield the learner's result for each deal, at one table after another. It is scaled to two hands."""
    rng, tables = np.random.default_rng(stream), 0
    while True:
        seats = int(rng.choice([3, 4, 5, 6, 6, 6, 7, 8, 9])) if rng.random() < _CROWDED else 2
        chairs = [learner(), *(_opponent(past, seats, rng) for _ in range(seats - 1))]
        sitting, tables = Sitting("holdem", [chairs] * seats, int(rng.choice(_DEPTHS)) * BIG_BLIND), tables + 1
        deals = deal("holdem", seats, hands // seats, *stream, 0, tables)
        for index in range(len(deals.seeds)):
            yield 2 * sum(sitting.play_hand(deals, index, hero).result for hero in range(seats)) / seats


def _opponent(past: Sequence[Bot], seats: int, rng: np.random.Generator) -> Chair:
    roll = rng.random()
    if roll < _ITSELF and past and seats == 2:
        return SeatedBot(past[int(rng.integers(len(past)))])
    if roll < _ITSELF + _CLONES:
        clones = [each.clone for each in regulars().values() if not each.held_out]
        return clones[int(rng.integers(len(clones)))]
    often = np.array([0.3 if name in BASELINES else 1.0 for name in POOL])
    strategy = styled(POOL[rng.choice(list(POOL), p=often / often.sum())])
    strategy.style[:] *= rng.lognormal(0, 0.15, len(strategy.style))  # This variant is met only once.
    return Styled(shipped_bots()["holdem"].tables, strategy)
