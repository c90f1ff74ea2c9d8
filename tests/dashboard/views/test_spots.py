import html
import re

from tests.dashboard.reading import markup, parameters, press, words
from tests.made_hands import store
from tests.spots.planted import c_bets


def link_in(app, text):
    return parameters(html.unescape(re.search(rf'href="([^"]*)">(?:<[^>]*>)*{text}', markup(app))[1]))


def test_a_spot_is_asked_grouped_saved_and_followed_by_its_address(empty, own_db):
    store(own_db, c_bets(0, 100, 18, 85) + c_bets(200, 20, 55, 5), batch=200)
    app = empty("spots")
    assert "120 decisions by the pool: fold 75%, call 25%, raise 0%" in words(app) and "25% folds" in words(app)
    assert "100 decisions by the pool: fold 85%" in words(empty("spots", **link_in(app, "Small")))
    app.selectbox(key="spot street").set_value("turn").run().selectbox(key="spot facing").set_value("barrel").run()
    assert "30 decisions by the pool: fold 100%" in words(app) and "turn" in app.query_params["street"]
    app.text_input(key="spot name").set_value("<b>mine")
    assert link_in(press(app, "Save"), "&lt;b&gt;mine")["facing"] == "barrel"
    assert "That was left out" in words(empty("spots", street="fifth", who="nobody"))


def test_a_line_is_clicked_through_and_the_scan_leads_to_its_spots(empty, own_db):
    store(own_db, c_bets(0, 100, 18, 85), batch=200)
    app = empty("spots", view="tree", path="check")
    assert "Check 100%" in words(app)
    onward = html.unescape(re.findall(r'href="([^"]*)"><span class="tr-move raise', markup(app))[-1])
    assert "Fold 85%" in words(empty("spots", **parameters(onward)))
    found = empty("spots", view="scan")
    assert "100 decisions by the pool: fold 85%" in words(
        empty("spots", **link_in(found, "Bluff more with flop c-bets"))
    )
