"""Counting words that have weights, where the question is how many different ones there are."""

from collections.abc import Iterable


def witnesses(weights: Iterable[float]) -> float:
    """However frequent, a word is one witness. A rare variant is a fraction of one.

    >>> witnesses([40, 0.75, 0.25])
    2.0
    """
    return sum(weight if weight < 1 else 1 for weight in weights)
