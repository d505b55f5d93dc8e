"""How near a word is to the real words that undergo each change."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wugflow.phonology.distance import EditDistances, Similarity

Vector = NDArray[np.float64]

# exp(-60) is nothing beside the nearest word's 1, and smaller numbers are slow in single precision.
_FARTHEST = 60


class Neighbours:
    """Words in classes, which are numbered from 0 in the order of `classes`.

    Two words at edit distance d have similarity exp(-d / sensitivity).
    """

    def __init__(
        self,
        words: Sequence[str],
        labels: Sequence[Hashable],
        similarity: Similarity,
        indel: float,
        sensitivity: float,
    ) -> None:
        self.sensitivity = sensitivity
        self.classes = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        numbers = np.array([self.classes[label] for label in labels])
        order = np.argsort(numbers, kind="stable")
        self.sizes = np.bincount(numbers).astype(float)
        self._starts = np.searchsorted(numbers[order], range(len(self.classes)))
        self._distances = EditDistances([words[i] for i in order], similarity, indel)

    def of(self, words: Iterable[str]) -> Iterator[tuple[str, Vector, float]]:
        """Each distinct word, its summed similarity to each class, and the log of their unit.

        The unit is the similarity of the nearest word, so that long words cannot underflow.
        """
        for word, distance in self._distances.of(words):
            nearest = distance.min()
            logs = np.maximum((nearest - distance) / self.sensitivity, -_FARTHEST)
            sums = np.add.reduceat(np.exp(logs), self._starts).astype(float)
            yield word, sums, -float(nearest) / self.sensitivity
