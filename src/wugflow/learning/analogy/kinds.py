"""Which of a wug's properties matter in a cell, and which real words are of its kind.

A wug's kind is those of its values that go with certain changes, as *die* goes with -(e)n. Taking
every value would leave few words to learn from, and mostly for nothing.
"""

from collections import defaultdict
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from wugflow.learning.analogy.association import log_odds
from wugflow.learning.analogy.cells import Entries, Word
from wugflow.learning.analogy.circumfix import Site, edits
from wugflow.learning.analogy.neighbours import Vector
from wugflow.learning.properties import BLANK, Known, Numbers, clash, listed

Kind = frozenset[int]
"""The numbers of some values. With none, every word is of the kind."""

# For exemplars, another value is as far away as a wholly different segment.
_MISMATCH = 1.0


class Kinds:
    """
    >>> nouns = [Word(s, s + end) for s, end in zip(["Frau", "Uhr", "Tag", "Arm"], "nnee")]
    >>> known = {"property:gender": ["der", "die"]}
    >>> genders = np.array([[2], [2], [1], [1]])
    >>> kinds = Kinds(Entries(nouns, np.arange(4), np.ones(4), genders), known)
    >>> kind = kinds.of("Bral", np.array([2]))
    >>> kinds.describe(kind), [word.lemma for word in kinds.words_of(kind)]
    ('gender: die', ['Frau', 'Uhr'])
    """

    def __init__(self, entries: Entries, known: Known) -> None:
        self.entries, self.words = entries, entries.words
        self._values = listed(known)
        sizes = [len(values) for values in known.values()]
        self._property_of = np.repeat([0, *range(len(known))], [1, *sizes])
        self._telling = cache(self._telling_values)
        self._witnesses = lru_cache(64)(self._witnesses_of)

    def of(self, lemma: str, values: Numbers) -> Kind:
        """Add the most telling of the wug's values, for as long as one tells among what is left."""
        kind, own = Kind(), set(values.tolist()) - {BLANK}
        while own and (
            found := [
                (odds, value)
                for ending in _endings(lemma)
                for value, odds in self._telling(kind, ending).items()
                if value in own
            ]
        ):
            kind |= {max(found)[1]}
        return kind

    def describe(self, kind: Kind) -> str:
        return ", ".join(str(self._values[value - 1]) for value in sorted(kind))

    def words_of(self, kind: Kind) -> list[Word]:
        """Those that have the kind's values, or blanks."""
        if not kind:
            return self.words
        weights = self.weights_of(kind)
        return [
            Word(w.lemma, w.form, x) for w, x in zip(self.words, weights.tolist(), strict=True) if x
        ]

    def weights_of(self, kind: Kind) -> Vector:
        """Each word's weight, or 0 if it is not of the kind."""
        return self._per_word(np.where(self._clashes(kind), 0, self.entries.weights))

    def log_weights(self, kind: Kind, sensitivity: float) -> Vector:
        """What each word counts for as an exemplar, with the distance that its values add."""
        distance = _MISMATCH * self._clashes(kind)
        return self._per_word(np.log(self.entries.weights) - distance / sensitivity)

    def _per_word(self, per_entry: Vector) -> Vector:
        """A word that is listed again with other values still counts once."""
        largest = np.full(len(self.words), -np.inf)
        np.maximum.at(largest, self.entries.word_of, per_entry)
        return largest

    def _clashes(self, kind: Kind) -> NDArray[np.intp]:
        values = np.array(sorted(kind), dtype=np.int32)
        theirs = self.entries.values[:, self._property_of[values]]
        return np.asarray(clash(theirs, values).sum(axis=1))

    def _telling_values(self, kind: Kind, ending: str) -> dict[int, float]:
        """The values that go with changes among the kind's lemmas that end so, with their odds."""
        weights = self._witnesses(kind)
        rows = self._ending_in.get(ending, np.array([], dtype=np.intp))
        rows = rows[weights[rows] > 0]
        if not rows.size:
            return {}
        odds = log_odds(self.entries.values[rows], self._changes[rows], weights[rows])
        # The more endings and properties are tried, the likelier is a coincidence.
        needed = np.log(self.entries.values.shape[1] * weights.sum() / weights[rows].sum())
        return {value: found - needed for value, found in odds.items() if found > needed + 1e-9}

    def _witnesses_of(self, kind: Kind) -> Vector:
        return np.where(self._clashes(kind), 0, np.minimum(1, self.entries.weights))

    @cached_property
    def _ending_in(self) -> dict[str, NDArray[np.intp]]:
        rows = defaultdict(list)
        for row, word in enumerate(self.entries.word_of.tolist()):
            for ending in _endings(self.words[word].lemma):
                rows[ending].append(row)
        return {ending: np.array(its) for ending, its in rows.items()}

    @cached_property
    def _changes(self) -> NDArray[np.intp]:
        numbers: dict[tuple[Site, ...], int] = {}
        changes = (tuple(e.site(w.lemma) for e in edits(w.lemma, w.form)) for w in self.words)
        of_word = np.array([numbers.setdefault(change, len(numbers)) for change in changes])
        return np.asarray(of_word[self.entries.word_of])


def _endings(lemma: str) -> set[str]:
    """A value may matter in the whole cell, or only after certain last segments."""
    return {"", lemma[-1:], lemma[-2:]}
