"""Spots for the tests of the postflop solver, and a best reply worked out the slow way."""

import json
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from pokerkit import StandardHighHand

from theread.engine.combos import COMBO_NAMES, COMBOS
from theread.equity.notation import parse_range
from theread.poker import cards
from theread.solver.postflop import Solver
from theread.solver.tree import DEAL, FOLD, SHOWDOWN
from theread.solver.typed import TypedSpot

# `oop_share` is the first player's share of the pot, as b-inary/postflop-solver finds it.
REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))


def spot(board, oop, ip, pot=10, stack=10, bets="100", raises="100", oop_share=None, **more):
    return TypedSpot(board, oop, ip, pot, stack, (bets,) * 3, (raises,) * 3, **more)


def solved(game, target=1e-4):
    solver = Solver(game)
    assert solver.solve(target).exploitability <= target
    return solver


def mean(figures, hands):
    """Average over the combos of a range that are in the solve."""
    return np.nanmean(figures[parse_range(hands) > 0])


@cache
def _strength(combo, board):
    return StandardHighHand.from_game(COMBO_NAMES[combo], cards.spell(board)).entry.index


class BruteForce:
    """It plays out every pair of hands on every card. It takes the solver's strategies and the tree's amounts only."""

    def __init__(self, solver, rake=0.0, cap=np.inf):
        self.game, self.rake, self.cap = solver.game, rake, cap
        self.strategy = cache(lambda path: np.nan_to_num(solver.at(path).strategy))
        self.hands = [np.flatnonzero(weights) for weights in self.game.weights]
        self.locks = {lock.path: lock for lock in self.game.locks}

    def dealt(self, player, board):
        """Give [own hand, the other's], which is true where both can be held."""
        own, other = (COMBOS[self.hands[each]].tolist() for each in (player, 1 - player))
        return np.array([[len({*a, *b, *board}) == 4 + len(board) for b in other] for a in own])

    def whole_range(self, player, best):
        own, other = (self.game.weights[each, self.hands[each]] for each in (player, 1 - player))
        return own @ self._sums((), player, other, best) / (own @ self.dealt(player, self.game.board) @ other)

    def exploitability(self):
        gains = [self.whole_range(player, True) - self.whole_range(player, False) for player in (0, 1)]
        return sum(gains) / 2 / self.game.tree.nodes["pot"][0]

    def values(self, path, player, best=True):
        """Give what each hand wins from here on."""
        nodes, board = self.game.follow(path)
        reach = self.game.weights[1 - player, self.hands[1 - player]]
        for depth, step in enumerate(path):
            if self.game.tree.nodes["kind"][nodes[depth]] == 1 - player:
                reach = reach * self.strategy(path[:depth])[step, self.hands[1 - player]]
        met = self.dealt(player, board) @ reach
        return self._sums(path, player, reach, best) / np.where(met > 0, met, np.nan) + self._paid(path)[player]

    def _paid(self, path):
        nodes, paid = self.game.tree.nodes[self.game.follow(path)[0]], [0.0, 0.0]
        for before, after in pairwise(nodes):
            if before["kind"] < FOLD:
                paid[before["kind"]] += max(after["amount"], 0)
        return paid

    def _sums(self, path, player, reach, best):
        (*before, node), board = self.game.follow(path)
        nodes, own, other = self.game.tree.nodes, self.hands[player], self.hands[1 - player]
        kind, actions = nodes["kind"][node], range(nodes["children"][node])
        if kind == DEAL:
            left = [card for card in range(52) if card not in board]
            return sum(self._sums((*path, card), player, reach, best) for card in left) / (len(left) - 4)
        if kind in (FOLD, SHOWDOWN):
            stake, dealt = min(self._paid(path)), self.dealt(player, board)
            pot = nodes["pot"][0] + 2 * stake
            if kind == FOLD:
                share = float(nodes["kind"][before[-1]] != player)
            else:
                mine, theirs = (
                    np.array([0 if set(COMBOS[hand]) & set(board) else _strength(hand, board) for hand in hands])
                    for hands in (own, other)
                )
                share = (1 + np.sign(mine[:, None] - theirs)) / 2
            return dealt * (share * (pot - min(self.rake * pot, self.cap)) - stake) @ reach
        strategy = self.strategy(path)
        if kind != player:
            return sum(self._sums((*path, each), player, reach * strategy[each, other], best) for each in actions)
        sums = np.array([self._sums((*path, each), player, reach, best) for each in actions])
        if not best:
            return (strategy[:, own] * sums).sum(axis=0)
        if path not in self.locks:
            return sums.max(axis=0)
        fixed, allowed = self.locks[path].fixed[:, own], self.locks[path].allowed[:, own]
        return (fixed * sums).sum(axis=0) + (1 - fixed.sum(axis=0)) * np.where(allowed, sums, -1e9).max(axis=0)
