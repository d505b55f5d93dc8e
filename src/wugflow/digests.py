"""Content hashes of tables, which tell Snakemake whether a rebuilt table has changed."""

import hashlib
import json
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd

from wugflow.layout import stamp_of
from wugflow.storage import write_text


def write_digest(content: Any, path: Path) -> None:
    """Write the hash, and a stamp that gets a new random value whenever the hash changes.

    Jobs depend on the stamp. The hash itself would not do: Snakemake remembers checksums for each
    working directory, and would take an undone edit for no edit if another run saw it in between.
    """
    digest = hashlib.sha256()
    if isinstance(content, pd.DataFrame):
        for _, column in content.items():
            digest.update("\n".join(column.astype("str").tolist()).encode() + b"\0")
    else:
        digest.update(json.dumps(content, sort_keys=True).encode())
    write_text(digest.hexdigest() + "\n", path)
    # Snakemake deletes a job's outputs before it runs, but does not know of this copy.
    last = stamp_of(path).with_suffix(".last")
    if not (last.exists() and read_digest(last).startswith(digest.hexdigest())):
        write_text(f"{digest.hexdigest()} {uuid4()}", last)
    write_text(read_digest(last), stamp_of(path))


def read_digest(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip()
