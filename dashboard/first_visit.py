"""Working out what the first page needs while the browser is still starting."""

import logging
from contextlib import suppress
from dataclasses import replace

# These are loaded before the server starts, so that no page waits for them and no two threads race to.
import altair  # noqa: F401
import duckdb  # noqa: F401
import pyarrow.parquet  # noqa: F401
import scipy.special  # noqa: F401

from theread.dashboard import data
from theread.dashboard.views.overview.suggestions import prepare_next_steps
from theread.hands.filters import Filters, blend_notice, choices
from theread.hands.people import who_is_who
from theread.hands.results import results_in_both_units, winnings_curve
from theread.store.errors import StoreError


def prepare() -> None:
    """A page that asks meanwhile waits for the same answer, and one that meets a fault reports it itself."""
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True  # This is no page.
    everything = Filters()
    with suppress(StoreError, OSError):
        data.report(choices)
        data.report(who_is_who)
        kinds = len(data.report(results_in_both_units, everything, "money"))
        data.report(results_in_both_units, everything)
        data.report(blend_notice, replace(everything, seated=True))
        data.report(results_in_both_units, everything, "position")
        with suppress(ValueError):  # The chips of several tournaments have no curve.
            data.report(winnings_curve, everything, kinds > 1)
        prepare_next_steps()
