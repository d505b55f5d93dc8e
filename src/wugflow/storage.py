"""Stored files, marked with the version of their format."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from wugflow.atomic import atomic, write_text
from wugflow.errors import InputError

FORMAT = 2
_FORMAT_KEY = b"wugflow_format"


def write_json(content: dict[str, Any], path: Path) -> None:
    write_text(json.dumps({"format": FORMAT, **content}, ensure_ascii=False, indent=1) + "\n", path)


def read_json(path: Path) -> dict[str, Any]:
    return _read_json(path)[1]


def format_of(path: Path) -> int:
    """Of a JSON file."""
    return _read_json(path)[0]


def _read_json(path: Path) -> tuple[int, dict[str, Any]]:
    with _stored(path):
        content = json.loads(path.read_text(encoding="utf-8"))
        return _checked(content.pop("format"), path), content


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False).combine_chunks()
    with atomic(path) as scratch:
        pq.write_table(table.replace_schema_metadata({_FORMAT_KEY: str(FORMAT)}), scratch)


def read_parquet(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    with _stored(path), pq.ParquetFile(path) as file:
        _checked(int(file.schema_arrow.metadata[_FORMAT_KEY]), path)
        return file.read(columns).to_pandas()


@contextmanager
def _stored(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is missing or damaged. Run the study again.") from None


def _checked(version: int, path: Path) -> int:
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this wugflow reads up to {FORMAT}. Upgrade wugflow."
        )
    return version
