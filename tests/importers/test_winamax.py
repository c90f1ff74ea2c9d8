from tests.importers.site_texts import WINAMAX, nets, posts, read
from theread.poker.games import Limit


def test_money_that_the_house_adds_goes_to_the_winner():
    hand = read(WINAMAX, "*** ANTE", "Escape to Pot: total 10€\n*** ANTE", "10.25", "20.25")
    assert (hand.added, nets(hand)) == (100_000, [-0.5, -3, 13.25])


def test_both_blinds_posted_as_one_are_part_live_and_part_dead():
    late = "Ann posts small blind 1.50€ out of position\nAnn posts big blind 0€ out of position\nDealt"
    hand = read(WINAMAX, "Dealt", late, "10.25", "10.75")
    assert (posts(hand)[2:], nets(hand)) == ([("post", 2, 1), ("dead-blind", 2, 0.5)], [-0.5, -3, 3.25])


def test_a_seat_that_takes_no_part_is_left_out():
    assert read(WINAMAX, "Seat 5: Cy", "Seat 4: Di (50€)\nSeat 5: Cy") == read(WINAMAX)


def test_decimal_commas_are_read():
    assert read(WINAMAX, ".50", ",50", ".25", ",25") == read(WINAMAX)


def test_only_masked_players_are_anonymous():
    hand = read(WINAMAX, "Ben", "Incognito 3", "*** ANTE", "Player Info: Seat3: P3-0a1b\n*** ANTE")
    assert [seat.anonymous for seat in hand.seats] == [True, False, False]


def test_a_tournament_is_in_chips_whatever_its_bounties():
    kind = 'Tournament "A - B" buyIn: 9€ + 1€ level: 2'
    hand = read(
        WINAMAX.replace("€", ""), "CashGame", kind, "'Lille'", "'A - B(42)#007'",
        "(80)", "(80, 4.50€ bounty)", "10.25", "10.50", "Rake 0.25", "No rake",
    )  # fmt: skip
    assert (hand.tournament, hand.currency, hand.seats[1].stack, nets(hand)) == ("42", "", 800_000, [-0.5, -3, 3.5])


def test_fixed_limit_stakes_are_the_two_bets():
    changes = ("no limit (0.50€/1€)", "fixed limit (1€/2€)", "2€ to 3€", "1€ to 2€", "calls 2", "calls 1")
    hand = read(WINAMAX, *changes, "bets 4", "bets 1", "10.25", "5.25")
    assert (hand.limit, hand.small_blind, hand.big_blind, hand.big_bet) == (Limit.FIXED, 5000, 10_000, 20_000)


def test_a_stud_game_says_what_it_is():
    assert "stud" in read(WINAMAX, "Holdem", "7-Card Stud").reason


def test_a_raise_may_count_the_players_dead_blind():
    late = "Ann posts small blind 0.50€ out of position\nDealt"
    hand = read(WINAMAX, "Dealt", late, "2€ to 3€", "2.50€ to 3.50€", "10.25", "10.75")
    assert nets(hand) == [-0.5, -3, 3.25]
