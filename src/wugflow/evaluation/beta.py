"""The task's beta regression by itself, for a quick AIC of one set of scores."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wugflow.evaluation.designs import task_design
from wugflow.evaluation.measurement import Measurement
from wugflow.evaluation.mixed.fit import Fit
from wugflow.evaluation.regression import Regression


def fit_beta(response: ArrayLike, lemmas: ArrayLike, score: ArrayLike | None = None) -> Fit:
    """`response ~ score + (1 | lemma)`, for responses on the unit interval."""
    responses = pd.DataFrame({"value": np.asarray(response), "lemma": np.asarray(lemmas)})
    regression = Regression(task_design(Measurement("rating", (0, 1), "mean", responses)))
    return (regression.null if score is None else regression.fit(np.asarray(score, float))).fit
