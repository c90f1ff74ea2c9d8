from dataclasses import replace
from random import Random
from typing import get_args

import pytest

from tests.ranges.hands import play
from theread.cli.train import Stage
from theread.grading.aim import Aim
from theread.grading.answers import read_answers, settle_answer, shown_advice
from theread.grading.situation import situation_at
from theread.ranges.learned.model import LearnedModel
from theread.tournaments.standing import Standing
from theread.train.dealing import NoSpotError
from theread.train.questions import Plan, asked, grade_answer, next_question
from theread.train.short_stacks import MIXED, STAGES, deal_short

pytestmark = pytest.mark.slow

MODEL = LearnedModel()


@pytest.mark.parametrize("stage", STAGES)
def test_a_spot_is_short_fits_the_aim_and_follows_only_folds_and_all_ins(stage):
    for seed, aim in enumerate((Aim(line="first-in", holding="suited"), Aim(position="BB", line="open"))):
        hand, standing = deal_short(Random(seed), stage, aim)
        found = situation_at(hand, None, MODEL, standing=standing)
        assert hand.seats[found.spot.seat].hero and aim.admits(found.spot, found.hole) and found.prizes
        assert all(made.action == "fold" or made.all_in for made in found.line)
        assert min(found.spot.effective_stack, found.spot.to_call if found.spot.raises else 99) <= 15


def test_the_command_offers_every_stage_and_none_is_after_the_flop():
    assert get_args(Stage) == (*STAGES, MIXED)
    with pytest.raises(NoSpotError, match="before the flop"):
        deal_short(Random(0), MIXED, Aim(street=3))


def test_a_miss_is_stored_with_its_prizes_and_returns_only_in_its_own_mode(new_db):
    db, plan = new_db(), Plan(Aim(line="open"), short="satellite", drill=True)
    question = next_question(MODEL, plan, [])
    answers = [grade_answer(MODEL, question, choice) for choice in ("fold", "call")]
    settle_answer(db, max(answers, key=lambda answer: answer.graded.loss))
    [miss] = read_answers(db)
    assert asked(miss) == question and "in prizes" in miss.shown["verdict"]
    miss = miss._replace(graded=miss.graded._replace(correct=False))
    others = [miss._replace(spot_id=f"{n} 0", graded=miss.graded._replace(correct=True)) for n in range(4)]
    assert next_question(MODEL, plan, [miss, *others]) == replace(question, repeat=1)
    assert not next_question(MODEL, replace(plan, short=""), [miss, *others]).short


def test_a_spot_from_the_users_own_tournament_is_played_for_its_prizes():
    hand = replace(play("10 c", {0: "Ac4d"}, (10, 10)), site="Room", tournament="7")
    for standing, event in ((Standing(), ("Room", "7")), (Standing((70, 30), "EUR", 2, 0), None)):
        question = next_question(MODEL, Plan(Aim(0), own=[(hand, 0)], standing_of=lambda _, own=standing: own), [])
        advice = shown_advice(grade_answer(MODEL, question, "fold"))
        assert advice.event == event and ("ICM" in advice.method) == (event is None) and not question.short
