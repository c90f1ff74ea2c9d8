from dataclasses import replace
from decimal import Decimal
from itertools import combinations

import pytest
from pokerkit import StandardHighHand

from tests.made_hands import made_hand, store
from tests.poker.scripted import hand_after
from theread.hands.filters import Filters, blend_notice, named_filters
from theread.hands.importing import import_files
from theread.hands.listing import count_hands
from theread.hands.people import find_player
from theread.hands.results import pool_statistics, results, winnings_curve
from theread.importers import phh
from theread.poker.cards import NAMES
from theread.poker.money import UNIT

HANDS = [made_hand(number) for number in range(60)]
ALL_IN_ON_THE_TURN = """
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [20, 100, 150]
players = ['Short', 'Middle', 'Deep']
actions = ['d dh p1 AhKh', 'd dh p2 9s9c', 'd dh p3 QdJd', 'p3 cc', 'p1 cc', 'p2 cc', 'd db Th9h2d', 'p1 cc', 'p2 cc',
  'p3 cc', 'd db 3d', 'p1 cbr 18', 'p2 cbr 98', 'p3 cc', 'p1 sm AhKh', 'p2 sm 9s9c', 'p3 sm QdJd', 'd db 4c']
winnings = [0, 209, 0]
"""


def net_of(hands, name="Ann"):
    return Decimal(sum(seat.net for hand in hands for seat in hand.seats if seat.name == name)) / UNIT


def test_every_grouping_adds_up_to_the_hands_own_total(db):
    store(db, HANDS)
    for by in ("all", "money", "position", "stake", "day", "starting hand"):
        table = results(db, Filters(), by)
        assert (table["net"].sum(), table["hands"].sum()) == (net_of(HANDS), 60), by
    total = results(db, Filters()).iloc[0]
    reached = [h for h in HANDS if any(a.kind == "show" and h.seats[a.seat].name == "Ann" for a in h.actions)]
    assert (total["showdown"], total["non_showdown"]) == (net_of(reached), net_of(HANDS) - net_of(reached))
    assert count_hands(db, Filters(showdown=True)) == len(reached)
    assert count_hands(db, Filters(took="vpip")) == round(total["vpip"] * total["vpip_n"])
    end = winnings_curve(db, Filters(), in_big_blinds=False).iloc[-1]
    assert (end["hand"], end["net"]) == (60, float(net_of(HANDS)))
    assert end["all_in_ev"] == pytest.approx(float(total["all_in_ev"]), abs=0.005)
    pool = pool_statistics(db, Filters()).iloc[0]
    assert (pool["hands"], pool["bb_per_100"]) == (180, pytest.approx(-total["bb_per_100"] / 3))


def test_kinds_of_money_add_up_only_in_big_blinds(db):
    euros = [made_hand(number, currency="EUR") for number in range(60, 70)]
    chips = [made_hand(number, currency="", tournament="9") for number in range(70, 75)]
    store(db, HANDS + euros + chips)
    assert results(db, Filters(), "money").set_index("money")["net"].to_dict() == {
        "USD": net_of(HANDS), "EUR": net_of(euros), "Testroom tournament chips": net_of(chips),
    }  # fmt: skip
    together = results(db, Filters()).iloc[0]
    assert (together["net"], together["won_bb"]) == (None, pytest.approx(10 * float(net_of(HANDS + euros + chips))))
    with pytest.raises(ValueError, match="big blinds"):
        winnings_curve(db, Filters(), in_big_blinds=False)


def test_all_in_ev_is_each_pots_equity_after_rake(db):
    store(db, [phh.translate(ALL_IN_ON_THE_TURN)])
    holes, board = {"Short": "AhKh", "Middle": "9s9c", "Deep": "QdJd"}, "Th9h2d3d"
    rivers = [card for card in NAMES if card not in board + "".join(holes.values())]
    expected = {"Short": -20, "Middle": -100, "Deep": -100}
    for river in rivers:
        ranks = {name: StandardHighHand.from_game(hole, board + river) for name, hole in holes.items()}
        assert all(a != b for a, b in combinations(ranks.values(), 2))
        for pot, names in ((60, holes), (160, ("Middle", "Deep"))):
            expected[max(names, key=ranks.get)] += pot * 209 / 220 / len(rivers)
    for name, value in expected.items():
        assert float(results(db, named_filters(db, player=name))["all_in_ev"][0]) == pytest.approx(value, abs=0.005)


def test_a_river_all_in_and_an_unknown_result_are_not_adjusted(db):
    on_the_river = ALL_IN_ON_THE_TURN.replace("'d db 3d',", "'d db 3d', 'p1 cc', 'p2 cc', 'p3 cc', 'd db 4c',")
    unfinished = ALL_IN_ON_THE_TURN.partition(", 'p2 cbr 98'")[0] + "]"
    store(db, [phh.translate(on_the_river.replace(", 'd db 4c']", "]")), phh.translate(unfinished)])
    row = results(db, named_filters(db, player="Short")).iloc[0]
    assert (row["hands"], row["bb_per_100_n"], row["net"], row["all_in_ev"]) == (2, 1, -20, -20)


def test_tables_are_empty_without_a_hero(db):
    assert results(db, Filters()).empty and pool_statistics(db, Filters()).empty and winnings_curve(db, Filters()).empty


def test_sums_of_the_largest_amounts_do_not_wrap_round(db, tmp_path):
    top, times = 10**13, 120
    hand = f"""
        variant = 'NT'
        antes = [0, 0]
        blinds_or_straddles = [1, 2]
        min_bet = 2
        starting_stacks = [{top}, {top}]
        players = ['Ann', 'Ben']
        actions = ['d dh p1 AsAh', 'd dh p2 7c2d', 'p2 cc', 'p1 cc', 'd db KsQd3h', 'p1 cc', 'p2 cc', 'd db 9c',
            'p1 cc', 'p2 cc', 'd db 4h', 'p1 cbr {top - 2}', 'p2 cc', 'p1 sm AsAh', 'p2 sm 7c2d']
    """
    (tmp_path / "a.phhs").write_text("".join(f"[{n}]\nhand = {n}{hand}\n" for n in range(1, times + 1)))
    assert import_files(db, [tmp_path / "a.phhs"]).imported == times
    for name, due in (("Ann", times * top), ("Ben", -times * top)):
        filters = Filters(player=find_player(db, name))
        [row] = results(db, filters).itertuples()
        assert (row.net, row.all_in_ev, row.showdown, row.non_showdown) == (due, due, due, 0)
        assert winnings_curve(db, filters, in_big_blinds=False)["net"].iloc[-1] == due


def test_chips_are_not_summed_across_tournaments_and_a_blend_is_named(db):
    played = [
        made_hand(number, tournament=str(number % 3 or ""), currency="" if number % 3 else "USD")
        for number in range(30)
    ]
    store(db, played)
    chips, cash = results(db, Filters(), "money").to_dict("records")
    assert (chips["money"], chips["net"], chips["hands"]) == ("Testroom tournament chips", None, 20)
    assert cash["net"] is not None
    with pytest.raises(ValueError, match="several tournaments"):
        winnings_curve(db, Filters(tournament=True), in_big_blinds=False)
    assert "10 cash and 20 tournament hands" in blend_notice(db, Filters())
    assert blend_notice(db, Filters(tournament=False)) == ""


def test_sittings_end_at_a_long_pause_whatever_the_filters(db):
    times = ["12:00", "12:20", "12:40", "13:00", "13:20", "13:51", "14:00"]
    store(db, [made_hand(number, played_at=f"2025-03-01T{time}:00") for number, time in enumerate(times)])
    found = results(db, Filters(), "sitting")
    assert found[["group", "hands"]].to_numpy().tolist() == [["2025-03-01 12:00", 5], ["2025-03-01 13:51", 2]]
    assert results(db, Filters(position="SB"), "sitting")["hands"].tolist() == [2]
    assert count_hands(db, Filters(start=found["start"][1], end=found["end"][1])) == 2
    store(db, [made_hand(9, played_at="")])
    ends = results(db, Filters(), "sitting")[["start", "end"]]
    assert ends.isna().to_numpy().tolist() == [[False] * 2] * 2 + [[True] * 2]
    assert type(ends.to_dict("records")[0]["start"]) is int  # A link to the sitting's hands takes no other.


def test_the_rake_is_shared_by_what_each_put_in_and_by_what_each_won(db):
    hand = hand_after(
        "30 f f c / c 40 f", (1000,) * 4
    )  # The pot is 65, of which the big blind and the cutoff put in 30.
    seats = [
        seat._replace(stack=100 * seat.stack, paid=100 * seat.paid, won=seat.won and 100 * seat.won - 1300)
        for seat in hand.seats
    ]
    actions = tuple(action._replace(amount=100 * action.amount) for action in hand.actions)
    blinds = {"small_blind": 500, "big_blind": 1000, "min_bet": 1000}
    store(db, [replace(hand, seats=tuple(seats), actions=actions, rake=1300, currency="USD", **blinds)])
    found = [results(db, Filters(player=find_player(db, f"p{seat}"))).iloc[0] for seat in range(4)]
    assert [(str(row["rake"]), str(row["rake_from_wins"])) for row in found] == [
        ("0.01", "0.00"), ("0.06", "0.00"), ("0.06", "0.13"), ("0.00", "0.00"),
    ]  # fmt: skip
