"""Finding the maximum of a likelihood: quasi-Newton steps within bounds, from its true curvature.

SciPy's bounded optimisers cannot be given the curvature, and so need several times the steps.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugflow.evaluation.arrays import Matrix, Vector
from wugflow.evaluation.mixed.likelihood import Point

Evaluate = Callable[[Vector, Vector], Point | None]
"""From parameters, and a guess at the modes."""
_NUDGE = 1e-4
_TOLERANCE = 1e-8
"""Twice the log likelihood that may be left to gain."""


class Summit(NamedTuple):
    point: Point
    reached: bool
    information: Matrix
    lemma_slopes: Matrix
    """The gradient of each lemma's log likelihood, in a column."""
    free: NDArray[np.bool_]
    """The parameters that no bound holds."""


def maximise(
    evaluate: Evaluate, point: Point, bounds: tuple[Vector, Vector], known: Matrix
) -> Summit:
    """`known` is a guess at the information about the first parameters. It may be empty."""
    found = _curvature(evaluate, point, known)
    for _ in range(5):
        if not found:
            break
        point = _climb(evaluate, point, _positive(found[0]), bounds)
        # The steps' own estimate of the curvature is no proof of a maximum.
        if found := _curvature(evaluate, point, known[:0, :0]):
            step, free = _step(point, _positive(found[0]), bounds)
            if step @ point.gradient < 100 * _TOLERANCE:
                return Summit(point, True, *found, free)
    return Summit(point, False, known, known, np.zeros(0, dtype=bool))


def _curvature(evaluate: Evaluate, point: Point, known: Matrix) -> tuple[Matrix, Matrix] | None:
    """The information and the lemmas' slopes, by nudging each parameter that `known` lacks."""
    size, old, by_lemma = len(point.parameters), len(known), point.by_lemma()
    information, slopes = np.zeros((size, size)), np.zeros((size, len(by_lemma)))
    information[:old, :old] = known
    for i in range(old, size):
        near = evaluate(point.parameters + _NUDGE * (np.arange(size) == i), point.modes)
        if near is None:
            return None
        information[i] = (point.gradient - near.gradient) / _NUDGE
        information[:old, i] = information[i, :old]
        slopes[i] = (near.by_lemma() - by_lemma) / _NUDGE
    return (information + information.T) / 2, slopes


def _positive(information: Matrix) -> Matrix:
    values, vectors = np.linalg.eigh(information)
    return np.asarray(vectors * np.maximum(np.abs(values), 1e-10) @ vectors.T)


def _step(
    point: Point, information: Matrix, bounds: tuple[Vector, Vector]
) -> tuple[Vector, NDArray[np.bool_]]:
    lowest, highest = point.parameters <= bounds[0], point.parameters >= bounds[1]
    step, free = point.gradient, np.ones(len(lowest), dtype=bool)
    information = information * (1 + 1e-12 * np.eye(len(free)))  # Never singular by rounding.
    for attempt in range(len(free) + 1):
        blocked = (lowest & (step < 0)) | (highest & (step > 0))
        if attempt and not blocked.any():
            break
        free &= ~blocked
        step = np.zeros(len(free))
        step[free] = np.linalg.solve(information[free][:, free], point.gradient[free])
    return step, free


def _climb(
    evaluate: Evaluate, point: Point, information: Matrix, bounds: tuple[Vector, Vector]
) -> Point:
    for _ in range(60):
        step, _ = _step(point, information, bounds)
        if step @ point.gradient < _TOLERANCE:
            break
        step *= min(1, max(1.5, np.abs(point.parameters).max() / 2) / np.abs(step).max())
        for _ in range(15):
            ahead = evaluate(np.clip(point.parameters + step, *bounds), point.modes)
            if ahead and ahead.loglik >= point.loglik - _TOLERANCE / 10:
                break
            step /= 3
        else:
            break
        moved, change = ahead.parameters - point.parameters, point.gradient - ahead.gradient
        point, expected = ahead, information @ moved
        if not (curved := moved @ expected) > 0:
            break
        # The BFGS update, with Powell's damping to keep the matrix positive.
        if moved @ change < 0.2 * curved:
            change = expected + 0.8 * curved / (curved - moved @ change) * (change - expected)
        information = information - np.outer(expected, expected) / curved
        information += np.outer(change, change) / (moved @ change)
    return point
