import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.importers.texts import imported, nets
from theread.importers.entries import Refusal

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir() if path.name != "expected.json"))
def test_each_case_gives_its_expected_result(name):
    [hand], expected = imported(CASES / name), EXPECTED[name]
    assert isinstance(hand, Refusal) == expected.get("refused", False)
    if "net" in expected:
        found = dict(zip([seat.name for seat in hand.seats], nets(hand), strict=True))
        assert found == {player: Decimal(net) for player, net in expected["net"].items()}
        assert hand.showdown == expected["showdown"]


def test_a_cash_out_keeps_the_rake_and_the_winner_true():
    [hand] = imported(CASES / "cash-out.txt")
    ann = hand.seats[-1]
    assert (hand.rake, ann.won, ann.side_payment) == (9_000, 191_500, 108_400 - 191_500)
