"""M4: a wug scores the summed weight of the training entries with its BAP and tag."""

from pathlib import Path

import pandas as pd

from wugflow.learning.model import DIRECTION, Lexicon, Model, Scores
from wugflow.settings.base import Settings
from wugflow.storage import read_parquet, write_parquet

_SERIES = [*DIRECTION, "bap1", "bap2"]


class M4(Model[Settings]):
    def fit(self, lexicon: Lexicon, seed: int) -> None:
        self.counts = lexicon.train.groupby(_SERIES)["weight"].sum().reset_index()

    def score(self, items: pd.DataFrame) -> Scores:
        found = items[_SERIES].merge(self.counts, how="left")
        scores: Scores = found["weight"].fillna(0).to_numpy(dtype=float)
        return scores

    def save(self, folder: Path) -> None:
        write_parquet(self.counts, folder / "counts.parquet")

    def load(self, folder: Path) -> None:
        self.counts = read_parquet(folder / "counts.parquet")
