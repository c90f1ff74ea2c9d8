import csv
import re
import tomllib
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from pokerkit import HandHistory

from tests.cli.hand_files import write
from tests.made_hands import made_hand
from theread.api import Database
from theread.importers.phh import dumps

FORMULA = '=HYPERLINK("x")'
HANDS = [made_hand(number, "PokerStars", ("Ann", FORMULA, "Жора"), table="Ann's game") for number in range(12)]


@pytest.fixture
def imported(theread):
    Path("in.phhs").write_text(dumps(HANDS), encoding="utf-8")
    assert theread("import", "in.phhs").code == 0


def test_a_refusal_names_its_place_and_the_rest_goes_in(theread):
    run = theread("import", write("good.phhs", 1), write("bad.phhs", 2, ending=", 'p1 cc'"), "--json")
    assert (run.code, run.json["imported"]) == (1, 1)
    [refusal] = run.json["refused"]
    assert refusal["file"] == "bad.phhs" and refusal["line"] > 0 and "after folding" in refusal["reason"]


def test_reads_can_wait_for_replay(theread):
    theread("import", write("a.phhs", 1), "--no-replay")
    waiting = theread("decisions", "--json")
    assert waiting.lines == [] and "theread replay" in waiting.err
    assert theread("replay", "--json").json == {"hands": 1, "decisions": 6}


def test_an_import_can_be_listed_and_withdrawn(theread):
    theread("import", write("a.phhs", 1, 2))
    theread("import", write("b.phhs", 2, 3))
    assert [(row["id"], row["label"]) for row in theread("imports", "--json").lines] == [(2, "b.phhs"), (1, "a.phhs")]
    assert theread("withdraw", 1, "--json").json.items() >= {"removed": 1, "stayed": 1, "supplied_by": [2]}.items()
    assert sorted(hand["number"] for hand in theread("hands", "--json").lines) == ["2", "3"]


def test_every_real_phh_hand_imports_and_matches_its_finishing_stacks(theread, real_hands):
    result = theread("import", real_hands / "phh", "--no-replay", "--json").json
    assert result.items() >= {"imported": 16_571, "duplicates": 0, "skipped": 0, "refused": []}.items()
    ours = {}
    for hand in theread("hands", "--json", "--player", "Pluribus").lines:
        for player in hand["players"]:
            ours[player["name"]] = ours.get(player["name"], 0) + Decimal(player["net"])
    theirs = dict.fromkeys(ours, 0)
    for path in (real_hands / "phh" / "pluribus").iterdir():
        for hand in tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal).values():
            for name, start, end in zip(
                hand["players"], hand["starting_stacks"], hand["finishing_stacks"], strict=True
            ):
                theirs[name] += end - start
    assert ours == theirs


def test_exported_hands_load_in_pokerkit_and_come_back_unchanged(theread, imported):
    assert theread("export", "out.phhs", "--until", "2025-01-05", "--json").json["written"] == 5
    with Path("out.phhs").open("rb") as file:
        assert len(list(HandHistory.load_all(file))) == 5
    theread("--db", "again.db", "import", "out.phhs")
    for listing in ("hands", "decisions"):
        assert (
            theread("--db", "again.db", listing, "--json").out
            == theread(listing, "--json", "--until", "2025-01-05").out
        )
    assert theread("export", "out.phhs").code == 2


def test_masking_leaves_no_name_and_keeps_each_players_results(theread, imported):
    theread("export", "out.phhs", "--mask")
    assert not re.search("Ann|HYPERLINK|Жора", Path("out.phhs").read_text(encoding="utf-8"))
    theread("--db", "masked.db", "import", "out.phhs", "--no-replay")
    rates = [
        sorted(row["bb_per_100"] for row in theread(*db, "players", "--json").lines)
        for db in ((), ("--db", "masked.db"))
    ]
    assert rates[0] == rates[1]


def test_a_csv_is_safe_in_a_spreadsheet_and_its_amounts_stay_numbers(theread, imported):
    theread("export", "seats.csv", "--table", "seats")
    with Path("seats.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["name"] for row in rows} == {"Ann", "'" + FORMULA, "Жора"}
    assert sum(Decimal(row["net"]) for row in rows if row["name"] == "Ann") == Decimal(
        theread("results", "--json").json["net"]
    )


@pytest.mark.parametrize("table", ["hands", "seats", "decisions", "players"])
def test_parquet_holds_what_the_api_gives(theread, imported, table, monkeypatch):
    monkeypatch.setattr("theread.hands.export.CHUNK", 7)
    assert theread("export", "out.parquet", "--table", table, "--position", "BTN").code == 0
    with Database("test.db") as db:
        frame = getattr(db, table)(position="btn")
    assert len(frame) > 2
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame, check_dtype=False)
    assert theread("export", "none.parquet", "--table", table, "--min-pot", 1e6, "--json").json["written"] == 0


def test_a_backup_restores_tags_and_names(theread, imported):
    theread("tag", "PokerStars:3", "bluff", "--note", "why?")
    theread("hero", "Жора")
    theread("backup", "all.gz")
    assert theread("--db", "new.db", "restore", "all.gz").code == 0
    for command in (["hero"], ["tag", "PokerStars:3"], ["decisions"], ["stats"], ["results", "--by", "cards"]):
        assert theread("--db", "new.db", *command, "--json").out == theread(*command, "--json").out != ""
        assert theread(*command).code == 0


def test_the_manuals_example_runs(theread, imported):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    Path("my-hands").mkdir()
    Path("in.phhs").rename("my-hands/in.phhs")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    assert names["ranges"].sum(axis=1).tolist() == pytest.approx([1] * len(names["ranges"]))
