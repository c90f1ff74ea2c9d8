"""The rest of a hand, played many times under the learned model after each of the actor's options.

Four things cut the noise. All options meet the same cards and random numbers. The run-outs are spread evenly from bad
to good. A trial carries many opposing hands down one line of betting, weighted by Bayes' rule, and counts a fold that
ends the hand by its probability instead of drawing it. And lines that build a large pot are drawn more often, and
weighted less. With prizes, every way that a line ends is written down, and they are valued together afterwards.
"""

from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from theread.engine.arrays import Floats, Ints, Record, Records, Weights
from theread.engine.betting import (
    FOLDS,
    NOBODY,
    SEATS,
    Betting,
    act,
    betting_over,
    legal_raise,
    load,
    next_pot,
    next_street,
    to_call,
)
from theread.engine.combos import CLASS_OF, COMBO_MASKS, combo_index
from theread.engine.draws import cards_left, combo_tables, draw_card, draw_combos, seeded
from theread.engine.jit import inlined, kernel, subroutine
from theread.engine.ranks import CARD_KEYS, RankTable, combo_rank, rank_table
from theread.grading.situation import NoValueError, Situation
from theread.poker.games import HOLDEM
from theread.poker.positions import PLACES
from theread.ranges.learned.fit import AS_RIVAL
from theread.ranges.learned.forward import Parts, class_probabilities, later_basis, parts_of
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.spots import (
    CALL,
    CLASSES,
    FOLD,
    VARIANTS,
    DecisionRow,
    decision_rows,
    encode_rows,
    fill_action,
    fill_spot,
    waiting,
)
from theread.ranges.model import STRONG_PLAYER
from theread.solver.payoff import FOLDED

_DEALS_EACH = 32  # A trial carries this many opposing hands.
_CANDIDATES = 8  # This many run-outs are ranked for each one that is played.
_JUDGES = 64  # A run-out is ranked against this many opposing hands.
_MISDEALS = 200  # Dealing gives up after this many collisions for each deal that is wanted.
_LONGEST = 120  # A line with this many more decisions is shown down as it stands.
_TURNS = 2  # Each seat has this many random numbers on each street.

_parts = lru_cache(maxsize=2)(parts_of)


class _Seats(NamedTuple):
    """How each seat plays."""

    places: Ints
    who: Floats  # [seat, rival]
    tilts: Floats


class _Trials(NamedTuple):
    """The unseen cards and the random numbers. The trials run from the worst run-out to the best."""

    boards: Ints  # [trial, 5]
    combos: Ints  # [trial, seat, deal]
    ranks: Ints  # [trial, seat, deal]
    rolls: Weights  # [trial, street, seat, turn]


class _Ending(Record):
    option: int
    trial: int
    weight: float
    spent: Annotated[Weights, "f8", SEATS]  # big blinds from now
    ranks: Annotated[Ints, "i2", SEATS]


def play_on(situation: Situation, model: LearnedModel, amounts: list[float], trials: int) -> Weights:
    """Give [amount, trial]: the result from now of adding each amount to the pot. Neighbouring trials are alike."""
    spot, big_blind = situation.spot, situation.big_blind
    players = [STRONG_PLAYER if seat == spot.seat else player for seat, player in enumerate(situation.players)]
    own, tilts = zip(*map(model.fit.habits_of, players), strict=True)
    rivals = [model.fit.habits_of(player)[0][AS_RIVAL] for player in situation.players]
    who = np.array([[np.concatenate([actor, rival]) for rival in rivals] for actor in own])
    seats = _Seats(np.array([PLACES[name] for name in situation.names]), who, np.array(tilts))
    states, rows = np.zeros(2, Betting.dtype), np.zeros(len(situation.line) + 1 + _LONGEST, DecisionRow.dtype)
    load(states[0], situation.table, big_blind, spot.seat)
    rows[:-_LONGEST] = decision_rows([*situation.line, waiting(spot)])
    payoff = situation.payoff
    folds = [FOLDS] * bool(payoff and spot.to_call)  # With prizes it matters how the others play on after a fold.
    options = np.rint(np.array([*amounts, *folds], dtype=np.float64) * big_blind)
    rake = situation.rake.share, situation.rake.cap * big_blind
    endings = np.zeros(len(options) * trials * (_DEALS_EACH + _LONGEST) if payoff else 0, _Ending.dtype)
    results = _play(_parts(model.fit.network), seats, states, rows, options, rake, _sample(situation, trials), endings)
    if not payoff:
        return results / big_blind
    endings, results = endings[endings["weight"] > 0], np.zeros(results.shape)
    values = payoff.values(endings["spent"][:, : spot.players], endings["ranks"][:, : spot.players])[:, spot.seat]
    gains = endings["weight"] * (values - payoff.given_up(spot.seat, spot.live))
    np.add.at(results, (endings["option"], endings["trial"]), gains)
    return results[:-1] - results[-1] if folds else results


def _sample(situation: Situation, trials: int) -> _Trials:
    spot, table, rng = situation.spot, rank_table(HOLDEM), np.random.default_rng(situation.seed)
    pool = np.zeros((max(trials * _DEALS_EACH, 512), spot.players), dtype=np.int64)  # [deal, seat]
    theirs = _deal(np.array([situation.ranges[seat] for seat in spot.live]), situation.gone, len(pool), situation.seed)
    if len(theirs) < len(pool):
        raise NoValueError("these ranges need the same cards so often that they can hardly all be dealt")
    pool[:, list(spot.live)], pool[:, spot.seat] = theirs, combo_index(*situation.hole)
    masks = np.bitwise_or.reduce(COMBO_MASKS[pool[:, [spot.seat, *spot.live]]], axis=1)
    anchors = rng.integers(len(pool), size=trials * _CANDIDATES)
    boards = np.full((len(anchors), 5), -1)
    boards[:, : len(spot.board)] = spot.board
    judges = pool[:_JUDGES, spot.opponents[0]].copy()
    scores = _run_out(table, boards, masks[anchors], pool[0, spot.seat], judges, int(rng.integers(1 << 62)))
    picked = np.argsort(scores, kind="stable")[np.arange(trials) * _CANDIDATES + rng.integers(_CANDIDATES, size=trials)]
    combos, ranks = _gather(table, boards[picked], anchors[picked], pool, masks)
    return _Trials(boards[picked], combos, ranks, rng.random((trials, 4, spot.players, _TURNS)))


@kernel
def _deal(ranges: Weights, gone: int, count: int, seed: int) -> Ints:
    """Give [deal, opponent], with no card in two hands. There are fewer deals than asked if the ranges collide."""
    tables, combos, possible = combo_tables(ranges, gone)
    deals, state, dealt = np.empty((count, len(ranges)), dtype=np.int64), seeded(seed), 0
    for _ in range(_MISDEALS * count * possible):
        state, used = draw_combos(state, tables, combos, deals[dealt])
        dealt += used >= 0
        if dealt == count:
            break
    return deals[:dealt]


@kernel
def _run_out(table: RankTable, boards: Ints, held: Ints, ours: int, judges: Ints, seed: int) -> Ints:
    """Complete each board in place, and score it by how often we lead: once on the next street, twice at the end."""
    scores, state, deck = np.zeros(len(boards), dtype=np.int64), seeded(seed), cards_left(0)
    for row in range(len(boards)):
        key = mask = 0
        scored = False
        for place in range(5):
            card, new = boards[row, place], boards[row, place] < 0
            if new:
                state, card = draw_card(state, deck, held[row] | mask)
            boards[row, place], key, mask = card, key + CARD_KEYS[card], mask | 1 << card
            if new and (place == 4 or (place >= 2 and not scored)):
                scored, own, lead, met = True, combo_rank(table, key, mask, ours), 0, 1
                for judge in judges:
                    if not COMBO_MASKS[judge] & mask:
                        theirs = combo_rank(table, key, mask, judge)
                        lead, met = lead + (own > theirs) + (own >= theirs), met + 1
                scores[row] += (1 + (place == 4)) * 1000 * lead // met
    return scores


@kernel
def _gather(table: RankTable, boards: Ints, anchors: Ints, pool: Ints, masks: Ints) -> tuple[Ints, Ints]:
    """For each board, take the deal that it was drawn around and the next ones that it does not block."""
    combos = np.empty((len(boards), pool.shape[1], _DEALS_EACH), dtype=np.int64)
    ranks = np.zeros((len(boards), pool.shape[1], _DEALS_EACH), dtype=np.int64)
    for row in range(len(boards)):
        key = mask = 0
        for card in boards[row]:
            key, mask = key + CARD_KEYS[card], mask | 1 << card
        deal = anchors[row]
        for place in range(_DEALS_EACH):
            while masks[deal] & mask:
                deal = (deal + 1) % len(pool)
            for seat in range(pool.shape[1]):
                combo = combos[row, seat, place] = pool[deal, seat]
                if not COMBO_MASKS[combo] & mask:
                    ranks[row, seat, place] = combo_rank(table, key, mask, combo)
            deal = (deal + 1) % len(pool)
    return combos, ranks


@subroutine
def _basis(parts: Parts, board: Ints, combos: Ints) -> Floats:
    if board[0] >= 0:
        return later_basis(parts, board, combos)
    basis = np.empty((len(parts.preflop_basis), len(combos)), dtype=np.float32)
    for term in range(len(basis)):
        for deal in range(len(combos)):
            basis[term, deal] = parts.preflop_basis[term, CLASS_OF[combos[deal]]]
    return basis


@inlined
def _draw_class(odds: Weights, amounts: Weights, pot: float, roll: float) -> tuple[int, float]:
    """Give a class and the probability that it had. Odds lean by the fourth root of the pot, as more adds noise."""
    total = 0.0
    for action in range(len(odds)):
        odds[action] *= np.sqrt(np.sqrt(pot + max(2 * amounts[action] - amounts[CALL], 0.0)))
        total += odds[action]
    left, drawn = roll * total, CALL
    for action in range(len(odds)):
        if odds[action] > 0 and left >= 0:
            left, drawn = left - odds[action], action
    return drawn, odds[drawn] / total


@inlined
def _winnings(betting: Betting, seat: int, ranks: Ints, weights: Weights) -> float:
    """Give what the seat takes from the pots, averaged over the deals of ``ranks``, which is [seat, deal]."""
    won = 0.0
    level, amount, claimants = next_pot(betting, -1.0)
    while claimants >> seat & 1:
        for deal in range(len(weights)):
            best = ties = 0
            for other in range(betting.seats):
                if claimants >> other & 1:
                    best, ties = max(best, ranks[other, deal]), ties + (ranks[other, deal] == ranks[seat, deal])
            if best == ranks[seat, deal]:
                won += weights[deal] * amount / ties
        level, amount, claimants = next_pot(betting, level)
    return won


@subroutine
def _write_down(ending: _Ending, option: int, trial: int, weight: float, start: Betting, betting: Betting) -> None:
    """Those who have not folded tie, until the caller ranks them."""
    ending.option, ending.trial, ending.weight = option, trial, weight
    for seat in range(betting.seats):
        ending.spent[seat] = (betting.matched[seat] - start.matched[seat]) / betting.big_blind
        ending.ranks[seat] = FOLDED if betting.folded[seat] else 0


@kernel
def _play(
    parts: Parts,
    seats: _Seats,
    states: Records,
    rows: Records,
    options: Weights,
    rake: tuple[float, float],
    trials: _Trials,
    endings: Records,
) -> Weights:
    """``states`` holds the betting as it stands, and one more to play in. ``rows`` has room for the longest line.

    The ``endings`` are filled unless there are none.
    """
    start: Betting = states[0]
    betting: Betting = states[1]
    hero, results = start.actor, np.zeros((len(options), len(trials.boards)))
    odds, legal = np.zeros(CLASSES), np.zeros(CLASSES, dtype=np.bool_)
    first, last = np.zeros(1, dtype=np.int64), np.zeros(1, dtype=np.int64)
    unset, ended = np.zeros((0, 0), dtype=np.float32), 0
    for trial in range(len(trials.boards)):
        bases = [unset] * (4 * start.seats)
        for option in range(len(options)):
            states[1], last[0] = states[0], len(rows) - _LONGEST - 1
            turns, value = np.zeros((4, start.seats), dtype=np.int64), 0.0
            # The weights are the deals' shares of this line, and the mass is the line's own weight.
            weights, mass = np.full(_DEALS_EACH, 1 / _DEALS_EACH), 1.0
            fill_action(rows[last[0]], betting, options[option])
            act(betting, options[option])
            while last[0] + 1 < len(rows) and not betting_over(betting):
                if betting.actor == NOBODY:
                    next_street(betting)
                last[0] += 1
                row: DecisionRow = rows[last[0]]
                seat, street, opposing = betting.actor, betting.street, betting.actor != hero
                fill_spot(row, betting, seats.places[seat], trials.boards[trial])
                encoded = encode_rows(rows, first, last)
                amounts, slot = encoded.amounts[0], 4 * seat + street
                if not len(bases[slot]):
                    held = trials.combos[trial, seat, : _DEALS_EACH if opposing else 1]
                    bases[slot] = _basis(parts, encoded.boards[0], held)
                for action in range(len(odds)):
                    legal[action] = amounts[action] >= 0
                tower, who = parts.later_spot if street else parts.preflop_spot, seats.who[seat, encoded.rivals[0]]
                tilt = seats.tilts[seat, encoded.kinds[0] // VARIANTS]
                probabilities = class_probabilities(tower, encoded.inputs[0], who, tilt, bases[slot], legal, parts.slip)
                for action in range(len(odds)):
                    odds[action] = 0.0
                    for deal in range(_DEALS_EACH if legal[action] else 0):
                        odds[action] += weights[deal] * probabilities[action, deal * opposing]
                if not opposing or betting.live == 2:
                    spent = betting.matched[hero] - start.matched[hero]
                    uncalled = betting.top - betting.bets[seat]
                    won = betting.pot - min(rake[0] * (betting.pot - uncalled), rake[1])
                    value += mass * odds[FOLD] * (won * opposing - spent)
                    if len(endings):
                        _write_down(endings[ended], option, trial, mass * odds[FOLD], start, betting)
                        endings[ended].ranks[seat], ended = FOLDED, ended + 1
                    odds[FOLD] = 0.0
                roll = trials.rolls[trial, street, seat, turns[street, seat] % _TURNS]
                drawn, probability = _draw_class(odds, amounts, row.pot, roll)
                turns[street, seat] += 1
                total = 0.0
                for deal in range(_DEALS_EACH):
                    weights[deal] *= probabilities[drawn, deal * opposing]
                    total += weights[deal]
                for deal in range(_DEALS_EACH):
                    weights[deal] /= total
                mass *= total / probability
                amount = FOLDS if drawn == FOLD else to_call(betting)
                if drawn > CALL:
                    amount = legal_raise(betting, betting.bets[seat] + np.rint(amounts[drawn] * betting.big_blind))
                fill_action(row, betting, amount)
                act(betting, amount)
            spent = betting.matched[hero] - start.matched[hero]
            won = _winnings(betting, hero, trials.ranks[trial], weights) * (1 - min(rake[0], rake[1] / betting.pot))
            results[option, trial] = value + mass * (won - spent)
            for deal in range(_DEALS_EACH if len(endings) else 0):
                _write_down(endings[ended], option, trial, mass * weights[deal], start, betting)
                for seat in range(betting.seats):
                    endings[ended].ranks[seat] += trials.ranks[trial, seat, deal] * (not betting.folded[seat])
                ended += 1
    return results
