"""How often the interval of a tournament ROI holds the true one, beside the usual interval of two standard errors."""

import numpy as np

from theread.intervals import Z, of_returns

TRUE_ROI, CAREERS = 0.1, 400


def run() -> None:
    rng = np.random.default_rng(1)
    for field, paid in ((2, 1), (9, 3), (180, 27), (5000, 750)):
        prizes = np.concatenate([1 / np.arange(1, paid + 1), np.zeros(field - paid)])
        prizes *= (1 + TRUE_ROI) / prizes.mean()
        cells = []
        for played in (20, 200, 2000):
            careers = rng.choice(prizes, (CAREERS, played))
            ends = [of_returns(np.ones(played), won, field**0.75)[1:] for won in careers]  # The prizes are not known.
            ours = np.mean([low <= TRUE_ROI <= high for low, high in ends])
            usual = np.mean(abs(careers.mean(axis=1) - 1 - TRUE_ROI) < Z * careers.std(axis=1) / played**0.5)
            cells.append(f"{ours:.0%} ({usual:.0%})")
        print(f"| {field:,} and {paid} | {' | '.join(cells)} |")
