from tests.dashboard.histories import HOSTILE
from tests.dashboard.reading import markup, parameters, press, rows, words
from tests.tournaments.texts import HANDS, winamax
from theread.dashboard.links import tournament_url
from theread.hands.importing import import_files
from theread.poker.money import UNIT
from theread.tournaments.entering import structures
from theread.tournaments.stored import tournament


def fill(app, **texts):
    for label, text in texts.items():
        next(field for field in app.text_input if field.label.startswith(label)).input(text)
    return app


def test_the_record_is_in_one_money_and_names_stay_text(empty, own_db, tmp_path):
    texts = [winamax("20€").replace("Night Owl", HOSTILE), winamax().replace("4401", "4402"), *HANDS]
    (tmp_path / "a.txt").write_text("".join(texts), encoding="utf-8")
    import_files(own_db, [tmp_path / "a.txt"])
    app = empty("tournaments")
    assert "up 10.00 EUR" in words(app) and "under 10 results" in words(app) and "1 in USD" in words(app)
    assert HOSTILE in words(app) and HOSTILE not in markup(app)


def test_a_link_opens_the_prizes_which_are_checked_saved_and_kept_for_reuse(empty, own_db, tmp_path):
    (tmp_path / "a.txt").write_text(HANDS[0], encoding="utf-8")
    import_files(own_db, [tmp_path / "a.txt"])
    app = empty("tournaments", **parameters(tournament_url("PokerStars", "7001")))
    assert app.expander[0].proto.expanded and len(rows(app)) == 1
    assert "percentages need the pool" in words(press(fill(app, Every="65% 35%", Save="Two"), "Save the prizes"))
    assert "Prizes: 2600; 1400 USD" in words(press(fill(app, Entrants="4"), "Save the prizes"))
    assert structures(own_db) == {"Two": "65% 35%"}
    assert "+1,550.00" in words(press(fill(app, Place="1"), "Save the result"))


def test_a_tournament_with_no_files_can_be_added(empty, own_db):
    app = empty("tournaments")
    assert "theread demo" in words(app)
    press(fill(app, Site="Club", Number="March", Buy="£20", Prize="55"), "Add the tournament")
    assert "+35.00" in words(app) and tournament(own_db, "Club", "March").profit == 35 * UNIT
