"""A quick guess at a word's class from its first segments."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from wugflow.learning.analogy.evidence import witnesses

T = TypeVar("T", bound=Hashable)

_LONGEST_CONTEXT = 7


class Backoff(Generic[T]):
    """How often words that begin alike have each label, with Witten-Bell smoothing.

    >>> Backoff([("ab", "x", 1), ("ac", "y", 1)]).shares("abc")
    {'x': 0.75, 'y': 0.25}
    """

    def __init__(self, examples: Iterable[tuple[str, T, float]]) -> None:
        """From each word with its label and weight."""
        self.counts: dict[str, dict[T, float]] = defaultdict(lambda: defaultdict(float))
        for word, label, weight in examples:
            for size in range(min(len(word), _LONGEST_CONTEXT) + 1):
                self.counts[word[:size]][label] += weight

    def shares(self, word: str) -> dict[T, float]:
        shares: dict[T, float] = {}
        left = 1.0
        for size in range(min(len(word), _LONGEST_CONTEXT), -1, -1):
            if counts := self.counts.get(word[:size]):
                reserved = max(1, witnesses(counts.values())) if size else 0
                left /= sum(counts.values()) + reserved
                for label, count in counts.items():
                    shares[label] = shares.get(label, 0) + left * count
                left *= reserved
        return shares
