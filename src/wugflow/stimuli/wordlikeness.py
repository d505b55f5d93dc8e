"""How like the real words a new one is. A word has one character per segment (see `Alphabet`)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import log
from statistics import fmean

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from wugflow.evaluation.arrays import Vector
from wugflow.phonology.alphabet import EDGE

ORDER, NEAREST = 4, 3
_SMOOTHING = 10
_ANY = "*"
_NOTHING: Mapping[str, int] = {}
_CELLS = 2_000_000


class NGrams:
    """How probable each segment is after those before it, in the real words.

    >>> model = NGrams(["ba", "bala", "la", "al", "laba"])
    >>> model.wordlikeness(["bal", "lb"]).tolist()
    [1.0, 0.0]
    """

    def __init__(self, real: Sequence[str]) -> None:
        self.real = real
        self._counts = _counts(real)
        self._segments = len(set(EDGE.join(real))) + 1
        self._log = cache(self._log_probability)

    def _log_probability(self, gram: str, own: Mapping[str, int] = _NOTHING) -> float:
        """Of its last segment. Each longer context refines what the shorter one says."""
        chance = 1 / self._segments
        for start in reversed(range(len(gram))):
            seen, context = (
                self._counts.get(key, 0) - own.get(key, 0)
                for key in (gram[start:], gram[start:-1] + _ANY)
            )
            chance = (seen + _SMOOTHING * chance) / (context + _SMOOTHING)
        return log(chance)

    def mean_log(self, word: str) -> float:
        return fmean(map(self._log, _grams(word)))

    def wordlikeness(self, words: Sequence[str]) -> Vector:
        """The share of real words whose segments are less probable on average."""

        def without_itself(word: str) -> float:
            own = _counts([word])
            return fmean(self._log_probability(gram, own) for gram in _grams(word))

        ranked = np.sort(list(map(without_itself, self.real)))
        return np.asarray(np.searchsorted(ranked, list(map(self.mean_log, words))) / len(ranked))


def _grams(word: str) -> list[str]:
    marked = EDGE + word + EDGE
    return [marked[max(end - ORDER, 0) : end] for end in range(2, len(marked) + 1)]


def _counts(words: Sequence[str]) -> Counter[str]:
    ends = [gram[start:] for word in words for gram in _grams(word) for start in range(len(gram))]
    return Counter([*ends, *(end[:-1] + _ANY for end in ends)])


def nearest_words(words: Sequence[str], real: Mapping[str, str]) -> pd.DataFrame:
    """By the number of segments to add, drop or change. `real` says how its words are written.

    >>> nearest_words(["wug"], {"bug": "Bug", "wig": "Wig", "we": "We", "a": "A"}).to_numpy()
    array([[2, 1, 'Bug, Wig, We']], dtype=object)
    """
    others, names, rows = list(real), list(real.values()), []
    step = max(_CELLS // len(others), 64)
    for start in range(0, len(words), step):
        some = words[start : start + step]
        for distances in process.cdist(some, others, scorer=Levenshtein.distance, dtype=np.uint8):
            least = reach = int(distances.min())
            while len(close := np.flatnonzero(distances <= reach)) < min(NEAREST, len(others)):
                reach += 1
            best = close[np.argsort(distances[close], kind="stable")[:NEAREST]]
            rows.append(
                (int((distances[close] == 1).sum()), least, ", ".join(names[i] for i in best))
            )
    return pd.DataFrame(rows, columns=["neighbours", "distance", "nearest"])
