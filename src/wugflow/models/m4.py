"""M4: a wug scores the summed weight of the training entries with its BAP and tag."""

from pathlib import Path

import numpy as np
import pandas as pd

from wugflow.columns import DIRECTION
from wugflow.learning.model import Lexicon, Model, Scores
from wugflow.learning.properties import clash, known_values, numbered, property_columns
from wugflow.settings.base import Settings
from wugflow.settings.models import DeclaredM4
from wugflow.storage import read_parquet, write_parquet

_SERIES = [*DIRECTION, "bap1", "bap2"]
_PAIR = ["tap1", "tap2"]


class M4(DeclaredM4, Model[Settings]):
    def fit(self, lexicon: Lexicon, seed: int) -> None:
        apart = [*_PAIR, *lexicon.properties] if lexicon.properties else []
        self.counts = lexicon.train.groupby(_SERIES + apart, as_index=False)["weight"].sum()

    def score(self, items: pd.DataFrame) -> Scores:
        if properties := property_columns(self.counts):
            return self._among_like_words(items, properties)
        found = items[_SERIES].merge(self.counts, how="left")
        scores: Scores = found["weight"].fillna(0).to_numpy(dtype=float)
        return scores

    def _among_like_words(self, items: pd.DataFrame, properties: list[str]) -> Scores:
        """Only words with the wug's values count, and each once, though listed with several."""
        known = known_values(self.counts, properties)
        theirs, own = numbered(self.counts, known), numbered(items, known)
        weights = self.counts["weight"].to_numpy()
        first_of_word = ~self.counts.duplicated(_SERIES + _PAIR).to_numpy()
        attested = self.counts.groupby(_SERIES).indices
        scores = np.zeros(len(items))
        for series, rows in items.groupby(_SERIES).indices.items():
            if (entries := attested.get(series)) is not None:
                values, starts = theirs[entries], np.flatnonzero(first_of_word[entries])
                distinct, which = np.unique(own[rows], axis=0, return_inverse=True)
                like = (weights[entries] * ~clash(values, wug).any(axis=1) for wug in distinct)
                sums = np.array([np.maximum.reduceat(w, starts).sum() for w in like])
                scores[rows] = sums[which]
        return scores

    def save(self, folder: Path) -> None:
        write_parquet(self.counts, folder / "counts.parquet")

    def load(self, folder: Path) -> None:
        self.counts = read_parquet(folder / "counts.parquet")
