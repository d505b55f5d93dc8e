"""A lexicon as the analogical models read it: one cell at a time, one character per segment."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugflow.learning.model import DIRECTION, Direction
from wugflow.phonology.alphabet import Alphabet

Pair = tuple[str, str]


class Cells:
    def __init__(self, train: pd.DataFrame) -> None:
        self.table = train[["tap1", "tap2", *DIRECTION]].reset_index(drop=True)
        self.alphabet = Alphabet()
        self._rows = self.table.groupby(DIRECTION).indices

    def __contains__(self, direction: Direction) -> bool:
        return direction in self._rows

    def pairs(self, direction: Direction, syncretism: float | None) -> list[Pair]:
        """The cell's distinct (lemma, form) pairs, in an order that the file's does not affect.

        Cells that have the same form for at least the share `syncretism` of lemmas are pooled.
        """
        own = self._rows.get(direction, np.array([], dtype=int))
        rows = self.table.iloc[own if syncretism is None else self._pooled(own, syncretism)]
        texts = sorted(set(zip(rows["tap1"].tolist(), rows["tap2"].tolist(), strict=True)))
        return [(self.alphabet.encode(lemma), self.alphabet.encode(form)) for lemma, form in texts]

    def _pooled(self, own: NDArray[np.intp], syncretism: float) -> NDArray[np.intp]:
        lemma, pair, cell = self._codes
        shared = np.bincount(cell, np.isin(lemma, lemma[own], kind="table"))
        same = np.bincount(cell, np.isin(pair, pair[own], kind="table"))
        # The added 1 keeps a few shared lemmas from passing for syncretism.
        alike = same >= syncretism * (shared + 1)
        alike[cell[own]] = True
        return np.flatnonzero(alike[cell])

    @cached_property
    def _codes(self) -> list[NDArray[np.intp]]:
        keys = (["tap1"], ["tap1", "tap2"], DIRECTION)
        return [self.table.groupby(key, sort=False).ngroup().to_numpy() for key in keys]
