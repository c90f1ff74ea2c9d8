from collections import Counter
from dataclasses import replace

import pytest

from tests.made_hands import made_hand, store
from tests.spots.planted import c_bets, planted
from theread.hands.filters import Filters
from theread.hands.people import find_player
from theread.hands.results import pool_statistics
from theread.hands.statements import link
from theread.poker import view
from theread.spots import tree
from theread.spots.counts import Asked, cautions, spot_hands, spot_table
from theread.spots.saved import Saved, save_spot, saved_spot, saved_spots
from theread.spots.situations import PARTS, SpotFilter, grouping
from theread.store.database import open_database

HANDS = [made_hand(number) for number in range(200)]
C_BET = SpotFilter.of(street="flop", facing="c-bet")


@pytest.fixture(scope="module")
def random_play(tmp_path_factory):
    store(db := open_database(tmp_path_factory.mktemp("spots") / "a.db"), HANDS, batch=200)
    return db


@pytest.fixture
def own_db(tmp_path):
    return open_database(tmp_path / "a.db")


def table(db, spot=C_BET, by=(), who="pool", **filters):
    return spot_table(db, Asked(Filters(**filters), who, spot, by))


def test_counts_are_those_of_a_plain_loop(random_play):
    due = Counter(
        (made.spot.position, {"check": "call", "bet": "raise"}.get(made.action, made.action))
        for hand in HANDS
        for made in view.decisions(hand)
        if made.spot.street == 1 and hand.seats[made.spot.seat].name != "Ann"
    )
    rows = table(random_play, SpotFilter.of(street="flop"), ("position",)).to_dict("records")
    found = {(row["group"], share): round(row[share] * row["n"]) for row in rows for share in ("fold", "call", "raise")}
    assert +Counter(found) == due


def test_every_grouping_covers_every_decision_and_each_group_can_be_asked_for(random_play):
    whole = sum(hand.seats[made.spot.seat].name == "Ann" for hand in HANDS for made in view.decisions(hand))
    for name, part in PARTS.items():
        found = table(random_play, SpotFilter(), (name,), "hero")
        assert found["n"].sum() == whole, name
        group, count = next(row for row in found[["group", "n"]].to_numpy()[::-1] if part.takes(row[0]))
        assert table(random_play, SpotFilter.of(**{name: group}), who="hero")["n"].tolist() == [count], name


def test_the_fold_to_c_bet_statistic_is_the_same_spot(random_play):
    spot, statistic = table(random_play).iloc[0], pool_statistics(random_play, Filters()).iloc[0]
    assert (spot["n"], spot["fold"]) == (
        statistic["fold_to_c_bet_n"],
        pytest.approx(statistic["fold_to_c_bet"], abs=1e-5),
    )


def test_planted_shares_sizes_lines_and_results_come_back(db):
    store(db, c_bets(0, 150, 18, 30) + c_bets(500, 50, 55, 40), batch=200)
    small, pot = table(db, by=("size",)).to_dict("records")
    assert [(row["group"], row["n"], row["fold"]) for row in (small, pot)] == [("small", 150, 0.2), ("pot", 50, 0.8)]
    assert (small["needs"], pot["needs"]) == pytest.approx((18 / 73, 0.5), abs=1e-4)
    assert (small["call_result"], small["call_result_n"]) == (pytest.approx(-1.8), 120)
    assert small["baseline_fold_high"] < pot["baseline_fold"] < pot["fold_low"]
    assert table(db, SpotFilter.of(line="Bet-Bet", own_line="call/check", versus="late"))["n"].tolist() == [130]
    assert table(db, who="hero").empty and table(db, who=find_player(db, "Bea"), min_stack=101).empty
    listed = spot_hands(db, Asked(Filters(), "pool", C_BET), "fold", 100)
    assert (len(listed), {(row["name"], row["index"], row["action"]) for row in listed}) == (70, {("Bea", 6, "fold")})


def test_the_pot_type_is_the_one_that_was_faced(own_db):
    store(own_db, [planted(0, "f 25 f c"), planted(1, "f 25 f 90 f")])
    found = table(own_db, SpotFilter.of(street="preflop"), pot_type="raised", position="BB").iloc[0]
    assert (found["n"], found["raise"]) == (2, 0.5)


def test_simulated_hands_stay_apart_and_unlike_games_are_named(own_db):
    store(own_db, [planted(9, "f 25 f c / c 18 f", simulated=True)])
    assert cautions(own_db, Filters(), "pool") == ["These hands are simulated."]
    store(own_db, [planted(0, "f 25 f c / c 18 c"), planted(1, "f 25 f c / c 18 c", tournament="7")])
    assert table(own_db)[["n", "fold"]].to_numpy().tolist() == [[2, 0]]
    assert "cash games (3 seats)" in cautions(own_db, Filters(), "pool")[0]


def test_types_and_linked_names(own_db):
    store(own_db, [*c_bets(0, 60, 18, 30), made_hand(99, names=("Ann", "Bee"))], batch=100)
    assert table(own_db, who="loose-passive")["n"].tolist() == [60] and table(own_db, who="tight-passive").empty
    anywhere, bea = SpotFilter(), find_player(own_db, "Bea")
    apart = [table(own_db, anywhere, who=who)["n"].sum() for who in (bea, find_player(own_db, "Bee"))]
    link(own_db, find_player(own_db, "Bee"), bea)
    assert table(own_db, anywhere, who=bea)["n"].sum() == sum(apart) > apart[0]


def test_linked_names_have_one_type_and_a_missing_type_or_hero_is_said(own_db):
    assert "no hero" in cautions(own_db, Filters(), "hero")[0]
    renamed = [
        replace(hand, seats=tuple(seat._replace(name=seat.name.replace("Bea", "Bee")) for seat in hand.seats))
        for hand in c_bets(100, 30, 18, 0)
    ]
    store(own_db, c_bets(0, 30, 18, 30) + renamed, batch=100)
    assert "No one here is of this type" in cautions(own_db, Filters(), "loose-passive")[0]
    link(own_db, find_player(own_db, "Bee"), find_player(own_db, "Bea"))
    assert table(own_db, who="loose-passive")[["n", "fold"]].to_numpy().tolist() == [[60, 0.5]]


def test_without_rake_the_baseline_defends_the_big_blind_more(own_db):
    rakes = {"USD": 0, "EUR": 2}
    store(own_db, [planted(rake, "f 25 f c / c 18 f", rake=rake, currency=money) for money, rake in rakes.items()])
    defending = SpotFilter.of(street="preflop", facing="open", position="BB")
    free, raked = (table(own_db, defending, money=money)["baseline_fold"][0] for money in rakes)
    assert 0.2 < free < raked - 0.05


def test_a_line_turns_the_seats_round_and_ends_with_the_hand():
    path = tree.nodes(SpotFilter.of(position="BB", versus="BTN", role="not raiser", path="x b c x x b r c x"))
    assert [(node.street[0], node.side[0]) for node in path] == [
        tuple(pair) for pair in ["fo", "fi", "fo", "to", "ti", "ro", "ri", "ro"]
    ]
    assert {"position": "BTN", "versus": "BB", "role": "raiser"}.items() <= path[1].spot.parts.items()
    assert tree.after(SpotFilter(), path[-1], "call") is None and tree.after(SpotFilter(), path[-1], "raise")
    assert len(tree.nodes(SpotFilter.of(path="call"))) == 1


def test_parts_are_taken_as_people_type_them():
    typed = SpotFilter.of(Facing="CBET", side="OOP", pot_type="3bet", line="B-X-B", in_pot="heads-up")
    assert typed == SpotFilter.from_address(typed.address)
    assert str(typed) == "3-bet pot · facing a c-bet · out of position · heads-up · opponent's line: bet, check, bet"
    assert grouping(["Size, pot-type", "size"]) == ("size", "pot_type")
    for wrong in ({"facing": "'; DROP"}, {"line": "bet,bet,bet,bet"}, {"colour": "red"}):
        with pytest.raises(ValueError, match=r"of|parts"):
            SpotFilter.of(**wrong)


def test_a_saved_spot_is_replaced_and_forgotten_by_name(db):
    save_spot(db, "My  C-bets", Saved(C_BET, ()))
    save_spot(db, "my c-bets", Saved(C_BET, ("size",)))
    assert saved_spots(db) == {"My C-bets": saved_spot(db, "MY C-BETS")} == {"My C-bets": (C_BET, ("size",))}
    save_spot(db, "my c-bets", None)
    assert saved_spots(db) == {}
