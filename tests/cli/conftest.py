import json
import sys
from typing import NamedTuple

import pytest

from theread.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def theread(tmp_path, monkeypatch, capsys):
    """Runs a command line on a database in the test's folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THEREAD_DB", "test.db")
    monkeypatch.setattr("theread.store.database.data_folder", lambda: tmp_path / "data")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["theread", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code or 0, *capsys.readouterr())

    return run
