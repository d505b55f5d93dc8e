"""Content hashes of tables, which tell Snakemake whether a rebuilt table has changed."""

import hashlib
import json
from pathlib import Path
from typing import Any

import pandas as pd

from wugflow.storage import write_text


def write_digest(content: Any, path: Path) -> None:
    digest = hashlib.sha256()
    if isinstance(content, pd.DataFrame):
        for _, column in content.items():
            digest.update("\n".join(column.astype("str").tolist()).encode() + b"\0")
    else:
        digest.update(json.dumps(content, sort_keys=True).encode())
    write_text(digest.hexdigest() + "\n", path)


def read_digest(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip()
