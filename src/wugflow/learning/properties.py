"""Properties of lexemes, such as gender, as numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BLANK = 0
Numbers = NDArray[np.int32]
Known = dict[str, list[str]]
"""The values that the lexicon has in each property's column."""


class PropertyValue(NamedTuple):
    column: str
    value: str

    def __str__(self) -> str:
        return f"{self.column.removeprefix('property:')}: {self.value}"


def known_values(train: pd.DataFrame, columns: Sequence[str]) -> Known:
    return {column: sorted(set(train[column].unique()) - {""}) for column in sorted(columns)}


def property_columns(table: pd.DataFrame) -> list[str]:
    return [column for column in table if column.startswith("property:")]


def listed(known: Known) -> list[PropertyValue]:
    """All values, in the order of their numbers, which start at 1."""
    return [PropertyValue(column, value) for column in known for value in known[column]]


def numbered(rows: pd.DataFrame, known: Known) -> Numbers:
    """A column for each property. What is missing, or unknown to the lexicon, is `BLANK`.

    >>> nouns = pd.DataFrame({"property:gender": ["die", "", "le"]})
    >>> numbered(nouns, {"property:animate": ["yes"], "property:gender": ["der", "die"]}).tolist()
    [[0, 3], [0, 0], [0, 0]]
    """
    numbers = np.full((len(rows), len(known)), BLANK, dtype=np.int32)
    first = 1
    for position, (column, values) in enumerate(known.items()):
        if column in rows:
            found = pd.Index(values).get_indexer(rows[column])
            numbers[:, position] = np.where(found < 0, BLANK, first + found)
        first += len(values)
    return numbers


def clash(one: Numbers, other: Numbers) -> NDArray[np.bool_]:
    """Where two values differ. A blank on either side matches anything."""
    return np.asarray((one != other) & (one != BLANK) & (other != BLANK))
