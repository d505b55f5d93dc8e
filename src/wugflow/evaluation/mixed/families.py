"""How responses are distributed around the linear predictor `eta`.

A family may have parameters of its `own`: a spread, or the thresholds between steps.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, expit, gammaln, logit

from wugflow.evaluation.arrays import Codes, Matrix, Vector, sums


class Rest(NamedTuple):
    """What is needed only once the random effects have settled."""

    loglik: Vector
    weight_slope: Vector
    """The derivative of the weight in `eta`."""
    own_gradient: Callable[[Vector, Vector], Vector]
    """Given `a` and `b`, the gradient in `own` of the sum of loglik + a * score + b * weight."""


class Density(NamedTuple):
    score: Vector
    """The derivative of each row's log likelihood in `eta`."""
    weight: Vector
    """Minus its second derivative."""
    rest: Callable[[], Rest]


class Family:
    name: str
    continuous = False
    """Whether it estimates its own spread. If not, the responses can separate."""
    start: Vector
    """A rough `eta` for each row."""
    own: Vector = np.zeros(0)
    """Rough values of its own parameters."""
    unit = 1.0
    """What 1 on the scale of `eta` is, on the scale that R reports."""

    def density(self, eta: Vector, own: Vector) -> Density:
        raise NotImplementedError


def _no_gradient(a: Vector, b: Vector) -> Vector:
    return np.zeros(0)


class Linear(Family):
    """Its own parameter is the log of the inverse variance."""

    name = "linear"
    continuous = True

    def __init__(self, values: Vector) -> None:
        self.unit = float(values.std())
        self.start = self.y = (values - values.mean()) / self.unit
        self.own = np.array([0.7])

    def density(self, eta: Vector, own: Vector) -> Density:
        weight = np.full(len(eta), np.exp(own[0]))
        gap = self.y - eta
        score = weight * gap

        def rest() -> Rest:
            squares = score * gap
            return Rest(
                (own[0] - squares - np.log(2 * np.pi)) / 2 - np.log(self.unit),
                np.zeros(len(eta)),
                lambda a, b: np.array([(1 - squares).sum() / 2 + a @ score + b @ weight]),
            )

        return Density(score, weight, rest)


class Binomial(Family):
    name = "binomial"

    def __init__(self, k: Vector, n: Vector) -> None:
        self.k, self.n = k, n
        self.ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
        self.start = logit((k + 0.2) / (n + 0.4))

    def density(self, eta: Vector, own: Vector) -> Density:
        p = 1 / (1 + np.exp(-eta))
        weight = self.n * p * (1 - p)

        def rest() -> Rest:
            loglik = self.ways + self.n * np.log(p) - (self.n - self.k) * eta
            return Rest(loglik, weight * (1 - 2 * p), _no_gradient)

        return Density(self.k - self.n * p, weight, rest)


class Multinomial(Family):
    """Counts of the forms in each set, as Poisson counts with a free intercept for the set.

    `Sets` integrates that intercept out, which leaves the multinomial but for a constant.
    """

    name = "multinomial"

    def __init__(self, k: Vector, sets: Codes) -> None:
        self.k = k
        n = sums(sets, k)
        constant = gammaln(n + 1) + n - (n - 0.5) * np.log(n)
        self.constant = (constant / np.bincount(sets))[sets] - gammaln(k + 1)
        self.start = np.log(k + 0.5)

    def density(self, eta: Vector, own: Vector) -> Density:
        mean = np.exp(eta)
        return Density(
            self.k - mean,
            mean,
            lambda: Rest(self.k * eta - mean + self.constant, mean, _no_gradient),
        )


class Ordinal(Family):
    """A cumulative logit. The first threshold is 0, and its own parameters are the log gaps."""

    name = "ordinal"

    def __init__(self, step: Codes) -> None:
        self.step = step
        self.counts = np.bincount(step)
        share = self.counts / len(step)
        thresholds = 1.2 * logit(share.cumsum()[:-1])
        self.own = np.log(np.diff(thresholds))
        self.start = (1.2 * logit(share.cumsum() - share / 2) - thresholds[0])[step]

    def density(self, eta: Vector, own: Vector) -> Density:
        gaps = np.exp(own)
        # Each step's chance is P(not above it) * P(not below it) * (1 - exp(-its gap)).
        odds = np.exp(np.concatenate([[-np.inf, 0], gaps.cumsum(), [np.inf]]))
        rising = np.exp(eta)
        under = 1 / (1 + rising * (1 / odds[1:])[self.step])
        over = rising / (rising + odds[self.step])
        upper, lower = under * (1 - under), over * (1 - over)

        def rest() -> Rest:
            width = np.concatenate([[0], np.log(-np.expm1(-gaps)), [0]])
            upper_slope, lower_slope = upper * (2 * under - 1), lower * (1 - 2 * over)

            def own_gradient(a: Vector, b: Vector) -> Vector:
                by_upper = sums(self.step, 1 - under + a * upper - b * upper_slope)
                by_lower = sums(self.step, over - 1 + a * lower - b * lower_slope)
                by_threshold = by_upper[1:-1] + by_lower[2:]
                by_gap = by_threshold[::-1].cumsum()[::-1] + self.counts[1:-1] / np.expm1(gaps)
                return np.asarray(gaps * by_gap)

            loglik = np.log(under * over) + width[self.step]
            return Rest(loglik, upper_slope + lower_slope, own_gradient)

        return Density(under - over, upper + lower, rest)


_STEP = 1e-3
_STENCIL = 1 + _STEP * np.arange(-2, 3)[:, None]
_WEIGHTS = np.array([[0, 0, 12, 0, 0], [1, -8, 0, 8, -1], [-1, 16, -30, 16, -1]]) / 12


def _polygamma(x: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Digamma and two derivatives, to eight digits. SciPy's take twenty times as long."""
    value, first, second = (_WEIGHTS @ digamma(_STENCIL * x.ravel())).reshape(3, *x.shape)
    step = _STEP * x
    return value, first / step, second / step**2


class Beta(Family):
    """With a logit link. Its own parameter is the log precision."""

    name = "beta"
    continuous = True

    def __init__(self, y: Vector) -> None:
        self.logs = np.log([y, 1 - y])
        self.start = 0.85 * logit(y)
        self.own = np.log([max(y.mean() * (1 - y.mean()) / y.var() - 1, 1.0)])

    def density(self, eta: Vector, own: Vector) -> Density:
        phi = np.exp(own[0])
        mu = expit([eta, -eta])
        shape = mu * phi
        link = mu[0] * mu[1]
        link1 = link * (mu[1] - mu[0])
        psi, psi1, psi2 = _polygamma(shape)
        gap = self.logs - psi
        # by_muN is the Nth derivative of the log density in the mean.
        by_mu1, by_mu2 = phi * (gap[0] - gap[1]), -(phi**2) * (psi1[0] + psi1[1])

        def rest() -> Rest:
            by_mu3 = -(phi**3) * (psi2[0] - psi2[1])
            third = by_mu3 * link**3 + 3 * by_mu2 * link * link1 + by_mu1 * link * (1 - 6 * link)
            phi_mu1 = by_mu1 - phi * (shape[0] * psi1[0] - shape[1] * psi1[1])
            phi_mu2 = 2 * by_mu2 - phi**2 * (shape * psi2).sum(axis=0)
            direct = len(eta) * phi * digamma(phi) + (shape * gap).sum()
            of_score, of_weight = phi_mu1 * link, -(phi_mu2 * link**2 + phi_mu1 * link1)
            return Rest(
                gammaln(phi) + ((shape - 1) * self.logs - gammaln(shape)).sum(axis=0),
                -third,
                lambda a, b: np.array([direct + a @ of_score + b @ of_weight]),
            )

        return Density(by_mu1 * link, -(by_mu2 * link**2 + by_mu1 * link1), rest)
