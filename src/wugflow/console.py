"""What a run shows: its progress, then its result or its fault. Snakemake's log has the rest."""

import logging
import os
import sys
import time
from typing import Any

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text
from snakemake_interface_logger_plugins.common import LogEvent

from wugflow.layout import log_of
from wugflow.stages.job import QUIET
from wugflow.stages.schedule import Schedule

_MOST_LINES = 24
_WORTH_SAYING = ("Nothing to be done", "Creating conda", "Terminating", "Cancelling", "Waiting at")
_NO_NEWS = "the following output files of rule result"


class Progress(logging.Handler):
    """Takes the place of Snakemake's handler for the terminal."""

    def __init__(self, schedule: Schedule, snakemakes: logging.Handler) -> None:
        super().__init__()
        self.schedule, self.snakemakes = schedule, snakemakes
        self.started = time.time()
        self.running: dict[int, str] = {}
        self.done: set[str] = set()
        self.failed: list[str] = []
        self.errors: list[logging.LogRecord] = []
        self.ending: tuple[str, Any] | None = None
        self.lines = 0
        self.is_on = False
        """A dry run, and any other that starts no job, shows Snakemake's own account."""
        terminal = Console(stderr=True)
        self.live = Live(console=terminal, get_renderable=self._display, transient=True)
        self.is_live = terminal.is_terminal and not terminal.is_dumb_terminal

    def emit(self, record: logging.LogRecord) -> None:
        event, facts, text = getattr(record, "event", None), vars(record), record.getMessage()
        if not self.is_on:
            if event != LogEvent.WORKFLOW_STARTED:
                self.snakemakes.handle(record)
        elif event == LogEvent.JOB_INFO:
            self._start(facts["jobid"], facts["log"])
        elif event == LogEvent.JOB_FINISHED and facts["job_id"] in self.running:
            self._finish(self.running.pop(facts["job_id"]))
        elif record.levelno >= logging.ERROR:
            self.errors.append(record)
            if event == LogEvent.JOB_ERROR and facts["jobid"] in self.running:
                self.failed.append(self.running.pop(facts["jobid"]))
                print(f"{self.failed[-1]} failed.", file=sys.stderr)
        elif text.startswith(_WORTH_SAYING) or (
            record.levelno == logging.WARNING and _NO_NEWS not in text
        ):
            print(text, file=sys.stderr)

    def _start(self, number: int, logs: list[str]) -> None:
        if logs:
            self.running[number] = os.path.relpath(logs[0], self.schedule.results / "logs")[:-4]
            if self.is_live:
                self.live.start()

    def _counts(self) -> tuple[int, int]:
        jobs = self.schedule.plan.jobs
        return len((self.done | self.schedule.spared()) & jobs.keys()), len(jobs)

    def _status(self) -> str:
        minutes, seconds = divmod(round(time.time() - self.started), 60)
        return "[{}:{:02}] {} of {} jobs done".format(minutes, seconds, *self._counts())

    def _finish(self, job: str) -> None:
        self.done.add(job)
        done, total = self._counts()
        if not self.is_live and done * _MOST_LINES // total > self.lines:
            self.lines = done * _MOST_LINES // total
            print(f"{self._status()}: {_name(job)}", file=sys.stderr, flush=True)

    def _display(self) -> Group:
        done, total = self._counts()
        jobs = [f"  {_name(job)}  {self._news(job)}" for job in list(self.running.values())[:8]]
        lines = (Text(line, no_wrap=True, overflow="ellipsis") for line in (self._status(), *jobs))
        return Group(*lines, ProgressBar(total, done, width=40))

    def _news(self, job: str) -> str:
        """The last line that one of its steps has logged."""
        steps = self.schedule.plan.jobs.get(job, [])
        for path in (self.schedule.results / log_of(step.name) for step in reversed(steps)):
            if path.exists() and path.stat().st_mtime >= self.started:
                return path.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        return ""

    def close(self) -> None:
        """Snakemake calls this last of all, so what is printed here is at the bottom."""
        self.live.stop()
        errors, ending, self.errors, self.ending = self.errors, self.ending, [], None
        if ending:
            print(ending[0], file=ending[1], flush=True)
            return
        for record in errors:
            self.snakemakes.handle(record)
        if errors and self.failed:
            print(
                f"Error: {', '.join(self.failed)} ended without a message. It may have been "
                "stopped, or have run out of memory or time. Run again, with fewer `--cores` or, "
                "on a cluster, with `--retries 2`, which asks for more.",
                file=sys.stderr,
            )


def _name(job: str) -> str:
    """
    >>> _name("eng/score.m2"), _name("eng/digests")
    ('eng, m2', 'eng, reading and patterns')
    """
    return (
        job.replace("/score.", ", ")
        .replace("/digests", ", reading and patterns")
        .replace("/evaluate", ", statistics")
    )


def take_over(logger: logging.Logger, schedule: Schedule) -> Progress | None:
    """None if the user's own logger writes to the terminal."""
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            logger.removeHandler(handler)
            logger.addHandler(progress := Progress(schedule, handler))
            os.environ[QUIET] = "1"
            return progress
    return None
