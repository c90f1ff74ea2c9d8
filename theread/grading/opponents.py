"""How far the opponents are held to the play that a fit has learned of them, and what that play is.

This is the data-biased response of Johanson and Bowling (2009). At each of their decisions they follow the model with a
probability that grows with the evidence on that kind of spot, and are otherwise free to play as well as they can.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from theread.engine.arrays import Floats, Ints, Weights
from theread.grading.options import Evidence
from theread.grading.situation import Situation, after_action
from theread.poker.table import Table
from theread.poker.view import Decision, Spot, spot_at
from theread.ranges.bayes import Ranges, latest_ranges
from theread.ranges.learned.model import LearnedModel, bet_class
from theread.ranges.learned.spots import CALL, FOLD, SMALLEST, encode, encode_next
from theread.ranges.model import STRONG_PLAYER, Player

# Each pair is the most trust that the evidence can bring, and the number of decisions that bring half of it.
_POOL, _OWN = (0.6, 300), (0.85, 60)
_COMMON_SIZE = 0.1  # The replies to a size are known in full if it is this share of the bets made in the spot.
SHIPPED = LearnedModel()  # The baseline reads ranges with the shipped weights, whatever has been fitted.


@lru_cache(maxsize=1024)
def _evidence(model: LearnedModel, player: Player) -> Weights:
    """Give the fields of an Evidence, as [field, situation]."""
    own, pool = model.evidence(player)
    from_pool = _POOL[0] * pool / (pool + _POOL[1])
    return np.array([from_pool + (_OWN[0] - from_pool) * own / (own + _OWN[1]), own, pool])


def is_known(situation: Situation, model: LearnedModel) -> bool:
    """Say whether there is a second view at all."""
    return situation.given or any(_evidence(model, situation.players[seat])[0].any() for seat in situation.spot.live)


def range_trust(situation: Situation, model: LearnedModel) -> Weights:
    """Give, by seat, the mean trust at the decisions that it has made."""
    if situation.given or not situation.line:
        return np.full(len(situation.players), float(situation.given))
    seats = np.array([made.spot.seat for made in situation.line])
    kinds = encode(situation.line).situations
    trusts = [_evidence(model, situation.players[seat])[0, kind] for seat, kind in zip(seats, kinds, strict=True)]
    count = len(situation.players)
    return np.asarray(np.bincount(seats, trusts, count) / np.maximum(np.bincount(seats, minlength=count), 1))


def evidence_on(situation: Situation, model: LearnedModel, replies: Sequence[tuple[int, int]] = ()) -> Evidence:
    """Sum up the evidence on the opponents' decisions so far, and on these later ones, by seat and situation."""
    kinds = encode(situation.line).situations.tolist() if situation.line else []
    made = [(each.spot.seat, kind) for each, kind in zip(situation.line, kinds, strict=True)]
    spots = {(situation.players[seat], kind) for seat, kind in (*made, *replies) if seat in situation.spot.live}
    if not spots:
        return Evidence()
    found = {(player, kind): _evidence(model, player)[:, kind] for player, kind in spots}
    pools = {(player.pool, kind): figures[2] for (player, kind), figures in found.items()}
    trusts, own = sorted(figures[0] for figures in found.values()), sum(figures[1] for figures in found.values())
    return Evidence(float(np.mean(trusts)), int(own), int(sum(pools.values())))


def mixed(proper: Weights, read: Weights, trust: float) -> Weights:
    return np.asarray((1 - trust) * proper / proper.sum() + trust * read / read.sum())


def strong_ranges(situation: Situation, decisions: int | None = None) -> Ranges:
    """Give the ranges as the shipped weights read strong players, after so many of the decisions or else all."""
    strong = [STRONG_PLAYER] * len(situation.players)
    return latest_ranges(situation.hand, SHIPPED, situation.line[:decisions], strong)


def strong_play(situation: Situation) -> Floats:
    """Give [combo, class of action] for a strong player in the actor's place."""
    return SHIPPED.policy(situation.line, situation.spot, STRONG_PLAYER).probabilities


def usual_play(situation: Situation, amounts: Sequence[float]) -> Weights:
    """Give [action, combo]: how often a strong player takes an action like each of these."""
    classes = [_class_of(situation.spot, amount) for amount in amounts]
    return np.asarray(strong_play(situation).T[classes], dtype=np.float64)


def learned_play(
    situation: Situation, model: LearnedModel, parents: Ints, amounts: Weights, choosing: Ints, combos: Ints
) -> tuple[dict[int, Weights], Evidence]:
    """Give, for each opponent's node among those ``choosing``, the shares by [action, combo] that they are held to.

    A tree's nodes are given by their parents, which come first, and by the big blinds that their actions add. Only its
    first street is followed.
    """
    spot, blind, theirs = situation.spot, situation.big_blind, []
    states: dict[int, tuple[Table, tuple[Decision, ...], Spot]] = {0: (situation.table, situation.line, spot)}
    for node in choosing[1:].tolist():
        table, line, before = states[node] = states[parents[node]]
        table, decision = after_action(table, before, amounts[node], blind)
        if table.actor is not None:  # Rounding to chips may have ended the betting.
            states[node] = table, (*line, decision), spot_at(table, table.actor, situation.names[table.actor], blind)
            if table.actor != spot.seat and np.count_nonzero(parents == node) > 1:
                theirs.append(node)
    if not theirs:
        return {}, evidence_on(situation, model)
    _, lines, spots = zip(*(states[node] for node in theirs), strict=True)
    players = [situation.players[each.seat] for each in spots]
    found = model.policies(lines, spots, players, np.tile(combos, (len(theirs), 1)), situation.players)
    kinds, held = encode_next(lines, spots).situations.tolist(), {}
    for row, node in enumerate(theirs):
        actions = _actions_of(spots[row], amounts[parents == node], found.amounts[row])
        held[node] = _evidence(model, players[row])[0, kinds[row]] * (actions @ found.probabilities[row].T)
    first = [(spots[row].seat, kinds[row]) for row, line in enumerate(lines) if _is_first(line, situation)]
    return held, evidence_on(situation, model, first)


def cautious(situation: Situation, amounts: Weights, baseline: Weights, against: Weights) -> Weights:
    """Give the values against them, less any gain that rests on their replies to a size that is seldom bet."""
    spot = situation.spot
    made = situation.ranges[spot.seat] @ strong_play(situation)
    common = _COMMON_SIZE * made[SMALLEST:].sum()
    classes = [_class_of(spot, amount) for amount in amounts]
    known = np.array([min(made[each] / common, 1) if each >= SMALLEST and common else 1 for each in classes])
    return np.asarray(np.minimum(against, baseline + known * (against - baseline)))


def _is_first(line: Sequence[Decision], situation: Situation) -> bool:
    """Say whether the line has nothing but folds since the actor's action."""
    return all(made.action == "fold" for made in line[len(situation.line) + 1 :])


def _class_of(spot: Spot, amount: float) -> int:
    return FOLD if amount < 0 else bet_class(spot, amount) if amount > spot.to_call + 1e-6 else CALL


def _actions_of(spot: Spot, amounts: Weights, typical: Weights) -> Weights:
    """Give [action, class] with a 1 for the action that stands for each of the model's classes, if any does."""
    table = np.zeros((len(amounts), len(typical)))
    raises = np.flatnonzero(amounts > spot.to_call + 1e-6)
    table[:, FOLD], table[:, CALL] = amounts < 0, (amounts >= 0) & (amounts <= spot.to_call + 1e-6)
    if len(raises):
        apart = np.abs(np.log(amounts[raises, None] / np.maximum(typical[SMALLEST:], 1e-9)))
        table[raises[apart.argmin(axis=0)], np.arange(SMALLEST, len(typical))] = 1
    return table
