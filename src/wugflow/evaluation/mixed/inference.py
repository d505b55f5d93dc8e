"""What a fit says beyond its estimates, in ways that hold for as few as ten lemmas."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from wugflow.evaluation.arrays import Matrix, Vector, sums
from wugflow.evaluation.mixed.fit import Fit
from wugflow.evaluation.mixed.likelihood import Likelihood


class RatioTest(NamedTuple):
    likelihood_ratio: float
    """Twice the gain in log likelihood."""
    df: int
    df_error: float
    p: float


def without_each_lemma(fit: Fit) -> Vector:
    """The maximum log likelihood with each lemma left out. One Newton step stands for a refit."""
    assert fit.summit
    point, _, information, slopes, free = fit.summit
    slopes = slopes[free] - slopes[free].mean(axis=1, keepdims=True)
    lemmas = slopes.shape[1]
    steps = np.linalg.solve(information[free][:, free] * (lemmas - 1) / lemmas, slopes)
    return np.asarray(fit.loglik - point.by_lemma() + (slopes * steps).sum(axis=0) / 2)


def ratio_test(
    likelihood: Likelihood, smaller: Fit, larger: Fit, tested: Sequence[str]
) -> RatioTest:
    """The likelihood ratio against an F distribution; `tested` are the columns in question.

    In a linear regression of m independent units, the ratio is m * log(1 + F * df / df_error)
    exactly. Here m is how many units the estimate's variance effectively rests on.
    """
    ratio = max(2 * (larger.loglik - smaller.loglik), 0.0)
    df = len(larger.basis.names) - len(smaller.basis.names)
    if not (likelihood.groups or likelihood.family.continuous):
        return RatioTest(ratio, df, np.inf, chdtrc(df, ratio))
    df_error, units, inflation = min(_references(likelihood, larger, tested))
    f = df_error / df * np.expm1(min(ratio / units, 700)) / inflation
    return RatioTest(ratio, df, df_error, fdtrc(df, df_error, f))


class _Reference(NamedTuple):
    df_error: float
    """What the coefficients leave of `units`."""
    units: float
    """Satterthwaite's degrees of freedom."""
    inflation: float
    """Kackar and Harville's factor on the estimate's variance, for weights that are estimated."""


def _references(likelihood: Likelihood, fit: Fit, tested: Sequence[str]) -> list[_Reference]:
    """For each tested column.

    V is the covariance of the working responses. Its parameters are the variances and, for a
    family with a spread of its own, a factor on the whole.
    """
    assert fit.summit
    point, effects, x = fit.summit.point, likelihood.effects, fit.basis.vectors
    weight = np.maximum(point.weight, 1e-6 * point.weight.mean())
    variances = likelihood.variances(point.parameters)
    scales = variances + likelihood.noise
    posterior = effects.given(weight, variances)

    def divided_by_v(rows: Iterable[Vector]) -> Matrix:
        found = [weight * (row - posterior.smooth(weight * row)) for row in rows]
        return np.reshape(found, (len(found), len(weight)))

    over_v = divided_by_v(x)
    covariance = np.linalg.inv(x @ over_v.T)

    # How the coefficients' information falls with each parameter, and the information about those.
    by_group = [np.array([sums(group, row) for row in over_v]) for group in likelihood.groups]
    falls = [scale * part @ part.T for scale, part in zip(scales, by_group, strict=True)]
    traces, size = posterior.spread().traces, len(scales)
    information = np.zeros((size + 1, size + 1))
    for i, nudge in enumerate(1e-4 * np.diag(scales)):
        nudged = effects.given(weight, variances + nudge).spread().traces
        information[i, :size] = (traces - nudged) * scales / 2e-4
    if likelihood.family.continuous:
        falls.append(x @ over_v.T)
        information[size] = information[:, size] = np.append(traces * scales, len(weight)) / 2
    information = information[: len(falls), : len(falls)]
    uncertainty = np.linalg.pinv(information + information.T, rtol=1e-7) * 2
    # Maximum likelihood underestimates the parameters by this much.
    bias = uncertainty @ [np.sum(covariance * fall) / 2 for fall in falls]

    found = []
    # A slope is taken apart from its interactions, so a covariate's zero can be anywhere.
    columns = fit.basis.to_columns()[np.isin(fit.basis.names, tested)]
    for column in np.linalg.qr(columns[::-1].T).Q.T:
        direction = covariance @ column
        growth = np.array([direction @ fall @ direction for fall in falls]) / (column @ direction)
        units = 2 / max(growth @ uncertainty @ growth, 1e-9)
        # How the estimate moves with each variance.
        parts = zip(scales, by_group, likelihood.groups, strict=True)
        pulls = np.reshape([s * (direction @ p)[g] for s, p, g in parts], (size, len(weight)))
        moves = divided_by_v(pulls) @ pulls.T - (pulls @ over_v.T) @ covariance @ (over_v @ pulls.T)
        inflation = 1 + np.sum(uncertainty[:size, :size] * moves) / (column @ direction)
        found.append(_Reference(max(units * (1 - growth @ bias), 1.0), units, inflation))
    return found
