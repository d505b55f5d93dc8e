"""A language's segments: their natural classes, and how alike they are."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugflow.phonology.alphabet import Alphabet


class Value(NamedTuple):
    """A feature with its sign, as in [+nasal]."""

    feature: str
    sign: int

    def __str__(self) -> str:
        return ("+" if self.sign > 0 else "−") + self.feature


class Inventory:
    """Segments are characters of `alphabet`. A natural class is those that have certain values.

    >>> features = {"m": {"nas": 1, "voi": 1}, "b": {"nas": -1, "voi": 1}, "p": {"nas": -1}}
    >>> inventory = Inventory(features, alphabet := Alphabet())
    >>> inventory.describe(inventory.values[alphabet["m"]])
    '[+nas]'
    """

    def __init__(self, features: dict[str, dict[str, int]], alphabet: Alphabet) -> None:
        self.features = {s: dict(sorted(features[s].items())) for s in sorted(features)}
        self.alphabet = alphabet
        self.values = {
            alphabet[segment]: frozenset(map(Value._make, row.items()))
            for segment, row in self.features.items()
        }
        self._likeness = cache(self._shared_classes)

    def members(self, values: Iterable[Value]) -> frozenset[str]:
        wanted = frozenset(values)
        return frozenset(segment for segment, own in self.values.items() if wanted <= own)

    def describe(self, values: frozenset[Value]) -> str:
        """The class with no more features than it takes to pick out its members."""
        members = self.members(values)
        chosen: list[Value] = []
        while values and (not chosen or self.members(chosen) != members):
            chosen.append(min(sorted(values), key=lambda v: len(self.members([*chosen, v]))))
        return f"[{' '.join(map(str, chosen))}]"

    def similarity(self, segment: str, others: Iterable[str]) -> NDArray[np.float64]:
        """Shared over shared and unshared natural classes (Frisch, Pierrehumbert and Broe).

        A segment without features is like itself alone.
        """
        likeness = self._likeness(segment) if segment in self.values else {segment: 1.0}
        return np.array([likeness.get(other, 0.0) for other in others])

    def _shared_classes(self, segment: str) -> dict[str, float]:
        own = self._membership[list(self.values).index(segment)]
        both = np.count_nonzero(own & self._membership, axis=1)
        either = np.count_nonzero(own | self._membership, axis=1)
        return dict(zip(self.values, (both / either).tolist(), strict=True))

    @cached_property
    def _membership(self) -> NDArray[np.bool_]:
        """Whether each segment (a row) is in each natural class (a column)."""
        classes = {frozenset(self.values)}
        for members in {self.members([value]) for value in set().union(*self.values.values())}:
            classes |= {members & other for other in classes}
        return np.array([[segment in c for c in classes] for segment in self.values])
