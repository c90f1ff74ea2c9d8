from sqlalchemy import select

from tests.made_hands import made_hand, store
from theread.grading.samples import played_sample, value_hands
from theread.hands.filters import Filters
from theread.store.schema import grades


def test_values_are_worked_out_once_and_alike_in_any_order(new_db, monkeypatch):
    hands, first, second = [made_hand(number) for number in range(12)], new_db(), new_db()
    store(first, hands)
    store(second, hands[::-1], batch=5)
    with first.connect() as connection:
        assert not connection.execute(select(grades)).all()
    assert value_hands(first, Filters()) == 12
    monkeypatch.setattr("theread.grading.grades.BATCH", 2)
    assert [value_hands(second, Filters(), limit) for limit in (5, 12, 12)] == [5, 7, 0]
    one, other = (played_sample(db, Filters()).decisions.drop(columns="hand") for db in (first, second))
    assert len(one) >= 10 and one.equals(other)

    monkeypatch.setattr("theread.grading.values.VERSION", "another")
    assert played_sample(first, Filters()).hands == 0
    assert value_hands(first, Filters(), 3) == played_sample(first, Filters()).hands == 3
