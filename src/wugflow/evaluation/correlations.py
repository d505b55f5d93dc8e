"""Correlations of predictions with responses. One that is undefined is NaN."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wugflow.evaluation.arrays import Codes, Vector, is_constant, means, standardise, sums
from wugflow.evaluation.residuals import Residuals


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    if np.size(x) < 3 or is_constant(x) or is_constant(y):
        return np.nan
    return float(np.clip(np.mean(standardise(x) * standardise(y)), -1, 1))


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    return pearson(pd.Series(x).rank(), pd.Series(y).rank())


def lemma_spearman(prediction: Vector, response: Vector, lemma: Codes) -> float:
    """The mean, over lemmas whose forms differ in response, of the correlation among the forms.

    A lemma whose forms all score the same counts as 0.
    """
    ranks = pd.DataFrame({"x": prediction, "y": response}).groupby(lemma).rank()
    x, y = (rank - means(lemma, rank) for rank in ranks.to_numpy().T)
    xy, xx, yy = (sums(lemma, product) for product in (x * y, x * x, y * y))
    found = (xy / np.sqrt(np.where(xx * yy > 0, xx * yy, 1)))[yy > 0]
    return float(found.mean()) if len(found) else np.nan


def correlation(x: Residuals, y: Residuals) -> float:
    return pearson(x.values, y.values) if x.vary and y.explicable else np.nan


def correlations_without_each(x: Residuals, y: Residuals, lemma: Codes) -> Vector:
    """With each lemma left out, and the classes fitted anew. It is 0 where nothing then varies."""
    shifts = {side: side.shifts(lemma) for side in (x, y)}

    def products(a: Residuals, b: Residuals) -> Vector:
        (of_a, own_a), (of_b, own_b) = shifts[a], shifts[b]
        total = a.values @ b.values - of_a @ (b.values @ a.slopes) - of_b @ (a.values @ b.slopes)
        total += (of_a @ (a.slopes.T @ b.slopes) * of_b).sum(axis=1)
        return np.asarray(total - sums(lemma, own_a * own_b))

    xx, yy = products(x, x), products(y, y)
    vary = (xx > 1e-13 * xx.max()) & (yy > 1e-13 * yy.max())
    return np.asarray(np.clip(products(x, y) / np.sqrt(np.where(vary, xx * yy, np.inf)), -1, 1))
