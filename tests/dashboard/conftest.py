from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import theread.dashboard
from tests.dashboard.histories import ALL
from theread.hands.filters import Filters
from theread.hands.importing import import_files
from theread.hands.listing import hand_page
from theread.store.database import open_database


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A database of the histories, which no test changes."""
    folder = tmp_path_factory.mktemp("dashboard")
    (folder / "hands.phhs").write_text(ALL, encoding="utf-8")
    db = open_database(folder / "hands.db")
    assert not import_files(db, [folder / "hands.phhs"]).refused
    yield db
    db.dispose()


@pytest.fixture(scope="session")
def ids(stored):
    """Each hand's id by its number."""
    page = hand_page(stored, Filters(), 0, 100)
    return dict(zip(page["number"].astype(int), page["id"], strict=True))


def _opener(monkeypatch, target):
    monkeypatch.setenv("THEREAD_DB", str(target))

    def open_page(page="hands", **parameters):
        app = AppTest.from_file(str(Path(theread.dashboard.__file__).with_name("app.py")), default_timeout=120)
        app._page_hash = calc_hash(page)  # `switch_page` would first have to run the Overview.
        app.query_params.update(parameters)
        assert not app.run().exception
        return app

    return open_page


@pytest.fixture
def filled(monkeypatch, stored):
    return _opener(monkeypatch, stored.url.database)


@pytest.fixture
def own_db(tmp_path):
    """The database behind `empty`, for a test to fill."""
    db = open_database(tmp_path / "empty.db")
    yield db
    db.dispose()


@pytest.fixture
def empty(monkeypatch, tmp_path):
    return _opener(monkeypatch, tmp_path / "empty.db")
