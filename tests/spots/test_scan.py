import numpy as np
import pytest
from statsmodels.stats.multitest import fdrcorrection

from tests.made_hands import store
from tests.spots.planted import c_bets, planted
from theread.hands.filters import Filters
from theread.hands.people import find_player
from theread.intervals import discoveries
from theread.simulator.samples import holdem_hands
from theread.spots import advice
from theread.spots.scan import scan
from theread.store.database import open_database


def scanned(tmp_path, hands, name="Bea", **filters):
    store(db := open_database(tmp_path / f"{len(list(tmp_path.iterdir()))}.db"), hands, batch=500)
    return scan(db, Filters(**filters), find_player(db, name))


def folds_to_c_bets(found):
    return [each for each in found if each.action == "fold" and each.spot.parts["facing"] == "c-bet"]


def test_a_planted_overfold_is_found_and_valued_and_the_baselines_own_share_is_not(tmp_path):
    [found] = folds_to_c_bets(scanned(tmp_path, c_bets(0, 100, 18, 85)).findings)
    assert advice.adjustment(found) == "Bluff more with flop c-bets"
    assert "fold to flop c-bets 85% of the time" in advice.evidence(found)
    assert found.worth == pytest.approx(
        100 * (0.85 - found.baseline) * 7.3, rel=1e-3
    )  # One more fold is the pot and the bet.
    proper = scanned(tmp_path, c_bets(0, 400, 18, round(400 * found.baseline)))
    assert not folds_to_c_bets(proper.findings) and folds_to_c_bets(proper.common)


def test_sizes_that_stray_in_opposite_ways_are_told_apart(tmp_path):
    found = folds_to_c_bets(scanned(tmp_path, c_bets(0, 100, 18, 5) + c_bets(200, 100, 55, 98)).findings)
    assert {advice.adjustment(each) for each in found} == {
        "Bluff more with pot-sized flop c-bets", "Go thinner for value with small flop c-bets, and bluff less",
    }  # fmt: skip


def test_a_limper_is_to_be_isolated_first(tmp_path):
    moves = ["c f f c"] * 181 + ["25 f f f"] * 51 + ["f f f"] * 100
    found = scanned(tmp_path, [planted(number, each) for number, each in enumerate(moves)], "Cole").findings
    assert advice.adjustment(found[0]) == "Raise a wider range to isolate their limps"
    assert [each.worth for each in found] == sorted((each.worth for each in found), reverse=True)


def test_a_cold_call_is_worth_half_of_it_to_a_squeezer_and_only_where_it_replaces_a_fold(tmp_path):
    def cold_calls(calls, raises):
        moves = ["25 c f f"] * calls + ["25 80 f f f"] * raises + ["25 f f f"] * (300 - calls - raises)
        found = scanned(tmp_path, [planted(number, each) for number, each in enumerate(moves)], "Hero").findings
        return next(each for each in found if each.action == "call")

    loose, passive = cold_calls(90, 60), cold_calls(30, 0)
    assert loose.worth == pytest.approx(100 * (0.3 - loose.baseline) * 2.5 / 2)
    assert passive.worth == 0


def test_one_who_c_bets_seldom_may_barrel_often(tmp_path):
    def barrels(c_bet):
        moves = ["f 25 f c / c 18 c / c 60 f"] * 120 + ["f 25 f c / c 18 c / c c / c 60 f"] * 30
        moves += ["f 25 f c / c c / c 30 f"] * round(150 / c_bet - 150)
        hands = [planted(number, each) for number, each in enumerate(moves + ["f f f"] * len(moves))]
        return [each for each in scanned(tmp_path, hands, "Hero").findings if each.spot.parts.get("can") == "barrel"]

    [found] = barrels(c_bet=0.75)
    assert (found.share, found.more, barrels(c_bet=0.35)) == (0.8, True, [])


def test_a_filter_on_the_pot_type_leaves_a_findings_worth_as_it_is(tmp_path):
    hands = [planted(number, "f 25 f 90 f" if number < 60 else "f f f") for number in range(120)]
    [whole], [narrow] = (
        [each for each in scanned(tmp_path, hands, "Hero", **filters).findings if each.action == "fold"]
        for filters in ({}, {"pot_type": "3-bet"})
    )
    assert narrow.worth == whole.worth and advice.adjustment(narrow) == "3-bet them light"


def test_few_hands_and_hands_picked_by_outcome_find_nothing(tmp_path):
    assert scanned(tmp_path, c_bets(0, 15, 18, 15)).tested == 0
    assert scanned(tmp_path, c_bets(0, 100, 18, 50), max_pot=6).findings == []


def test_discoveries_are_those_of_statsmodels():
    for seed in range(20):
        p_values = np.random.default_rng(seed).random(40) ** 4
        assert discoveries(p_values, 0.05) == fdrcorrection(p_values)[0].tolist()
    assert discoveries([], 0.05) == []


def test_every_kind_of_finding_has_words_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("theread.spots.scan.FEWEST", 1)
    store(db := open_database(tmp_path / "a.db"), holdem_hands(400, 1), batch=500)
    common = scan(db, Filters(), "pool").common
    deeds = [advice.deed(each) for each in common]
    assert len(set(deeds)) == len(deeds) > 30
    for each in common:
        more, less = (advice.adjustment(each._replace(share=share, baseline=0.5)) for share in (0.9, 0.1))
        assert more != less or each.action == "call"
    titles = [advice.adjustment(each._replace(share=0.9, baseline=0.5)) for each in common]
    assert len(set(titles)) == len(titles) and sum("Squeeze" in title for title in titles) == 1
