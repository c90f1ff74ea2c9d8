"""Each model's ranges in one hand, scored against the cards really held."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from theread.equity.combos import COMBOS, Weights, card_mask, combo_index, unblocked
from theread.equity.exact import versus_each_combo
from theread.poker import cards, view
from theread.poker.hand import Hand
from theread.poker.identity import hand_id
from theread.poker.view import Decision
from theread.ranges import scoring
from theread.ranges.audit.showdowns import Contender, contenders, possible_holdings
from theread.ranges.bayes import mean_result
from theread.ranges.categories import CATEGORY_OF, category_weights
from theread.ranges.model import RangeModel, players_of
from theread.ranges.reading import posteriors

LEVELS = (0.5, 0.8, 0.9)
BOUNDED = ("bits", "coverage_50", "coverage_80", "coverage_90")  # these rise with the true combo's weight
MEASURES = (*BOUNDED, "brier", "brier_categories", "combos_90")


class Read(NamedTuple):
    """One seat's range after its last decision on one street. The arrays are by model, the uniform one first."""

    hand: str
    decision: int
    seat: int
    street: int
    line: str
    board: str
    final: bool  # the seat's last decision in the hand
    month: str
    site: str
    pool: str
    player: int | None  # None for an anonymous seat
    name: str
    own_file: bool  # the file was written from this seat, so it always has its cards
    all_known: bool  # of this hand
    role: str  # this and the result are empty without a showdown
    result: str
    combo: int  # -1 if mucked
    scores: Weights  # [model, measure]; NaN if mucked
    categories: Weights  # [model, category]
    limits: Weights  # [least and most, model, bounded measure], over what the seat can have held
    rival: int  # the only opponent left, if their cards are known; else -1
    equities: Weights  # the rival's: by model against the range, and last against the cards


def known_combos(hand: Hand) -> dict[int, int]:
    holes = {index: cards.known(seat.cards) for index, seat in enumerate(hand.seats)}
    return {seat: combo_index(*hole) for seat, hole in holes.items() if len(hole) == 2}


def hand_reads(hand: Hand, models: Sequence[RangeModel]) -> Iterator[Read]:
    """Every read that may prove free of selection, with the mucked seats' too. A preflop fold is not read."""
    decisions, known = view.decisions(hand), known_combos(hand)
    if not decisions or not _one_known_board(hand, decisions[-1].step):
        return
    all_known, showdown = len(known) == len(hand.seats), contenders(hand, decisions, known)
    last = {decision.spot.seat: index for index, decision in enumerate(decisions)}
    by_street = {(decision.spot.seat, decision.spot.street): index for index, decision in enumerate(decisions)}
    chosen = [
        index
        for (seat, street), index in by_street.items()
        if (street or decisions[index].action != "fold")
        and (all_known or (hand.seats[seat].hero and seat in known) or (seat in showdown and index == last[seat]))
    ]
    if not chosen:
        return
    histories, players, identity = [posteriors(hand, model) for model in models], players_of(hand), hand_id(hand)
    for index in chosen:
        decision = decisions[index]
        spot, seat = decision.spot, decision.spot.seat
        player, combo, final = players[seat], known.get(seat, -1), index == last[seat]
        ranges = [_uniform(spot.board), *(history[index][seat] for history in histories)]
        categories = np.array([category_weights(weights) for weights in ranges])
        if combo >= 0:
            scores = np.array([_scores(w, c, combo, spot.board) for w, c in zip(ranges, categories, strict=True)])
            limits = np.stack([scores[:, : len(BOUNDED)]] * 2)
        else:
            scores = np.full((len(ranges), len(MEASURES)), np.nan)
            limits = _limits(ranges, np.flatnonzero(possible_holdings(hand, seat, known)), spot.board)
        yield Read(
            identity, index, seat, spot.street, decision.line, cards.spell(spot.board), final, hand.played_at[:7],
            hand.site, player.pool, None if player.anonymous else player.id, player.name,
            hand.seats[seat].hero and combo >= 0, all_known, *showdown.get(seat, Contender("", "")), combo, scores,
            categories, limits, *_equities(decision, ranges, known if final else {}),
        )  # fmt: skip


def _one_known_board(hand: Hand, last_step: int) -> bool:
    second = any(action.kind == "board" and action.seat for action in hand.actions[:last_step])
    return not second and "?" not in "".join(hand.boards)


@lru_cache(maxsize=8)
def _uniform(board: tuple[int, ...]) -> Weights:
    free = unblocked(board)
    return np.asarray(free / free.sum(), dtype=np.float64)


def _bounded(weights: Weights, combo: int, board: tuple[int, ...]) -> list[float]:
    return [scoring.bits(weights, combo, board), *(scoring.coverage(weights, combo, level) for level in LEVELS)]


def _scores(weights: Weights, categories: Weights, combo: int, board: tuple[int, ...]) -> list[float]:
    width = np.searchsorted(np.cumsum(np.sort(weights)[::-1]), LEVELS[-1] - 1e-12) + 1
    briers = scoring.brier(weights, combo), scoring.brier(categories, int(CATEGORY_OF[combo]))
    return [*_bounded(weights, combo, board), *briers, float(width)]


def _limits(ranges: list[Weights], possible: np.ndarray, board: tuple[int, ...]) -> Weights:
    return np.array(
        [[_bounded(w, possible[end(w[possible])], board) for w in ranges] for end in (np.argmin, np.argmax)]
    )


def _equities(decision: Decision, ranges: list[Weights], known: Mapping[int, int]) -> tuple[int, Weights]:
    spot = decision.spot
    if not spot.street or len(spot.live) != 1 or spot.seat not in known or spot.live[0] not in known:
        return -1, np.full(len(ranges) + 1, np.nan)
    high, low = COMBOS[known[spot.live[0]]].tolist()
    results, gone = versus_each_combo((high, low), spot.board), card_mask((high, low, *spot.board))
    return spot.live[0], np.array([*(mean_result(results, w, gone) for w in ranges), results[known[spot.seat]]])
