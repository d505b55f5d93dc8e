"""The linear algebra of random intercepts, which uses the structure of each kind of design.

With Z the rows' groups, G their variances and W the rows' weights, the intercepts have the
covariance S = inverse(inverse(G) + Z'WZ) given the responses. It is never formed whole.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError

from wugflow.evaluation.arrays import Codes, Vector, owners, sums


class Spread(NamedTuple):
    logdet: float
    """Of I + GZ'WZ."""
    leverage: Vector
    """The diagonal of ZSZ'."""
    traces: Vector
    """The derivative of `logdet` in each variance."""


class Posterior(NamedTuple):
    smooth: Callable[[Vector], Vector]
    """Multiplies by ZSZ'."""
    spread: Callable[[], Spread]


class Effects:
    groups: dict[str, Codes]
    """One for each variance, in the same order."""

    def given(self, weight: Vector, variances: Vector) -> Posterior:
        """Raises `LinAlgError` where the weights give no proper covariance."""
        raise NotImplementedError

    def lemma_logdets(self, weight: Vector, variances: Vector, lemma: Codes) -> Vector:
        """Each lemma's part of `logdet`, with any participants' intercepts taken as known."""
        raise NotImplementedError


class Folded:
    """A `Nested` design's covariance, for the sum of each leaf's intercept and its parent's.

    It is `own` on the diagonal, plus `shared * kept * kept` between the leaves of one parent.
    """

    def __init__(self, design: "Nested", weight: Vector, variances: Vector) -> None:
        of_leaf, of_parent = [*variances, 0.0, 0.0][:2]
        self.design, self.parent = design, design.parent
        self.weight = sums(design.leaf, weight)
        self.kept = 1 / (1 + of_leaf * self.weight)
        self.own = of_leaf * self.kept
        self.passed = sums(self.parent, self.weight * self.kept)
        self.parent_kept = 1 / (1 + of_parent * self.passed)
        self.shared = of_parent * self.parent_kept
        self.reach = self.kept * self.shared[self.parent]
        if not (self.kept.min() > 0 and self.parent_kept.min() > 0):
            raise LinAlgError

    def times(self, totals: Vector) -> Vector:
        return self.own * totals + self.reach * sums(self.parent, self.kept * totals)[self.parent]

    def logdets(self) -> Vector:
        return -sums(self.parent, np.log(self.kept)) - np.log(self.parent_kept)

    def spread(self) -> Spread:
        of_leaf = (self.weight * self.kept) @ (1 - self.weight * self.reach)
        return Spread(
            self.logdets().sum(),
            (self.own + self.kept * self.reach)[self.design.leaf],
            np.array([of_leaf, self.passed @ self.parent_kept])[: len(self.design.groups)],
        )


class Nested(Effects):
    """No intercept, one, or a leaf's within a parent's: all in closed form."""

    def __init__(self, groups: Mapping[str, Codes], rows: int) -> None:
        self.groups = dict(groups)
        levels = list(groups.values()) or [np.zeros(rows, dtype=np.intp)]
        self.leaf, self.parent = levels[0], owners(levels[0], levels[-1])
        self.size = sum(int(group.max()) + 1 for group in groups.values())

    def given(self, weight: Vector, variances: Vector) -> Posterior:
        folded = Folded(self, weight, variances)
        return Posterior(lambda v: folded.times(sums(self.leaf, v))[self.leaf], folded.spread)

    def lemma_logdets(self, weight: Vector, variances: Vector, lemma: Codes) -> Vector:
        if "participant" in self.groups:
            return np.zeros(lemma.max() + 1)
        logdets = Folded(self, weight, variances).logdets()
        return sums(owners(self.parent[self.leaf], lemma), logdets, lemma.max() + 1)
