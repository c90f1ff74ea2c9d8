from benchmarks import leak_players as players
from tests.dashboard.reading import markup, press, words
from tests.made_hands import made_hand, store
from theread.dashboard import jobs
from theread.grading.answers import Answer, record_answers
from theread.grading.samples import value_hands
from theread.grading.values import Graded
from theread.hands.filters import Filters


def test_the_page_offers_to_value_hands_and_then_links_the_costliest(empty, own_db, monkeypatch):
    started = []
    monkeypatch.setattr(jobs, "start", lambda title, arguments: started.append(arguments))
    store(own_db, [made_hand(number) for number in range(90)])
    app = press(empty("leaks"), "Grade 90 hands")
    assert started == [["leaks", "--json", "--hands=90"]] and "No verdict yet" in words(app)
    value_hands(own_db, Filters())
    assert "Costliest hands" in words(app.run()) and "&amp;decision=" in markup(app)


def test_train_answers_show_progress_and_then_a_leak_to_drill(empty, own_db):
    assert "0 of the 100 decisions" in words(empty("leaks"))
    rows = players.simulate(players.blind_to_price, 1000, 0).filter(Graded._fields).to_dict("records")
    record_answers(own_db, [Answer(str(i), "2025-03-02T19:15:00", True, Graded(**r), {}) for i, r in enumerate(rows)])
    app = empty("leaks")
    assert "Gives the price too little weight" in words(app) and "Simulated" in words(app)
    assert "page=train&amp;drill=1&amp;facing=bet" in markup(app)
