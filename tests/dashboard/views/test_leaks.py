from html import escape

from benchmarks import leak_players as players
from tests.dashboard.reading import markup, press, words
from tests.made_hands import made_hand, store
from theread.dashboard import jobs
from theread.dashboard.links import drill_url
from theread.grading.aim import Aim
from theread.grading.answers import Answer, record_answers
from theread.grading.samples import value_hands
from theread.grading.values import Graded
from theread.hands.filters import Filters
from theread.leaks.report import played_leaks


def test_the_page_offers_to_grade_hands_and_then_ranks_the_habits(empty, own_db, monkeypatch):
    started = []
    monkeypatch.setattr(jobs, "start", lambda title, arguments: started.append(arguments))
    store(own_db, [made_hand(number) for number in range(90)])
    app = press(empty("leaks"), "Grade 90 hands")
    assert started == [["leaks", "--json", "--hands=90"]] and "No hands are graded yet" in words(app)
    value_hands(own_db, Filters())
    top = played_leaks(own_db, Filters())["habits"][0]
    said = words(app.run())
    assert said.index(top["title"]) < said.index("All that is lost") < said.index("Going on against a bet")
    assert escape(drill_url(Aim(**top["aim"]))) in markup(app) and "&amp;decision=" in markup(app)
    assert "view=mistakes" in markup(app)


def test_answers_by_the_earlier_grader_are_marked_and_still_feed_the_regressions(empty, own_db):
    assert "No answers to go by yet" in words(empty("leaks"))
    rows = players.simulate(players.blind_to_price, 1000, 0).filter(Graded._fields).to_dict("records")
    record_answers(own_db, [Answer(str(i), "2025-03-02T19:15:00", True, Graded(**r), {}) for i, r in enumerate(rows)])
    said = words(empty("leaks"))
    assert "1,000 of them graded by the earlier grader" in said and "Simulated" in said
    assert "You all but ignore the price." in said
