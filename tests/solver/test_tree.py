import numpy as np
import pytest
from pytest import approx

from theread.engine.betting import FOLDS, Betting, load
from theread.poker.games import Limit
from theread.poker.table import Table
from theread.solver.tree import DEAL, FOLD, SHOWDOWN, Rake, Sizes, build_tree, opening

BOARDS = ("2c3c4c", "2c3c4c5c", "2c3c4c5c6c")
UNIT = 10**7  # The table counts in whole chips, so its rounding is made too small to see.


def dealt(street, stacks, limit=Limit.NO):
    """Everyone has put in 5, and all but the first seat and the last have folded."""
    table = Table(limit, [(stack + 5) * UNIT for stack in stacks], UNIT)
    for seat in range(len(stacks)):
        table.post("ante", seat, 5 * UNIT)
    table.start(0)
    while table.pending:
        (table.check_or_call if table.actor in (0, len(stacks) - 1) else table.fold)(table.actor)
    for board in BOARDS[:street]:
        table.skip_round()
        table.deal(board)
    return table


def amounts(tree, node):
    return tree.nodes["amount"][tree.children(node)].tolist()


@pytest.mark.parametrize(
    ("street", "stacks", "limit"),
    [(1, (60, 60), Limit.NO), (2, (90, 7, 35), Limit.NO), (3, (41, 300), Limit.NO), (2, (150, 120), Limit.POT)],
)
def test_every_line_is_that_of_the_readable_rules(street, stacks, limit):
    start, root = np.zeros(1, Betting.dtype), dealt(street, stacks, limit)
    load(start[0], root, UNIT, 0)
    bets, raises, seats = (0.05, 1.5), (0.2, 1.0), (0, len(stacks) - 1)
    tree = build_tree(start, [Sizes(bets, raises, most_raises=3)], Rake(0.05, 3 * UNIT))
    waiting, seen = [(0, root)], 0
    while waiting:
        (number, table), seen = waiting.pop(), seen + 1
        node, seat = tree.nodes[number], table.actor
        assert node["pot"] == approx(table.pot)
        if seat is None and not table.finished:
            assert node["kind"] == DEAL
            table.deal(BOARDS[table.street])
            waiting.append((node["first"], table))
        elif seat is None:
            prize = table.pot - min(0.05 * table.pot, 3 * UNIT)
            results = [root.matched[each] - table.matched[each] for each in seats]
            won = [prize * (table.live == 1 and not table.folded[each]) for each in seats]
            assert node["kind"] == (FOLD if table.live == 1 else SHOWDOWN)
            assert [*node["base"], *node["prize"]] == approx([*np.add(results, won), *[prize - sum(won)] * 2], abs=50)
        else:
            owed, totals = table.to_call(seat), set()
            if (limits := table.raise_range(seat)) and table.raises < 3:
                covered = min(table.stacks[each] + table.bets[each] for each in seats)
                wanted = [round(table.top + share * (table.pot + owed)) for share in (raises if owed else bets)]
                totals = {min(max(total, limits[0]), limits[1], covered) for total in wanted}
            moves = [("fold",)] * bool(owed) + [("check_or_call",)] + [("raise_to", total) for total in sorted(totals)]
            assert (seats[node["kind"]], node["children"]) == (seat, len(moves))
            for child, (name, *total) in zip(tree.children(number), moves, strict=True):
                getattr(after := table.copy(), name)(seat, *total)
                waiting.append((child, after))
    assert seen == len(tree.nodes) > 30


def test_a_size_that_was_used_takes_the_place_of_a_like_one_on_its_line_only():
    tree = build_tree(opening(3, 10, 100), [Sizes((0.5, 1.0), (1.0,))], line=[0, 5.5, 14, 8.5])
    root, checked, bet, raised, called = tree.on_line()
    assert amounts(tree, root) == [0, 5, 10]
    assert amounts(tree, checked) == [0, 5.5, 10]
    assert amounts(tree, bet) == [FOLDS, 5.5, 14, 26.5]
    assert amounts(tree, raised) == [FOLDS, 8.5, 46.5]
    assert (tree.nodes["kind"][called], tree.nodes["pot"][called]) == (SHOWDOWN, 38)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, [0, 5, 20]),
        ({"all_in_up_to": 2.5}, [0, 5, 20, 25]),
        ({"all_in_up_to": 2.4}, [0, 5, 20]),
        ({"committed": 0.8}, [0, 5, 25]),
    ],
)
def test_going_all_in_is_added_or_stands_for_a_size_only_on_request(more, expected):
    assert amounts(build_tree(opening(3, 10, 25), [Sizes((0.5, 2.0), (), **more)]), 0) == expected
