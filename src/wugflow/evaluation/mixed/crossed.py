"""Participants crossed with words, in the notation of `effects`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import LinAlgError, lapack

from wugflow.evaluation.arrays import Codes, Matrix, Vector, sums
from wugflow.evaluation.mixed.effects import Effects, Folded, Nested, Posterior, Spread

_CHUNK = 4_000_000
"""The most cells of a sparse table that are made dense at once."""


def effects_of(groups: Mapping[str, Codes], rows: int) -> Effects:
    """`groups` may have `participant`, and up to two others, the first nested in the second."""
    words = Nested({name: g for name, g in groups.items() if name != "participant"}, rows)
    if "participant" not in groups:
        return words
    people = Nested({"participant": groups["participant"]}, rows)
    return Crossed(words, people) if words.groups else people


class _Table:
    """Rows of data, summed into a table of one group by another. It is sparse if mostly empty."""

    def __init__(self, down: Codes, across: Codes) -> None:
        self.shape = (int(down.max()) + 1, int(across.max()) + 1)
        self.cell = down * self.shape[1] + across
        self.size = self.shape[0] * self.shape[1]
        self.is_sparse = self.size > max(30 * len(down), 100_000)
        if self.is_sparse:
            self.filled, self.cell = np.unique(self.cell, return_inverse=True)
            self.starts = np.searchsorted(self.filled, self.shape[1] * np.arange(self.shape[0] + 1))

    def of(self, values: Vector) -> Any:
        if not self.is_sparse:
            return sums(self.cell, values, self.size).reshape(self.shape)
        parts = (sums(self.cell, values), self.filled % self.shape[1], self.starts)
        return sparse.csr_array(parts, self.shape)

    def square(self, table: Any, scale: Vector) -> Matrix:
        """table' diag(scale) table."""
        root = table * np.sqrt(scale)[:, None]
        return np.asarray((root.T @ root).toarray() if self.is_sparse else root.T @ root)

    def product(self, table: Any, matrix: Matrix) -> Vector:
        """table @ matrix, at each row's cell."""
        if not self.is_sparse:
            return np.asarray((table @ matrix).ravel()[self.cell])
        height, width = self.shape
        found = []
        for top in range(0, height, step := max(_CHUNK // width, 1)):
            bottom = min(top + step, height)
            cells = self.filled[self.starts[top] : self.starts[bottom]] - top * width
            found.append((table[top:bottom] @ matrix).ravel()[cells])
        return np.asarray(np.concatenate(found)[self.cell])


class _Dense:
    """A `Nested` design's covariance, where the information about its leaves is a full matrix."""

    def __init__(self, design: Nested, information: Matrix, variances: Vector) -> None:
        self.variances, self.sd = variances, np.sqrt(variances)
        self.leaves, self.parent = len(design.parent), design.parent
        if len(variances) == 2:
            cells = (self.parent, np.arange(self.leaves))
            self.members = sparse.csr_array((np.full(self.leaves, self.sd[1]), cells))
        matrix = self._from_leaves(self._from_leaves(information).T)
        matrix[np.diag_indices(len(matrix))] += 1
        self.root, failed = lapack.dpotrf(matrix, lower=True, overwrite_a=True)
        if failed:
            raise LinAlgError

    def _from_leaves(self, x: Matrix) -> Matrix:
        own = self.sd[0] * x
        return np.concatenate([own, self.members @ x]) if len(self.sd) == 2 else own

    def _to_leaves(self, x: Matrix) -> Matrix:
        own = self.sd[0] * x[: self.leaves]
        return np.asarray(
            own + self.sd[1] * x[self.leaves + self.parent] if len(self.sd) == 2 else own
        )

    def times(self, totals: Vector) -> Vector:
        return self._to_leaves(lapack.dpotrs(self.root, self._from_leaves(totals), lower=True)[0])

    def inverse(self) -> tuple[float, Matrix, Vector]:
        """The log determinant, the leaves' covariance, and the traces."""
        half = lapack.dpotri(self.root, lower=True)[0]
        inverse = half + half.T
        np.fill_diagonal(inverse, half.diagonal())
        learnt = np.split(1 - half.diagonal(), [self.leaves])[: len(self.sd)]
        return (
            2 * np.log(self.root.diagonal()).sum(),
            np.ascontiguousarray(self._to_leaves(self._to_leaves(inverse).T)),
            np.array([part.sum() for part in learnt]) / self.variances,
        )


class Crossed(Effects):
    """Participants by words. The larger side is folded away, leaving a matrix of the smaller."""

    def __init__(self, words: Nested, people: Nested) -> None:
        self.words, self.groups = words, words.groups | people.groups
        self.folds_words = words.size >= people.size
        self.large, self.small = (words, people) if self.folds_words else (people, words)
        self.by_leaf = _Table(self.large.leaf, self.small.leaf)
        self.by_parent = None
        if len(self.large.groups) == 2:
            self.by_parent = _Table(self.large.parent[self.large.leaf], self.small.leaf)

    def given(self, weight: Vector, variances: Vector) -> Posterior:
        sides = [variances[:-1], variances[-1:]][:: 1 if self.folds_words else -1]
        leaf, other = self.large.leaf, self.small.leaf
        folded = Folded(self.large, weight, sides[0])
        leaves = self.by_leaf.of(weight)
        information = -self.by_leaf.square(leaves, folded.own)
        information[np.diag_indices(len(information))] += sums(other, weight)
        if self.by_parent:
            parents = self.by_parent.of(weight * folded.kept[leaf])
            information -= self.by_parent.square(parents, folded.shared)
        dense = _Dense(self.small, information, sides[1])

        def smooth(v: Vector) -> Vector:
            alone = folded.times(sums(leaf, v))
            small = dense.times(sums(other, v) - alone @ leaves)
            return np.asarray((alone - folded.times(leaves @ small))[leaf] + small[other])

        def spread() -> Spread:
            logdet, covariance, small_traces = dense.inverse()
            alone = folded.spread()
            own, kept, reach = folded.own, folded.kept, folded.reach
            # ll, lp and pp are the products, through `covariance`, of a leaf's row of its table
            # and its parent's row.
            through = self.by_leaf.product(leaves, covariance)
            ll = sums(leaf, weight * through)
            of_leaf, of_row = own**2 * ll, own[leaf] * through
            lost = [kept**2 @ ll]
            if self.by_parent:
                through = self.by_parent.product(parents, covariance)
                lp = sums(leaf, weight * through)
                by_parent = sums(folded.parent, kept * lp)
                pp, pull = by_parent[folded.parent], folded.weight * reach
                of_leaf += reach * (2 * own * lp + reach * pp)
                of_row += reach[leaf] * through
                lost = [lost[0] + pull @ (pull * pp - 2 * kept * lp)]
                lost.append(by_parent @ folded.parent_kept**2)
            leverage = alone.leverage + of_leaf[leaf] - 2 * of_row + covariance.diagonal()[other]
            traces = [alone.traces - lost, small_traces][:: 1 if self.folds_words else -1]
            return Spread(alone.logdet + logdet, leverage, np.concatenate(traces))

        return Posterior(smooth, spread)

    def lemma_logdets(self, weight: Vector, variances: Vector, lemma: Codes) -> Vector:
        return self.words.lemma_logdets(weight, variances[:-1], lemma)
