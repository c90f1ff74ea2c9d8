import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import theread.dashboard
from tests.dashboard.reading import markup, words
from tests.made_hands import made_hand, store
from theread.beliefs.report import MEASURES, QUESTIONS
from theread.store.database import open_database

PAGE = Path(theread.dashboard.__file__).with_name("views") / "beliefs" / "page.py"


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("THEREAD_DB", str(tmp_path / "page.db"))

    def open_view(view=""):
        app = AppTest.from_file(str(PAGE), default_timeout=120)
        app.query_params["view"] = view
        assert not app.run().exception
        return app

    return open_view


@pytest.mark.parametrize(("view", "charts"), [("reads", 2), ("probes", 2), ("steering", 1), ("sizes", 2), ("maps", 3)])
def test_each_chart_has_a_finding_and_axis_titles_and_each_switch_changes_the_findings(page, view, charts):
    app = page(view)
    assert "Precomputed" in words(app)
    assert len(app.get("vega_lite_chart")) == markup(app).count("tr-sentence") == charts
    for chart in app.get("vega_lite_chart"):
        spec = json.loads(chart.proto.spec)
        assert all(spec.get("layer", [spec])[0]["encoding"][axis]["title"] for axis in "xy")
    for place in range(1, len(app.segmented_control)):
        before, control = words(app), app.segmented_control[place]
        shown = control.format_func(control.value)
        control.set_value(next(option for option in control.options if option != shown)).run()
        assert words(app) != before, control.label


def test_each_question_has_its_own_finding(page):
    app = page("probes")
    for place, question in enumerate(QUESTIONS):
        assert f"A probe reads {question.subject} from" in words(app.selectbox[0].select_index(place).run())


def test_every_measure_stands_beside_every_control(page):
    table = page("details").dataframe[0].value
    assert set(table["Measure"]) == set(MEASURES.values())
    controls = ["Untrained network", "Text alone", "Shuffled answers", "Constant answer"]
    assert table[["Linear", "MLP", *controls]].stack().str.contains("±").all()


def test_it_opens_on_a_hand_that_was_played_out_and_names_stay_text(page, tmp_path):
    assert "This is a simulated example" in words(page())
    db = open_database(tmp_path / "page.db")
    store(db, [made_hand(number, names=("Ann", "<b>Ben</b>")) for number in range(10)])
    db.dispose()
    app = page()
    shown = markup(app)
    assert not [
        part for part in ("tr-table", "Bayesian range", "(held)", "Flop: ", "&lt;b&gt;Ben") if part not in shown
    ]
    assert "<b>Ben" not in shown
    assert "simulated" not in shown
    assert "Flop: " not in markup(app.selectbox[2].select_index(0).run())
