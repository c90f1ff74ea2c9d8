import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from tests.made_hands import made_hand, store
from theread.bot.measure import seal, shipped_results, trace
from theread.bot.settings import LIMITS
from theread.bot.stored_matches import played_matches
from theread.bot.styles import POOL, UNSEEN
from theread.bot.versions import shipped_bots
from theread.store.database import open_database

CLASSES = """
class Folder:
    def __call__(self, hole, spot, raise_range):
        print("thinking")
        return "fold"

class Caller:
    def __call__(self, hole, spot, raise_range):
        return ("call", 0)

class Interrupter:
    calls = 0

    def __call__(self, hole, spot, raise_range):
        import signal

        Interrupter.calls += 1
        if Interrupter.calls == 15:
            signal.raise_signal(signal.SIGINT)
        return "fold"

class Broken:
    def __call__(self, hole, spot, raise_range):
        return ("raise", float("nan")) if spot.street else 1 / 0
"""


def match(theread, *arguments):
    return theread("bot", "match", "--deals", 40, "--json", *arguments)


@pytest.mark.parametrize("game", LIMITS)
def test_a_match_keeps_its_contract_and_repeats_with_its_seed(theread, game):
    first, again, other = (match(theread, "--game", game, "--against", "rules", "--seed", s).json for s in (1, 1, 2))
    assert first["low"] < first["bb_per_deal"] == again["bb_per_deal"] < first["high"]
    assert other["bb_per_deal"] != first["bb_per_deal"]
    assert first["errors"] == 0 < first["think_seconds"]
    assert [found["seed"] for found in played_matches(open_database("test.db"))] == [2, 1, 1]


def test_a_deal_is_the_sum_of_both_seats(theread):
    assert match(theread, "--against", "folder", "--without", "rules", "--without", "q-net").json["bb_per_deal"] == 0
    assert 1 < match(theread, "--against", "folder", "--deals", 150).json["bb_per_deal"] < 1.6


def test_too_few_deals_claim_nothing(theread):
    found = match(theread, "--deals", 1).json
    assert (found["low"], found["high"]) == (-200, 200)


def test_a_users_class_plays_like_the_built_in_one_and_its_faults_are_counted(theread):
    Path("mine.py").write_text(CLASSES, encoding="utf-8")
    for name in ("Folder", "Caller"):
        assert (
            match(theread, "--against", f"mine.py:{name}").json["low"] == match(theread, "--against", name).json["low"]
        )
    broken = match(theread, "--against", "mine.py:Broken")
    assert broken.json["opponent_errors"] > 0 == broken.json["errors"]
    assert "ZeroDivisionError" in broken.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--game", "omaha"], "plays holdem and short-plo5"),
        (["--against", "nobody"], "there is no opponent"),
        (["--against", "absent.py:X"], "cannot load"),
        (["--against", "json:Absent"], "has no class"),
        (["--against", "clone:Zed"], "no player named"),
        (["--game", "short-plo5", "--seats", 3], "no more than 2 seats"),
        (["--without", "luck"], "--without takes"),
        (["--without", "rules", "--player", "rock"], "cannot go with --player"),
        (["--bot", "absent"], "cannot read"),
    ],
)
def test_a_wrong_call_says_why(theread, arguments, said):
    run = match(theread, *arguments)
    assert (run.code, run.out, said in run.err) == (2, "", True)


def test_a_damaged_layer_is_shown_and_wrong_settings_are_named(theread, copied):
    (copied / "holdem-q-net.npz").write_bytes(b"no")
    run = theread("bot", "match", "--deals", 5, "--bot", copied)
    assert (run.code, "holdem-q-net.npz cannot be used" in run.err, "Fall-backs: q-net" in run.out) == (0, True, True)
    (copied / "params.json").write_text('{"samples": 144}', encoding="utf-8")
    assert "lacks the setting 'sizes'" in match(theread, "--bot", copied).err


@pytest.mark.parametrize(("game", "seats"), [("holdem", 6), ("short-plo5", 2)])
def test_stored_match_hands_are_simulated_balance_and_leave_real_results_alone(theread, game, seats):
    store(open_database("test.db"), [made_hand(number) for number in range(5)])
    before = theread("results", "--json").out
    for _ in range(2):
        match(theread, "--game", game, "--seats", seats, "--deals", 10, "--against", "loose-maniac", "--store")
    stored = theread("hands", "--site", "Simulated", "--json").lines
    assert len(stored) == 10 * seats
    assert all(hand["simulated"] and sum(Decimal(seat["net"]) for seat in hand["players"]) == 0 for hand in stored)
    assert theread("results", "--json").out == before != ""
    assert theread("bot", "replay", "--hands", 12, "--workers", 1, "--json").json["hands"] == 12


def test_a_clone_of_a_stored_player_plays(theread):
    store(open_database("test.db"), [made_hand(number) for number in range(5)])
    run = match(theread, "--against", "clone:Ben", "--seats", 3)
    assert (run.json["against"], run.json["errors"], "plays as their pool" in run.err) == ("clone of Ben", 0, True)
    assert "hold'em only" in match(theread, "--against", "clone:Ben", "--game", "short-plo5").err


def test_measure_reports_what_a_match_gives(theread):
    measured = theread("bot", "measure", "--game", "short-plo5", "--deals", 40, "--json").json["short-plo5"]
    row = next(row for row in measured["matches"] if row["against"] == "tight")
    assert row["low"] == pytest.approx(
        match(theread, "--game", "short-plo5", "--against", "tight").json["low"], abs=1e-3
    )


@pytest.mark.parametrize("game", LIMITS)
def test_the_published_results_are_of_the_way_that_the_bot_plays_now(game):
    """If this fails, run `bot measure` again in full, as CONTRIBUTING.md says."""
    published = shipped_results(game)
    assert {row["against"] for row in published["matches"]} >= {"rules", *POOL, *UNSEEN}
    assert trace(shipped_bots()[game]) == pytest.approx(published["trace"], abs=0.02)


def test_the_guard_notices_a_change_of_code_and_an_edit_by_hand(holdem, monkeypatch):
    published = shipped_results("holdem")
    assert seal(published | {"matches": published["matches"][1:]}) != published["seal"]
    monkeypatch.setattr("theread.bot.holdem.thinking._BEATEN", -2.5)
    assert trace(holdem) != pytest.approx(published["trace"], abs=0.02)


def test_any_two_players_can_meet(theread, copied):
    found = match(theread, "--player", "caller", "--against", "pool-ignition", "--store").json
    assert (found["player"], found["layers"], found["bb_per_100"]) == (
        "caller",
        [],
        pytest.approx(50 * found["bb_per_deal"]),
    )
    assert {seat["name"] for seat in theread("hands", "--json").lines[0]["players"]} == {"caller", "pool-ignition"}
    assert match(theread, "--player", "folder", "--against", "raiser").json["bb_per_deal"] == -1.5
    assert match(theread, "--against", copied).json["low"] == match(theread, "--against", "bot").json["low"]


def test_a_best_response_takes_every_blind_from_a_bot_that_only_folds(theread):
    off = ("--without", "rules", "--without", "q-net")
    found = theread("bot", "exploit", "--deals", 4, *off, "--json").json
    assert [(found[game]["bb_per_deal"], found[game]["from"]) for game in LIMITS] == [(1.5, "preflop")] * 2


def test_play_needs_none_of_the_extras(tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "mlflow", "dask", "distributed"]))
from theread.cli import main
main()
"""
    command = [sys.executable, "-c", script, "--db", tmp_path / "a.db", "bot", "match", "--deals", "2"]
    assert "Errors: 0" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_stopped_match_keeps_the_deals_that_it_played(theread):
    Path("mine.py").write_text(CLASSES)
    stopped = match(theread, "--against", "mine.py:Interrupter", "--store")
    deals = stopped.json["deals"]
    assert stopped.code == 130 and stopped.json["stopped"] and 0 < deals < 40 and "kept" in stopped.err
    assert len(theread("hands", "--json").lines) == 2 * deals
    whole = match(theread, "--against", "mine.py:Folder", "--deals", deals).json
    assert (whole["bb_per_deal"], whole["stopped"]) == (stopped.json["bb_per_deal"], False)
    db = open_database("test.db")
    assert [played["deals"] for played in played_matches(db)] == [deals, deals]
    db.dispose()
