from dataclasses import replace
from itertools import permutations

import pytest
from sqlalchemy import delete, update

from tests.tournaments.texts import EIGHT88, GG, HANDS, STARS, shove, winamax
from theread.hands import checking, facts
from theread.hands.importing import withdraw
from theread.hands.people import find_player
from theread.hands.restoring import restore_backup
from theread.hands.statements import name_heroes
from theread.poker.money import CENT, UNIT
from theread.store import schema
from theread.store.backup import write_backup
from theread.store.database import open_database
from theread.tournaments.course import course
from theread.tournaments.entering import enter, save_structure, structures
from theread.tournaments.stored import named_choice, tournaments

KNOCKOUT = {"price": "$4.50+$4.50+$1 USD", "tournament": 8}


def test_hands_alone_give_the_price_the_result_and_the_prizes(lite, store):
    store(lite, *HANDS)
    [event] = tournaments(lite)
    assert (event.cost, event.place, event.profit, event.hands) == (1050 * UNIT, 2, 350 * UNIT, 3)
    assert (event.prizes, event.entrants, event.money) == ((2600 * UNIT, 1400 * UNIT), None, "USD")


def test_a_tournament_whose_end_is_not_stored_has_no_result(lite, store):
    store(lite, *HANDS[:2])
    [event] = tournaments(lite)
    assert (event.buy_in, event.place, event.prize, event.profit, event.prizes) == (1050 * UNIT, None, None, None, ())


def test_the_order_of_import_changes_nothing(tmp_path, store):
    early = STARS.replace("$2,600.00 (65%)", "still playing")
    found = []
    for number, order in enumerate(permutations(["".join(HANDS), STARS, early])):
        db = open_database(tmp_path / f"{number}.db")
        for text in order:
            store(db, text)
        found.append(tournaments(db))
        db.dispose()
    assert found == [found[0]] * 6 and (found[0][0].entrants, len(found[0][0].prizes)) == (4, 2)


def test_each_entry_at_winamax_has_a_summary_and_a_repeated_one_is_not_another_entry(lite, store):
    first, second = winamax(place=90, played="59min 2s", players=101), winamax("12.75€", played="1h 3min 0s")
    result = store(lite, second, first, first.replace("\n", " \r\n"))
    [event] = tournaments(lite)
    assert (result.summaries, result.duplicate_summaries, result.imported, result.skipped) == (2, 1, 0, 0)
    assert (event.entries, event.place, event.entrants, event.profit) == (2, 14, 120, 275 * CENT)


def test_bounties_add_up_and_the_winner_keeps_their_own(lite, store):
    first = "Ann wins $2.25 for eliminating Ben and their own bounty increases by $2.25 to $6.75"
    last = "Ann wins $2.25 for eliminating Cy and their own bounty increases by $2.25 to $9\n"
    last += "Ann wins the tournament and receives $13.50 - congratulations!"
    store(
        lite,
        shove(1, {"Cy": 500, "Ann": 500, "Ben": 500}, first, **KNOCKOUT),
        shove(2, {"Ann": 1000, "Cy": 500}, last, **KNOCKOUT),
    )
    [event] = tournaments(lite)
    assert (event.kind, event.winnings) == ("knockout", 3 * 9 * UNIT)  # All that three players paid, but the fees.


def test_playing_on_after_a_finish_is_another_entry_with_no_result_yet(lite, store):
    out = shove(1, {"Cy": 500, "Ann": 500}, "Ann finished the tournament in 80th place")
    bought = shove(2, {"Ann": 900, "Cy": 500}, "Ann takes the add-on and receives 400 chips for $10.00")
    store(lite, out, bought)
    [event] = tournaments(lite)
    assert (event.entries, event.place, event.cost) == (2, None, 2110 * UNIT)


def test_losing_every_chip_and_playing_on_is_another_entry_though_no_line_says_so(lite, store):
    lost, won = {"Cy": 500, "Ann": 500}, {"Ann": 500, "Cy": 900}
    store(lite, shove(1, lost), shove(2, won), shove(3, lost))
    assert tournaments(lite)[0].entries == 2
    store(lite, shove(4, won))
    assert tournaments(lite)[0].entries == 3


def test_a_summary_for_nobody_gives_the_result_of_whoever_sat_in_the_hands(lite, store):
    store(lite, STARS.partition("You finished")[0])
    assert [event.place for event in tournaments(lite)] == [None]
    assert [event.prize for event in tournaments(lite, named_choice(player="Ben"))] == [0]
    store(lite, HANDS[0])
    assert [event.prize for event in tournaments(lite)] == [1400 * UNIT]


def test_a_named_hero_does_not_take_another_players_result(lite, store):
    store(lite, HANDS[0], STARS, winamax())
    name_heroes(lite, [find_player(lite, "Dee")])
    assert [(event.site, event.place) for event in tournaments(lite)] == [("PokerStars", 4), ("Winamax", 14)]


def test_filters_let_nothing_unknown_through(lite, store):
    store(lite, STARS, winamax(), EIGHT88, GG)

    def sites(**filters):
        return [event.site for event in tournaments(lite, named_choice(**filters))]

    assert sites(until="2025-02-03") == ["GGPoker", "PokerStars", "Winamax"]
    assert sites(site="stars") == sites(kind="single-table") == sites(min_buy_in=11) == ["PokerStars"]
    assert sites(money="eur", max_buy_in=3) == ["888poker"]
    with pytest.raises(ValueError, match="no filter colour"):
        sites(colour="BTN")


def test_a_summary_stays_while_any_import_supplies_it_and_survives_a_backup(new_db, store, tmp_path):
    db = new_db()
    first, second = store(db, STARS, winamax()), store(db, STARS, *HANDS)
    enter(db, "PokerStars", "7001", {"name": "Duel"})
    save_structure(db, "Two paid", "65% 35%")
    withdraw(db, first.import_id)
    [event] = tournaments(db)
    assert (event.name, event.entrants) == ("Duel", 4)
    with (path := tmp_path / "all.jsonl").open("wb") as file:
        write_backup(db, file)
    restore_backup(restored := new_db(), path)
    assert (tournaments(restored), structures(restored)) == ([event], {"Two paid": "65% 35%"})
    withdraw(db, second.import_id)
    assert [(each.hands, each.place) for each in tournaments(db)] == [(0, None)]
    assert store(db, STARS).summaries == 1 and tournaments(db) == [replace(event, hands=0, table_size=0)]
    assert list(checking.problems(db)) == list(checking.problems(restored)) == []


def test_stored_hands_are_grouped_without_a_new_import(lite, store):
    store(lite, *HANDS)
    before = tournaments(lite)
    with lite.begin() as connection:
        connection.execute(delete(schema.tournament_hands))
    assert "tournament_hands" in next(checking.problems(lite)).what
    with lite.begin() as connection:
        connection.execute(update(schema.checkpoints).values(model="facts-3"))
    facts.catch_up(lite)
    assert tournaments(lite) == before


def test_a_changed_summary_in_the_log_is_found(lite, store):
    store(lite, STARS)
    with lite.begin() as connection:
        connection.exec_driver_sql("UPDATE events SET payload = replace(payload, '1,400', '1,900')")
    assert "checksum" in next(checking.problems(lite)).what


def test_the_course_has_the_stack_and_the_luck_of_each_hand(lite, store):
    store(lite, *reversed(HANDS))
    played = course(lite, "PokerStars", "7001")
    assert [(step.stack // UNIT, step.net // UNIT) for step in played.steps] == [(1500, 1500), (3000, 0), (3000, -3000)]
    aces = 0.8264  # Against kings of the same suits, as any table of match-ups has it.
    assert played.luck_bb == pytest.approx((3000 - 6000) * (1 - aces) / 20, abs=0.02)
    assert [step.nth for step in played.deciding] == [step.nth for step in played.all_ins] == [1, 3]


def test_a_ticket_is_not_worth_more_than_the_whole_pool(lite, store):
    store(lite, winamax("Ticket 1000€"), winamax("Ticket 10€").replace("4401", "4402"))
    assert [(event.in_the_money, event.ticket_value) for event in tournaments(lite)] == [
        (True, None),
        (True, 10 * UNIT),
    ]


def test_the_stack_falls_to_nothing_before_a_second_entry(lite, store):
    store(lite, shove(1, {"Cy": 900, "Ann": 400}), shove(2, {"Ann": 1500, "Cy": 100}))
    points = [(at, step.stack // UNIT) for at, step in course(lite, "PokerStars", "7001").points]
    assert points == [(1, 400), (1.5, 0), (2, 1500), (2.5, 1600)]
