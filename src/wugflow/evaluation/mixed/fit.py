"""A fitted mixed model, or the reason why there is none."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from wugflow.evaluation.arrays import Matrix, Vector
from wugflow.evaluation.mixed.basis import Basis
from wugflow.evaluation.mixed.likelihood import Likelihood
from wugflow.evaluation.mixed.optimise import Summit, maximise

FITTED = "fitted"
SEPARATES = "separates"
EXACT = "fits exactly"
FAILS = "did not converge"
_MAX_ERROR = 100.0
"""A logit with a larger standard error is on its way to infinity."""


@dataclass(frozen=True)
class Fit:
    """Unless its status is `FITTED`, it has no numbers."""

    status: str
    basis: Basis
    loglik: float = np.nan
    aic: float = np.nan
    estimates: dict[str, float] = field(default_factory=dict)
    errors: dict[str, float] = field(default_factory=dict)
    variances: dict[str, float] = field(default_factory=dict)
    summit: Summit | None = None


def fit(likelihood: Likelihood, basis: Basis, smaller: Fit | None = None) -> Fit:
    """`smaller` is a fit of the first columns of `basis`, to start from."""
    if smaller and smaller.basis.names == basis.names:
        return smaller
    found = Fit(FAILS, basis)
    if smaller and smaller.summit:
        point, information = smaller.summit.point, smaller.summit.information
        start = np.append(point.parameters, np.zeros(len(basis.names) - len(smaller.basis.names)))
        found = _fit(likelihood, basis, start, point.modes, information)
    if found.status == FAILS:
        start, modes = likelihood.start(basis.vectors), np.zeros(basis.vectors.shape[1])
        found = _fit(likelihood, basis, start, modes, np.zeros((0, 0)))
    return found


def _fit(likelihood: Likelihood, basis: Basis, start: Vector, modes: Vector, known: Matrix) -> Fit:
    family, evaluate = likelihood.family, partial(likelihood.at, basis.vectors)
    bounds = likelihood.bounds(len(start))
    if not (point := evaluate(np.clip(start, *bounds), modes)):
        return Fit(FAILS, basis)
    summit = maximise(evaluate, point, bounds, known)
    point, reached, information, _, free = summit
    coefficients = point.parameters[likelihood.fixed]
    if (point.parameters >= bounds[1]).any():
        return Fit(EXACT if family.continuous else SEPARATES, basis)
    if not reached or np.linalg.eigvalsh(information[free][:, free]).min(initial=1) <= 0:
        certain = not family.continuous and np.abs(coefficients @ basis.vectors).max() > 15
        return Fit(SEPARATES if certain else FAILS, basis)

    size = len(coefficients)
    if family.name == "linear":  # lmer takes the variances as known; R's other fitters do not.
        free = np.arange(len(free)) >= likelihood.fixed.start
    first, rows = free.sum() - size, basis.vectors.shape[1]
    covariance = np.linalg.inv(information[free][:, free])[first:, first:]
    if family.name == "linear" and not likelihood.groups:  # As lm does.
        covariance *= rows / (rows - size)
    if not family.continuous and np.trace(covariance) > _MAX_ERROR**2:
        return Fit(SEPARATES, basis)

    to_columns, units = basis.to_columns(), family.unit / np.array(basis.scales)
    errors = np.sqrt(np.sum(to_columns @ covariance * to_columns, axis=1))
    at_zero = (point.parameters <= bounds[0])[likelihood.random]
    spreads = np.where(at_zero, 0, likelihood.variances(point.parameters))
    variances = dict(zip(likelihood.effects.groups, spreads, strict=True))
    if family.name == "linear":
        variances["residual"] = np.exp(-point.parameters[0])
    return Fit(
        FITTED,
        basis,
        point.loglik,
        2 * len(start) - 2 * point.loglik,
        dict(zip(basis.names, to_columns @ coefficients * units, strict=True)),
        dict(zip(basis.names, errors * units, strict=True)),
        {name: variance * family.unit**2 for name, variance in variances.items()},
        summit,
    )
