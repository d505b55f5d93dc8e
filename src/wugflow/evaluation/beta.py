"""The task's beta regression, `response ~ score + (1 | lemma)`, with a logit link.

It is fitted as glmmTMB fits it: by maximum likelihood under the Laplace approximation.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import digamma, expit, gammaln, logit, zeta

Vector = NDArray[np.float64]

CLAMP = 1e-5
_MAX_VARIANCE = 400.0
_MAX_LOG_PRECISION = 14.0


@dataclass(frozen=True)
class BetaFit:
    aic: float
    slope: float
    """Per standard deviation of the score; 0 for the intercept-only model."""
    precision: float
    lemma_sd: float
    lemma_loglik: Vector
    """Each lemma's share of the log likelihood, in the sorted order of the lemmas."""


def is_constant(values: ArrayLike) -> bool:
    """Whether the values differ by no more than rounding."""
    array = np.asarray(values, dtype=float)
    return bool(np.ptp(array) <= 1e-12 * np.abs(array).max())


def standardise(values: ArrayLike) -> Vector:
    # Dividing by the largest first keeps the squares of tiny probabilities from underflowing.
    array = np.asarray(values, dtype=float)
    array = array / np.abs(array).max()
    return np.asarray((array - array.mean()) / array.std())


def fit_beta(response: ArrayLike, lemmas: ArrayLike, score: ArrayLike | None = None) -> BetaFit:
    """Fit responses on the unit interval. A missing or constant score gives intercept only."""
    y = np.clip(np.asarray(response, dtype=float), CLAMP, 1 - CLAMP)
    columns = [np.ones_like(y)]
    if score is not None and not is_constant(score):
        columns.append(standardise(score))
    design = np.column_stack(columns)
    likelihood = _Likelihood(y, design, np.unique(np.asarray(lemmas), return_inverse=True)[1])

    slopes = np.linalg.lstsq(design, logit(np.clip(y, 0.05, 0.95)))[0]
    mean = expit(design @ slopes)
    precision = np.mean(mean * (1 - mean)) / max(np.var(y - mean), 1e-5) - 1
    found = minimize(
        likelihood.loss,
        np.r_[slopes, np.log(max(precision, 1.0)), 0.05],
        jac=True,
        method="L-BFGS-B",
        bounds=[(-30, 30)] * len(slopes) + [(-5, _MAX_LOG_PRECISION), (0, _MAX_VARIANCE)],
        options={"ftol": 1e-12, "gtol": 1e-5, "maxiter": 1000},
    ).x
    by_lemma = likelihood.evaluate(found)[0]
    return BetaFit(
        aic=float(2 * len(found) - 2 * by_lemma.sum()),
        slope=float(found[1]) if len(slopes) > 1 else 0.0,
        precision=float(np.exp(found[-2])),
        lemma_sd=float(np.sqrt(found[-1])),
        lemma_loglik=by_lemma,
    )


class _Likelihood:
    """The Laplace likelihood and its exact gradient in (slopes, log precision, lemma variance).

    The variance itself is the parameter because it is often exactly 0.
    """

    def __init__(self, y: Vector, design: Vector, lemma: NDArray[np.intp]) -> None:
        self.logs = np.log([y, 1 - y])
        self.design = design
        self.lemma = lemma
        self.modes: Vector = np.zeros(lemma.max() + 1)

    def loss(self, parameters: Vector) -> tuple[float, Vector]:
        by_lemma, gradient = self.evaluate(parameters)
        return -by_lemma.sum() / len(self.lemma), -gradient / len(self.lemma)

    def _total(self, values: Vector) -> Vector:
        return np.asarray(np.bincount(self.lemma, values), dtype=float)

    def evaluate(self, parameters: Vector) -> tuple[Vector, Vector]:
        phi, variance = np.exp(parameters[-2]), parameters[-1]
        fixed = self.design @ parameters[:-2]
        modes = self.modes if variance else np.zeros_like(self.modes)
        for attempt in range(200):
            eta = np.clip(fixed + modes[self.lemma], -30, 30)
            mu = expit([eta, -eta])
            shape = mu * phi
            link = mu[0] * mu[1]
            link1 = link * (mu[1] - mu[0])
            gap, psi1 = self.logs - digamma(shape), zeta(2, shape)
            # by_muN and by_etaN are the Nth derivatives of an item's log density.
            by_mu1, by_mu2 = phi * (gap[0] - gap[1]), -(phi**2) * (psi1[0] + psi1[1])
            by_eta1, by_eta2 = by_mu1 * link, by_mu2 * link**2 + by_mu1 * link1
            pull, curvature = self._total(by_eta1), -self._total(by_eta2)
            step = (variance * pull - modes) / (1 + variance * np.maximum(curvature, 0))
            if np.abs(step).max() < 1e-8:
                break
            # Newton steps overshoot far from the mode; a shrinking bound also ends cycles.
            bound = 0.97**attempt
            modes = modes + np.clip(step, -bound, bound)
        self.modes = modes

        spread = np.maximum(1 + variance * curvature, 1e-8)
        density = gammaln(phi) + ((shape - 1) * self.logs - gammaln(shape)).sum(axis=0)
        penalty = modes**2 / variance if variance else 0.0
        by_lemma = self._total(density) - (penalty + np.log(spread)) / 2

        psi2 = -2 * zeta(3, shape)
        by_mu3 = -(phi**3) * (psi2[0] - psi2[1])
        by_eta3 = by_mu3 * link**3 + 3 * by_mu2 * link * link1 + by_mu1 * link * (1 - 6 * link)
        phi_mu1 = by_mu1 - phi * (shape[0] * psi1[0] - shape[1] * psi1[1])
        phi_mu2 = 2 * by_mu2 - phi**2 * (shape * psi2).sum(axis=0)
        # The log determinant moves with the parameters directly, and through the modes.
        direct = variance / (2 * spread)
        through_mode = direct * self._total(by_eta3) / spread
        weight2, weight1 = direct[self.lemma], variance * through_mode[self.lemma]
        by_phi = (
            phi * digamma(phi)
            + (shape * gap).sum(axis=0)
            + weight2 * (phi_mu2 * link**2 + phi_mu1 * link1)
            + weight1 * phi_mu1 * link
        )
        by_variance = pull**2 / 2 - curvature / (2 * spread) + through_mode * pull
        by_slopes = (by_eta1 + weight2 * by_eta3 + weight1 * by_eta2) @ self.design
        return by_lemma, np.append(by_slopes, [by_phi.sum(), by_variance.sum()])
