"""Patterns as a linguist reads them."""

import pandas as pd

from wugflow.columns import DIRECTION, ENTRY, PATTERNS


def written(table: pd.DataFrame, pattern: str) -> pd.Series:
    """Both halves of each row's `bap` or `fap`, as in `+ ə n / g ə + t`."""
    return table[f"{pattern}1"] + " / " + table[f"{pattern}2"]


def inventory(table: pd.DataFrame, limit: int) -> pd.DataFrame:
    """The commonest patterns of each cell, with their entries counted and three examples."""
    entries = table.drop_duplicates(ENTRY)
    keys = [*DIRECTION, *PATTERNS, "fap_fallback"]
    groups = entries.groupby(keys)
    first = entries.assign(entries=groups["tag"].transform("size"))[groups.cumcount() < 3]
    examples = first["lemma"] + " → " + first["form"]
    found = first.drop_duplicates(keys).nlargest(limit, "entries")
    listed = examples.groupby([first[key] for key in keys]).agg(list).rename("examples")
    found = found.join(listed, on=keys)
    return pd.DataFrame(
        {
            "FAP": written(found, "fap")
            + found["fap_fallback"].map({True: " (fallback)", False: ""}),
            "BAP": written(found, "bap"),
            "tag": found["tag"],
            "entries": found["entries"],
            "examples": found["examples"].map("; ".join),
        }
    )
