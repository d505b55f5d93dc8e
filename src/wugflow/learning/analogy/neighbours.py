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
        self.class_of = np.array([self.classes[label] for label in labels])
        self._order = np.argsort(self.class_of, kind="stable")
        self._starts = np.searchsorted(self.class_of[self._order], range(len(self.classes)))
        self._distances = EditDistances([words[i] for i in self._order], similarity, indel)

    def of(self, wugs: Iterable[str], log_weights: Vector) -> Iterator[tuple[str, Vector, float]]:
        """Each distinct wug, its weighted similarity to each class, and the log of their unit.

        The unit is the largest term of those sums, so that long words cannot underflow.
        """
        # A word that weighs less counts exactly as if it were farther away.
        farther = (-self.sensitivity * log_weights[self._order]).astype(np.float32)
        weighted = farther.any()
        for wug, distance in self._distances.of(wugs):
            if weighted:
                distance += farther
            nearest = distance.min()
            logs = np.maximum((nearest - distance) / self.sensitivity, -_FARTHEST)
            sums = np.add.reduceat(np.exp(logs), self._starts).astype(float)
            yield wug, sums, -float(nearest) / self.sensitivity
