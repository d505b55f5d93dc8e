"""Candidate forms for a lemma, from the changes that the lexicon attests in a cell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nlargest
from operator import itemgetter

import pandas as pd

from wugflow.learning.analogy.backoff import Backoff
from wugflow.learning.analogy.cells import Cells, Word
from wugflow.learning.analogy.circumfix import (
    NO_PREFIX,
    Circumfixes,
    Edit,
    Site,
    default_settings,
    edits,
)
from wugflow.learning.analogy.evidence import witnesses
from wugflow.learning.model import LEMMA, Direction

_SYNCRETISM = 0.99
_BEAM = 3
_Distances = dict[int, float]
"""How many words have an edit at each distance from an edge."""


class Changes:
    """
    >>> verbs = [("w ɔ k", "w ɔ k t"), ("l ʊ k", "l ʊ k t"), ("s ɪ ŋ k", "s a ŋ k")]
    >>> lexicon = pd.DataFrame(verbs, columns=["tap1", "tap2"])
    >>> lexicon = lexicon.assign(cell="PST", source="lemma", weight=1.0)
    >>> Changes(lexicon).forms("b l ɪ k", "PST", limit=5)
    ['b l ɪ k t', 'b l a k']
    """

    def __init__(self, train: pd.DataFrame) -> None:
        self._cells = Cells(train)
        self._of_cell = cache(lambda key: CellChanges(self._cells.entries(key, _SYNCRETISM).words))

    def forms(self, lemma: str, cell: str, limit: int, source: str = LEMMA) -> list[str]:
        """At most `limit` distinct forms, the most plausible first."""
        if (direction := Direction(cell, source)) not in self._cells:
            return []
        alphabet = self._cells.alphabet
        found = self._of_cell(direction).forms(alphabet.encode(lemma), limit)
        return [alphabet.decode(form) for form in found]


class CellChanges:
    """A lemma's ending suggests the change, and its beginning the first half of a circumfix."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.circumfixes = Circumfixes(words, default_settings())
        placements: dict[tuple[Site, ...], _Placement] = defaultdict(_Placement)
        changes = []
        for lemma, rest, weight in self.circumfixes.stripped:
            found = edits(lemma, rest)
            placement = placements[tuple(edit.site(lemma) for edit in found)]
            placement.add(lemma, found, weight)
            changes.append((lemma[::-1], placement, weight))
        self.changes = Backoff(changes)

    def forms(self, lemma: str, limit: int) -> dict[str, float]:
        """The likeliest forms, each with a rough weight."""
        prefixes = nlargest(_BEAM + 1, self.circumfixes.fits(lemma).items(), key=itemgetter(1))
        forms: dict[str, float] = defaultdict(float)
        for change, weight in self.changes.shares(lemma[::-1]).items():
            for rest, first, fit in change.apply(lemma):
                for prefix, share in prefixes:
                    if rest and (prefix == NO_PREFIX or prefix.end <= first):
                        forms[prefix.apply(rest)] += weight * fit * share
        return dict(nlargest(limit, forms.items(), key=itemgetter(1)))


class _Placement:
    """One change, and how far from each edge of the word its edits have been seen."""

    def __init__(self) -> None:
        self.count = 0.0
        self.sites: list[tuple[Site, _Distances, _Distances]] = []

    def add(self, lemma: str, found: list[Edit], weight: float) -> None:
        if not self.count:
            self.sites = [(edit.site(lemma), {}, {}) for edit in found]
        self.count += weight
        for edit, (_, from_start, from_end) in zip(found, self.sites, strict=True):
            for seen, distance in ((from_start, edit.start), (from_end, len(lemma) - edit.end)):
                seen[distance] = seen.get(distance, 0) + weight

    def apply(self, lemma: str) -> list[tuple[str, int, float]]:
        """(Form, start of its first edit, fit) for the best ways to place the edits."""
        beam = [(lemma, len(lemma) + 1, 1.0)]
        for site, from_start, from_end in reversed(self.sites):
            old, new = site[:2]
            if old not in lemma:
                return []
            beam = [
                (word[:start] + new + word[start + len(old) :], start, fit * share)
                for start, share in self._places(lemma, site, from_start, from_end)
                for word, bound, fit in beam
                if start + len(old) < bound
            ]
            if len(beam) > _BEAM:
                beam = nlargest(_BEAM, beam, key=itemgetter(2))
        return beam

    def _places(
        self, lemma: str, site: Site, from_start: _Distances, from_end: _Distances
    ) -> Iterator[tuple[int, float]]:
        old, _, initial, final = site
        last = len(lemma) - len(old)
        if initial or final:
            start = 0 if initial else last
            if lemma.startswith(old, start) and (last == 0) == (initial and final):
                yield start, 1.0
            return
        # An edit keeps to the edge from which its distance varies least.
        leftward = witnesses(from_start.values()) < witnesses(from_end.values())
        start = lemma.find(old)
        while start >= 0:
            seen = from_start.get(start, 0) if leftward else from_end.get(last - start, 0)
            if (seen or old) and start < last:
                nearness = 1 / (1 + (start if leftward else last - start))
                yield start, (seen + nearness) / (self.count + 1)
            start = lemma.find(old, start + 1)
