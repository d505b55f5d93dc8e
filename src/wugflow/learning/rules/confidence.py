"""What a rule is worth, given the words that it gets right (hits) of those it covers (scope)."""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt

from scipy.special import stdtrit

Confidence = Callable[[float, float], float]
"""From hits and scope."""


def limit(hits: float, scope: float, level: float) -> float:
    """Mikheev's confidence limit of hits / scope: the lower one if `level` is under 0.5.

    >>> round(limit(6, 7, 0.45), 3)
    0.793
    """
    if scope < 2:
        return float(level > 0.5)
    share = (hits + 0.5) / (scope + 1)
    return max(0.0, share + _student(scope - 1, level) * sqrt(share * (1 - share) / scope))


def smoothed(hits: float, scope: float, by: float) -> float:
    return hits / (scope + by)


@lru_cache(2**16)
def _student(freedom: float, level: float) -> float:
    return float(stdtrit(freedom, level))
