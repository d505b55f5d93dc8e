"""What the models that reason from real words share: they keep the lexicon, and study a cell
when first asked about it."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import numpy as np
import pandas as pd

from wugflow.columns import DIRECTION
from wugflow.learning.analogy.cells import Cells, Pair
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.model import Direction, Lexicon, Model, Scores
from wugflow.learning.properties import numbered, property_columns
from wugflow.phonology.inventory import Inventory
from wugflow.settings.analogical import AnalogicalSettings
from wugflow.storage import read_json, read_parquet, write_json, write_parquet

_CELLS_KEPT = 8
_KINDS_KEPT = 8


class CellModel(Protocol):
    def score(self, pairs: Sequence[Pair]) -> Sequence[float]: ...


S = TypeVar("S", bound=AnalogicalSettings)
C = TypeVar("C", bound=CellModel)


class AnalogicalModel(Model[S], Generic[S, C]):
    @abstractmethod
    def learn(self, cell: Kinds) -> Callable[[Kind], C]:
        """What gives the model of a cell for each kind of wug. The cell has at least one word."""

    def fit(self, lexicon: Lexicon, seed: int) -> None:
        self._remember(Cells(lexicon.train, lexicon.properties), lexicon.features)

    def save(self, folder: Path) -> None:
        write_parquet(self.cells.table, folder / "lexicon.parquet")
        write_json({"features": self.inventory.features}, folder / "features.json")

    def load(self, folder: Path) -> None:
        table = read_parquet(folder / "lexicon.parquet")
        features = read_json(folder / "features.json")["features"]
        self._remember(Cells(table, property_columns(table)), features)

    def score(self, items: pd.DataFrame) -> Scores:
        scores = np.zeros(len(items))
        for model, rows, pairs in self.by_cell(items):
            scores[rows] = model.score(pairs)
        return scores

    def by_cell(self, items: pd.DataFrame) -> Iterator[tuple[C, list[int], list[Pair]]]:
        """The model, row numbers and encoded items of each kind, in each cell of the lexicon."""
        encode = self.cells.alphabet.encode
        lemmas, forms = items["tap1"].tolist(), items["tap2"].tolist()
        values = numbered(items, self.cells.known)
        for key, rows in items.groupby(DIRECTION).indices.items():
            if (direction := Direction(*key)) not in self.cells:
                continue
            cell, model_for = self._of_cell(direction)
            pairs = {row: (encode(lemmas[row]), encode(forms[row])) for row in rows.tolist()}
            by_kind = defaultdict(list)
            for row, (lemma, _) in pairs.items():
                by_kind[cell.of(lemma, values[row]) if self.cells.known else Kind()].append(row)
            for kind, its in by_kind.items():
                yield model_for(kind), its, [pairs[row] for row in its]

    def _remember(self, cells: Cells, features: dict[str, dict[str, int]]) -> None:
        self.cells = cells
        self.inventory = Inventory(features, cells.alphabet)
        self._of_cell = lru_cache(_CELLS_KEPT)(self._study)

    def _study(self, direction: Direction) -> tuple[Kinds, Callable[[Kind], C]]:
        cell = Kinds(self.cells.entries(direction, self.settings.syncretism), self.cells.known)
        return cell, lru_cache(_KINDS_KEPT)(self.learn(cell))
