"""The symbols, cells and properties that a network knows, and their numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor

from wugflow.columns import DIRECTION
from wugflow.data.tags import distinctive_features
from wugflow.learning.model import LEMMA, Direction, Lexicon
from wugflow.learning.properties import Known, known_values
from wugflow.storage import read_json, write_json

PADDING, UNKNOWN, END, _FIRST = range(4)


@dataclass(frozen=True)
class Vocabulary:
    symbols: list[str]
    directions: list[Direction]
    features: list[list[str]]
    """Those of each direction. They are stored, so that a new parser of tags changes no model."""
    properties: Known

    @classmethod
    def of(cls, lexicon: Lexicon, sequences: Iterable[pd.Series], cells: Sequence[str]) -> Self:
        """For the lexicon's directions into `cells`, or into any cell if there are none."""
        texts = (text for column in sequences for text in column.unique().tolist())
        symbols = sorted({symbol for text in texts for symbol in text.split()})
        found = map(Direction._make, lexicon.train[DIRECTION].drop_duplicates().to_numpy())
        directions = sorted(
            (direction for direction in found if direction.cell in cells or not cells),
            key=lambda direction: (direction.cell, direction.source != LEMMA, direction.source),
        )
        return cls(
            symbols,
            directions,
            _features(directions),
            known_values(lexicon.train, lexicon.properties),
        )

    def save(self, path: Path) -> None:
        write_json(asdict(self), path)

    @classmethod
    def load(cls, path: Path) -> Self:
        content = read_json(path)
        content["directions"] = list(map(Direction._make, content["directions"]))
        return cls(**content)

    def __len__(self) -> int:
        return _FIRST + len(self.symbols)

    def encode(self, sequences: pd.Series, end: bool = False) -> list[list[int]]:
        number = defaultdict(lambda: UNKNOWN, {s: i for i, s in enumerate(self.symbols, _FIRST)})
        codes, distinct = pd.factorize(sequences)
        tail = [END] * end
        encoded = [[*map(number.__getitem__, text.split()), *tail] for text in distinct.tolist()]
        return [encoded[code] for code in codes.tolist()]

    def direction_numbers(self, rows: pd.DataFrame) -> NDArray[np.int64]:
        """Each row's place in `directions`, or -1."""
        known = pd.MultiIndex.from_tuples(self.directions, names=DIRECTION)
        return np.asarray(known.get_indexer(pd.MultiIndex.from_frame(rows[DIRECTION])))

    def cell_features(self) -> Tensor:
        """Which features each direction has, so that related cells share what is learnt."""
        names = sorted({name for own in self.features for name in own})
        flags = [[name in own for name in names] for own in self.features]
        return torch.tensor(flags, dtype=torch.float32)


def _features(directions: Sequence[Direction]) -> list[list[str]]:
    cells = sorted({direction.cell for direction in directions})
    of_cell = dict(zip(cells, distinctive_features(cells), strict=True))
    return [of_cell[cell] + [f"from:{source}"] * (source != LEMMA) for cell, source in directions]
