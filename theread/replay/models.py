"""The range model that a database's reads are made with."""

from sqlalchemy import Engine

from theread.ranges.classic import ClassicModel
from theread.ranges.model import RangeModel


def current_model(db: Engine) -> RangeModel:
    return ClassicModel()


def named_model(db: Engine, name: str) -> RangeModel:
    if name.lower() != "classic":
        raise ValueError(f"there is no model {name!r}; choose classic")
    return ClassicModel()
