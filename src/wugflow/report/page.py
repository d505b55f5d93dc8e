"""The report: which tables and figures it has, for the study and for each language."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from wugflow.evaluation.wording import listed
from wugflow.layout import figure_of
from wugflow.patterns.inventory import inventory
from wugflow.report import tables
from wugflow.report.methods import descriptions, methods
from wugflow.report.references import cited
from wugflow.report.rendering import render
from wugflow.report.results import LanguageResults
from wugflow.report.study import Result, StudyResults
from wugflow.report.wugs import MAX_WUGS, cards, texts
from wugflow.scoring.scores import by_item
from wugflow.settings.inputs import WUG_SETS
from wugflow.storage import read_parquet

MAX_PATTERNS = 3000
_WORST = 20


class Report:
    def __init__(self, study: StudyResults, figures: dict[Path, tuple[str, str]]) -> None:
        """`figures` has the title and the SVG of each."""
        self.study, self.figures = study, figures
        results = [self._result(result) for result in study.results]
        paragraphs = methods(study)
        self.html = render(
            "report.html",
            answers=study.answers(),
            caveats=study.caveats(),
            standings=self._figures([figure_of("standings")]),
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

    def _figures(self, paths: Iterable[Path]) -> list[dict[str, str]]:
        found = ((path.name, *self.figures[path]) for path in paths if path in self.figures)
        # All the text in a figure is escaped already.
        return [{"file": file, "title": title, "svg": Markup(svg)} for file, title, svg in found]

    def _result(self, result: Result) -> dict[str, Any]:
        study = self.study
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
            "rankings": self._figures(result.rankings()),
            "fit": tables.fit(study, result),
            "more": [table for table in more if table.rows],
        }

    def _language(self, language: LanguageResults) -> dict[str, Any]:
        folder, title = language.folder, self.study.titles[language.name]
        table = read_parquet(folder.patterns)
        is_wug = table["dataset"].isin(list(WUG_SETS))
        wugs = by_item(table[is_wug])
        curves = self._figures(
            figure_of(language.name, name, "training") for name in language.models
        )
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
        items = result.items(language)
        order = list(dict.fromkeys([*result.verdict.findings[0].ranking, *items["model"]]))
        plots = self._figures(figure_of(*result.key, name) for name in order)
        by_size = items.iloc[(-items["residual"].abs()).argsort(kind="stable")]
        worst = [
            items.iloc[:0],
            *(by_size[by_size["model"] == name].head(_WORST) for name in order),
        ]
        rows = pd.concat(worst)
        misses = rows[["model", "lemma", "form"]].assign(
            response=rows["value"],
            expected=rows["value"] - rows["residual"],
            prediction=rows["prediction"],
            wug=ids.get_indexer(rows["item"]),
        )
        return {"plots": plots, "worst": texts(misses)}
