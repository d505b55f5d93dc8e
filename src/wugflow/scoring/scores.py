"""Scores of items. An item has one row for each form that it is predicted from."""

from typing import Any

import pandas as pd

from wugflow.errors import InputError
from wugflow.learning.model import Model, Scores


def first_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each item."""
    return rows.iloc[:: max(1, rows["source"].nunique())].reset_index(drop=True)


def score_items(model: Model[Any], rows: pd.DataFrame) -> pd.DataFrame:
    """Each item's `score`, and its score from each seed where there are several."""
    if rows.empty:
        return pd.DataFrame({"score": pd.Series(dtype=float)})
    sources = rows["source"].nunique()
    by_seed = model.score_by_seed(rows.reset_index(drop=True))
    if not ((by_seed >= 0) & (by_seed < float("inf"))).all():
        raise InputError(
            f"{type(model).__name__} gave a score that is not finite. Please report it."
        )

    def combined(scores: Scores) -> Any:
        """The geometric mean: a form must be likely given each known form."""
        return (scores.reshape(-1, sources) ** (1 / sources)).prod(axis=1)

    seeds = {f"seed_{n}": combined(scores) for n, scores in enumerate(by_seed, 1)}
    return pd.DataFrame(
        {"score": combined(by_seed.mean(axis=0)), **(seeds if len(seeds) > 1 else {})}
    )
