"""A trained model and the wugs -> score files, and accuracy on real words."""

import logging
from typing import Any

from wugflow.atomic import write_text
from wugflow.columns import ITEM
from wugflow.export import task_format
from wugflow.learning.lexicon import entries_of, tested_cells
from wugflow.learning.model import Model
from wugflow.learning.store import load_model
from wugflow.scoring.candidates import accuracy, unseen_queries
from wugflow.scoring.scores import by_item, reasons, score_items
from wugflow.scoring.stored import Stored
from wugflow.settings.inputs import HELDOUT, WUG_SETS
from wugflow.settings.models import View
from wugflow.stages.task import Task
from wugflow.storage import write_json, write_parquet

log = logging.getLogger(__name__)


def score(task: Task) -> None:
    name, stored = task.model, Stored(task.folder)
    model = load_model(task.folder.model(name), own=task.model_class)
    rows = stored.table[stored.table["dataset"].isin(list(WUG_SETS))]
    scored = by_item(rows)[["dataset", "row", *ITEM]].join(score_items(model, rows))
    scored = scored.join(reasons(model, rows))
    for dataset in WUG_SETS:
        own = scored.loc[scored["dataset"] == dataset, [*ITEM, "score"]]
        write_text(task_format(own), task.out.submission(name, dataset))
    write_parquet(scored.reset_index(), task.out.scores(name))
    log.info("Scored %s wugs", f"{len(scored):,}")

    real_words = {"accuracy": None, "accuracy_n": 0}
    if model.inflects:
        if task.settings["without_holdout"]:
            model = load_model(task.folder.holdout_model(name), own=type(model))
        real_words |= _on_real_words(model, stored, **task.settings["accuracy"])
    write_json(
        task.record | {"real_words": real_words, "logarithms": model.logarithms},
        task.out.scores_record(name),
    )


def _on_real_words(
    model: Model[Any], stored: Stored, items: int, cells: str | list[str]
) -> dict[str, Any]:
    conventions, table = stored.conventions, stored.table
    if isinstance(cells, list):
        wanted = [conventions.known_cell(tag, "accuracy.cells") for tag in cells]
    else:
        wanted = list((cells == "tested" and tested_cells(table)) or conventions.cells)
    queries = unseen_queries(table, items, list(filter(model.knows, wanted)))
    if queries.empty:
        return {}
    train = entries_of(table[table["dataset"] != HELDOUT], View()).train
    share, tried = accuracy(model, train, stored.candidates, queries), queries["id"].nunique()
    log.info("Right on %.1f%% of %d real words from dataset (b)", 100 * share, tried)
    return {"accuracy": share, "accuracy_n": tried}
