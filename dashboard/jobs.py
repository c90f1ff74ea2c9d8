"""Long work runs as a command in a process of its own, so that it outlives reruns, page changes and reloads."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import streamlit as st

from theread.dashboard.data import database_target
from theread.dashboard.widgets.blocks import note, notice, section, toolbar


@dataclass(frozen=True, slots=True)
class JobOutcome:
    command: str
    report: dict[str, Any]  # The command printed this as JSON.
    failure: str  # If it failed or was stopped, this says why, and the report is empty.


@dataclass(slots=True)
class Job:
    title: str
    folder: Path
    process: "subprocess.Popen[bytes]"
    stopping: tuple[str, str]  # These say what a stop would do, and what it did.
    stopped: bool = False
    outcome: JobOutcome | None = None

    def stop(self) -> None:
        """A click that meets the progress bar's timer can arrive twice, and a second interrupt would lose the work."""
        if not self.stopped:
            self.stopped = True
            self.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)


_JOBS: dict[str | None, Job] = {}  # All tabs share the latest job of each database.
_STARTING = threading.Lock()


def busy() -> bool:
    job = _JOBS.get(database_target())
    return job is not None and job.outcome is None


def start(title: str, arguments: Sequence[str], files: Sequence[tuple[str, bytes]] = ()) -> None:
    """Run ``theread ARGUMENTS`` followed by a folder of the files, unless a job is running. Ask for ``--json``."""
    with _STARTING:
        if busy():
            return
        folder, names = Path(mkdtemp(prefix="theread-")).resolve(), {}
        atexit.register(shutil.rmtree, folder, ignore_errors=True)  # The dashboard may end before the job.
        for number, (name, content) in enumerate(files):
            path = folder / "files" / f"{number:06}-{re.sub(r'[^A-Za-z0-9._-]', '_', name)[-80:].rstrip('.')}"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
            names[str(path)] = name
        # -P keeps the working folder off the import path. The database is named in the inherited environment.
        command = [sys.executable, "-P", "-m", "theread", "--progress-file", str(folder / "progress"), *arguments]
        if files:
            (folder / "names").write_text(json.dumps(names), encoding="ascii")
            command += ["--names", str(folder / "names"), str(folder / "files")]
        with (folder / "out").open("wb") as out, (folder / "errors").open("wb") as errors:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, env=in_utf8())
        job = _JOBS[database_target()] = Job(title, folder, process, _stopping(arguments))
        threading.Thread(target=_finish, args=(job, arguments[0]), daemon=True).start()


def in_utf8() -> dict[str, str]:
    """Give the environment for a child whose output is read as UTF-8. On Windows it would write another encoding."""
    return os.environ | {"PYTHONIOENCODING": "utf-8"}


def options(given: Mapping[str, object]) -> list[str]:
    """Spell named filters as the command line takes them."""
    return [
        f"--{'no-' * (not value)}{name}" if isinstance(value, bool) else f"--{name}={value}"
        for key, value in given.items()
        for name in [key.replace("_", "-")]
    ]


def job_panel(*commands: str, show: Callable[[JobOutcome], None] | None = None) -> None:
    """Draw the running job's progress, or else how the latest ended, if it ran one of these commands.

    With no commands named, any counts. Call it inside a container, which holds its place when there is no job:
    otherwise the widgets below would move when one appears, and lose their state.
    """
    if (job := _JOBS.get(database_target())) is None:
        return
    if job.outcome is None:
        _progress(job)
    elif commands and job.outcome.command not in commands:
        return
    elif job.outcome.failure:
        notice(job.outcome.failure, "bad")
    elif show:
        show(job.outcome)


@st.fragment(run_every=0.5)
def _progress(job: Job) -> None:
    if job.outcome is not None:
        st.rerun()
    try:
        state = json.loads((job.folder / "progress").read_bytes())
    except (OSError, ValueError):  # It is not yet written, or is being rewritten.
        state = {"stage": "Starting", "done": 0, "total": 0}
    share = min(state["done"] / state["total"], 1.0) if state["total"] else 0.0
    with st.container(border=True):
        section(job.title, f"{state['stage']}: {share:.0%}" if state["total"] else state["stage"])
        st.progress(share)
        with toolbar():
            st.button("Stop", on_click=job.stop, disabled=job.stopped)
            note(f"You can use the other pages meanwhile. {job.stopping[0]}")


def _stopping(arguments: Sequence[str]) -> tuple[str, str]:
    """A stopped match prints its result so far, except on Windows, where a stop ends the process at once."""
    match = list(arguments[:2]) == ["bot", "match"]
    if match and sys.platform != "win32":
        return "Stopping keeps the deals played so far, as a shorter match.", "Stopped before the first deal."
    if match or arguments[0] in ("audit", "fit"):
        return "Its result is saved only once it is complete.", "Stopped. Any result that was not complete is lost."
    return "Stopping keeps what is done so far.", "Stopped. Run it again to carry on."


def _finish(job: Job, command: str) -> None:
    status = job.process.wait()
    try:
        report, failure = json.loads((job.folder / "out").read_bytes()), ""
    except ValueError:
        said = (job.folder / "errors").read_text(encoding="utf-8", errors="replace")
        said = re.sub(r"(?m)^theread: compiling .*\n", "", said).strip()
        said = said.rpartition("\n")[2] if "Traceback" in said else said[-600:]
        report = {}
        failure = job.stopping[1] if job.stopped else said or f"It ended with status {status}."
    shutil.rmtree(job.folder, ignore_errors=True)
    job.outcome = JobOutcome(command, report, failure)
