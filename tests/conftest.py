import gc
import os
import sys
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings

from tests.postgres import Server
from theread.store.database import open_database

SLOW_FIXTURES = {"postgres", "real_hands"}
# These tests wait for a long compile, PyTorch or a browser.
SLOW_FOLDERS = {
    "audit", "beliefs", "bot", "cli", "dashboard", "views", "grading", "opponents", "ranges", "released", "scratchpad",
    "simulator", "train",
}  # fmt: skip

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        on_postgres = hasattr(item, "callspec") and item.callspec.params.get("new_target") == "postgresql"
        if on_postgres or SLOW_FIXTURES & set(item.fixturenames) or item.path.parent.name in SLOW_FOLDERS:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def quick_pages():
    """Spare each AppTest a search of all installed packages, and each run a compile and a garbage collection."""
    gc.freeze()  # The libraries that collecting has loaded are a million objects, none of them garbage.
    with pytest.MonkeyPatch.context() as patch:
        if "streamlit.testing.v1" in sys.modules:
            from streamlit import config
            from streamlit.testing.v1 import app_test, local_script_runner

            scripts = app_test.ScriptCache()
            for module in (app_test, local_script_runner):
                patch.setattr(module, "ScriptCache", lambda: scripts)
            patch.setattr(app_test.BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
            for option in ("runner.postScriptGC", "runner.magicEnabled"):
                config.set_option(option, False)
        yield


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch, main=sys.modules["__main__"]):
    """AppTest leaves a page as the main module, which a spawned worker would then run."""
    monkeypatch.setitem(sys.modules, "__main__", main)


@pytest.fixture(scope="session")
def real_hands():
    """The folder of public hand histories, which is kept beside the project and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "hands"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the public hand histories are not in ../shared/hands")
    return folder


@pytest.fixture(scope="session")
def postgres():
    server = Server()
    yield server
    server.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def new_target(request, tmp_path):
    """Makes the address of an empty database. A test that uses this runs on both kinds."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database
    numbers = count()
    return lambda: str(tmp_path / f"test{next(numbers)}.db")


@pytest.fixture
def new_db(new_target):
    opened = []
    yield lambda: opened.append(open_database(new_target())) or opened[-1]
    for engine in opened:
        engine.dispose()


@pytest.fixture
def db(new_db):
    return new_db()
