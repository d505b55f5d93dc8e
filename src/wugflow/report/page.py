"""The report: which tables and figures it has, for the study and for each language."""

from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from wugflow.evaluation.panels import ALL
from wugflow.evaluation.wording import listed
from wugflow.layout import figure_of
from wugflow.patterns.inventory import inventory
from wugflow.report import tables
from wugflow.report.figures import charts
from wugflow.report.figures.drawing import Figure
from wugflow.report.methods import descriptions, methods
from wugflow.report.references import cited
from wugflow.report.rendering import render
from wugflow.report.results import LanguageResults
from wugflow.report.study import Result, StudyResults
from wugflow.report.tables import INFORMED, sentence
from wugflow.report.wugs import MAX_WUGS, cards, texts
from wugflow.scoring.scores import by_item
from wugflow.settings.inputs import WUG_SETS
from wugflow.storage import read_parquet

MAX_PATTERNS = 3000
_WORST = 20


class Report:
    def __init__(self, study: StudyResults) -> None:
        self.study = study
        self.figures: dict[Path, Figure] = {}
        results = [self._result(result) for result in study.results]
        paragraphs = methods(study)
        self.html = render(
            "report.html",
            answers=study.answers(),
            caveats=study.caveats(),
            standings=self._standings() if study.standings.verdict else None,
            means=list(tables.standings(study))
            if study.leads_with_standings or len(study.standings.sets) > 1
            else [],
            results=results,
            models=descriptions(study),
            languages=[self._language(language) for language in study.languages],
            datasets=tables.datasets(study),
            methods=paragraphs,
            references=cited(" ".join(paragraphs)),
        )

    def _figure(self, names: tuple[str, ...], figure: Figure) -> dict[str, Any]:
        self.figures[path := figure_of(*names)] = figure
        # All the text in it is escaped already.
        return {"svg": Markup(figure.svg), "file": path.name, "title": figure.title}

    def _standings(self) -> dict[str, Any]:
        table, sets = self.study.standings.table, self.study.standings.sets
        names = {name: f"Mean of {len(own)}{name.removeprefix(ALL)}" for name, own in sets.items()}
        order = table.loc[table["experiment"] == ALL, "model"]
        rounded = table["r_within"].round(2)
        table = table.assign(
            experiment=table["experiment"].replace(names),
            best=rounded == rounded.groupby(table["experiment"]).transform("max"),
            mark=table["informed"].gt(0).map({True: INFORMED, False: ""}),
        )
        rank = table["model"].map({model: place for place, model in enumerate(order)})
        table = table.iloc[rank.argsort(kind="stable")]
        caption = ["Higher is better, and the best in each row is in bold."]
        if table["informed"].any():
            caption.append(f"{INFORMED} Designed with some or all of the row's responses in view.")
        if table["r_within"].isna().any():
            caption.append("A dash: the model has no such figure.")
        notes = self.study.notes
        caption += [f"{self.study.titles[n]}: {note}." for n, note in notes.items() if note][:3]
        title = "How well each model knows which words take which change: r within classes"
        return self._figure(("standings",), charts.standings(table, title, " ".join(caption)))

    def _result(self, result: Result) -> dict[str, Any]:
        study = self.study
        models = tables.figures_of(study, result)
        informed = models["model"].isin(result.informed)
        models = models.assign(model=models["model"].mask(informed, models["model"] + INFORMED))
        caption = f"{INFORMED} Designed with such responses in view. " * bool(informed.any())
        rankings = [
            self._figure(
                (*result.key, "ranking", *[finding.statistic] * bool(number)),
                charts.ranking(
                    models, finding.statistic, result.title, caption + sentence(result.note)
                ),
            )
            for number, finding in enumerate(result.verdict.findings)
            if finding.ranking
        ]
        more = [
            tables.differences(study, result),
            *tables.classes(study, result),
            tables.ranks(study, result),
            *tables.regressions(study, result),
            tables.additions(study, result),
            tables.tuning(study, result),
        ]
        return {
            "language": result.key[0],
            "key": result.key,
            "title": result.title,
            "verdict": result.verdict.text,
            "rankings": rankings,
            "fit": tables.fit(study, result),
            "more": [table for table in more if table.rows],
        }

    def _language(self, language: LanguageResults) -> dict[str, Any]:
        folder, title = language.folder, self.study.titles[language.name]
        table = read_parquet(folder.patterns)
        is_wug = table["dataset"].isin(list(WUG_SETS))
        wugs = by_item(table[is_wug])
        curves = [
            self._figure(
                (language.name, name, "training"),
                charts.training_curve(pd.read_table(path), f"{title}: training of {name}"),
            )
            for name in language.models
            if (path := folder.model(name) / "training.tsv").exists()
        ]
        own = (result for result in self.study.results if result.key[0] == language.name)
        informed = self.study.informed[language.name]
        return {
            "name": language.name,
            "title": title,
            "note": language.note,
            "informed": listed(informed) if informed else "",
            "about": language.inputs["about"],
            "by_frequency": language.inputs["default_classes"] == "frequency",
            "audit": language.audit,
            "accuracy": tables.accuracy(self.study, language.name),
            "items": {r.key: self._items(language, r, wugs.index[:MAX_WUGS]) for r in own},
            "curves": curves,
            "counts": language.patterns["counts"],
            "patterns": texts(inventory(table[~is_wug], MAX_PATTERNS)),
            "cards": cards(language, wugs),
            "wug_count": len(wugs),
        }

    def _items(self, language: LanguageResults, result: Result, ids: pd.Index) -> dict[str, Any]:
        """Each model's predictions of one measure: as a figure, and where they miss most."""
        items = result.rows(language.predictions).dropna(subset="residual")
        items = items.merge(result.rows(language.responses).drop(columns="language"))
        order = [*result.verdict.findings[0].ranking, *items["model"]]
        plots, worst = [], [items.iloc[:0]]
        for name in dict.fromkeys(order):
            own = items[items["model"] == name]
            title, kind = f"{result.title} against {name}", result.verdict.kind
            figure = charts.scatter(own, kind, title, sentence(result.note))
            plots.append(self._figure((*result.key, name), figure))
            worst.append(own.loc[own["residual"].abs().nlargest(_WORST).index])
        rows = pd.concat(worst)
        misses = rows[["model", "lemma", "form"]].assign(
            response=rows["value"],
            expected=rows["value"] - rows["residual"],
            prediction=rows["prediction"],
            wug=ids.get_indexer(rows["item"]),
        )
        return {"plots": plots, "worst": texts(misses)}
