from dataclasses import replace
from random import Random

from benchmarks import leak_players as players
from tests.made_hands import made_hand, seen_by, store
from theread.grading.answers import Answer, record_answers
from theread.grading.values import Graded
from theread.poker.money import CENT, UNIT
from theread.simulator.dealer import CALL, FOLD, Move, Stakes, play, sit
from theread.simulator.styles import top_share
from theread.store.database import open_database


def stored(hands):
    db = open_database("test.db")
    store(db, hands, batch=500)
    db.dispose()


def shoved_at(number):
    """Ben goes all in, and Ann calls with about her best eighth of hands, however little it is."""
    rng = Random(number)
    stack = rng.choice((20, 25, 30, 50, 100, 200)) * CENT

    def ann(hole, spot, limits):
        return CALL if top_share(hole) < 0.25 * rng.random() else FOLD

    seats = [sit("Ann", 10 * UNIT, hero=True), sit("Ben", stack)]
    hand = play(rng, Stakes(5 * CENT, 10 * CENT), seats, [ann, lambda *_: Move("raise", 1000)])
    return seen_by(replace(hand, site="Testroom", number=str(number), key=str(number)), "Ann")


def test_dealt_hands_show_a_leak_and_shown_hands_get_a_warning(theread):
    stored([shoved_at(number) for number in range(900)])
    report = theread("leaks", "--json", "--workers", 1).json
    assert report["n"] == 900 and report["continue"][0]["low"] > 0
    assert report["best_continue"][0]["low"] > report["continue"][0]["high"]  # Equity all but settles an all-in.
    assert any(leak["key"] == "defend preflop -" and leak["examples"] for leak in report["leaks"])
    top = report["habits"][0]
    assert (top["street"], top["played"], top["established"]) == ("preflop", "fold", True)
    assert top["low"] <= top["cost"] <= top["high"] and top["cost"] < report["loss_per_100"] and top["examples"]
    assert len(top["periods"]) == 6 and f"{top['title']}: " in theread("leaks").out  # These hands have no dates.
    shown = theread("leaks", "--player", "Ben", "--json").json
    assert shown["leaks"] == shown["habits"] == [] and "Shown hands" in shown["warnings"][0]


def test_a_few_decisions_give_progress_and_no_verdict(theread):
    assert theread("leaks", "--json").json["n"] == 0
    stored([made_hand(number) for number in range(5)])
    report = theread("leaks", "--json").json
    assert 0 < report["n"] < 100 and report["correct"] == report["continue"] == report["leaks"] == []
    assert "of the 100 decisions" in theread("leaks").out
    assert theread("leaks", "--train", "--player", "Ann").code == theread("leaks", "--hands", 10**7).code == 2


def test_without_a_hero_the_report_is_of_train_answers(theread):
    db, rows = open_database("test.db"), players.simulate(players.planted, 400, 0).filter(Graded._fields)
    graded = [Graded(**row) for row in rows.to_dict("records")]
    record_answers(db, [Answer(str(i), "2025-03-02T19:15:00", False, own, {}) for i, own in enumerate(graded)])
    db.dispose()
    report = theread("leaks", "--json").json
    equity = report["continue"][0]
    assert (report["n"], report["source"], equity["term"]) == (400, "train", "equity")
    assert abs(equity["coef"] - 1.8) < 0.6 and report["train"]["continue"] == report["continue"]
