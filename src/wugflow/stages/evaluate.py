"""One language's scores and responses -> its comparison of models, and its audit."""

import logging
from dataclasses import replace
from itertools import chain

import pandas as pd

from wugflow.columns import COVARIATE, prefixed
from wugflow.data.audit import Audit
from wugflow.data.responses.measures import Measured
from wugflow.data.systems import system_scores
from wugflow.evaluation.comparison import compare
from wugflow.evaluation.intervals import MIN_LEMMAS
from wugflow.evaluation.measurement import Measurement, Scores
from wugflow.evaluation.tables import table
from wugflow.evaluation.tuning import tune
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
from wugflow.settings.tuning import TUNED, base_of, stated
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
        whole, own, tuning = _tuned(task, whole, own, settings, audit)
        found = compare(whole, own, settings)
        audit_ends(found, facts["measure"], audit)
        data = {
            "responses": whole.responses.reset_index(),
            "trials": whole.trials,
            "tuning": tuning,
        }
        for name, rows in (found._asdict() | data).items():
            # What is a number in one measure may be a factor in the next.
            rows = rows.astype(dict.fromkeys(prefixed(COVARIATE, rows), "str"))
            stacks[name].append(rows.assign(language=folder.name, **labels))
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
        for name in chain(task.settings["models"], *task.settings["grids"].values())
    }
    for name, sources in task.settings["systems"].items():
        files = {dataset: Source(**source) for dataset, source in sources.items()}
        given = system_scores(name, files, items, stored.conventions, audit)
        scores[name] = given_scores(name, given, task.settings["logarithms"][name], audit)
    return scores


def _tuned(
    task: Task,
    whole: Measurement,
    scores: dict[str, Scores],
    settings: EvaluationSettings,
    audit: Audit,
) -> tuple[Measurement, dict[str, Scores], pd.DataFrame]:
    """The responses with their folds, each tuned model in place of its points, and its choices."""
    shown = {name: own for name, own in scores.items() if name == base_of(name)}
    choices = [table("tuning", [])]
    for name, grid in task.settings["grids"].items():
        if whole.responses["lemma"].nunique() < MIN_LEMMAS:
            audit.flag("models not tuned", [name], f"that needs {MIN_LEMMAS} lemmas")
            continue
        tuned = tune(whole, {p: scores[p] for p in grid}, settings, task.settings["seed"])
        shown[name + TUNED] = tuned.scores
        chosen = [stated(grid[p]) for p in tuned.choices["point"]]
        choices.append(table("tuning", tuned.choices.assign(model=name + TUNED, settings=chosen)))
        whole = replace(whole, responses=whole.responses.assign(fold=tuned.folds))
    return whole, shown, pd.concat(choices)


def _classes(items: pd.DataFrame, patterns: pd.DataFrame, by: str) -> pd.Series:
    if by == "frequency":
        wugs = by_item(patterns[patterns["dataset"].isin(list(WUG_SETS))])
        return frequency_classes(wugs, entries_of(patterns, View()).train)
    sets = [change_classes(own.set_index("id")) for _, own in items.groupby("dataset")]
    return pd.concat([pd.Series(dtype="str"), *sets])
