import numpy as np
import pytest

from theread.engine.arrays import LANES, aligned_zeros
from theread.engine.jit import kernel
from theread.engine.lanes import if_positive, lanes_to_rows, larger, load, prefetch, rows_to_lanes, spread, store, total


@kernel
def operate(given, found):
    a, b = load(given, 3), load(given, 3 + LANES)
    prefetch(given, 1 << 30)
    c = a
    c += b
    c *= b
    c -= a
    c /= b
    for row, result in enumerate((a + b, a - b, a * b, a / b, c, larger(a, b), if_positive(a, b, spread(7)))):
        store(found, 1 + row * LANES, result)
    return total(a)


@kernel
def turn(numbers, rows, block, back):
    if back:
        lanes_to_rows(numbers, rows, 2, 5, block)
    else:
        rows_to_lanes(numbers, rows, 2, 5, block)


def test_each_operation_gives_numpys_digits_and_writes_nowhere_else():
    given, found = np.random.default_rng(0).normal(size=40).astype(np.float32), np.zeros(7 * LANES + 2, np.float32)
    given[4] = 0
    a, b = given[3 : 3 + 2 * LANES].reshape(2, LANES)
    assert operate(given, found) == pytest.approx(a.sum(dtype=float), abs=1e-5)
    expected = [a + b, a - b, a * b, a / b, ((a + b) * b - a) / b, np.maximum(a, b), np.where(a > 0, b, 7)]
    assert found.tolist() == [0, *np.concatenate(expected).tolist(), 0]


@pytest.mark.parametrize("back", [False, True])
def test_scattered_rows_turn_into_a_block_and_back(back):
    numbers, rows = np.arange(1000, dtype=np.float32), 30 * np.random.default_rng(0).permutation(20)
    scattered, block = rows[2:18, None] + 5 + np.arange(LANES), 700 + np.arange(LANES * LANES).reshape(LANES, LANES).T
    expected = numbers.copy()
    expected[scattered if back else block] = numbers[block if back else scattered]
    turn(numbers, rows, 700, back)
    assert numbers.tolist() == expected.tolist()


def test_aligned_arrays_start_on_a_cache_line():
    assert {(each.ctypes.data % 64, len(each)) for each in [aligned_zeros(33) for _ in range(20)]} == {(0, 33)}
