"""The items of a planned experiment, where they are not those of a pilot."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from wugflow.data.headers import Layout
from wugflow.data.reading import read_table
from wugflow.errors import InputError
from wugflow.evaluation.arrays import standardise
from wugflow.evaluation.measurement import Measurement, predictions
from wugflow.phonology.segments import normalise
from wugflow.planning.truth import PREDICTIONS, Kind
from wugflow.settings.inputs import Source

_LEMMAS = 2000


def designed_items(
    source: Source, models: list[str], kind: Kind, logarithms: Collection[str]
) -> pd.DataFrame:
    """From a table of wugs with their classes and each model's score, as `design` gives it."""
    table = read_table(source, Layout(["lemma", "form"], ["class", "tag", *models]))
    for column in (column for column in ("class", *models) if column not in table.roles):
        raise InputError(
            f"{table.name} has no column {column!r}. Give the `wugs.tsv` of `design --lists` with "
            "both models, or any table of lemma, form, class and each model's score."
        )
    items = pd.DataFrame(
        {role: table.filled(role).map(normalise) for role in ("lemma", "form", "class")}
    )
    items["tag"] = table["tag"] if "tag" in table.roles else ""
    # A lemma that comes again with the same forms has other properties.
    items["copy"] = items.groupby(["lemma", "tag", "form"]).cumcount()
    items["prompt"] = items.groupby(["lemma", "tag", "copy"]).ngroup()
    table.refuse(
        ~items["prompt"].duplicated(keep=False) & (kind != "rating"),
        lambda row: f"{items['lemma'][row]} has one form, which is no {kind}. Add its rival.",
    )
    measurement = Measurement(kind, None, "mean", items)
    for column, name in zip(PREDICTIONS, models, strict=True):
        scores = table.numbers(name, small=True)
        items[column] = predictions(measurement, scores, name in logarithms or scores.min() < 0)
    return items[["lemma", "prompt", "class", *PREDICTIONS]]


def normal_items(correlation: float, kind: Kind) -> pd.DataFrame:
    """Lemmas with two forms, and normal predictions that have just this correlation."""
    if not -1 < correlation < 1:
        raise InputError(f"A correlation of {correlation:g} is not between -1 and 1. Correct it.")
    random = np.random.default_rng(0)
    # Each pair comes with the models exchanged too, so that the sample favours neither.
    common, own = (np.tile(standardise(z), 2) for z in random.normal(size=(2, _LEMMAS // 2)))
    own[_LEMMAS // 2 :] *= -1
    common, own = common * np.sqrt((1 + correlation) / 2), own * np.sqrt((1 - correlation) / 2)
    one = np.column_stack([common + own, common - own])
    both = np.stack([one, random.permutation(one) if kind == "rating" else -one], axis=1)
    values = 0.5 + 0.5 * both.reshape(-1, 2) / np.abs(both).max()
    lemma = np.repeat(np.arange(_LEMMAS), 2)
    labels = {"lemma": lemma, "prompt": lemma, "class": ["one", "other"] * _LEMMAS}
    return pd.DataFrame(labels | dict(zip(PREDICTIONS, values.T, strict=True)))
