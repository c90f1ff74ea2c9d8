import pytest

from theread.grading.options import Evidence, Option, Values


def graded(*rows, pot=10):
    """Each row is a kind, its two values and perhaps an error. The first is the one chosen."""
    options = [Option(kind, place, False, one, two, 0.0, *error) for place, (kind, one, two, *error) in enumerate(rows)]
    return Values(tuple(options), pot, "solved", 0.5, Evidence()).grade(options[0])


@pytest.mark.parametrize(
    ("gap", "pot", "verdict"),
    [
        (0.19, 10, "fine"),
        (0.21, 10, "inaccuracy"),
        (0.99, 10, "inaccuracy"),
        (1.01, 10, "mistake"),
        (0.045, 1.5, "fine"),
    ],
)
def test_the_margin_is_a_share_of_the_pot_and_a_small_loss_is_kept(gap, pot, verdict):
    assert graded(("fold", 0, 0), ("call", gap, gap), pot=pot)[:2] == (verdict, pytest.approx(gap))


def test_an_action_loses_the_smaller_of_its_two_losses():
    assert graded(("fold", 0, 0), ("call", 3, 0.5))[:4] == ("inaccuracy", 0.5, 0, 0)
    assert graded(("fold", 0, 0), ("call", -1, 2))[:4] == ("fine", 0, 0, 2)


def test_a_size_is_judged_apart_from_the_kind():
    assert graded(("raise", 3, 3), ("raise", 5, 5), ("call", 4, 4))[:3] == ("fine", 2, 2)
    assert graded(("raise", 2, 2), ("raise", 5, 5), ("call", 4, 4))[:3] == ("mistake", 3, 3)


def test_an_estimate_is_unclear_where_its_error_is_larger_than_the_gap():
    assert graded(("fold", 0, 0), ("call", 1.5, 1.5, 2.0)).verdict == "unclear"
    assert graded(("fold", 0, 0), ("call", 2.5, 2.5, 2.0)).verdict == "mistake"
