"""From a measure's tables to its comparison of models, for the workflow and for `evaluate`."""

from typing import Any

import pandas as pd

from wugflow.data.responses.measures import Measured
from wugflow.evaluation.comparison import Comparison, compare


def compared(
    measured: Measured,
    classes: pd.Series,
    scores: dict[str, pd.DataFrame],
    settings: dict[str, Any],
) -> Comparison:
    """`classes` are by item, for those that the user gave none."""
    facts, responses, trials = measured
    stated = responses["class"]
    responses = responses.assign(
        **{"class": stated.mask(stated == "", responses["item"].map(classes))}
    )
    value, n, scale = responses["value"], responses["n"], facts["scale"]
    unit = (
        (value * n + 0.5) / (n + 1)
        if facts["kind"] != "rating"
        else (value - scale[0]) / (scale[1] - scale[0])
        if scale
        else value * float("nan")
    )
    responses = responses.assign(
        row=responses["item"],
        unit=unit,
        lemma_key=responses["lemma"],
        aggregate=facts["aggregate"] or "mean",
        measure=facts["measure"],
    )
    people = trials.reindex(columns=["response_id", "participant", "response"]).set_axis(
        ["row", "participant", "value"], axis=1
    )
    return compare(responses, people, scores, settings["resamples"])
