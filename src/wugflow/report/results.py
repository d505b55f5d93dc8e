"""What a run left for each language, and the study's tables made from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from wugflow.columns import PROPERTY, prefixed
from wugflow.evaluation.summary import EVALUATION_COLUMNS, PANEL, differences, totals, with_notes
from wugflow.evaluation.tables import table
from wugflow.evaluation.verdict import verdicts
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.storage import read_json, read_parquet


class LanguageResults:
    def __init__(self, folder: LanguageFolder) -> None:
        self.folder = folder
        self.name = folder.name
        self.description = read_json(folder.description)
        self.patterns = read_json(folder.patterns_record)
        self.evaluation = read_json(folder.evaluation_record)
        names = self.evaluation["models"]
        self.models = {name: read_json(folder.model(name) / DESCRIPTION) for name in names}
        self.scores = {name: read_json(folder.scores_record(name)) for name in names}
        self.inputs = self.description["settings"]
        notes = ["simulated ratings"] * self.inputs["simulated"]
        if unofficial := self.description["unofficial"]:
            notes.append(f"not the official {' and '.join(unofficial)}")
        self.note = "; ".join(notes)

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


@dataclass(frozen=True)
class Tables:
    """Each has a `note` with its languages' caveats."""

    evaluation: pd.DataFrame
    totals: pd.DataFrame
    classes: pd.DataFrame
    differences: pd.DataFrame
    datasets: pd.DataFrame
    accuracy: pd.DataFrame
    regressions: pd.DataFrame
    additions: pd.DataFrame

    @property
    def with_totals(self) -> pd.DataFrame:
        return pd.concat([self.evaluation, self.totals], ignore_index=True)


class StudyResults:
    def __init__(self, languages: list[LanguageResults]) -> None:
        self.languages = languages
        self.models, self.replicates = self._stacked("models"), self._stacked("replicates")
        self.regressions, self.additions = self._stacked("regressions"), self._stacked("additions")
        self.verdicts = verdicts(self.models, self.replicates, self.additions)
        self.notes = {language.name: language.note for language in languages}
        self.tables = self._tables()

    def _stacked(self, name: str) -> pd.DataFrame:
        """Every language's table, which has its columns even if there were no responses."""
        empty = pd.DataFrame(columns=PANEL[:-1], dtype="str").join(table(name, []))
        parts = [read_parquet(language.folder.evaluated(name)) for language in self.languages]
        return pd.concat([empty, *(part for part in parts if len(part))], ignore_index=True)

    def _tables(self) -> Tables:
        accuracy = pd.DataFrame(
            {"language": language.name, "model": model, **record["real_words"]}
            for language in self.languages
            for model, record in language.scores.items()
        ).astype({"accuracy": float, "accuracy_n": "Int64"})
        accuracy = accuracy.dropna()
        datasets = pd.DataFrame(
            {"language": language.name, **language.description["statistics"]}
            for language in self.languages
        )
        evaluation = self.models.merge(accuracy, how="left", on=["language", "model"])
        parts = {
            "evaluation": evaluation[EVALUATION_COLUMNS],
            "totals": totals(self.models, self.replicates),
            "classes": self._stacked("classes"),
            "differences": differences(self.models, self.replicates),
            "datasets": datasets,
            "accuracy": accuracy,
            "regressions": self.regressions,
            "additions": self.additions,
        }
        return Tables(**{name: with_notes(part, self.notes) for name, part in parts.items()})
