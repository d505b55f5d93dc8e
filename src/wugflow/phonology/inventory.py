"""A language's segments: their natural classes, and how alike they are."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wugflow.phonology.alphabet import Alphabet


def intersections(masks: Iterable[int]) -> set[int]:
    """What each subset of the bit masks has in common.

    >>> sorted(intersections([0b011, 0b110]))
    [2, 3, 6]
    """
    found: set[int] = set()
    for mask in masks:
        found |= {mask & other for other in found}
        found.add(mask)
    return found


class Inventory:
    """Segments are characters of `alphabet`. A natural class is a bit mask of feature values."""

    def __init__(self, features: dict[str, dict[str, int]], alphabet: Alphabet) -> None:
        self.features = {s: dict(sorted(features[s].items())) for s in sorted(features)}
        self.alphabet = alphabet
        self.values = sorted({value for row in features.values() for value in row.items()})
        bits = {value: 1 << number for number, value in enumerate(self.values)}
        self.masks = {
            alphabet[segment]: sum(bits[value] for value in row.items())
            for segment, row in self.features.items()
        }

    def members(self, mask: int) -> set[str]:
        return {segment for segment, own in self.masks.items() if own & mask == mask}

    def describe(self, mask: int) -> str:
        """The class with no more features than it takes to pick out its members."""
        members, chosen = self.members(mask), 0
        bits = [number for number in range(len(self.values)) if mask >> number & 1]
        names: list[str] = []
        while bits and (not names or self.members(chosen) != members):
            best = min(bits, key=lambda number: len(self.members(chosen | 1 << number)))
            chosen |= 1 << best
            feature, sign = self.values[best]
            names.append(("+" if sign > 0 else "−") + feature)
        return f"[{' '.join(names)}]"

    def similarity(self, segment: str, others: Iterable[str]) -> NDArray[np.float64]:
        """Shared over shared and unshared natural classes (Frisch, Pierrehumbert and Broe).

        A segment without features is like itself alone.
        """
        own = self._classes.get(segment, 0)
        pairs = ((other, self._classes.get(other, 0)) for other in others)
        return np.array(
            [
                1.0
                if other == segment
                else (own & its).bit_count() / ((own | its).bit_count() or 1)
                for other, its in pairs
            ]
        )

    @cached_property
    def _classes(self) -> dict[str, int]:
        """For each segment, one bit for each natural class that it is in."""
        classes = intersections(self.masks.values())
        return {
            segment: int("".join("01"[own & mask == mask] for mask in classes), 2)
            for segment, own in self.masks.items()
        }
