from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import theread.sample_histories
from tests.made_hands import made_hand, seen_by, store
from tests.poker.scripted import hand_after
from theread.equity.notation import parse_range
from theread.hands.filters import Filters
from theread.hands.importing import import_files
from theread.hands.people import find_player
from theread.opponents.report import opponent_report, report_ranges
from theread.opponents.words import no_advice
from theread.poker.positions import POSITIONS
from theread.ranges.summaries import combo_weights, range_shares, range_text
from theread.store.database import open_database


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    db = open_database(tmp_path_factory.mktemp("opponent") / "samples.db")
    import_files(db, sorted(Path(theread.sample_histories.__file__).parent.glob("*.phhs"))[:2])
    yield db
    db.dispose()


def test_the_planted_styles_are_told_apart(samples):
    nit, station, maniac = (
        opponent_report(samples, Filters(player=find_player(samples, name)))
        for name in ("GraniteGnome", "CuriousLlama", "TurboBadger")
    )
    assert [report.style.name for report in (nit, station, maniac)] == ["Nit", "Calling station", "Maniac"]
    assert "Raise a wider range to isolate their limps" in " ".join(station.exploits)
    assert "Call and re-raise wider against their 3-bets" in " ".join(maniac.exploits)
    assert not any("wider against" in advice for advice in nit.exploits)
    tight, *loose = (report.alphas.spots["overall"][0] for report in (nit, station, maniac))
    for found in loose:
        assert tight.high[-1] < found.low[-1]
        assert found.known <= 1.1 * found.effective < 0.7 * found.hands


def test_a_few_hands_give_no_style_and_no_advice_in_any_database(db):
    store(db, [made_hand(number) for number in range(12)])
    report = opponent_report(db, Filters(player=find_player(db, "Ben")))
    assert (report.style, report.exploits, report.row["hands"]) == (None, [], 12)
    assert "has not been fitted to this player" in report.cautions[0]
    own, _ = report.alphas.spots["overall"]
    assert own.hands == round(report.row["vpip"] * report.row["vpip_n"])
    assert report.alphas.pool_players == 3
    assert report_ranges(db, report.filters, "classic")[0] == 12


def test_style_is_judged_within_a_game_and_a_size_of_table(tmp_path):
    def played(number, seats, opens, **fields):
        first = "25" if opens else "f"
        hand = hand_after(" ".join([first, *"f" * (seats - 2 + opens)]), (1000,) * seats)
        return replace(hand, site="Testroom", number=str(number), key=str(number), **fields)

    hands = [played(n, 2, n % 10 < 7) for n in range(200)] + [played(n, 7, n % 10 < 2) for n in range(200, 500)]
    named = [
        replace(
            hand,
            seats=tuple(
                seat._replace(name="Reg") if at == hand.actions[2].seat else seat for at, seat in enumerate(hand.seats)
            ),
        )
        for hand in hands
    ]
    store(db := open_database(tmp_path / "a.db"), named, batch=500)
    report = opponent_report(db, Filters(player=find_player(db, "Reg")))
    assert report.row["vpip"] == 0.4 and [
        (style.vpip, "oose" in style.name.replace("Semi-loose", "")) for style in report.styles
    ] == [(0.2, False), (0.7, False)]
    assert report.style.table == "no-limit Hold'em cash games, 7+ players"


def test_hands_picked_by_their_outcome_give_no_advice(samples):
    report = opponent_report(samples, Filters(player=find_player(samples, "TurboBadger"), showdown=True))
    assert (report.style, report.exploits) == (None, [])
    assert "rule out" in report.river
    assert "rule out" in no_advice(replace(report, filters=Filters(pot_type="raised")))


def test_a_range_as_text_reads_back_as_the_range():
    weights = parse_range("TT+,A5s-A2s:0.5,KhQh:0.25")
    assert parse_range(range_text(weights / weights.sum())) == pytest.approx(weights)
    assert range_text(parse_range("AA,AhKh"), by_class=True) == "AA,AKs:0.25"


def test_classes_of_hand_are_counted_by_combo():
    board, weights = (45, 21, 2), parse_range("AA,Ad3d,QsJs,KhKd")  # Kd 7d 2h
    held = {name: share for name, share in range_shares(weights, board).items() if share}
    assert held == pytest.approx({"Overpair": 6 / 8, "Flush draw": 1 / 8, "Air": 1 / 8})
    assert {combo.name: combo.kind for combo in combo_weights(weights, board)}["Ad3d"] == "Flush draw"


def test_the_grid_for_all_positions_has_every_hand_that_one_position_has(db, monkeypatch):
    store(db, [seen_by(made_hand(number), "Ann") for number in range(120)])

    def shown(position=None):
        _, lines = report_ranges(db, Filters(player=find_player(db, "Ben"), position=position), "learned")
        return Counter({(entry.street, entry.line, name): n for entry in lines for name, n in entry.shown.items()})

    everything = shown()
    monkeypatch.setattr("theread.opponents.report._SAMPLED_HANDS", 25)
    assert shown() == everything == sum(map(shown, POSITIONS), Counter()) != Counter()
