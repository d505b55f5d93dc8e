"""What the models that reason from real words share: they keep the lexicon, and study a cell
when first asked about it."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugflow.learning.analogy.cells import Cells, Pair, Word
from wugflow.learning.model import DIRECTION, Direction, Lexicon, Model, Scores
from wugflow.phonology.inventory import Inventory
from wugflow.settings.analogical import AnalogicalSettings
from wugflow.storage import read_json, read_parquet, write_json, write_parquet

_CELLS_KEPT = 8


class CellModel(Protocol):
    def score(self, pairs: Sequence[Pair]) -> Sequence[float]: ...


S = TypeVar("S", bound=AnalogicalSettings)
C = TypeVar("C", bound=CellModel)


class AnalogicalModel(Model[S], Generic[S, C]):
    @abstractmethod
    def learn(self, words: Sequence[Word]) -> C:
        """The model of one cell, from its words. There is at least one."""

    def fit(self, lexicon: Lexicon, seed: int) -> None:
        self._remember(lexicon.train, lexicon.features)

    def save(self, folder: Path) -> None:
        write_parquet(self.cells.table, folder / "lexicon.parquet")
        write_json({"features": self.inventory.features}, folder / "features.json")

    def load(self, folder: Path) -> None:
        features = read_json(folder / "features.json")["features"]
        self._remember(read_parquet(folder / "lexicon.parquet"), features)

    def score(self, items: pd.DataFrame) -> Scores:
        scores = np.zeros(len(items))
        for model, rows, pairs in self.by_cell(items):
            scores[rows] = model.score(pairs)
        return scores

    def by_cell(self, items: pd.DataFrame) -> Iterator[tuple[C, NDArray[np.intp], list[Pair]]]:
        """The model, row numbers and encoded items of each direction that the lexicon has."""
        encode = self.cells.alphabet.encode
        lemmas, forms = items["tap1"].tolist(), items["tap2"].tolist()
        for key, rows in items.groupby(DIRECTION).indices.items():
            if (direction := Direction(*key)) in self.cells:
                pairs = [(encode(lemmas[row]), encode(forms[row])) for row in rows]
                yield self._of_cell(direction), rows, pairs

    def _remember(self, train: pd.DataFrame, features: dict[str, dict[str, int]]) -> None:
        self.cells = Cells(train)
        self.inventory = Inventory(features, self.cells.alphabet)
        self._of_cell = lru_cache(_CELLS_KEPT)(self._study)

    def _study(self, direction: Direction) -> C:
        return self.learn(self.cells.words(direction, self.settings.syncretism))
