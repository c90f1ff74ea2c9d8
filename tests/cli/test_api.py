import runpy
import warnings
from pathlib import Path

import numpy as np
import pytest

from tests.made_hands import made_hand, store
from theread.api import COMBOS, Database, UnreadHandsWarning, solve
from theread.store.database import open_database


class Ignorant:
    def __init__(self):
        self.asked = []

    def likelihood(self, decisions, players):
        self.asked.append(len(decisions))
        return np.ones(len(COMBOS))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "a.db"
    store(open_database(path), [made_hand(number) for number in range(400)])
    with Database(path) as db:
        yield db


def test_the_example_runs(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "study.py"))["main"](
        [Path(__file__).parents[2] / "sample_histories" / "simulated-2025-01.phhs"]
    )
    said = capsys.readouterr().out
    assert "mine" in said and "Overpair" in said and "Empty DataFrame" not in said


def test_decisions_say_when_hands_are_unread(study):
    with pytest.warns(UnreadHandsWarning, match="400 of the hands"):
        assert study.decisions().empty
    assert study.replay() == 400
    with warnings.catch_warnings(action="error", category=UnreadHandsWarning):
        assert len(study.decisions()) == study.spots()["n"].sum() + study.spots("hero")["n"].sum()


def test_a_spots_hands_join_the_others_and_a_wrong_spot_gets_a_reason(study):
    found = study.spot_hands(limit=5, position="late")
    assert len(found.merge(study.hands(), on=["hand", "played_at"])) == 5
    assert study.spot_hands("hero", pot_type="bomb pot")["played_at"].dtype == found["played_at"].dtype
    for wrong, said in (({"textur": "dry"}, "texture"), ({"who": 5}, "takes text"), ({"solve": 1.5}, "whole number")):
        with pytest.raises(ValueError, match=said):
            study.spots(**wrong)


def test_an_outside_model_that_knows_nothing_scores_as_a_uniform_guess(study):
    scores = study.audit({"mine": Ignorant()}).set_index(["whose", "model", "measure"])["value"]["opponents"]
    assert scores["mine", "bits"] == pytest.approx(0, abs=1e-6)
    assert scores["mine", "bits_over_ours"] == pytest.approx(-scores["learned_player", "bits"], abs=1e-5)
    assert study.audit_split()["side"].value_counts().to_dict() == {"fit": 280, "score": 120}


def test_posteriors_of_many_hands_are_those_of_each_and_a_model_cannot_look_ahead(study):
    many = study.posteriors(limit=8)
    assert many.index.get_level_values("hand").nunique() == 8
    np.testing.assert_allclose(many.loc["Testroom:3"], study.ranges("Testroom:3"), atol=1e-7)
    assert not np.allclose(study.posteriors(["Testroom:3"], "classic"), many.loc["Testroom:3"])
    model = Ignorant()
    assert (len(study.posteriors("Testroom:3", model)), model.asked[0]) == (model.asked[-1], 1)
    model.likelihood = lambda *_: np.zeros(1326)
    with pytest.raises(ValueError, match="above 0"):
        study.posteriors("Testroom:3", model)


def test_the_other_tables_are_tidy(study):
    grades = study.grades(hands=4)
    assert set(grades["hand"]) <= set(study.hands()["hand"]) and set(grades["street"]) >= {"preflop"}
    assert {"title", "cost", "low", "high"} <= set(study.habits(hands=4))
    assert {"period", "term", "coef"} <= set(study.leak_coefficients(hands=4))
    shares = study.alpha("Ben").groupby(["spot", "whose"])["share"].sum()
    assert shares.to_numpy() == pytest.approx(1)
    assert study.fits().empty and study.fit()["model"] == study.fits()["model"][0]


def test_a_solved_river_bluffs_and_calls_as_the_textbook_says():
    river = solve("Kh7d2c9h3s", "AA,QJs", "KQs", 10, 10, bets="100", target=0.05)
    assert sum(river.ev) == pytest.approx(10, abs=1e-3)
    calls = river.strategy("all in").query("action == 'Call 10'")
    assert calls["share"].mean() == pytest.approx(0.5, abs=0.03)
    with pytest.raises(ValueError, match="check or all in 10 can"):
        river.strategy("fold")
