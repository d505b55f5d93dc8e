"""Scores of items. An item has a row, with its `id`, for each form that it is predicted from."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wugflow.columns import ENTRY, PATTERNS, PROPERTY, SPELLINGS, prefixed
from wugflow.errors import InputError
from wugflow.learning.model import Model, Scores, in_order

_TAKEN = re.compile(r"id|dataset|row|lemma|form|tag|score|seed_.*")


def by_item(rows: pd.DataFrame) -> pd.DataFrame:
    """Each item's row for its first known form, by id."""
    return rows.drop_duplicates("id").set_index("id")


def _shown(rows: pd.DataFrame) -> pd.DataFrame:
    columns = [*ENTRY, *PATTERNS, *SPELLINGS, *prefixed(PROPERTY, rows)]
    return rows.reindex(columns=columns, fill_value="").reset_index(drop=True)


def score_items(model: Model[Any], rows: pd.DataFrame) -> pd.DataFrame:
    """Each item's `score` by id, and its score from each seed where there are several."""
    ids = pd.Index(rows["id"])
    if rows.empty:
        return pd.DataFrame({"score": pd.Series(dtype=float)}, index=ids)
    by_seed = _checked(model, np.asarray(model.score_by_seed(_shown(rows)), dtype=float), rows)
    seeds = {f"seed_{n}": scores for n, scores in enumerate(by_seed, 1) if len(by_seed) > 1}
    scores = pd.DataFrame({"score": by_seed.mean(axis=0), **seeds}, index=ids)
    # The geometric mean: a form must be likely given each known form.
    if model.logarithms:
        return scores.groupby("id", sort=False).mean()
    known = scores.groupby("id")["score"].transform("size").to_numpy()
    return (scores ** (1 / known[:, np.newaxis])).groupby("id", sort=False).prod()


def _checked(model: Model[Any], by_seed: Scores, rows: pd.DataFrame) -> Scores:
    name = type(model).__name__
    if by_seed.ndim != 2 or by_seed.shape[1] != len(rows):
        raise InputError(
            f"{name} must give one score for each of the {len(rows)} rows it is given."
        )
    bad = ~np.isfinite(by_seed) | ((by_seed < 0) & (not model.logarithms))
    if bad.any():
        seed, row = np.argwhere(bad)[0]
        raise InputError(
            f"{name} scored {rows['tap1'].iloc[row]} → {rows['tap2'].iloc[row]} "
            f"{by_seed[seed, row]}. Scores must be finite, and 0 or more unless the class says "
            "`logarithms = True`."
        )
    return by_seed


def score_columns(models: dict[str, Model[Any]], rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: score_items(model, rows)["score"] for name, model in models.items()})


def reasons(model: Model[Any], rows: pd.DataFrame) -> pd.DataFrame:
    """Why each item got its score from its first known form, by id."""
    items = by_item(rows)
    shown = _shown(items)
    found = in_order(model.explain(shown), shown).set_axis(items.index).rename(columns=str)
    # They are stored beside the items and their scores.
    return found.rename(columns=lambda name: f"its_{name}" if _TAKEN.fullmatch(name) else name)
