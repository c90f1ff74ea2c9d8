from dataclasses import replace

import numpy as np
import pytest

from theread.opponents.advice import exploits, river_answer
from theread.opponents.bets import Makeup


@pytest.mark.parametrize(
    ("low", "high", "seen", "answer"),
    [(0.3, 0.5, 40, "Yes."), (0.1, 0.2, 40, "No."), (0.2, 0.5, 40, "Cannot tell."), (0.3, 0.5, 3, "Too little data")],
)
def test_the_river_is_called_only_if_the_whole_interval_clears_the_price(low, high, seen, answer):
    row = Makeup(3, "all", 90, seen, 0.25, *(np.array([1 - air, 0, air]) for air in ((low + high) / 2, low, high, 0)))
    assert river_answer([replace(row, street=2), row]).startswith(answer)
    assert len(exploits([], [row])) == (answer in ("Yes.", "No."))
