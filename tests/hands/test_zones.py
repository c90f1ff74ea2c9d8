import io
from dataclasses import replace

import pytest

from tests.hands.site_files import gg_hand, written
from tests.made_hands import contents, made_hand, store
from theread.hands import facts, zones
from theread.hands.checking import problems
from theread.hands.export import filtered_hands, table_chunks, write_phh
from theread.hands.filters import Filters, named_filters
from theread.hands.importing import import_files
from theread.hands.listing import count_hands, hand_records, load_hand, log_position
from theread.hands.reads import replay, unread_count
from theread.hands.zones import SiteZone, set_zone, site_zones
from theread.poker.identity import hand_id, merge
from theread.poker.words import describe

WRITTEN = ["2025/01/15 20:00:00", "2025/07/15 20:00:00", "2025/07/16 01:30:00"]


@pytest.fixture
def gg(db, tmp_path):
    result = import_files(db, written(tmp_path / "gg.txt", map(gg_hand, (1, 2, 3), WRITTEN)))
    assert result.needs_zone == ["GGPoker"]
    return db


def times(db):
    return [record["played_at"] for record in hand_records(db, Filters(site="GGPoker"))]


def test_a_time_with_no_zone_is_marked_as_local(gg):
    assert times(gg) == ["2025-01-15T20:00:00", "2025-07-15T20:00:00", "2025-07-16T01:30:00"]
    assert describe(load_hand(gg, "GGPoker:HD1"))[1].endswith("20:00 local")
    write_phh(filtered_hands(gg, Filters()), out := io.BytesIO())
    assert b"20:00:00" in out.getvalue() and b"UTC" not in out.getvalue()
    store(gg, [made_hand(1)])
    for table in ("hands", "seats"):
        frame = next(table_chunks(gg, table, Filters()))  # It keeps the released type and order of its columns.
        assert (str(frame["played_at"].dtype), frame["local_time"].dtype) == ("datetime64[s, UTC]", bool)
        assert frame["local_time"].equals((frame["site"] == "GGPoker").astype(bool))


def test_a_zone_moves_stored_hands_with_daylight_saving_and_can_be_changed_and_cleared(gg):
    before = contents(gg)
    assert set_zone(gg, "gg", "europe/berlin") == SiteZone("GGPoker", "Europe/Berlin", 0, False)
    assert times(gg) == ["2025-01-15T19:00:00Z", "2025-07-15T18:00:00Z", "2025-07-15T23:30:00Z"]
    assert count_hands(gg, named_filters(gg, since="2025-07-16")) == 0
    position = log_position(gg)
    set_zone(gg, "GGPoker", "Europe/Berlin")
    assert log_position(gg) == position
    set_zone(gg, "GGPoker", "America/New York")
    assert times(gg) == ["2025-01-16T01:00:00Z", "2025-07-16T00:00:00Z", "2025-07-16T05:30:00Z"]
    assert list(problems(gg)) == []
    set_zone(gg, "GGPoker", None)
    assert contents(gg) == before and site_zones(gg) == [SiteZone("GGPoker", "", 3, False)]


def test_later_imports_take_the_zone_and_an_export_comes_back_as_duplicates(gg, tmp_path):
    set_zone(gg, "GGPoker", "Asia/Tokyo")
    result = import_files(gg, written(tmp_path / "more.txt", map(gg_hand, (1, 4))))
    assert (result.imported, result.duplicates, result.needs_zone) == (1, 1, [])
    before = times(gg)
    assert before[3] == "2025-01-15T11:00:00Z" and list(problems(gg)) == []
    with (tmp_path / "out.phhs").open("wb") as out:
        write_phh(filtered_hands(gg, Filters()), out)
    assert import_files(gg, [tmp_path / "out.phhs"]).duplicates == 4
    facts.discard(gg), facts.catch_up(gg)
    assert times(gg) == before


@pytest.mark.slow
def test_a_zone_keeps_ids_and_reads_and_leaves_hands_that_state_their_own(db):
    local, stated = made_hand(1, key="", local_time=True), made_hand(2)
    store(db, [local, stated])
    replay(db)
    set_zone(db, "Testroom", "Asia/Kolkata")
    moved = load_hand(db, hand_id(local))
    assert (hand_id(moved), moved.played_at) == (hand_id(local), "2025-01-02T06:30:00")
    assert load_hand(db, hand_id(stated)) == stated
    assert unread_count(db) == 0 and list(problems(db)) == []


def test_a_change_that_is_stopped_is_sound_and_carries_on(gg, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(zones, "BATCH", 1)
    set_zone(gg, "GGPoker", "Asia/Tokyo")
    with pytest.raises(KeyboardInterrupt):
        set_zone(gg, "GGPoker", "UTC", stop)
    assert times(gg)[0] == "2025-01-15T11:00:00Z" and times(gg)[2] == "2025-07-16T01:30:00Z"
    assert site_zones(gg)[0].unfinished and list(problems(gg)) == []
    assert not set_zone(gg, "GGPoker", "UTC").unfinished
    assert times(gg)[0] == "2025-01-15T20:00:00Z"


def test_a_wrong_name_is_answered_with_a_right_one(gg):
    for site, zone, said in (
        ("GGPoker", "Lisbn", "Europe/Lisbon"),
        ("GGPoker", "../x", "such as"),
        ("G", "UTC", "GGPoker"),
    ):
        with pytest.raises(ValueError, match=said):
            set_zone(gg, site, zone)


def test_a_copy_that_only_assumed_utc_does_not_settle_the_zone():
    local = made_hand(1, local_time=True)
    assumed, known = replace(local, local_time=False), replace(local, local_time=False, played_at="2025-01-02T03:00:00")
    assert merge([local, assumed]) == merge([assumed, local]) == local
    assert merge([local, known]) == merge([known, local]) == known
