"""Correlations of scores with responses. One that is undefined is NaN."""

import numpy as np
import pandas as pd

from wugflow.evaluation.beta import Vector, is_constant, standardise


def pearson(x: pd.Series, y: pd.Series) -> float:
    if len(x) < 3 or is_constant(x) or is_constant(y):
        return np.nan
    return float(np.mean(standardise(x) * standardise(y)))


def spearman(x: pd.Series, y: pd.Series) -> float:
    return pearson(x.rank(), y.rank())


def lemma_spearman(score: pd.Series, response: pd.Series, lemmas: pd.Series) -> float:
    """The mean, over lemmas whose forms differ in response, of the correlation among the forms.

    A lemma whose forms all score the same counts as 0.
    """
    ranks = pd.DataFrame({"x": score, "y": response}).groupby(lemmas).rank()
    x, y = (column for _, column in (ranks - ranks.groupby(lemmas).transform("mean")).items())
    sums = pd.DataFrame({"xy": x * y, "xx": x * x, "yy": y * y}).groupby(lemmas).sum()
    sums = sums[sums["yy"] > 0]
    return float((sums["xy"] / np.sqrt(sums["xx"] * sums["yy"])).fillna(0).mean())


def resampled_pearson(x: pd.Series, y: pd.Series, lemma: np.ndarray, draws: Vector) -> Vector:
    """The correlation in each resample; `draws` says how often each has each lemma."""
    if np.isnan(pearson(x, y)):
        return np.full(len(draws), np.nan)
    a, b = standardise(x), standardise(y)
    moments = np.column_stack([np.bincount(lemma, v) for v in (a**0, a, b, a * a, b * b, a * b)])
    n, sa, sb, saa, sbb, sab = (draws @ moments).T
    spread = (n * saa - sa**2) * (n * sbb - sb**2)
    return np.asarray((n * sab - sa * sb) / np.sqrt(np.where(spread > 1e-9, spread, np.nan)))


def noise_ceiling(individual: pd.DataFrame, aggregate: str, splits: int = 50) -> float:
    """The correlation that a perfect model could expect, given how much participants disagree.

    It is the root of the split-half reliability of the items' values, stepped up to all
    participants by the Spearman-Brown formula.
    """
    participant, names = pd.factorize(individual["participant"], sort=True)
    if len(names) < 4:
        return np.nan
    rng = np.random.default_rng(0)
    found = []
    for _ in range(splits):
        half = rng.permutation(len(names))[participant] % 2
        values = individual["value"].groupby([individual["row"], half]).agg(aggregate).unstack()
        found.append(pearson(*(column for _, column in values.dropna().items())))
    reliability = pd.Series(found).mean()
    return float(np.sqrt(np.maximum(2 * reliability / (1 + reliability), 0)))
