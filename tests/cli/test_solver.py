import signal

import pytest
from pytest import approx

from theread.solver.postflop import Solver

POLAR = ("solve", "--board=KsQd7c3h2s", "--oop=KK,55", "--ip=JJ", "--pot=10", "--stack=10", "--bets=100")


def test_the_polar_game_is_solved_with_no_database(theread, tmp_path):
    run = theread(*POLAR, "--raises=100", "--target=0.05", "--json")
    assert (run.code, list(run.json)) == (0, ["ev", "exploitability", "iterations", "seconds"])
    assert run.json["ev"] == approx([5, 5], abs=0.01)
    assert 0.005 < run.json["exploitability"] <= 0.05
    assert "MB of memory" in run.err
    assert not list(tmp_path.iterdir())


def test_the_rake_and_its_cap_come_out_of_the_values(theread):
    assert sum(theread(*POLAR, "--rake=10", "--rake-cap=0.5", "--json").json["ev"]) == approx(9.5, abs=1e-3)


def test_people_get_the_first_players_strategy(theread):
    lines = [" ".join(line.split()) for line in theread(*POLAR, "--target=0.01").out.splitlines()]
    assert "Of the pot, OOP takes 5.00 (50.0%) and IP 5.00 (50.0%)." in lines
    assert "OOP's first action Combos Check All in 10 Equity EV" in lines
    assert lines[-1].startswith("Weak pair 6.0 75% 25% 0%")


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (["--board=Ks"], "three to five cards"),
        (["--ip=JX"], "IP's range"),
        (["--bets=half"], "'half' is not a size"),
        (["--target=0"], "the target is a percentage"),
        (["--pot=nan"], "the pot must be"),
        (["--board=KsQd7c", "--ip=random", "--memory=5"], "and there is 5.0 MB; use fewer sizes"),
    ],
)
def test_a_wrong_call_exits_with_2_and_its_reason(theread, wrong, said):
    run = theread(*POLAR, *wrong, "--json")
    assert (run.code, run.out) == (2, "")
    assert said in run.err


def test_ctrl_c_gives_what_there_is(theread, monkeypatch):
    def solve(*given, real=Solver.solve):
        signal.raise_signal(signal.SIGINT)
        return real(*given)

    monkeypatch.setattr(Solver, "solve", solve)
    before = signal.getsignal(signal.SIGINT)
    run = theread(*POLAR, "--json")
    assert (run.code, run.json["iterations"]) == (130, 1)
    assert run.json["exploitability"] > 0.5
    assert "short of the target" in run.err
    assert signal.getsignal(signal.SIGINT) is before
