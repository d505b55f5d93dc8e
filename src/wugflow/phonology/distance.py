"""Weighted edit distances from many words to every word of a lexicon."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from math import ceil, prod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float32]
Similarity = Callable[[str, Sequence[str]], NDArray[np.float64]]
"""How like each of some segments one segment is, from 0 to 1."""

# Rounded to fifteenths, the table of most words fits in single bytes, and is three times as quick.
_STEPS = 15
# Wugs of one length are aligned together, as many as have this many bytes in a cell of the table.
_BATCH_BYTES = 32
# With more real words at a time, the table would not fit in a processor's cache.
_WORDS_AT_ONCE = 10_000
_TIERS_AT_ONCE = 1024


class Distances(Protocol):
    def of(self, wugs: Iterable[str]) -> Iterator[tuple[list[str], Numbers]]:
        """The distinct wugs a few at a time, with a row of distances to the lexicon for each."""


class _Endings(NamedTuple):
    """Some words' distinct endings of one length."""

    first: NDArray[np.intp]
    """The number of each one's first segment."""
    rest: NDArray[np.intp]
    """The place of what follows that segment, among the endings that are one shorter."""
    words: NDArray[np.intp]
    """The words of this length."""
    places: NDArray[np.intp]
    """Their places among these endings."""


class EditDistances:
    """A substitution costs 1 less the segments' similarity; an insertion or deletion, `indel`.

    >>> def alike(one, others):
    ...     return np.array([1 if o == one else 0.75 * ({o, one} == {"m", "n"}) for o in others])
    >>> verbs = EditDistances(["spin", "swim", "win"], alike, indel=0.5)
    >>> [(wugs, distances.tolist()) for wugs, distances in verbs.of(["spim"])]
    [(['spim'], [[0.25, 1.0, 1.75]])]

    This is the usual table, with a row for each segment of the wug and a column for each of the
    real word. But a cell holds what aligning them *saves* over deleting one and inserting the
    other. Skipping a segment saves nothing, so a cell is simply the largest of the one above it,
    the one to its left, and the one diagonally before it plus what its two segments save. Words
    are read backwards, so that *bring* and *spring* share the columns for *ring*.
    """

    def __init__(
        self, words: Sequence[str], similarity: Similarity, indel: float, rounded: bool = False
    ) -> None:
        self.similarity, self.indel, self.rounded = similarity, indel, rounded
        self.steps = ceil(2 * indel * _STEPS)
        """If `rounded`, what two identical segments save."""
        self.unaligned = np.array([indel * len(word) for word in words], dtype=np.float32)
        self.segments = sorted(set("".join(words)))
        ending_alike = np.array(sorted(range(len(words)), key=lambda number: words[number][::-1]))
        blocks = np.array_split(ending_alike, ceil(len(words) / _WORDS_AT_ONCE))
        self.blocks = [list(_endings(words, block, self.segments)) for block in blocks]
        self._savings = cache(self._savings_of)

    def of(self, wugs: Iterable[str]) -> Iterator[tuple[list[str], Numbers]]:
        unit = np.float32(2 * self.indel / self.steps if self.rounded else 1)
        for length, group in groupby(sorted(set(wugs), key=_by_length), key=len):
            alike = list(group)
            kind = np.min_scalar_type(length * self.steps) if self.rounded else np.dtype("float32")
            size = _BATCH_BYTES // kind.itemsize
            unaligned = self.unaligned + np.float32(self.indel * length)
            # Asking the system for new memory at each step would take longer than the sums.
            room = np.empty((3, (length + 1) * _WORDS_AT_ONCE * size), kind)
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                distances = self._saved(batch, room).T.astype(np.float32, order="C")
                distances *= unit
                yield batch, np.subtract(unaligned, distances, out=distances)

    def _saved(self, wugs: list[str], room: NDArray[Any]) -> NDArray[Any]:
        """What the best alignment saves, by real word and wug. `room` holds three columns."""
        length, kind = len(wugs[0]), room.dtype
        by_wug = np.array([[self._savings(segment) for segment in wug[::-1]] for wug in wugs])
        savings = by_wug.reshape(len(wugs), length, len(self.segments)).transpose(1, 2, 0)
        savings = savings.astype(kind, order="C")
        saved = np.zeros((len(self.unaligned), len(wugs)), kind)
        for block in self.blocks:
            # By the wug's segment, the real ending, and the wug.
            column = np.zeros((length + 1, 1, len(wugs)), kind)
            for number, endings in enumerate(block):
                column = _taken(column, endings.rest, room[number % 2])
                diagonal = _taken(savings, endings.first, room[2])
                diagonal += column[:-1]
                np.maximum(column[1:], diagonal, out=column[1:])
                for above, cells in pairwise(column[1:]):
                    np.maximum(cells, above, out=cells)
                saved[endings.words] = column[-1].take(endings.places, axis=0)
        return saved

    def _savings_of(self, segment: str) -> NDArray[np.float64]:
        """What it saves to substitute `segment` for each other, and not to delete and insert."""
        saving = np.maximum(0, 2 * self.indel - 1 + self.similarity(segment, self.segments))
        return np.round(saving * self.steps / (2 * self.indel)) if self.rounded else saving


def _taken(cells: NDArray[Any], places: NDArray[np.intp], room: NDArray[Any]) -> NDArray[Any]:
    """`cells[:, places]`, written into `room`. Without "clip", numpy would copy it first."""
    shape = len(cells), len(places), cells.shape[2]
    return cells.take(places, axis=1, out=room[: prod(shape)].reshape(shape), mode="clip")


def _by_length(word: str) -> tuple[int, str]:
    return len(word), word


def _endings(
    lexicon: Sequence[str], block: NDArray[np.intp], segments: Sequence[str]
) -> Iterator[_Endings]:
    """Those of the words with these numbers, from the shortest to the longest."""
    words = [lexicon[number] for number in block]
    lengths = np.array([len(word) for word in words])
    numbers = {segment: number for number, segment in enumerate(segments)}
    text = np.array([numbers[segment] for word in words for segment in word], dtype=np.intp)
    ends = np.cumsum(lengths)
    left, places = np.arange(len(words)), np.zeros(len(words), dtype=np.intp)
    for length in range(1, lengths.max() + 1):
        longer = lengths[left] >= length
        left = left[longer]
        endings = places[longer] * len(segments) + text[ends[left] - length]
        distinct, places = np.unique(endings, return_inverse=True)
        rest, first = np.divmod(distinct, len(segments))
        whole = lengths[left] == length
        yield _Endings(first, rest, block[left[whole]], places[whole])


class TierDistances:
    """The edit distance of two words, plus `weight` times that of their vowels alone.

    So words with the same vowels, or as many, are nearer whatever their consonants.
    """

    def __init__(
        self,
        words: Sequence[str],
        distances: Callable[[Sequence[str]], Distances],
        tier: Callable[[str], str],
        weight: float,
    ) -> None:
        self.tier, self.weight = tier, np.float32(weight)
        numbers: dict[str, int] = {}
        self.tier_of = np.array([numbers.setdefault(tier(word), len(numbers)) for word in words])
        self.whole, self.tiers = distances(words), distances(list(numbers))

    def of(self, wugs: Iterable[str]) -> Iterator[tuple[list[str], Numbers]]:
        ordered = sorted(set(wugs), key=_by_length)
        for start in range(0, len(ordered), _TIERS_AT_ONCE):
            tiers = {wug: self.tier(wug) for wug in ordered[start : start + _TIERS_AT_ONCE]}
            added: dict[str, Numbers] = {}
            for batch, distances in self.tiers.of(tiers.values()):
                added.update(zip(batch, self.weight * distances, strict=True))
            for batch, distances in self.whole.of(tiers):
                distances += np.array([added[tiers[wug]] for wug in batch]).take(self.tier_of, 1)
                yield batch, distances
