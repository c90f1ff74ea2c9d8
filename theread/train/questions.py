"""A question is a spot that is dealt, drawn from the user's own hands or brought back by a drill, and then graded."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Engine

from theread.engine.combos import combo_index
from theread.grading.aim import Aim
from theread.grading.answers import (
    Answer,
    decode_player,
    decode_standing,
    encode_advice,
    encode_player,
    encode_standing,
)
from theread.grading.preflop import baseline_ranges
from theread.grading.rake import rake_against
from theread.grading.situation import NoValueError, Situation, situation_at
from theread.grading.strategy import RangeStrategy, range_strategy
from theread.grading.values import Graded, action_values, graded
from theread.grading.words import advice, blinds, judged, label, verb
from theread.poker import cards, view
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.poker.unfinished import Choice, cut
from theread.poker.view import Spot
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import FOLD
from theread.ranges.model import STRONG_PLAYER, Player, learnable, players_of
from theread.solver.tree import NO_RAKE, Rake
from theread.store.events import decode_hand, encode_hand, spot_key
from theread.tournaments.standing import Standing
from theread.train.dealing import NoSpotError, deal_spot, streets_of
from theread.train.opponents import UNKNOWN_PLAYER
from theread.train.short_stacks import STAGES, deal_short

if TYPE_CHECKING:
    from theread.leaks.habits import Habit

_GAPS = (4, 20)  # A spot returns so many answers after a miss, and once more after it is then got right.
_PLAIN_FOLD = 0.97  # A preflop fold that a strong player makes this surely is not worth asking.
_RECENT = 200  # A drill looks at no more misses or answers than this.
_LIKE_A_MISS, _PRICE_BAND = 0.7, 0.05  # This share of a drill's spots is priced within this band of a miss.
_OF_A_HABIT, _MOST_HABITS = 0.6, 5  # With no aim, this share of the spots is of one of the costliest habits.


@dataclass(frozen=True, slots=True)
class Plan:
    aim: Aim = Aim()  # noqa: RUF009 (it is frozen)
    opponent: Player = UNKNOWN_PLAYER  # Dealt spots are played against this player.
    own: Sequence[tuple[Hand, int]] | None = None  # Given these hands and the user's seats, no spot is dealt.
    drill: bool = False
    habits: Sequence["Habit"] = ()  # They are the player's own, the costliest first, and count only with no aim.
    short: str = ""  # Given a stage of `short_stacks`, its spots are dealt, and the opponent does not count.
    standing_of: Callable[[Hand], Standing | None] | None = None  # This says what the user's own hands were played for.


class Offer(NamedTuple):
    label: str
    choice: Choice
    amount: float | None = None  # A bet or raise adds so many big blinds.
    size: str = ""  # This is a bet's share of the pot, such as "75%".


@dataclass(frozen=True, slots=True)
class Question:
    hand: Hand  # It waits for the user's decision, with no other cards and no result.
    players: tuple[Player, ...]
    origin: tuple[str, int, str] | None = None  # a stored hand's id, the decision's index and what was really done
    repeat: int = 0  # It was answered so many times before.
    habit: str = ""  # This is the title of the habit that it was chosen for.
    standing: Standing | None = None

    @property
    def short(self) -> bool:
        """Say whether it is a short-stacked spot that was dealt."""
        return bool(self.hand.tournament) and not self.origin

    @property
    def key(self) -> str:
        """The key is the same each time that the question is asked."""
        return spot_key(encode_hand(self.hand), map(encode_player, self.players), self.origin)

    @property
    def id(self) -> str:
        return f"{self.key} {self.repeat}"

    def situation(self, model: LearnedModel, rake: Rake = NO_RAKE) -> Situation:
        found = situation_at(self.hand, None, model, rake, self.players, standing=self.standing)
        return found.with_ranges(baseline_ranges(found)) if self.short else found

    def rake(self, db: Engine) -> Rake:
        return rake_against(db, next((player for player in self.players if player != STRONG_PLAYER), STRONG_PLAYER))


def next_question(model: LearnedModel, plan: Plan, history: Sequence[Answer]) -> Question:
    """Find the next question, or raise NoSpotError.

    It is the same until another answer is given, so a reload neither loses a spot nor dodges it.
    """
    latest = (history[-1].spot_id, history[-1].graded.choice) if history else history
    rng = Random(ascii((len(history), latest, plan.aim, plan.opponent, plan.drill)))
    keys = [answer.spot_id.partition(" ")[0] for answer in history]

    def fresh(aim: Aim) -> Question:
        if plan.own is not None:
            return _from_own_hands(rng, model, replace(plan, aim=aim), set(keys))
        if plan.short:
            hand, standing = deal_short(rng, plan.short, aim)
            question = Question(hand, (STRONG_PLAYER,) * len(hand.seats), standing=standing)
        else:
            question = Question(*deal_spot(rng, model, aim, plan.opponent))
        return replace(question, repeat=keys.count(question.key))

    if plan.drill and history and not history[-1].shown["repeat"]:  # Two repeats never run, or a backlog would be all.
        missed = due([(key, answer.graded.correct) for key, answer in zip(keys, history, strict=True)])
        for place in missed[:_RECENT]:
            again = replace(asked(history[place]), repeat=keys.count(keys[place]))
            if plan.opponent in (UNKNOWN_PLAYER, *again.players) and _of_stage(again, plan.short):
                situation = again.situation(model)
                if _fits(plan.aim, situation.spot, situation.hole):
                    return again
    with suppress(NoSpotError):
        habits = () if plan.short else plan.habits[:_MOST_HABITS]
        if plan.aim == Aim() and habits and rng.random() < _OF_A_HABIT:
            habit = rng.choices(habits, [max(each.cost, 1e-9) * (1 + each.established) for each in habits])[0]
            return replace(fresh(habit.aim), habit=habit.title)
        if plan.drill and (like := like_a_miss(rng, [answer.graded for answer in history], plan.aim)) != plan.aim:
            return fresh(like)
    return fresh(plan.aim)


def offers(model: LearnedModel, question: Question, rake: Rake = NO_RAKE) -> list[Offer]:
    """List the answers that can be given. The sizes are the grader's, smallest first, and alike for any cards."""
    situation = question.situation(model, rake)
    spot = situation.spot
    options = action_values(situation, model).options if spot.can_raise else ()
    bets = verb(spot, "raise") == "Bet"
    return [
        *[Offer("Fold", "fold")] * (spot.to_call > 0),
        Offer(verb(spot, "call") + f" {blinds(spot.to_call)}" * (spot.to_call > 0), "call"),
        *(
            Offer(label(spot, each), "raise", each.amount, f"{each.amount / spot.pot:.0%}" * bets)
            for each in options
            if each.kind == "raise"
        ),
    ]


def strategy_after(
    model: LearnedModel, question: Question, choice: Choice, rake: Rake = NO_RAKE
) -> RangeStrategy | None:
    """Give the whole range's play, with the same actions as the values that this choice was shown."""
    situation = question.situation(model, rake)
    return range_strategy(situation, _used(situation.spot, choice))


def grade_answer(
    model: LearnedModel, question: Question, choice: Choice, rake: Rake = NO_RAKE, at: str = "",
    amount: float | None = None,
) -> Answer:  # fmt: skip
    """Grade a choice, to be shown and recorded. ``at`` is the time of a simulated answer; a person's is now.

    ``amount`` is that of an Offer. A raise without one is taken at the size that loses least.
    """
    situation = question.situation(model, rake)
    spot, (equity, stderr) = situation.spot, situation.equity()
    values = action_values(situation, model, _used(spot, choice))
    chosen = values.of_kind(choice)
    if amount is not None:
        chosen = min((each for each in values.options if each.kind == choice), key=lambda x: abs(x.amount - amount))
    values = replace(values, chosen=chosen)
    shown = {
        "hand": json.loads(encode_hand(question.hand)),
        "players": [encode_player(player) for player in question.players],
        "origin": question.origin,
        "repeat": question.repeat,
        "model": model.name,
        "equity_stderr": stderr,
        "chosen": label(spot, chosen),
        "verdict": judged(spot, chosen, values.grade(chosen)),
        **encode_advice(advice(situation, values)),
    }
    if heroes := [seat for seat, player in enumerate(question.players) if player.hero]:
        shown["heroes"] = heroes  # They are kept apart from the players, which are part of the spot's key.
    if question.habit:
        shown["habit"] = question.habit
    if question.standing:
        shown["standing"] = encode_standing(question.standing)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")
    return Answer(question.id, at or now, bool(at), graded(situation, values, chosen)._replace(equity=equity), shown)


def asked(answer: Answer) -> Question:
    shown = answer.shown
    origin: Any = shown["origin"] and tuple(shown["origin"])
    hand, heroes = decode_hand(json.dumps(shown["hand"])), shown.get("heroes", ())
    players = tuple(
        replace(decode_player(each), hero=seat in heroes, day=hand.played_at[:10])
        for seat, each in enumerate(shown["players"])
    )
    standing = decode_standing(shown["standing"]) if "standing" in shown else None
    return Question(hand, players, origin, shown["repeat"], shown.get("habit", ""), standing)


def due(history: Sequence[tuple[str, bool]]) -> list[int]:
    """List the places of the answers to ask again, oldest first, given each one's spot and whether it was correct."""
    waiting: dict[str, tuple[int, int]] = {}  # a spot's latest place, and the times that it has been right since a miss
    for place, (spot, correct) in enumerate(history):
        _, right = waiting.pop(spot, (0, len(_GAPS)))
        if (right := right + 1 if correct else 0) < len(_GAPS):
            waiting[spot] = place, right
    return [place for place, right in waiting.values() if len(history) - place > _GAPS[right]]


def like_a_miss(rng: Random, history: Sequence[Graded], aim: Aim) -> Aim:
    """Most of the time, narrow the aim to the street, line and price of a recent miss."""
    misses = [past for past in history[-_RECENT:] if not past.correct and past.street in streets_of(aim)]
    if not misses or aim.facing_bet is not None or aim.price or aim.line or rng.random() > _LIKE_A_MISS:
        return aim
    miss = rng.choice(misses)
    band = (miss.required_equity - _PRICE_BAND, miss.required_equity + _PRICE_BAND) if miss.facing_bet else None
    return replace(aim, street=miss.street, facing_bet=miss.facing_bet, price=band, line=miss.line)


def _used(spot: Spot, choice: Choice) -> float | None:
    """A call is asked for, because before the flop the baseline has none where it would never limp or call cold."""
    return spot.to_call if choice == "call" else None


def _of_stage(question: Question, stage: str) -> bool:
    if stage in STAGES:
        return question.short and question.hand.tournament == STAGES[stage].name
    return question.short == bool(stage)


def _fits(aim: Aim, spot: Spot, hole: tuple[int, int]) -> bool:
    return spot.street in streets_of(aim) and aim.admits(spot, hole)


def _from_own_hands(rng: Random, model: LearnedModel, plan: Plan, answered: set[str]) -> Question:
    """Draw any decision that is not yet asked, but for preflop folds that were made and need no thought."""
    own = plan.own or ()
    for hand, seat in rng.sample(own, len(own)):
        if not learnable(hand) or len(hole := cards.known(hand.seats[seat].cards)) != 2:
            continue
        decisions, players = view.decisions(hand), players_of(hand)
        for index, decision in rng.sample(list(enumerate(decisions)), len(decisions)):
            spot = decision.spot
            if spot.seat != seat or not spot.live or not _fits(plan.aim, spot, (hole[0], hole[1])):
                continue
            if plan.opponent != UNKNOWN_PLAYER and all(players[i].id != plan.opponent.id for i in spot.opponents):
                continue
            if not spot.street:
                folds = model.policy(decisions[:index], spot, STRONG_PLAYER).probabilities[combo_index(*hole), FOLD]
                plain = folds > _PLAIN_FOLD and decision.action == "fold"
                if plain or (len(streets_of(plan.aim)) > 1 and rng.random() < 0.7):
                    continue
            question = Question(cut(hand, decision.step, seat), players, (hand_id(hand), index, decision.action))
            try:
                if question.key not in answered and question.situation(model).spot.seat == seat:
                    return replace(question, standing=plan.standing_of(hand) if plan.standing_of else None)
            except NoValueError:
                continue
    raise NoSpotError(f"Your hands hold no new decision for: {plan.aim}. Loosen the choice, or have spots dealt.")
