import io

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


def test_what_cannot_be_trained_is_a_wrong_call(theread):
    for arguments, words in ((["--own"], "no new decision"), (["--opponent", "Nobody"], "Nobody")):
        run = theread("train", *arguments)
        assert (run.code, words in run.err) == (2, True)
