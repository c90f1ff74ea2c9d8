import html
import re
from urllib.parse import parse_qsl

import pytest

from tests.dashboard.histories import HOSTILE
from tests.dashboard.reading import follow, markup, parameters, press, words
from theread.dashboard.links import solver_url

POLAR = {"board": "KsQd7c3h2s", "oop": "KK,55", "ip": "JJ", "pot": 10.0, "stack": 10.0, "bets River": "100"}


def typed(app, fields):
    for name, value in fields.items():
        kind = (
            app.text_area if name in ("oop", "ip") else app.text_input if isinstance(value, str) else app.number_input
        )
        kind(key=f"solver {name}").set_value(value)
    return app.run()


def solved(app):
    assert app.session_state["solver run"].wait(120)
    return app.run()


def click(app, text):
    """Follow the last link on the page that holds this text, as the script in the browser does."""
    links = [
        link for link in re.findall(r'<a [^>]*href="#([^"]*)"(.*?)</a>', markup(app), re.DOTALL) if text in link[1]
    ]
    for name, value in parse_qsl(html.unescape(links[-1][0])):
        app.session_state[name] = int(value)
    return app.run()


@pytest.fixture
def polar(empty):
    return solved(press(typed(empty("solver"), POLAR | {"target": 0.01}), "Solve"))


def test_a_typed_spot_is_solved_walked_and_copied(polar):
    assert "OOP takes 5.00 and IP 5.00. Solved in" in words(polar)
    assert "Weak pair 66.7% 75% 25% 0%" in words(polar)
    next(box for box in polar.selectbox if box.label == "Part").set_value(1).run()
    assert re.fullmatch(r"KK,55:0.2\d+", polar.code[0].value)
    assert "IP to act Pot 20 · 50.0% of hands come this way" in words(click(polar, "All in 10"))
    assert markup(click(polar, "JJ: 6 combos")).count('aria-label="Js"') == 6
    assert "The hands are shown down" in words(click(polar, "Call 10"))
    assert "OOP to act" in words(click(polar, ">OOP"))


def test_a_lock_shows_what_it_changed_and_is_taken_off_again(polar):
    click(polar, "All in 10").multiselect(key="solver classes").set_value(["Flush"]).run()
    assert "not in the player's range" in words(press(polar, "Lock and solve again"))
    polar.multiselect(key="solver classes").set_value(["Weak pair"]).run()
    said = words(solved(press(polar, "Lock and solve again")))
    assert "After all in 10, IP never folds with weak pair." in said
    assert "OOP takes 6.67 (+1.67 with the locks)" in said
    assert "Call 10 100.0% was 50" in said
    assert "No hand gets here" in words(click(polar, "Fold"))
    assert "OOP takes 5.00 and" in words(solved(press(polar, "Unlock")))


def test_locks_outlast_a_change_of_range_but_not_of_sizes(polar):
    solved(press(polar, "Lock and solve again"))
    assert "before your changes" in words(typed(polar, {"ip": "JJ,TT"}))
    said = words(solved(press(polar, "Solve")))
    assert "OOP never checks with any hand" in said
    assert "with the locks" not in said
    assert "never checks" not in words(solved(press(typed(polar, {"bets River": "50"}), "Solve")))


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        (
            {"board": "Kh7d2c", "oop": "random", "ip": "random", "bets River": "10,20,40,80"},
            "GB of memory, and there is",
        ),
        ({"pot": None}, "The pot must be"),
        ({"target": 0.0}, "The target is a percentage"),
        ({"line": HOSTILE}, "'<img src=http://127.0.0.1:9/a"),
    ],
)
def test_what_cannot_be_solved_is_refused_before_it_starts(empty, fields, said):
    app = typed(empty("solver"), fields)
    assert said in words(app)
    assert "<img" not in markup(app)
    assert next(button for button in app.button if button.label == "Solve").disabled


def test_a_long_solve_is_stopped_and_then_walked_through_a_river_card(empty, monkeypatch):
    monkeypatch.setattr("theread.solver.running.share_of_pot", lambda target: 1e-15)  # No machine gets there first.
    app = press(empty("solver"), "Solve")
    assert "MB of memory" in app.get("progress")[0].proto.text
    assert "Stopped short of the target" in words(solved(press(app, "Stop")))
    assert "Choose the next card" in words(click(click(app, "Check"), "Check"))
    assert "Flush " in words(click(app, 'aria-label="2d"'))


def test_the_replayer_leads_to_its_decision_with_the_real_size_and_hand(filled, ids):
    assert "Solve this spot" not in words(filled("hands", hand=ids[1], decision="2"))
    url = re.search('href="([^"]*)">Solve this spot', markup(filled("hands", hand=ids[1], decision="10")))[1]
    app = solved(filled("solver", **parameters(html.unescape(url))))
    for expected in ("From a pot of 40.5 bb", "Bet 20 49% played", "BB to act", "Held"):
        assert expected in words(app)
    assert app.text_input(key="solver board").value == "Kd8s3c4h9d"


def test_a_real_bet_that_the_solver_never_makes_is_locked_as_it_was_read(filled, ids):
    app = solved(filled("solver", **parameters(solver_url(ids[1], 10, 1))))
    app = solved(press(typed(app, {"oop": "KK,88,33", "ip": "QQ,JJ", "target": 0.05}), "Solve"))
    assert "almost never plays this way" in words(app)
    said = words(solved(press(app, "Lock it as read")))
    assert "After check, BTN bets 20 as often as the read says with each hand." in said


def test_a_flop_from_read_gets_a_quick_look_that_ends_with_its_street(empty):
    app = press(empty("read"), "Fold to me")
    for label in ("3×", "Fold", "Call 2"):
        press(app, label)
    next(field for field in app.text_input if field.label == "flop").set_value("Js7d2c")
    press(press(app, "Deal the flop"), "½ pot")
    said = words(solved(follow(app, "Solve")))
    for expected in ("This is a quick look", "BTN to act", "Call 3.2", "Held"):
        assert expected in said
    assert "A quick look ends with its first street" in words(click(app.switch_page("views/solver/page.py"), "Call"))


def test_an_address_that_leads_to_no_spot_says_why(filled, ids):
    assert "not in this database" in words(filled("solver", open="nothing", at="x"))
    assert "on Read in this tab first" in words(filled("solver", read="1"))
    for number, decision in ((1, 0), (2, 0), (3, None)):
        assert "takes no-limit hold'em after" in words(
            filled("solver", **parameters(solver_url(ids[number], decision)))
        )
