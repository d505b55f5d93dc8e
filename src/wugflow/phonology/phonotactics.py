"""What the pairs of adjacent segments in some words say about segments and about new words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory

# A pair of segments is ill-formed once it is this many times rarer than chance.
_ILL_FORMED = 10


def _bigrams(word: str) -> Iterable[tuple[str, str]]:
    return pairwise(EDGE + word + EDGE)


class Phonotactics:
    def __init__(
        self, words: Iterable[tuple[str, float]], inventory: Inventory, sharpness: float
    ) -> None:
        """From words with their weights. One that comes again counts once, at its largest."""
        self.inventory = inventory
        weights: dict[str, float] = {}
        for word, weight in words:
            weights[word] = max(weight, weights.get(word, 0))
        bigrams: dict[tuple[str, str], float] = defaultdict(float)
        for word, weight in weights.items():
            for bigram in _bigrams(word):
                bigrams[bigram] += weight
        spelling = inventory.alphabet.segments
        segments = sorted({first for first, _ in bigrams}, key=lambda code: spelling.get(code, ""))
        self.numbers = {segment: number for number, segment in enumerate(segments)}
        observed = np.zeros((len(segments), len(segments)))
        for (first, second), count in bigrams.items():
            observed[self.numbers[first], self.numbers[second]] = count

        totals = observed.sum(axis=1)
        expected = np.outer(totals, totals) / totals.sum()
        self.licence = np.minimum(1, _ILL_FORMED * (observed + 1) / (expected + 1))
        # The Bhattacharyya coefficient of two segments' distributions over their neighbours.
        roots = np.sqrt(np.hstack([observed, observed.T]) / (2 * totals[:, np.newaxis]))
        self.overlap = (roots @ roots.T) ** sharpness

    def similarity(self, segment: str, others: Sequence[str]) -> NDArray[np.float64]:
        """The mean of how far segments share natural classes and how far they share neighbours.

        Where only one of the two is known, as in spelling, it stands alone.
        """
        similarity = self.inventory.similarity(segment, others)
        for i, other in enumerate(others if segment in self.numbers else ()):
            if other in self.numbers and other != segment:
                overlap = self.overlap[self.numbers[segment], self.numbers[other]]
                featured = segment in self.inventory.values and other in self.inventory.values
                similarity[i] = (similarity[i] + overlap) / 2 if featured else overlap
        return similarity

    def well_formed(self, lemma: str, form: str) -> float:
        """1, unless the change brings together segments that the words keep apart: *bidd."""
        made = set(_bigrams(form)).difference(_bigrams(lemma))
        known = [(a, b) for a, b in made if a in self.numbers and b in self.numbers]
        return min((self.licence[self.numbers[a], self.numbers[b]] for a, b in known), default=1.0)
