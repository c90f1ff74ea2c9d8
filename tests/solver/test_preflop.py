from dataclasses import replace

import numpy as np
import pytest

from tests.ranges.hands import play
from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBOS, unblocked
from theread.equity.preflop import EXAMPLES, preflop_row
from theread.poker.unfinished import table_of
from theread.solver.preflop import baseline
from theread.solver.preflop.baseline import baseline_at, seating_of
from theread.solver.preflop.make_baseline import CASES, ROOM, ROUNDS
from theread.solver.preflop.solving import CLASS_SIZES, solve
from theread.solver.preflop.tree import Menu, build_tree
from theread.solver.tree import NO_RAKE, Rake

pytestmark = pytest.mark.slow


def at(script, stacks=(100,) * 6, rake=NO_RAKE, used=None):
    hand = play(script, stacks=stacks)
    return baseline_at(hand, len(hand.actions), rake, used)


def played(solution):
    return 1 - solution.strategy[0] @ CLASS_SIZES / 1326


def against_range(own, weights):
    """Give a class's equity against a range by class, and the share of all deals that the range is, combo by combo."""
    hole = tuple(COMBOS[EXAMPLES[own]].tolist())
    met = weights[CLASS_OF] * unblocked(hole)
    return preflop_row(hole) @ met / met.sum(), met.sum() / 1225


def test_a_call_of_a_push_has_its_exact_value():
    called = at("10", (10, 10))
    for own in (CLASS_NAMES.index(name) for name in ("AA", "K5o", "76s", "22")):
        equity, _ = against_range(own, called.ranges[1])
        assert called.solution.values[1, own] == pytest.approx(20 * equity - 9, abs=0.01)


def test_push_or_fold_is_the_published_equilibrium():
    # At 10 big blinds the Nash charts have the small blind push 58.3% of hands, and the big blind call with 37.4%.
    seating, _ = seating_of(table_of(play("", stacks=(10, 10))), 10_000, 1)
    # A small blind that is no bet of the player's own leaves them no limp, and the stacks are then 10 with it.
    seating = seating._replace(stacks=(9.5, 9.5), bets=(0.5, 0.0), top=0.5, dead=1.0)
    pushes = solve(seating, build_tree(seating, NO_RAKE, Menu(9.5, only_size=True)), np.ones((2, 169)), rounds=1000)
    assert pushes.amounts.tolist() == [-1, 9.5] and played(pushes) == pytest.approx(0.583, abs=0.012)
    facing = seating._replace(bets=(0.5, 9.5), top=9.5, actor=0, acted=(False, True), pending=(True, False), raises=1)
    ranges = np.array([np.ones(169), pushes.strategy[1]])
    assert played(solve(facing, build_tree(facing, NO_RAKE, Menu()), ranges)) == pytest.approx(0.374, abs=0.02)


def test_a_lock_is_answered_by_the_values_worked_by_hand():
    # The big blind is held to calling a push with pairs and folding the rest.
    seating, _ = seating_of(table_of(play("", stacks=(10, 10))), 10_000, 1)
    nodes, pairs = (
        build_tree(seating, Rake(0.05, 0.6), Menu()),
        np.array([len(name) == 2 for name in CLASS_NAMES]) * 1.0,
    )
    [pushed] = np.flatnonzero((nodes["parent"] == 0) & (nodes["amount"] == 9.5))
    solution = solve(seating, nodes, np.ones((2, 169)), {pushed: np.array([1 - pairs, pairs])})
    for own in (CLASS_NAMES.index(name) for name in ("AA", "A5s", "72o")):
        equity, calls = against_range(own, pairs)
        assert solution.values[-1, own] == pytest.approx((1 - calls) * 1.5 + calls * (19.4 * equity - 9.5), abs=1e-3)


def test_a_side_pot_is_paid_apart_from_the_main_pot():
    # A 5 bb stack with AA and a 20 bb stack with QQ are all in. KK calls, for a main pot of 15 and a side pot of 30.
    seating, _ = seating_of(table_of(play("5 20", stacks=(20, 20, 5))), 10_000, 1)
    ranges = np.ones((3, 169))
    ranges[0], ranges[2] = (np.equal(CLASS_NAMES, name) for name in ("QQ", "AA"))
    solution = solve(seating, build_tree(seating, NO_RAKE, Menu()), ranges)
    # KK has 81.9% against QQ, and 17.7% against both. Three-way equity is an approximation.
    assert solution.values[1, CLASS_NAMES.index("KK")] == pytest.approx(0.819 * 30 + 0.177 * 15 - 19, abs=0.8)


def test_ranges_open_up_towards_the_button_and_with_antes_and_close_with_rake():
    shares = [played(at("f " * folds, (100,) * 9).solution) for folds in range(7)]
    assert shares == sorted(shares) and 0.08 < shares[0] < 0.14 and 0.38 < shares[-1] < 0.52
    defended = [played(at("f f f 2.5 f", rake=rake).solution) for rake in (NO_RAKE, Rake(0.05, 4))]
    assert defended[1] < defended[0] - 0.05
    assert played(baseline.answer(CASES["6-100-1-0"])) > shares[3] + 0.03


def test_a_larger_open_is_defended_less():
    shares = [played(at(f"f f f {size} f").solution) for size in (2, 3, 5, 10, 100)]
    assert shares == sorted(shares, reverse=True) and shares[0] > 0.6 and shares[-1] < 0.1


def test_a_shipped_case_is_what_its_command_makes_and_a_real_table_finds_it(monkeypatch):
    assert set(baseline.shipped()) == {question.key for question in CASES.values()}
    again, kept = CASES["4-20-1-0"].solved(ROUNDS, ROOM), baseline.shipped()[CASES["4-20-1-0"].key]
    assert again.values == pytest.approx(kept.values, abs=0.02)
    baseline.answer.cache_clear()
    monkeypatch.setattr(baseline, "solve", None)
    found = at("f", (97, 120, 100, 88, 100, 104, 111), Rake(0.05, 3))
    assert (found.solution.values == baseline.shipped()[CASES["6-100-0-5/4"].key].values).all()


@pytest.mark.parametrize(
    ("script", "stacks", "most"),
    [("", (28, 30, 22, 29, 31, 42, 50, 33, 13), 0.2), ("c c c 3.6", (248, 60, 52, 102, 62, 3.6), 0.3)],
)
def test_a_tournaments_cut_tree_leaves_someone_to_punish_a_wide_raise(script, stacks, most):
    hand = replace(play(script, stacks=stacks), tournament="1", added=10_000)  # The added blind stands for antes.
    assert played(baseline_at(hand, len(hand.actions)).solution) < most
