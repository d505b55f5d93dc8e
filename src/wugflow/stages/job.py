"""Running steps: each only if it must, with its log, and errors without tracebacks."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from traceback import format_exception
from typing import Any

from wugflow.data.files import snapshot
from wugflow.errors import InputError
from wugflow.layout import RECEIPTS, log_of
from wugflow.learning.device import using
from wugflow.reruns.receipts import commit, copy_twin, is_current
from wugflow.reruns.records import versions
from wugflow.reruns.step import Step
from wugflow.stages.task import Task

ERROR = "Error: "
QUIET = "WUGFLOW_QUIET"
"""Set where the run shows its own progress."""
log = logging.getLogger("wugflow")


def run_job(results: str, steps: list[dict[str, Any]]) -> None:
    for step in (Step(**fields) for fields in steps):
        # A fault in the inputs must reach the log, so a step that cannot be checked counts as due.
        try:
            if is_current(Path(results), step, step.request(Path(results))):
                continue
        except InputError:
            pass
        with logged(Path(results) / log_of(step.name), step.name, is_own(step.code)):
            run_step(Path(results), step)


def is_own(code: str) -> bool:
    return bool(code) and not code.startswith("wugflow.")


def run_step(results: Path, step: Step, own: type | None = None) -> None:
    """`own` is a model's class that has no name to load it by, and so no hash to trust."""
    scratch = results / RECEIPTS / f"{step.name}.partial"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        with snapshot(step.files()):
            request = step.request(results)
            if (
                step.stage == "train"
                and not own
                and (twin := copy_twin(results, request, scratch / step.writes[0]))
            ):
                log.info("The same model as %s, so it is not trained again", twin)
            else:
                record = request | {"versions": versions()}
                task = Task(
                    step.settings,
                    record,
                    results,
                    scratch,
                    step.language,
                    step.model,
                    own or step.code,
                )
                with using(step.settings.get("device", "auto"), record):
                    getattr(import_module(f"wugflow.stages.{step.stage}"), step.stage)(task)
        commit(results, step, request, scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def logged(path: Path, name: str, own_code: bool = False) -> Iterator[None]:
    """Log to the file and to the terminal, where `name` tells parallel steps apart."""
    path.parent.mkdir(parents=True, exist_ok=True)
    terminal, file = logging.StreamHandler(), logging.FileHandler(path, "w", encoding="utf-8")
    terminal.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
    log.setLevel(logging.INFO)
    log.handlers = [file] if os.environ.get(QUIET) else [terminal, file]
    try:
        yield
    except Exception as error:
        # A fault in the user's code needs its traceback, whatever its kind.
        if isinstance(error, InputError) or (isinstance(error, OSError) and not own_code):
            log.error("%s%s", ERROR, error)
        else:
            log.error("%s%s failed.\n%s", ERROR, name, "".join(format_exception(error)).strip())
        sys.exit(1)
    finally:
        log.handlers = []
        file.close()


def logged_since(start: float, results: Path, prefix: str) -> list[str]:
    """What steps reported, to be shown again below Snakemake's own account of the run."""
    logs = sorted(results.glob(str(log_of("**/*"))))
    recent = (path.read_text("utf-8", "replace") for path in logs if path.stat().st_mtime >= start)
    entry = rf"^{re.escape(prefix)}.*" + r"(?:\n.*)*" * (prefix == ERROR)
    return [found for text in recent for found in re.findall(entry, text, re.MULTILINE)]
