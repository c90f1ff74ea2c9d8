from tests.dashboard.reading import markup, parameters, press, words
from tests.made_hands import made_hand, store
from theread.dashboard.links import aim_of, drill_url
from theread.grading.aim import Aim
from theread.grading.answers import read_answers
from theread.hands.people import find_player


def test_train_hides_the_answer_and_stores_it_once_across_tabs_and_reloads(empty, own_db):
    app, other_tab = empty("train", street="river", facing="bet"), empty("train", street="river", facing="bet")
    assert "tr-grid" not in markup(app)
    assert "%" not in words(app)
    assert "Against proper play" in words(app.button(key="call").click().run())
    assert "tr-grid" in markup(app.run())
    assert "Call" in markup(other_tab.button(key="fold").click().run()).partition("tr-verdict")[2][:30]
    assert [answer.graded.choice for answer in read_answers(own_db)] == ["call"]
    press(app, "Next")
    assert " of 1" in words(app)
    assert empty("train", street="river", facing="bet").session_state.question == app.session_state.question


def test_a_leaks_link_drills_that_leak_against_that_player(empty, own_db):
    store(own_db, [made_hand(1)])
    aim = Aim(3, True, (0.25, 0.4), "out")
    app = empty("train", **parameters(drill_url(aim, find_player(own_db, "Ben"))))
    assert "Ben" in words(app)
    assert app.toggle(key="train drill").value
    app.button(key="fold").click().run()
    graded = read_answers(own_db)[0].graded
    assert (graded.street, graded.in_position, 0.25 <= graded.required_equity <= 0.4) == (3, False, True)


def test_a_mangled_link_is_ignored_and_missing_hands_are_explained(empty):
    assert aim_of({"street": "ocean", "price": "9-", "position": "<b>", "facing": "?"}) == Aim()
    assert "no hands of yours" in words(empty("train", spots="own", against="12"))
