"""Every language's evaluation -> the summary tables, the figures and the report."""

import logging

from wugflow.atomic import write_text
from wugflow.data.audit import Audit
from wugflow.evaluation.summary import class_table
from wugflow.evaluation.terminal import text_tables
from wugflow.export import latex, tsv
from wugflow.layout import REPORT, RUN_RECORD, SUMMARY, LanguageFolder, latex_of, tsv_of
from wugflow.report.for_r import data_tables
from wugflow.report.page import Report
from wugflow.report.results import LanguageResults, StudyResults
from wugflow.settings.study import SUMMARY_TABLES
from wugflow.stages.task import Task
from wugflow.storage import write_json

log = logging.getLogger(__name__)
_LATEX_EVALUATION = ["language", "dataset", "measure", "model", "n", "aic", "delta_aic"]
_LATEX_EVALUATION += ["delta_aic_low", "delta_aic_high", "pearson", "spearman", "note"]


def report(task: Task) -> None:
    out = task.scratch
    names = task.settings["languages"]
    languages = [LanguageResults(LanguageFolder(task.results, name)) for name in names]
    study = StudyResults(languages)
    tables = study.tables
    named = {name: getattr(tables, name) for name in SUMMARY_TABLES}
    if task.settings["class_table"]:
        named[task.settings["class_table"]] = class_table(tables.classes)
    for name, table in named.items():
        write_text(tsv(table), out / tsv_of(name))
        shown = table[_LATEX_EVALUATION] if name == "evaluation" else table
        write_text(latex(shown), out / latex_of(name))
    for name, table in data_tables(languages).items():
        write_text(tsv(table), out / tsv_of(name))

    page = Report(study)
    for path, svg in page.figures.items():
        write_text(svg, out / path)
    write_text(page.html, out / REPORT)
    stages = {language.name: language.record() for language in languages}
    write_json(task.record | {"stages": stages}, out / RUN_RECORD)

    audits = [
        f"{language.name}: {Audit.from_json(language.evaluation['audit']).line()}"
        for language in languages
    ]
    notes = [
        f"Note on {language.name}: {language.note}." for language in languages if language.note
    ]
    fits = text_tables(study.models, study.replicates)
    fits = fits or "No responses were given, so no models were compared."
    said = [f"{v.language}, {v.measure}: {v.text}" for v in study.verdicts]
    write_text("\n".join([*audits, "", fits, "", *said, *notes, ""]), out / SUMMARY)
    log.info("Wrote the report, %d tables and %d figures", len(named), len(page.figures))
