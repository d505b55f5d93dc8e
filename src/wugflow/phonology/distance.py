"""Weighted edit distances from many words to every word of a lexicon."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

Numbers = NDArray[np.float32]
Similarity = Callable[[str, Sequence[str]], NDArray[np.float64]]
"""How like each of some segments one segment is, from 0 to 1."""


class _Row:
    """One row of the table that aligns a wug with a word, for all words of the lexicon at once.

    `cells` has a number for each segment of each word: first for all first segments, then for all
    second ones, and so on. The two lists are views of it, so writing to them changes it.
    """

    def __init__(self, cells: Numbers, columns: Sequence[slice]) -> None:
        self.cells = cells
        self.columns = [cells[column] for column in columns]
        before = [np.zeros_like(self.columns[0]), *self.columns[:-1]]
        self.to_the_left = [b[: len(own)] for b, own in zip(before, self.columns, strict=True)]
        """For each column, the same words' cells in the column before it."""


class EditDistances:
    """A substitution costs 1 less the segments' similarity; an insertion or deletion, `indel`.

    >>> def alike(one, others):
    ...     return np.array([1 if o == one else 0.75 * ({o, one} == {"m", "n"}) for o in others])
    >>> verbs = EditDistances(["spin", "swim", "win"], alike, indel=0.5)
    >>> [(wug, distances.tolist()) for wug, distances in verbs.of(["spim"])]
    [('spim', [0.25, 1.0, 1.75])]

    This is the usual table, with a row for each segment of the wug and a column for each of the
    real word. But a cell holds what aligning them *saves* over deleting one and inserting the
    other. Skipping a segment saves nothing, so a cell is simply the largest of the one above it,
    the one to its left, and the one diagonally before it plus what its two segments save.
    """

    def __init__(self, words: Sequence[str], similarity: Similarity, indel: float) -> None:
        self.similarity, self.indel = similarity, indel
        self.lengths = np.array([len(word) for word in words], dtype=np.float32)
        # With the longest words first, a word has the same place in each column that it reaches.
        longest_first = np.argsort(-self.lengths, kind="stable")
        ranked = [words[number] for number in longest_first]
        columns: list[list[str]] = [[] for _ in ranked[0]]
        for word in ranked:
            for column, segment in zip(columns, word, strict=False):
                column.append(segment)
        starts = np.cumsum([0, *map(len, columns)])
        self.columns = [slice(start, end) for start, end in pairwise(starts)]
        self.last_cells = starts[self.lengths.astype(int) - 1] + np.argsort(longest_first)
        segments, self.segment_of_cell = np.unique(np.concatenate(columns), return_inverse=True)
        self.segments = segments.tolist()
        self._savings = cache(self._savings_of)

    def of(self, wugs: Iterable[str]) -> Iterator[tuple[str, Numbers]]:
        """Each distinct wug, with its distance to each word of the lexicon."""
        rows = [self._blank()]
        previous = ""
        for wug in sorted(set(wugs)):
            rows += [self._blank() for _ in range(len(wug) + 1 - len(rows))]
            # After "spling", the rows for "spli" are already there for "splim".
            for i in range(Prefix.similarity(previous, wug), len(wug)):
                _fill(rows[i + 1], above=rows[i], savings=self._savings(wug[i]))
            previous = wug
            unaligned = (self.lengths + len(wug)) * np.float32(self.indel)
            yield wug, unaligned - rows[len(wug)].cells.take(self.last_cells)

    def _savings_of(self, segment: str) -> _Row:
        """What it saves to substitute `segment` for each other, and not to delete and insert."""
        saving = 2 * self.indel - 1 + self.similarity(segment, self.segments)
        return _Row(saving.astype(np.float32)[self.segment_of_cell], self.columns)

    def _blank(self) -> _Row:
        return _Row(np.zeros(len(self.segment_of_cell), dtype=np.float32), self.columns)


def _fill(row: _Row, above: _Row, savings: _Row) -> None:
    for cell, diagonal, saving in zip(row.columns, above.to_the_left, savings.columns, strict=True):
        np.add(diagonal, saving, out=cell)
    np.maximum(row.cells, above.cells, out=row.cells)
    for cell, left in zip(row.columns[1:], row.to_the_left[1:], strict=True):
        np.maximum(cell, left, out=cell)
