"""One language's evaluation -> its figures."""

import logging

from wugflow.report.figures.of_results import of_language
from wugflow.report.results import LanguageResults
from wugflow.report.study import StudyResults
from wugflow.stages.task import Task
from wugflow.storage import write_json

log = logging.getLogger(__name__)


def figures(task: Task) -> None:
    language, titles = LanguageResults(task.folder), {task.language: task.settings["title"]}
    found = of_language(StudyResults([language], titles, task.settings["published"]), language)
    for path, figure in found.items():
        figure.save(task.scratch / path)
    listed = {path.as_posix(): figure.title for path, figure in found.items()}
    write_json(task.record | {"figures": listed}, task.out.figures_record)
    log.info("Drew %d figures", len(found))
