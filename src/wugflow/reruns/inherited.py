"""What a run of format 1, which left no receipts, wrote and today's steps do not."""

import json
from pathlib import Path
from typing import Any

from wugflow.layout import RUN_RECORD, LanguageFolder
from wugflow.reruns.step import Step

_DATA = ["entries.parquet", "individual.parquet", "*.sha256", ".*.stamp", ".*.last"]


def left_by_format1(results: Path, step: Step) -> list[str]:
    """They are set aside with the rest of that run, so that it stays whole and none is stale."""
    folder = LanguageFolder(results, step.language)
    files: list[Path] = []
    if step.stage == "read" and _format1(folder.description):
        files = [file for pattern in _DATA for file in folder.data.glob(pattern)]
    elif step.stage == "evaluate" and _format1(folder.evaluation_record):
        files = [folder.evaluated("resamples")]
    elif step.stage == "report":
        drawn = _format1(results / RUN_RECORD).get("contents", [])
        # One with a PDF beside it has been drawn anew.
        old = (f for f in (results / "figures").glob("*") if not f.with_suffix(".pdf").exists())
        files = [file for file in old if file.name in drawn]
    return [file.relative_to(results).as_posix() for file in files]


def _format1(path: Path) -> dict[str, Any]:
    try:
        record = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    return record if record.get("format") == 1 else {}
