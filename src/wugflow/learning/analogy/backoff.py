"""A quick guess at a word's class from its first segments."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

_LONGEST_CONTEXT = 7


class Backoff(Generic[T]):
    """How often words that begin alike have each label, with Witten-Bell smoothing.

    >>> Backoff([("ab", 1), ("ac", 2)]).shares("abc")
    {1: 0.75, 2: 0.25}
    """

    def __init__(self, examples: Iterable[tuple[str, T]]) -> None:
        self.counts: dict[str, Counter[T]] = defaultdict(Counter)
        for word, label in examples:
            for size in range(min(len(word), _LONGEST_CONTEXT) + 1):
                self.counts[word[:size]][label] += 1

    def shares(self, word: str) -> dict[T, float]:
        shares: dict[T, float] = {}
        left = 1.0
        for size in range(min(len(word), _LONGEST_CONTEXT), -1, -1):
            if counts := self.counts.get(word[:size]):
                reserved = len(counts) if size else 0
                left /= counts.total() + reserved
                for label, count in counts.items():
                    shares[label] = shares.get(label, 0) + left * count
                left *= reserved
        return shares
