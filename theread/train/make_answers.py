"""Write the demo's Train answers, from a simulated player: ``python -m theread.train.make_answers FOLDER``."""

import json
import math
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from theread.grading.aim import Aim
from theread.grading.answers import SIMULATED_FILE, Answer, spell_answer
from theread.grading.situation import Situation
from theread.poker.unfinished import Choice
from theread.ranges.learned.model import LearnedModel
from theread.train.dealing import STREET_ODDS, deal_spot
from theread.train.opponents import UNKNOWN_PLAYER
from theread.train.questions import Question, grade_answer

FIRST_DAY, DAYS = datetime(2025, 1, 3, 18), 177  # These are the months of the sample hands.
SITTING = 20  # The player gives so many answers at a time.
HABIT = 0.27  # While ignoring the price, the player goes on with this much equity.
BLUR = 0.04  # The player's sense of equity has logistic noise of this scale.


def simulated_answers(model: LearnedModel, count: int = 400, seed: int = 0) -> Iterator[Answer]:
    """Play as one who ignores the price for the first third of the answers, and weighs it in full in the last third."""
    rng, sittings = Random(seed), math.ceil(count / SITTING)
    for number in range(count):
        sitting, place = divmod(number, SITTING)
        at = FIRST_DAY + timedelta(days=DAYS * sitting // max(sittings - 1, 1), seconds=25 * place)
        aim = Aim(rng.choices(range(4), STREET_ODDS)[0], rng.random() < 0.92 or None)
        question = Question(*deal_spot(rng, model, aim, UNKNOWN_PLAYER))
        skill = min(max(3 * number / count - 1, 0), 1)
        yield grade_answer(model, question, _choose(rng, question.situation(model), skill), at=at.isoformat())


def _choose(rng: Random, situation: Situation, skill: float) -> Choice:
    spot, roll = situation.spot, rng.uniform(1e-9, 1 - 1e-9)
    equity, _ = situation.equity()
    felt = equity + BLUR * math.log(roll / (1 - roll))
    if spot.to_call and felt < HABIT + skill * (spot.required_equity - HABIT):
        return "fold"
    return "raise" if spot.can_raise and felt > (0.68 if spot.to_call else 0.55) else "call"


if __name__ == "__main__":
    rounded = (
        json.dumps(
            json.loads(spell_answer(answer), parse_float=lambda text: round(float(text), 4)), separators=(",", ":")
        )
        for answer in simulated_answers(LearnedModel())
    )
    Path(sys.argv[1], SIMULATED_FILE).write_text("[\n" + ",\n".join(rounded) + "\n]\n", encoding="utf-8")
