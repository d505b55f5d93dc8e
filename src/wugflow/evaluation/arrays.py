"""The kinds of array that the statistics use, and what they all do with them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Codes = NDArray[np.intp]
"""Each row's group, numbered from 0."""


def codes(labels: ArrayLike) -> Codes:
    """Groups numbered in sorted order, so that the order of rows decides nothing."""
    return np.asarray(pd.factorize(pd.Series(labels), sort=True)[0], dtype=np.intp)


def sums(groups: Codes, values: Vector, size: int = 0) -> Vector:
    return np.asarray(np.bincount(groups, values, size), dtype=float)


def means(groups: Codes, values: Vector) -> Vector:
    """For each row, the mean of its group."""
    return np.asarray(sums(groups, values)[groups] / np.bincount(groups)[groups])


def owners(groups: Codes, labels: Codes) -> Codes:
    """The label of each group, whose rows must all have the same one."""
    found = np.zeros(groups.max() + 1, dtype=np.intp)
    found[groups] = labels
    return found


def is_constant(values: ArrayLike) -> bool:
    """Whether the values differ by no more than rounding."""
    array = np.asarray(values, dtype=float)
    return not len(array) or bool(np.ptp(array) <= 1e-12 * np.abs(array).max())


def standardise(values: ArrayLike) -> Vector:
    # Dividing by the largest first keeps the squares of tiny probabilities from underflowing.
    array = np.asarray(values, dtype=float)
    array = array / np.abs(array).max()
    return np.asarray((array - array.mean()) / array.std())
