from contextlib import suppress
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from tests.made_hands import made_hand, store
from tests.ranges.hands import play
from theread.grading.aim import HOLDINGS, LINES, Aim, holding_of
from theread.grading.answers import read_answers, record_answers, settle_answer, shown_advice
from theread.hands import facts
from theread.hands.people import find_player
from theread.poker import view
from theread.poker.identity import hand_id
from theread.poker.unfinished import holding
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import players_of
from theread.train.dealing import NoSpotError
from theread.train.opponents import opponent, opponent_menu, own_hands
from theread.train.questions import (
    Plan,
    Question,
    asked,
    due,
    grade_answer,
    like_a_miss,
    next_question,
    offers,
    strategy_after,
)
from theread.train.words import why_dealt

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


def test_a_miss_returns_only_to_a_drill_of_its_own_line_and_holding():
    aim = Aim(3, line="bet", holding="air")
    history = [grade_answer(MODEL, next_question(MODEL, Plan(aim), []), "call")] * 6
    history = [
        each._replace(spot_id=f"{n} 0", graded=each.graded._replace(correct=n > 0)) for n, each in enumerate(history)
    ]
    missed = asked(history[0]).hand
    assert next_question(MODEL, Plan(aim, drill=True), history).hand == missed
    for other in (replace(aim, holding="pair"), replace(aim, line="raise")):
        situation = next_question(MODEL, Plan(other, drill=True), history).situation(MODEL)
        assert other.admits(situation.spot, situation.hole)


def test_own_spots_keep_to_the_line_and_the_holding(db):
    store(db, map(made_hand, range(40)))
    own, found = own_hands(db), 0
    for aim in (*(Aim(line=line) for line in LINES), *(Aim(holding=name) for name in HOLDINGS), Aim(facing_bet=True)):
        with suppress(NoSpotError):
            situation = next_question(MODEL, Plan(aim, own=own), []).situation(MODEL)
            assert aim.admits(situation.spot, situation.hole) and (situation.spot.street or not aim.facing_bet)
            found += 1
    assert found >= 12


def test_with_no_aim_a_habit_is_dealt_by_preference_and_named_after_the_answer():
    habit = SimpleNamespace(aim=Aim(0, line="limpers"), title="You limp behind", cost=3.0, established=True)
    answer = grade_answer(MODEL, next_question(MODEL, RIVER, []), "fold")
    questions = [next_question(MODEL, Plan(habits=[habit]), [answer] * count) for count in range(20)]
    of_it = [question for question in questions if question.habit]
    assert 7 < len(of_it) < 18 and all(habit.aim.admits(each.situation(MODEL).spot) for each in of_it)
    assert "You limp behind" in why_dealt(named := grade_answer(MODEL, of_it[0], "call")) and not why_dealt(answer)
    assert asked(named) == of_it[0]
    assert not any(next_question(MODEL, replace(RIVER, habits=[habit]), [answer] * n).habit for n in range(5))


def test_the_sizes_are_the_same_for_any_cards_and_each_is_graded_as_itself():
    question = next_question(MODEL, Plan(Aim(3, False, holding="strong")), [])
    spot, offered = question.situation(MODEL).spot, offers(MODEL, question)
    other = replace(question, hand=holding(question.hand, spot.seat, [c for c in range(52) if c not in spot.board][:2]))
    assert offers(MODEL, other) == offered and len(offered) > 2
    answers = [grade_answer(MODEL, question, choice, amount=amount) for _, choice, amount, _ in offered]
    assert [answer.shown["chosen"] for answer in answers] == [offer.label for offer in offered]
    assert len({answer.graded.baseline for answer in answers}) == len(offered)


@pytest.mark.parametrize("street", range(4))
def test_the_whole_ranges_strategy_has_the_actions_of_the_values_and_marks_the_hand(street):
    question = next_question(MODEL, Plan(Aim(street, True, position="late")), [])
    situation, strategy = question.situation(MODEL), strategy_after(MODEL, question, "call")
    assert len(situation.spot.live) == 1 or not street
    rows = shown_advice(grade_answer(MODEL, question, "call")).rows
    assert [option.name for option in strategy.options] == [row.label for row in rows]
    cells = {cell.name: cell for cell in strategy.cells}
    assert strategy.cells[strategy.held].name == holding_of(situation.hole, ())
    assert sum(cell.share * cell.strategy for cell in cells.values()) == pytest.approx(strategy.shares)
    assert strategy.shares.sum() == pytest.approx(1) and 0 < strategy.shares[0] < 1
    if not street:
        assert cells["AA"].strategy[0] == 0
        assert strategy.cells[strategy.held].strategy == pytest.approx([row.option.share for row in rows], abs=0.01)


def test_there_is_no_whole_range_strategy_multiway():
    hand = play("f f 2.5 c f c Kh7d2c c c", {5: "Ts9s"})
    assert strategy_after(MODEL, Question(hand, players_of(hand)), "call") is None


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
