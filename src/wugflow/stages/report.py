"""Every language's evaluation -> the summary tables, the figures and the report."""

import logging
from collections.abc import Iterable
from pathlib import Path

from wugflow.atomic import write_text
from wugflow.evaluation.summary import class_table
from wugflow.export import tsv
from wugflow.layout import REPORT, RUN_RECORD, SUMMARY, LanguageFolder, latex_of, tsv_of
from wugflow.report import tables
from wugflow.report.figures.of_results import of_totals
from wugflow.report.for_r import data_tables
from wugflow.report.latex import latex
from wugflow.report.page import Report
from wugflow.report.results import LanguageResults
from wugflow.report.study import StudyResults
from wugflow.report.summary import summary
from wugflow.stages.task import Task
from wugflow.storage import read_json, write_json

log = logging.getLogger(__name__)


def report(task: Task) -> None:
    out, titles = task.scratch, task.settings["titles"]
    languages = [LanguageResults(LanguageFolder(task.results, name)) for name in titles]
    study = StudyResults(languages, titles, task.settings["published"])
    for_programs, for_papers = study.tables | data_tables(languages), _printed(study)
    if name := task.settings["class_table"]:
        for_programs[name] = class_table(study.tables["classes"])
        for_papers[name] = tables.measures_by_class(study)
    for name, table in for_programs.items():
        write_text(tsv(table), out / tsv_of(name))
    for name, printed in for_papers.items():
        write_text(latex(printed), out / latex_of(name))

    figures = {}
    for path, figure in of_totals(study).items():
        figure.save(out / path)
        figures[path] = figure.title, figure.svg
    for language in languages:
        for file, title in read_json(language.folder.figures_record)["figures"].items():
            figures[Path(file)] = title, (task.results / file).read_text("utf-8")
    write_text(Report(study, figures).html, out / REPORT)
    stages = {language.name: language.record() for language in languages}
    write_json(task.record | {"stages": stages}, out / RUN_RECORD)
    write_text(summary(study), out / SUMMARY)
    log.info("Wrote the report and %d tables", len(for_programs))


def _printed(study: StudyResults) -> dict[str, Iterable[tables.Printed]]:
    results = study.results
    return {
        "evaluation": [tables.fit(study, result) for result in results],
        "differences": [tables.differences(study, result) for result in results],
        "additions": [tables.additions(study, result) for result in results],
        "tuning": [tables.tuning(study, result) for result in results],
        "classes": [own for result in results for own in tables.classes(study, result)],
        "regressions": [own for result in results for own in tables.regressions(study, result)],
        "accuracy": [tables.accuracy(study, language.name) for language in study.languages],
        "datasets": [tables.datasets(study)],
        "standings": [*tables.experiments(study), *tables.standings(study)],
    }
