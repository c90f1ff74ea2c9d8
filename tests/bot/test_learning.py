import json
import socket
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("mlflow")

from theread.bot import league, training  # noqa: E402
from theread.bot.match import win_rate  # noqa: E402
from theread.bot.records import ACTIONS, FEATURES, INPUTS  # noqa: E402
from theread.bot.settings import read_params  # noqa: E402
from theread.bot.styles import POOL, UNSEEN  # noqa: E402
from theread.bot.versions import load_bot  # noqa: E402

TINY = {
    "tuning_rounds": 2,
    "rounds": 2,
    "decisions": 6000,
    "rolled_decisions": 200,
    "blending_rounds": 1,
    "gate_deals": 100,
}


def learn(theread, folder, *arguments):
    if not folder.exists():
        params = read_params()
        folder.mkdir()
        params["learning"]["short-plo5"] |= TINY
        (folder / "params.json").write_text(json.dumps(params), encoding="utf-8")
    return theread("bot", "learn", "--game", "short-plo5", "--folder", folder, "--workers", 1, "--json", *arguments)


def test_a_run_that_is_stopped_resumes_to_the_same_bot_and_makes_no_connection(theread, tmp_path, monkeypatch):
    method = league.METHODS["short-plo5"]._replace(played_a_task=2000)
    monkeypatch.setitem(league.METHODS, "short-plo5", method)
    connections, calls, real = [], [], method.play
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: connections.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: connections.append(address) or [])
    whole = learn(theread, tmp_path / "whole").json["short-plo5"]
    assert [facts["promoted"] for facts in whole] == [facts["low"] > 0 for facts in whole]
    assert max(facts["parity"] for facts in whole[1:]) < 1e-4

    def stopping(*arguments):
        calls.append(arguments[1])
        if len(calls) == 5:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setitem(league.METHODS, "short-plo5", method._replace(play=stopping))
    assert learn(theread, tmp_path / "broken").code == 130
    assert learn(theread, tmp_path / "broken").json["short-plo5"] == whole
    assert len(calls) == 7  # six tasks, and the stopped one again
    last, again = (load_bot("short-plo5", tmp_path / name / "short-plo5" / "round-3") for name in ("whole", "broken"))
    assert (last.name, last.damaged) == (again.name, {})
    assert "was begun with seed 1" in learn(theread, tmp_path / "whole", "--seed", 2).err

    from mlflow import MlflowClient

    client = MlflowClient((tmp_path / "broken" / "mlruns").as_uri())
    (run,) = client.search_runs([client.get_experiment_by_name("short-plo5").experiment_id])
    assert [metric.value for metric in client.get_metric_history(run.info.run_id, "low")] == [f["low"] for f in whole]
    assert connections == []


def test_the_gate_passes_a_better_bot_and_neither_an_equal_nor_a_worse_one(bot):
    weak, gate = bot.only(["mixing"]), league.METHODS[bot.game].gate
    gains = [win_rate(gate(a, b, [], 300, (1,))) for a, b in ((bot, weak), (bot, replace(bot)), (weak, bot))]
    assert [gain["low"] > 0 for gain in gains] == [True, False, False]
    assert gains[1]["bb_per_deal"] == 0


def test_holdem_learns_from_play_and_from_the_solver(theread, tmp_path):
    learning = ("bot", "learn", "--game", "holdem", "--scale", 0.0005, "--workers", 1, "--json")
    rounds = theread(*learning, "--folder", tmp_path / "own").json["holdem"]
    last = load_bot("holdem", tmp_path / "own" / "holdem" / f"round-{len(rounds) - 1}")
    assert (last.damaged, max(facts["parity"] for facts in rounds[1:]) < 1e-4) == ({}, True)


def test_the_exported_q_net_is_the_network_that_pytorch_trained_and_learns_a_planted_value():
    rng = np.random.default_rng(1)
    x, actions = rng.normal(size=(20_000, FEATURES)).astype(np.float16), rng.integers(1, 3, 20_000)
    values = np.where(actions == 1, x[:, 0], -x[:, 1]).astype(np.float32)
    data = {
        "features": x,
        "action": actions.astype(np.float32),
        "pot_bb": np.ones(20_000, np.float32),
        "target": values,
    }
    layer, figures = training.train_q_net(data, None, 6, 1)
    assert figures["loss"] < 0.05

    def by_numpy(inputs):
        for name in ("first", "second", "third"):
            inputs = np.asarray(inputs) @ layer[name][:-1] + layer[name][-1]
            inputs = inputs if name == "third" else np.maximum(inputs, 0)
        return torch.from_numpy(inputs)

    assert max(figures["parity"], training.parity("q", layer, by_numpy, x)) < 1e-4
    with pytest.raises(ArithmeticError, match="differs from PyTorch"):
        training.parity("q", {**layer, "third": layer["third"] * 1.01}, by_numpy, x)


def test_the_correction_recovers_a_planted_error():
    x, scores = (
        np.random.default_rng(1).normal(size=(4000, INPUTS)).astype(np.float16),
        np.zeros((4000, ACTIONS), np.float32),
    )
    results = np.full_like(scores, np.nan)
    results[:, 0], results[:, 1] = 0, x[:, 3]
    data = {"features": x, "pot_bb": np.ones(4000, np.float32), "scores": scores, "results": results}
    layer, figures = training.train_correction(data, 4, 1)
    assert layer["ridge"][3, 1] - layer["ridge"][3, 0] == pytest.approx(1, abs=0.05)
    assert figures["parity"] < 1e-4


def test_the_pool_is_large_and_shares_no_style_with_the_unseen():
    assert len(POOL) >= 15
    assert not set(POOL.values()) & set(UNSEEN.values())
