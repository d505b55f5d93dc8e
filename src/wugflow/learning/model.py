"""The interface that every model has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugflow.settings.base import Settings

Scores = NDArray[np.float64]
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Lexicon:
    """All that a model may learn from. It holds no wugs and no ratings.

    The tables have one row per distinct entry, with the columns `tap1` and `tap2` (lemma and
    form as segments joined by spaces), `cell`, `bap1`, `bap2`, `fap1` and `fap2`.
    """

    train: pd.DataFrame
    heldout: pd.DataFrame
    tested: tuple[str, ...]
    """The cells of the wugs."""
    features: dict[str, dict[str, int]]
    """Segment -> feature -> +1 or -1. A segment without features, as in spelling, is absent."""


class Model(ABC, Generic[S]):
    """Items to score have the columns of a `Lexicon` table; a row's score depends on it alone."""

    def __init__(self, settings: S) -> None:
        self.settings = settings

    @abstractmethod
    def fit(self, lexicon: Lexicon, seed: int) -> None: ...

    @abstractmethod
    def score(self, items: pd.DataFrame) -> Scores:
        """A finite score, 0 or more, for each row. Higher is better."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Restore what `save` wrote, without running code from it."""

    def knows(self, cell: str) -> bool:
        """Whether it can score this cell of the lexicon; some learn the tested cells alone."""
        return True

    def score_by_seed(self, items: pd.DataFrame) -> Scores:
        """One row of scores for each seed. Their mean is `score`."""
        return self.score(items)[np.newaxis]

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """Columns that say why each row got its score, where the model can tell."""
        return pd.DataFrame(index=items.index)
