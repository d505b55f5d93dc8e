"""How like the real words a new one is. A word has one character per segment (see `Alphabet`)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from wugflow.evaluation.arrays import Vector
from wugflow.phonology.alphabet import EDGE

NEAREST = 3
_SMOOTHING = 0.5
_CELLS = 2_000_000


def wordlikeness(words: Sequence[str], real: Sequence[str]) -> Vector:
    """The share of real words that have a lower mean log probability of their bigrams.

    >>> wordlikeness(["bal", "lb"], ["ba", "bala", "la", "al", "laba"]).tolist()
    [0.8, 0.0]
    """
    pairs = Counter(pair for word in real for pair in pairwise(EDGE + word + EDGE))
    firsts = Counter(segment for word in real for segment in EDGE + word)

    def mean_log(word: str, own: str = "") -> float:
        # A real word must not be its own evidence, since a new one cannot be.
        own_pairs, own_firsts = Counter(pairwise(own)), Counter(own[:-1])
        return sum(
            log(pairs[a, b] - own_pairs[a, b] + _SMOOTHING)
            - log(firsts[a] - own_firsts[a] + _SMOOTHING * len(firsts))
            for a, b in pairwise(EDGE + word + EDGE)
        ) / (len(word) + 1)

    ranked = np.sort([mean_log(word, EDGE + word + EDGE) for word in real])
    return np.asarray(np.searchsorted(ranked, list(map(mean_log, words))) / len(real))


def nearest_words(words: Sequence[str], real: Mapping[str, str]) -> pd.DataFrame:
    """By the number of segments to add, drop or change. `real` says how its words are written.

    >>> nearest_words(["wug"], {"bug": "Bug", "wig": "Wig", "we": "We", "a": "A"}).iloc[0].tolist()
    [2, 1, 'Bug, Wig, We']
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
