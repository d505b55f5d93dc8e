"""The tables of one language's results, in today's format whichever they were written in."""

from functools import cached_property

import pandas as pd

from wugflow.data.conventions import Conventions
from wugflow.data.files import blob_id
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.learning.lexicon import digests, entries_of
from wugflow.learning.migration import with_sources
from wugflow.learning.store import read_spec
from wugflow.settings.inputs import TRAIN
from wugflow.storage import format_of, read_json, read_parquet


class Stored:
    def __init__(self, folder: LanguageFolder) -> None:
        self.folder = folder

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions.from_json(read_json(self.folder.conventions))

    @cached_property
    def table(self) -> pd.DataFrame:
        return read_parquet(self.folder.patterns)

    @cached_property
    def candidates(self) -> pd.DataFrame:
        return read_parquet(self.folder.candidates)

    @property
    def sources(self) -> dict[str, str]:
        """Each tag of `predict_from`, by the name that format 1 gave it inside a cell."""
        conventions = self.conventions
        return {conventions.cell(tag).replace(";", "."): tag for tag in conventions.predict_from}

    def is_current(self, model: str) -> bool:
        """Whether the model learnt from the lexicon as it is now."""
        description = self.folder.model(model) / DESCRIPTION
        learnt = read_json(description)["inputs"]
        if format_of(description) == 1:
            # Their digests were made otherwise, and such a model keeps its own features.
            learnt = {part: learnt[part] for part in learnt.keys() - {"features", "heldout"}}
        return bool(learnt.items() <= self._digests(model).items())

    def _digests(self, model: str) -> dict[str, str]:
        view = read_spec(self.folder.model(model)).view
        record = read_json(self.folder.digests) if self.folder.digests.exists() else {"inputs": {}}
        # A run may have stopped between the tables and their digests.
        tables = {blob_id(self.folder.patterns), blob_id(self.folder.conventions)}
        if set(record["inputs"].values()) == tables and view.key in record["digests"]:
            return dict(record["digests"][view.key])
        if not set(view.properties) <= set(self.conventions.properties):
            return {}
        return digests(entries_of(self.table, view), self.conventions.transcription.features)


class StoredInFormat1(Stored):
    @cached_property
    def conventions(self) -> Conventions:
        return Conventions.from_json(read_json(self.folder.description)["conventions"])

    @cached_property
    def table(self) -> pd.DataFrame:
        table = with_sources(read_parquet(self.folder.patterns), self.sources)
        nothing = float("nan")
        return table.assign(learnt=table["dataset"] == TRAIN, count=nothing, share=nothing)

    @cached_property
    def candidates(self) -> pd.DataFrame:
        return with_sources(read_parquet(self.folder.candidates), self.sources)

    def _digests(self, model: str) -> dict[str, str]:
        return {f.stem: f.read_text("utf-8").strip() for f in self.folder.data.glob("*.sha256")}


def open_language(folder: LanguageFolder) -> Stored:
    return (StoredInFormat1 if format_of(folder.description) == 1 else Stored)(folder)
