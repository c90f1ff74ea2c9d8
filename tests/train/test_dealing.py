from random import Random

import numpy as np
import pytest

from theread.grading.aim import HOLDINGS, LINES, SEAT_GROUPS, Aim
from theread.poker import cards
from theread.ranges.learned.model import LearnedModel
from theread.train.dealing import NoSpotError, deal_spot
from theread.train.opponents import UNKNOWN_PLAYER
from theread.train.questions import Question

MODEL = LearnedModel()


def dealt(aim, count):
    rng = Random(0)
    return [Question(*deal_spot(rng, MODEL, aim, UNKNOWN_PLAYER)) for _ in range(count)]


@pytest.mark.parametrize(
    "aim",
    [
        *(Aim(street, facing) for street in range(4) for facing in (True, False)),
        Aim(3, True, (0.33, 0.5), "out"),
        Aim(2, price=(0, 0.2), position="in"),
        Aim(0, position="UTG"),
        Aim(position="SB"),
        *(Aim(line=line) for line in LINES),
        *(Aim(holding=holding) for holding in HOLDINGS),
        *(Aim(0, position=group, line="open") for group in SEAT_GROUPS),
        Aim(0, position="BB", line="3-bet"),
        Aim(0, position="UTG", line="4-bet", holding="big"),
        Aim(0, True, line="first-in", position="SB", holding="offsuit"),
        Aim(2, True, (0, 0.23), "blinds", "bet", "pair"),
        Aim(3, True, None, "in", "raise", "air"),
    ],
    ids=str,
)
def test_a_dealt_spot_is_of_the_kind_asked_for_and_hides_the_other_cards(aim):
    for question in dealt(aim, 3):
        spot, hole = (situation := question.situation(MODEL)).spot, situation.hole
        assert aim.admits(spot, hole)
        assert [seat for seat, each in enumerate(question.hand.seats) if each.cards != "????"] == [spot.seat]
        assert cards.parse(question.hand.seats[spot.seat].cards + "".join(question.hand.boards))


def test_an_early_seat_of_a_full_table_can_face_a_limper():
    assert [each.situation(MODEL).spot.callers for each in dealt(Aim(0, line="limpers", position="LJ"), 2)] == [1, 1]


@pytest.mark.parametrize("aim", [Aim(3, holding="draw"), Aim(1, line="open"), Aim(line="bet", holding="suited")])
def test_parts_that_exclude_each_other_are_refused(aim):
    with pytest.raises(NoSpotError):
        dealt(aim, 1)


def test_a_spot_that_cannot_exist_is_refused_in_words():
    with pytest.raises(NoSpotError, match="needing 60% to 70%"):
        dealt(Aim(0, price=(0.6, 0.7)), 1)


def test_equity_and_price_vary_apart_and_are_often_close():
    situations = [question.situation(MODEL) for question in dealt(Aim(facing_bet=True), 150)]
    equity, price = np.array([(each.equity(1000)[0], each.spot.required_equity) for each in situations]).T
    assert abs(np.corrcoef(equity, price)[0, 1]) < 0.45
    assert price.std() > 0.06
    assert equity.std() > 0.12
    assert np.mean(abs(equity - price) < 0.1) > 0.35
