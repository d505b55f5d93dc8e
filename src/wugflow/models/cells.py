"""A lexicon as the analogical models read it: one cell at a time, one character per segment."""

import pandas as pd

from wugflow.patterns.alphabet import Alphabet

Pair = tuple[str, str]


class Cells:
    def __init__(self, train: pd.DataFrame) -> None:
        self.table = train[["tap1", "tap2", "cell"]].reset_index(drop=True)
        self.alphabet = Alphabet()
        self._rows = self.table.groupby("cell").indices

    def pairs(self, cell: str) -> list[Pair]:
        """The cell's distinct (lemma, form) pairs, in an order that the file's does not affect."""
        rows = self.table.iloc[self._rows.get(cell, [])]
        texts = sorted(set(zip(rows["tap1"].tolist(), rows["tap2"].tolist(), strict=True)))
        return [(self.alphabet.encode(lemma), self.alphabet.encode(form)) for lemma, form in texts]
