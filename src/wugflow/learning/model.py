"""The interface that every model has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugflow.settings.base import Settings
from wugflow.settings.declaration import Declaration

Scores = NDArray[np.float64]
S = TypeVar("S", bound=Settings)
T = TypeVar("T")

LEMMA = "lemma"


class Direction(NamedTuple):
    """What is predicted, and from what. Models learn each direction in its own right."""

    cell: str
    source: str
    """`LEMMA`, or the tag of the known form."""


class NotHandedError(LookupError):
    """A model read a part of the lexicon that it had not asked for."""


class Lexicon:
    """All that a model may learn from. It holds no wugs and no ratings.

    A trained model is identified by what it was handed, so reading any other part is an error.
    The tables have one row per distinct entry, sorted, with these columns:

    - `tap1` and `tap2`: the known form and the form to predict, as segments joined by spaces.
    - `cell` and `source`: the entry's `Direction`.
    - `bap1` and `bap2`, and for M1 and M2 `fap1` and `fap2`.
    - `weight`: how many words the entry counts for. It is above 0, and 1 where there are no counts.
    - `held_out`, for networks with `checkpoints: best`: whether to choose the epoch on it.
    - One for each of `properties`, with "" for a blank. An entry can come again with other values.
    """

    def __init__(
        self,
        train: pd.DataFrame,
        *,
        heldout: pd.DataFrame | None = None,
        tested: tuple[str, ...] | None = None,
        features: dict[str, dict[str, int]] | None = None,
        properties: Sequence[str] = (),
    ) -> None:
        self.train = train
        self.properties = tuple(properties)
        """The names of columns, such as `property:gender`."""
        self._heldout, self._features = heldout, features
        self._tested = None if tested is None else tuple(tested)

    def parts(self) -> dict[str, Any]:
        """What it was made from."""
        optional = {"heldout": self._heldout, "tested": self._tested, "features": self._features}
        return {"train": self.train, **optional, "properties": self.properties}

    @property
    def heldout(self) -> pd.DataFrame:
        """Dataset (b). It is empty where the language has no file for it."""
        return _handed(self._heldout, "heldout")

    @property
    def tested(self) -> tuple[str, ...]:
        """The cells of the wugs."""
        return _handed(self._tested, "tested")

    @property
    def features(self) -> dict[str, dict[str, int]]:
        """Segment -> feature -> +1 or -1. A segment without features, as in spelling, is absent."""
        return _handed(self._features, "features")


def _handed(part: T | None, name: str) -> T:
    if part is None:
        raise NotHandedError(
            f"The model read `{name}` of the lexicon, but was not handed it. "
            "List it in the class's `learns_from`."
        )
    return part


def in_order(given: Any, items: pd.DataFrame) -> Any:
    """A Series or table that has the items' index in another order, put back in theirs."""
    is_indexed = isinstance(given, pd.Series | pd.DataFrame)
    if is_indexed and given.index.sort_values().equals(items.index.sort_values()):
        return given.reindex(items.index)
    return given


class Model(Declaration, ABC, Generic[S]):
    """A row's score depends on that row alone.

    Items to score have the columns of a `Lexicon` table, but for `weight` and `held_out`, and the
    `SPELLINGS`. A property that they lack is blank, as is a value that the lexicon does not have.
    """

    def __init__(self, settings: S) -> None:
        self.settings = settings

    @abstractmethod
    def fit(self, lexicon: Lexicon, seed: int) -> None: ...

    @abstractmethod
    def score(self, items: pd.DataFrame) -> Scores:
        """A finite score for each row, 0 or more unless `logarithms`. Higher is better."""

    def save(self, folder: Path) -> None:
        """Write files into the folder. Without this, a model is fitted again for each use."""
        raise NotImplementedError

    def load(self, folder: Path) -> None:
        """Restore what `save` wrote, without running code from it."""
        raise NotImplementedError

    def knows(self, cell: str) -> bool:
        """Whether it can score this target cell; some learn the tested cells alone."""
        return True

    def score_by_seed(self, items: pd.DataFrame) -> Scores:
        """One row of scores for each seed. Their mean is `score`."""
        return np.asarray(in_order(self.score(items), items))[np.newaxis]

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """Columns that say why each row got its score, where the model can tell."""
        return pd.DataFrame(index=items.index)
