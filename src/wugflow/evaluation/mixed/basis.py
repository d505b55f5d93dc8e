"""The columns of a regression, made orthogonal so that their scale cannot trouble the fit."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wugflow.evaluation.arrays import Codes, Matrix, Vector, means


@dataclass(frozen=True)
class Basis:
    vectors: Matrix
    """A row for each column that was kept, with a mean square of 1."""
    sets: Codes | None
    """Sets of rows that have a free intercept."""
    names: tuple[str, ...] = ()
    scales: tuple[float, ...] = ()
    loadings: tuple[Vector, ...] = ()
    """Each column over its scale, as a sum of the vectors up to its own."""

    @classmethod
    def empty(cls, rows: int, sets: Codes | None = None) -> "Basis":
        return cls(np.zeros((0, rows)), sets)

    def extended(self, columns: Mapping[str, Vector]) -> "Basis":
        """With those of the columns that the earlier ones do not determine."""
        rows, used = self.vectors.shape[1], len(self.names)
        vectors = np.concatenate([self.vectors, np.empty((len(columns), rows))])
        names, scales, loadings = self.names, self.scales, self.loadings
        for name, column in columns.items():
            # Scaling first keeps the squares of tiny probabilities from underflowing.
            scale = np.abs(column).max() or 1.0
            left = column / scale
            least = max(1e-7 * left.std(), 1e-11)
            if self.sets is not None:
                left = left - means(self.sets, left)
            loading = np.zeros(used)
            for _ in range(2):  # The second pass removes the rounding of the first.
                part = vectors[:used] @ left / rows
                loading, left = loading + part, left - part @ vectors[:used]
            if (length := np.sqrt(left @ left / rows)) > least:
                vectors[used], used = left / length, used + 1
                names, scales = (*names, name), (*scales, scale)
                loadings = (*loadings, np.append(loading, length))
        return Basis(vectors[:used], self.sets, names, scales, loadings)

    def to_columns(self) -> Matrix:
        """From the vectors' coefficients to those of the columns over their scales."""
        triangle = np.zeros((len(self.names), len(self.names)))
        for i, loading in enumerate(self.loadings):
            triangle[: i + 1, i] = loading
        return np.asarray(np.linalg.inv(triangle), dtype=float)
