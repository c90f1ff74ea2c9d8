import numpy as np
import pytest
from scipy import stats

from theread.beliefs.examples import TRUTH, collect_seat
from theread.beliefs.guesses import bits_of, compare
from theread.beliefs.one_hand import beliefs_in
from theread.engine.combos import CLASS_NAMES


def test_a_guess_gains_nothing_on_the_deal_and_all_there_is_on_the_truth(written, labeller):
    truth = collect_seat(written, 2, labeller).truth
    assert bits_of(truth["possible"] / truth["possible"].sum(1, keepdims=True), truth) == pytest.approx(0)
    certain = np.eye(169)[[CLASS_NAMES.index("AQs")] * 3]
    assert bits_of(certain, truth) == pytest.approx(np.log2([1225 / 4, 1081 / 4, 1035 / 4]))


def test_readers_are_compared_decision_by_decision_and_never_on_hands_that_one_learned_from():
    rng, truth = np.random.default_rng(0), np.zeros(300, TRUTH)
    own = rng.normal(size=300)
    truth["hand"], truth["street"], truth["learned"] = np.arange(300), 1, own + rng.normal(0.3, 0.1, 300)
    truth["seen"][:50], truth["held"][50:100], truth["learned"][:100] = True, -1, 9
    found = {(row["street"], row["reads"]): row for row in compare({("trained", 5): own}, ("trained", 5), truth)}
    assert {street for street, _ in found} == {"postflop", "flop"}
    learned, expected = found["flop", "learned"], stats.ttest_rel(truth["learned"][100:], own[100:])
    assert learned["n"] == 200
    assert (learned["lead"]["low"], learned["lead"]["high"]) == pytest.approx(expected.confidence_interval(), abs=1e-4)


def test_one_hand_shows_the_chances_that_the_study_scores_beside_the_truth(written, labeller):
    beliefs, truth = beliefs_in(written, 2), collect_seat(written, 2, labeller).truth
    assert [np.log2(each.bayes.on_truth / each.blind.on_truth) for each in beliefs] == pytest.approx(truth["suitless"])
    turn = beliefs[-1]
    assert (turn.held, turn.held_kind, turn.table.actor, turn.table.boards) == ("AQs", "Flush draw", 2, ("4hKs9h2c",))
    assert turn.real_equity == pytest.approx(37 / 44)  # Nine hearts are left, and two of them pair the board.
    assert turn.story[-1] == "Turn: BB checks."
