"""A lexicon as the analogical models read it: one cell at a time, one character per segment."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from wugflow.learning.model import DIRECTION, Direction
from wugflow.phonology.alphabet import Alphabet

Pair = tuple[str, str]
_PAIR = ["tap1", "tap2"]


class Word(NamedTuple):
    lemma: str
    form: str
    weight: float = 1.0


class Cells:
    def __init__(self, train: pd.DataFrame) -> None:
        self.table = train[[*_PAIR, *DIRECTION, "weight"]].reset_index(drop=True)
        self.alphabet = Alphabet()
        self._rows = self.table.groupby(DIRECTION).indices

    def __contains__(self, direction: Direction) -> bool:
        return direction in self._rows

    def words(self, direction: Direction, syncretism: float | None) -> list[Word]:
        """The cell's distinct (lemma, form) pairs, in an order that the file's does not affect.

        Cells that have the same form for at least the share `syncretism` of lemmas are pooled.
        """
        if direction not in self:
            return []
        rows = self.table.iloc[self._rows[direction]]
        if syncretism is not None:
            rows = pd.concat([rows, self._borrowed(direction, syncretism)])
        weights = rows.groupby(_PAIR)["weight"].max()
        encode = self.alphabet.encode
        return [Word(encode(lemma), encode(form), w) for (lemma, form), w in weights.items()]

    def _borrowed(self, direction: Direction, syncretism: float) -> pd.DataFrame:
        """The pairs that only the cells pooled with this one have, each at its mean weight."""
        codes, entries = self._codes, self._entries
        own = entries[entries["cell"] == codes["cell"].iloc[self._rows[direction][0]]]
        own_share = np.bincount(own["pair"], own["share"], minlength=len(codes))
        shared_lemma = np.isin(entries["lemma"], own["lemma"], kind="table")
        shared = np.bincount(entries["cell"], entries["share"] * shared_lemma)
        same = np.bincount(
            entries["cell"], np.minimum(entries["share"], own_share[entries["pair"]])
        )
        # The added 1 keeps a few shared lemmas from passing for syncretism.
        alike = same >= syncretism * (shared + 1)
        rows = self.table[alike[codes["cell"]] & (own_share[codes["pair"]] == 0)]
        return rows.groupby(_PAIR, as_index=False)["weight"].mean()

    @cached_property
    def _codes(self) -> pd.DataFrame:
        keys = {"lemma": ["tap1"], "pair": _PAIR, "cell": DIRECTION}
        return pd.DataFrame(
            {k: self.table.groupby(by, sort=False).ngroup() for k, by in keys.items()}
        )

    @cached_property
    def _entries(self) -> pd.DataFrame:
        """Each entry's weight as a share of that of its lemma's commonest variant in the cell."""
        codes = self._codes.assign(weight=self.table["weight"])
        entries = codes.groupby(list(self._codes), sort=False, as_index=False).max()
        commonest = entries.groupby(["lemma", "cell"], sort=False)["weight"].transform("max")
        return entries.assign(share=entries["weight"] / commonest)
