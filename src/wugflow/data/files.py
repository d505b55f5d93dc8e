"""Input files as files: finding, reading and fingerprinting them."""

import glob
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from wugflow.errors import InputError

MAX_FILE_BYTES = 500_000_000
PARALEX_TABLES = ("forms", "lexemes", "cells", "sounds", "frequencies")

T = TypeVar("T")
_snapshot: ContextVar[dict[Any, Any] | None] = ContextVar("snapshot", default=None)


@contextmanager
def snapshot(files: list[Path]) -> Iterator[None]:
    """Within this, the files stay as they are now, so a hash is of the bytes that are read."""
    token = _snapshot.set({})
    try:
        for path in files:
            for file in files_of(path):
                read_bytes(file)
        yield
    finally:
        _snapshot.reset(token)


def _remembered(read: Callable[[Path], T], path: Path) -> T:
    seen = _snapshot.get()
    if seen is None:
        return read(path)
    if (read, path) not in seen:
        seen[read, path] = read(path)
    found: T = seen[read, path]
    return found


def read_bytes(path: Path) -> bytes:
    return _remembered(_read, path)


def _read(path: Path) -> bytes:
    check_file(path)
    return path.read_bytes()


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(
            f"{path} does not exist. Put the file there, or correct its name or the `data` folder."
        )
    check_size(path, path.stat().st_size)


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path} holds {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:.0f} MB. "
            "Keep only the cells and columns that you need."
        )


def blob_id(path: Path) -> str:
    """The content hash that git gives a file, by which published data is pinned."""
    if (content := (_snapshot.get() or {}).get((_read, path))) is not None:
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    status = path.stat()
    return _blob_id(path, status.st_size, status.st_ino, status.st_ctime_ns)


@lru_cache(4096)
def _blob_id(path: Path, size: int, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha1(b"blob %d\0" % size)).hexdigest()


def is_pattern(path: Path) -> bool:
    return any(sign in str(path) for sign in "*?") and not path.exists()


def name_within(pattern: Path, file: Path) -> str:
    """What tells a file from the others that a name stands for."""
    fixed = next((folder for folder in pattern.parents if not is_pattern(folder)), Path())
    return file.relative_to(fixed).as_posix() if is_pattern(pattern) else file.name


def files_of(path: Path) -> list[Path]:
    """The files that a name stands for: itself, those that it matches, or a package's tables."""
    return _remembered(_files_of, path)


def _files_of(path: Path) -> list[Path]:
    if is_pattern(path):
        # Brackets are common in the names of folders, so they stand for themselves.
        names = glob.glob(str(path).replace("[", "[[]"), recursive=True)  # noqa: PTH207
        found = [f for f in map(Path, sorted(names)) if f.is_file() and not _is_litter(f)]
        if not found:
            raise InputError(f"No file matches {path}. Correct it, or the `data` folder.")
        return found
    if package := paralex_package(path):
        return [file for files in package.values() for file in files]
    return [path]


def _is_litter(path: Path) -> bool:
    """What macOS and Excel leave beside a file."""
    return path.name.startswith((".", "~$"))


def paralex_package(path: Path) -> dict[str, list[Path]] | None:
    """The files of each table of a Paralex package, given its folder or its descriptor."""
    if path.is_dir():
        descriptors = [file for file in sorted(path.glob("*.json")) if not _is_litter(file)]
    elif path.suffix.lower() == ".json" and path.exists():
        descriptors = [path]
    else:
        return None
    packages = {file: tables for file in descriptors if (tables := _paralex_tables(file))}
    if path.is_dir() and not packages:
        raise InputError(
            f"{path} is a folder, and no JSON descriptor there lists the `forms` of a Paralex "
            f"package. Name a file, or several as in {path / '*.csv'}."
        )
    if len({tuple(tables["forms"]) for tables in packages.values()}) > 1:
        raise InputError(
            f"{path} holds several packages. Name one: {', '.join(map(str, packages))}"
        )
    return next(iter(packages.values()), None)


def _paralex_tables(descriptor: Path) -> dict[str, list[Path]] | None:
    try:
        package = json.loads(read_bytes(descriptor))
    except ValueError as error:
        raise InputError(f"{descriptor} is not valid JSON ({error}). Repair it.") from None
    tables = {"descriptor": [descriptor]}
    for resource in package.get("resources", []) if isinstance(package, dict) else []:
        if resource.get("name") in PARALEX_TABLES and (parts := resource.get("path")):
            files = [descriptor.parent / p for p in ([parts] if isinstance(parts, str) else parts)]
            # Packages are often passed on with the forms alone.
            if resource["name"] == "forms" or any(file.exists() for file in files):
                tables[resource["name"]] = files
    return tables if "forms" in tables else None
