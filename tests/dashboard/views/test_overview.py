import html
import re
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.dashboard.histories import HOSTILE, bulk, steal
from tests.dashboard.reading import markup, press, words
from tests.made_hands import made_hand, store
from theread.hands.importing import import_files
from theread.hands.people import find_player
from theread.hands.statements import name_heroes

DOLLARS = [made_hand(number) for number in range(12)]
EUROS = [made_hand(number, currency="EUR") for number in range(12, 17)]


def winnings(hands):
    return Decimal(sum(seat.net for hand in hands for seat in hand.seats if seat.hero)) / 10_000


def tiles(app):
    found = re.findall(r'<a class="tr-panel" href="([^"]*)"><span>(.*?)</span><b>(.*?)</b>', markup(app))
    return {label: (value.replace("−", "-").replace(",", ""), url) for url, label, value in found}


def follow(app, url):
    app.query_params.update(parse_qsl(urlsplit(html.unescape(url)).query))
    return app.run().switch_page("views/hands/page.py").run()


def test_the_headline_is_the_sum_of_the_heros_results_and_the_lines_add_up(empty, own_db):
    store(own_db, DOLLARS)
    shown = {label: value for label, (value, _) in tiles(empty("overview")).items()}
    assert Decimal(shown["Winnings"]) == winnings(DOLLARS) != 0
    assert Decimal(shown["Showdown"]) + Decimal(shown["Non-showdown"]) == winnings(DOLLARS)
    assert shown["bb/100"] == "–"  # twelve hands give no win rate


def test_kinds_of_money_add_up_only_in_big_blinds(empty, own_db):
    store(own_db, DOLLARS + EUROS)
    app = empty("overview")
    assert "mix EUR and USD" in words(app)
    assert Decimal(tiles(app)["Winnings"][0]) == 10 * winnings(DOLLARS + EUROS)
    next(box for box in app.selectbox if box.label == "Unit").set_value("EUR").run()
    value, url = tiles(app)["Winnings"]
    assert Decimal(value) == winnings(EUROS)
    assert "5 found" in words(follow(app, url))


def test_hands_that_the_hero_missed_are_not_behind_their_figures(empty, own_db):
    watched = made_hand(50, names=("Eve", "Ben", "Cy"))
    store(own_db, [*DOLLARS, watched])
    app = empty("overview")
    count, url = tiles(app)["Hands"]
    assert count == "12"
    assert "12 found" in words(follow(app, url))


@pytest.mark.parametrize(
    ("view", "link", "found"),
    [
        ("Position", r'href="([^"]*)"><span><bdi>BTN', 3),
        ("Day", r'href="([^"]*)"><span><bdi>2025-01-03', 1),
        ("Stake", r'href="([^"]*)"><span><bdi>NL', 12),
    ],
)
def test_a_row_leads_to_its_hands_and_leaving_them_undoes_that(empty, own_db, view, link, found):
    store(own_db, DOLLARS)
    app = empty("overview").button_group(key="breakdown").set_value(view).run()
    assert f"Hands {found} found" in words(follow(app, re.search(link, markup(app))[1]))
    assert "Hero dealt in ✕" in words(app)
    assert tiles(app.switch_page("views/overview/page.py").run())["Hands"][0] == "12"


def test_a_statistic_stands_beside_the_pools_and_a_starting_hand_leads_to_its_hands(filled, stored):
    app = filled("overview").selectbox(key="filter player").set_value(find_player(stored, "Dan")).run()
    app.button_group(key="breakdown").set_value("Statistics").run()
    assert "VPIP 100% 89 to 100 (30) pool 0% 0 to 6 (60)" in words(app)
    app.button_group(key="breakdown").set_value("Starting hand").run()
    assert "A5s 30 +90" in words(app)
    assert "30 found" in words(follow(app, re.search(r'href="([^"]*)"><b>A5s', markup(app))[1]))


def test_an_opponents_statistic_leads_to_the_hands_where_they_did_it(filled, stored):
    app = filled("opponents", player=str(find_player(stored, "Bob")))
    url = tiles(app)["3-bet"][1]
    app.query_params.clear()
    assert "Hands 1 found" in words(follow(app, url))
    assert "3-bet: yes ✕" in words(app)


@pytest.mark.parametrize("only", ["{", '{"took":"x"}', '{"player":1e99}', '{"since":3}', '{"colour":1}'])
def test_a_mangled_link_says_so(filled, only):
    said = words(filled(only=only))
    assert "could not be read" in said
    assert "34 found" in said


def test_with_no_hero_the_page_asks_for_one_and_then_shows_their_results(empty, own_db, tmp_path):

    (tmp_path / "a.phhs").write_text(bulk(steal(1, HOSTILE).replace("p1 ????", "p1 2c3c")), encoding="utf-8")
    import_files(own_db, [tmp_path / "a.phhs"])
    app = empty("overview")
    assert "Who are you?" in words(app)
    app.selectbox(key="first hero").set_value(find_player(own_db, HOSTILE)).run()
    assert tiles(press(app, "This is me"))["Winnings"][0] == "+3"
    assert HOSTILE in words(app)
    assert "<img" not in markup(app)


def test_hands_from_a_new_site_are_not_left_out_in_silence(empty, own_db):
    store(own_db, DOLLARS)
    name_heroes(own_db, [find_player(own_db, "Ann")])
    store(own_db, [made_hand(1, "Otherroom", ("Annie", "Flo"))])
    assert "also deal cards to Otherroom/Annie" in words(empty("leaks"))
    app = press(empty("overview"), "Count them as mine")
    assert tiles(app)["Hands"][0] == "13" and "also deal" not in words(app)


def test_what_to_look_at_next_leads_there_and_gives_way_to_a_filter(empty, own_db):
    store(own_db, [made_hand(number, names=("Ann", HOSTILE)) for number in range(30)])
    app = empty("overview")
    assert f"Read the report on {HOSTILE}" in words(app) and "<img" not in markup(app)
    assert f'href="./?player={find_player(own_db, HOSTILE)}"' in markup(app)
    assert "look at next" not in words(app.selectbox(key="filter position").set_value("BB").run())
