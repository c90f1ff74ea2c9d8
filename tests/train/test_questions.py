from random import Random

import pytest

from tests.made_hands import made_hand, store
from theread.grading.aim import Aim
from theread.grading.answers import read_answers, record_answers, settle_answer, shown_advice
from theread.hands import facts
from theread.hands.people import find_player
from theread.poker import view
from theread.poker.identity import hand_id
from theread.ranges.learned.model import LearnedModel
from theread.train.dealing import NoSpotError
from theread.train.opponents import opponent, opponent_menu, own_hands
from theread.train.questions import (
    Plan,
    asked,
    due,
    grade_answer,
    like_a_miss,
    next_question,
)

MODEL = LearnedModel()
RIVER = Plan(Aim(street=3, facing_bet=True))


def test_the_first_answer_to_a_spot_stands_and_survives_a_rebuild(db):
    question = next_question(MODEL, RIVER, [])
    first = grade_answer(MODEL, question, "call")
    assert record_answers(db, [first, first]) == 1
    assert settle_answer(db, grade_answer(MODEL, question, "fold")).graded == first.graded
    facts.discard(db)
    facts.catch_up(db)
    (stored,) = read_answers(db)
    assert (asked(stored), shown_advice(stored), stored.simulated) == (question, shown_advice(first), False)


def test_a_spot_stays_until_it_is_answered():
    question = next_question(MODEL, RIVER, [])
    assert next_question(MODEL, RIVER, []) == question
    assert next_question(MODEL, RIVER, [grade_answer(MODEL, question, "fold")]).key != question.key


def test_a_miss_is_due_after_four_answers_and_again_twenty_after_it_is_put_right():
    def others(count):
        return [(f"other {number}", True) for number in range(count)]

    missed = [("it", False), *others(4)]
    assert (due(missed[:-1]), due(missed)) == ([], [0])
    mended = [*missed, ("it", True), *others(20)]
    assert (due(mended[:-1]), due(mended)) == ([], [5])
    assert due([*mended, ("it", True), *others(50)]) == []


def test_a_drill_brings_a_miss_back_as_a_new_answer_and_deals_more_like_it():
    history, plan = [], Plan(RIVER.aim, drill=True)
    for number in range(5):
        answer = grade_answer(MODEL, next_question(MODEL, plan, history), "call")
        history.append(answer._replace(graded=answer.graded._replace(correct=number > 0)))
    again = next_question(MODEL, plan, history)
    assert (again.hand, again.repeat) == (asked(history[0]).hand, 1)
    assert again.id != history[0].spot_id
    assert not next_question(MODEL, RIVER, history).repeat
    aims = [like_a_miss(Random(seed), [answer.graded for answer in history], Aim()) for seed in range(40)]
    assert 20 < sum(aim.street == 3 and aim.admits(again.situation(MODEL).spot) for aim in aims) < 40


def test_own_spots_stop_before_the_decision_and_are_asked_once(db):
    hands = {hand_id(hand): hand for hand in map(made_hand, range(25))}
    store(db, hands.values())
    ben = str(find_player(db, "Ben"))
    plan, history = Plan(Aim(street=3), opponent(db, ben), own_hands(db, ben)), []
    with pytest.raises(NoSpotError, match="no new decision"):
        while True:
            question = next_question(MODEL, plan, history)
            whole, index, action = hands[question.origin[0]], *question.origin[1:]
            decision = view.decisions(whole)[index]
            assert (question.hand.actions, action) == (whole.actions[: decision.step], decision.action)
            assert [seat.name for seat in question.hand.seats if seat.cards != "????" or seat.won] == ["Ann"]
            assert "Ben" in [whole.seats[seat].name for seat in decision.spot.live]
            history.append(grade_answer(MODEL, question, "call"))
            assert asked(history[-1]) == question and any(player.hero for player in question.players)
            assert {player.day for player in asked(history[-1]).players} == {whole.played_at[:10]}
    assert len(history) == len({answer.spot_id for answer in history}) > 0


def test_every_pool_on_the_menu_is_read_with_its_own_style(db):
    pools = [opponent(db, key).pool for key in opponent_menu(db, MODEL) if key != "unknown"]
    assert len(pools) > 5 and set(pools) <= set(MODEL.fit.network.setting_names)
    assert len({MODEL.fit.network.setting(pool, False).tobytes() for pool in pools}) == len(pools)
