from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_hands():
    """The folder of public hand histories, which is kept beside the project and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "hands"
    if not folder.is_dir():
        pytest.skip("the public hand histories are not in ../shared/hands")
    return folder
