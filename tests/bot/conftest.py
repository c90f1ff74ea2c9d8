import shutil

import pytest

from tests.cli.conftest import theread  # noqa: F401
from theread.bot.settings import LIMITS, SHIPPED
from theread.bot.versions import load_bot


@pytest.fixture(params=list(LIMITS))
def bot(request):
    return load_bot(request.param)


@pytest.fixture
def holdem():
    return load_bot("holdem")


@pytest.fixture
def plo5():
    return load_bot("short-plo5")


@pytest.fixture
def copied(tmp_path):
    """A folder with a copy of the shipped bot."""
    folder = tmp_path / "copy"
    folder.mkdir()
    for path in (SHIPPED / "params.json", *SHIPPED.glob("*.npz")):
        shutil.copy(path, folder)
    return folder
