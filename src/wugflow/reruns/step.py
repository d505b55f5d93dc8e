"""A step of a run, and its request: all that its result depends on, and nothing else."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wugflow.data.files import blob_id, files_of, name_within
from wugflow.layout import LanguageFolder
from wugflow.reruns.code import code_hash


@dataclass(frozen=True)
class Step:
    """Plain data, since Snakemake hands it to a job before the job has found wugflow."""

    stage: str
    """The module under `wugflow.stages` that does the work."""
    name: str
    """Of its log and its receipt, as in `eng/train.m2`."""
    settings: dict[str, Any]
    """Each `Path` in here is a file of the user's."""
    language: str = ""
    model: str = ""
    reads: list[Path] = field(default_factory=list)
    """Results of other steps, relative to the results folder."""
    parts: list[str] = field(default_factory=list)
    """The parts of the lexicon that a model is handed."""
    view: str = ""
    """How it is shown them: the key of their digests."""
    code: str = ""
    """A model's class, which the stage loads by this name."""
    writes: list[Path] = field(default_factory=list)
    """Every file or folder that it may write, relative to the results folder."""

    def files(self) -> list[Path]:
        """The user's files, as the settings name them."""
        return list(dict.fromkeys(_paths(self.settings)))

    def user_files(self) -> list[Path]:
        return [file for path in self.files() for file in files_of(path)]

    def request(self, results: Path) -> dict[str, Any]:
        """It has no times or folders, so it is the same wherever the files are copied."""
        inputs = {path.as_posix(): _hash(results / path) for path in self.reads}
        if self.parts:
            digests = _digests(LanguageFolder(results, self.language).digests, self.view)
            inputs |= {part: digests.get(part) for part in self.parts}
        code = code_hash(f"wugflow.stages.{self.stage}", self.code.rpartition(":")[0])
        return {**_with_hashes(self.settings), "inputs": inputs, "code": code}


def _is_frame(source: dict[str, Any]) -> bool:
    return isinstance(source.get("file"), Path) and source.get("frame") is not None


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict) and not _is_frame(value):
        for item in value.values():
            yield from _paths(item)


def _with_hashes(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if _is_frame(value):
        return value | {"file": str(value["file"]), "frame": True}
    return {
        key: [[name_within(item, file), _hash(file)] for file in files_of(item)]
        if isinstance(item, Path)
        else _with_hashes(item)
        for key, item in value.items()
    }


def _hash(path: Path) -> str | None:
    return blob_id(path) if path.is_file() else None


def _digests(path: Path, view: str) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())["digests"][view])
    except (OSError, ValueError, LookupError, TypeError):
        return {}
