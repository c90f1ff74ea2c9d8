import pytest

from tests.tournaments.texts import GG, HANDS, STARS, shove, winamax
from theread.poker.money import CENT, UNIT
from theread.store import log
from theread.tournaments import words
from theread.tournaments.entering import enter, read_prizes
from theread.tournaments.stored import tournament, tournaments


def test_what_is_entered_outranks_the_files_until_it_is_emptied(lite, store):
    store(lite, STARS)
    before = tournaments(lite)
    assert enter(lite, "PokerStars", "7001", {"prize": "$1,900", "entries": "2"}) == 1
    assert tournaments(lite)[0].profit == -200 * UNIT
    with lite.connect() as connection:
        position = log.last_position(connection)
    assert enter(lite, "PokerStars", "7001", {"prize": "1900"}) == 0
    with lite.connect() as connection:
        assert log.last_position(connection) == position
    enter(lite, "PokerStars", "7001", {"prize": "", "entries": " "})
    assert tournaments(lite) == before


def test_a_corrected_place_takes_its_own_prize_or_none(lite, store):
    store(lite, STARS, winamax("12.75€"))
    enter(lite, "PokerStars", "7001", {"place": "1"})
    enter(lite, "Winamax", "4401", {"place": "3"})
    assert [event.prize for event in tournaments(lite)] == [2600 * UNIT, None]


def test_entered_bounties_are_parted_from_a_sum_that_holds_them(lite, store):
    store(lite, GG)
    assert (tournaments(lite)[0].in_the_money, tournaments(lite)[0].winnings) == (None, 3150 * CENT)
    enter(lite, "GGPoker", "6601", {"bounties": "31.50"})
    assert (tournaments(lite)[0].in_the_money, tournaments(lite)[0].winnings) == (False, 3150 * CENT)


def test_percentages_share_the_pool_to_the_cent(lite):
    typed = {"buy_in": "3,40 €", "fee": "0,33", "entrants": "9", "prizes": "50%,30%,20%", "place": "2"}
    enter(lite, "Club", "March", typed)
    event = tournament(lite, "Club", "March")
    assert [prize // CENT for prize in event.prizes] == [1383, 828, 552]  # 9 × 3.07 is 27.63
    assert (event.money, event.profit) == ("EUR", 488 * CENT)


def test_prizes_go_to_like_tournaments_only(lite, store):
    table = {"Cy": 3000, "Ann": 3000}
    store(lite, HANDS[0], shove(1, table, tournament=2), shove(2, table, tournament=3, size=9))
    store(lite, shove(3, table, tournament=4, price="$5+$1 USD"), shove(4, table | {"Cy": 9000}, tournament=5))
    assert enter(lite, "PokerStars", "7001", {"prizes": "65% 35%", "entrants": "6"}, alike=True) == 2
    assert {event.number: event.prizes for event in tournaments(lite) if event.prizes} == dict.fromkeys(
        ("7001", "2"), (3900 * UNIT, 2100 * UNIT)
    )


def test_prizes_that_do_not_fit_the_files_are_doubted(lite, store):
    store(lite, STARS)
    enter(lite, "PokerStars", "7001", {"prizes": "65,35"})
    assert [doubt.split(",")[0] for doubt in words.doubts(tournaments(lite)[0])] == [
        "The prizes add up to 100.00",
        "The prizes give 35.00 for that place",
    ]


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("50,30,20", [50, 30, 20]),
        ("$1,200, $800, 500 x 2", [1200, 800, 500, 500]),
        ("12,50 €; 7,50 €", [12.5, 7.5]),
        ("60.125 %\n39.875 %", [60.125, 39.875]),
    ],
)
def test_prizes_are_read_as_people_type_them(text, amounts):
    assert [each.amount / UNIT for each in read_prizes(text).sums] == amounts


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"prizes": "1,000,500"}, "first place down"),
        ({"prizes": "50,30, 20"}, "one prize or two"),
        ({"prizes": "50%,30%"}, "add up to 80"),
        ({"prizes": "50%,50"}, "all as percentages"),
        ({"prizes": "5x5"}, "5 prizes for 4 entrants"),
        ({"prizes": "5x99999"}, "limit of 10,000"),
        ({"place": "5"}, "place 5 of 4"),
        ({"place": "0"}, "whole number"),
        ({"prize": "-3"}, "not an amount"),
        ({"prize": "3€"}, "is in USD"),
        ({"fee": "2000"}, "part of the buy-in"),
        ({"started_at": "03/02/2025"}, "not a day"),
        ({"money": "dollars"}, "not a currency"),
    ],
)
def test_a_wrong_value_is_named_and_nothing_is_stored(lite, store, typed, reason):
    store(lite, STARS)
    with pytest.raises(ValueError, match=reason):
        enter(lite, "PokerStars", "7001", {"name": "Duel"} | typed)
    assert tournaments(lite)[0].entered == {}


@pytest.mark.parametrize(("pool", "first"), [("$21,400", 6420), ("$10,700", 6420), ("$25,000", None)])
def test_percentages_leave_a_knockouts_bounties_out_of_its_pool(lite, store, pool, first):
    store(lite, GG.replace("$21,400", pool))  # 2,140 players each paid $5 to the places and $5 to the bounties.
    if first is None:
        with pytest.raises(ValueError, match="went to bounties"):
            enter(lite, "GGPoker", "6601", {"prizes": "60% 40%"})
    else:
        enter(lite, "GGPoker", "6601", {"prizes": "60% 40%"})
        [event] = tournaments(lite)
        assert event.prizes[0] == first * UNIT and "add up" not in str(words.doubts(event))


def test_the_worth_of_a_seat_in_typed_prizes_is_not_won_as_cash(lite, store):
    store(lite, winamax(more="Mode : ttType : qualifier"), HANDS[0])
    enter(lite, "Winamax", "4401", {"prizes": "54x10", "place": "3"})
    enter(lite, "PokerStars", "7001", {"prizes": "2000x2", "place": "1", "ticket": "Main event"})
    assert [(event.prize, event.ticket) for event in tournaments(lite)] == [(0, "Main event"), (None, "")]
