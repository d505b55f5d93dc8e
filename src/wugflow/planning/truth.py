"""The mixed model from which responses are simulated."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from wugflow.evaluation.arrays import Vector, codes, means
from wugflow.evaluation.residuals import Residuals

Kind = Literal["rating", "choice", "production"]
PREDICTIONS = ["first", "second"]
"""The columns of the two models' predictions, whatever the models are called."""


@dataclass(frozen=True)
class Truth:
    """A form's appeal is its class's intercept, plus each prediction times its slope, plus the
    random intercepts. A rating follows the appeal, and an answer picks by the rivals' softmax."""

    kind: Kind
    slopes: Vector
    variances: dict[str, float]
    """As `regressions.tsv` names them, without `_variance`."""
    intercepts: dict[str, float] = field(default_factory=dict)
    intercept: float = 0.0
    """Of any other class."""
    scale: tuple[float, float] | None = None
    steps: Vector | None = None
    thresholds: Vector | None = None
    """Between the `steps` of an ordinal rating. Without them a rating is linear."""
    aggregate: Literal["mean", "median"] = "mean"
    by_participant: bool = True
    """If not, only the items' means are simulated, and their noise is the `residual`."""
    unlisted: float = 0.0
    """The share of answers that match no listed form."""

    def appeal(self, items: pd.DataFrame) -> Vector:
        intercepts = items["class"].map(self.intercepts).astype(float).fillna(self.intercept)
        return np.asarray(intercepts.to_numpy() + items[PREDICTIONS].to_numpy() @ self.slopes)


def within_classes(items: pd.DataFrame, kind: str) -> pd.DataFrame:
    """What is left of the predictions, as for `r_within`."""
    classes = codes(items["class"])
    if kind == "rating":
        return items[PREDICTIONS].apply(lambda own: own - means(classes, own.to_numpy()))
    prompts = codes(items["prompt"])
    return items[PREDICTIONS].apply(lambda own: Residuals(own.to_numpy(), classes, prompts).values)


def effect_units(items: pd.DataFrame, kind: str) -> Vector:
    """What turns slopes into effects, which are per standard deviation within classes.

    An effect on a choice is in log odds against a rival, which loses the share that a form gains.
    """
    return np.asarray(within_classes(items, kind).std(ddof=0) * (1 if kind == "rating" else 2))
