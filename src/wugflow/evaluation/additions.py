"""Does one model add to another? Likelihood-ratio tests of the leader and each other model."""

from collections.abc import Mapping
from typing import Any

from wugflow.evaluation.arrays import Vector
from wugflow.evaluation.intervals import LEVEL
from wugflow.evaluation.mixed.fit import FITTED
from wugflow.evaluation.regression import PREDICTION, Regression, Result

REDUNDANT = "determined by the other terms"
_SECOND = "second prediction"


def additions(
    regression: Regression,
    results: Mapping[str, Result],
    predictions: Mapping[str, Vector],
    leader: str,
) -> list[dict[str, Any]]:
    rows = []
    for other in results:
        if other == leader:
            continue
        both = regression.fit(predictions[other], results[leader], _SECOND)
        for model, given, name in ((leader, other, PREDICTION), (other, leader, _SECOND)):
            row: dict[str, Any] = {"model": model, "given": given, "leader": leader}
            row |= {"family": regression.design.family, "reversed": False, "adds": False}
            failures = [s for s in (both.fit.status, results[given].fit.status) if s != FITTED]
            if test := regression.test(results[given], both, name):
                slope = regression.mean_slope(both, name)
                row |= test | {"status": FITTED, "slope": slope, "reversed": slope < 0}
                row["adds"] = slope > 0 and test["p"] < LEVEL
            else:
                row["status"] = failures[0] if failures else REDUNDANT
            rows.append(row)
    return rows
