"""A trained model and the wugs -> score files, and accuracy on real words."""

import logging
from typing import Any

import pandas as pd

from wugflow.data.conventions import ITEM, Conventions
from wugflow.data.known_forms import target_cells
from wugflow.digests import read_digest
from wugflow.export import task_format
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.learning.lexicon import tested_cells
from wugflow.learning.store import load_model, read_spec
from wugflow.provenance import fingerprint, record
from wugflow.scoring.candidates import accuracy, unseen_queries
from wugflow.scoring.scores import first_rows, score_items
from wugflow.settings.inputs import TRAIN, WUG_SETS
from wugflow.settings.models import MODELS
from wugflow.storage import read_json, read_parquet, write_json, write_parquet, write_text

log = logging.getLogger(__name__)


def score(folder: LanguageFolder, name: str, request: dict[str, Any]) -> None:
    model = load_model(folder.model(name))
    table = read_parquet(folder.patterns)
    rows = table[table["dataset"].isin(list(WUG_SETS))]
    items = first_rows(rows)
    scored = pd.concat(
        [items[["dataset", "row", *ITEM]], score_items(model, rows), model.explain(items)], axis=1
    )
    for dataset in WUG_SETS:
        own = scored.loc[scored["dataset"] == dataset, [*ITEM, "score"]]
        write_text(task_format(own), folder.submission(name, dataset))
    write_parquet(scored, folder.scores(name))
    log.info("Scored %s wugs", f"{len(scored):,}")

    share, tried = None, 0
    if MODELS[read_spec(folder.model(name)).kind].inflects:
        cells = filter(model.knows, _cells(request["accuracy"]["cells"], table, folder))
        queries = unseen_queries(table, request["accuracy"]["items"], list(cells))
        if tried := len(first_rows(queries)):
            share = accuracy(model, table, read_parquet(folder.candidates), queries)
            log.info("Right on %.1f%% of %d real words from dataset (b)", 100 * share, tried)
    inputs = {
        "model": fingerprint(read_json(folder.model(name) / DESCRIPTION)),
        "entries": read_digest(folder.digest("entries")),
    }
    real_words = {"accuracy": share, "accuracy_n": tried}
    write_json(record(request, inputs=inputs, real_words=real_words), folder.scores_record(name))


def _cells(wanted: str | list[str], table: pd.DataFrame, folder: LanguageFolder) -> list[str]:
    learnt = table.loc[table["dataset"] == TRAIN, "cell"].drop_duplicates()
    if isinstance(wanted, list):
        conventions = Conventions.from_json(read_json(folder.description)["conventions"])
        cells = [conventions.known_cell(tag, "accuracy.cells") for tag in wanted]
        return list(learnt[target_cells(learnt).isin(cells)])
    return list((wanted == "tested" and tested_cells(table)) or learnt)
