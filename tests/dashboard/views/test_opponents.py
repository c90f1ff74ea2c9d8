import re

from tests.dashboard.histories import HOSTILE, TURNING
from tests.dashboard.reading import finished, follow, listed_players, markup, press, rows, words
from tests.made_hands import made_hand, store
from theread.hands.fits import fit
from theread.hands.importing import import_files
from theread.hands.people import find_player, who_is_who


def test_an_action_that_the_sample_missed_is_called_rare_and_given_no_count(empty, own_db, monkeypatch):
    monkeypatch.setattr("theread.opponents.report._SAMPLED_HANDS", 1)
    store(own_db, [made_hand(number) for number in range(12)])
    app = empty("opponents", player=str(find_player(own_db, "Ben")))
    [actions] = (group for group in app.button_group if group.label == "Action")
    assert {option.partition(" · ")[2] for option in actions.options} == {"1", "rare"}
    assert "Counts are from a random sample of 1 hold'em hand." in words(app)


def test_a_players_range_is_labelled_with_its_sample_and_marks_what_was_seen(filled, stored):
    app = filled("opponents", player=str(find_player(stored, "Dan")))
    assert "Counts are from 30 hold'em hands." in words(app)
    assert "Open, preflop, from any position" in words(app)
    assert re.findall(r'title="(\w+): [^"]*seen (\d+)×', markup(app)) == [("A5s", "30")]
    assert "VPIP 100% 89 to 100 (30)" in words(app)  # Wilson's interval
    assert "C-bet – too little data (0)" in words(app)
    assert len(rows(follow(app, "See these hands"))) == 25
    assert "30 found" in words(app)


def test_names_are_linked_and_unlinked_and_the_hero_is_named_and_found_again(empty, own_db):
    store(own_db, [made_hand(1, names=("Ann", "Ben")), made_hand(2, names=("Ann", "Cy"))])
    ann, ben, cy = (find_player(own_db, name) for name in ("Ann", "Ben", "Cy"))
    app = empty("opponents", view="who")
    app.selectbox(key="link name").set_value(cy)
    app.selectbox(key="link to").set_value(ann).run()
    assert "Not saved: Cy sat with Ann in 1 hand" in words(press(app, "Link"))
    app.selectbox(key="link to").set_value(ben).run()
    assert "Testroom/Ben (the name in reports)" in words(press(app, "Link"))
    press(app.multiselect(key="heroes").set_value([ben]).run(), "Replace the hero")
    assert set(who_is_who(own_db).heroes) == {ben, cy}
    press(app, "Add to the hero")
    app.button(key=f"unlink {cy}").click().run()
    assert set(who_is_who(own_db).heroes) == {ben}
    press(app, "Find from the cards")
    assert set(who_is_who(own_db).heroes) == {ann}


def test_every_view_shows_two_players_side_by_side(filled, stored):
    app = filled("opponents", player=str(find_player(stored, "Cat")))
    assert "has not been fitted to this player" in words(app)
    app.selectbox(key="compare").set_value(find_player(stored, HOSTILE)).run()
    assert markup(app).count('class="tr-cell') == 2 * 169
    assert len(app.code) == 2
    for view, said in (
        ("Value and bluffs", "Too few seen"),
        ("α against the pool", "1 played and 1 seen, worth 1 seen"),
        ("Statistics", "Everyone else in these hands"),
        ("Evidence", "The fit has not counted their hands"),
    ):
        assert said in words(app.button_group(key="report view").set_value(view).run())
        assert "<img" not in markup(app)


def test_the_choice_of_model_follows_from_a_player_to_the_replayer(filled, stored, ids):
    app = filled("opponents", player=str(find_player(stored, "Dan")))
    learned = app.code[0].value
    assert app.button_group(key="model switch").set_value("classic").run().code[0].value != learned
    app.query_params.clear()
    app.switch_page("views/hands/page.py").query_params.update(hand=ids[5])
    assert "The classic model's read" in words(app.run())
    app.selectbox(key="focus").set_value(2).run()
    assert "Speculative 14.0% 14.0%" in words(app)
    own = re.search(r"Speculative (\d+)", words(app.toggle(key="own alpha").set_value(True).run()))
    assert int(own[1]) > 40  # Dan has A5s every time


def test_a_fit_that_is_due_is_started_from_the_page(empty, own_db, monkeypatch):
    monkeypatch.setattr("theread.hands.fits.FEWEST_NEW_HANDS", 20)
    store(own_db, [made_hand(number) for number in range(30)])
    assert "not been fitted to 30 of your" in words(empty("imports"))
    said = words(finished(press(empty("opponents"), "Fit now")))
    assert "in 30 hands" in said
    assert "not been fitted to 30" not in said
    assert "missing or stale" not in said


def test_a_fitted_players_change_and_evidence_are_shown(empty, own_db, tmp_path):
    (tmp_path / "turning.phhs").write_text(TURNING, encoding="utf-8")
    import_files(own_db, [tmp_path / "turning.phhs"])
    fit(own_db)
    app = empty("opponents", player=str(find_player(own_db, "Dan")))
    assert re.search(r"They have changed. Since about 2025-03-0[45] they call or raise [78]\d%", words(app))
    said = words(app.button_group(key="report view").set_value("Evidence").run())
    assert re.search(r"cutoff or button \d{3} 3\d\d ", said) and "Facing a raise after the flop 0 0" in said


def test_the_list_is_searched_by_name(filled):
    app = filled("opponents")
    assert listed_players(app)[:3] == ["Ann", "Bob", "Dan"]
    assert listed_players(app.text_input(key="find opponent").set_value("cA").run()) == ["Cat"]
