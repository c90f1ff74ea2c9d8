import io
from typing import get_args

from theread.cli.train import Holding, Line, Position
from theread.grading.aim import HOLDINGS, LINES, SEAT_GROUPS, SEATS, SIDES
from theread.grading.answers import read_answers
from theread.store.database import open_database


def choices():
    db = open_database("test.db")
    found = [(answer.graded.street, answer.graded.choice) for answer in read_answers(db)]
    db.dispose()
    return found


def test_training_works_on_an_empty_database_and_asks_again_after_a_slip(theread, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("x\n\nF\ncall\nq\n"))
    run = theread("train", "--street", "RIVER", "--facing-bet")
    assert run.code == 0
    assert choices() == [(3, "fold"), (3, "call")]
    assert "equity" not in run.out.partition("[f]old")[0]
    assert run.out.count("% equity and the call needs") == 2


def test_training_stops_at_the_count_or_the_end_of_input(theread, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("c\nc\n"))
    assert theread("train", "--street", "river", "--spots", 1).code == 0
    assert len(choices()) == 1
    assert theread("train", "--street", "river").code == 0
    assert len(choices()) == 2


def test_a_line_a_holding_and_a_size_can_be_chosen(theread, monkeypatch):
    assert (get_args(Line), get_args(Holding)) == (tuple(LINES), tuple(HOLDINGS))
    assert set(get_args(Position)) == {*SIDES, *SEATS, *SEAT_GROUPS}
    monkeypatch.setattr("sys.stdin", io.StringIO("r\n4\n"))
    run = theread("train", "--street", "river", "--line", "initiative", "--holding", "strong", "--spots", 2)
    db = open_database("test.db")
    answers = read_answers(db)
    db.dispose()
    assert [(each.graded.line, each.graded.choice) for each in answers] == [("initiative", "raise")] * 2
    assert all(each.graded.holding in HOLDINGS["strong"].members for each in answers)
    assert (
        f"[b]{answers[0].shown['chosen'][1:]}," in run.out and f"[4] {answers[1].shown['chosen'].lower()}," in run.out
    )
    assert "With your whole range" in run.out


def test_what_cannot_be_trained_is_a_wrong_call(theread):
    for arguments, words in ((["--own"], "no new decision"), (["--opponent", "Nobody"], "Nobody")):
        run = theread("train", *arguments)
        assert (run.code, words in run.err) == (2, True)
