import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.importers.reading import imported, nets
from theread.importers.entries import Refusal

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir() if path.name != "expected.json"))
def test_each_case_gives_its_expected_result(name):
    (hand, *others), expected = imported(CASES / name), EXPECTED[name]
    assert [isinstance(other, Refusal) for other in others] == [False] * (expected.get("imported", 1) - 1)
    assert isinstance(hand, Refusal) == expected.get("refused", False)
    if "net" in expected:
        found = dict(zip([seat.name for seat in hand.seats], nets(hand), strict=True))
        assert found == {player: Decimal(net) for player, net in expected["net"].items()}
        assert hand.showdown == expected["showdown"]


def test_a_cash_out_keeps_the_rake_and_the_winner_true():
    [hand] = imported(CASES / "cash-out.txt")
    ann = hand.seats[-1]
    assert (hand.rake, ann.won, ann.side_payment) == (9_000, 191_500, 108_400 - 191_500)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("player_nickname,player_id,session_start_at,buy_in\nAnn,a1,,100\n", "ledger"),
        ("PokerStars Hand Nr. 123456789012: Hold'em No Limit (0,05 $/0,10 $)\nPlatz 1: Ann (10 $ in Chips)", "English"),
        ("Раздача PokerStars №123456789012: Холдем безлимитный\nМесто 1: Аня (10 фишек)", "English"),
        ("Mão #123456789012 do PokerStars: Hold'em No Limit\nLugar 1: Ana (10 em fichas)", "English"),
        ("Full Tilt Poker Game #1234567: Table Elm - $1/$2 - No Limit Hold'em\n", "Full Tilt"),
        ("Milk, eggs and bread\n", "Milk"),
    ],
)
def test_a_file_of_another_kind_gets_one_line_that_says_so(tmp_path, text, said):
    (tmp_path / "file.txt").write_text(text, encoding="utf-8")
    [refusal] = imported(tmp_path)
    assert said in refusal.reason
