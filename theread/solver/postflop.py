"""The postflop solver for two players.

    game = Game(build_tree(opening(2, pot, stack), [Sizes((0.5, 1.0), (1.0,))]), board, (oop, ip))
    solver = Solver(game)
    solver.solve(target=0.005)
    solver.at((0,)).strategy

A *path* names a node. It has the number of an action for each decision, and the card for each deal.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from theread.engine.arrays import LANES, Array, Bools, Floats, Ints, Weights, aligned_zeros, whole_lanes
from theread.engine.combos import COMBOS, unblocked
from theread.solver.groups import Shares, grouped_boards, rough_sizes
from theread.solver.layout import lay_out, regrets_size
from theread.solver.runouts import Board, Swap, count_boards, every_board, swapped_card, swapped_combos, symmetries
from theread.solver.tree import DEAL, FOLD, TooLargeError, Tree

Path: TypeAlias = tuple[int, ...]
Runouts: TypeAlias = Literal["all", "grouped", "fine"]  # The last two need a tree that was built as grouped.
MOST_ROUNDS = 10_000
_FIRST_CHECK, _LONGEST_WAIT = 10, 1.0  # rounds, and seconds between two reports of progress
_FALL = 1.6  # Exploitability falls about as the rounds to this power.
_WORTH_THREADS = 1 << 20  # With fewer regrets than this, a second thread costs more than it saves.
_BYTES_A_HAND = 84  # A board's tables take about so much for each hand on it.
_BYTES_A_NODE, _BYTES_A_SOLVER = 300, 100_000
_HIGH, _LOW = np.ascontiguousarray(COMBOS.T)
_EVERY_COMBO = np.arange(len(COMBOS))


class Lock(NamedTuple):
    """At this node each combo takes each action for at least its ``fixed`` share, and is free among those ``allowed``.

    Both are by [action, combo]. Fixed shares that sum to 1 leave a combo no choice.
    """

    path: Path
    fixed: Array
    allowed: Bools


class Report(NamedTuple):
    rounds: int
    exploitability: float  # This is the mean of what the two best replies gain, as a share of the pot.

    def done(self, target: float) -> float:
        """Estimate the share of the rounds to the target that is done."""
        return 1.0 if self.exploitability <= target else float((target / self.exploitability) ** (1 / _FALL))


class NodeView(NamedTuple):
    """A node as the average strategies have it. Tables are by combo, with NaN for one that is not in the solve."""

    node: int
    cards: tuple[int, ...]
    ranges: Weights  # [player, combo]: the first weight, times the chance of playing this way
    strategy: Weights  # [action, combo], which is empty unless a player is to act
    action_values: Weights  # [action, combo]: what each action wins from here on, in the units of the pot
    values: Weights  # [player, combo]


@dataclass(frozen=True, eq=False)
class Game:
    tree: Tree
    board: tuple[int, ...]
    ranges: Sequence[Weights]  # The first is that of the player who acts first on each street.
    locks: Sequence[Lock] = ()
    runouts: Runouts = "all"

    def __post_init__(self) -> None:
        if not (self.weights[0] @ meeting(self.weights[1]) > 1e-12):
            raise ValueError("no hand of one range can be dealt together with one of the other on this board")

    @cached_property
    def weights(self) -> Weights:
        """Give the ranges without the combos that the board blocks, each with a largest weight of 1."""
        left = np.array(self.ranges) * unblocked(self.board)
        return np.asarray(left / np.maximum(left.max(axis=1, keepdims=True), 1e-300))

    @cached_property
    def swaps(self) -> list[Swap]:
        if len(self.board) == 5:
            return []
        dealt = [card for lock in self.locks for card in self.follow(lock.path)[1][len(self.board) :]]
        return symmetries(self.board, dealt, [self.weights, *(table for lock in self.locks for table in lock[1:])])

    @cached_property
    def memory(self) -> int:
        """Give the bytes that solving takes on two threads, or a little more."""
        hands, nodes = np.count_nonzero(self.weights, axis=1), self.tree.nodes
        widths = np.tile([whole_lanes(count) for count in hands], (self.tree.streets, 1))
        if self.runouts == "all" or len(self.board) == 5:
            boards = count_boards(self.board, self.swaps)
            tables = _BYTES_A_HAND * hands.sum() * sum(boards)
        else:
            later, classes, tables = rough_sizes(self.board, hands, self.runouts == "fine")
            boards, widths[1:] = [1, *later], np.array(classes)[:, None]
        rows = widths.max(axis=1)[nodes["street"]] @ (1 + 2 * (nodes["kind"] == DEAL)) + 4 * LANES * widths.max()
        regrets = regrets_size(self.tree, widths) @ np.array(boards)[nodes["street"]]
        return int(8 * regrets + 8 * rows + tables + _BYTES_A_NODE * len(nodes) + _BYTES_A_SOLVER)

    def require_room(self, limit: int | None = None) -> None:
        """The default limit is the memory that is free now."""
        limit = limit or free_memory()
        if self.memory > limit:
            raise TooLargeError(
                f"this tree needs {spell_bytes(self.memory)} of memory, and there is {spell_bytes(limit)}; "
                "use fewer sizes or narrower ranges, or start from a later street"
            )

    def follow(self, path: Path) -> tuple[list[int], tuple[int, ...]]:
        """Give the nodes along a path, the root first, and the board at its end."""
        nodes, cards = [0], self.board
        for step in path:
            if self.tree.nodes["kind"][nodes[-1]] == DEAL and 0 <= step < 52 and step not in cards:
                nodes.append(int(self.tree.nodes["first"][nodes[-1]]))
                cards += (step,)
            elif 0 <= step < len(children := self.tree.children(nodes[-1])):
                nodes.append(children[step])
            else:
                raise ValueError("the tree has no such line")
        return nodes, cards


class Solver:
    def __init__(self, game: Game, threads: int = 1) -> None:
        self.game, self.rounds = game, 0
        combos, shares = [np.flatnonzero(own) for own in game.weights], Shares()
        if game.runouts == "all" or len(game.board) == 5:
            self._boards: list[Board] = every_board(game.board, combos, game.swaps)
        else:
            kept = [own[places] for own, places in zip(game.weights, combos, strict=True)]
            with_ties = bool(game.tree.nodes["split"].any())
            self._boards, shares = grouped_boards(game.board, combos, kept, game.runouts == "fine", with_ties)
        self._locks = {}
        for lock in game.locks:
            node, (board, _) = game.follow(lock.path)[0][-1], self._locate(lock.path)[-1]
            if game.tree.nodes["kind"][node] >= FOLD:
                raise ValueError("only a player's decision can be locked")
            held = self._boards[board].combos[game.tree.nodes["kind"][node]]
            # A combo that may do nothing is left free, as a lock of "never" on every action cannot be meant.
            self._locks[board, node] = np.stack([lock.fixed, lock.allowed | ~lock.allowed.any(axis=0)], 1)[..., held]
        first = [own[held] for own, held in zip(game.weights, self._boards[0].combos, strict=True)]
        self._plan = lay_out(game.tree, self._boards, first, shares, self._locks)
        self._steps = self._steps_from(0)
        branches = [number for number, board in enumerate(self._boards) if board.street == 1]
        threads = min(threads, len(branches)) if len(self._plan.layout.regrets) >= _WORTH_THREADS else 1
        self._shares_of_work = [
            np.concatenate([self._steps_from(board) for board in branches[thread::threads]])
            for thread in range(threads if threads > 1 else 0)
        ]
        self._scratches = [aligned_zeros(self._plan.scratch_size) for _ in range(threads)]
        self._meetings = float(game.weights[0] @ meeting(game.weights[1]))

    def learn(self, rounds: int) -> None:
        from theread.solver import passes

        first, self.rounds = self.rounds + 1, self.rounds + rounds
        if not self._shares_of_work:
            passes.learn(self._plan.layout, self._scratches[0], self._steps, first, self.rounds)
        for round_ in range(first, self.rounds + 1) if self._shares_of_work else ():
            self._sweep(0, round_)
            self._sweep(1, round_)

    def solve(self, target: float, tell: Callable[[Report], object] = lambda report: None) -> Report:
        """Go on until the exploitability is within the target, or until ``tell`` returns something true.

        ``tell`` is called about once a second, with the exploitability as it was last measured.
        """
        report, check, pace = Report(self.rounds, np.inf), self.rounds + _FIRST_CHECK, 1
        while report.exploitability > target and self.rounds < MOST_ROUNDS:
            began = time.perf_counter()
            self.learn(rounds := min(pace, check - self.rounds))
            pace = max(int(rounds * _LONGEST_WAIT / (time.perf_counter() - began)), 1)
            report = report._replace(rounds=self.rounds)
            if self.rounds == check:
                report = Report(self.rounds, self.exploitability())
                factor = np.clip((max(report.exploitability, 0) / target) ** (1 / _FALL), 1.06, 2.5)
                check = min(max(int(check * factor), check + 4), MOST_ROUNDS)
            if tell(report):
                return Report(self.rounds, self.exploitability())
        return report

    def values(self) -> tuple[float, float]:
        """Give what each player's whole range wins, in the units of the pot."""
        from theread.solver.passes import AVERAGE

        pot = float(self.game.tree.nodes["pot"][0])
        return pot * self._root_value(0, AVERAGE), pot * self._root_value(1, AVERAGE)

    def exploitability(self) -> float:
        from theread.solver.passes import BEST_REPLY

        played = 1.0 if self._pot_is_shared else sum(self.values()) / self.game.tree.nodes["pot"][0]
        return float(self._root_value(0, BEST_REPLY) + self._root_value(1, BEST_REPLY) - played) / 2

    def at(self, path: Path = (), as_played: bool = False) -> NodeView:
        """The values are those of playing on as well as possible against the other's average strategy.

        A combo's own weight therefore does not matter to them. They are NaN where the other player never gets here.
        ``as_played`` gives the values of the average strategy itself, which are a little lower.
        """
        from theread.solver import passes

        tree, (nodes, cards), located = self.game.tree, self.game.follow(path), self._locate(path)
        kinds, node, (board, renamed) = tree.nodes["kind"], nodes[-1], located[-1]
        ranges = self.game.weights * unblocked(cards)
        for before, step, place in zip(nodes, path, located, strict=False):
            if kinds[before] < FOLD:
                ranges[kinds[before]] *= np.fmax(self._strategy(before, *place)[step], 0)
        above = list(dict.fromkeys(number for number, _ in located))[:-1]
        steps = np.concatenate([above, self._steps_from(board)]).astype(np.int64)
        rows = [node, *tree.children(node)]
        values = np.empty((2, len(rows), len(COMBOS)))
        for player in (0, 1):
            passes.sweep(
                self._plan.layout, self._scratches[0], steps, player, passes.AVERAGE if as_played else passes.BEST_REPLY
            )
            held, met = self._boards[board].combos[player], meeting(ranges[1 - player])
            found = self._scratches[0][self._plan.rows[rows, None] + np.arange(len(held))]
            met[met <= 1e-5 * met.max()] = np.nan  # Rounding would be all that is left of such a value.
            spent = np.maximum(tree.nodes["amount"][nodes[1:]], 0) @ (kinds[nodes[:-1]] == player)
            values[player] = _by_combo(found, held, renamed) * (tree.nodes["pot"][0] / met) + spent
        if kinds[node] >= FOLD:
            return NodeView(node, cards, ranges, values[0, :0], values[0, :0], values[:, 0])
        return NodeView(
            node, cards, ranges, self._strategy(node, board, renamed), values[kinds[node], 1:], values[:, 0]
        )

    @cached_property
    def _pot_is_shared(self) -> bool:
        """Say whether the two results come to the first pot at every end, as they do with no rake."""
        nodes = self.game.tree.nodes
        lost = nodes["base"].sum(axis=1) + nodes["prize"].mean(axis=1) - nodes["pot"][0]
        return bool(abs(lost[(nodes["kind"] >= FOLD) & (nodes["kind"] < DEAL)]).max() <= 1e-6 * nodes["pot"][0])

    def _locate(self, path: Path) -> list[tuple[int, Ints]]:
        """Give the board that is kept for each node along a path, and the combo there that stands for each real one."""
        nodes = self.game.follow(path)[0]
        swaps: list[Swap] = []
        found = [(0, _EVERY_COMBO)]
        for node, step in zip(nodes, path, strict=False):
            board, renamed = found[-1]
            if self.game.tree.nodes["kind"][node] == DEAL:
                if not self._boards[board].next:
                    raise ValueError("grouped run-outs have no single cards to follow")
                for swap in swaps:
                    step = swapped_card(step, swap)
                board, swap = self._boards[board].next[step]
                renamed = swapped_combos(swap)[renamed]
                swaps.append(swap)
            found.append((board, renamed))
        return found

    def _strategy(self, node: int, board: int, renamed: Ints) -> Weights:
        tree, layout = self.game.tree, self._plan.layout
        held, children = self._boards[board].combos[tree.nodes["kind"][node]], tree.children(node)
        start = layout.places["regrets"][board] + self._plan.regrets[node]
        stored = layout.sums[start : start + len(children) * whole_lanes(len(held))].reshape(-1, len(children), LANES)
        sums = stored.swapaxes(0, 1).reshape(len(children), -1)[:, : len(held)].astype(np.float64)
        lock = self._locks.get((board, node))
        sums += ~sums.any(axis=0) * (1 if lock is None else lock[:, 1])
        shares = sums / sums.sum(axis=0)
        if lock is not None:
            shares = lock[:, 0] + np.maximum(1 - lock[:, 0].sum(axis=0), 0) * shares
        return _by_combo(shares, held, renamed)

    def _steps_from(self, first: int) -> Ints:
        """List the steps down into a board, through all that follow it, and back up."""
        steps, entered = [first], [first]
        for number in range(first + 1, len(self._boards)):
            if self._boards[number].street <= self._boards[first].street:
                break
            while self._boards[entered[-1]].street >= self._boards[number].street:
                steps.append(~entered.pop())
            steps.append(number)
            entered.append(number)
        return np.array(steps + [~number for number in reversed(entered)], dtype=np.int64)

    def _root_value(self, player: int, round_: int) -> float:
        held, row = self._boards[0].combos[player], self._plan.rows[0]
        values = self._sweep(player, round_)[row : row + len(held)]
        return float((self.game.weights[player, held] * values).sum()) / self._meetings

    def _sweep(self, player: int, round_: int) -> Floats:
        """Each thread takes some of the next boards, in a scratch space of its own."""
        from theread.solver.passes import sweep

        layout, (own, *others) = self._plan.layout, self._scratches
        if not others:
            sweep(layout, own, self._steps, player, round_)
            return own
        sweep(layout, own, self._steps[:1], player, round_)
        ranges, values = layout.streets["ranges"][0], layout.streets["values"][0]
        end = 2 * values - ranges
        with ThreadPoolExecutor(len(others)) as pool:
            jobs = []
            for scratch, steps in zip(others, self._shares_of_work[1:], strict=True):
                scratch[ranges:end] = own[ranges:end]
                jobs.append(pool.submit(sweep, layout, scratch, steps, player, round_))
            sweep(layout, own, self._shares_of_work[0], player, round_)
        for scratch, job in zip(others, jobs, strict=True):
            job.result()
            own[values:end] += scratch[values:end]
        sweep(layout, own, self._steps[-1:], player, round_)
        return own


def _by_combo(table: Array, held: Ints, renamed: Ints) -> Weights:
    """Spread [row, hand on a board] over the real combos, with NaN for the others."""
    places = np.full(len(COMBOS), len(held))
    places[held] = np.arange(len(held))
    return np.concatenate([table, np.full((len(table), 1), np.nan)], axis=1).take(places[renamed], axis=1)


def meeting(weights: Weights) -> Weights:
    """Give, for each combo, the weight of the range that shares no card with it."""
    by_card = np.bincount(_HIGH, weights, 52) + np.bincount(_LOW, weights, 52)
    met = weights.sum() - by_card[_HIGH] - by_card[_LOW] + weights
    met[met < 1e-13 * by_card.max()] = 0  # Only rounding is left where every combo clashes.
    return np.asarray(met)


def free_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def spell_bytes(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.{int(count < 1e7)}f} MB"
