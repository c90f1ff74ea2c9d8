import pandas as pd
import pytest

from theread.beliefs import wording


def figure(mean, **about):
    return {"mean": mean, "low": mean - 0.1, "high": mean + 0.1, "n": 100, "source": "real", "hands": 9} | about


def study(equity, bits):
    """The controls' equity scores 0.3, and the learned model gains 2 bits."""
    probes = {"task": "equity", "metric": "r", "stage": "postflop", "probe": "linear", "best": True, "layer": 1}
    scores = {"trained": equity, "untrained": 0.1, "tokens": 0.3, "shuffled": 0, "majority": 0}
    guesses = {"trained": bits, "learned": 2}
    return {
        "kept_source": "real",
        "model": {"hands": 9},
        "figures": [figure(score, reads=reads, **probes) for reads, score in scores.items()],
        "guesses": [
            figure(score, reads=reads, site=None, street="postflop", lead=figure(score - bits))
            for reads, score in guesses.items()
        ],
    }


@pytest.mark.parametrize(
    ("equity", "bits", "said"),
    [
        (0.4, 0.05, ("No.", "no sign", "no better than a blind guess")),
        (0.6, 1.0, ("In part.", "roughly", "2.0 times as likely", "that model 4.0 times")),
        (0.9, 1.95, ("Yes.", "quite well", "about as well as")),
        (0.4, 2.5, ("In part.", "no sign", "better than our")),
    ],
)
def test_the_answer_follows_the_figures_either_way(equity, bits, said):
    answer = wording.answer(study(equity, bits))
    assert [part for part in said if part not in answer] == []


@pytest.mark.parametrize(("most", "said"), [(0.65, "does not clearly change"), (0.8, "improves"), (0.2, "gets worse")])
def test_a_trend_is_named_only_where_the_intervals_are_apart(most, said):
    table = pd.DataFrame([figure(most, reads="trained", hands=900), figure(0.5, reads="trained", hands=100)])
    assert said in wording.of_sizes("It", table, "r")


def test_a_maps_neighbours_are_set_beside_any_two_dots():
    points = pd.DataFrame({"x": [0, 1, 10, 11], "y": 0.0, "colour": [0.1, 0.2, 0.7, 0.8]})
    assert wording.of_map(points) == "Neighbours differ by 10.0 ±0.0 points, and any two dots by 43.3."
