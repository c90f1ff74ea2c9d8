"""Filling the demo's database. Each step does nothing once it is done."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Engine

from theread.grading.answers import record_simulated_answers
from theread.hands.importing import import_files, import_table
from theread.progress import Progress

_ASKED = 500  # The bot is asked about so many of the hands, and its page offers the rest.
_GRADED_FIRST = 500  # These hands give Leaks a fair sample to show meanwhile.


def load_samples(db: Engine, progress: Progress) -> None:
    """Store all that the dashboard needs in order to open."""
    folder, done = Path(str(files("theread.sample_histories"))), import_table(db).query("state == 'done'")
    tournaments = sorted(folder.glob("simulated-tournament*"))
    cash = sorted(set(folder.glob("*.phhs")) - set(tournaments))
    for label, samples in (("Simulated samples", cash), ("Simulated tournaments", tournaments)):
        if label not in set(done["label"]):
            import_files(db, samples, label, progress=progress)
    record_simulated_answers(db)


def study_samples(db: Engine, progress: Progress) -> None:
    """Do what the pages would otherwise offer to start. Grading takes minutes, so most of it comes last."""
    from theread.audit.report import ensure_audit
    from theread.bot.replay import coverage, replay_bot
    from theread.bot.versions import shipped_bots
    from theread.grading.samples import value_hands
    from theread.hands.filters import Filters
    from theread.hands.fits import fit, fit_status
    from theread.hands.reads import replay
    from theread.store.workers import default_workers

    if fit_status(db).due:
        fit(db, progress=progress)
    value_hands(db, Filters(), _GRADED_FIRST, default_workers(), progress)
    ensure_audit(db, progress)
    replay_bot(db, shipped_bots(), default_workers(), progress, max(_ASKED - coverage(db).done, 0))
    replay(db, progress=progress)
    value_hands(db, Filters(), workers=default_workers(), progress=progress)
