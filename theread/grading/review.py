"""One decision of a stored hand, graded and put into words."""

from typing import NamedTuple

from sqlalchemy import Engine

from theread.grading.prizes import standing_in
from theread.grading.rake import rake_against
from theread.grading.situation import NoValueError, situation_at
from theread.grading.values import action_values, added_by
from theread.grading.words import Advice, advice, judged, label
from theread.hands.fits import learned_model
from theread.hands.listing import load_hand
from theread.poker.view import decisions
from theread.ranges.model import players_of


class Review(NamedTuple):
    title: str
    correct: bool
    chosen: str  # This is the label of the action that was taken.
    advice: Advice


def reviewed(db: Engine, hand_id: str, index: int, full: bool = False) -> Review:
    if (hand := load_hand(db, hand_id)) is None:
        raise NoValueError("the hand is no longer in this database")
    model = learned_model(db)
    situation = situation_at(hand, index, model, rake_against(db, players_of(hand)[0]), standing=standing_in(db, hand))
    values = action_values(situation, model, added_by(decisions(hand)[index]), full)
    assert values.chosen
    spot, grade = situation.spot, values.grade(values.chosen)
    return Review(
        judged(spot, values.chosen, grade), grade.correct, label(spot, values.chosen), advice(situation, values)
    )
