"""The rest of a hand played under the learned model, many times, after each of the actor's options.

Four things cut the noise. All options meet the same cards and random numbers. Run-outs are stratified (see `deals`).
A trial carries many opposing hands down one line of betting, weighted by Bayes' rule, and counts a fold that ends the
hand by its chance instead of drawing it. And lines that build a large pot are drawn more often, and weighted less.
"""

from functools import lru_cache

import numpy as np

from theread.equity.combos import CLASS_OF, Ints, Weights
from theread.equity.jit import inlined, kernel
from theread.ranges.learned.actions import CALL, CLASSES, FOLD
from theread.ranges.learned.boards import Floats
from theread.ranges.learned.forward import Parts, class_chances, later_basis, parts_of
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import encode_rows, numbers
from theread.train.betting import LIVE, MATCHED, SHARED, STREET, act, describe, next_actor, starting_state, winnings
from theread.train.deals import sample_deals
from theread.train.situation import Situation
from theread.train.sizes import STRONG_PLAYER

DEALS_EACH = 32  # opposing hands in a trial
_LONGEST = 120  # decisions after the first; a line that long is shown down as it stands
_TURNS = 2  # random numbers for each seat on each street
_parts = lru_cache(maxsize=2)(parts_of)


def play_on(situation: Situation, model: LearnedModel, amounts: list[float], trials: int) -> Weights:
    """[amount, trial]: the result from now of adding each amount to the pot. Neighbouring trials are alike."""
    spot, rng = situation.spot, np.random.default_rng(situation.seed)
    boards, combos, ranks = sample_deals(situation, trials, DEALS_EACH, rng)
    players = [STRONG_PLAYER if seat == spot.seat else player for seat, player in enumerate(situation.players)]
    styles, tilts = zip(*(model.fit.habits(p.pool, None if p.anonymous else p.id) for p in players), strict=True)
    past = [*(numbers(d.spot, d.action, d.amount) for d in situation.line), numbers(spot)]
    rows = np.zeros((len(past) + _LONGEST, len(past[0])))
    rows[: len(past)] = past
    rolls = rng.random((trials, 4, spot.players, _TURNS))
    return _play(
        _parts(model.fit.network), np.array(styles, dtype=np.int64), np.array(tilts, dtype=np.float32),
        starting_state(situation), rows, spot.seat, np.array(amounts, dtype=np.float64), boards, combos, ranks, rolls,
    )  # fmt: skip


@kernel
def _basis(parts: Parts, board: Ints, combos: Ints) -> Floats:
    if board[0] >= 0:
        return later_basis(parts, board, combos)
    basis = np.empty((len(parts.preflop_basis), len(combos)), dtype=np.float32)
    for term in range(len(basis)):
        for deal in range(len(combos)):
            basis[term, deal] = parts.preflop_basis[term, CLASS_OF[combos[deal]]]
    return basis


@inlined
def _draw(odds: Weights, amounts: Weights, pot: float, roll: float) -> tuple[int, float]:
    """A class, and the chance that it had. Odds lean by the fourth root of the pot: any more adds noise."""
    total = 0.0
    for action in range(CLASSES):
        odds[action] *= np.sqrt(np.sqrt(pot + max(2 * amounts[action] - amounts[CALL], 0.0)))
        total += odds[action]
    left, drawn = roll * total, CALL
    for action in range(CLASSES):
        if odds[action] > 0 and left >= 0:
            left, drawn = left - odds[action], action
    return drawn, odds[drawn] / total


@kernel
def _play(
    parts: Parts, styles: Ints, tilts: Floats, start: Weights, rows: Weights, hero: int, options: Weights,
    boards: Ints, combos: Ints, ranks: Ints, rolls: Weights,
) -> Weights:  # fmt: skip
    trials, players, deals = combos.shape
    results, odds, legal = np.zeros((len(options), trials)), np.zeros(CLASSES), np.zeros(CLASSES, dtype=np.bool_)
    first, last = np.zeros(1, dtype=np.int64), np.zeros(1, dtype=np.int64)
    unset = np.zeros((0, 0), dtype=np.float32)
    for trial in range(trials):
        bases = [unset] * (4 * players)
        for option in range(len(options)):
            state, turns, value, seat = start.copy(), np.zeros((4, players), dtype=np.int64), 0.0, hero
            weights, mass = np.full(deals, 1 / deals), 1.0  # the deals' shares, and the weight of this line
            last[0] = len(rows) - _LONGEST - 1
            rows[last[0], 16] = 1
            act(state, players, hero, options[option], rows[last[0]])
            for _ in range(_LONGEST):
                seat = next_actor(state, players, seat)
                if seat < 0:
                    break
                last[0] += 1
                row, street = rows[last[0]], int(state[SHARED, STREET])
                pot = describe(state, players, seat, boards[trial], row)
                inputs, situations, seen, amounts = encode_rows(rows, first, last)[:4]
                if not len(bases[4 * seat + street]):
                    held = 1 if seat == hero else deals
                    bases[4 * seat + street] = _basis(parts, seen[0], combos[trial, seat, :held])
                for action in range(CLASSES):
                    legal[action] = amounts[0, action] >= 0
                tower = parts.later_spot if street else parts.preflop_spot
                style = parts.styles[styles[seat]]
                chances = class_chances(
                    tower, inputs[0], style, tilts[seat, situations[0]], bases[4 * seat + street], legal
                )
                for action in range(CLASSES):
                    odds[action] = 0.0
                    for deal in range(deals if legal[action] else 0):
                        odds[action] += weights[deal] * chances[action, deal * (seat != hero)]
                spent = state[MATCHED, hero] - start[MATCHED, hero]
                if seat == hero or state[LIVE].sum() == 2:
                    value += mass * odds[FOLD] * (pot * (seat != hero) - spent)
                    odds[FOLD] = 0.0
                drawn, chance = _draw(odds, amounts[0], pot, rolls[trial, street, seat, turns[street, seat] % _TURNS])
                turns[street, seat] += 1
                total = 0.0
                for deal in range(deals):
                    weights[deal] *= chances[drawn, deal * (seat != hero)]
                    total += weights[deal]
                for deal in range(deals):
                    weights[deal] /= total
                mass *= total / chance
                amount = -1.0 if drawn == FOLD else amounts[0, drawn]
                act(state, players, seat, amount, row)
            spent = state[MATCHED, hero] - start[MATCHED, hero]
            results[option, trial] = value + mass * (winnings(state, players, hero, ranks[trial], weights) - spent)
    return results
