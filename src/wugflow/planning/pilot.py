"""The truth according to a run: the mixed model of its responses, with both models' predictions."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wugflow.errors import InputError, suggest
from wugflow.evaluation.arrays import Vector
from wugflow.evaluation.designs import mixed_design
from wugflow.evaluation.measurement import Measurement
from wugflow.evaluation.mixed.fit import FITTED, Fit
from wugflow.evaluation.regression import Regression
from wugflow.layout import LanguageFolder
from wugflow.planning.quirks import Quirks, quirks
from wugflow.planning.truth import PREDICTIONS, Truth
from wugflow.scoring.trained import Trained
from wugflow.storage import read_json, read_parquet

_CERTAIN = 20.0
"""The logit of a class that nobody chose, or that everybody rated at one end."""


class Pilot(NamedTuple):
    name: str
    models: list[str]
    measurement: Measurement
    items: pd.DataFrame
    """`lemma`, `prompt`, `class` and the `PREDICTIONS`, for each informative response."""
    simulated: bool


def read_pilot(
    results: Path, language: str | None, measure: str | None, models: list[str]
) -> Pilot:
    folder = Trained(results, language).folder
    description = read_json(folder.description)
    if not (description.get("measures") and folder.evaluation_record.exists()):
        raise InputError(
            f"{folder.root} has no evaluated responses. Name the results of a pilot, or leave them "
            "out and state the effect and the variances."
        )
    # The dev set comes first, and keeps a name that the test set has too.
    measures = {facts["measure"]: facts for facts in reversed(description["measures"])}
    if measure is None and len(measures) == 1:
        [measure] = measures
    if measure not in measures:
        raise InputError(f"Name a measure of {folder.root}. {suggest(measure or '', measures)}")
    facts = measures[measure]
    predictions = _table(folder, "items", facts)
    scored = list(predictions["model"].unique())
    if len(models := models or scored) != 2:
        raise InputError(f"Name the two models to tell apart. {suggest('', scored)}")
    for name in set(models) - set(scored):
        raise InputError(f"{folder.root} evaluated no model {name!r}. {suggest(name, scored)}")
    measurement = Measurement(
        facts["kind"],
        tuple(facts["scale"]) if facts["scale"] else None,
        facts["aggregate"] or "mean",
        _table(folder, "responses", facts).set_index("response_id"),
        _table(folder, "trials", facts),
    )
    wide = predictions.pivot(index="response_id", columns="model", values="prediction")
    items = measurement.informative().responses[["lemma", "prompt", "class"]]
    items = items.join(wide[models].set_axis(PREDICTIONS, axis=1))
    simulated = description["settings"]["simulated"]
    return Pilot(f"{folder.name}, {measure}", models, measurement, items, simulated)


def _table(folder: LanguageFolder, name: str, facts: dict[str, Any]) -> pd.DataFrame:
    table = read_parquet(folder.evaluated(name))
    return table[(table["dataset"] == facts["dataset"]) & (table["measure"] == facts["measure"])]


class Estimate(NamedTuple):
    truth: Truth
    errors: Vector
    """The slopes' standard errors."""
    family: str
    lacking: list[str]
    """The variances that these responses cannot show."""
    quirks: Quirks


def estimate(pilot: Pilot) -> Estimate:
    measurement, items = pilot.measurement, pilot.items
    regression = Regression(design := mixed_design(measurement))
    result = regression.null
    for column in PREDICTIONS:
        result = regression.fit(items[column].to_numpy(), result, column)
    fit = result.fit
    if fit.status != FITTED or not set(PREDICTIONS) <= set(fit.estimates):
        why = "the predictions repeat each other" if fit.status == FITTED else fit.status
        raise InputError(
            f"The mixed model of {pilot.name} with both models has no fit ({why}). Use another "
            "pilot, or leave it out and state the effect and the variances."
        )
    # A regression of one class's rows is in the difference between two appeals.
    part = 1.0 if design.by_class else 0.5
    slopes, errors = (
        part * np.array([own[c] for c in PREDICTIONS]) for own in (fit.estimates, fit.errors)
    )
    intercepts = _intercepts(regression, fit, measurement)
    by_participant = design.table == "trials" or design.family != "linear"
    rated, steps, thresholds = not measurement.has_shares, None, None
    if design.family == "ordinal" and fit.summit:
        gaps = np.exp(fit.summit.point.parameters[regression.likelihood.own])
        steps, thresholds = np.unique(design.rows["y"]), np.append(0, gaps.cumsum())
    listed = measurement.informative().responses.groupby("prompt")["value"].sum()
    truth = Truth(
        measurement.kind,
        slopes,
        dict(fit.variances),
        intercepts,
        float(design.rows["class"].map(intercepts).mean()) if rated else 0.0,
        measurement.scale,
        steps,
        thresholds,
        measurement.aggregate,
        by_participant,
        0.0 if rated else float(np.clip(1 - listed.mean(), 0, 1)),
    )
    shown = {*fit.variances, *(["lemma"] if fit.variances.keys() & {"item", "prompt"} else [])}
    lacking = [name for name in ("lemma", "participant") if name not in shown and by_participant]
    own = quirks(regression, fit, items, only_means=not by_participant)
    return Estimate(truth, errors, design.family, lacking, own)


def _intercepts(regression: Regression, fit: Fit, measurement: Measurement) -> dict[str, float]:
    design, responses = regression.design, measurement.informative().responses
    level = fit.estimates.get("(Intercept)", 0.0)
    if design.family == "linear":  # The fitter works on centred responses.
        level += design.rows["y"].mean()
    fitted, values = set(design.rows["class"]), responses.groupby("class")["value"].mean()
    if not design.by_class:
        # Appeals differ by slope * (share - 1/2), where the regression has slope * share.
        level += sum(fit.estimates[column] for column in PREDICTIONS) / 2
        level -= 0.5 * (design.family == "linear")
        return {name: level / 2 if name in fitted else -level / 2 for name in values.index}
    found = {name: level + fit.estimates.get(f"class{name}", 0.0) for name in sorted(fitted)}
    if measurement.has_shares:  # Only differences count, and another class should be ordinary.
        found = (pd.Series(found) - np.mean(list(found.values()))).to_dict()
    top = not measurement.has_shares and values > design.rows["y"].mean()
    return dict(pd.Series(np.where(top, _CERTAIN, -_CERTAIN), values.index)) | found
