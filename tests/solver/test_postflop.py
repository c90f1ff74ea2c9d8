import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tests.solver.spots import REFERENCE, BruteForce, mean, solved, spot
from theread.engine.combos import COMBO_NAMES
from theread.equity.notation import parse_range
from theread.poker.cards import NUMBERS
from theread.solver import postflop
from theread.solver.postflop import Lock, Solver
from theread.solver.tree import TooLargeError

CHECK, BET, FOLDS, CALLS = 0, 1, 0, 1
# Three sets and six hands of air face six bluff-catchers, and no hand blocks another.
POLAR = spot("KsQd7c3h2s", "KK,55", "JJ")


def lock(path, actions, hands, fixed=(), barred=()):
    held = parse_range(hands) > 0
    made = Lock(path, np.zeros((actions, 1326)), np.ones((actions, 1326), dtype=bool))
    for action, share in dict(fixed).items():
        made.fixed[action, held] = share
    for action in barred:
        made.allowed[action, held] = False
    return made


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * name.startswith("flop")) for name in REFERENCE]
)
def test_the_value_is_that_of_another_solver(name):
    case = REFERENCE[name]
    first, second = solved(spot(**case).game(), 0.005 if name.startswith("flop") else 0.001).values()
    assert first / case["pot"] == approx(case["oop_share"], abs=0.003)
    assert first + second == approx(case["pot"], rel=1e-4)


@pytest.mark.parametrize(
    ("rake", "cap", "small", "large"), [(0, None, 10, 30), (10, None, 9, 27), (10, 2, 9, 28), (10, 0.5, 9.5, 29.5)]
)
def test_a_polar_range_bluffs_and_is_called_as_the_odds_say(rake, cap, small, large):
    """After rake the pot pays ``small`` with no call, and ``large`` after one of 10."""
    solver = solved(replace(POLAR, rake=rake, cap=cap).game())
    bluffs = 3 * 10 / (large - 10)  # A call wins `large - 10` from a bluff, and loses 10 to each of three sets.
    calls = small / (small + 10)  # A bluff wins `small` or loses 10.
    assert mean(solver.at().strategy[BET], "KK") == approx(1, abs=0.002)
    assert mean(solver.at().strategy[BET], "55") == approx(bluffs / 6, abs=0.005)
    assert mean(solver.at((BET,)).strategy[CALLS], "JJ") == approx(calls, abs=0.005)
    with_a_set = (1 - calls) * small + calls * (large - 10)
    assert solver.values() == approx((with_a_set / 3, small * (6 - bluffs) / 9), abs=0.01)


@pytest.mark.parametrize(
    ("locked", "bluffing", "value"),
    [
        (lock((BET,), 2, "JJ", barred=[FOLDS]), 0, 20 / 3),
        (lock((BET,), 2, "JJ", fixed={FOLDS: 0.75}), 1, (12.5 + 2 * 5) / 3),
        (lock((BET,), 2, "JJ", fixed={FOLDS: 0.25}), 0.25, 5),  # They may fold more, so the lock costs nothing.
        (lock((BET,), 2, "JJ", fixed={FOLDS: 0.25}, barred=[FOLDS]), 0, 17.5 / 3),
    ],
)
def test_a_locked_caller_is_exploited(locked, bluffing, value):
    solver = solved(replace(POLAR.game(), locks=[locked]))
    assert mean(solver.at().strategy[BET], "55") == approx(bluffing, abs=0.005)
    assert solver.values()[0] == approx(value, abs=0.01)


# The ranges share cards and tie. Clubs and diamonds are alike, so a diamond on the river is solved as a club.
SMALL = spot("KhTh7s2s", "AKs,77:0.5,QJs,98s:0.7", "AKs,QJs:0.4,TT,AcAd", 10, 22, "60", rake=5, cap=1.5)
SMALL_LOCKS = [
    lock((BET,), 3, "QJs,AcAd", fixed={2: 0.3}, barred=[FOLDS]),
    lock((CHECK, CHECK, NUMBERS["9h"]), 2, "98s,AKs", fixed={BET: 0.4}, barred=[BET]),
]


@pytest.fixture(scope="module", params=[(), SMALL_LOCKS], ids=["free", "locked"])
def rough(request):
    """It is far from solved, so that a best reply gains something everywhere."""
    solver = Solver(replace(SMALL.game(), locks=request.param))
    assert solver.game.swaps == [(0, 1)]
    solver.learn(6)
    return solver, BruteForce(solver, 0.05, 1.5)


def test_values_and_exploitability_are_those_of_playing_out_every_deal(rough):
    solver, brute = rough
    assert solver.values() == approx([brute.whole_range(player, False) for player in (0, 1)], abs=1e-4)
    assert solver.exploitability() == approx(brute.exploitability(), abs=1e-5)
    assert solver.exploitability() > 0.01


@pytest.mark.parametrize(
    "steps",
    ["", "1", "1 0", "0 1 2", "1 1", "1 1 Ac", "1 1 Ad", "1 1 Ad 1", "0 0 Jd 0 1", "0 0 Jd 1 1", "0 0 9h", "0 0 9h 1"],
)
def test_a_nodes_values_are_those_of_playing_out_every_deal(rough, steps):
    (solver, brute), path = rough, tuple(NUMBERS[step] if step in NUMBERS else int(step) for step in steps.split())
    view = solver.at(path)
    for player, hands in enumerate(brute.hands):
        assert view.values[player, hands] == approx(brute.values(path, player), abs=2e-3, nan_ok=True)
        played = solver.at(path, as_played=True).values[player, hands]
        assert played == approx(brute.values(path, player, best=False), abs=2e-3, nan_ok=True)
    for action, values in enumerate(view.action_values):
        actor, added = solver.game.tree.nodes["kind"][view.node], solver.game.tree.nodes["amount"]
        after = brute.values((*path, action), actor) - max(added[solver.game.tree.children(view.node)[action]], 0)
        assert values[brute.hands[actor]] == approx(after, abs=2e-3, nan_ok=True)


def test_a_lock_holds_only_for_its_hands_and_its_card():
    solver = solved(replace(SMALL.game(), locks=SMALL_LOCKS), 0.002)
    facing, river, other = (solver.at(path).strategy for path in ((BET,), (0, 0, NUMBERS["9h"]), (0, 0, NUMBERS["9s"])))
    assert mean(facing[FOLDS], "QJs,AcAd") == 0
    assert np.nanmin(facing[2, parse_range("QJs,AcAd") > 0]) >= 0.3
    assert mean(river[BET], "98s,AKs") == approx(0.4)
    assert mean(other[BET], "98s,AKs") != approx(0.4, abs=0.02)
    assert np.nanmax(abs(facing.sum(axis=0) - 1)) < 1e-9


@pytest.mark.parametrize(
    ("board", "dealt"),
    [("Kh9h4h", "Qs Jd"), ("Kh9h4h", "Qd Js"), ("Kh9h4h", "Qs Js"), ("KhKs4d", "Qs Jh"), ("KhKs4h4s", "Qd")],
)
def test_symmetry_changes_no_figure(board, dealt, monkeypatch):
    typed = spot(board, "AQs,JJ,T8s", "AJs,QQ,T9s:0.5", raises="")
    short = Solver(typed.game())
    monkeypatch.setattr(postflop, "symmetries", lambda *_: [])
    long = Solver(typed.game())
    assert short.game.memory < long.game.memory
    # Later rounds would part the two by rounding, wherever a hand's actions are worth the same.
    short.learn(1), long.learn(1)
    path = tuple(step for card in dealt.split() for step in (CHECK, CHECK, NUMBERS[card]))
    for here in ((), path[:3], (*path, BET)):
        assert short.at(here).values == approx(long.at(here).values, abs=1e-3, nan_ok=True)
    assert short.solve(0.002).exploitability <= 0.002 >= long.solve(0.002).exploitability
    assert short.values() == approx(long.values(), abs=0.02)
    assert short.at(path).ranges == approx(long.at(path).ranges, abs=0.25)


def test_a_range_that_favours_a_suit_keeps_it_apart():
    assert spot("Kh9h4h", "AQs", "QQ").game().swaps == [(0, 1), (0, 3), (1, 3)]
    assert spot("Kh9h4h", "AQs,AcJc", "QQ").game().swaps == [(1, 3)]


@pytest.mark.parametrize("threads", [2, 3])
@pytest.mark.parametrize("board", ["KhTh7s2s", "KhTh7s"])
def test_threads_change_no_figure(threads, board, monkeypatch):
    monkeypatch.setattr(postflop, "_WORTH_THREADS", 0)
    game = replace(replace(SMALL, board=board).game(), locks=SMALL_LOCKS[:1])
    alone, together = Solver(game), Solver(game, threads)
    assert len(together._shares_of_work) == threads
    alone.learn(3), together.learn(3)
    assert together.values() == approx(alone.values(), abs=1e-3)
    assert together.exploitability() == approx(alone.exploitability(), abs=1e-4)
    assert together.at((BET,)).strategy == approx(alone.at((BET,)).strategy, abs=1e-3, nan_ok=True)


@pytest.mark.parametrize(
    ("name", "quick"),
    [
        ("river-wide", False),
        ("turn-wide", False),
        ("flop-three-bet", False),
        ("turn-wide", True),
        ("flop-three-bet", True),
    ],
)
def test_the_stated_memory_is_a_little_more_than_is_taken(name, quick):
    game = spot(**REFERENCE[name], quick=quick).game()
    Solver(game).exploitability()  # Loading the compiled code is no part of it.
    tracemalloc.start()
    Solver(game, threads=2).exploitability()
    taken = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert taken <= game.memory <= (2.5 if quick else 1.2) * taken + 300_000


def test_a_tree_that_is_too_large_is_refused_with_its_size():
    game = spot(**REFERENCE["flop-three-bet"]).game()
    game.require_room(300_000_000)
    with pytest.raises(TooLargeError, match=r"needs 23\d MB of memory, and there is 200 MB; use fewer sizes"):
        game.require_room(200_000_000)
    with pytest.raises(TooLargeError, match="GB of memory"):
        spot("Kh7d2c", "random", "random", 1, 30, "25,50,100", "100").game().require_room(10**10)
    with pytest.raises(TooLargeError, match="lines of betting"):
        spot("Kh7d2c", "AA", "QQ", 1, 1000, "1,2,3", "1,2,3").game()


def test_a_solve_that_is_stopped_says_where_it_is_and_can_go_on():
    solver, told = Solver(spot(**REFERENCE["river-wide"]).game()), []
    stopped = solver.solve(1e-5, lambda report: told.append(report) or report.rounds > 12)
    assert stopped.rounds == told[-1].rounds == solver.rounds < 30
    assert stopped.exploitability == solver.exploitability() > 0.01
    assert 0 == told[0].done(1e-3) < stopped.done(1e-3) < solver.solve(1e-3).done(1e-3) == 1


@pytest.mark.parametrize("runouts", ["grouped", "fine"])
def test_grouped_runouts_value_the_first_actions_nearly_as_all_of_them_do(runouts):
    typed = spot(**REFERENCE["turn-three-bet"])
    exact, quick = solved(typed.game(), 0.002), Solver(replace(replace(typed, quick=True).game(), runouts=runouts))
    quick.learn(150)
    assert quick.values() == approx(exact.values(), abs=0.01 * typed.pot)
    gains = [view.action_values - view.action_values[CHECK] for view in (exact.at(), quick.at())]
    assert np.nanmean(abs(gains[0][1:] - gains[1][1:])) < 0.015 * typed.pot


@pytest.mark.parametrize("board", ["Js8s4d", "Js8s4d2c"])
def test_grouped_runouts_are_exact_when_no_one_can_bet_later(board):
    typed = replace(spot(board, "AKs,88,T9s", "QQ,AJs,76s", stack=30), bets=("100", "100" * (len(board) > 6), ""))
    exact, quick = (solved(replace(typed, quick=quick).game(), 2e-4) for quick in (False, True))
    assert quick.values() == approx(exact.values(), abs=0.005)


def test_what_the_tree_lacks_is_refused():
    with pytest.raises(ValueError, match="no hand of one range"):
        spot("Kh7d2c", "AsAh", "AsKs,AhKs").game()
    with pytest.raises(ValueError, match="no such line"):
        Solver(SMALL.game()).at((CHECK, CHECK, NUMBERS["Kh"]))
    with pytest.raises(ValueError, match="only a player's decision"):
        Solver(replace(SMALL.game(), locks=[lock((BET, FOLDS), 2, "AKs")]))
    with pytest.raises(ValueError, match="no single cards"):
        Solver(replace(SMALL, quick=True).game()).at((CHECK, CHECK, 0, NUMBERS["Ac"]))


def test_a_combo_that_meets_no_one_has_no_value():
    values = solved(spot("Kh7d2c9s3s", "AsAh,QQ", "AsKs,AhKd").game()).at().values[0]
    assert np.isnan(values[COMBO_NAMES.index("AsAh")])
    assert mean(values, "QQ") == approx(0, abs=0.01)
