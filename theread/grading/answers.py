"""Train answers as events. Each holds its spot and its grading as they were shown, so no later fit changes it.

The encoders and decoders here are a stored format, like those of `store.events`.
"""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from sqlalchemy import Engine

from theread.grading.options import Option
from theread.grading.values import Graded
from theread.grading.words import Advice, ValueRow
from theread.hands import facts
from theread.ranges.model import Player
from theread.store import log
from theread.store.events import TRAIN_ANSWERED, Event, Payload, to_json
from theread.tournaments.standing import Standing

SUBJECT = "train"
SIMULATED_FILE = "simulated-train-answers.json"


class Answer(NamedTuple):
    spot_id: str  # This is the event's idempotency key.
    answered_at: str  # UTC, as "2025-03-02T19:15:00"
    simulated: bool  # The demo's answers are never mixed with a person's.
    graded: Graded
    shown: Mapping[str, Any]  # It holds the spot and its values. `repeat` is above 0 if a drill brought the spot back.

    @property
    def by_earlier_grader(self) -> bool:
        return self.graded.verdict is None


def record_answers(db: Engine, answers: Sequence[Answer]) -> int:
    """Store those whose spots have no answer yet, and say how many they were. A spot's first answer stands."""
    made: dict[str, Event] = {}
    for answer in answers:
        made.setdefault(answer.spot_id, Event(TRAIN_ANSWERED, SUBJECT, answer.spot_id, spell_answer(answer)))
    with facts.changing(db) as connection:
        new = [event for event in made.values() if not log.find(connection, SUBJECT, event.key)]
        facts.record(connection, new)
    return len(new)


def settle_answer(db: Engine, answer: Answer) -> Answer:
    """Record it, and return the answer that stands, which is an earlier one if the spot had one."""
    record_answers(db, [answer])
    with db.connect() as connection:
        standing = log.find(connection, SUBJECT, answer.spot_id)
    assert standing
    return _decode_answer(standing.payload)


def record_simulated_answers(db: Engine) -> int:
    """Store the demo's answers from the samples' folder. Doing it again adds none."""
    text = files("theread.sample_histories").joinpath(SIMULATED_FILE).read_text(encoding="utf-8")
    return record_answers(db, [_decode_answer(payload) for payload in json.loads(text)])


def read_answers(db: Engine, simulated: bool | None = None) -> list[Answer]:
    """List a person's answers, the simulated ones, or by default both, the oldest first."""
    with db.connect() as connection:
        found = [_decode_answer(event.payload) for event in log.about(connection, SUBJECT, TRAIN_ANSWERED)]
    return sorted((each for each in found if simulated in (None, each.simulated)), key=lambda each: each.answered_at)


def spell_answer(answer: Answer) -> str:
    stored = {"spot_id": answer.spot_id, "answered_at": answer.answered_at, "simulated": answer.simulated}
    return to_json(stored | {"graded": encode_graded(answer.graded), "shown": answer.shown})


def _decode_answer(stored: Payload) -> Answer:
    return Answer(
        spot_id=stored["spot_id"], answered_at=stored["answered_at"], simulated=stored["simulated"],
        graded=_decode_graded(stored["graded"]), shown=stored["shown"],
    )  # fmt: skip


def encode_graded(graded: Graded) -> Payload:
    """The keys are also the columns of the table `grades` between its key and `record`, in the same order."""
    return {
        "equity": graded.equity, "required_equity": graded.required_equity, "position": graded.position,
        "in_position": graded.in_position, "street": graded.street, "spr": graded.spr, "aggression": graded.aggression,
        "facing_bet": graded.facing_bet, "pot": graded.pot, "choice": graded.choice, "best": graded.best,
        "correct": graded.correct, "loss": graded.loss, "verdict": graded.verdict, "sizing": graded.sizing,
        "missed": graded.missed, "amount": graded.amount, "best_amount": graded.best_amount,
        "baseline": graded.baseline, "against": graded.against, "invested": graded.invested,
        "opponents": graded.opponents, "bet": graded.bet, "line": graded.line, "holding": graded.holding,
        "exploit": graded.exploit,
    }  # fmt: skip


def _decode_graded(stored: Payload) -> Graded:
    return Graded(
        equity=stored["equity"], required_equity=stored["required_equity"], position=stored["position"],
        in_position=stored["in_position"], street=stored["street"], spr=stored["spr"], aggression=stored["aggression"],
        facing_bet=stored["facing_bet"], pot=stored["pot"], choice=stored["choice"], best=stored["best"],
        correct=stored["correct"], loss=stored["loss"], verdict=stored["verdict"], sizing=stored["sizing"],
        missed=stored["missed"], amount=stored["amount"], best_amount=stored["best_amount"],
        baseline=stored["baseline"], against=stored["against"], invested=stored["invested"],
        opponents=stored["opponents"], bet=stored["bet"], line=stored["line"], holding=stored["holding"],
        exploit=stored["exploit"],
    )  # fmt: skip


def encode_player(player: Player) -> list[Any]:
    return [player.site, player.name, player.stake, player.anonymous, player.account, player.simulated]


def decode_player(stored: Sequence[Any]) -> Player:
    site, name, stake, anonymous, account, simulated = stored
    return Player(site=site, name=name, stake=stake, anonymous=anonymous, account=account, simulated=simulated)


def encode_standing(standing: Standing) -> Payload:
    return {
        "prizes": standing.prizes, "money": standing.money, "left": standing.left, "other_chips": standing.other_chips,
        "entrants": standing.entrants, "bounties": standing.bounties, "knockout": standing.knockout,
        "progressive": standing.progressive,
    }  # fmt: skip


def decode_standing(stored: Payload) -> Standing:
    return Standing(
        prizes=tuple(stored["prizes"]), money=stored["money"], left=stored["left"], other_chips=stored["other_chips"],
        entrants=stored["entrants"], bounties=tuple(stored["bounties"]), knockout=stored["knockout"],
        progressive=stored["progressive"],
    )  # fmt: skip


def encode_advice(advice: Advice) -> Payload:
    rows = [
        [label, [each.kind, each.amount, each.all_in, each.baseline, each.against, each.share, each.error], tag]
        for label, each, tag in advice.rows
    ]
    event = {"event": advice.event} if advice.event else {}
    return {"values": rows, "why": advice.why, "read": advice.read, "method": advice.method, **event}


def shown_advice(answer: Answer) -> Advice:
    """The earlier grader's table of values stays in the log, but is of another kind and is not shown."""
    shown = answer.shown
    if answer.by_earlier_grader:
        return Advice([], shown["why"], "", "This answer was graded by the earlier grader, which had no solver.")
    rows = [
        ValueRow(
            label,
            Option(
                kind=kind, amount=amount, all_in=all_in, baseline=baseline, against=against, share=share, error=error
            ),
            tag,
        )
        for label, (kind, amount, all_in, baseline, against, share, error), tag in shown["values"]
    ]
    return Advice(
        rows, shown["why"], shown["read"], shown["method"], tuple(shown["event"]) if "event" in shown else None
    )
