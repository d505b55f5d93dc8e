"""Weighted edit distances from many words to every word of a lexicon."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

Row = NDArray[np.float32]
Similarity = Callable[[str, Sequence[str]], NDArray[np.float64]]
"""How like each of some segments one segment is, from 0 to 1."""


class EditDistances:
    """A substitution costs 1 less the segments' similarity; an insertion or deletion, `indel`.

    The table of each alignment holds what matching saves over deleting one word and inserting the
    other. One row of it is computed for the whole lexicon at once, and words that begin alike
    share their first rows.
    """

    def __init__(self, words: Sequence[str], similarity: Similarity, indel: float) -> None:
        self.similarity, self.indel = similarity, indel
        self.lengths = np.array([len(word) for word in words], dtype=np.float32)
        # Column j holds the jth segments. With the longest words first, it has no gaps.
        order = np.argsort(-self.lengths, kind="stable")
        ranked = [words[number] for number in order]
        columns: list[list[str]] = [[] for _ in ranked[0]]
        for word in ranked:
            for column, segment in zip(columns, word, strict=False):
                column.append(segment)
        starts = np.cumsum([0, *map(len, columns)])
        self.columns = [slice(a, b) for a, b in pairwise(starts)]
        self.ends = starts[self.lengths.astype(int) - 1] + np.argsort(order)
        segments, self.layout = np.unique(np.concatenate(columns), return_inverse=True)
        self.segments = segments.tolist()
        self._saving = cache(self._savings)

    def of(self, words: Iterable[str]) -> Iterator[tuple[str, Row]]:
        """Each distinct word, with its distance to each word of the lexicon."""
        rows = [self._blank()]
        previous = ""
        for word in sorted(set(words)):
            rows += [self._blank() for _ in range(len(word) + 1 - len(rows))]
            for i in range(Prefix.similarity(previous, word), len(word)):
                self._advance(rows[i], rows[i + 1], word[i])
            previous = word
            saved = rows[len(word)][0].take(self.ends)
            yield word, (self.lengths + len(word)) * np.float32(self.indel) - saved

    def _savings(self, segment: str) -> tuple[Row, list[Row], list[Row]]:
        saving = 2 * self.indel - 1 + self.similarity(segment, self.segments)
        return self._views(saving.astype(np.float32)[self.layout])

    def _blank(self) -> tuple[Row, list[Row], list[Row]]:
        return self._views(np.zeros(len(self.layout), dtype=np.float32))

    def _views(self, row: Row) -> tuple[Row, list[Row], list[Row]]:
        """The row, its columns, and the same words' cells one column to the left."""
        columns = [row[column] for column in self.columns]
        before = [np.zeros_like(columns[0]), *columns[:-1]]
        return row, columns, [left[: len(own)] for left, own in zip(before, columns, strict=True)]

    def _advance(
        self,
        above: tuple[Row, list[Row], list[Row]],
        row: tuple[Row, list[Row], list[Row]],
        segment: str,
    ) -> None:
        for diagonal, saving, cell in zip(above[2], self._saving(segment)[1], row[1], strict=True):
            np.add(diagonal, saving, out=cell)
        np.maximum(row[0], above[0], out=row[0])
        for left, cell in zip(row[2][1:], row[1][1:], strict=True):
            np.maximum(cell, left, out=cell)
