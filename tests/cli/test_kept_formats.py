import gzip
import json
from pathlib import Path

import pytest

from theread.audit.report import latest_audit
from theread.bot.stored_matches import played_matches
from theread.grading.answers import read_answers
from theread.store.database import open_database

KEPT = Path(__file__).parents[1] / "formats"
LINKED = "TidyOtter"  # Two of this player's names sat together, and the release counted those hands twice.


def without_the_linked_player(rows):
    return [row for row in rows if row["name"] != LINKED]


def within(new, old):
    """What a later version prints, less the keys that it has added."""
    if isinstance(old, dict):
        return {key: within(new[key], old[key]) for key in old}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(new, old, strict=True)]
    return pytest.approx(new) if isinstance(old, float) else new


@pytest.mark.parametrize("name", ["revision-0001", "revision-0002", "revision-0003", "revision-0005"])
@pytest.mark.parametrize("kind", ["database", "backup"])
def test_every_kept_format_opens_whole(theread, name, kind):
    if kind == "database":
        Path("test.db").write_bytes(gzip.decompress((KEPT / f"{name}.db.gz").read_bytes()))
    else:
        assert theread("restore", KEPT / f"{name}.jsonl.gz", "--no-replay").code == 0
    for command, old in json.loads(gzip.decompress((KEPT / f"{name}.json.gz").read_bytes())).items():
        new = theread(*command.split(), "--json").lines
        if command == "players":
            old, new = without_the_linked_player(old), without_the_linked_player(new)
        assert old and within(new, old) == old, command
    [linked] = theread("players", "--player", LINKED, "--json").lines
    assert linked["hands"] == len(theread("hands", "--player", LINKED, "--json").lines)
    assert theread("replay").code == theread("check").code == 0
    status = theread("model", "--json").json
    assert status["fit"]["hands"] == 60 and not status["stale"]
    db = open_database("test.db")
    assert len(read_answers(db)) == 5 and len(played_matches(db)) == 1 and latest_audit(db)
    db.dispose()


def test_a_fit_of_the_first_release_gives_the_same_reads_again_and_the_better_model_is_offered(theread):
    Path("test.db").write_bytes(gzip.decompress((KEPT / "revision-0001.db.gz").read_bytes()))
    theread("model", "learned")
    status = theread("model", "--json").json
    assert not status["stale"] and "better range model" in status["due"]
    stored = [row for row in theread("decisions", "--json").lines if row["model"] == status["fit"]["model"]]
    assert theread("replay", "--rebuild").code == 0
    again = {(row["hand"], row["index"]): row for row in theread("decisions", "--json").lines}
    assert len(stored) > 100
    for row in stored:
        now = again[row["hand"], row["index"]]
        assert now["model"] == row["model"] and now["categories"] == pytest.approx(row["categories"], abs=2e-4)
    assert theread("fit").code == 0
    assert not theread("model", "--json").json["due"]
