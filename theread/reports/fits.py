"""Which model a database reads with, and whether a new fit is due."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Engine

from theread.replay.fitting import is_stale, span_now
from theread.replay.models import ADOPTED, REJECTED, ModelName, chosen_model, learned_model
from theread.store import log

FEWEST_NEW_HANDS = 500
GROWTH = 0.2  # of the hands last fitted


@dataclass(frozen=True, slots=True)
class FitStatus:
    model: ModelName
    fit: dict[str, Any] | None  # the adopted fit's summary
    stale: bool  # it learned from hands that have been withdrawn, or needs weights that this version lacks
    due: str  # why a new fit is worth making; empty if it is not


def fit_status(db: Engine) -> FitStatus:
    with db.connect() as connection:
        adopted, rejected = log.latest(connection, ADOPTED), log.latest(connection, REJECTED)
        said = adopted.payload if adopted and adopted.payload["method"] != "shipped" else None
        withdrawn, now = said is not None and is_stale(connection, said), span_now(connection)
    unusable = said is not None and said["model"] != learned_model(db).name
    last = max(filter(None, (adopted, rejected)), key=lambda event: event.seq, default=None)
    tried = last.payload["span"]["size"] if last and last.payload["span"]["simulated"] == now.simulated else 0
    due = ""
    if withdrawn:
        due = "The fit learned from hands that have since been withdrawn."
    elif unusable:
        due = "The fit was made for another version's weights, so the shipped ones are in use."
    elif now.size - tried >= max(FEWEST_NEW_HANDS, GROWTH * tried):
        due = f"The model has not been fitted to {now.size - tried:,} of your no-limit hold'em hands."
    summary = said and {name: value for name, value in said.items() if name != "parameters"}
    return FitStatus(chosen_model(db), summary, withdrawn or unusable, due)


def describe_fit(summary: dict[str, Any]) -> list[str]:
    """A fit's summary in sentences."""
    if summary["method"] == "shipped":
        return ["The shipped weights are in use, with no fit."]
    kind = "simulated hands" if summary["span"]["simulated"] else "hands"
    days = f" from {summary['first'][:10]} to {summary['last'][:10]}" if summary["first"] else ""
    how = {
        "adapted": "Fitted",
        "network": "Trained the network, and fitted",
        "from scratch": "Trained a new network, and fitted",
    }
    lines = [
        f"{how[summary['method']]} {summary['pools']:,} of the pools and {summary['players']:,} of the players "
        f"on {summary['hands']:,} {kind}{days}, a tenth of them held out."
    ]
    if (gain := summary["gain"]) and gain["low"] is not None:
        lines.append(
            f"On the held-out hands it foretells a player's actions by {gain['mean']:+.3f} bits a hand over the model "
            f"before it (95% interval {gain['low']:+.3f} to {gain['high']:+.3f}, n = {gain['n']:,})."
        )
    elif gain:
        lines.append("There are too few held-out hands to say whether it is better.")
    return lines if summary["adopted"] else [*lines, "It scored worse, so it was not adopted."]
