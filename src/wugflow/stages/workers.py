"""Processes that run one job after another.

Loading pandas and torch takes longer than most jobs do, so it is done once for each core.
"""

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from resource import RUSAGE_SELF, getrusage
from tempfile import NamedTemporaryFile
from threading import Lock
from typing import Any

from wugflow.reruns.code import read_our_code
from wugflow.settings.base import WORKFLOW
from wugflow.stages.job import is_own, run_job

SCRIPT = WORKFLOW / "workflow" / "scripts" / "run_jobs.py"
_READY, _LEAVING = b"r", b"l"
_MOST_BYTES = 1e9
# Results must not depend on the cores. A model that has `threads` asks for them itself.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}
_ONE_THREAD |= {"VECLIB_MAXIMUM_THREADS": "1"}

Job = dict[str, Any]
Worker = subprocess.Popen[bytes]


class Workers:
    """Snakemake's threads share this. Each worker ends when the run does, as its input closes."""

    def __init__(self) -> None:
        self.idle: list[tuple[Worker, set[str]]] = []
        """Each with the models that it has loaded."""
        self.lock = Lock()
        atexit.register(self._close)

    def run(self, job: Job) -> bool:
        """Whether it succeeded. If not, its log says why."""
        needed = {step["code"] for step in job["steps"]}
        with self.lock:
            self.idle.sort(key=lambda pair: len(pair[1] & needed))
            worker, loaded = self.idle.pop() if self.idle else (_start(), set())
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            worker.stdin.write(pickle.dumps(job))
            worker.stdin.flush()
        if (reply := worker.stdout.read(1)) == _READY:
            with self.lock:
                self.idle.append((worker, loaded | needed))
        else:
            worker.communicate()
        return bool(reply)

    def _close(self) -> None:
        for worker, _ in self.idle:
            worker.communicate()


def _start() -> Worker:
    pipe, env = subprocess.PIPE, os.environ | _ONE_THREAD
    return subprocess.Popen([sys.executable, SCRIPT], stdin=pipe, stdout=pipe, env=env)


@contextmanager
def job_file(job: Job) -> Iterator[str]:
    """For a worker that another program starts, as in a conda environment."""
    with NamedTemporaryFile() as file:
        pickle.dump(job, file)
        file.flush()
        yield file.name


def serve() -> None:
    """Run the jobs that come on standard input. One that fails ends the process."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    # A model of the user's may print, or read.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Imports make many objects and little garbage.
    gc.set_threshold(100_000)
    read_our_code()
    while jobs.peek(1):
        job = pickle.load(jobs)
        run_job(**job)
        gc.collect(1)
        sys.stdout.flush()
        # The user's code may leave anything behind, and a large job keeps its memory.
        peak = getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        if peak > _MOST_BYTES or any(is_own(step["code"]) for step in job["steps"]):
            replies.write(_LEAVING)
            break
        replies.write(_READY)
    # All is written, and unloading torch takes long.
    os._exit(0)
