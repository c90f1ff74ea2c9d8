"""The range model that a database's reads are made with: the user's choice, and the fit that was last adopted."""

from contextlib import suppress
from typing import Literal, TypeAlias, get_args

from sqlalchemy import Connection, Engine

from theread.ranges.classic import ClassicModel
from theread.ranges.learned.fit import Fit, UnusableFitError
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import RangeModel
from theread.replay import facts
from theread.store import events, log
from theread.store.events import Event

ModelName: TypeAlias = Literal["learned", "classic"]
MODEL_NAMES: tuple[ModelName, ...] = get_args(ModelName)
ADOPTED, REJECTED, CHOICE = "adopted fits", "rejected fits", "model"  # the events' subjects
_loaded: dict[str, LearnedModel] = {}  # the latest one, by its event's key, since a large fit is slow to decode


def current_model(db: Engine) -> RangeModel:
    return named_model(db, chosen_model(db))


def named_model(db: Engine, name: ModelName) -> RangeModel:
    return ClassicModel() if name == "classic" else learned_model(db)


def learned_model(db: Engine) -> LearnedModel:
    """With the adopted fit; with the shipped weights alone if there is none that this version can use."""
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
            key = f"after {log.last_position(connection)}"
            facts.record(connection, [Event.of(events.MODEL_CHOSEN, CHOICE, key, model=name)])


def _chosen(connection: Connection) -> ModelName:
    choice = log.latest(connection, CHOICE)
    return choice.payload["model"] if choice else "learned"


def _adopted_fit(connection: Connection) -> Fit:
    if event := log.latest(connection, ADOPTED):
        with suppress(UnusableFitError):
            return Fit.from_json(event.payload["parameters"])
    return Fit()
