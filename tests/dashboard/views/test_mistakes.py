"""The Mistakes and Preflop views of Leaks, and the grades on Hands."""

import html
import re

import pytest

from tests.dashboard.reading import markup, parameters, press, words
from tests.leaks.shoves import shove, with_ace
from tests.made_hands import store
from theread.grading.samples import value_hands
from theread.hands.filters import Filters
from theread.poker.identity import hand_id

HANDS = [shove(number) for number in range(60)]
ACES = [hand_id(hand) for hand in with_ace(HANDS)]


@pytest.fixture
def graded(empty, own_db):
    store(own_db, HANDS)
    value_hands(own_db, Filters())
    return empty


def links(app):
    return [parameters(html.unescape(url)) for url in re.findall(r'href="([^"]*grade=1)"', markup(app))]


def test_the_address_and_the_fields_narrow_the_list_together(graded):
    app = graded("leaks", view="mistakes", street="preflop", position="blinds", played="fold", best="nonsense")
    assert sorted(link["hand"] for link in links(app)) == sorted(ACES)
    assert "call 11" in words(app) and "from the blinds ✕" in words(app)
    app.selectbox(key="mistakes played").set_value("call").run()
    assert links(app) and not {link["hand"] for link in links(app)} & set(ACES)
    assert app.query_params["played"] in ("call", ["call"]) and "position" in app.query_params
    assert "No mistakes here" in words(app.selectbox(key="mistakes street").set_value(3).run())
    assert len(links(press(app, "Show all"))) == 25


def test_a_row_opens_its_grade_and_its_mark_waits_for_the_action(graded):
    app = graded("hands", **links(graded("leaks", view="mistakes", played="fold"))[0])
    assert "Fold is a mistake: call 11 wins" in words(app) and "??" not in words(app)
    assert "folds ??" in words(press(app, "Next"))


def test_the_list_of_hands_marks_only_current_grades(graded, monkeypatch):
    assert re.search(r"mistake \d+\.\d\d bb", words(graded("hands")))
    monkeypatch.setattr("theread.grading.values.VERSION", "another")
    assert "Grade" not in words(graded("hands"))


def test_a_hand_that_was_never_graded_is_reviewed_on_request(empty, own_db):
    store(own_db, with_ace(HANDS)[:1])
    app = empty("hands", hand=ACES[0])
    assert "Call 11 wins" not in words(app)
    assert "Call 11 wins" in words(app.toggle(key="review").set_value(True).run())


def test_preflop_opens_on_the_costliest_spot_with_its_finding_and_two_grids(graded):
    app = graded("leaks", view="preflop", position="UTG", line="4-bet")
    assert "BB, facing an open" in words(app) and "You call opens too loosely from the BB" in words(app)
    assert len(re.findall(r'title="AKs: ', markup(app))) == 2 and "Folds that should be played" in words(app)
