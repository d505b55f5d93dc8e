"""Running a stage as a job: its log, and errors without tracebacks."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wugflow.errors import InputError

_ERROR = "Error: "
_held: list[object] = []


@contextmanager
def job(log_file: str, names: Iterable[str] = ()) -> Iterator[None]:
    """Log to the file and to the terminal, where `names` tell parallel jobs apart."""
    log = logging.getLogger("wugflow")
    log.setLevel(logging.INFO)
    terminal = logging.StreamHandler()
    label = " ".join(names)
    terminal.setFormatter(logging.Formatter(f"[{label}] %(message)s" if label else None))
    log.addHandler(terminal)
    log.addHandler(file := logging.FileHandler(log_file, "w", encoding="utf-8"))
    try:
        yield
    except InputError as error:
        log.error("%s%s", _ERROR, error)
        sys.exit(1)
    except Exception:
        file.emit(log.makeRecord(log.name, logging.ERROR, "", 0, "Failed", (), sys.exc_info()))
        raise


def errors_since(start: float, logs: Path) -> list[str]:
    """What jobs reported, to be shown again below Snakemake's own account of the failure."""
    recent = [path for path in sorted(logs.rglob("*.log")) if path.stat().st_mtime >= start]
    lines = (line for path in recent for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line.startswith(_ERROR)]


def lock(results: Path) -> None:
    """Keep other runs out until this process ends. Unlike Snakemake's lock, it dies with it."""
    from filelock import FileLock, Timeout

    try:
        _held.append(FileLock(results / ".lock").acquire(timeout=0))
    except Timeout:
        raise InputError(f"Another run is writing to {results}. Wait for it, or stop it.") from None
