"""A language's files -> its tables, its conventions and its audit."""

import logging

from wugflow.atomic import write_text
from wugflow.data.files import blob_id, files_of
from wugflow.data.language import read_language
from wugflow.data.preparation import prepared
from wugflow.export import tsv
from wugflow.settings.inputs import Inputs
from wugflow.stages.task import Task
from wugflow.storage import write_json, write_parquet

log = logging.getLogger(__name__)


def read(task: Task) -> None:
    inputs, out = Inputs(**task.settings["settings"]), task.out
    unofficial = unofficial_files(inputs, task.settings["official"])
    ready = prepared(inputs)
    for source in ready.sources() if inputs.prepare else ():
        if source.frame is not None:
            write_text(tsv(source.frame), out.prepared(source.file.name))
    language = read_language(ready, unofficial)
    log.info("%s", language.audit.line())
    for table in ("lexemes", "forms", "items", "responses", "trials"):
        write_parquet(getattr(language, table), getattr(out, table))
    write_json(language.conventions.to_json(), out.conventions)
    facts = {
        "unofficial": unofficial,
        "statistics": language.statistics,
        "sizes": language.sizes,
        "measures": language.measures,
        "audit": language.audit,
    }
    write_json(task.record | facts, out.description)


def unofficial_files(inputs: Inputs, official: dict[str, str]) -> list[str]:
    """Those that have the name of a published study's file, but not its content."""
    files = [file for path in inputs.files() for file in files_of(path)] if official else []
    return list(
        dict.fromkeys(f.name for f in files if official.get(f.name, blob_id(f)) != blob_id(f))
    )
