"""Predicting from forms other than the lemma.

An item gets one row for each known form, with that form as `tap1` and a cell that records where
it came from. Patterns and models then need to know nothing about it.
"""

import pandas as pd

from wugflow.data.conventions import Conventions

_FROM = ";from:"


def with_known_forms(lexicon: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """The rows of the lexemes that have every known form, with a column for each of them."""
    for tag in conventions.predict_from:
        if tag != "lemma":
            in_cell = lexicon["cell"] == conventions.known_cell(tag, "predict_from")
            known = lexicon[in_cell].drop_duplicates("tap1").set_index("tap1")["tap2"]
            lexicon = lexicon.assign(**{tag: lexicon["tap1"].map(known)})
    return lexicon.dropna()


def by_source(rows: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """A row per item and known form. Where there is no column for it, the lemma is that form."""
    parts = []
    for tag in conventions.predict_from:
        origin = (
            ""
            if tag == "lemma"
            else _FROM + conventions.known_cell(tag, "predict_from").replace(";", ".")
        )
        known = rows[tag] if origin and tag in rows else rows["tap1"]
        parts.append(rows.assign(tap1=known, cell=rows["cell"] + origin, source=tag))
    extra = [tag for tag in conventions.predict_from if tag != "lemma"]
    table = pd.concat(parts).drop(columns=extra, errors="ignore")
    return table.sort_index(kind="stable").reset_index(drop=True)


def target_cells(cells: pd.Series) -> pd.Series:
    return cells.str.replace(f"{_FROM}.*", "", regex=True)
