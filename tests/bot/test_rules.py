import pytest

from theread.bot.advice import advise
from theread.bot.deals import BIG_BLIND, STACK, hand_of, open_table
from theread.bot.match import make_move
from theread.bot.seated import SeatedBot
from theread.bot.versions import load_bot
from theread.engine.combos import card_mask
from theread.poker import cards


def last_advice(seats, line, hole):
    """The line is of folds, calls, and totals raised to; whoever acts last in it holds the cards."""
    table, holes = open_table("holdem", [STACK] * seats), [0] * seats
    for move in line.split():
        seat = table.actor
        to = table.top if move in "fc" else int(float(move) * BIG_BLIND)
        make_move(table, seat, -1 if move == "f" else to - table.bets[seat])
    holes[seat] = card_mask(cards.known(hole))
    *_, advice = advise(SeatedBot(load_bot("holdem")), hand_of("holdem", table, list("ABCDEFGHI")[:seats], holes))
    return advice


@pytest.mark.parametrize(
    ("seats", "line", "hole", "left"),
    [
        (9, "c", "AsAh", "fold raise"),  # no open limp, whatever the hand
        (9, "c", "Kd9c", "fold"),
        (6, "f f f c", "7s6s", "fold raise"),
        (3, "c", "7s2h", "fold"),
        (6, "f f f f c", "9s7s", "fold call raise"),  # the small blind may complete
        (6, "c f f f f 5", "7s2h", "check"),
        (6, "2.5 c", "Kd9c", "fold"),
        (6, "f f f 2.5 f 11", "Kd9c", "fold call"),  # the big blind defends widely against the button
        (6, "f f f 100 f c", "Kd9c", "fold"),  # but not at any price
        (6, "2.5 8 22 c", "KsKh", "fold call raise"),
        (6, "2.5 8 22 c", "AsJh", "fold"),
        (2, "c", "7s2h", "fold call raise"),
    ],
)
def test_at_three_seats_or_more_it_enters_only_as_a_standard_range_would(seats, line, hole, left):
    advice = last_advice(seats, line, hole)
    assert {option.action for option in advice.options if not option.ruled_out} == set(left.split())
    assert sum(option.probability for option in advice.options if not option.ruled_out) == pytest.approx(1)
    assert max(advice.options, key=lambda option: option.score) == advice.options[advice.choice]
    if advice.played not in left:
        assert not advice.agrees
        assert 0 < advice.ev_difference < 100
