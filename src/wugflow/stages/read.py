"""A language's files -> its entries, responses and audit."""

import logging
from typing import Any

from wugflow.data.language import read_language
from wugflow.digests import write_digest
from wugflow.layout import LanguageFolder
from wugflow.provenance import record
from wugflow.settings.inputs import Inputs
from wugflow.storage import write_json, write_parquet

log = logging.getLogger(__name__)


def read(folder: LanguageFolder, request: dict[str, Any], inputs: Inputs | None = None) -> None:
    """`inputs` is for Python callers, whose DataFrames a request cannot hold."""
    language = read_language(inputs or Inputs(**request["inputs"]), request["unofficial"])
    log.info("%s", language.audit.line())
    notes = ["simulated ratings"] if request["inputs"]["simulated"] else []
    if request["unofficial"]:
        notes.append(f"not the official {' and '.join(request['unofficial'])}")
    write_parquet(language.rows, folder.entries)
    write_parquet(language.responses, folder.responses)
    write_parquet(language.individual, folder.individual)
    description = record(
        request,
        note="; ".join(notes),
        statistics=language.statistics,
        audit=language.audit,
        conventions=language.conventions.to_json(),
    )
    write_json(description, folder.description)
    write_digest(language.rows, folder.digest("entries"))
    write_digest(language.conventions.transcription.features, folder.digest("features"))
