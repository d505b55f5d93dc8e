"""The report: which tables and figures it has, for the study and for each language."""

from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from wugflow.columns import PROPERTY, prefixed
from wugflow.evaluation.summary import ALL, PANEL, class_table, with_all
from wugflow.evaluation.tables import EARNED
from wugflow.layout import figure_of
from wugflow.patterns.inventory import inventory, written
from wugflow.report.charts import ranking, scatter, training_curve
from wugflow.report.methods import methods
from wugflow.report.rendering import render
from wugflow.report.results import LanguageResults, StudyResults
from wugflow.scoring.scores import by_item
from wugflow.settings.inputs import WUG_SETS
from wugflow.storage import read_parquet

MAX_PATTERNS = 3000
MAX_WUGS = 20_000
_WORST = 5


class Report:
    def __init__(self, study: StudyResults) -> None:
        languages, self.tables = study.languages, study.tables
        self.verdicts = {(v.language, v.dataset, v.measure, v.kind): v for v in study.verdicts}
        tables = self.tables
        self.figures: dict[Path, str] = {}
        everything = tables.with_totals
        panels = [self._panel(key, models) for key, models in everything.groupby(PANEL, sort=False)]
        panels.sort(key=lambda panel: panel["language"] != ALL)
        self.html = render(
            "report.html",
            panels=panels,
            datasets=tables.datasets,
            languages=[self._language(language) for language in languages],
            methods=methods(study),
        )

    def _figure(self, names: tuple[str, ...], svg: Markup) -> Markup:
        self.figures[figure_of(*names)] = str(svg)
        return svg

    def _panel(self, key: tuple[str, str, str, str], models: pd.DataFrame) -> dict[str, Any]:
        def own(table: pd.DataFrame) -> pd.DataFrame:
            return table[(table[PANEL[:-1]] == list(key[:-1])).all(axis=1)]

        verdict = self.verdicts[key]
        statistic = verdict.findings[0].statistic
        models = models.sort_values(statistic, ascending=statistic == EARNED, kind="stable")
        caveat = with_all(self.tables.datasets.set_index("language")["note"].to_dict())[key[0]]
        pairs, classes = own(self.tables.differences), own(self.tables.classes)
        return dict(zip(PANEL, key, strict=True)) | {
            "chart": self._figure((*key[:-1], "ranking"), ranking(models, statistic, caveat)),
            "verdict": verdict.text,
            "ceiling": models["ceiling"].max(),
            "models": models.assign(note=models["note"].str.removesuffix(caveat).str.strip("; ")),
            "pairs": pairs,
            "classes": class_table(classes) if len(classes) else None,
        }

    def _language(self, language: LanguageResults) -> dict[str, Any]:
        folder = language.folder
        table = read_parquet(folder.patterns)
        is_wug = table["dataset"].isin(list(WUG_SETS))
        wugs = by_item(table[is_wug])
        items = language.predictions
        measures = []
        if len(items):
            items = items.merge(language.responses, on=["dataset", "measure", "response_id"])
            measures = [
                self._measure(language, key, found)
                for key, found in items.groupby(["dataset", "measure"], sort=False)
            ]
        curves = [
            self._figure(
                (language.name, name, "training"), training_curve(pd.read_table(path), name)
            )
            for name in language.models
            if (path := folder.model(name) / "training.tsv").exists()
        ]
        accuracy = self.tables.accuracy
        return {
            "name": language.name,
            "note": language.note,
            "audit": language.evaluation["audit"],
            "accuracy": accuracy[accuracy["language"] == language.name],
            "measures": measures,
            "curves": curves,
            "counts": language.patterns["counts"],
            "patterns": _searchable(inventory(table[~is_wug], MAX_PATTERNS)),
            "wugs": _searchable(_wug_table(language, wugs, items).head(MAX_WUGS)),
            "wug_count": len(wugs),
        }

    def _measure(
        self, language: LanguageResults, key: tuple[str, str], items: pd.DataFrame
    ) -> dict[str, Any]:
        dataset, measure = key
        models = items.groupby("model", sort=False)
        plots = [
            self._figure((language.name, *key, name), scatter(own, name, measure, language.note))
            for name, own in models
        ]
        worst = pd.concat(
            own.loc[own["residual"].abs().nlargest(_WORST).index] for _, own in models
        )
        worst = worst.assign(expected=worst["value"] - worst["residual"]).rename(
            columns={"value": measure}
        )
        columns = ["model", "lemma", "form", measure, "expected", "score"]
        return {
            "dataset": dataset,
            "measure": measure,
            "plots": plots,
            "worst": _searchable(worst[columns]),
        }


def _wug_table(language: LanguageResults, wugs: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """Why each wug got its scores."""
    properties = wugs[prefixed(PROPERTY, wugs)].rename(columns=lambda c: c.removeprefix(PROPERTY))
    parts = [wugs[["lemma", "form"]], properties]
    if len(items):
        parts.append(items.pivot_table("value", "item", "measure").reindex(wugs.index))
    folder = language.folder
    scores = {name: read_parquet(folder.scores(name)).set_index("id") for name in language.models}
    parts += [found["score"].rename(name) for name, found in scores.items()]
    parts += [written(wugs, "bap").rename("BAP"), written(wugs, "fap").rename("FAP")]
    for name, found in scores.items():
        reasons = found.loc[:, "score":].filter(regex="^(?!score$|seed_)")
        parts.append(reasons.add_prefix(f"{name} "))
    return pd.concat([*parts, wugs[["tag", "dataset"]]], axis=1)


def _searchable(table: pd.DataFrame) -> dict[str, Any]:
    """Rows as data, which the page draws a few at a time so that long tables open at once."""
    columns = [
        ["" if value != value else f"{value:.4g}" for value in column.tolist()]
        if column.dtype == float
        else column.astype("str").fillna("").tolist()
        for _, column in table.items()
    ]
    return {"columns": list(table.columns), "rows": list(zip(*columns, strict=True))}
