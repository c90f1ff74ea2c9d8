import pytest
from streamlit.testing.v1 import AppTest

pytestmark = pytest.mark.slow


def page():
    from theread.dashboard.views.tournaments.push_fold import show_push_fold

    show_push_fold()


def drawn(app):
    assert not app.run().exception
    return " ".join(each.proto.body for each in app.get("html"))


def test_the_grids_follow_the_table_the_prizes_and_who_is_all_in():
    app = AppTest.from_function(page, default_timeout=120)
    assert drawn(app).count('class="tr-grid"') == 5
    app.selectbox(key="pf seats").set_value(2)
    assert "<b>SB</b> shoves <b>58.3%</b>" in drawn(app)
    app.session_state["pf facing 2"] = ["SB"]
    assert "<b>BB</b> calls <b>37.4%</b>" in drawn(app)
    app.text_input(key="pf Prizes").set_value("30,<b>")
    assert "&#x27;&lt;b&gt;&#x27; is not an amount" in drawn(app)
