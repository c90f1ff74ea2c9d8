from dataclasses import replace
from random import Random

import pytest

from tests.made_hands import seen_by, store
from theread.audit.grades import BAD_CALLS, CALLS, checked_grades
from theread.grading.samples import value_hands
from theread.hands.filters import Filters
from theread.hands.people import find_player
from theread.poker.money import CENT, UNIT
from theread.simulator.dealer import CALL, FOLD, Move, Stakes, play, sit
from theread.simulator.styles import top_share
from theread.store.database import open_database


def called_off(number):
    """Ben goes all in for 20 big blinds with his best third of hands, and Ann calls with any two cards."""
    seats = [sit("Ann", 10 * UNIT, hero=True), sit("Ben", 2 * UNIT)]
    policies = [lambda *_: CALL, lambda hole, *_: Move("raise", 1000) if top_share(hole) < 0.35 else FOLD]
    hand = play(Random(number), Stakes(5 * CENT, 10 * CENT), seats, policies)
    return seen_by(replace(hand, site="Testroom", number=str(number), key=str(number)), "Ann")


def test_calls_with_any_two_cards_lose_what_the_grader_says(tmp_path):
    db, hands = open_database(tmp_path / "a.db"), [called_off(number) for number in range(900)]
    store(db, hands, batch=500)
    assert checked_grades(db, Filters()) is None
    value_hands(db, Filters())
    check = checked_grades(db, Filters())
    rows = {row.name: row for row in check.rows}
    # Any two cards have about 38% against that range, and pay 19 for a pot of 40.
    assert rows[CALLS].won["n"] == sum(hand.showdown for hand in hands)
    assert rows[CALLS].won["value"] == pytest.approx(0.38 * 40 - 19, abs=0.8)
    # The baseline's own range for that push is wider than Ben's, so it expects a little more.
    assert -1.5 < rows[CALLS].gap["value"] < 0 and rows[BAD_CALLS].won["high"] < rows[CALLS].won["value"]
    assert "graded as mistakes lost" in check.findings[-1][0]
    assert (
        checked_grades(db, Filters(showdown=True)) is checked_grades(db, Filters(player=find_player(db, "Ben"))) is None
    )
    db.dispose()
