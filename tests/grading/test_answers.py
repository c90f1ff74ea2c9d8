"""The literal payloads here were written by the first release."""

import gzip
import json
from dataclasses import fields
from pathlib import Path

from theread.bot import advice
from theread.bot.replay import encode_option
from theread.grading import answers
from theread.grading.options import Option
from theread.grading.values import Graded
from theread.grading.words import Advice, ValueRow
from theread.hands.restoring import restore_backup
from theread.leaks.report import answered_leaks
from theread.leaks.words import scope
from theread.ranges.model import Player
from theread.store import schema
from theread.train.questions import asked

KEPT = Path(__file__).parents[1] / "formats" / "revision-0001.jsonl.gz"
FIRST = Graded(
    equity=0.2652, required_equity=0.1665, position="CO", in_position=True, street=3, spr=0.479, aggression=4,
    facing_bet=True, pot=69.1, choice="fold", best="call", correct=False, loss=8.1827,
)  # fmt: skip


def test_kept_answers_keep_their_grades_and_their_spots_keep_their_keys(db):
    with gzip.open(KEPT) as backup:
        kept = [event for event in map(json.loads, backup) if event.get("name") == "train-answered"]
    restore_backup(db, KEPT)
    found = answers.read_answers(db)
    assert found[0].graded == FIRST
    assert [answer.shown for answer in found] == [json.loads(event["payload"])["shown"] for event in kept]
    assert all(answer.by_earlier_grader and "earlier" in answers.shown_advice(answer).method for answer in found)
    assert answered_leaks(db)["earlier_grader"] == 5 and "5 of them graded by the earlier" in scope(answered_leaks(db))
    assert [asked(answer).id for answer in found] == [event["key"] for event in kept]


def test_a_grading_fills_the_columns_of_its_table():
    assert list(answers.encode_graded(FIRST)) == schema.grades.c.keys()[3:-1]
    assert len(answers.encode_graded(FIRST)) == len(Graded._fields)


def test_a_player_is_written_and_read_as_released():
    player = Player(site="Room", name="Ann", stake="NL 1/2 EUR", anonymous=True, account="id7", simulated=False)
    stored = ["Room", "Ann", "NL 1/2 EUR", True, "id7", False]
    assert (answers.encode_player(player), answers.decode_player(stored)) == (stored, player)
    assert len(stored) == len(fields(Player)) - 2  # An answer lists its heroes apart, and its hand has the day.


def test_advice_is_written_and_read_in_its_stored_order():
    option = Option(kind="raise", amount=33.1, all_in=True, baseline=4.0, against=5.5, share=0.25, error=0.5)
    advice = Advice([ValueRow(label="All in 33.1", option=option, tag="exploit")], why="a", read="b", method="c")
    row = ["All in 33.1", ["raise", 33.1, True, 4.0, 5.5, 0.25, 0.5], "exploit"]
    shown = {"values": [row], "why": "a", "read": "b", "method": "c"}
    assert answers.encode_advice(advice) == shown and len(row[1]) == len(Option._fields)
    assert answers.shown_advice(answers.Answer("", "", False, FIRST._replace(verdict="fine"), shown)) == advice


def test_an_option_of_the_bot_is_written_as_released():
    option = advice.ScoredAction(
        action="bet", to=2.5, probability=0.12345, rules=1.0, q_net=None, correction=-0.25, score=0.75
    )
    assert encode_option(option) == ["bet", 2.5, 0.123, 1.0, None, -0.25, 0.75]
