"""A question is a spot that is dealt, drawn from the user's own hands or brought back by a drill, and then graded."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from random import Random
from typing import Any

from sqlalchemy import Engine

from theread.engine.combos import combo_index
from theread.grading.aim import Aim
from theread.grading.answers import Answer, decode_player, encode_advice, encode_player
from theread.grading.rake import rake_against
from theread.grading.situation import NoValueError, Situation, situation_at
from theread.grading.values import Graded, action_values, graded
from theread.grading.words import advice, judged, label
from theread.poker import cards, view
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.poker.unfinished import Choice, cut
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import FOLD
from theread.ranges.model import STRONG_PLAYER, Player, learnable, players_of
from theread.solver.tree import NO_RAKE, Rake
from theread.store.events import decode_hand, encode_hand, spot_key
from theread.train.dealing import NoSpotError, deal_spot
from theread.train.opponents import UNKNOWN_PLAYER

_GAPS = (4, 20)  # A spot returns so many answers after a miss, and once more after it is then got right.
_PLAIN_FOLD = 0.97  # A preflop fold that a strong player makes this surely is not worth asking.
_RECENT = 200  # A drill looks at no more misses or answers than this.
_LIKE_A_MISS, _PRICE_BAND = 0.7, 0.05  # This share of a drill's spots is priced within this band of a miss.


@dataclass(frozen=True, slots=True)
class Plan:
    aim: Aim = Aim()  # noqa: RUF009 (it is frozen)
    opponent: Player = UNKNOWN_PLAYER  # Dealt spots are played against this player.
    own: Sequence[tuple[Hand, int]] | None = None  # Given these hands and the user's seats, no spot is dealt.
    drill: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    hand: Hand  # It waits for the user's decision, with no other cards and no result.
    players: tuple[Player, ...]
    origin: tuple[str, int, str] | None = None  # a stored hand's id, the decision's index and what was really done
    repeat: int = 0  # It was answered so many times before.

    @property
    def key(self) -> str:
        """The key is the same each time that the question is asked."""
        return spot_key(encode_hand(self.hand), map(encode_player, self.players), self.origin)

    @property
    def id(self) -> str:
        return f"{self.key} {self.repeat}"

    def situation(self, model: LearnedModel, rake: Rake = NO_RAKE) -> Situation:
        return situation_at(self.hand, None, model, rake, self.players)

    def rake(self, db: Engine) -> Rake:
        return rake_against(db, next((player for player in self.players if player != STRONG_PLAYER), STRONG_PLAYER))


def next_question(model: LearnedModel, plan: Plan, history: Sequence[Answer]) -> Question:
    """Find the next question, or raise NoSpotError.

    It is the same until another answer is given, so a reload neither loses a spot nor dodges it.
    """
    latest = (history[-1].spot_id, history[-1].answered_at) if history else history
    rng = Random(ascii((len(history), latest, plan.aim, plan.opponent, plan.drill)))
    keys = [answer.spot_id.partition(" ")[0] for answer in history]

    def fresh(aim: Aim) -> Question:
        if plan.own is not None:
            return _from_own_hands(rng, model, replace(plan, aim=aim), set(keys))
        question = Question(*deal_spot(rng, model, aim, plan.opponent))
        return replace(question, repeat=keys.count(question.key))

    if plan.drill:
        missed = due([(key, answer.graded.correct) for key, answer in zip(keys, history, strict=True)])
        if history and not history[-1].shown["repeat"]:  # Two repeats never run, or a backlog would be all.
            for place in missed[:_RECENT]:
                again = replace(asked(history[place]), repeat=keys.count(keys[place]))
                against = plan.opponent in (UNKNOWN_PLAYER, *again.players)
                if against and plan.aim.admits(again.situation(model).spot):
                    return again
        narrowed = like_a_miss(rng, [answer.graded for answer in history], plan.aim)
        try:
            return fresh(narrowed)
        except NoSpotError:
            if narrowed is plan.aim:
                raise
    return fresh(plan.aim)


def grade_answer(model: LearnedModel, question: Question, choice: Choice, rake: Rake = NO_RAKE, at: str = "") -> Answer:
    """Grade a choice, to be shown and recorded. ``at`` is the time of a simulated answer; a person's is now."""
    situation = question.situation(model, rake)
    spot, (equity, stderr) = situation.spot, situation.equity()
    values = action_values(situation, model, spot.to_call if choice == "call" else None)
    chosen = values.of_kind(choice)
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
    return Question(hand, players, origin, shown["repeat"])


def due(history: Sequence[tuple[str, bool]]) -> list[int]:
    """List the places of the answers to ask again, oldest first, given each one's spot and whether it was correct."""
    waiting: dict[str, tuple[int, int]] = {}  # a spot's latest place, and the times that it has been right since a miss
    for place, (spot, correct) in enumerate(history):
        _, right = waiting.pop(spot, (0, len(_GAPS)))
        if (right := right + 1 if correct else 0) < len(_GAPS):
            waiting[spot] = place, right
    return [place for place, right in waiting.values() if len(history) - place > _GAPS[right]]


def like_a_miss(rng: Random, history: Sequence[Graded], aim: Aim) -> Aim:
    """Most of the time, narrow the aim to the street and price of a recent miss."""
    misses = [past for past in history[-_RECENT:] if not past.correct and aim.street in (None, past.street)]
    if not misses or aim.facing_bet is not None or aim.price or rng.random() > _LIKE_A_MISS:
        return aim
    miss = rng.choice(misses)
    band = (miss.required_equity - _PRICE_BAND, miss.required_equity + _PRICE_BAND) if miss.facing_bet else None
    return replace(aim, street=miss.street, facing_bet=miss.facing_bet, price=band)


def _from_own_hands(rng: Random, model: LearnedModel, plan: Plan, answered: set[str]) -> Question:
    """Draw any decision that is not yet asked, but for preflop folds that no one would think about."""
    own = plan.own or ()
    for hand, seat in rng.sample(own, len(own)):
        if not learnable(hand) or len(hole := cards.known(hand.seats[seat].cards)) != 2:
            continue
        decisions, players = view.decisions(hand), players_of(hand)
        for index, decision in rng.sample(list(enumerate(decisions)), len(decisions)):
            spot = decision.spot
            if spot.seat != seat or not spot.live or not plan.aim.admits(spot):
                continue
            if plan.opponent != UNKNOWN_PLAYER and all(players[i].id != plan.opponent.id for i in spot.opponents):
                continue
            if not spot.street:
                folds = model.policy(decisions[:index], spot, STRONG_PLAYER).probabilities[combo_index(*hole), FOLD]
                if folds > _PLAIN_FOLD or (plan.aim.street is None and rng.random() < 0.7):
                    continue
            question = Question(cut(hand, decision.step, seat), players, (hand_id(hand), index, decision.action))
            try:
                if question.key not in answered and question.situation(model).spot.seat == seat:
                    return question
            except NoValueError:
                continue
    raise NoSpotError(f"Your hands hold no new decision for: {plan.aim}. Loosen the choice, or have spots dealt.")
