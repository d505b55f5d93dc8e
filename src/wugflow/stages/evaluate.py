"""One language's scores and responses -> its comparison of models, and its audit."""

import logging

import pandas as pd

from wugflow.columns import COVARIATE, prefixed
from wugflow.data.audit import Audit
from wugflow.data.responses.measures import Measured
from wugflow.data.systems import system_scores
from wugflow.evaluation.comparison import compare
from wugflow.evaluation.measurement import Scores
from wugflow.export import write_table
from wugflow.layout import EVALUATED
from wugflow.learning.lexicon import entries_of
from wugflow.patterns.audit import flag_fallbacks
from wugflow.patterns.classes import change_classes, frequency_classes
from wugflow.scoring.scores import by_item
from wugflow.scoring.stored import Stored
from wugflow.settings.evaluation import EvaluationSettings
from wugflow.settings.inputs import WUG_SETS, Source
from wugflow.settings.models import View
from wugflow.stages.comparing import audit_ends, given_scores, measurement
from wugflow.stages.task import Task
from wugflow.storage import read_json, read_parquet, write_json, write_parquet

log = logging.getLogger(__name__)


def evaluate(task: Task) -> None:
    folder, stored = task.folder, Stored(task.folder)
    description, items = read_json(folder.description), read_parquet(folder.items)
    audit = Audit.from_json(description["audit"])
    flag_fallbacks(stored.table, audit)
    scores = _scores(task, items, stored, audit)
    classes = _classes(items, stored.table, description["settings"]["default_classes"])
    settings = EvaluationSettings(**task.settings["settings"], class_table=None)

    stacks: dict[str, list[pd.DataFrame]] = {name: [] for name in EVALUATED}
    tables = read_parquet(folder.responses), read_parquet(folder.trials)
    for facts in description["measures"]:
        labels = {"dataset": facts["dataset"], "measure": facts["measure"]}
        responses, trials = (t[(t[list(labels)] == labels).all(axis=1)] for t in tables)
        own = {m: s for m, s in scores.items() if responses["item"].isin(s.table.index).all()}
        whole = measurement(Measured(facts, responses, trials), classes, scores)
        found = compare(whole, own, settings)
        audit_ends(found, facts["measure"], audit)
        data = {"responses": whole.responses.reset_index(), "trials": whole.trials}
        for name, table in (found._asdict() | data).items():
            # What is a number in one measure may be a factor in the next.
            table = table.astype(dict.fromkeys(prefixed(COVARIATE, table), "str"))
            stacks[name].append(table.assign(language=folder.name, **labels))
        log.info("Compared %d models on %s in %s", len(own), facts["measure"], facts["dataset"])
    for name, parts in stacks.items():
        write_parquet(pd.concat(parts) if parts else pd.DataFrame(), task.out.evaluated(name))
    write_table(audit.table(), task.out.audit)
    write_json(task.record | {"audit": audit}, task.out.evaluation_record)


def _scores(task: Task, items: pd.DataFrame, stored: Stored, audit: Audit) -> dict[str, Scores]:
    scores = {
        name: Scores(
            read_parquet(task.folder.scores(name)).set_index("id"),
            read_json(task.folder.scores_record(name))["logarithms"],
        )
        for name in task.settings["models"]
    }
    for name, sources in task.settings["systems"].items():
        files = {dataset: Source(**source) for dataset, source in sources.items()}
        table = system_scores(name, files, items, stored.conventions, audit)
        scores[name] = given_scores(name, table, task.settings["logarithms"][name], audit)
    return scores


def _classes(items: pd.DataFrame, table: pd.DataFrame, by: str) -> pd.Series:
    if by == "frequency":
        wugs = by_item(table[table["dataset"].isin(list(WUG_SETS))])
        return frequency_classes(wugs, entries_of(table, View()).train)
    sets = [change_classes(own.set_index("id")) for _, own in items.groupby("dataset")]
    return pd.concat([pd.Series(dtype="str"), *sets])
