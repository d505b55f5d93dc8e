"""The sets of rival forms of a multinomial, in the notation of `effects`."""

import math
from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wugflow.evaluation.arrays import Codes, Matrix, Vector, owners, sums
from wugflow.evaluation.mixed.effects import Effects, Posterior, Spread


class Sets(Effects):
    """A free intercept for each set of rival forms, and perhaps a random one for each form.

    Only forms that share a set are linked, so the matrix falls into small blocks. Row `i` of a
    packed matrix has the cells of form `i`'s own block.
    """

    def __init__(self, sets: Codes, groups: Mapping[str, Codes]) -> None:
        self.sets, self.groups = sets, dict(groups)
        self.form = next(iter(groups.values()), sets)
        rows, ones = np.arange(len(sets)), np.ones(len(sets))
        in_set = sparse.csr_array((ones, (rows, sets)))
        self.first, self.second = (c.astype(np.intp) for c in (in_set @ in_set.T).nonzero())
        links = (np.ones(len(self.first)), (self.form[self.first], self.form[self.second]))
        block = connected_components(sparse.csr_array(links), directed=False)[1]
        order, size = np.argsort(block, kind="stable"), np.bincount(block)[block]
        self.blocks = [order[size[order] == n].reshape(-1, n) for n in np.unique(size)]
        self.place = np.zeros(len(block), dtype=np.intp)
        for forms in self.blocks:
            self.place[forms] = np.arange(forms.shape[1])
        self.shape = (len(block), int(size.max()))
        self.cell = self.form[self.first] * self.shape[1] + self.place[self.form[self.second]]

    def _blocks(self, weight: Vector, variance: float) -> tuple[Vector, Matrix]:
        """Each row's share of its set, and the packed I + variance * information."""
        share = weight / sums(self.sets, weight)[self.sets]
        pairs = weight[self.first] * ((self.first == self.second) - share[self.second])
        packed = variance * sums(self.cell, pairs, math.prod(self.shape)).reshape(self.shape)
        packed[np.arange(self.shape[0]), self.place] += 1
        return share, packed

    def _form_logdets(self, packed: Matrix) -> Vector:
        found = np.zeros(self.shape[0])
        for forms in self.blocks:
            found[forms[:, 0]] = np.linalg.slogdet(packed[forms, : forms.shape[1]])[1]
        return found

    def given(self, weight: Vector, variances: Vector) -> Posterior:
        variance, total = variances.sum(), sums(self.sets, weight)
        share, packed = self._blocks(weight, variance)
        inverse = np.zeros(self.shape)
        for forms in self.blocks:
            inverse[forms, : forms.shape[1]] = np.linalg.inv(packed[forms, : forms.shape[1]])

        def smooth(v: Vector) -> Vector:
            of_set = sums(self.sets, v)
            totals = sums(self.form, v - share * of_set[self.sets])
            of_form = np.zeros(len(totals))
            for forms in self.blocks:
                block = inverse[forms, : forms.shape[1]]
                of_form[forms] = variance * np.einsum("bij,bj->bi", block, totals[forms])
            found = of_form[self.form]
            return np.asarray(found + (of_set / total - sums(self.sets, share * found))[self.sets])

        def spread() -> Spread:
            diagonal = inverse[np.arange(self.shape[0]), self.place][self.form]
            with_set = sums(self.first, inverse.ravel()[self.cell] * share[self.second])
            contrast = diagonal - 2 * with_set + sums(self.sets, share * with_set)[self.sets]
            return Spread(
                self._form_logdets(packed).sum() + np.log(total).sum(),
                variance * contrast + 1 / total[self.sets],
                np.array([weight @ contrast])[: len(variances)],
            )

        return Posterior(smooth, spread)

    def lemma_logdets(self, weight: Vector, variances: Vector, lemma: Codes) -> Vector:
        of_form = self._form_logdets(self._blocks(weight, variances.sum())[1])
        of_set = np.log(sums(self.sets, weight))
        return sums(owners(self.form, lemma), of_form) + sums(owners(self.sets, lemma), of_set)
