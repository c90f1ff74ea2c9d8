import re
from unittest.mock import Mock

from tests.dashboard.histories import bulk, steal
from tests.dashboard.reading import finished, press, words
from tests.hands.site_files import gg_hand
from theread.dashboard import jobs


def test_pasted_hands_go_in_around_a_refusal_then_are_read_and_withdrawn(empty):
    text = bulk(steal(1), steal(2).replace("p1 f", "p2 f"), steal(3))
    app = empty("imports")
    app.checkbox(key="read_now").uncheck()
    app.text_area[0].set_value(text)
    finished(press(app, "Import text"))
    assert "Imported 2 new hands" in words(app)
    line = int(re.search(r"out of turn.* pasted text ?, line (\d+)", words(app))[1])
    assert text.splitlines().index("[2]") < line <= text.splitlines().index("[3]")

    assert "missing or stale: 2" in words(app)
    assert "Read 6 decisions in 2 hands" in words(finished(press(app, "Read them now")))
    assert len(app.dataframe[0].value) == 1  # reruns started no second import
    assert re.search(r"Refused earlier.*out of turn.* pasted text", words(app))

    app.selectbox(key="withdraw").set_value(1).run()
    assert "and 2 hands went with it" in words(finished(press(app, "Withdraw")))
    assert "No hands yet" in words(app.switch_page("views/hands/page.py").run())


def test_a_folder_is_imported_by_its_path_as_windows_copies_it(empty, tmp_path):
    folder = tmp_path / "--my hands"
    folder.mkdir()
    (folder / "one.phh").write_text(steal(1), encoding="utf-8")
    app = empty("overview")  # an empty home page imports on the spot
    app.checkbox(key="read_now").uncheck()
    app.text_input[0].set_value(f'"{folder}"')
    assert "Imported 1 new" in words(finished(press(app, "Import path").switch_page("views/imports/page.py")))


def test_a_wrong_or_missing_source_starts_nothing(empty, tmp_path):
    app = empty("imports")
    assert "Paste a hand history first" in words(press(app, "Import text"))
    assert "Type a path first" in words(press(app, "Import path"))
    app.text_input[0].set_value(str(tmp_path / "absent"))
    assert "Nothing can be opened at" in words(press(app, "Import path"))
    assert not jobs.busy()


def test_a_job_that_fails_gives_its_reason(empty):
    app = empty("imports")
    jobs.start("Withdrawing", ["withdraw", "7", "--json"])
    assert "there is no import 7" in words(finished(app))


def test_a_stop_that_arrives_twice_interrupts_the_job_once(tmp_path):
    job = jobs.Job("Playing", tmp_path, Mock(), ("", ""))
    job.stop()
    job.stop()
    assert job.process.send_signal.call_count == 1


def test_a_site_with_no_time_zone_is_given_one(empty):
    app = empty("imports")
    app.checkbox(key="read_now").uncheck()
    app.text_area[0].set_value(gg_hand(1))
    assert "from GGPoker name no time zone" in words(finished(press(app, "Import text")))
    app.selectbox(key="zone GGPoker ").set_value("Asia/Tokyo").run()
    assert "name no time zone" not in words(finished(press(app, "Set")))
    assert "2025-01-15 11:00 UTC" in words(app.switch_page("views/hands/page.py").run())
