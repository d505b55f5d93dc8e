"""How near a word is to the real words that undergo each change."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugflow.phonology.distance import Distances, Numbers

Vector = NDArray[np.float64]

# exp(-60) is nothing beside the nearest word's 1, and smaller numbers are slow in single precision.
_FARTHEST = 60


class Support(NamedTuple):
    """A wug's summed similarity to the real words, each at its weight."""

    shares: Vector
    """By class."""
    log_total: float


class Neighbours:
    """Words in classes, which are numbered from 0 in the order of `classes`.

    Two words at distance d have similarity exp(-d / sensitivity).
    """

    def __init__(
        self,
        words: Sequence[str],
        labels: Sequence[Hashable],
        distances: Callable[[Sequence[str]], Distances],
    ) -> None:
        self.classes = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        class_of = np.array([self.classes[label] for label in labels])
        self._order = np.argsort(class_of, kind="stable")
        self._starts = np.searchsorted(class_of[self._order], range(len(self.classes)))
        self._distances = distances([words[i] for i in self._order])

    def of(
        self, wugs: Iterable[str], log_weights: dict[float, Vector]
    ) -> Iterator[tuple[str, dict[float, Support]]]:
        """Each distinct wug, with its support at each sensitivity that `log_weights` has."""
        ordered = {s: own[self._order].astype(np.float32) for s, own in log_weights.items()}
        for batch, distances in self._distances.of(wugs):
            found = {s: self._supports(distances, s, own) for s, own in ordered.items()}
            for row, wug in enumerate(batch):
                yield wug, {sensitivity: own[row] for sensitivity, own in found.items()}

    def _supports(
        self, distances: Numbers, sensitivity: float, log_weights: Numbers
    ) -> list[Support]:
        logs = distances * np.float32(-1 / sensitivity)
        logs += log_weights
        # Sums are in units of their largest term, so that long words cannot underflow.
        largest = logs.max(axis=1)
        logs -= largest[:, np.newaxis]
        np.exp(np.maximum(logs, -_FARTHEST, out=logs), out=logs)
        sums = np.add.reduceat(logs, self._starts, axis=1).astype(float)
        totals = sums.sum(axis=1)
        return list(map(Support, sums / totals[:, np.newaxis], (np.log(totals) + largest).tolist()))
