"""Refusing, before any work, to write over what is not ours."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wugflow.data.files import blob_id
from wugflow.errors import InputError
from wugflow.layout import RECEIPTS, LanguageFolder, log_of
from wugflow.reruns.receipts import receipt_of
from wugflow.reruns.step import Step


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path], remedy: str) -> None:
    """An output may be a folder. Links and other spellings of a path count as the file itself."""
    taken = {_identity(path): path for path in outputs if path.exists()}
    for file in inputs:
        real = file.resolve()
        for place in (real, real.parent):
            if place.exists() and (output := taken.get(_identity(place))):
                raise InputError(f"{file} is an input, and {output} would replace it. {remedy}")


def opened_files(results: Path) -> list[Path]:
    """What a command reads of a results folder."""
    folder = LanguageFolder(Path(), "*")
    patterns = (folder.patterns, folder.candidates, folder.data / "*", folder.model("*") / "*")
    return [file for pattern in patterns for file in results.glob(str(pattern))]


def was_read(file: Path, results: Path) -> bool:
    """Whether a run read this very content. Its records have hashes, and no paths."""
    records = results.glob(str(LanguageFolder(Path(), "*").description))
    return file.is_file() and any(blob_id(file).encode() in path.read_bytes() for path in records)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def check_results(results: Path, steps: Sequence[Step], inputs: Iterable[Path]) -> None:
    remedy = "Move it, or choose another `results` folder."
    outputs = [results / p for step in steps for p in (*step.writes, log_of(step.name))]
    earlier = [results / path for step in steps for path in receipt_of(results, step.name).wrote]
    refuse_inputs([*outputs, *earlier], inputs, remedy)
    for folder in sorted({parent for path in outputs for parent in path.parents}):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, and the results need a folder there. {remedy}")
    if not _has_run(results) and (taken := [str(path) for path in outputs if _holds_any(path)]):
        raise InputError(
            f"No earlier run wrote {', '.join(taken)}, and this one would write there. {remedy}"
        )


def _holds_any(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()


def _has_run(results: Path) -> bool:
    described = LanguageFolder(Path(), "*").description
    return (results / RECEIPTS).is_dir() or any(results.glob(str(described)))


@contextmanager
def claim(results: Path) -> Iterator[None]:
    """Keep other runs out. Unlike Snakemake's lock, this one dies with its process."""
    try:
        lock = FileLock(results / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another run is writing to {results}. Wait for it, or stop it.") from None
    with lock:
        (results / RECEIPTS).mkdir(exist_ok=True)
        yield
