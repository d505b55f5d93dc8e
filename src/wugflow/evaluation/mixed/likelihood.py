"""The Laplace approximation to a mixed model's likelihood, with its exact gradient."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError

from wugflow.evaluation.arrays import Codes, Matrix, Vector, sums
from wugflow.evaluation.mixed.effects import Effects
from wugflow.evaluation.mixed.families import Family

_MAX_VARIANCE = 100.0
"""On the logit scale, intercepts that vary more make every answer certain."""
_MAX_OWN = 14.0


class Point(NamedTuple):
    """The likelihood at one setting of the parameters."""

    parameters: Vector
    loglik: float
    gradient: Vector
    modes: Vector
    """The sum of each row's random intercepts, at their likeliest values."""
    weight: Vector
    by_lemma: Callable[[], Vector]
    """Each lemma's log likelihood, with any participants' intercepts taken as known."""


class Likelihood:
    """The parameters are the family's own, then one for each variance, then the coefficients.

    A variance enters as log(1 + variance / noise), where the noise is that of a group's mean. The
    likelihood is nearly quadratic in that, and the variance can reach 0, as it often does.
    """

    def __init__(self, family: Family, effects: Effects, lemma: Codes) -> None:
        self.family, self.effects, self.lemma = family, effects, lemma
        self.groups = list(effects.groups.values())
        with np.errstate(divide="ignore"):
            weight = np.abs(family.density(family.start, family.own).weight).sum()
        self.noise = np.array([(group.max() + 1) / weight for group in self.groups])
        self.own = slice(len(family.own))
        self.random = slice(self.own.stop, self.own.stop + len(self.groups))
        self.fixed = slice(self.random.stop, None)

    def start(self, basis: Matrix) -> Vector:
        coefficients = basis @ self.family.start / basis.shape[1]
        left = self.family.start - coefficients @ basis
        between = np.array([np.var(sums(g, left) / np.bincount(g)) for g in self.groups])
        return np.concatenate([self.family.own, np.log1p(between / 2 / self.noise), coefficients])

    def bounds(self, size: int) -> tuple[Vector, Vector]:
        low, high = np.full(size, -np.inf), np.full(size, np.inf)
        high[self.own] = _MAX_OWN
        low[self.random], high[self.random] = 1e-8, np.log1p(_MAX_VARIANCE / self.noise)
        return low, high

    def variances(self, parameters: Vector) -> Vector:
        return np.asarray(self.noise * np.expm1(parameters[self.random]))

    def at(self, basis: Matrix, parameters: Vector, modes: Vector) -> Point | None:
        """`basis` has a row for each coefficient. None means that the numbers broke down."""
        try:
            with np.errstate(all="ignore"):
                point = self._at(basis, parameters, modes)
        except LinAlgError:
            return None
        return point if np.isfinite(point.loglik + point.gradient.sum()) else None

    def _at(self, basis: Matrix, parameters: Vector, modes: Vector) -> Point:
        own, variances = parameters[self.own], self.variances(parameters)
        fixed = parameters[self.fixed] @ basis
        for attempt in range(100):
            score, weight, rest = self.family.density(fixed + modes, own)
            try:
                posterior, proper = self.effects.given(weight, variances), True
            except LinAlgError:  # Far from the mode, a beta density can curve upwards.
                weight = np.abs(weight)
                posterior, proper = self.effects.given(weight, variances), False
            step = posterior.smooth(score + weight * modes) - modes
            size = np.abs(step).max()
            if not size > 1e-7:
                break
            # Newton steps overshoot far from the mode; a shrinking bound also ends cycles.
            bound = 2 * 0.93**attempt
            modes = modes + (step if size < bound else np.clip(step, -bound, bound))
        if not (proper and size <= 1e-7):
            raise LinAlgError

        loglik, weight_slope, own_gradient = rest()
        logdet, leverage, traces = posterior.spread()
        # The determinant moves with the parameters directly, and through the modes.
        by_eta = -leverage * weight_slope / 2
        shift = posterior.smooth(by_eta)
        through = by_eta - weight * shift
        # Taking the last small step on paper makes the error second order.
        modes, settled = modes + step, score - weight * step
        total = loglik.sum() + (score + by_eta) @ step - (settled @ modes + logdet) / 2
        pulls = [sums(g, settled) @ sums(g, settled / 2 + through) for g in self.groups]
        gradient = [
            own_gradient(shift + step, -leverage / 2),
            (pulls - traces / 2) * (variances + self.noise),
            basis @ (settled + through),
        ]

        def by_lemma() -> Vector:
            rows = loglik + score * step
            for (name, group), variance in zip(self.effects.groups.items(), variances, strict=True):
                if name != "participant":
                    rows -= variance * sums(group, settled)[group] * settled / 2
            logdets = self.effects.lemma_logdets(weight, variances, self.lemma)
            return sums(self.lemma, rows) - logdets / 2

        return Point(parameters, total, np.concatenate(gradient), modes, weight, by_lemma)
