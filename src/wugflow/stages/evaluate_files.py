"""Responses and anyone's score files -> one table of their comparison, with no run."""

from collections.abc import Collection

import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.without_lexicon import Scored
from wugflow.evaluation.comparison import compare
from wugflow.evaluation.summary import differences
from wugflow.evaluation.verdict import verdicts
from wugflow.patterns.classes import change_classes
from wugflow.settings.evaluation import EvaluationSettings
from wugflow.stages.comparing import audit_ends, given_scores, measurement

TABLES = ("evaluation", "classes", "differences", "regressions", "additions")
_LABELS = {"language": "", "dataset": "", "measure": ""}


def compare_files(
    scored: Scored,
    logarithms: Collection[str],
    settings: EvaluationSettings,
    audit: Audit,
    table: str,
) -> pd.DataFrame:
    scores = {
        name: given_scores(name, column.to_frame("score"), name in logarithms or None, audit)
        for name, column in scored.scores.items()
    }
    classes = change_classes(scored.items.set_index("id"))
    found = compare(measurement(scored.measured, classes, scores), scores, settings)
    audit_ends(found, "the ratings", audit)
    tables = {name: own.assign(**_LABELS) for name, own in found._asdict().items()}
    models, replicates = tables["models"], tables["replicates"]
    tables["evaluation"] = models.drop(columns=["seeds", "aic_seed_sd", "pearson_seed_sd"])
    tables["differences"] = differences(models, replicates)
    (verdict,) = verdicts(models, replicates, tables["additions"])
    result = tables[table].drop(columns=list(_LABELS))
    result.attrs = {"audit": audit.line(), "verdict": verdict.text}
    return result
