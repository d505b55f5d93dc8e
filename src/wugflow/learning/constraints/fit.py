"""The weights of a maximum entropy grammar: those likeliest under a Gaussian prior."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from wugflow.learning.analogy.neighbours import Vector


class Tableaux(NamedTuple):
    """A row for each candidate, and a lemma's candidates in a run.

    The table of which constraints a candidate meets would be too large. It is the product of
    `aspects` and `constraints`, since many candidates share an aspect and a change.
    """

    aspects: csr_array
    constraints: csr_array
    lemma: NDArray[np.intp]
    base: Vector
    """A candidate's harmony while all weights are 0."""
    observed: Vector
    """The weight of the real words that are this candidate."""


def fit(tableaux: Tableaux, variances: Vector) -> Vector:
    """Minimise −Σ observed × log P(candidate) + Σ weight² / (2 × variance)."""
    aspects, constraints, lemma, base, observed = tableaux
    if not len(variances):
        return variances
    starts = np.flatnonzero(np.diff(lemma, prepend=-1))
    totals = np.bincount(lemma, observed)[lemma]

    def log_probabilities(harmony: Vector) -> Vector:
        harmony = harmony - np.maximum.reduceat(harmony, starts)[lemma]
        return np.asarray(harmony - np.log(np.bincount(lemma, np.exp(harmony)))[lemma])

    # The search is quickest with each weight in units of its prior's standard deviation.
    units = np.sqrt(variances)

    def loss(scaled: Vector) -> tuple[float, Vector]:
        logs = log_probabilities(base + aspects @ (constraints @ (scaled * units)))
        slope = constraints.T @ (aspects.T @ (totals * np.exp(logs) - observed))
        return float(scaled @ scaled / 2 - observed @ logs), scaled + slope * units

    found = minimize(loss, np.zeros(len(units)), jac=True, method="L-BFGS-B", tol=1e-8)
    return np.asarray(found.x * units)
