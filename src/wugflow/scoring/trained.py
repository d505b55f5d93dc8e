"""One language of a results folder, opened for use on new words."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from wugflow.data.conventions import Conventions
from wugflow.data.known_forms import by_source
from wugflow.data.language import readings
from wugflow.data.tables import Table
from wugflow.digests import read_digest
from wugflow.errors import InputError, suggest
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.learning.model import Model
from wugflow.learning.store import load_model, read_spec
from wugflow.patterns.table import ENTRY
from wugflow.scoring.candidates import candidate_rows
from wugflow.scoring.scores import score_items
from wugflow.settings.inputs import HELDOUT, TRAIN
from wugflow.settings.models import MODELS
from wugflow.settings.study import as_list
from wugflow.storage import read_json, read_parquet

log = logging.getLogger(__name__)


class Trained:
    def __init__(self, results: Path, language: str | None) -> None:
        found = sorted(path.parent.name for path in results.glob("*/patterns.parquet"))
        if not found:
            raise InputError(f"{results} holds no results. Name the `results` folder of a run.")
        if language is None and len(found) == 1:
            language = found[0]
        if language not in found:
            raise InputError(f"Name a language of {results}. {suggest(language or '', found)}")
        self.folder = LanguageFolder(results, language)
        self.conventions = Conventions.from_json(read_json(self.folder.description)["conventions"])
        self.saved = read_parquet(self.folder.candidates)

    @cached_property
    def lexicon(self) -> pd.DataFrame:
        table = read_parquet(self.folder.patterns, ["dataset", *ENTRY])
        return table[table["dataset"].isin([TRAIN, HELDOUT])]

    def models(
        self, names: Sequence[str] | None, cells: Sequence[str] = ()
    ) -> dict[str, Model[Any]]:
        """The named models, or else all that are up to date and can score these cells."""
        names = as_list(names)
        stored = sorted(p.parent.name for p in self.folder.model("").glob(f"[!.]*/{DESCRIPTION}"))
        for name in names or ():
            if name not in stored:
                raise InputError(
                    f"{self.folder.root} has no model {name!r}. {suggest(name, stored)}"
                )
            if not self._is_current(name):
                raise InputError(
                    f"{self.folder.model(name)} learnt from data that has changed since. Run the "
                    "study again with this model in `models`."
                )
        models = {
            n: load_model(self.folder.model(n)) for n in names or filter(self._is_current, stored)
        }
        if not names:
            models = {n: model for n, model in models.items() if all(map(model.knows, cells))}
        if not models:
            raise InputError(f"{self.folder.root} has no up-to-date model for this. Run the study.")
        return models

    def _is_current(self, name: str) -> bool:
        learnt = read_json(self.folder.model(name) / DESCRIPTION)["inputs"]
        return all(read_digest(self.folder.digest(part)) == learnt[part] for part in learnt)

    def inflects(self, name: str) -> bool:
        return MODELS[read_spec(self.folder.model(name)).kind].inflects

    def entries(self, table: Table, tag: str | None = None) -> pd.DataFrame:
        """A table's wugs. `tag` is for a table without tags."""
        conventions = replace(self.conventions, tag=tag) if tag else self.conventions
        unseen: dict[str, str] = {}
        rows = conventions.wug_rows(table, unseen).reset_index(drop=True)
        if unseen:
            log.warning("Segments missing from the lexicon: %s", "; ".join(readings(unseen)))
        return by_source(rows, self.conventions)

    def candidates(self, queries: pd.DataFrame) -> pd.DataFrame:
        train = self.lexicon[self.lexicon["dataset"] == TRAIN].drop_duplicates(ENTRY)
        rows = candidate_rows(queries, train, self.saved)
        return rows.assign(form=rows["tap2"].map(self.conventions.transcription.written))


def score_columns(models: dict[str, Model[Any]], rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: score_items(model, rows)["score"] for name, model in models.items()})
