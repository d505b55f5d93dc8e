"""Running steps: each only if it must, with its log, and errors without tracebacks."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from wugflow.data.files import snapshot
from wugflow.errors import InputError
from wugflow.layout import RECEIPTS, log_of
from wugflow.reruns.receipts import commit, copy_twin, is_current
from wugflow.reruns.records import versions
from wugflow.reruns.step import Step
from wugflow.stages.task import Task

ERROR = "Error: "
log = logging.getLogger("wugflow")


def run_job(results: str, steps: list[dict[str, Any]]) -> None:
    for step in (Step(**fields) for fields in steps):
        # A fault in the inputs must reach the log, so a step that cannot be checked counts as due.
        try:
            if is_current(Path(results), step, step.request(Path(results))):
                continue
        except InputError:
            pass
        with logged(Path(results) / log_of(step.name), step.name):
            run_step(Path(results), step)


def run_step(results: Path, step: Step) -> None:
    scratch = results / RECEIPTS / f"{step.name}.partial"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        with snapshot(step.files()):
            request = step.request(results)
            if step.parts and (twin := copy_twin(results, request, scratch / step.writes[0])):
                log.info("The same model as %s, so it is not trained again", twin)
            else:
                record = request | {"versions": versions()}
                task = Task(step.settings, record, results, scratch, step.language, step.model)
                getattr(import_module(f"wugflow.stages.{step.stage}"), step.stage)(task)
        commit(results, step, request, scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def logged(path: Path, name: str) -> Iterator[None]:
    """Log to the file and to the terminal, where `name` tells parallel steps apart."""
    path.parent.mkdir(parents=True, exist_ok=True)
    terminal, file = logging.StreamHandler(), logging.FileHandler(path, "w", encoding="utf-8")
    terminal.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
    log.setLevel(logging.INFO)
    log.handlers = [terminal, file]
    try:
        yield
    except (InputError, OSError) as error:
        log.error("%s%s", ERROR, error)
        sys.exit(1)
    except Exception:
        file.emit(log.makeRecord(log.name, logging.ERROR, "", 0, "Failed", (), sys.exc_info()))
        raise
    finally:
        log.handlers = []
        file.close()


def logged_since(start: float, results: Path, prefix: str) -> list[str]:
    """What steps reported, to be shown again below Snakemake's own account of the run."""
    logs = sorted(results.glob(str(log_of("**/*"))))
    recent = (path.read_text("utf-8", "replace") for path in logs if path.stat().st_mtime >= start)
    lines = (line for text in recent for line in text.splitlines())
    return [line for line in lines if line.startswith(prefix)]
