"""What the pairs of adjacent segments in some words say about segments and about new words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory

Bigram = tuple[str, str]


def bigrams(word: str) -> list[Bigram]:
    return list(pairwise(EDGE + word + EDGE))


class Phonotactics:
    """How often each pair is observed in some words, and how often chance would have it.

    Given only the words' consonants, it does the same for that tier.

    >>> pairs = Phonotactics([("ta", 1), ("ta", 1), ("at", 1)])
    >>> pairs.observed["t", "a"], pairs.expected(("t", "a")), ("t", "t") in pairs.observed
    (2.0, 1.0, False)
    """

    def __init__(
        self, words: Iterable[tuple[str, float]], pairs: Callable[[str], list[Bigram]] = bigrams
    ) -> None:
        """From words with their weights. `pairs` can keep to one place in a word."""
        observed: dict[Bigram, float] = defaultdict(float)
        for word, weight in words:
            for bigram in pairs(word):
                observed[bigram] += weight
        self.observed, self.total = dict(observed), sum(observed.values())
        self.firsts: dict[str, float] = {}
        self.seconds: dict[str, float] = {}
        for (first, second), count in observed.items():
            self.firsts[first] = self.firsts.get(first, 0) + count
            self.seconds[second] = self.seconds.get(second, 0) + count

    def expected(self, bigram: Bigram) -> float:
        both = self.firsts.get(bigram[0], 0) * self.seconds.get(bigram[1], 0)
        return both and both / self.total

    def association(self, bigram: Bigram) -> float:
        """The log of observed over expected, each with 1 added."""
        return log((self.observed.get(bigram, 0) + 1) / (self.expected(bigram) + 1))


class SegmentSimilarity:
    """The mean of how far segments share natural classes and how far they share neighbours.

    Where only one of the two is known, as in spelling, it stands alone.
    """

    def __init__(self, phonotactics: Phonotactics, inventory: Inventory, sharpness: float) -> None:
        self.inventory = inventory
        self.numbers = {segment: number for number, segment in enumerate(phonotactics.firsts)}
        observed = np.zeros((len(self.numbers), len(self.numbers)))
        for (first, second), count in phonotactics.observed.items():
            observed[self.numbers[first], self.numbers[second]] = count
        # The Bhattacharyya coefficient of two segments' distributions over their neighbours.
        roots = np.sqrt(np.hstack([observed, observed.T]) / (2 * observed.sum(1, keepdims=True)))
        self.overlap = (roots @ roots.T) ** sharpness

    def __call__(self, segment: str, others: Sequence[str]) -> NDArray[np.float64]:
        similarity = self.inventory.similarity(segment, others)
        for i, other in enumerate(others if segment in self.numbers else ()):
            if other in self.numbers and other != segment:
                overlap = self.overlap[self.numbers[segment], self.numbers[other]]
                featured = segment in self.inventory.values and other in self.inventory.values
                similarity[i] = (similarity[i] + overlap) / 2 if featured else overlap
        return similarity
