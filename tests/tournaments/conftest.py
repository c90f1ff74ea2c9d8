from itertools import count

import pytest

from theread.hands.importing import import_files
from theread.store.database import open_database


@pytest.fixture
def lite(tmp_path):
    """Most of these tests are of the merging, which is the same in any kind of database."""
    db = open_database(tmp_path / "lite.db")
    yield db
    db.dispose()


@pytest.fixture
def store(tmp_path):
    numbers = count()

    def import_texts(db, *texts):
        (path := tmp_path / f"{next(numbers)}.txt").write_text("\n".join(texts), encoding="utf-8")
        result = import_files(db, [path])
        assert result.refused == []
        return result

    return import_texts
