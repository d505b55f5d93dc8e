"""Which forms `inflect` offers: those that the lexicon attests, and those that it could have."""

import unicodedata
from collections.abc import Callable, Collection
from functools import cache
from itertools import pairwise

import pandas as pd
import regex

from wugflow.columns import PROPERTY, prefixed
from wugflow.phonology.alphabet import Alphabet
from wugflow.phonology.phonotactics import Bigram, Phonotactics, bigrams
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


def possible_forms(forms: list[str], known: Collection[str], words: pd.DataFrame) -> list[str]:
    """Those that can be written, and that join no segments that the cell's words keep apart.

    What a known form already has is allowed. The first form, as the most plausible, is spared the
    second rule: a stem that ends oddly must still take the regular suffix.

    >>> words = pd.DataFrame({"tap1": ["t a", "k a t"] * 99, "tap2": ["t a d", "k a t i d"] * 99})
    >>> possible_forms(["t a t i d", "t a t d"], ["t a t"], words.assign(weight=1.0))
    ['t a t i d']
    """
    real = [*words["tap1"].tolist(), *words["tap2"].tolist()]
    writing = set().union(*map(_sorts, [*real, *known]))
    possible = [form for form in forms if _sorts(form) <= writing]

    encode = Alphabet().encode
    weighted = list(zip(map(encode, real), words["weight"].tolist() * 2, strict=True))
    for pairs in _PLACES:
        seen = Phonotactics(weighted, pairs)
        allowed = {*seen.observed, *(pair for word in known for pair in pairs(encode(word)))}
        possible[1:] = [
            form
            for form in possible[1:]
            if all(p in allowed or seen.expected(p) < _EXPECTED for p in pairs(encode(form)))
        ]
    return possible


def _sorts(word: str) -> set[tuple[int, int]]:
    """The pairs of adjacent sorts of sign, where one is bound. A word's edge is -1."""
    sorts = [-1, *map(_sort, word.split()), -1]
    return {pair for pair in pairwise(sorts) if max(pair) > 0}


@cache
def _sort(segment: str) -> int:
    found = _BOUND.match(unicodedata.normalize("NFD", segment))
    return int(found.lastindex) if found else 0
