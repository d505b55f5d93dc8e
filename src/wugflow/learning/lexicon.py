"""What a model is handed: parts of the pattern table, and the digests that identify them."""

import hashlib
import json
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wugflow.columns import DIRECTION, ENTRY, FAP, PATTERNS, PROPERTY
from wugflow.errors import InputError
from wugflow.learning.model import Lexicon
from wugflow.settings.inputs import HELDOUT, TRAIN, WUG_SETS
from wugflow.settings.models import View

Features = dict[str, dict[str, int]]
_WORDS = ["tap1", "tap2", "cell", "bap1", "bap2"]


class Entries(NamedTuple):
    """Each entry once, and sorted, so that the order of a file's rows changes no model."""

    train: pd.DataFrame
    """`held_out` marks those that were drawn for measuring accuracy."""
    heldout: pd.DataFrame
    """From a file of dataset (b)."""
    tested: tuple[str, ...]
    properties: list[str]

    def without_holdout(self) -> "Entries":
        held = self.train["held_out"]
        train, heldout = (self.train[rows].reset_index(drop=True) for rows in (~held, held))
        return self._replace(train=train, heldout=heldout)


def entries_of(table: pd.DataFrame, view: View) -> Entries:
    properties = [PROPERTY + name for name in view.properties]
    forms = table[table["dataset"].isin([TRAIN, HELDOUT])]
    forms = forms.assign(
        weight=_weights(forms[forms["learnt"]], view), held_out=forms["dataset"] == HELDOUT
    )
    forms["weight"] = forms["weight"].where(forms["learnt"], forms["share"].fillna(1.0))
    forms = forms.loc[
        forms["weight"] > 0,
        [*ENTRY, *PATTERNS, *properties, "weight", "held_out", "learnt", "share"],
    ]
    entry = forms.groupby([*ENTRY, *properties]).ngroup()
    # An entry that both datasets have is the lexicon's.
    own = forms["learnt"] == forms["learnt"].groupby(entry).transform("max")
    forms, groups = forms[own], forms[own].groupby(entry[own])
    entries = forms[~entry[own].duplicated()].set_axis(entry[own].unique()).sort_index()
    entries["held_out"] = groups["held_out"].all()
    if (divided := entries.pop("share").notna()).any():
        # Rounding hides the order in which homophones were added up.
        entries.loc[divided, "weight"] = groups["weight"].sum().round(9).clip(lower=1e-9)
    learnt = entries.pop("learnt")
    if not learnt.any():
        raise InputError(f"No form has a count of {view.min_count:g}. Lower `min_count`.")
    train, heldout = (entries[rows].reset_index(drop=True) for rows in (learnt, ~learnt))
    return Entries(train, heldout, tested_cells(table), properties)


def _weights(forms: pd.DataFrame, view: View) -> pd.Series:
    """A lexeme has one vote in each cell, or as many as its frequency earns it."""
    if forms["count"].isna().all() and (view.min_count or view.weighting != "types"):
        raise InputError(
            "`weighting` and `min_count` need token counts, and this lexicon has none. Head their "
            "column `count`, or set these two only for the languages that have one."
        )
    if not view.min_count and view.weighting == "types":
        return forms["share"].fillna(1.0)
    variants = [forms[key] for key in ("lexeme", *DIRECTION)]
    counts = forms["count"].fillna(0)
    kept = counts.groupby([*variants, forms["tap2"]]).transform("sum") >= view.min_count
    shares = forms["share"] * kept
    shares /= shares.groupby(variants).transform("sum")
    if view.weighting == "types":
        return shares
    tokens = (counts * kept).groupby(variants).transform("sum")
    weights = shares * (np.log1p(tokens) if view.weighting == "log_tokens" else tokens)
    # The votes still add up to the number of lexemes, so that rules are no surer for them.
    counted = weights > 0
    return weights * shares[counted].sum() / weights[counted].sum()


def tested_cells(table: pd.DataFrame) -> tuple[str, ...]:
    return tuple(sorted(table.loc[table["dataset"].isin(list(WUG_SETS)), "cell"].unique()))


def handed(entries: Entries, features: Features, parts: Collection[str]) -> Lexicon:
    """A lexicon with these parts and no others. `digests` must cover all that a part adds."""
    hidden = FAP * ("faps" not in parts) + ["held_out"] * ("holdout" not in parts)
    return Lexicon(
        entries.train.drop(columns=hidden).iloc[: None if "train" in parts else 0],
        heldout=entries.heldout.drop(columns=hidden) if "heldout" in parts else None,
        tested=entries.tested if "tested" in parts else None,
        features=features if "features" in parts else None,
        properties=entries.properties,
    )


def digests(entries: Entries, features: Features) -> dict[str, str]:
    """Of content, not of files, whose bytes change with the version of a library."""
    train, heldout = entries.train, entries.heldout
    annotations = ["source", "weight", *entries.properties]
    return {
        "train": _digest(train[_WORDS]),
        "annotations": _digest([annotations, _digest(train[annotations])]),
        "heldout": _digest(heldout[_WORDS + annotations]),
        "faps": _digest(pd.concat([train[FAP], heldout[FAP]])),
        "holdout": _digest(train[["held_out"]]),
        "tested": _digest(entries.tested),
        "features": _digest(features),
    }


def _digest(content: Any) -> str:
    if not isinstance(content, pd.DataFrame):
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    digest = hashlib.sha256()
    for _, column in content.items():
        if pd.api.types.is_string_dtype(column):
            texts = pa.table({"text": column})[0].cast(pa.large_string()).combine_chunks()
            whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
            digest.update(pc.binary_join(whole, pa.scalar("\n", texts.type))[0].as_buffer())
            digest.update(b"\0")
        else:
            digest.update(column.to_numpy().tobytes())
    return digest.hexdigest()
