import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.cli import conftest as cli
from tests.made_hands import made_hand, store
from theread.beliefs.corpus import held_out, simulated_hands
from theread.beliefs.examples import SHOWS, TURN, distinct_hands, network_features
from theread.beliefs.guesses import bits_of, guesses
from theread.beliefs.make_shipped import training_hands
from theread.beliefs.maps import MAPS_FILE
from theread.beliefs.model import SHIPPED, SIZES, Checkpoint, load_checkpoint, load_checkpoints, read_arrays
from theread.beliefs.probes import load_readout, read_equity
from theread.beliefs.report import guesses as guess_table
from theread.beliefs.report import shipped_results, sizes
from theread.beliefs.study import gather_examples, unseen_examples
from theread.progress import silent
from theread.ranges.learned.splits import part_of
from theread.store.database import open_database

pytestmark = pytest.mark.slow
theread = cli.theread
WITHOUT_EXTRA = "import sys; sys.modules.update(torch=None, sklearn=None, umap=None); import theread.cli as c; c.main()"


def without_the_extra(folder, *arguments):
    command = [sys.executable, "-c", WITHOUT_EXTRA, "--db", "unused.db", "beliefs", *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder)


@pytest.mark.parametrize("arguments", [["train", "--out", "run"], ["probe", "--save", "kept"]])
def test_without_the_extra_one_line_says_what_to_install(tmp_path, arguments):
    run = without_the_extra(tmp_path, *arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "theread[learn]" in run.stderr


def test_the_shipped_model_is_probed_afresh_with_no_extra_and_no_database(tmp_path):
    found = json.loads(without_the_extra(tmp_path, "probe", "--json", "--decisions", "600", "--seeds", "1").stdout)
    assert found["equity_r"] > max(0.75, found["untrained"]["equity_r"] + 0.3)
    assert found["action_accuracy"] > max(0.8, found["untrained"]["action_accuracy"])
    assert [row["layer"] for row in found["layers"]] == [0, 1, 2, 3, 4]
    assert abs(found["layers"][0]["equity_r"]) < 0.25  # the embedding of the turn holds no card
    assert found["equity_r"] != shipped_results()["equity_r"]
    folds = {row["direction"]: row["mean"] for row in found["steering"] if (row["layer"], row["shift"]) == (3, 0.3)}
    assert folds["equity"] < -0.1 < -abs(folds["random"])
    assert not list(tmp_path.iterdir())


def test_the_shipped_results_and_probes_are_of_the_shipped_models(examples):
    models, results = load_checkpoints(), shipped_results()
    assert results["model"]["digest"] == models[-1].digest
    assert sizes(results) == read_arrays(SHIPPED / MAPS_FILE)["hands"].tolist() == [m.hands for m in models]
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.npz")) < 10_000_000
    late = examples.only(np.flatnonzero(examples.truth["street"]))
    read = read_equity(load_readout(), network_features(models[-1], late)[:, :, TURN], "postflop")
    assert np.abs(read - late.truth["equity"]).mean() < 0.11


def test_the_shipped_model_is_scored_on_test_hands_alone_and_reads_them_as_published(real_hands, labeller):
    hands = [hand for path in sorted((real_hands / "phh/pluribus").iterdir())[::8] for hand in distinct_hands(path)]
    assert {part_of(hand) for hand in training_hands(hands)} == {"training", "validation"}
    model = load_checkpoints()[-1]
    found = unseen_examples([model], "Pluribus", hands, 300, labeller, silent)
    assert not found.truth["seen"].any()
    late = found.only(np.flatnonzero(found.truth["street"]))
    bits = bits_of(guesses(model, network_features(model, late)[-1, :, SHOWS], late.truth), late.truth)
    table = guess_table(shipped_results(), "Pluribus").query(f"street == 'postflop' and hands == {model.hands}")
    assert bits.mean() == pytest.approx(table["mean"].item(), abs=0.3)


def test_training_on_the_database_and_probing_the_result(theread, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("theread.beliefs.probes._CHECKS", 2)  # No score is looked at, so the fits can be short.
    arguments = ["beliefs", "train", "--size", "tiny", "--hands", 200, "--out", "run", "--json", "--from"]
    empty = theread(*arguments, "database")
    assert (empty.code, "the database gives 0" in empty.err) == (2, True)
    db = open_database("test.db")
    store(db, map(made_hand, range(30)))
    db.dispose()
    first = theread(*arguments, "both").json
    assert first["hands"] == 200
    assert theread(*arguments, "both").json == first
    assert "other settings" in theread(*arguments, "simulator").err
    assert load_checkpoint(Path("run/model-200.npz")).saw_records
    assert "probing needs 300" in theread("beliefs", "probe", "--checkpoint", "run", "--stored").err
    shown = theread("beliefs", "probe", "--checkpoint", "run", "--decisions", 300, "--seeds", 1)
    assert shown.code == 0
    assert all(word in shown.out for word in ("200 hands", "Untrained", "Text alone", "Shuffled", "with no probe"))


def test_a_model_that_saw_records_is_scored_only_on_the_fifth_that_it_could_not_see(monkeypatch, examples):
    given = []
    monkeypatch.setattr("theread.beliefs.study.collect", lambda hands, *_: given.append(hands) or examples)
    recorded = list(simulated_hands(100, "stored"))
    gather_examples([Checkpoint(SIZES["tiny"], {}, 1, True)], ("mine", recorded), 300, print)
    assert 10 < len(given[0]) < 35
    assert all(map(held_out, given[0]))
