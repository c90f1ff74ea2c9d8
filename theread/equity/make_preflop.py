"""Write the preflop table again: ``python -m theread.equity.make_preflop``."""

import numpy as np

from theread.equity.combos import COMBOS
from theread.equity.exact import enumerate_versus_each
from theread.equity.preflop import EXAMPLES, HALF_POTS, TABLE_PATH


def main() -> None:
    rows = [enumerate_versus_each((high, low), ()) for high, low in COMBOS[EXAMPLES].tolist()]
    np.savez_compressed(TABLE_PATH, half_pots=np.rint(np.array(rows) * HALF_POTS).astype(np.int32))
    print(f"Wrote {TABLE_PATH}")


if __name__ == "__main__":
    main()
