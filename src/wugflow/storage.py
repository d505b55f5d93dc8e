"""Stored files: written whole or not at all, and marked with the version of their format."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from wugflow.errors import InputError

FORMAT = 1
_FORMAT_KEY = b"wugflow_format"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A scratch path for a file or folder, which becomes `path` once the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        if scratch.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        scratch.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.unlink(missing_ok=True)


def write_text(text: str, path: Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(content: dict[str, Any], path: Path) -> None:
    write_text(json.dumps({"format": FORMAT, **content}, ensure_ascii=False, indent=1) + "\n", path)


def read_json(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    _check_format(content.pop("format"), path)
    return content


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False).combine_chunks()
    with atomic(path) as scratch:
        pq.write_table(table.replace_schema_metadata({_FORMAT_KEY: str(FORMAT)}), scratch)


def read_parquet(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        _check_format(int(file.schema_arrow.metadata[_FORMAT_KEY]), path)
        return file.read(columns).to_pandas()


def _check_format(version: int, path: Path) -> None:
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this wugflow reads up to {FORMAT}. Upgrade wugflow."
        )
