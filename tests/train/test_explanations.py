"""What is said of an answer is read back and compared with its verdict."""

import re
from collections import Counter
from dataclasses import replace
from random import Random

from tests.grading.stubs import Known
from theread.grading.aim import Aim
from theread.grading.options import Evidence, Option, Values
from theread.grading.values import action_values
from theread.grading.words import advice, judged
from theread.ranges.model import Player
from theread.train.dealing import deal_spot
from theread.train.questions import Question

MODEL = Known(own=300, pool=3000)
OPPONENT = Player("", "", anonymous=True)


def doing(label):
    verb, _, size = label.lower().partition(" ")
    return {"all": "going all in", "bet": f"betting {size}", "raise": f"raising {size}"}.get(verb, f"{verb}ing")


def check(title, said, row, loss):
    """Return the kind of case that it was."""
    ranking = re.match(r"Against proper play, (.*?) (?:is|beats) .*?\.(?= |$)", said.why)
    level, _, worse = ranking[0].partition("beats")
    own, fault = re.escape(doing(row.label)), " is a" in title and " is fine" not in title
    beaten = re.search(rf"{own} by ([\d.]+) bb", worse)
    assert bool(beaten) != bool(re.search(rf"{own}(?![\d]|\.\d)", level))
    if fault:
        assert beaten and row.tag in ("inaccuracy", "mistake") and row.tag in title
        assert f"{loss:.2f} bb" in title and (abs(float(beaten[1]) - loss) < 0.011 or "against th" in title)
        assert not re.search(rf"{own} is better|rests on the read|Passing up", said.read)
        return "fault"
    assert row.tag not in ("inaccuracy", "mistake")
    if not beaten:
        return "level"
    if "rests on the read" in said.read:
        assert "against th" in title and "no clear reason" not in said.read and "no second answer" not in said.read
        return "read"
    assert "Only the size is off" in said.why
    return "size"


def test_the_explanation_agrees_with_the_verdict_on_every_answer_to_a_hundred_spots():
    rng, cases = Random(1), Counter()
    for _ in range(100):
        situation = Question(*deal_spot(rng, MODEL, Aim(), OPPONENT)).situation(MODEL)
        values = action_values(situation, MODEL, situation.spot.to_call)
        for place, chosen in enumerate(values.options):
            said, grade = advice(situation, replace(values, chosen=chosen)), values.grade(chosen)
            cases[check(judged(situation.spot, chosen, grade), said, said.rows[place], grade.loss)] += 1
            behind = values.best.against - chosen.against
            if "no clear reason" in said.read and not chosen.error + values.best.error:
                assert behind <= values.margin
            if stated := re.search(r"is still the play, and beats .* by ([\d.]+) bb", said.read):
                cases["still"] += 1
                assert abs(float(stated[1]) - behind) < 0.006
        if prices := re.search(r"(\d+)% equity and the call needs (\d+)%\.", said.why):  # It gives no reason.
            surplus, call = int(prices[1]) - int(prices[2]), values.of_kind("call").baseline
            assert surplus * call >= 0 or abs(call) <= values.margin
    assert min(cases[name] for name in ("fault", "level", "read", "size", "still")) > 2


def test_an_estimate_far_below_another_is_never_called_the_best():
    situation = Question(*deal_spot(Random(1), MODEL, Aim(3, facing_bet=True), OPPONENT)).situation(MODEL)

    def told(call):
        options = (Option("fold", 0, False, 0, 0, 0.47), Option("call", 30, False, call, call, 0.53, 5.3))
        said = advice(situation, Values(options, 80, "multiway", 0.26, Evidence()))
        return [row.tag for row in said.rows], said.why

    assert told(-0.5)[0] == ["fine", "best"] and "usual" not in told(-0.5)[1]
    tags, why = told(-4.68)
    assert tags == ["fine", "usual"]
    assert "Folding looks 4.68 bb better, but that is within the error, and calling is the more usual play." in why
