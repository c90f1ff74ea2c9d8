from tests.made_hands import made_hand, store
from theread.hands.export import filtered_hands, masked
from theread.hands.filters import Filters
from theread.store.database import open_database


def masked_names(db, **filters):
    return {seat.name for hand in masked(db, filtered_hands(db, Filters(**filters))) for seat in hand.seats}


def test_two_masked_exports_share_a_name_only_for_one_player_of_one_database(db, tmp_path):
    store(db, [made_hand(1, names=("Hero", "Ben"))])
    first = masked_names(db)
    store(db, [made_hand(2, names=("Hero", "Cy"), currency="EUR")])
    assert masked_names(db, money="USD") == first
    assert len(masked_names(db, money="EUR") & first) == 1
    other = open_database(tmp_path / "other.db")
    store(other, [made_hand(3, names=("Hero", "Di"))])
    assert masked_names(other).isdisjoint(masked_names(db))
    other.dispose()


def test_masked_tournaments_stay_apart_and_keep_their_hands_together(db):
    store(db, [made_hand(nth, tournament=name) for nth, name in enumerate(("Ann's", "Ann's", "7", ""), 1)])
    first, same, other, cash = (hand.tournament for hand in masked(db, filtered_hands(db, Filters())))
    assert first == same != other and not cash
    assert {first, other}.isdisjoint({"Ann's", "7", ""})
