from random import Random

import pytest
from pokerkit import StandardHighHand

from theread.engine.combos import COMBO_NAMES, combo_index, unblocked
from theread.equity.notation import parse_range
from theread.poker.cards import parse, spell
from theread.ranges.hand_classes import BLOCKED, HAND_CLASSES, against_hand, hand_classes

NAMED = {
    "Kh9h4c": {
        "KsKd": "Set", "Ks9s": "Two pair", "9s4s": "Two pair", "AsAd": "Overpair", "AsKs": "Top pair, top kicker",
        "KsTs": "Top pair, good kicker", "Ks8s": "Top pair, weak kicker", "QsQd": "Middle pair", "As9s": "Middle pair",
        "8s8d": "Weak pair", "Ah4h": "Weak pair", "QhJh": "Combo draw", "Ah2h": "Flush draw", "QsTs": "Gutshot",
        "AsQh": "Ace high", "7s6s": "Air",
    },
    "Ah8d7c": {"AsKs": "Top pair, top kicker", "Ts9s": "Open-ended draw", "Js9s": "Gutshot", "KsKd": "Middle pair"},
    "Jh9d7c": {"KsTs": "Open-ended draw", "Ts8s": "Straight", "AsTs": "Gutshot"},
    "KhKd7c": {
        "Ks2s": "Trips", "7s7d": "Full house or better", "AsAd": "Overpair", "As7s": "Middle pair", "3s3d": "Weak pair",
        "AsQs": "Ace high", "QsJs": "Air",
    },
    "Kh9d9c7s": {"Ks7d": "Top pair, weak kicker", "AsKs": "Top pair, top kicker", "As7d": "Weak pair", "9s8s": "Trips"},
    "Kh7d2c2s": {"Ks7s": "Two pair"},
    "KhKd7c7s2d": {"3s3d": "Air", "As2s": "Ace high", "9s9d": "Middle pair", "7d3s": "Full house or better"},
    "7h7d7c": {"2s2d": "Full house or better", "AsKs": "Ace high"},
    "Qh8h3h": {"Ah2c": "Flush draw", "5h4h": "Flush", "JhTc": "Combo draw"},
    "9h8h7h2c": {"JhTh": "Full house or better", "AcKd": "Ace high"},
    "9h8d7c6s": {"AsKs": "Ace high", "QsJs": "Gutshot"},
    "9h8d7c6s5s": {"Ts2d": "Straight", "AsAd": "Plays the board", "9s9d": "Plays the board"},
    "Kh9h4c2s3d": {"QhJh": "Air", "As5s": "Straight"},
}  # fmt: skip


@pytest.mark.parametrize("board", NAMED)
def test_hands_have_the_names_that_players_give_them(board):
    classes = hand_classes(parse(board))
    assert {hand: HAND_CLASSES[classes[combo_index(*parse(hand))]] for hand in NAMED[board]} == NAMED[board]
    assert ((classes == BLOCKED) == ~unblocked(parse(board))).all()


def test_a_made_hand_is_what_pokerkit_calls_it():
    rng, pairs = Random(0), {"One pair", "Two pair"}
    labels = {
        "Full house or better": {"Full house", "Four of a kind", "Straight flush"}, "Flush": {"Flush"},
        "Straight": {"Straight"}, "Set": {"Three of a kind"}, "Trips": {"Three of a kind"}, "Two pair": {"Two pair"},
    } | dict.fromkeys(HAND_CLASSES[6:12], pairs)  # fmt: skip
    for _ in range(400):
        first, second, *board = rng.sample(range(rng.choice((0, 28)), 52), rng.randint(5, 7))
        combo = combo_index(first, second)
        name = HAND_CLASSES[hand_classes(tuple(board))[combo]]
        label = StandardHighHand.from_game(COMBO_NAMES[combo], spell(board)).entry.label.value
        shared = len(board) - len({card // 4 for card in board})
        if name in labels:
            assert label in labels[name]
        elif not shared and name != "Plays the board":
            assert label == "High card"


def test_the_share_of_a_range_that_beats_a_hand_leaves_out_its_blockers():
    board, weights = parse("Kh7d2c"), parse_range("AA,KQs,77,QJs")
    # With KsQd in hand there are left six of AA, KcQc, three of 77 and three of QJs.
    assert against_hand(weights, board, parse("KsQd")) == ("Top pair, good kicker", 9 / 13, 1 / 13)
    assert against_hand(parse_range("KsKd"), board, parse("KsQd")) is None
