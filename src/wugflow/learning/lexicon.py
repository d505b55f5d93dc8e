"""The part of a pattern table that models may learn from."""

import pandas as pd

from wugflow.learning.model import Lexicon
from wugflow.patterns.table import ENTRY, PATTERNS
from wugflow.settings.inputs import HELDOUT, TRAIN, WUG_SETS


def lexicon_of(table: pd.DataFrame, features: dict[str, dict[str, int]]) -> Lexicon:
    """Each entry once, and sorted, so that the order of a file's rows changes no model."""
    real = table[table["dataset"].isin([TRAIN, HELDOUT])]
    real = real.sort_values("dataset", key=lambda dataset: dataset != TRAIN, kind="stable")
    real = real.drop_duplicates(ENTRY).sort_values(ENTRY)
    train, heldout = (
        real.loc[real["dataset"] == dataset, [*ENTRY, "source", *PATTERNS]].reset_index(drop=True)
        for dataset in (TRAIN, HELDOUT)
    )
    return Lexicon(train, heldout, tested_cells(table), features)


def tested_cells(table: pd.DataFrame) -> tuple[str, ...]:
    return tuple(sorted(table.loc[table["dataset"].isin(list(WUG_SETS)), "cell"].unique()))
