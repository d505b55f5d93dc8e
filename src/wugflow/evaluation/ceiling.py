"""The correlation that a perfect model could expect, given the noise in the responses.

It is the root of the share of the residuals' sum of squares that is not noise.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wugflow.evaluation.arrays import Codes, Vector, codes, means, sums
from wugflow.evaluation.correlations import correlation
from wugflow.evaluation.measurement import Measurement
from wugflow.evaluation.residuals import Residuals, table

MEANS, MEDIANS, COUNTS = "means", "medians", "counts"
"""What the noise is found from."""
_MIN_SPLITS, _MAX_WORK = 50, 5_000_000
"""The more ratings, the more each split tells, and the fewer are made."""


class _Trials(NamedTuple):
    """Sorted by item and response. Without participants, each response has its own."""

    row: Codes
    person: Codes
    response: Vector


def ceiling_method(measurement: Measurement) -> str:
    if measurement.has_shares:
        return MEANS if measurement.has_participants else COUNTS
    if not len(measurement.trials):
        return ""
    return MEDIANS if measurement.aggregate == "median" else MEANS


def noise_ceiling(measurement: Measurement, residuals: Residuals, splits: int) -> float:
    """NaN unless at least half of the items have two responses, to show the noise."""
    if not (method := ceiling_method(measurement)) or not residuals.explicable:
        return np.nan
    if method == COUNTS:
        return _of_counts(measurement.responses, residuals)
    given = measurement.trials
    row = measurement.responses.index.get_indexer(given["response_id"])
    response = given["response"].to_numpy(float)
    order = np.lexsort((response, row))
    known = measurement.has_participants
    person = codes(given["participant"])[order] if known else np.arange(len(row))
    trials = _Trials(row[order], person, response[order])
    if len(np.unique(row)) < len(residuals.values):
        return np.nan
    if method == MEANS:
        return _of_means(trials, residuals)
    return _of_medians(trials, residuals, splits)


def _ceiling(residuals: Residuals, noise: float, each: Vector, n: Vector) -> float:
    """`noise` is the residuals' from the items with `n` above 1, whose variances are `each`."""
    if (shown := n > 1).mean() < 0.5:
        return np.nan
    # An item with a single response has the usual noise of one.
    noise += (~shown).sum() * np.mean(each[shown] * n[shown])
    return float(np.sqrt(max(1 - noise / residuals.squares, 0)))


def _of_counts(responses: pd.DataFrame, residuals: Residuals) -> float:
    n, share = responses["n"].to_numpy(float).round(), responses["value"].to_numpy(float)
    if (n > 1).mean() < 0.5:
        return np.nan
    n[np.isnan(n)] = 1 / np.mean(1 / n[n > 1])  # One that is not given is taken to be the usual.
    each = share * (1 - share) / np.maximum(n - 1, 1)
    return _ceiling(residuals, each.sum() * residuals.df / residuals.free, each, n)


def _of_means(trials: _Trials, residuals: Residuals) -> float:
    """A participant's errors on several items go together, and the classes take some of them.

    So one who rates everything higher adds no noise, unless others rated other items.
    """
    row, person, response = trials
    gaps = (response - means(row, response)) / np.bincount(row)[row]
    gaps = pd.Series(gaps).groupby([row, person]).sum()
    row, person = (gaps.index.get_level_values(i).to_numpy() for i in (0, 1))
    people = np.bincount(row).astype(float)
    errors = gaps.to_numpy() * np.sqrt(people / np.maximum(people - 1, 1))[row]
    totals, along = (table(person, m[row], errors) for m in (residuals.member, residuals.slopes))
    shift = totals @ residuals.to_intercepts
    taken = shift * (2 * along - shift @ (residuals.slopes.T @ residuals.slopes))
    return _ceiling(residuals, errors @ errors - taken.sum(), sums(row, errors**2), people)


def _of_medians(trials: _Trials, residuals: Residuals, splits: int) -> float:
    """The larger of two estimates, each of which misses a part of what could be predicted.

    The ceiling of the means, times their correlation with the medians, misses the medians' jumps
    from step to step. The covariance of two halves' medians misses how a median of more ratings
    spreads further.
    """
    row, person, response = trials
    of_means = Residuals(sums(row, response) / np.bincount(row), residuals.classes)
    through_means = 0.0
    if of_means.explicable:
        through_means = _of_means(trials, of_means) * correlation(of_means, residuals)
    if np.isnan(through_means):
        return np.nan
    rng, shared, size = np.random.default_rng(0), [], len(residuals.values)
    for _ in range(min(splits, max(_MAX_WORK // len(row), _MIN_SPLITS))):
        first = (rng.permutation(person.max() + 1) % 2 == 0)[person]
        a, b = (_medians(row[half], response[half], size) for half in (first, ~first))
        both = ~np.isnan(a + b)
        a, b, classes = a[both], b[both], residuals.classes[both]
        if (df := len(a) - len(np.unique(classes))) > 0:
            shared.append((a - means(classes, a)) @ b * residuals.df / df)
    by_halves = np.mean(shared or [0]) / residuals.squares
    return max(through_means, float(np.sqrt(np.clip(by_halves, 0, 1))))


def _medians(row: Codes, ordered: Vector, size: int) -> Vector:
    n = np.bincount(row, minlength=size)
    start, padded = n.cumsum() - n, np.append(ordered, 0)
    return np.where(n > 0, (padded[start + (n - 1) // 2] + padded[start + n // 2]) / 2, np.nan)
