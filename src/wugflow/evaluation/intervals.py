"""95% intervals from the jackknife: leaving out each lemma in turn, with t quantiles.

Each is made on a scale where the statistic's errors are symmetric, and then turned back: Fisher's z
for a correlation, and the signed root of the likelihood ratio for an AIC.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from wugflow.evaluation.arrays import Vector

MIN_LEMMAS = 10
"""With fewer, nothing shows that intervals and tests keep their level, so none is given."""
LEVEL = 0.05
_ANGLES = np.linspace(0, 2 * np.pi, 1440, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


class Uncertain(NamedTuple):
    """A statistic on its symmetric scale."""

    centre: float
    deviations: Vector
    """Each lemma's part in its error. Their squares sum to its variance."""
    back: Callable[[Vector], Vector]


def deviations(replicates: Vector) -> Vector:
    """From the statistic's values with each lemma left out."""
    return np.asarray((replicates - replicates.mean()) * np.sqrt(1 - 1 / len(replicates)))


def interval(statistic: Uncertain, df: float) -> tuple[float, float]:
    """
    >>> [round(end, 2) for end in interval(Uncertain(0, np.ones(1), np.negative), df=9)]
    [-2.26, 2.26]
    """
    margin = stdtrit(df, 1 - LEVEL / 2) * np.linalg.norm(statistic.deviations)
    ends = statistic.back(statistic.centre + np.array([-margin, 0, margin]))
    return float(ends.min()), float(ends.max())


def difference_interval(first: Uncertain, second: Uncertain, df: float) -> tuple[float, float]:
    """The least and the greatest difference on the ellipse of their joint errors."""
    root = np.linalg.qr(np.column_stack([first.deviations, second.deviations])).R.T
    one, other = stdtrit(df, 1 - LEVEL / 2) * root @ _CIRCLE
    around = first.back(first.centre + one) - second.back(second.centre + other)
    return float(around.min()), float(around.max())


def fisher(r: ArrayLike) -> Vector:
    return np.asarray(np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)))


def mean_correlation(rs: Sequence[float], parts: Sequence[Vector]) -> Uncertain:
    """Of one or more correlations, with the deviations of each one's z."""
    centre = float(fisher(np.mean(rs)))
    weights = np.cosh(centre) ** 2 / np.cosh(fisher(rs)) ** 2 / len(rs)
    return Uncertain(centre, _joined(weights, parts), np.tanh)


def root_deviations(root: float, ratios: Vector) -> Vector:
    """Of a likelihood ratio's signed root, from the ratios with each lemma left out."""
    # Near 0 the ratio is flat, and says little about its root.
    parts = deviations(ratios) / (2 * np.copysign(max(abs(root), 1), root))
    # Few lemmas often understate the error, so it is at least about that of a true model.
    least = 1 / np.sqrt(1 + root**2 / len(ratios))
    return np.asarray(parts * max(1, least / max(float(np.linalg.norm(parts)), 1e-300)))


def earned_aic(roots: Sequence[float], parts: Sequence[Vector], cost: float) -> Uncertain:
    """The sum of one or more changes in AIC, to which only positive roots bring a gain."""
    gains = np.maximum(roots, 0)
    centre = float(np.linalg.norm(gains)) or max(roots)
    weights = gains / centre if centre > 0 else 1.0 * (np.arange(len(roots)) == np.argmax(roots))
    return Uncertain(centre, _joined(weights, parts), lambda root: cost - np.maximum(root, 0) ** 2)


def _joined(weights: Vector, parts: Sequence[Vector]) -> Vector:
    return np.concatenate([weight * part for weight, part in zip(weights, parts, strict=True)])
