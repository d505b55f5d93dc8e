"""One language's scores and responses -> its comparison of models, and its audit."""

import logging
from typing import Any

import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.conventions import Conventions
from wugflow.data.files import blob_id
from wugflow.data.systems import system_scores
from wugflow.evaluation.comparison import Comparison, compare, frequency_classes
from wugflow.export import write_table
from wugflow.layout import LanguageFolder
from wugflow.patterns.audit import flag_fallbacks
from wugflow.patterns.table import ENTRY
from wugflow.provenance import record
from wugflow.scoring.scores import first_rows
from wugflow.settings.inputs import TRAIN, WUG_SETS, Source
from wugflow.storage import read_json, read_parquet, write_json, write_parquet

log = logging.getLogger(__name__)
_MEASURE = ["dataset", "measure"]


def evaluate(folder: LanguageFolder, request: dict[str, Any]) -> None:
    description = read_json(folder.description)
    table = read_parquet(folder.patterns)
    wugs = first_rows(table[table["dataset"].isin(list(WUG_SETS))])
    wugs["automatic"] = frequency_classes(
        wugs, table[table["dataset"] == TRAIN].drop_duplicates(ENTRY)
    )
    responses = read_parquet(folder.responses).merge(wugs[["dataset", "row", "automatic"]])
    responses["class"] = responses["class"].where(responses["class"] != "", responses["automatic"])
    individual = read_parquet(folder.individual)

    scores = {name: read_parquet(folder.scores(name)) for name in request["models"]}
    conventions = Conventions.from_json(description["conventions"])
    for name, sources in request["systems"].items():
        files = {dataset: Source(**source) for dataset, source in sources.items()}
        scores[name] = system_scores(name, files, wugs, conventions)
    results: list[list[pd.DataFrame]] = []
    for (dataset, measure), found in responses.groupby(_MEASURE, sort=False):
        own = {name: s[s["dataset"] == dataset].set_index("row") for name, s in scores.items()}
        people = individual[(individual["dataset"] == dataset) & (individual["measure"] == measure)]
        comparison = compare(
            found, people, {n: s for n, s in own.items() if len(s)}, request["resamples"]
        )
        labels = {"language": folder.name, "dataset": dataset, "measure": measure}
        results.append([part.assign(**labels) for part in comparison])
        log.info("Compared %d models on %s in %s", len(comparison.models), measure, dataset)
    for name, *parts in zip(Comparison._fields, *results, strict=True):
        write_parquet(pd.concat(parts) if parts else pd.DataFrame(), folder.evaluated(name))

    audit = Audit.from_json(description["audit"])
    flag_fallbacks(table, audit)
    write_table(audit.table(), folder.audit)
    read = [folder.responses, folder.individual, *map(folder.scores, request["models"])]
    inputs = {path.name: blob_id(path) for path in read}
    write_json(record(request, inputs=inputs, audit=audit), folder.evaluation_record)
