"""The range model that a database reads with: choosing it, fitting it to the hands, and saying when a fit is due."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from sqlalchemy import Connection, Engine, Select, select

from theread.hands import facts
from theread.hands.tables import Tables, among, every
from theread.intervals import Estimate
from theread.poker.games import HOLDEM, Limit
from theread.poker.hand import Hand
from theread.progress import Progress, silent
from theread.ranges.classic import ClassicModel
from theread.ranges.learned.adaptation import FitOutcome, adapt, best_network, retrain, top_up
from theread.ranges.learned.fit import Fit, decode_weights, encode_weights, stored_digest
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.network import Network
from theread.ranges.model import RangeModel
from theread.store import events, log
from theread.store.database import data_folder
from theread.store.events import Event
from theread.store.schema import hands
from theread.store.workers import few_collections

ModelName: TypeAlias = Literal["learned", "classic"]
Method: TypeAlias = Literal["adapted", "network", "from scratch", "shipped"]

MODEL_NAMES: tuple[ModelName, ...] = get_args(ModelName)
ADOPTED, REJECTED, CHOICE, WEIGHTS = (
    "adopted fits",
    "rejected fits",
    "model",
    "weights",
)  # These are the events' subjects.
FEWEST_NEW_HANDS = 500
GROWTH = 0.2  # With this share more hands, and FEWEST_NEW_HANDS, a fit is due. Below it, one is only added to.
# The latest model is kept by its event's key, since a large fit is slow to decode.
_loaded: dict[str, LearnedModel] = {}


class Span(NamedTuple):
    """The hands that a fit is given. Simulated ones are used only in a database with no real ones."""

    position: int  # Hands recorded after this event are left out.
    simulated: bool
    size: int

    def refs(self) -> Select[int]:
        kind = (hands.c.game == HOLDEM.key, hands.c.betting == Limit.NO.value, hands.c.simulated == self.simulated)
        return select(hands.c.ref).where(*kind, hands.c.ref <= self.position)

    def live(self, connection: Connection) -> int:
        """Count those that are stored now."""
        tables = Tables(connection)
        fittable = every(tables.no_limit_holdem, tables.whose_kind(lambda kind: kind.simulated == self.simulated))
        return int(tables.one(f"SELECT count(*) FROM {tables.hands} WHERE {fittable} AND ref <= {self.position:d}"))


@dataclass(frozen=True, slots=True)
class FitStatus:
    model: ModelName
    fit: dict[str, Any] | None  # This is the adopted fit's summary.
    stale: bool  # It learned from hands that have been withdrawn, or needs weights that this version lacks.
    due: str  # This says why a new fit is worth making, and is empty if it is not.


def current_model(db: Engine) -> RangeModel:
    return named_model(db, chosen_model(db))


def named_model(db: Engine, name: ModelName) -> RangeModel:
    return ClassicModel() if name == "classic" else learned_model(db)


def learned_model(db: Engine) -> LearnedModel:
    """Use the adopted fit, or the shipped weights alone if there is no fit that this version can use."""
    with db.connect() as connection:
        key = log.latest_key(connection, ADOPTED) or ""
        if (model := _loaded.get(key)) is None:
            model = LearnedModel(_adopted_fit(connection))
            _loaded.clear()
            _loaded[key] = model
    return model


def chosen_model(db: Engine) -> ModelName:
    with db.connect() as connection:
        return _chosen(connection)


def choose_model(db: Engine, name: ModelName) -> None:
    """Stored reads stay as they are until the next replay."""
    with facts.changing(db) as connection:
        if _chosen(connection) != name:
            facts.record_next(connection, events.MODEL_CHOSEN, CHOICE, {"model": name})


@few_collections()
def fit(db: Engine, method: Method = "adapted", progress: Progress = silent, whole: bool = False) -> dict[str, Any]:
    """Fit the model, record the fit and return its summary. A ValueError says that there is nothing to fit.

    A few new hands are added to the adopted fit without reading the others again, unless ``whole`` is set.
    """
    facts.catch_up(db)
    with db.connect() as connection:
        span, before = _span_now(connection), log.latest(connection, ADOPTED)
        said = before.payload if before else None
        still = _span_of(said).live(connection) if said else 0
    if method == "shipped":
        return _record(db, _summary(method, FitOutcome(Fit(), 0, "", "", None, None), Span(0, False, 0)), Fit())
    if not span.size:
        raise ValueError("there are no no-limit hold'em hands to fit; import some first")
    # What was learned from withdrawn hands is neither built on nor a bar to clear.
    stale = said is not None and still < _span_of(said).size
    start = Fit() if stale else learned_model(db).fit
    if method == "adapted" and not whole and said and _can_top_up(said, start, span) and still == _span_of(said).size:
        added = _hands_to_fit(db, span, _span_of(said), progress)
        outcome = top_up(added, start, partial(_hands_of, db, span), progress)
        times = [time for time in (said["first"], said["last"], outcome.first, outcome.last) if time]
        summary = _summary(method, outcome, span) | {
            "adopted": outcome.adopted or not outcome.hands,
            "whole": said["whole"],
            "added": outcome.hands,
            "hands": said["hands"] + outcome.hands,
            "first": min(times, default=None),
            "last": max(times, default=None),
        }
        return _record(db, summary, outcome.fit, start)
    played = _hands_to_fit(db, span, Span(0, span.simulated, 0), progress)
    if method == "adapted":
        outcome = adapt(played, start, progress)
    else:
        data_folder().mkdir(parents=True, exist_ok=True)
        outcome = retrain(played, None if method == "from scratch" else start, progress, data_folder() / "training.npz")
    if not outcome.hands:
        raise ValueError("every no-limit hold'em hand here is a bomb pot, which the model does not learn from")
    summary = _record(db, _summary(method, outcome, span), outcome.fit)
    if stale and not summary["adopted"]:
        fit(db, "shipped")
    return summary


def fit_status(db: Engine) -> FitStatus:
    with db.connect() as connection:
        adopted, rejected = log.latest(connection, ADOPTED), log.latest(connection, REJECTED)
        said = adopted.payload if adopted and adopted.payload["method"] != "shipped" else None
        withdrawn = said is not None and _span_of(said).live(connection) < _span_of(said).size
        now = _span_now(connection)
    in_use = learned_model(db) if said else None
    unusable = said is not None and in_use is not None and said["model"] != in_use.name
    last = max(filter(None, (adopted, rejected)), key=lambda event: event.seq, default=None)
    tried = last.payload["span"]["size"] if last and last.payload["span"]["simulated"] == now.simulated else 0
    due = ""
    if withdrawn:
        due = "The fit learned from hands that have since been withdrawn."
    elif unusable:
        due = "The fit is damaged or was made for another version's weights, so the shipped ones are in use."
    elif (
        in_use and last and best_network(in_use.fit).digest not in (in_use.fit.network.digest, last.payload["weights"])
    ):
        due = "This version comes with a better range model than the one that your fit was made for."
    elif now.size - tried >= max(FEWEST_NEW_HANDS, GROWTH * tried):
        due = f"The model has not been fitted to {now.size - tried:,} of your no-limit hold'em hands."
    summary = said and {name: value for name, value in said.items() if name != "parameters"}
    return FitStatus(chosen_model(db), summary, withdrawn or unusable, due)


def fit_history(db: Engine) -> list[dict[str, Any]]:
    """List every fit's summary, the oldest first. Its gain over the model before it is in bits a seat."""
    rows = []
    with db.connect() as connection:
        for seq in sorted(
            at for each in (ADOPTED, REJECTED) for at in log.positions(connection, each, events.MODEL_FITTED)
        ):
            event = log.at(connection, seq)
            assert event
            said, gain = event.payload | {"parameters": None}, event.payload["gain"] or {}
            ends = {f"gain_{name}": gain.get(name) for name in ("low", "high", "n")}
            rows.append(said | {"made_at": event.recorded_at, "gain": gain.get("mean")} | ends)
    return rows


def describe_fit(summary: dict[str, Any]) -> list[str]:
    """Put a fit's summary into sentences."""
    if summary["method"] == "shipped":
        return ["The shipped weights are in use, with no fit."]
    kind = "simulated hands" if summary["span"]["simulated"] else "hands"
    days = f", played from {summary['first'][:10]} to {summary['last'][:10]}" if summary["first"] else ""
    whom = " and ".join(
        f"{summary[noun]:,} {noun[: -1 if summary[noun] == 1 else None]}" for noun in ("players", "pools")
    )
    how = {"adapted": "", "network": "The network was trained further. ", "from scratch": "A new network was trained. "}
    lines = [f"{how[summary['method']]}The model has been fitted to {whom} in {summary['hands']:,} {kind}{days}."]
    if summary["added"]:
        lines.append(f"The latest {summary['added']:,} were added to the fit before it.")
    if (gain := summary["gain"]) and gain["low"] is not None:
        low, mean, high = (2 ** gain[name] - 1 for name in ("low", "mean", "high"))
        finding = "It foresees their play " + (
            "better than" if low > 0 else "worse than" if high < 0 else "about as well as"
        )
        lines.append(
            f"{finding} before. In the tenth of the hands that is kept back as a test, it thought what a player "
            f"really did {abs(mean):.1%} {'less' if mean < 0 else 'more'} likely "
            f"(95% interval {low:+.1%} to {high:+.1%}, from {gain['n']:,} seats)."
        )
    elif gain:
        lines.append("There are too few hands to test whether it foresees their play better than before.")
    return lines if summary["adopted"] else [*lines, "It did no better than the model in use, so that one stays."]


def _chosen(connection: Connection) -> ModelName:
    choice = log.latest(connection, CHOICE)
    return choice.payload["model"] if choice else "learned"


def _adopted_fit(connection: Connection) -> Fit:
    """A top-up holds only what it changed, so the fits are read back to the last whole one."""
    chain: list[dict[str, Any]] = []
    found = None
    try:
        for seq in reversed(log.positions(connection, ADOPTED, events.MODEL_FITTED)):
            event = log.at(connection, seq)
            assert event
            if not chain and event.payload["method"] == "shipped":
                break
            if not chain or event.payload["model"] == f"learned-{chain[-1]['parameters']['parent']}":
                chain.append(event.payload)
                if not dict(event.payload["parameters"]).get("parent"):
                    break
        for said in reversed(chain):
            found = Fit.from_json(said["parameters"], partial(_stored_network, connection), found)
    except (AttributeError, KeyError, TypeError, ValueError):  # It is damaged or of another version.
        return Fit()
    return found if found and chain[0]["model"] == f"learned-{found.digest}" else Fit()


def _stored_network(connection: Connection, digest: str) -> Network | None:
    event = log.find(connection, WEIGHTS, digest)
    network = decode_weights(event.payload["weights"]) if event else None
    return network if network and network.digest == digest else None


def _can_top_up(said: dict[str, Any], start: Fit, now: Span) -> bool:
    then, current = _span_of(said), said["model"] == f"learned-{start.digest}" and best_network(start) is start.network
    return current and then.simulated == now.simulated and then.size < now.size < (1 + GROWTH) * said["whole"]


def _span_now(connection: Connection) -> Span:
    position = log.last_position(connection)
    real = Span(position, False, 0).live(connection)
    return Span(position, not real, real or Span(position, True, 0).live(connection))


def _span_of(said: dict[str, Any]) -> Span:
    stored = said["span"]
    return Span(position=stored["position"], simulated=stored["simulated"], size=stored["size"])


def _hands_to_fit(db: Engine, span: Span, done: Span, progress: Progress) -> Iterator[Hand]:
    read = 0
    for page in log.pages(db, log.rising_refs(db, span.refs(), done.position)):
        yield from page.hands().values()
        progress("Gathering decisions", read := read + len(page.payloads), span.size - done.size)


def _hands_of(db: Engine, span: Span, players: list[int]) -> Iterator[Hand]:
    with db.connect() as connection:
        tables = Tables(connection)
        theirs = f"{among('player', players)} AND ref <= {span.position}"
        refs = tables.column(f"SELECT DISTINCT ref FROM {tables.seats} WHERE {theirs} ORDER BY ref")
    for page in log.pages(db, refs):
        yield from page.hands().values()


def _summary(method: Method, outcome: FitOutcome, span: Span) -> dict[str, Any]:
    return {
        "method": method,
        "adopted": method == "shipped" or outcome.adopted,
        "hands": outcome.hands,
        "first": outcome.first or None,
        "last": outcome.last or None,
        "pools": len(outcome.fit.pools),
        "players": len(outcome.fit.players),
        "gain": outcome.gain and _encode_gain(outcome.gain),
        "span": {"position": span.position, "simulated": span.simulated, "size": span.size},
        "weights": outcome.fit.network.digest,
        "whole": span.size,
        "added": 0,
    }


def _record(db: Engine, summary: dict[str, Any], made: Fit, parent: Fit | None = None) -> dict[str, Any]:
    """The weights that an adopted fit rests on are stored with it, unless the log has them already."""
    parameters, network = made.to_json(parent), made.network
    summary = summary | {"model": f"learned-{(digest := stored_digest(parameters))}"}
    subject, said = (ADOPTED, summary | {"parameters": parameters}) if summary["adopted"] else (REJECTED, summary)
    with facts.changing(db) as connection:
        if summary["adopted"] and summary["hands"] and not log.holds(connection, WEIGHTS, network.digest):
            stored = Event.of(events.WEIGHTS_STORED, WEIGHTS, network.digest, weights=encode_weights(network))
            facts.record(connection, [stored])
        facts.record_next(connection, events.MODEL_FITTED, subject, said, key_prefix=f"{digest} ")
    return summary


def _encode_gain(gain: Estimate) -> dict[str, float | None]:
    fields = {"mean": gain.mean, "low": gain.low, "high": gain.high, "n": gain.n}
    return {name: None if math.isnan(value) else value for name, value in fields.items()}
