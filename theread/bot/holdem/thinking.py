"""The hold'em bot's mind for one match: what it knows of its opponents, and how far it dares to act on that."""

from functools import lru_cache

import numpy as np

from theread.bot.clones import parts_of
from theread.bot.holdem.habits import HABITS, SITUATIONS, Habits, learn_from
from theread.bot.holdem.look_ahead import TRAITS, Baseline, Holdings, Streets, survey, weigh
from theread.bot.layers import Thinking, list_actions
from theread.bot.play import Play
from theread.bot.records import ACTIONS, ALL_IN, CALL, FOLD, ILLEGAL
from theread.bot.versions import Bot
from theread.engine.arrays import Floats, Ints, Records, Weights
from theread.engine.betting import FOLDS
from theread.engine.combos import CLASS_OF, cards_of, combo_index
from theread.engine.jit import kernel
from theread.equity.exact import versus_each_combo
from theread.poker.games import Limit
from theread.poker.hand import BOARD_CARDS, DECISIONS, Action, Hand, Seat
from theread.ranges.boards import padded
from theread.ranges.learned.fit import AS_RIVAL, Fit
from theread.ranges.learned.forward import Parts, board_basis
from theread.ranges.learned.holdings import HoldingInputs, holding_inputs
from theread.ranges.learned.network import Network, shipped_network
from theread.ranges.model import STRONG_PLAYER
from theread.solver.preflop.baseline import baseline_at
from theread.solver.preflop.solving import Solution
from theread.solver.tree import TooLargeError

_TRAITS = (
    "strength", "now", "improves", "strong", "weak", "near_nuts_river", "flush_draw", "straight_draw", "nut_suit",
    "overcards", "board_paired", "board_flush_cards",
)  # fmt: skip
_TRAIT_ROWS = [list(HoldingInputs.dtype.names or ()).index(name) for name in _TRAITS]
_UNSOLVED = Baseline(np.zeros((0, 0)), np.zeros((0, 0)))
_USUAL_RAISE = CALL + 3  # Before the flop it has one size besides all in: the baseline's, or else this one of its own.
_FEW = 3  # With more players left, the baseline is quick enough only while one at most has come in.
_CALM = 20.0  # Its results are taken to swing by at least so many big blinds.
_SHAKEN, _BEATEN = -1.0, -2.0  # Its nerve fails between these many standard errors of its result so far.


class HoldemThinking(Thinking):
    def __init__(self, bot: Bot) -> None:
        self._strategy, self._dials = bot.strategy(), bot.params["holdem"]
        own = Fit().habits_of(STRONG_PLAYER)[0]
        self._network, self._who = shipped_network(), np.concatenate([own, own[AS_RIVAL]])
        self._parts = parts_of(self._network)
        self._habits: dict[int, Habits] = {}  # The key counts the seats from the bot's to the opponent's.
        self._hands, self._net, self._squares = 0, 0.0, _CALM**2

    @property
    def nerve(self) -> float:
        """Say how far it plays for its read, from 0 to 1. It stops when it is clearly losing."""
        standing = (self._net / self._squares**0.5 - _BEATEN) / (_SHAKEN - _BEATEN)
        return float(self._hands / (self._hands + self._dials["hands_to_know"]) * min(max(standing, 0.0), 1.0))

    def weigh(self, play: Play, holes: Ints, workings: Records) -> None:
        state, nerve, dials = play.state, self.nerve, self._dials
        habits = np.zeros((state.seats, SITUATIONS, HABITS))
        for ahead, known in self._habits.items():
            habits[(state.actor + ahead) % state.seats] = nerve * known.mean
        amounts, baseline = list_actions(self._strategy, state), _UNSOLVED
        if not state.street:
            amounts, baseline = _before_flop(play, amounts)
        outlook = survey(
            self._parts, self._who, habits, _streets(self._network, play.board), play.states, play.line(), amounts
        )
        weigh(self._strategy, state, outlook, _holdings(holes.tobytes(), play.board), baseline, nerve, workings)
        solvable = state.street > 0 and state.live == 2
        workings["q_weight"] = nerve * dials["q_weight"]
        workings["correction_weight"] = (1 - nerve) * dials["correction_weight"] * solvable
        workings["temperature"] = nerve * dials["temperature"] + (1 - nerve) * dials["cautious_temperature"]

    def look_back(self, play: Play, seat: int, hole: int, shown: list[int], net: float) -> None:
        self._hands, self._net, self._squares = self._hands + 1, self._net + net, self._squares + net**2
        self._habits = self._habits or {ahead: Habits(self._dials["spread"]) for ahead in range(1, len(shown))}
        known = {(seat + ahead) % len(shown): habits for ahead, habits in self._habits.items()}
        learn_from(play, self._parts, self._who, known, hole, shown)


def _before_flop(play: Play, offered: Weights) -> tuple[Weights, Baseline]:
    """Give the actions, which are the baseline's own where it is asked."""
    table, blind, amounts = play.table, play.hand.big_blind, np.full(ACTIONS, ILLEGAL)
    entered = {seat for kind, seat, *_ in table.actions if kind in DECISIONS and not table.folded[seat]}
    solution = None
    if table.top and (table.live <= _FEW or len(entered - {play.state.actor}) <= 1):
        stacks, waiting = tuple(seat.stack for seat in play.hand.seats), Action("fold", play.state.actor)
        solution = _solved(stacks, (*table.actions, waiting), blind, play.hand.min_bet)
    if solution is None:
        kept = [FOLD, CALL, _USUAL_RAISE, ALL_IN]
        amounts[kept] = offered[kept]
        return amounts, _UNSOLVED
    shares, values, spot = np.zeros((ACTIONS, 169)), np.zeros((ACTIONS, 169)), play.spot
    for amount, share, value in zip(*solution, strict=True):
        slot, chips = (FOLD, FOLDS) if amount < 0 else (CALL, table.to_call(spot.seat))
        if amount > spot.to_call + 1e-6 and spot.can_raise:
            slot, chips = (
                ALL_IN if amount > spot.effective_stack - 1e-6 else _USUAL_RAISE,
                play.raise_to(spot.bet + amount),
            )
        amounts[slot], values[slot] = chips, value * blind
        shares[slot] += share
    return amounts, Baseline(shares, values)


@lru_cache(maxsize=8192)
def _solved(stacks: tuple[int | None, ...], actions: tuple[Action, ...], blind: int, min_bet: int) -> Solution | None:
    """The last of the actions says only whose turn it is."""
    seats = tuple(Seat("", stack, "", 0, None) for stack in stacks)
    hand = Hand("holdem", Limit.NO, blind // 2, blind, min_bet, seats, actions, showdown=False)
    try:
        return baseline_at(hand, len(actions) - 1).solution
    except TooLargeError:
        return None


@lru_cache(maxsize=16)
def _streets(network: Network, board: tuple[int, ...]) -> Streets:
    """A street that is still to come stands as the one before it."""
    parts = parts_of(network)
    if not board:
        return Streets((CLASS_OF.copy(),) * 4, (parts.preflop_basis,) * 4)
    street = BOARD_CARDS.index(len(board))
    before, (kinds, basis) = _streets(network, board[: BOARD_CARDS[street - 1]]), _basis(parts, padded(board))
    return Streets(before.kinds[:street] + (kinds,) * (4 - street), before.bases[:street] + (basis,) * (4 - street))


@kernel
def _basis(parts: Parts, board: Ints) -> tuple[Ints, Floats]:
    return board_basis(parts, board)


@lru_cache(maxsize=4)
def _holdings(masks: bytes, board: tuple[int, ...]) -> Holdings:
    parts, holes = parts_of(shipped_network()), [cards_of(mask) for mask in np.frombuffer(masks, np.int64).tolist()]
    combos = np.array([combo_index(*hole) for hole in holes])
    equities = np.array([versus_each_combo((high, low), board) for high, low in holes], dtype=np.float32)
    if board:
        traits = holding_inputs(parts.table, parts.strengths, parts.preflop, padded(board), combos)[_TRAIT_ROWS]
    else:
        traits = parts.preflop[:TRAITS, CLASS_OF[combos]]
    return Holdings(combos, equities, np.ascontiguousarray(traits.T))
