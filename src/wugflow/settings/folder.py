"""The four-file folder, which needs no settings."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from wugflow.errors import InputError
from wugflow.settings.inputs import DATASETS, DEV, HELDOUT, TEST, TRAIN

_FILE = re.compile(rf"([^.].*?)\.({'|'.join(map(re.escape, DATASETS))})")
SIMULATED = "SIMULATED.md"
"""A file of this name marks a folder's ratings as made up."""


def languages_in(names: Collection[str]) -> list[str]:
    return sorted({found[1] for name in names if (found := _FILE.fullmatch(name))})


def folder_inputs(language: str, data: Path, names: Collection[str], named: dict[str, Any]) -> Any:
    """A language's inputs: those that the study names, and the folder's files for the rest."""
    files = {dataset: f"{language}.{dataset}" for dataset in DATASETS}
    found: dict[str, Any] = {"lexicon": files[TRAIN], "simulated": SIMULATED in names}
    if "lexicon" not in named:
        _refuse_misspelt(files.values(), data, names, str(named))
    if files[HELDOUT] in names:
        found["heldout"] = files[HELDOUT]
    if files[DEV] in names and "wugs" not in named:
        found["responses"] = {"rating": {"file": files[DEV], "scale": "task"}}
        found["default_classes"] = "change" if "responses" in named else "frequency"
    if files[TEST] in names:
        found["test"] = {"file": files[TEST], "scale": "task"}
    return found | named


def _refuse_misspelt(
    expected: Collection[str], data: Path, names: Collection[str], mentioned: str
) -> None:
    """Three of the files are optional, so a misspelt name would silently drop a dataset."""
    for file in (file for file in expected if file not in names):
        language = file.partition(".")[0].lower()
        for name in names:
            if name in expected or name in mentioned or not name.lower().startswith(f"{language}."):
                continue
            stem = name.lower().removesuffix(".txt").removesuffix(".tsv").removesuffix(".csv")
            if get_close_matches(stem, [f.lower() for f in expected], 1, 0.88) == [file.lower()]:
                raise InputError(
                    f"{data / name} looks meant to be {file}, which is missing. Rename it, or "
                    "name it in a study file."
                )
