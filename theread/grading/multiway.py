"""The values of a decision after the flop among three or more players. No solver covers these, so they are estimates.

The hand is played on many times after each action: for the baseline by strong players as the shipped weights have them,
and for the second view by the opponents as fitted, which counts as far as they are trusted. Where the modelled
players fold so often that any two cards could bet, the baseline takes that profit away.
"""

from dataclasses import replace

import numpy as np

from theread.engine.arrays import Weights
from theread.engine.betting import FOLDS
from theread.engine.combos import COMBO_MASKS, combo_index
from theread.grading.opponents import SHIPPED, evidence_on, is_known, strong_play, strong_ranges
from theread.grading.options import Evidence, Values, values_of
from theread.grading.playouts import play_on
from theread.grading.situation import Situation, after_action
from theread.intervals import margin
from theread.poker.view import spot_at
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import CALL, FOLD, SMALLEST
from theread.ranges.model import STRONG_PLAYER

_TRIALS = (120, 1000)  # quick, and in full
_BETS, _RAISE, _COMMITTED, _ALIKE = (0.33, 0.7), 0.6, 0.7, 1.3
# The modelled players never adjust, so a value may be off by this share of the pot and of what the action risks.
_OF_THE_POT, _OF_THE_AMOUNT = 0.02, 0.1


def multiway_values(situation: Situation, model: LearnedModel, full: bool, used: float | None) -> Values:
    spot, strong = situation.spot, (STRONG_PLAYER,) * len(situation.players)
    proper = replace(situation, players=strong, ranges=strong_ranges(situation))
    amounts = _amounts(situation, used)
    results = play_on(proper, SHIPPED, amounts, _TRIALS[full])
    equity = proper.equity(trials=1000)[0]
    pot, costs = _at_stake(situation, amounts)
    free = [_free_money(proper, amount, pot, cost) for amount, cost in zip(amounts, costs, strict=True)]
    values = against = results.mean(axis=1) - (1 - equity) * np.array(free)
    evidence = evidence_on(situation, model) if is_known(situation, model) else Evidence()
    if trust := 1.0 if situation.given else evidence.trust:
        against = (1 - trust) * values + trust * play_on(situation, model, amounts, _TRIALS[full]).mean(axis=1)
    # The modelled actor may play on badly, but the real one can always give up what is in.
    values, against = np.maximum([values, against], np.negative(costs))
    # All the actions meet the same cards, so much of their noise is shared, and only the rest can change their order.
    noise = _stderrs(results - results.mean(axis=0) * (not spot.to_call))
    errors = np.hypot(margin(1) * noise, _OF_THE_POT * spot.pot + _OF_THE_AMOUNT * (np.array(amounts) - spot.to_call))
    usual = strong_play(situation)[combo_index(*situation.hole)]
    shares = [usual[CALL]] + [usual[SMALLEST:].sum() / max(len(amounts) - 1, 1)] * (len(amounts) - 1)
    rows = [[FOLDS, 0, 0, usual[FOLD], 0]] * (spot.to_call > 0)
    rows += np.column_stack([amounts, values, against, shares, errors]).tolist()
    taken = None if used is None else int(np.argmin([abs(row[0] - used) for row in rows]))
    return values_of(spot, "multiway", rows, taken, equity, evidence)


def _amounts(situation: Situation, used: float | None) -> list[float]:
    spot, most = situation.spot, situation.spot.effective_stack
    shares = ((_RAISE,) if spot.to_call else _BETS) if spot.can_raise else ()
    least = (situation.table.raise_range(spot.seat) or (0, 0))[0] / situation.big_blind - spot.bet
    sized = [max(spot.to_call + share * (spot.pot + spot.to_call), least) for share in shares]
    sizes = {most if amount >= _COMMITTED * most else amount for amount in sized}
    if used is not None and used > spot.to_call:
        sizes = {used, *(size for size in sizes if not 1 / _ALIKE < size / used < _ALIKE)}
    return sorted({spot.to_call, *sizes})


def _at_stake(situation: Situation, amounts: list[float]) -> tuple[float, list[float]]:
    """Give what it is worth to win the pot as it stands, and what it costs to lose each amount."""
    spot, payoff = situation.spot, situation.payoff
    if not payoff:
        return spot.pot, amounts
    start = payoff.given_up(spot.seat, spot.live)
    costs = [start - payoff.after(spot.seat, amount, spot.live).min() for amount in amounts]
    return float(payoff.after(spot.seat, 0, [spot.seat])[0]) - start, costs


def _free_money(situation: Situation, amount: float, pot: float, cost: float) -> float:
    """Give what a bet would win at once with no hand at all, if that is a profit. Proper play leaves none."""
    if amount <= situation.spot.to_call:
        return 0.0
    table, decision = after_action(situation.table, situation.spot, amount, situation.big_blind)
    line, folds, free = [*situation.line, decision], 1.0, COMBO_MASKS & situation.gone == 0
    while (seat := table.actor) is not None:
        spot, weights = spot_at(table, seat, situation.names[seat], situation.big_blind), situation.ranges[seat] * free
        play = SHIPPED.policy(line, spot, STRONG_PLAYER, situation.players).probabilities
        folds *= float((weights * play[:, FOLD]).sum() / weights.sum())
        table, decision = after_action(table, spot, FOLDS, situation.big_blind)
        line.append(decision)
    return max(folds * pot - (1 - folds) * cost, 0.0) * (table.live == 1)


def _stderrs(results: Weights) -> Weights:
    """Use the differences between neighbours, as suits a stratified sample with one trial to a stratum."""
    trials = results.shape[1]
    return np.asarray(np.sqrt((np.diff(results) ** 2).sum(axis=1) / (2 * trials * (trials - 1))))
