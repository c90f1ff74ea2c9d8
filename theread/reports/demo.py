"""Filling the demo's database. Each step does nothing once it is done."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Engine

from theread.replay.answers import record_simulated_answers
from theread.replay.importing import import_files
from theread.replay.progress import Progress
from theread.reports.imports import import_table


def load_samples(db: Engine, progress: Progress) -> None:
    """All that the dashboard needs in order to open."""
    if "done" not in set(import_table(db)["state"]):
        samples = sorted(Path(str(files("theread.sample_histories"))).glob("*.phhs"))
        import_files(db, samples, "Simulated samples", progress=progress)
    record_simulated_answers(db)


def study_samples(db: Engine, progress: Progress) -> None:
    """What the pages would otherwise offer to start. The first time, most of it is spent compiling."""
    from theread.replay.bot_replay import replay_bot
    from theread.replay.fitting import fit
    from theread.replay.reads import replay
    from theread.reports.audit import ensure_audit
    from theread.reports.bot import shipped_bots
    from theread.reports.filters import Filters
    from theread.reports.fits import fit_status
    from theread.reports.leaks_sample import value_hands

    if fit_status(db).due:
        fit(db, progress=progress)
    ensure_audit(db, progress)
    value_hands(db, Filters(), progress=progress)
    replay_bot(db, shipped_bots(), progress=progress)
    replay(db, progress=progress)
