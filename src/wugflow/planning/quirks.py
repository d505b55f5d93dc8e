"""How far each of a pilot's items lies from what the two models predict.

A straight line with normal errors can misjudge where the models fail, and so how often they would
be told apart. Items that keep their own random intercepts carry that with them.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wugflow.evaluation.arrays import Vector, codes, means
from wugflow.evaluation.mixed.fit import Fit
from wugflow.evaluation.regression import Regression

_ROUNDS = 50


class Quirks(NamedTuple):
    appeal: Vector
    """What each informative response adds to its appeal."""
    variances: dict[str, float]
    """What is left to chance of each variance, beyond that."""


def quirks(regression: Regression, fit: Fit, responses: pd.DataFrame, only_means: bool) -> Quirks:
    assert fit.summit
    family, point, item = regression.likelihood.family, fit.summit.point, regression.position
    groups = fit.variances.keys() - {"participant"} - (set() if only_means else {"residual"})
    if only_means:
        own = family.start - point.parameters[regression.likelihood.fixed] @ fit.basis.vectors
    else:
        own = _without_participants(point.modes, regression)
    appeal = np.zeros(len(responses))
    appeal[item] = own * family.unit
    free = len(set(item))
    if regression.sets is not None:  # What a prompt's forms share changes no answer.
        prompt = codes(responses["prompt"].to_numpy()[item])
        appeal[item] -= means(prompt, appeal[item])
        free -= prompt.max() + 1
    # Estimated intercepts are shrunk towards 0, and vary less than the true ones.
    total = sum(fit.variances[name] for name in groups)
    left = 0 if only_means or not total else max(0.0, 1 - float(appeal @ appeal) / free / total)
    return Quirks(appeal, {name: fit.variances[name] * left for name in groups})


def _without_participants(modes: Vector, regression: Regression) -> Vector:
    """The fitter has only the sum of a row's intercepts, so they are taken apart in turns."""
    if (person := regression.groups.get("participant")) is None:
        return modes
    item, own = codes(regression.position), np.zeros(len(modes))
    for _ in range(_ROUNDS if len(regression.groups) > 1 else 0):
        own = means(item, modes - means(person, modes - own))
    return own
