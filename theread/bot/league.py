"""`bot learn`: settle the rules, train the Q-net in league rounds, then the correction. Each is kept as it ends."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from theread.bot.experience import League
from theread.bot.holdem import self_play as holdem
from theread.bot.match import win_rate
from theread.bot.plo5 import self_play as plo5
from theread.bot.plo5.tuning import tune
from theread.bot.settings import LAYERS, Q_WEIGHT, STARTS, TUNED_KINDS, Params, read_params, sizes_of, with_dials
from theread.bot.training import train_correction, train_q_net
from theread.bot.training_data import PLAYED_COLUMNS, ROLLED_COLUMNS, Run, read_shards, write_shard
from theread.bot.versions import Bot, load_bot, save_bot, write_whole
from theread.engine.arrays import Floats, Weights
from theread.progress import Progress

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # It works as `map`, here or elsewhere.
Round = dict[str, Any]
Task = Callable[[League, tuple[int, int]], Floats]
Gate = Callable[[Bot, Bot, Sequence[Bot], int, Sequence[int]], Weights]


class Method(NamedTuple):
    """This is how one game's training data is made and its candidates are judged."""

    play: Task
    played_a_task: int
    value: Task
    valued_a_task: int
    correction_epochs: int
    gate: Gate
    correction_gate: Gate


METHODS = {
    "holdem": Method(
        holdem.play_decisions, 20_000, holdem.value_decisions, 10_000, 20, holdem.gains, holdem.solver_gains
    ),
    "short-plo5": Method(plo5.play_decisions, 100_000, plo5.value_decisions, 5_000, 4, plo5.gains, plo5.gains),
}
_ROUNDS_REMEMBERED = 3  # A Q-net is trained on so many rounds of self-play.


@dataclass(frozen=True)
class Course:
    folder: Path
    game: str
    seed: int
    mapper: Mapper
    progress: Progress

    def place(self, number: int) -> Path:
        return self.folder / self.game / f"round-{number}"


def learn(course: Course, params: Params) -> list[Round]:
    """Leave the champion in the folder, and return what each round did. A finished round is not played again."""
    game, plan = course.game, params["learning"][course.game]
    _hold_to_plan(course, {"seed": course.seed, "samples": params["samples"], "sizes": sizes_of(params, game), **plan})
    run = Run(course.folder, game, plan | {"seed": course.seed, "samples": params["samples"]})
    untuned = with_dials(params, np.tile(STARTS, (len(TUNED_KINDS), 1))) if game == "short-plo5" else params
    champion, versions, rounds = Bot(game, untuned).only(["rules"]), list[Bot](), []
    for number in range(plan["rounds"] + 2):
        place, gate = course.place(number), METHODS[game].gate
        if not (place / "round.json").exists():
            if number == 0:
                candidate, facts = _first_round(course, plan, champion), Round()
            elif number <= plan["rounds"]:
                candidate, facts = _q_round(course, number, plan, versions)
            else:
                candidate, facts = _correction_round(course, number, plan, champion, versions)
                gate = METHODS[game].correction_gate
            gain = win_rate(gate(candidate, champion, versions[:1], plan["gate_deals"], (course.seed, number)), 400.0)
            facts = {"round": number, **facts, **gain, "promoted": gain["low"] > 0}
            save_bot(candidate, place)
            run.log(number, facts)
            write_whole(place / "round.json", json.dumps(facts).encode())
        versions.append(load_bot(game, place))
        rounds.append(json.loads((place / "round.json").read_bytes()))
        champion = versions[-1] if rounds[-1]["promoted"] else champion
        _crown(champion, course.folder)
    run.finish()
    return rounds


def _hold_to_plan(course: Course, plan: Params) -> None:
    path = course.folder / course.game / "plan.json"
    if not path.exists():
        write_whole(path, json.dumps(plan).encode())
    begun = json.loads(path.read_bytes())
    if changed := [name for name in plan if plan[name] != begun.get(name)]:
        said = ", ".join(f"{name} {begun.get(name)}" for name in changed)
        raise ValueError(f"the run in {course.folder} was begun with {said}; go on with that, or use a new folder")


def _tuned(course: Course, bot: Bot, dials: slice, rounds: int, past: Sequence[Bot], number: int) -> Bot:
    others = [version.strategy() for version in past]
    return tune(bot, dials, rounds, others, (course.seed, number), lambda done: course.progress("Tuning", done, rounds))


def _first_round(course: Course, plan: Params, untuned: Bot) -> Bot:
    """Hold'em's rules have nothing to tune, so it starts by adding the mixing."""
    if course.game == "holdem":
        return untuned.only(["rules", "mixing"])
    return _tuned(course, untuned, slice(Q_WEIGHT), plan["tuning_rounds"], [], 0)


def _q_round(course: Course, number: int, plan: Params, versions: Sequence[Bot]) -> tuple[Bot, Round]:
    """The latest candidate plays, promoted or not, so that learning goes on from where it was."""
    learner = versions[-1].only(["rules", "q-net", "mixing"])
    method = METHODS[course.game]
    task = partial(method.play, League(learner, versions, (course.seed, number)))
    _gather(course, number, "Self-play", task, plan["decisions"], method.played_a_task, PLAYED_COLUMNS)
    recent = range(max(number - _ROUNDS_REMEMBERED, 0) + 1, number + 1)
    data = read_shards([path for each in recent for path in _shards(course, each)], PLAYED_COLUMNS)
    layer, figures = train_q_net(data, learner.trained.get("q-net"), plan["epochs"], course.seed + number)
    return replace(learner, trained={"q-net": layer}), {"decisions": plan["decisions"], **figures}


def _correction_round(
    course: Course, number: int, plan: Params, champion: Bot, versions: Sequence[Bot]
) -> tuple[Bot, Round]:
    base = champion if "q-net" in champion.trained else versions[-1]
    method = METHODS[course.game]
    task = partial(method.value, League(base, versions, (course.seed, number)))
    _gather(course, number, "Valuing actions", task, plan["rolled_decisions"], method.valued_a_task, ROLLED_COLUMNS)
    data = read_shards(_shards(course, number), ROLLED_COLUMNS)
    layer, figures = train_correction(data, method.correction_epochs, course.seed)
    whole = replace(base, trained={**base.trained, "correction": layer}).only(LAYERS)
    if course.game == "short-plo5":
        whole = _tuned(course, whole, slice(Q_WEIGHT, None), plan["blending_rounds"], versions[:1], number)
    return whole, {"rolled_decisions": plan["rolled_decisions"], **figures}


def _shards(course: Course, number: int) -> list[Path]:
    return sorted(course.place(number).glob("*.parquet"))


def _gather(
    course: Course, number: int, stage: str, task: Callable[[Any], Any], total: int, each: int, widths: dict[str, int]
) -> None:
    tasks = {
        course.place(number) / f"{index:05}.parquet": (index, min(each, total - start))
        for index, start in enumerate(range(0, total, each))
    }
    missing = [path for path in tasks if not path.exists()]
    made = zip(missing, course.mapper(task, [tasks[path] for path in missing]), strict=True)
    for done, (path, rows) in enumerate(made, len(tasks) - len(missing) + 1):
        write_shard(path, rows, widths)
        course.progress(f"{stage}, round {number}", done, len(tasks))


def _crown(champion: Bot, folder: Path) -> None:
    """The folder's settings also serve the other game, so only this game's dials change."""
    params = read_params(folder) | {champion.game: champion.params[champion.game]}
    save_bot(replace(champion, params=params), folder)
