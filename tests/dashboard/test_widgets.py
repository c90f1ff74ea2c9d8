import re
from dataclasses import fields, replace
from datetime import date

import pytest

from tests.dashboard.reading import listed_players, markup, more, press, rows, words
from tests.made_hands import made_hand, store
from theread.hands.filters import Filters
from theread.hands.listing import hand_page
from theread.hands.people import find_player
from theread.poker.identity import UNCLAIMED


def test_filters_narrow_the_list_and_survive_a_change_of_page(filled, stored):
    app = filled()
    app.selectbox(key="filter player").set_value(find_player(stored, "Cat")).run()
    assert len(rows(app)) == 1
    assert "+81" in words(app)  # Bob's 80 and the small blind
    app.switch_page("views/imports/page.py").run()
    assert listed_players(app.switch_page("views/opponents/page.py").run()) == ["Cat"]
    assert len(rows(app.switch_page("views/hands/page.py").run())) == 1
    assert len(rows(press(app, "Clear"))) == 25


def test_pot_size_filters_in_big_blinds(filled):
    assert len(rows(more(filled()).number_input(key="filter min_pot").set_value(80).run())) == 1


def test_filters_that_nothing_passes_say_why(filled):
    app = filled().date_input(key="filter since").set_value(date(2020, 1, 1)).run()
    assert "Hands with no date never pass" in words(app)


def test_hole_cards_that_are_not_understood_are_named(filled):
    assert "'AZs' is not understood" in words(more(filled()).text_input(key="filter cards").set_value("AZs").run())


def test_the_answer_to_whose_hand_gives_them_the_cards(empty, own_db):
    hand = made_hand(1)
    held = next(seat.cards for seat in hand.seats if seat.name == "Ben")
    shown = {action.seat for action in hand.actions if action.kind == "show"}
    seats = [seat._replace(hero=False, cards=seat.cards if i in shown else "????") for i, seat in enumerate(hand.seats)]
    store(own_db, [replace(hand, seats=tuple(seats), details={UNCLAIMED: held})])
    app = empty("overview")
    assert "Whose is “Your hand”?" in words(app)
    press(app.selectbox(key="your hand").set_value(find_player(own_db, "Ben")).run(), "This is me")
    assert "Your hand" not in words(app)
    assert sorted(hand_page(own_db, Filters())["cards"].item()) == sorted(held)


def test_no_file_is_made_until_it_is_asked_for(filled, monkeypatch):
    made = []
    for writer in ("hands.export.table_chunks", "hands.export.filtered_hands", "store.backup.write_backup"):
        monkeypatch.setattr(f"theread.{writer}", lambda *arguments: made.append(arguments))
    offered = [len(filled(page).get("download_button")) for page in ("hands", "opponents", "imports")]
    assert offered == [3, 3, 1]
    assert not made


def test_a_long_menu_of_players_is_searched_and_keeps_its_choice(filled, stored, monkeypatch):
    monkeypatch.setattr("theread.dashboard.widgets.blocks.MOST_OPTIONS", 2)
    app = filled()
    assert "Dan" not in app.selectbox(key="filter player").options
    app.text_input(key="find filter player").set_value("dA").run()
    app.selectbox(key="filter player").set_value(find_player(stored, "Dan")).run()
    app.text_input(key="find filter player").set_value("cat").run()
    assert app.selectbox(key="filter player").options == ["Dan", "Cat"]
    assert "30 found" in words(app)


@pytest.mark.parametrize("page", ["overview", "hands", "opponents", "report", "leaks", "calibration"])
def test_every_filter_in_force_is_on_the_page_without_opening_anything(filled, stored, page):
    cat, day = find_player(stored, "Cat"), date(2025, 1, 2)
    in_bar = {"player": cat, "position": "BTN", "stake": "NL 1/2 chips", "since": day, "until": day}
    in_bar |= {"game": "holdem", "tournament": False}
    others = {
        "opponent": find_player(stored, "Bob"), "site": "", "money": "chips", "table_size": 3,
        "pot_type": "3-bet", "min_pot": 1.0, "max_pot": 500.0, "tag": "odd", "min_stack": 2.0, "max_stack": 300.0,
        "cards": "AKs", "chance": "vpip", "took": "pfr", "showdown": True, "all_in": False, "seated": True,
        "start": 0, "end": 2**32,
    }  # fmt: skip
    assert {*in_bar, *others} == {field.name for field in fields(Filters)}
    address = {"report": {"player": str(cat)}, "leaks": {"view": "habits"}}.get(page, {})
    app = filled(page.replace("report", "opponents"), **address)
    app.session_state.filters = Filters(**in_bar, **others)
    assert set(re.findall(r'href="#unset=(\w+)"', markup(app.run()))) == set(others)
    assert "Opponent: Bob ✕" in words(app)
    shown = {each.key: each.value for each in (*app.selectbox, *app.date_input)}
    assert all(
        shown[f"filter {name}"] == value for name, value in in_bar.items() if (page, name) != ("report", "player")
    )
