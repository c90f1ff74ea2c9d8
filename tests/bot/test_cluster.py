"""A real scheduler and two worker processes, on loopback and with no dashboard."""

import socket
from functools import partial

import numpy as np
import pytest

from tests.bot.test_replay import rows
from tests.made_hands import contents, made_hand, store
from theread.bot.experience import League
from theread.bot.holdem.self_play import play_decisions
from theread.bot.replay import replay_bot
from theread.bot.versions import load_bot, shipped_bots
from theread.hands.reads import replay
from theread.store.database import open_database
from theread.store.errors import StoreError
from theread.store.workers import in_order

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    from distributed.deploy.spec import SpecCluster

    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = {"cls": distributed.Nanny, "options": local | {"nthreads": 1}}
    scheduler = {"cls": distributed.Scheduler, "options": local | {"port": 0}}
    with SpecCluster({"first": worker, "second": worker}, scheduler) as started:
        yield started


def test_replay_on_a_cluster_gives_the_same_rows_though_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    here, there = open_database(tmp_path / "here.db"), open_database(tmp_path / "there.db")
    for db in (here, there):
        store(db, [made_hand(number) for number in range(60)])
    replay(here)
    replay_bot(here, shipped_bots(), limit=9)
    for module in ("hands.reads", "bot.replay"):
        monkeypatch.setattr(f"theread.{module}.BATCH", 3)
    killed = []

    def kill_one(stage, done, total):
        if done == 6:
            process = cluster.workers["first"].process
            killed.append(process.pid)
            cluster.sync(process.process.kill)

    assert replay(there, workers=cluster.scheduler_address, progress=kill_one).hands == 60
    assert replay_bot(there, shipped_bots(), cluster.scheduler_address, limit=9).hands == 9
    assert len(killed) == 1
    assert (contents(there), rows(there)) == (contents(here), rows(here))


def test_self_play_on_a_cluster_gives_the_same_data_with_few_tasks_in_flight(cluster):
    bot, taken = load_bot("holdem"), []
    task = partial(play_decisions, League(bot, [bot], (1,)))
    list(map(task, [(0, 1)]))  # compiled once here, and not by each worker
    results = in_order(task, (taken.append(number) or (number, 300) for number in range(7)), cluster.scheduler_address)
    assert np.array_equal(next(results), task((0, 300)))
    assert len(taken) <= 5
    assert np.array_equal(list(results)[-1], task((6, 300)))


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("theread.store.workers.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(StoreError, match="cannot reach a Dask scheduler"):
            list(in_order(abs, [1], f"tcp://127.0.0.1:{closed.getsockname()[1]}"))
