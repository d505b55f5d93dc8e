"""A lexicon as the analogical models read it: one cell at a time, one character per segment."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugflow.columns import DIRECTION
from wugflow.learning.model import Direction
from wugflow.learning.properties import Numbers, known_values, numbered
from wugflow.phonology.alphabet import Alphabet

Pair = tuple[str, str]
_PAIR = ["tap1", "tap2"]


class Word(NamedTuple):
    lemma: str
    form: str
    weight: float = 1.0


class Entries(NamedTuple):
    """A cell's words. One has several entries if it is listed with different properties."""

    words: list[Word]
    word_of: NDArray[np.intp]
    weights: NDArray[np.float64]
    values: Numbers


class Cells:
    def __init__(self, train: pd.DataFrame, properties: Sequence[str] = ()) -> None:
        self.known = known_values(train, properties)
        self.table = train[[*_PAIR, *DIRECTION, "weight", *self.known]].reset_index(drop=True)
        self.alphabet = Alphabet()
        self._rows = self.table.groupby(DIRECTION).indices

    def __contains__(self, direction: Direction) -> bool:
        return direction in self._rows

    def entries(self, direction: Direction, syncretism: float | None) -> Entries:
        """The cell's distinct (lemma, form) pairs, in an order that the file's does not affect.

        Cells that have the same form for at least the share `syncretism` of lemmas are pooled.
        """
        rows = self.table.iloc[self._rows[direction]]
        if syncretism is not None:
            rows = pd.concat([rows, self._borrowed(direction, syncretism)])
        by_pair = rows.groupby(_PAIR)["weight"]
        encode = self.alphabet.encode
        words = [Word(encode(lemma), encode(form), w) for (lemma, form), w in by_pair.max().items()]
        word_of, weights = by_pair.ngroup().to_numpy(), rows["weight"].to_numpy(float)
        return Entries(words, word_of, weights, numbered(rows, self.known))

    def _borrowed(self, direction: Direction, syncretism: float) -> pd.DataFrame:
        """The pairs that only the cells pooled with this one have, each at its mean weight."""
        codes, entries = self._codes, self._shares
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
        return rows.groupby([*_PAIR, *self.known], as_index=False)["weight"].mean()

    @cached_property
    def _codes(self) -> pd.DataFrame:
        keys = {"lemma": ["tap1"], "pair": _PAIR, "cell": DIRECTION}
        return pd.DataFrame(
            {k: self.table.groupby(by, sort=False).ngroup() for k, by in keys.items()}
        )

    @cached_property
    def _shares(self) -> pd.DataFrame:
        """Each entry's weight as a share of that of its lemma's commonest variant in the cell."""
        codes = self._codes.assign(weight=self.table["weight"])
        entries = codes.groupby(list(self._codes), sort=False, as_index=False).max()
        commonest = entries.groupby(["lemma", "cell"], sort=False)["weight"].transform("max")
        return entries.assign(share=entries["weight"] / commonest)
