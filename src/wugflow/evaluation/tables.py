"""The tables of a comparison. They have their columns and types even when they are empty."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

NO_MODEL = "(none)"
"""Stands for the model in a regression without a prediction."""
EARNED = "delta_aic_earned"
STATISTICS = (EARNED, "pearson", "r_within")
"""Those on which models are compared."""
ENDS = ("", "_low", "_high")
"""What the columns of a statistic and its interval end in."""


class Comparison(NamedTuple):
    models: pd.DataFrame
    classes: pd.DataFrame
    regressions: pd.DataFrame
    additions: pd.DataFrame
    """Whether `model` adds to `given`, for the leader and each other model, both ways."""
    items: pd.DataFrame
    """Each model's prediction, and how far the response lies from the line through them."""
    replicates: pd.DataFrame
    """Each lemma's jackknife deviation in each of `STATISTICS`, on the scale of its interval."""


def _names(text: str) -> list[str]:
    return text.split()


COLUMNS = {
    "models": _names(
        """model n aic delta_aic pearson spearman aic_intercept delta_aic_low delta_aic_high
        pearson_low pearson_high lemma_spearman ceiling seeds aic_seed_sd pearson_seed_sd note
        r_within r_within_low r_within_high ceiling_within delta_aic_earned delta_aic_earned_low
        delta_aic_earned_high kind lemmas classes reversed aic_reversed constant logarithms
        signed_root aic_family aic_status ceiling_method items_left_out items_at_ends"""
    ),
    "classes": _names("model class n pearson spearman"),
    "regressions": _names(
        """model family formula status n loglik aic slope slope_se participant_variance
        lemma_variance item_variance prompt_variance residual_variance likelihood_ratio df df_error
        p data call"""
    ),
    "additions": _names(
        "model given leader family status likelihood_ratio df df_error p slope reversed adds"
    ),
    "items": _names("response_id model score prediction residual"),
    "tuning": _names("model fold lemmas settings point statistic training_fit"),
    "replicates": ["model", "lemma", *STATISTICS],
}
_TYPES = {
    "str": """model given leader note kind class lemma family formula status data call aic_family
        aic_status ceiling_method settings point statistic""",
    "Int64": "n seeds lemmas classes items_left_out items_at_ends df fold",
    "int64": "response_id",
    "bool": "reversed aic_reversed constant logarithms adds",
}
_TYPE_OF = {column: kind for kind, columns in _TYPES.items() for column in _names(columns)}


def table(name: str, rows: list[dict[str, Any]] | pd.DataFrame) -> pd.DataFrame:
    """Columns that `COLUMNS` lacks, as those of covariates, come last."""
    if isinstance(rows, pd.DataFrame):
        found = rows.reindex(columns=COLUMNS[name])
        return found.astype({column: _TYPE_OF.get(column, "float64") for column in found})
    columns = {}
    for column in dict.fromkeys(chain(COLUMNS[name], *rows)):
        values = [row.get(column) for row in rows]
        kind = _TYPE_OF.get(column)
        columns[column] = pd.array(values, kind) if kind else np.array(values, dtype=float)
    return pd.DataFrame(columns)


def join_notes(notes: Iterable[str]) -> str:
    return "; ".join(filter(None, notes))


def leading_statistic(models: pd.DataFrame) -> str:
    """What the verdict on one measure first rests on."""
    if (models["kind"] != "rating").any():
        return "r_within"
    return EARNED if models[EARNED].notna().any() else "pearson"


def merits(models: pd.DataFrame, statistic: str) -> pd.Series:
    """Higher is better."""
    return -models[statistic] if statistic == EARNED else models[statistic]
