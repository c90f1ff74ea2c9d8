import re
from pathlib import Path

import theread.sample_histories
from tests.dashboard.histories import HOSTILE, SHOVE
from tests.dashboard.reading import markup, more, parameters, press, rows, words
from tests.made_hands import made_hand, store
from theread.dashboard.links import read_url
from theread.grading.samples import played_sample, value_hands
from theread.hands.filters import Filters
from theread.hands.importing import import_files
from theread.hands.listing import hand_page, log_position, tags_and_note
from theread.poker.identity import hand_id
from theread.store import log
from theread.store.database import open_database


def test_the_list_links_one_page_of_hands_and_counts_them_all(filled):
    app = filled()
    assert "34 found" in words(app)
    assert len(set(rows(app))) == 25


def test_opponents_cards_are_hidden_until_they_are_shown_or_asked_for(filled, ids):
    app = filled(hand=ids[1])
    app.selectbox(key="viewer").set_value(2).run()
    for _ in range(15):  # up to and including Cat's show
        assert 'aria-label="Ah"' in markup(app)
        assert 'aria-label="Qs"' not in markup(app)
        assert " mark" not in markup(app)
        assert "Bob to act" not in words(app)
        press(app, "Next")
    assert 'aria-label="Qs"' in markup(press(app, "Result"))
    assert 'aria-label="7c"' not in markup(app)
    assert 'aria-label="7c"' in markup(press(app, "Deal").toggle(key="reveal").set_value(True).run())


def test_a_link_to_a_decision_shows_its_price(filled, ids):
    app = filled(hand=ids[1], decision="3").selectbox(key="viewer").set_value(2).run()
    assert "Cat to act" in words(app)
    assert "34.1% needed to call" in words(app)  # 14 to win 41
    assert "Bob (BB) raises to 20" in words(app)
    assert markup(app).count('class="tr-cell') == 169
    assert "Bob (BB) raises to 10 bb" in words(app.toggle(key="in_blinds").set_value(True).run())


def test_the_range_after_a_hardly_seen_move_carries_a_warning_from_that_move_on(empty, own_db, tmp_path):
    (tmp_path / "shove.phhs").write_text(SHOVE, encoding="utf-8")
    import_files(own_db, [tmp_path / "shove.phhs"])
    shove = hand_page(own_db, Filters())["id"].item()
    for decision, warned in (("0", False), ("1", True)):
        app = empty(hand=shove, decision=decision).selectbox(key="viewer").set_value(0).run()
        assert ("hardly seen" in words(app.selectbox(key="focus").set_value(2).run())) == warned
    assert "hardly seen" in words(empty("read", **parameters(read_url(shove, 1))))


def test_omaha_has_equity_against_random_holdings_and_no_grid(filled, ids):
    app = filled(hand=ids[2])
    assert "equity against a random holding" in words(app)
    assert "95% interval" in words(app)
    assert "tr-cell" not in markup(app)


def test_stud_has_its_actions_and_result(filled, ids):
    said = words(filled(hand=ids[3]))
    assert all(part in said for part in ("Ann brings in 2", "+3", "−3", "No ranges in this game"))


def test_the_replayer_moves_down_the_list_and_across_its_pages(filled, stored):
    order = list(hand_page(stored, Filters(), 0, 100)["id"])
    app = filled()
    app.query_params["hand"] = order[24]
    app.run().button(key="Next hand").click().run()
    assert app.session_state.replaying[0] == order[25]


def test_a_simulated_hand_is_labelled_in_the_list_and_the_replayer(empty, tmp_path):
    sample = next(Path(theread.sample_histories.__file__).parent.glob("*.phhs")).read_text(encoding="utf-8")
    (tmp_path / "one.phhs").write_text(sample.partition("\n[2]")[0], encoding="utf-8")
    db = open_database(tmp_path / "empty.db")
    import_files(db, [tmp_path / "one.phhs"])
    for app in empty(), empty(hand=hand_page(db, Filters())["id"].item()):
        assert re.search('class="tr-tag[^>]*>Simulated<', markup(app))


def test_tags_and_a_note_are_stored_once_shown_as_text_and_filter_the_list(empty, own_db):
    store(own_db, [made_hand(1), made_hand(2)])
    hand, before = hand_page(own_db, Filters())["id"][0], log_position(own_db)
    app = empty(hand=hand)
    app.text_input[0].set_value("<b>Bluff")
    app.text_area[0].set_value(HOSTILE)
    press(press(press(app, "Save").run(), "Next"), "Save")
    assert tags_and_note(own_db, hand) == (["<b>bluff"], HOSTILE)
    assert log_position(own_db) == before + 1
    assert HOSTILE in words(app)
    assert "<img" not in markup(app)
    said = words(more(empty()).selectbox(key="filter tag").set_value("<b>bluff").run())
    assert "1 found" in said
    assert "<b>bluff note" in said


def test_the_replayer_sorts_a_range_into_classes_of_hand_and_lists_its_combos(filled, ids):
    app = filled(hand=ids[1])
    assert "beats your hand" not in words(app)
    press(app, "Result").toggle(key="combos").set_value(True).run()
    combos = app.dataframe[0].value
    assert len(combos) == 47 * 46 // 2 and "of this range beats your hand" in words(app)
    commonest, share = next(combos.groupby("Is")["Share"].sum().nlargest(1).items())
    assert re.search(rf"{commonest} [\d.]+% {share:.1f}%", words(app))


def test_the_replayer_says_when_the_model_is_out_of_its_depth(empty, own_db):
    store(own_db, [made_hand(1, tournament="7")])
    assert "err near the bubble" in words(empty(hand=hand_page(own_db, Filters())["id"].item()))


def test_the_replayer_grades_a_decision_as_the_stored_grades_do(empty, own_db):
    hands = [made_hand(number) for number in range(6)]
    store(own_db, hands)
    value_hands(own_db, Filters())
    worst = played_sample(own_db, Filters()).decisions.nlargest(1, "loss").iloc[0]
    with own_db.connect() as connection:
        [hand] = log.live_hands(connection, [int(worst["hand"])]).values()
    app = empty("hands", hand=hand_id(hand), decision=str(worst["idx"]))
    assert f"wins {worst['loss']:.2f} bb more" in words(app.toggle(key="grade").set_value(True).run())
