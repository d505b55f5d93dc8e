"""Every language's evaluation -> the summary tables, the figures and the report."""

import logging
from pathlib import Path
from typing import Any

from wugflow.data.audit import Audit
from wugflow.evaluation.summary import aic_tables, class_table
from wugflow.export import latex, tsv
from wugflow.layout import SUMMARY_TABLES, LanguageFolder
from wugflow.provenance import record
from wugflow.report.page import Report
from wugflow.report.results import LanguageResults, study_tables
from wugflow.storage import atomic, write_json, write_text

log = logging.getLogger(__name__)
_LATEX_EVALUATION = ["language", "dataset", "measure", "model", "n", "aic", "delta_aic"]
_LATEX_EVALUATION += ["delta_aic_low", "delta_aic_high", "pearson", "spearman", "note"]


def report(results: Path, request: dict[str, Any]) -> None:
    languages = [LanguageResults(LanguageFolder(results, name)) for name in request["languages"]]
    tables = study_tables(languages)
    named = {name: getattr(tables, name) for name in SUMMARY_TABLES}
    if request["class_table"]:
        named[request["class_table"]] = class_table(tables.classes)
    for name, table in named.items():
        write_text(tsv(table), results / f"{name}.tsv")
        shown = table[_LATEX_EVALUATION] if name == "evaluation" else table
        write_text(latex(shown), results / "latex" / f"{name}.tex")

    page = Report(languages, tables)
    with atomic(results / "figures") as figures:
        figures.mkdir()
        for name, svg in page.figures.items():
            (figures / name).write_text(svg, encoding="utf-8")
    write_text(page.html, results / "report.html")
    stages = {language.name: language.record() for language in languages}
    write_json(record(request, stages=stages, contents=list(page.figures)), results / "run.json")

    audits = [
        f"{language.name}: {Audit.from_json(language.evaluation['audit']).line()}"
        for language in languages
    ]
    notes = [
        f"Note on {language.name}: {language.note}." for language in languages if language.note
    ]
    fits = aic_tables(tables.with_totals) or "No responses were given, so no models were compared."
    write_text("\n".join([*audits, "", fits, *notes, ""]), results / "summary.txt")
    log.info("Wrote the report, %d tables and %d figures", len(named), len(page.figures))
