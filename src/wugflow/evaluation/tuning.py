"""Fair tuning: the one place where responses set a parameter.

Each fold of lemmas is predicted with the settings that fit the other lemmas best.
"""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from wugflow.evaluation.arrays import Codes, Vector, codes
from wugflow.evaluation.comparison import compare
from wugflow.evaluation.measurement import Measurement, Scores, item_scores, predictions
from wugflow.evaluation.tables import leading_statistic, merits
from wugflow.settings.evaluation import EvaluationSettings


class Tuned(NamedTuple):
    scores: Scores
    """Held-out predictions alone."""
    choices: pd.DataFrame
    """For each `fold`: its `lemmas`, the `point` that the other lemmas chose, and its fit there."""
    folds: Codes
    """The fold of each response, from 1."""


def tune(
    measurement: Measurement, grid: dict[str, Scores], settings: EvaluationSettings, seed: int
) -> Tuned:
    """`grid` has the scores under each point's settings."""
    responses = measurement.responses
    lemma = codes(responses["lemma"])
    folds = np.random.default_rng(seed).permutation(lemma.max() + 1)[lemma] % settings.folds + 1
    grid = {name: Scores(own.table[["score"]], own.logarithms) for name, own in grid.items()}
    choices = pd.DataFrame(
        {"fold": fold, "lemmas": len(set(lemma[folds == fold]))}
        | _best(measurement, folds != fold, grid, settings)
        for fold in np.unique(folds)
    )

    def predicted(name: str) -> Vector:
        score = item_scores(measurement, name, grid[name])["score"]
        return predictions(measurement, score, grid[name].logarithms)

    usual = predicted(Counter(choices["point"]).most_common(1)[0][0])
    pooled = np.zeros(len(responses))
    for fold, point, statistic in choices[["fold", "point", "statistic"]].to_numpy():
        groups = responses["class"] if statistic == "r_within" else pd.Series("", responses.index)
        held = folds == fold
        pooled[held] = _calibrated(predicted(point), usual, groups, ~held)[held]
    pooled = pooled.clip(min=0) if measurement.has_shares else pooled
    table = pd.DataFrame({"score": pooled}, responses.index.rename("response_id"))
    return Tuned(Scores(table, logarithms=False), choices, folds)


def _best(
    whole: Measurement, training: np.ndarray, grid: dict[str, Scores], settings: EvaluationSettings
) -> dict[str, str | float]:
    """A tie, or a statistic that no point has, goes to the first point."""
    items = replace(
        whole,
        responses=whole.responses[training],
        trials=pd.DataFrame(),
        covariates=[],
        interactions=[],
    )
    models = compare(items, grid, settings.model_copy(update={"mixed_models": False})).models
    statistic = settings.tune_by or leading_statistic(models)
    best = models.loc[merits(models, statistic).fillna(-np.inf).idxmax()]
    return {"point": best["model"], "statistic": statistic, "training_fit": best[statistic]}


def _calibrated(own: Vector, usual: Vector, groups: pd.Series, training: np.ndarray) -> Vector:
    """`own` with the means and the spread that `usual` has in the training fold.

    Settings differ in scale, which the statistic ignores within a fold but not across them. A line
    fitted to the responses would instead hand the model their means, and turn it round if reversed.
    """
    both = pd.DataFrame({"own": own, "usual": usual}, groups.index)
    # Dividing by the largest keeps the squares of tiny probabilities from underflowing.
    largest = both.abs().max().replace(0, 1)
    both /= largest
    means = both[training].groupby(groups[training]).mean().reindex(groups).set_axis(both.index)
    means = means.fillna(both[training].mean())
    spread = (both - means)[training].std()
    stretch = spread["usual"] / spread["own"] if spread.min() > 1e-12 else 1
    moved = means["usual"] + stretch * (both["own"] - means["own"])
    return usual if np.array_equal(own, usual) else np.asarray(moved * largest["usual"])
