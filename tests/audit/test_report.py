import json
from dataclasses import replace
from datetime import date
from math import comb

import pytest

from tests.audit.hiding import open_hands
from tests.made_hands import made_hand, store
from theread.audit import reads, words
from theread.audit.hiding import showdowns_only
from theread.audit.report import ensure_audit, latest_audit, missed_range, run_audit
from theread.audit.sample import USUAL, HandLimits, split_hands
from theread.equity.notation import parse_range
from theread.hands import statements
from theread.hands.filters import Filters
from theread.hands.importing import withdraw
from theread.hands.listing import log_position
from theread.hands.make_weights import learnable_hands
from theread.hands.people import find_player
from theread.poker import view
from theread.poker.identity import hand_id
from theread.progress import silent
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import players_of
from theread.ranges.showdowns import at_showdown
from theread.store.database import open_database


@pytest.fixture
def sqlite(tmp_path):
    db = open_database(tmp_path / "audit.db")
    yield db
    db.dispose()


def sides(db, limits=USUAL, **filters):
    sample = split_hands(db, Filters(**filters), silent, limits)
    return {hand.id for hand in sample.earlier}, {hand.id for hand in sample.later}


def ids(hands):
    return set(map(hand_id, hands))


def undated(table, count=10):
    names = tuple(f"{name}{table}" for name in "ABCD")
    return [replace(made_hand(100 * table + n, "", names, played_at="", key=""), number=str(n)) for n in range(count)]


def test_each_site_is_cut_at_its_own_time_and_hands_without_dates_by_table(db):
    old, new = [made_hand(n, "Old") for n in range(20)], [made_hand(n, "New") for n in range(100, 120)]
    tables = [undated(table) for table in range(10)]
    store(db, [*new, *old, *(hand for table in tables for hand in table)])
    earlier, later = sides(db)
    assert earlier.isdisjoint(later) and len(earlier | later) == 140
    assert later & ids(old + new) == ids(old[14:] + new[14:])
    assert sorted(len(later & ids(table)) for table in tables) == [0] * 7 + [10] * 3
    assert sides(db, site="Old", until=date(2025, 1, 10)) == (ids(old[:7]), ids(old[7:10]))


def test_the_report_is_the_same_in_any_order_of_import(new_db):
    hands = [made_hand(n) for n in range(30)] + [hand for table in range(4) for hand in undated(table)]
    first, second = new_db(), new_db()
    store(first, hands)
    store(second, hands[::-1], batch=7)
    report = run_audit(first)
    assert report["opponents"]["n"] and report == run_audit(second) == latest_audit(first).report
    json.dumps(report, allow_nan=False)


def test_the_fit_is_given_the_earlier_hands_and_no_others(sqlite, monkeypatch):
    hands, given, fit = [made_hand(n) for n in range(20)], [], reads.fitted_models
    monkeypatch.setattr(reads, "fitted_models", lambda earlier, *rest: given.extend(earlier) or fit(given, *rest))
    store(sqlite, hands)
    assert run_audit(sqlite)["scored_hands"] == 6
    assert ids(given) == ids(hands[:14])


def test_the_second_fit_has_the_same_hands_with_only_the_showdowns_cards(sqlite, monkeypatch):
    given, fit = [], reads.fitted_models
    monkeypatch.setattr(reads, "fitted_models", lambda hands, *rest: given.append([*hands]) or fit(given[-1], *rest))
    store(sqlite, open_hands()[:200])
    bluffs = run_audit(sqlite)["opponents"]["bluffs"]
    for whole, hidden in zip(*given, strict=True):
        assert whole.number == hidden.number and len(reads.known_combos(whole)) == len(whole.seats)
        assert set(reads.known_combos(hidden)) == set(at_showdown(whole))
    assert bluffs["known"]["sizes"]["all"]["gap"]["n"] == bluffs["hidden"]["sizes"]["all"]["gap"]["n"] > 0


def test_who_is_fitted_does_not_depend_on_the_later_hands(sqlite, monkeypatch):
    made, fit = [], reads.fitted_models
    monkeypatch.setattr(reads, "fitted_models", lambda *given: made.append(fit(*given)) or made[-1])
    hands = [showdowns_only(hand) for hand in open_hands()[:20]]
    store(sqlite, hands)
    run_audit(sqlite, limits=HandLimits(14, 1))
    acted = {players_of(hand)[own.spot.seat].id for hand in hands[:14] for own in view.decisions(hand)}
    assert set(made[0][-1].fit.players) == acted


def test_past_the_limits_each_side_is_a_sample_and_says_so(sqlite):
    store(sqlite, [made_hand(n) for n in range(60)])
    whole = sides(sqlite)
    assert not split_hands(sqlite, Filters(), silent).sampled
    earlier, later = sides(sqlite, HandLimits(10, 5))
    assert (len(earlier), len(later)) == (10, 5) and earlier < whole[0] and later < whole[1]
    assert "random samples of the 60 hands" in words.scope(run_audit(sqlite, limits=HandLimits(10, 5)))


def test_simulated_hands_are_used_only_where_no_real_one_passes(sqlite):
    real = [made_hand(n) for n in range(10)]
    store(sqlite, [*real, *open_hands()[:20]])
    assert set.union(*sides(sqlite)) == ids(real)
    assert split_hands(sqlite, Filters(), silent).simulated_left_out == 20
    assert split_hands(sqlite, Filters(site="Simulated"), silent).simulated


def test_filters_on_the_outcome_never_choose_the_fit_or_an_earlier_street(sqlite):
    store(sqlite, open_hands()[:120])
    whole, by_pot = sides(sqlite), sides(sqlite, min_pot=10)
    assert by_pot[0] == whole[0] and by_pot[1] < whole[1]
    report = run_audit(sqlite, Filters(min_pot=10, cards="AA"))
    assert report["scored_hands"] == len(by_pot[1])
    assert "preflop" not in [row["group"] for row in report["opponents"]["by_street"] if row["n"] > 5]
    assert len(words.warnings(report, report["opponents"])) == 2
    assert report["opponents"]["folds"] is report["opponents"]["bluffs"] is None


def test_a_player_is_audited_alone_with_their_linked_names(sqlite):
    names = ("Ann", "Ben", "Cy", "Di"), ("Ann", "Benny", "Cy", "Di")
    store(sqlite, [made_hand(n, names=names[n % 2]) for n in range(80)])
    ben = find_player(sqlite, "Ben")
    alone = run_audit(sqlite, Filters(player=ben))
    statements.link(sqlite, find_player(sqlite, "Benny"), ben)
    report = run_audit(sqlite, Filters(player=ben))
    assert [(row["group"], row["player"]) for row in report["opponents"]["by_player"]] == [("Ben", str(ben))]
    assert report["hero"] is None and report["opponents"]["n"] > alone["opponents"]["n"]


def test_hands_that_the_weights_have_seen_are_warned_of_and_scored_apart(sqlite, monkeypatch):
    store(sqlite, open_hands()[:100])
    monkeypatch.setattr(LearnedModel, "has_seen", lambda self, hand: int(hand.number) % 2)
    report = run_audit(sqlite)
    part = report["opponents"]
    assert 0 < part["seen"] == part["n"] - part["unseen"]["n"] < part["n"]
    folds = part["folds"]
    assert 0 < folds["seen"] == folds["sizes"]["all"]["gap"]["n"] - folds["unseen"]["gap"]["n"]
    assert "too good" in words.warnings(report, part)[0]


def test_the_shipped_weights_still_recognise_the_hands_that_they_were_trained_on(real_hands):
    """A change to the hands' ids would silence the warning, until the weights are made again."""
    files = sorted((real_hands / "phh" / "pluribus").glob("3*.phhs"))
    assert any(LearnedModel().has_seen(hand) for file in files for hand in learnable_hands(file))


def test_the_latest_audit_knows_when_the_hands_have_changed(db):
    hands = [made_hand(n) for n in range(8)]
    store(db, hands)
    assert latest_audit(db) is None
    ensure_audit(db)
    store(db, hands)
    statements.annotate(db, hand_id(hands[0]), ["bluff"])
    position = log_position(db)
    ensure_audit(db)
    assert log_position(db) == position and not latest_audit(db).hands_changed
    store(db, [made_hand(9)])
    assert latest_audit(db).hands_changed
    ensure_audit(db)
    assert latest_audit(db).report["hands"] == 9 and not latest_audit(db).hands_changed
    withdraw(db, 3)
    assert latest_audit(db).hands_changed


@pytest.mark.parametrize("count", [0, 1, 2])
def test_next_to_no_hands_give_no_figures(sqlite, count):
    store(sqlite, [replace(made_hand(n), played_at="2025-01-01T00:00:00") for n in range(count)])
    report = run_audit(sqlite)
    assert report["fitted_hands"] + report["scored_hands"] == count
    assert all(
        report[whose] is None or "too little" in words.verdict(report[whose])[0] for whose in ("hero", "opponents")
    )
    assert (latest_audit(sqlite) is None) == (count == 0)


def test_a_filtered_audit_is_kept_beside_the_full_one(sqlite):
    store(sqlite, [made_hand(n) for n in range(20)])
    button = Filters(position="BTN")
    full, filtered = run_audit(sqlite), run_audit(sqlite, button)
    assert latest_audit(sqlite).report == full == latest_audit(sqlite, Filters(position="BB")).report
    assert latest_audit(sqlite, button).report == filtered != full


def test_a_miss_keeps_the_range_that_was_scored(sqlite):
    store(sqlite, [made_hand(n) for n in range(80)])
    misses, number = run_audit(sqlite)["opponents"]["misses"], latest_audit(sqlite).number
    for miss in misses:
        weights = missed_range(sqlite, number, miss["hand"], miss["decision"])
        blind = 1 / comb(52 - len(miss["board"]) // 2, 2)
        held = weights @ parse_range(miss["cards"])
        assert held == pytest.approx(blind * 2 ** miss["bits"], rel=0.1, abs=weights.max() / 100)
    assert misses and missed_range(sqlite, number + 1, misses[0]["hand"], misses[0]["decision"]) is None
