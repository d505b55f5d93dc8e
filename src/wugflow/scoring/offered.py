"""Which forms are offered: those that the lexicon attests, and those that it could have."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from itertools import pairwise

import pandas as pd
import regex

from wugflow.columns import PROPERTY, prefixed
from wugflow.phonology.alphabet import Alphabet
from wugflow.phonology.phonotactics import Bigram, Phonotactics, bigrams
from wugflow.scoring.candidates import candidate_forms
from wugflow.settings.inputs import WUG_SETS

# If chance would give this many words a pair, it gives none less than 1% of the time.
_EXPECTED = 5
# A pair can be fine inside a word and not at its edge, as kd is in English.
_PLACES: list[Callable[[str], list[Bigram]]] = [
    bigrams,
    lambda word: list(pairwise(word[:2])),
    lambda word: list(pairwise(word[-2:])),
]
# What can only stand in certain places: the three kinds of jamo, signs on a letter, stress, tones.
_BOUND = regex.compile(
    r"(\p{Hangul_Syllable_Type=L})|(\p{Hangul_Syllable_Type=V})|(\p{Hangul_Syllable_Type=T})"
    r"|(\p{Mn}|\p{Mc})|([ˈˌ]$)|([˥-˩⁰¹²³⁴-⁹]+$)|(␣)"
)


def attested_forms(query: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The `form` as written and its `share`, by segments, of real words that match the query.

    A word matches if it has every known form of the query, and no other value of a property.
    """
    real = table[~table["dataset"].isin(list(WUG_SETS))]
    found = real.merge(query[["tap1", "cell", "source"]])
    known = found.groupby(["dataset", "row", "tap2"])["source"].transform("nunique")
    found = found[known == len(query)]
    for column in prefixed(PROPERTY, query):
        if value := query[column].iloc[0]:
            found = found[found[column].isin([value, ""])]
    found = found.assign(share=found["share"].fillna(1.0))
    found = found[found["share"] > 0]
    return found.groupby("tap2", sort=False).agg({"form": "first", "share": "max"})


class Possible:
    """The forms that can be written, and that join no segments that a cell's words keep apart.

    >>> words = pd.DataFrame({"tap1": ["t a", "k a t"] * 99, "tap2": ["t a d", "k a t i d"] * 99})
    >>> Possible(words.assign(weight=1.0)).among(["t a t i d", "t a t d"], ["t a t"])
    ['t a t i d']
    """

    def __init__(self, words: pd.DataFrame) -> None:
        real = [*words["tap1"].tolist(), *words["tap2"].tolist()]
        self._writing = set().union(*map(_sorts, real))
        self._encode = Alphabet().encode
        weighted = list(zip(map(self._encode, real), words["weight"].tolist() * 2, strict=True))
        self._seen = {pairs: Phonotactics(weighted, pairs) for pairs in _PLACES}

    def among(self, forms: list[str], known: Collection[str]) -> list[str]:
        """What a known form already has is allowed. The first form, as the most plausible, is
        spared the second rule: a stem that ends oddly must still take the regular suffix."""
        writing = self._writing.union(*map(_sorts, known))
        possible = [form for form in forms if _sorts(form) <= writing]
        for pairs, seen in self._seen.items():
            own = {pair for word in known for pair in pairs(self._encode(word))}
            possible[1:] = [
                form
                for form in possible[1:]
                if all(
                    pair in own or pair in seen.observed or seen.expected(pair) < _EXPECTED
                    for pair in pairs(self._encode(form))
                )
            ]
        return possible


def offered_forms(queries: pd.DataFrame, train: pd.DataFrame) -> list[tuple[int, str]]:
    """Each query's id with each of its possible forms, the most plausible first."""
    forms, known = defaultdict(list), defaultdict(list)
    for query, form in candidate_forms(queries, train):
        forms[query].append(form)
    for query, cell, word in queries[["id", "cell", "tap1"]].to_numpy().tolist():
        known[query, cell].append(word)
    possible = {cell: Possible(train[train["cell"] == cell]) for cell in queries["cell"].unique()}
    return [
        (query, form)
        for (query, cell), words in known.items()
        for form in possible[cell].among(forms[query], words)
    ]


def _sorts(word: str) -> set[tuple[int, int]]:
    """The pairs of adjacent sorts of sign, where one is bound. A word's edge is -1."""
    sorts = [-1, *map(_sort, word.split()), -1]
    return {pair for pair in pairwise(sorts) if max(pair) > 0}


@cache
def _sort(segment: str) -> int:
    found = _BOUND.match(unicodedata.normalize("NFD", segment))
    return int(found.lastindex) if found else 0
