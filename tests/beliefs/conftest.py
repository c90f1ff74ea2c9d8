import pytest

from theread.beliefs import simulated
from theread.beliefs.examples import Labeller, collect


@pytest.fixture(scope="session")
def hands():
    return list(simulated.hands(500, "test"))


@pytest.fixture(scope="session")
def labeller():
    return Labeller()


@pytest.fixture(scope="session")
def examples(hands, labeller):
    return collect(hands, 500, labeller, lambda done: None)
