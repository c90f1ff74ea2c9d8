from dataclasses import replace
from pathlib import Path

import pytest
import rtoml

from tests.grading.stubs import Known, fixed_model, situation
from tests.made_hands import made_hand
from tests.ranges.hands import play
from theread.engine.betting import FOLDS
from theread.grading.options import against
from theread.grading.prizes import at_last_table
from theread.grading.situation import NoValueError, situation_at
from theread.grading.values import action_values, added_by, graded, valued_decisions
from theread.grading.words import advice
from theread.hands.importing import hands_in
from theread.poker import view
from theread.poker.unfinished import cut
from theread.ranges.learned.model import LearnedModel
from theread.solver.tree import NO_RAKE, Rake

MODEL = LearnedModel()
TO_THE_RIVER = "5 c Kh7d2c c c 9h c c 3s"  # heads-up: 10 in the pot, and seat 0 is first
TWO = (100, 100)
SENSE = Path(__file__).with_name("sense")


@pytest.mark.parametrize(
    ("name", "full"), [("cash", True), *((path.stem, False) for path in sorted(SENSE.glob("*.phhs")))]
)
def test_spots_that_good_players_agree_on(name, full):
    path, wrong = SENSE / f"{name}.phhs", []
    for item, label in zip(hands_in(path), rtoml.load(path).values(), strict=True):
        made, prizes = view.decisions(item.hand), label.get("_prizes")
        standing = at_last_table(item.hand, None, tuple(prizes)) if prizes else None
        found = situation_at(item.hand, len(made) - 1, MODEL, standing=standing)
        values = action_values(found, MODEL, added_by(made[-1]), full)
        if values.grade(values.chosen).verdict not in (["fine"] if label["_sound"] else ["inaccuracy", "mistake"]):
            wrong.append(label["_title"])
    assert not wrong


@pytest.mark.parametrize(("rake", "pot"), [(NO_RAKE, 20), (Rake(0.1, 5), 18), (Rake(0.1, 0.5), 19.5)])
def test_a_river_call_against_a_given_range_is_exact_and_counts_blockers_ties_and_rake(rake, pot):
    # One ace and one king are gone: 3 AA beat us, 6 AK tie, and we beat 6 JJ. The call of 5 is for a pot of 20.
    values = action_values(situation(MODEL, TO_THE_RIVER + " c 5", 0, "AcKc", {1: "AA,AK,JJ"}, TWO, rake), MODEL)
    assert values.of_kind("call").against == pytest.approx((6 + 3) / 15 * pot - 5, abs=1e-3)


def test_a_call_for_all_the_chips_is_the_exact_equity():
    # Over their suits, kings have 18.05% against aces.
    call = action_values(situation(MODEL, "100", 0, "KsKd", {1: "AA"}, TWO), MODEL).of_kind("call")
    assert call.against == pytest.approx(0.1805 * 200 - 99, abs=0.05)


def test_chips_that_a_short_opponent_cannot_match_are_not_at_stake():
    values = action_values(situation(MODEL, TO_THE_RIVER, 0, "5c4c", {1: "KK"}, (100, 12)), MODEL, 7)
    assert values.chosen.all_in and values.chosen.against == pytest.approx(-7, abs=0.02)
    assert max(option.amount for option in values.options) == 7


def test_the_baseline_is_the_same_whatever_is_fitted():
    for script, seat in (("f f f 2.5 f", 1), ("f f f 2.5 f c Kh7d2c c 2", 1), ("3 c f f f c Kh7d2c c 3 c", 1)):
        found = [
            action_values(situation(model, script, seat, "Ts9s"), model)
            for model in (MODEL, fixed_model({"fold": 0.9, "check or call": 0.1}, 500, 5000))
        ]
        assert [each.baseline for each in found[0].options] == [each.baseline for each in found[1].options]
        assert all(each.against == each.baseline for each in found[0].options)
        assert any(each.against != each.baseline for each in found[1].options)


@pytest.mark.parametrize(
    ("script", "seat", "hole"), [("f f f", 5, "9c4d"), ("f f f 2.5 f c Kh7d2c c c 9h c c 3s c", 5, "Ad4d")]
)
def test_an_exploit_grows_with_the_evidence_and_states_its_risk(script, seat, hole):
    found = []
    for own, pool in ((0, 0), (0, 100), (2000, 5000)):
        folder = fixed_model({"fold": 0.97, "check or call": 0.03}, own, pool)
        spot = situation(folder, script, seat, hole)
        found.append(action_values(spot, folder))
    gains = [max(each.against - each.baseline for each in values.options if each.kind == "raise") for values in found]
    assert gains[0] == 0 and gains[1] < gains[2] and not found[0].exploit
    assert [values.evidence.trust for values in found] == pytest.approx([0, 0.15, 0.84], abs=0.01)
    (option, gain, risk), best = found[2].exploit, found[2].best
    assert option.kind == "raise" != best.kind and gain > 0.3 and risk == max(best.baseline - option.baseline, 0)
    # Neither the standard play nor the exploit is a mistake, and the first is noted as a gain that was missed.
    assert found[2].grade(option)[:2] == ("fine", 0) and found[2].grade(best).missed == pytest.approx(gain)
    assert f"gains {gain:.2f} bb" in advice(spot, found[2]).read and "2,000" not in advice(spot, found[1]).read


def test_no_bluff_is_advised_against_a_player_who_never_folds():
    station = fixed_model({"check or call": 1}, 2000, 5000)
    values = action_values(situation(station, TO_THE_RIVER + " c", 1, "5c4c", stacks=TWO), station)
    assert values.best_in(against).kind == "call"
    # A sixth of the time they are free, and may fold. Otherwise the bet is lost.
    assert all(bet.against < 10 / 6 - 5 / 6 * bet.amount + 0.1 for bet in values.options[1:])


@pytest.mark.parametrize("number", range(6))
def test_nothing_that_came_later_changes_a_value(number):
    hand, model = made_hand(number), Known(pool=1000)
    for index, decision in enumerate(view.decisions(hand)):
        hidden = cut(hand, decision.step, decision.spot.seat)
        whole, blind = situation_at(hand, index, model), situation_at(hidden, None, model)
        assert action_values(whole, model) == action_values(blind, model)


def test_every_decision_of_random_play_is_graded_at_its_own_size():
    model = Known(pool=1000)
    for hand in map(made_hand, range(6, 12)):
        made = view.decisions(hand)
        found = list(valued_decisions(hand, model, Rake(0.05, 3)))
        assert [each.place for each in found] == list(range(len(made)))
        for (_, spot, values, chosen), decision in zip(found, made, strict=True):
            assert chosen.amount == pytest.approx(max(added_by(decision), 0)) and chosen in values.options
            for option in values.options:
                assert -spot.spot.effective_stack - 1e-3 <= min(option.baseline, option.against)


@pytest.mark.parametrize(
    ("script", "hole", "stacks", "sound"),
    [
        ("f f 2.5 c c 100", "7h6h", None, False),
        ("f f f 2.3 f c", "AhAd", None, False),
        ("f f f 2.3 f 10", "AhAd", None, True),
        ("100 c c c f", "AhJd", None, True),
        ("2.5 8 20 100 c c c f", "7h2d", None, True),
        ("f f 2.2", "Kh9h", (5, 100, 100, 100, 100, 5), True),
        ("f f 100", "Kh9h", (5, 100, 100, 100, 100, 5), False),
        ("c c c c 8", "QhQd", None, True),
        ("c c c c c c c 12", "AhAd", (100,) * 9, True),
        ("100 c c", "KhKd", None, True),
    ],
)
def test_odd_sizes_stacks_and_crowds_before_the_flop(script, hole, stacks, sound):
    seat = view.decisions(play(script, stacks=stacks or (100,) * 6))[-1].spot.seat
    *_, (_, spot, values, chosen) = valued_decisions(play(script, {seat: hole}, stacks or (100,) * 6), MODEL, NO_RAKE)
    assert values.grade(chosen).correct == sound and advice(spot, values).why
    assert spot.spot.can_raise == any(option.kind == "raise" for option in values.options)


def test_a_bluff_is_no_gift_after_a_line_that_is_read_as_all_value():
    spot = situation(MODEL, "f f f 2 3.8 c c AdTdQc 5.8 c c 3d c c 22.6 f c 6s c", 5, "Kh9c")
    values = action_values(spot, MODEL)
    assert values.equity < 0.05 and values.best.baseline < 0.3 * values.pot


def test_a_hand_with_unknown_stacks_is_graded_against_known_opponents():
    hand = play("2.5 8 20 c Kh7d2c c 10 c", {0: "AsKs", 1: "QhQd"}, TWO)
    unknown = replace(hand, seats=tuple(seat._replace(stack=None) for seat in hand.seats))
    assert len(list(valued_decisions(unknown, Known(pool=1000), NO_RAKE))) == 7


def test_a_real_decision_gets_its_terms_and_its_loss():
    hand = play(TO_THE_RIVER + " c 5 f", {0: "KcKs"}, TWO)
    *_, valued = valued_decisions(hand, MODEL, NO_RAKE)
    last = graded(*valued[1:])
    assert (valued.place, last.street, last.position, last.in_position, last.aggression) == (8, 3, "BB", False, 2)
    assert (last.equity, last.required_equity, last.spr, last.invested) == pytest.approx((1, 5 / 20, 95 / 15, 5))
    assert (last.choice, last.best, last.correct, last.verdict) == ("fold", "raise", False, "mistake")
    assert last.loss >= 15 and last.best_amount > 10


def test_a_fold_with_nothing_to_call_gives_up_the_check():
    values = action_values(situation(MODEL, TO_THE_RIVER, 0, "KcKs", stacks=TWO), MODEL, FOLDS)
    assert values.chosen.kind == "fold" and values.grade(values.chosen).loss > 10


def test_other_games_and_unknown_cards_have_no_values():
    hand = play("3 c", {0: "KcKs"}, TWO)
    assert not list(valued_decisions(replace(hand, game="plo"), MODEL, NO_RAKE))
    with pytest.raises(NoValueError, match="not known"):
        situation_at(hand, 0, MODEL)
