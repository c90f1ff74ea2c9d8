import pytest

from tests.dashboard.reading import markup, press
from tests.made_hands import made_hand, store
from theread.bot.match import OWN_NAME, Match
from theread.bot.opponents import named_opponent
from theread.bot.replay import disagreements, replay_bot
from theread.bot.stored_matches import play_match
from theread.bot.versions import shipped_bots
from theread.dashboard import jobs
from theread.hands.filters import Filters
from theread.hands.people import find_player


def test_the_page_goes_from_no_hands_to_agreement_and_matches(empty, own_db):
    assert "No hands of the bot" in markup(empty("bot"))
    store(own_db, [made_hand(number, names=("<b>Ann</b>", "Ben", "Cy")) for number in range(8)])
    assert "Ask the bot" in [button.label for button in empty("bot").button]
    replay_bot(own_db, shipped_bots())
    bot = shipped_bots()["holdem"]
    play_match(own_db, Match(bot, named_opponent(bot, "needler"), 1), 5)
    shown, worst = markup(empty("bot")), disagreements(own_db, Filters()).iloc[0]
    assert f"{worst['hand'].replace(':', '%3A')}&amp;decision={worst['index']}" in shown
    assert all(
        part in shown for part in ("By street", "By position", "&lt;b&gt;Ann", "What each layer adds", "needler")
    )
    assert "<b>Ann" not in shown


@pytest.mark.parametrize(
    ("low", "high", "said"),
    [
        (1, 2, 'good" role="status">The bot won'),
        (-2, -1, 'bad" role="status">The bot lost'),
        (-1, 2, ' " role="status">Neither'),
    ],
)
def test_a_match_is_announced_in_the_colour_of_its_result(empty, monkeypatch, low, high, said):
    report = {"bb_per_deal": (low + high) / 2, "low": low, "high": high, "deals": 100, "against": "rules"}
    outcome = jobs.JobOutcome(
        "bot", report | {"player": OWN_NAME, "bb_per_100": 50, "fallbacks": {}, "stopped": False}, ""
    )
    monkeypatch.setattr(jobs, "job_panel", lambda command, show: show(outcome))
    assert said in markup(empty("bot"))


def test_the_replayer_gives_the_bots_move_with_the_graders_cost(empty, own_db):
    store(own_db, [made_hand(number) for number in range(4)])
    replay_bot(own_db, shipped_bots())
    worst = disagreements(own_db, Filters()).iloc[0]
    shown = markup(empty("hands", hand=worst["hand"], decision=str(worst["index"]), bot="1"))
    assert shown.count("The bot would") == 1
    assert f"The grader sides with the bot, by {worst['ev_difference_bb']:.2f} bb" in shown


def test_a_match_can_be_between_a_clone_and_anyone_else(empty, own_db, monkeypatch):
    store(own_db, [made_hand(1)])
    started, ben = [], find_player(own_db, "Ben")
    monkeypatch.setattr(jobs, "start", lambda title, arguments: started.append(" ".join(arguments)))
    app = empty("bot")
    app.selectbox(key="Against holdem").set_value("floater").run()
    assert "Calls one bet with little" in markup(app)
    app.selectbox(key="Player holdem").set_value("one of your players").run()
    press(app.selectbox(key="Player clone").set_value(ben).run(), "Play")
    assert f"clone:#{ben}" in started[0] and "floater" in started[0]
