"""The note beside a model's figures, which puts the facts in its columns into words."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from wugflow.evaluation.designs import MARGIN
from wugflow.evaluation.intervals import MIN_LEMMAS
from wugflow.evaluation.mixed.fit import EXACT, FAILS, FITTED, SEPARATES
from wugflow.evaluation.tables import join_notes

REVERSED = "higher scores go with lower responses"


def no_aic(status: str) -> str:
    return f"the regression {status}" if status in (SEPARATES, EXACT, FAILS) else status


def note(row: Mapping[str, Any], responses_vary: bool) -> str:
    """`responses_vary` is whether they leave anything to explain within classes."""
    shares, notes = row["kind"] != "rating", []
    if row["items_left_out"]:
        notes.append(
            f"left out: {row['items_left_out']:,} form(s) with no rival, or whose prompt had no "
            "answer among its forms"
        )
    if not row["n"]:
        return join_notes(notes)
    if row["aic_status"] != FITTED:
        notes.append(f"no AIC: {no_aic(row['aic_status'])}")
    elif row["items_at_ends"]:
        moved = row["items_at_ends"]
        notes.append(f"for the AIC, {moved:,} rating(s) moved to {MARGIN:.1%} inside the scale")
    if row["constant"]:
        notes.append(f"constant {'shares' if shares else 'scores'}: the same as intercept only")
    elif pd.isna(row["r_within"]):
        cause = "predictions do not vary" if responses_vary else "too few responses differ"
        notes.append(f"no r_within: {cause} within classes")
    if row["reversed"]:
        notes.append(REVERSED + (" within classes" if shares else ""))
    elif row["aic_reversed"]:
        notes.append(f"in the regression, {REVERSED}")
    if row["lemmas"] < MIN_LEMMAS:
        notes.append(f"no intervals: fewer than {MIN_LEMMAS} lemmas")
    return join_notes(notes)
