"""What a run left for one language."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from wugflow.columns import PROPERTY, prefixed
from wugflow.data.audit import Audit
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.settings.tuning import TUNED
from wugflow.storage import read_json, read_parquet


class LanguageResults:
    def __init__(self, folder: LanguageFolder) -> None:
        self.folder = folder
        self.name = folder.name
        self.description = read_json(folder.description)
        self.patterns = read_json(folder.patterns_record)
        self.evaluation = read_json(folder.evaluation_record)
        self.audit = Audit.from_json(self.evaluation["audit"])
        names = self.evaluation["models"]
        self.models = {name: read_json(folder.model(name) / DESCRIPTION) for name in names}
        self.scores = {name: read_json(folder.scores_record(name)) for name in names}
        self.tuned = {
            name + TUNED: read_json(folder.model(next(iter(grid))) / DESCRIPTION)
            for name, grid in self.evaluation["grids"].items()
        }
        """The record of the first point of each one's grid."""
        self.inputs = self.description["settings"]
        rated = all(measure["kind"] == "rating" for measure in self.description["measures"])
        notes = [f"simulated {'ratings' if rated else 'responses'}"] * self.inputs["simulated"]
        if unofficial := self.description["unofficial"]:
            notes.append(f"not the official {' and '.join(unofficial)}")
        self.note = "; ".join(notes)

    def informed(self, published: Mapping[str, list[str]]) -> list[str]:
        """The models that were made with these responses in view, under whatever name they run.

        `published` has those of each published file, by its hash.
        """
        measures = (m for m in self.inputs["responses"].values() if not m["frame"])
        hashes = (blob for measure in measures for _, blob in measure["file"])
        named = {*self.inputs["informed"], *(m for blob in hashes for m in published.get(blob, ()))}
        records = self.models | self.tuned
        names = [*records, *self.evaluation["systems"]]
        kinds = {name: record["model"]["kind"] for name, record in records.items()}
        return [name for name in names if {name.removesuffix(TUNED), kinds.get(name)} & named]

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Each measure's items, with the words as their files wrote them."""
        found = read_parquet(self.folder.evaluated("responses"))
        if found.empty:
            return found
        items = read_parquet(self.folder.items).set_index("id")
        # Evaluation takes the spellings of one lemma for one, so R must see one too.
        written = found["item"].map(items["lemma"]).groupby(found["lemma"]).transform("first")
        own = items[["form", "tag", *prefixed(PROPERTY, items)]]
        return found.assign(lemma=written).join(own, on="item")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row for each model and row of `responses`."""
        return read_parquet(self.folder.evaluated("items"))

    def record(self) -> dict[str, Any]:
        read = {k: v for k, v in self.description.items() if k != "audit"}
        stages = ("patterns", "models", "scores", "evaluation")
        return {"read": read} | {stage: getattr(self, stage) for stage in stages}
