import pytest
from hypothesis import given
from hypothesis import strategies as st

from theread.poker import money


@pytest.mark.parametrize(("value", "units"), [(0.07, 700), ("19.99", 199_900), (3, 30_000), ("1e3", 10**7)])
def test_amounts_are_read_exactly(value, units):
    assert money.from_number(value) == units


@pytest.mark.parametrize("value", ["", "ten", "nan", "inf", "1e999999999", "0.00001", "1,5", 10**14])
def test_what_cannot_be_stored_exactly_is_refused(value):
    with pytest.raises(money.AmountError):
        money.from_number(value)


def test_amounts_are_spelt_plainly():
    assert [money.spell(units) for units in (0, 15_000_000, -5000, 125)] == ["0", "1500", "-0.50", "0.0125"]
    assert money.spell(20_000, cents=True) == "2.00"


@given(st.integers(-money.LARGEST, money.LARGEST))
def test_any_amount_survives_being_spelt(units):
    assert money.from_number(money.spell(units)) == money.from_number(money.to_decimal(units)) == units
