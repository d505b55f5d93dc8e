"""What a power analysis assumes, put together from a pilot, a design and what the user states."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from wugflow.errors import InputError, suggest
from wugflow.evaluation.arrays import Vector, is_constant
from wugflow.evaluation.designs import MAX_STEPS
from wugflow.evaluation.wording import listed
from wugflow.planning.pilot import Pilot, estimate
from wugflow.planning.truth import PREDICTIONS, Kind, Truth, effect_units, within_classes

_GROUPS = ("lemma", "participant", "item")


class Assumptions(NamedTuple):
    truth: Truth
    appeal: Vector
    """Of each item."""
    sentences: list[str]


def assume(
    pilot: Pilot | None,
    items: pd.DataFrame,
    models: list[str],
    kind: Kind,
    effect: Sequence[float],
    variances: Mapping[str, float],
    steps: int | None,
) -> Assumptions:
    """What is stated overrides the pilot."""
    for own in (items, pilot.items) if pilot else (items,):
        _check_predictions(own, models)
    if len(effect) not in (0, 2) or not np.isfinite(effect).all():
        raise InputError("State an effect for each of the two models, as in 0.8,0.2.")
    if pilot and steps:
        raise InputError("The pilot says how many steps there are. Leave out `steps`.")
    found = estimate(pilot) if pilot else None
    truth = found.truth if found else _stated(kind, effect, variances, steps)
    truth = replace(truth, variances=truth.variances | _checked(variances, truth))
    appeal, units = truth.appeal(items), effect_units(items, kind)
    within = within_classes(items, kind)
    if len(effect):
        # Each class keeps its mean appeal.
        slopes = np.array(effect) / units
        appeal = appeal + within.to_numpy() @ (slopes - truth.slopes)
        truth = replace(truth, slopes=slopes)

    linear = found is not None and found.family == "linear"
    figures = [
        f"{name} {value:.2f}" for name, value in zip(models, truth.slopes * units, strict=True)
    ]
    if found and not len(effect):
        errors = found.errors * units
        figures = [f"{own} (SE {error:.2f})" for own, error in zip(figures, errors, strict=True)]
    spreads = [f"{name} {value:.3g}" for name, value in truth.variances.items()]
    sentences = [
        f"Effects, in {'units of the response' if linear else 'logits'} per standard deviation of "
        f"a prediction: {listed(figures)}.",
        f"The predictions correlate {within.corr().iloc[0, 1]:.2f} within classes.",
        f"Variances: {listed(spreads or ['none'])}.",
    ]
    if pilot and found:
        stated = ", but for what was stated" * bool(len(effect) or variances)
        note = " Its responses are simulated." * pilot.simulated
        sentences.insert(0, f"From the {found.family} regression of {pilot.name}{stated}.{note}")
        if lacking := [name for name in found.lacking if name not in variances]:
            sentences.append(
                f"The pilot has no variance by {listed(lacking, 'or')}, which counts as 0 "
                "unless stated, so the power may be too high."
            )
        if not items["class"].isin(list(truth.intercepts)).all():
            sentences.append("A class that the pilot lacks gets its average intercept.")
        overridden = len(effect) or variances.keys() - {"participant"}
        if items is pilot.items and found.quirks.appeal.any() and not overridden:
            appeal = appeal + found.quirks.appeal
            truth = replace(truth, variances=truth.variances | found.quirks.variances)
            sentences.append("The pilot's lemmas keep their own random intercepts.")
    return Assumptions(truth, appeal, sentences)


def _check_predictions(items: pd.DataFrame, models: list[str]) -> None:
    for column, name in zip(PREDICTIONS, models, strict=True):
        if items.groupby("class")[column].agg(is_constant).all():
            raise InputError(
                f"{name} predicts no differences within classes for these items, so there is "
                "nothing to simulate. Choose another model, or other items."
            )


def _stated(
    kind: Kind, effect: Sequence[float], variances: Mapping[str, float], steps: int | None
) -> Truth:
    if not len(effect) or not {"lemma", "participant"} <= variances.keys():
        raise InputError(
            "Name the results of a pilot, or state the effects and both of these variances: "
            "--effect 0.8,0.2 --variance lemma=0.3 --variance participant=0.5."
        )
    if steps is not None and (kind != "rating" or not 2 <= steps <= MAX_STEPS):
        raise InputError(f"`steps` is for ratings, and from 2 to {MAX_STEPS}. Correct it.")
    truth, steps = Truth(kind, np.zeros(2), {}), steps or 7
    if kind != "rating":
        return truth
    # An ordinary participant would give an ordinary form each step equally often.
    thresholds = logit(np.arange(1, steps) / steps)
    return replace(truth, scale=(1, steps), steps=np.arange(1.0, steps + 1), thresholds=thresholds)


def _checked(variances: Mapping[str, float], truth: Truth) -> dict[str, float]:
    groups = {*_GROUPS, *truth.variances} - (set() if truth.by_participant else {"participant"})
    for name, value in variances.items():
        if name not in groups:
            raise InputError(f"This model has no variance by {name!r}. {suggest(name, groups)}")
        if not 0 <= value < np.inf:
            raise InputError(f"The variance by {name} is {value:g}. State one of 0 or more.")
    return dict(variances)
