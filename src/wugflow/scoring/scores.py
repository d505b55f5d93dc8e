"""Scores of items. An item has a row, with its `id`, for each form that it is predicted from."""

from typing import Any

import numpy as np
import pandas as pd

from wugflow.columns import ENTRY, PATTERNS, PROPERTY, prefixed
from wugflow.errors import InputError
from wugflow.learning.model import Model


def by_item(rows: pd.DataFrame) -> pd.DataFrame:
    """Each item's row for its first known form, by id."""
    return rows.drop_duplicates("id").set_index("id")


def _shown(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[[*ENTRY, *PATTERNS, *prefixed(PROPERTY, rows)]].reset_index(drop=True)


def score_items(model: Model[Any], rows: pd.DataFrame) -> pd.DataFrame:
    """Each item's `score` by id, and its score from each seed where there are several."""
    ids = pd.Index(rows["id"])
    if rows.empty:
        return pd.DataFrame({"score": pd.Series(dtype=float)}, index=ids)
    by_seed = model.score_by_seed(_shown(rows))
    if not ((by_seed >= 0) & np.isfinite(by_seed)).all():
        raise InputError(
            f"{type(model).__name__} gave a score that is not finite. Please report it."
        )
    seeds = {f"seed_{n}": scores for n, scores in enumerate(by_seed, 1) if len(by_seed) > 1}
    scores = pd.DataFrame({"score": by_seed.mean(axis=0), **seeds}, index=ids)
    # The geometric mean: a form must be likely given each known form.
    known = scores.groupby("id")["score"].transform("size").to_numpy()
    return (scores ** (1 / known[:, np.newaxis])).groupby("id", sort=False).prod()


def score_columns(models: dict[str, Model[Any]], rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: score_items(model, rows)["score"] for name, model in models.items()})


def reasons(model: Model[Any], rows: pd.DataFrame) -> pd.DataFrame:
    """Why each item got its score from its first known form, by id."""
    items = by_item(rows)
    return model.explain(_shown(items)).set_axis(items.index)
