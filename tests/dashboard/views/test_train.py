from tests.dashboard.reading import markup, parameters, press, words
from tests.made_hands import made_hand, store
from theread.dashboard.links import aim_of, drill_url
from theread.grading.aim import Aim
from theread.grading.answers import read_answers
from theread.hands.people import find_player
from theread.ranges.learned.model import LearnedModel


def test_train_hides_the_answer_and_stores_it_once_across_tabs_and_reloads(empty, own_db):
    app, other_tab = empty("train", street="river", line="raise"), empty("train", street="river", line="raise")
    assert "tr-grid" not in markup(app) and "tr-solved" not in markup(app)
    assert "%" not in words(app)
    assert "Against proper play" in words(app.button(key="call").click().run())
    assert markup(app.run()).partition("tr-solved")[2].count('chosen"') == 1
    app.session_state["train range"] = app.session_state.question.situation(LearnedModel()).spot.live[0]
    assert "tr-grid" in markup(app.run())
    assert "Call" in markup(other_tab.button(key="fold").click().run()).partition("tr-verdict")[2][:30]
    assert [answer.graded.choice for answer in read_answers(own_db)] == ["call"]
    press(app, "Next")
    assert " of 1" in words(app)
    assert empty("train", street="river", line="raise").session_state.question == app.session_state.question


def test_a_leaks_link_drills_that_leak_against_that_player(empty, own_db):
    store(own_db, [made_hand(1)])
    aim = Aim(3, True, (0.25, 0.4), "out")
    app = empty("train", **parameters(drill_url(aim, find_player(own_db, "Ben"))))
    assert "Ben" in words(app)
    assert app.toggle(key="train drill").value
    app.button(key="fold").click().run()
    graded = read_answers(own_db)[0].graded
    assert (graded.street, graded.in_position, 0.25 <= graded.required_equity <= 0.4) == (3, False, True)


def test_every_part_of_an_aim_survives_its_link_and_a_size_is_graded_as_chosen(empty, own_db):
    priced = Aim(2, True, (0.275, 1 / 3), "not-bb", "bet", "weak-pair")
    assert aim_of(parameters(drill_url(priced))) == priced
    app = empty("train", **parameters(drill_url(Aim(3, position="late", line="unbet", holding="air"))))
    size = app.button(key="raise 4").label.partition(" (")[0]
    app.button(key="raise 4").click().run()
    (answer,) = read_answers(own_db)
    assert (answer.shown["chosen"], answer.graded.line, answer.graded.position in ("CO", "BTN")) == (
        size,
        "unbet",
        True,
    )


def test_a_mangled_link_is_ignored_and_missing_hands_are_explained(empty):
    assert aim_of({"street": "ocean", "price": "9-", "position": "<b>", "facing": "?"}) == Aim()
    assert "no hands of yours" in words(empty("train", spots="own", against="12"))


def test_a_short_stacked_spot_says_what_is_played_for_and_grades_in_it(empty):
    app = empty("train", spots="short-satellite", line="open")
    assert "are paid alike" in words(app) and "needed" not in words(app)
    app.button(key="call").click().run()
    assert "needed for prizes" in words(app) and "Values are by ICM" in words(app)
    app.session_state["train range"] = app.session_state.question.situation(LearnedModel()).spot.opponents[0]
    assert "gets here with" in words(app.run())
