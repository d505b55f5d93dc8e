"""What a run left for each language, and the study's tables made from it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from wugflow.evaluation.comparison import COLUMNS, STATISTICS
from wugflow.evaluation.summary import PANEL, differences, totals, with_notes
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.storage import read_json, read_parquet

_EVALUATION = ["language", "dataset", *COLUMNS[:-1], "accuracy", "accuracy_n", "note"]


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

    def record(self) -> dict[str, Any]:
        read = {k: v for k, v in self.description.items() if k != "audit"}
        stages = ("patterns", "models", "scores", "evaluation")
        return {"read": read} | {stage: getattr(self, stage) for stage in stages}


@dataclass(frozen=True)
class Tables:
    evaluation: pd.DataFrame
    totals: pd.DataFrame
    classes: pd.DataFrame
    differences: pd.DataFrame
    datasets: pd.DataFrame
    accuracy: pd.DataFrame

    @property
    def with_totals(self) -> pd.DataFrame:
        return pd.concat([self.evaluation, self.totals], ignore_index=True)


def study_tables(languages: list[LanguageResults]) -> Tables:
    def stacked(table: str, columns: list[str]) -> pd.DataFrame:
        parts = [read_parquet(language.folder.evaluated(table)) for language in languages]
        stack = pd.concat(parts, ignore_index=True).reindex(columns=columns)
        return stack.astype(dict.fromkeys([*PANEL, "model"], "str"))

    notes = {language.name: language.note for language in languages}
    accuracy = pd.DataFrame(
        {"language": language.name, "model": model, **record["real_words"]}
        for language in languages
        for model, record in language.scores.items()
    ).astype({"accuracy": float, "accuracy_n": "Int64"})
    accuracy = accuracy.dropna()
    models = stacked("models", ["language", "dataset", *COLUMNS])
    resamples = stacked("resamples", [*PANEL, "model", "resample", *STATISTICS])
    summed, summed_resamples = totals(models, resamples)
    pairs = differences(pd.concat([models, summed]), pd.concat([resamples, summed_resamples]))
    datasets = pd.DataFrame(
        {"language": language.name, **language.description["statistics"]} for language in languages
    )
    classes = stacked("classes", [*PANEL, "model", "class", "n", "pearson", "spearman"])
    evaluation = models.merge(accuracy, how="left", on=["language", "model"])[_EVALUATION]
    parts = (evaluation, summed, classes, pairs, datasets, accuracy)
    return Tables(*(with_notes(table, notes) for table in parts))
