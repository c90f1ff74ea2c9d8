from tests.dashboard.histories import HOSTILE
from tests.dashboard.reading import markup, parameters, press, words
from tests.made_hands import made_hand, store
from theread.dashboard.links import read_url
from theread.poker.identity import hand_id


def test_the_textbook_example_is_one_click_on_an_empty_database(empty):
    said = words(press(empty("read"), "Textbook KQo"))
    for expected in (
        "HJ raises to 9 bb",
        "40.0% needed to call",
        "against random cards",
        "Against the range shown",
        "61%",
    ):
        assert expected in said


def test_a_hand_is_logged_street_by_street_and_undone(empty):
    app = press(empty("read"), "Fold to me")
    for label in ("3×", "Fold", "Call 2"):
        press(app, label)
    next(field for field in app.text_input if field.label == "flop").set_value("AhKd2c")
    assert "Ah is already dealt" in words(press(app, "Deal the flop"))
    next(field for field in app.text_input if field.label == "flop").set_value("Js7d2c")
    press(press(app, "Deal the flop"), "½ pot")
    assert "BB bets 3.2 bb" in words(app)
    assert "Against proper play" in words(app)
    app.text_area[0].set_value("77")
    assert "90% in 3 combos" in words(press(app, "Use this range"))
    assert "BB bets" not in words(press(press(app, "Undo"), "Undo"))


def test_changing_the_table_starts_a_new_hand_in_a_seat_that_exists(empty):
    app = empty("read").selectbox(key="read position").set_value("UTG").run()
    app.selectbox(key="read players").set_value(2).run()
    assert app.selectbox(key="read position").value == "BTN"
    assert markup(app).count("tr-plate") == 2


def test_a_stored_hand_opens_by_its_link_and_names_stay_text(empty, own_db):
    hand = made_hand(3, names=("Ann", HOSTILE))
    store(own_db, [hand])
    app = empty("read", **parameters(read_url(hand_id(hand), 0)))
    assert HOSTILE in words(app)
    assert HOSTILE not in markup(app)
    assert press(app, "As played").session_state.draft.hand.actions == hand.actions[:3]
    assert len(press(app, "New hand").session_state.draft.hand.seats) == 6
    assert "not in this database" in words(empty("read", open="nothing"))


def test_the_address_holds_the_hand_and_a_mangled_one_says_so(empty):
    app = press(press(empty("read", against="classic"), "Fold to me"), "3×")
    given = {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    again = empty("read", **given)
    assert again.session_state.draft == app.session_state.draft and "You raise to 3" in words(again)
    assert again.selectbox(key="read opponent").value == "classic"
    mangled = empty("read", **given | {"moves": HOSTILE})
    assert "cannot be read" in words(mangled) and HOSTILE not in markup(mangled)


def test_a_hand_that_a_new_seat_replaced_can_be_brought_back(empty):
    app = press(press(empty("read"), "Fold to me"), "3×")
    assert "You raise to 3" not in words(app.selectbox(key="read position").set_value("UTG").run())
    assert "You raise to 3" in words(press(app, "Bring back the last hand"))
    assert app.selectbox(key="read position").value == "BTN"
