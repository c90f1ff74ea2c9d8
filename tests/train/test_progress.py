import pytest

from theread.grading.answers import Answer
from theread.grading.values import Graded
from theread.train.progress import loss_over_time, scores


def answers(losses, verdict="fine"):
    graded = Graded(0.5, 0.3, "BB", False, 3, 1.0, 1, True, 10.0, "call", "call", True, 0.0, verdict)
    return [Answer("", "2025-03-02T19:15:00", False, graded._replace(loss=loss), {}) for loss in losses]


def test_the_loss_leaves_out_the_earlier_graders_answers_and_says_so():
    history = answers([0] * 30, None) + answers([2, 0] * 10) + answers([0.5, 0] * 10)
    first, second = (stretch.loss for stretch in loss_over_time(history))
    assert (first.mean, first.n, second.mean, second.n) == pytest.approx((1, 20, 0.25, 20))
    assert first.low < 1 < first.high and 0 < second.low < 0.25 < second.high
    _, figure, detail = scores(history)[1]
    assert figure == "0.62 bb" and "over 40 answers, without the earlier" in detail


def test_too_few_answers_give_no_figure_and_no_trend():
    assert scores(answers([0] * 50, None) + answers([1] * 9))[1][1] == "–"
    assert loss_over_time(answers([1] * 39)) == []
