from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from benchmarks.habit_players import PLANTED, SOUND, dealt, decisions_of
from benchmarks.habits import is_planted, true_cost
from theread.grading.aim import HOLDINGS, Aim
from theread.intervals import of_costs
from theread.leaks.habit_words import Slip, played_word, title_of
from theread.leaks.habits import find_habits
from theread.leaks.periods import change_in, periods_of


@pytest.fixture(scope="module")
def bank():
    return dealt(range(400))


@pytest.mark.slow
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_habit_ranks_first_at_its_cost_and_its_end_is_seen(bank, name):
    hands = bank * 12
    [top, *_] = find_habits(decisions_of(hands, [name] * len(hands)), len(hands))
    assert is_planted(top, name) and top.established and top.low <= true_cost(bank, name) <= top.high
    assert not change_in(top.slips, top.chances)["changed"]
    [ended, *_] = find_habits(decisions_of(hands, [name] * (len(hands) // 2) + [SOUND] * (len(hands) // 2)), len(hands))
    assert change_in(ended.slips, ended.chances)["changed"]


@pytest.mark.slow
def test_a_player_who_follows_the_baseline_has_no_habit(bank):
    assert not find_habits(decisions_of(bank * 12, [SOUND] * len(bank) * 12), len(bank) * 12)


def folds(losses, holdings, **columns):
    """Each row faces a small bet on the turn where a call is best, and folds if it has a loss."""
    losses = np.array(losses, dtype=float)
    same = {
        "street": 2, "facing_bet": True, "line": "bet", "position": "BB", "in_position": False, "required_equity": 0.2,
        "pot": 10.0, "best": "call", "exploit": "call", "verdict": "any", "missed": 0.0, "amount": 0.0,
        "best_amount": 2.0,
    }  # fmt: skip
    own = {"hand": np.arange(len(losses)), "choice": np.where(losses > 0, "fold", "call"), "holding": holdings}
    return pd.DataFrame(same | own | {"loss": losses, "correct": losses == 0} | columns)


def test_a_habit_is_narrowed_to_where_its_cost_is_and_no_further():
    rows = folds([1] * 30 + [0] * 170, (["Middle pair", "Weak pair"] * 25 + ["Flush draw", "Set"] * 25) * 2)
    rows["required_equity"] = [0.2] * 100 + [0.35] * 100
    [habit] = find_habits(rows, 1000)
    assert habit.title == "You fold too often to small turn bets with a middle or weak pair"
    assert (habit.slips.sum(), habit.chances.sum(), habit.low < 3 < habit.high) == (30, 50, True)
    assert habit.cost == pytest.approx(3 * (1 - 2 / 30))


def test_one_large_loss_is_no_habit_and_a_few_are_only_watched():
    assert not find_habits(folds([80, 1, 1, 1] + [0] * 50, "Set"), 1000)
    assert [habit.established for habit in find_habits(folds([3] * 5 + [0] * 50, "Set"), 1000)] == [False]


def test_folding_with_nothing_to_call_is_a_habit_too():
    [habit] = find_habits(folds([2] * 5 + [0] * 20, "Weak pair", facing_bet=False, line="unbet"), 100)
    assert (habit.title, played_word(habit.aim, habit.slip)) == ("You fold the turn for free", "fold")


def test_an_exploit_that_was_missed_is_no_mistake():
    rows = folds([0] * 40, "Weak pair", exploit="fold", missed=1.0)
    assert not find_habits(rows, 500)
    [missed] = find_habits(rows, 500, "exploits")
    assert missed.title == "Against these opponents, you call turn bets too loosely"


def test_every_habit_has_a_title_of_its_own():
    slips = [
        Slip("fold", None),
        Slip("call", "fold"),
        Slip("call", "raise"),
        Slip("raise", "fold"),
        Slip("raise", "call"),
    ]
    aims = [Aim(0, line=line) for line in ("first-in", "limpers", "open", "3-bet", "4-bet")] + [
        Aim(1, True),
        Aim(3, True),
    ]
    titles = [title_of(replace(aim, holding=each), slip) for aim, slip, each in product(aims, slips, (None, *HOLDINGS))]
    assert len(set(titles)) == len(titles)


def test_periods_are_months_or_else_runs_of_hands_in_order():
    days = pd.date_range("2025-01-01", periods=600, freq="3h").astype("datetime64[s]").astype(np.int64)
    rows = pd.DataFrame({"hand": np.arange(600)[::-1], "time": days})
    by_month = periods_of(rows, 600).costs(np.arange(600.0) < 248)
    assert [(each["period"], each["cost"]) for each in by_month] == [
        ("2025-01", pytest.approx(100)),
        ("2025-02", 0),
        ("2025-03", 0),
    ]
    assert periods_of(rows.assign(time=np.nan), 660).labels[:2] == ["Hands 1–110", "Hands 111–220"]


def test_the_interval_of_rare_costs_holds_their_mean():
    rng = np.random.default_rng(0)
    held = [of_costs(rng.exponential(2, rng.poisson(15))) for _ in range(1000)]
    assert 0.92 < np.mean([low <= 30 <= high for _, low, high in held]) < 0.99
