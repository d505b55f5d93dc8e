"""What a rule is worth, given the words that it gets right (hits) of those it covers (scope)."""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt

from scipy.special import stdtrit

Confidence = Callable[[float, float], float]
"""From hits and scope."""

# Shares such as 0.7, 0.2 and 0.1 do not add up to exactly 1.
_ROUNDING = 1e-6


def limit(hits: float, scope: float, level: float) -> float:
    """Mikheev's confidence limit of hits / scope: the lower one if `level` is under 0.5.

    >>> round(limit(6, 7, 0.45), 3)
    0.793
    """
    share = (hits + 0.5) / (scope + 1)
    # Words of little weight can make a scope under 2, where Student's t would run wild.
    t = _student(max(1, scope - 1), level)
    return max(0.0, share + t * sqrt(share * (1 - share) / scope))


def upper_limit(hits: float, scope: float, level: float) -> float:
    """Fewer than two words rule nothing out."""
    return limit(hits, scope, level) if scope > 2 - _ROUNDING else 1.0


def smoothed(hits: float, scope: float, by: float) -> float:
    return hits / (scope + by)


@lru_cache(2**16)
def _student(freedom: float, level: float) -> float:
    return float(stdtrit(freedom, level))
