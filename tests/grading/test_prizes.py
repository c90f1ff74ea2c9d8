from dataclasses import replace

import pytest

from benchmarks.best_response import plain_icm
from tests.grading.stubs import Known, situation
from tests.made_hands import store
from tests.ranges.hands import play
from theread.engine.betting import FOLDS
from theread.grading.review import reviewed
from theread.grading.samples import played_sample, value_hands
from theread.grading.values import action_values
from theread.grading.words import advice
from theread.hands.filters import Filters
from theread.leaks.mistakes import Wanted, described, mistake_chunks, mistakes_in, reviewed_seat
from theread.poker.money import UNIT
from theread.ranges.learned.model import LearnedModel
from theread.tournaments.entering import enter
from theread.tournaments.standing import Standing

pytestmark = pytest.mark.slow

MODEL = LearnedModel()
STACKS, PRIZES = (40, 12, 5, 15), (50, 30, 20)
SHOVED = "f f f f 10"  # six-handed, with the big blind to act


def last_table(prizes, seats=4, **more):
    return Standing(tuple(UNIT * prize for prize in prizes), "EUR", seats, 0, **more)


def valued(script, seat, hole, standing, ranges=None, stacks=STACKS, used=None, model=MODEL):
    found = replace(situation(model, script, seat, hole, ranges, stacks), standing=standing)
    return found, action_values(found, model, used)


def in_money(values, kind):
    return values.of_kind(kind).against * values.tournament.blind_worth.amount


def call_by_hand(win, tie):
    """The big blind calls all in, with 2 of each player's big blinds in the pot before."""
    won, tied, folded = (plain_icm((40 - more, 12 + more, 5, 15), PRIZES)[1] for more in (12, 0, -2))
    return win * won + tie * tied - folded, folded / won


def test_a_river_call_is_exact_with_its_ties_and_gives_the_equity_needed():
    # One ace and one king are gone: 3 AA beat us, 6 AK tie, and we beat 6 JJ.
    found, values = valued("f f 2 c Kh7d2c c c 9h c c 3s 10", 1, "AcKc", last_table(PRIZES), {0: "AA,AK,JJ"})
    gain, needed = call_by_hand(6 / 15, 6 / 15)
    assert in_money(values, "call") == pytest.approx(gain, abs=0.005)
    assert in_money(values, "fold") == pytest.approx(0, abs=0.001)
    assert f"needs 42% in chips and {needed:.0%} in prizes" in advice(found, values).why


def test_a_turn_call_counts_a_split_pot_as_one():
    # Both hold the straight, and only we can improve: nine of 44 rivers make our flush.
    _, values = valued("f f 2 c KcQc2d c c Jh 10", 1, "AcTc", last_table(PRIZES), {0: "AsTs"})
    assert in_money(values, "call") == pytest.approx(call_by_hand(9 / 44, 35 / 44)[0], abs=0.005)


@pytest.mark.parametrize(
    ("script", "seat"),
    [("f", 3), ("f 2 f", 1), ("f f 2 c Kh7d2c c", 1), ("f f 2 c Kh7d2c c c 9h 2", 1), ("f 2 c c Kh7d2c 2", 1)],
)
def test_with_one_prize_the_values_are_those_in_chips(script, seat):
    chips, prizes = (valued(script, seat, "KsTs", each, stacks=(22, 12, 5, 15))[1] for each in (None, last_table([9])))
    assert [each.baseline for each in prizes.options] == pytest.approx([x.baseline for x in chips.options], abs=0.06)


def test_among_three_a_call_and_a_fold_are_each_valued_by_who_wins():
    # The button is all in and called. It has 3 QQ, which we beat, and 6 AA, and either beats the small blind.
    script = "f 2 c c Kh7d2c c c c 9h c c c 3s c c 13 c"
    _, values = valued(script, 1, "KsQs", last_table(PRIZES), {0: "JJ", 3: "AA,QQ"})
    won, folded = plain_icm((25, 36, 5, 6), PRIZES)[1], plain_icm((25, 10, 5, 32), PRIZES)[1]
    assert in_money(values, "call") == pytest.approx(won / 3 - folded, abs=0.5)


def test_queens_call_a_shove_alone_but_fold_when_another_player_may_go_out_first():
    calls = [
        valued(script, 1, "QsQd", last_table([1, 1, 1]), stacks=(12, 12, 40, 12))[1].of_kind("call").baseline
        for script in ("40 f f", "40 f c")
    ]
    assert calls[1] < 0 < calls[0]


def test_the_second_view_is_in_prizes_too():
    _, values = valued(SHOVED, 1, "AcKd", last_table([20] * 5, 6), stacks=(10,) * 6, model=Known(None, 600, 10_000))
    call = values.of_kind("call")
    assert call.against < -1 and call.against != call.baseline


def test_a_bounty_pays_for_a_loose_call_and_one_of_unknown_size_leaves_it_unclear():
    known, unknown = last_table(PRIZES, bounties=(30 * UNIT,) * 4), last_table(PRIZES, knockout=True)
    found = [
        valued("f 6 f", 1, "Jc8d", each, stacks=(9, 12, 9, 6), used=5)[1]
        for each in (last_table(PRIZES), known, unknown)
    ]
    assert [values.grade(values.chosen).verdict for values in found] == ["mistake", "fine", "unclear"]


@pytest.mark.parametrize(
    ("hole", "standing", "verdict"),
    [
        ("AcKd", None, "mistake"),
        ("AcKd", Standing(), "unclear"),
        ("AcAd", Standing(), "mistake"),
        ("JcJd", Standing(), "mistake"),
        ("JcJd", Standing((1,) * 40), "unclear"),  # It is a satellite, at a stage that is not known.
        ("AcKd", Standing((1,)), "mistake"),
        ("AcKd", Standing((50, 30, 20), left=300, other_chips=3000 * UNIT), "mistake"),
    ],
)
def test_a_tight_fold_is_no_mistake_where_unknown_prizes_could_reverse_it(hole, standing, verdict):
    _, values = valued(SHOVED, 1, hole, standing, stacks=(10,) * 6, used=FOLDS)
    grade = values.grade(values.chosen)
    assert grade.verdict == verdict and (grade.loss == 0) == (verdict == "unclear")


def test_stored_grades_and_reviews_follow_the_prizes_that_are_entered(new_db):
    db, played = new_db(), play("f f 40 c Kh7d2c 9h 3s", {0: "JsJd", 1: "Ac9d"}, STACKS)
    paid = zip(played.seats, (12, 12, 0, 0), (24, 0, 0, 0), strict=True)
    seats = tuple(seat._replace(hero=seat.name == "p1", paid=put * UNIT, won=won * UNIT) for seat, put, won in paid)
    store(db, [replace(played, seats=seats, showdown=True, site="Room", number="1", key="1", tournament="7")])
    before = reviewed(db, "Room:1", 3)
    assert before.correct and "in chips" in before.title and before.advice.event == ("Room", "7")
    assert value_hands(db, Filters()) == 1
    enter(db, "Room", "7", {"prizes": "€50 €30 €20", "entrants": "4"})
    after = reviewed(db, "Room:1", 3)
    assert not after.correct and "EUR" in after.title and after.advice.event is None
    assert value_hands(db, Filters()) == 1
    [row] = described(db, mistakes_in(played_sample(db, Filters()), Wanted()))
    assert row["mark"] == reviewed_seat(db, "Room:1", 1)[0] and row["mark"].terms in after.title
    [exported] = next(mistake_chunks(db, mistakes_in(played_sample(db, Filters()), Wanted()))).to_dict("records")
    assert (exported["payoff"], f"{exported['loss_money']:.2f} {exported['money']}") == ("prizes", row["mark"].terms)
