"""What worked in the first release still does. `record` says where the expected outputs come from."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
import pytest

from tests.released import commands, internals
from tests.released.compare import ERRORS, ROUNDING, differences
from tests.released.record import PARTS, observe, recorded
from theread.poker.lines import BET_NAMES

BOT_INPUTS = ("bot in holdem", "bot in short-plo5")
LINKED = "TidyOtter"  # The release counted a hand twice where two of the names linked to this one sat in it.
AFTER_LINKING = tuple(f"{step} players --limit 4 --site Simulated" for step in ("21", "23", "restored:"))
SAMPLED_INPUTS = [*range(5), *range(16, 26), *range(73, 80)]  # These are the equities and the scores made from them.


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    prepared = tmp_path_factory.mktemp("released")
    with ProcessPoolExecutor(1, get_context("spawn"), internals.use_released_weights) as apart:
        prepare = cache(lambda: apart.submit(commands.prepare, prepared).result())

        @cache
        def observe_apart(part):
            prepare()  # The process starts within a test, where `own_main_module` is in force.
            return apart.submit(observe, part, prepared, tmp_path_factory.mktemp(part)).result()

        yield observe_apart


def without_names_of_bets(found):
    """The release called any bet by the last aggressor a c-bet, and any other a bet. Only a flop's c-bet was right."""
    if isinstance(found, list):
        return [without_names_of_bets(each) for each in found if not (is_renamed(each) and "shown" in each)]
    if not isinstance(found, dict):
        return found
    return {key: without_names_of_bets(each) for key, each in found.items()} | (
        {"line": "bet"} if is_renamed(found) else {}
    )


def is_renamed(record):
    named = isinstance(record, dict) and record.get("line") in BET_NAMES
    return named and (record.get("street"), record["line"]) != ("flop", "c-bet")


def assert_same(old, new):
    found = list(differences(without_names_of_bets(old), without_names_of_bets(new)))
    assert not found, f"{len(found)} differences from the release:\n" + "\n".join(found[:30])


@pytest.mark.parametrize("part", PARTS)
def test_it_does_what_the_release_did(observed, part):
    for extra in ("torch", "mlflow") if part == "learning" else ():
        pytest.importorskip(extra)
    assert_same(
        {name: old for name, old in recorded(part).items() if name not in BOT_INPUTS + AFTER_LINKING}, observed(part)
    )


@pytest.mark.parametrize("name", AFTER_LINKING)
def test_only_the_player_whose_hands_were_counted_twice_is_listed_differently(observed, name):
    old, new = (each[name] for each in (recorded("changes"), observed("changes")))
    then, now = ({line["name"]: line for line in each["lines"]} for each in (old, new))
    assert now.pop(LINKED, {"hands": 0})["hands"] < then.pop(LINKED)["hands"]  # They may drop out of the first four.
    assert_same({name: old | {"lines": list(then.values())}}, {name: new | {"lines": list(now.values())[:3]}})


def test_sampled_equities_lean_neither_way_and_scatter_as_their_errors_say(observed):
    """One figure may be several points off, but hundreds together show a bias of half a point."""
    old, new = (
        each["decisions --site 'Simulated club'"]["lines"] for each in (recorded("listings"), observed("listings"))
    )
    gaps = np.array([
        (now["equity"] - then["equity"]) / np.hypot(then["equity_stderr"], now["equity_stderr"])
        for then, now in zip(old, new, strict=True)
        if then["equity_stderr"]
    ])  # fmt: skip
    assert abs(gaps.mean()) < ERRORS / np.sqrt(len(gaps))
    assert gaps.std() < 1 + ERRORS / np.sqrt(2 * len(gaps))
    against_random = np.array([
        now["equity_random"] - then["equity_random"]
        for then, now in zip(old, new, strict=True)
        if then["equity_random"]
    ])  # fmt: skip
    # A seat's decisions on one street share a sample, which leaves about half as many.
    assert abs(against_random.mean()) <= ERRORS * against_random.std() / np.sqrt(len(against_random) / 2) + ROUNDING


def test_the_bots_networks_get_the_same_inputs_in_short_deck_plo5(observed):
    """The hold'em bot has other inputs now, and refuses the release's weights."""
    name = "bot in short-plo5"
    old, new = (np.array([inputs for _, inputs in each[name]]) for each in (recorded("inputs"), observed("inputs")))
    exact = np.ones(old.shape, dtype=bool)
    exact[:, SAMPLED_INPUTS] = False
    np.testing.assert_allclose(new * exact, old * exact, atol=10 * ROUNDING)

    # An equity against 144 holdings has an error of up to 0.042, and an input is up to four times an equity.
    error, gaps = 4 * 0.042 * np.sqrt(2), (new - old)[:, SAMPLED_INPUTS]
    np.testing.assert_array_less(np.abs(gaps).mean(axis=0), error)
    np.testing.assert_array_less(np.abs(gaps.mean(axis=0)), ERRORS * error / np.sqrt(len(gaps)))
