from sqlalchemy import select, update

from tests.tournaments.texts import HANDS, STARS, shove, winamax
from theread.grading import prizes
from theread.hands import facts
from theread.hands.importing import withdraw
from theread.poker.money import CENT, UNIT
from theread.store import log, schema
from theread.tournaments.entering import enter
from theread.tournaments.standing import standing

KNOCKOUT = "$4.50+$4.50+$1 USD"


def standings(db):
    with db.connect() as connection:
        refs = connection.scalars(select(schema.hands.c.ref).order_by(schema.hands.c.played_at)).all()
        found = {ref: standing(connection, hand) for ref, hand in log.live_hands(connection, refs).items()}
        assert prizes.standings(connection, refs) == {ref: own for ref, own in found.items() if own}
    return list(found.values())


def fields(db):
    return [(each.left, each.other_chips) for each in standings(db)]


def test_the_last_table_is_known_by_a_finish_and_earlier_hands_by_their_chips(lite, store):
    store(
        lite,
        shove(1, {"Ann": 900, "Cy": 900, "Eve": 100}, "Eve finished the tournament in 7th place"),
        shove(2, {"Ann": 900, "Cy": 400, "Ben": 500}),
        shove(3, {"Ann": 900, "Cy": 600, "Ben": 3000}),
        shove(4, {"Ann": 900, "Ben": 2400, "Cy": 1200}, "Cy finished the tournament in 3rd place"),
    )
    assert fields(lite) == [(7, None), (None, None), (3, 0), (3, 0)]
    enter(lite, "PokerStars", "7001", {"chips": "4500"})
    assert fields(lite)[:2] == [(7, 2600 * UNIT), (None, 2700 * UNIT)]


def test_the_heros_place_shows_the_last_table_where_the_hands_give_no_places(lite, store):
    store(lite, shove(1, {"Ann": 900, "Cy": 100, "Ben": 500}), shove(2, {"Cy": 200, "Ben": 900, "Ann": 400}))
    assert fields(lite) == [(None, None)] * 2
    enter(lite, "PokerStars", "7001", {"place": "4"})
    assert fields(lite) == [(None, None), (4, None)]
    enter(lite, "PokerStars", "7001", {"place": "3"})
    assert fields(lite) == [(3, 0)] * 2
    enter(lite, "PokerStars", "7001", {"place": "2"})  # Two others were still in, so Ann must have entered again.
    assert fields(lite) == [(None, None)] * 2


def test_a_field_that_fits_one_table_is_all_there(lite, store):
    store(lite, shove(1, {"Ann": 900, "Cy": 100, "Ben": 500}), STARS)
    [found] = standings(lite)
    assert (found.prizes, found.money, found.left, found.other_chips) == ((2600 * UNIT, 1400 * UNIT), "USD", 3, 0)


def test_a_knockout_pays_half_of_a_progressive_head_and_all_of_a_fixed_one(lite, store):
    table = {"Ann": 900, "Cy": 900, "Ben": 500}
    store(
        lite,
        shove(1, table, tournament=1, price=KNOCKOUT, heads={"Ann": 9, "Cy": 4.5, "Ben": 6.5}),
        shove(2, table, "Cy wins the $4.50 bounty for eliminating Ben", tournament=2, price=KNOCKOUT),
        shove(3, table, tournament=3, price=KNOCKOUT),
    )
    found = [([bounty // CENT for bounty in each.bounties], each.knockout) for each in standings(lite)]
    assert found == [([225, 325, 450], True), ([450] * 3, True), ([], True)]  # The small blind comes first.
    assert [each.progressive for each in standings(lite)] == [True, False, False]


def test_news_of_a_tournament_drops_its_grades_and_no_others(db, store):
    def grade_all():
        with db.begin() as connection:
            connection.execute(schema.valued_seats.delete())
            rows = [{"hand_ref": ref, "seat": 0, "model": ""} for ref in connection.scalars(select(schema.hands.c.ref))]
            connection.execute(schema.valued_seats.insert(), rows)

    def graded():
        with db.connect() as connection:
            theirs = schema.hands.c.ref.in_(select(schema.valued_seats.c.hand_ref))
            return sorted(connection.scalars(select(schema.hands.c.number).where(theirs)))

    store(db, HANDS[0], shove(1, {"Cy": 500, "Ann": 500}, tournament=2))
    for change in (
        lambda: store(db, STARS),
        lambda: withdraw(db, 2),
        lambda: enter(db, "PokerStars", "7001", {"prizes": "70 30"}),
        lambda: store(db, HANDS[1], STARS),
    ):
        grade_all()
        change()
        assert graded() == ["1"]
    grade_all()
    store(db, STARS, HANDS[0], winamax())
    with db.begin() as connection:
        connection.execute(update(schema.checkpoints).values(model="older rules"))
    facts.catch_up(db)
    assert graded() == ["1", "901", "902"]
