"""Which segments are vowels: by their features or, in spelling, by their letters and neighbours."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise

import numpy as np

# Languages agree on these Latin, Cyrillic and Greek letters, with any accent. They differ on y.
_LETTERS = dict.fromkeys("aeiouæøœıəɛɔаеиіоуыэюяєαεηιουω", True)
_LETTERS |= dict.fromkeys("bcdfghjklmnpqrstvxzßбвгджзйклмнпрстфхцчшщьβγδζθκλμνξπρσςτφχψ", False)


def find_vowels(
    words: Sequence[Sequence[str]], features: Mapping[str, Mapping[str, int]]
) -> set[str]:
    """
    >>> sorted(find_vowels(["მამა", "დედა", "კატა", "თითი", "დიდი", "მეტი"], {}))
    ['ა', 'ე', 'ი']
    """
    counts = Counter(segment for word in words for segment in word)
    letters = {s: s if s in _LETTERS else unicodedata.normalize("NFD", s)[0] for s in counts}
    known = {s: _LETTERS[letter] for s, letter in letters.items() if letter in _LETTERS}
    if any("syl" in own for own in features.values()):
        known |= {s: features[s].get("syl") == 1 for s in counts if s in features}
    if len(known) == len(counts):
        return {segment for segment in known if known[segment]}
    one = _alternating(words, sorted(counts))
    # The vowels are the side that has the known ones, or else the smaller side.
    agreement = sum(counts[s] * (1 if (s in one) == known[s] else -1) for s in known)
    side = one if (agreement or len(counts) - 2 * len(one)) >= 0 else counts.keys() - one
    guessed = {segment for segment in counts if known.get(segment, segment in side)}
    # A sign that mostly stands beside a vowel, like the y of Hungarian gy, makes no syllable.
    alone = Counter(
        segment
        for word in words
        for before, segment, after in zip(["", *word], word, [*word[1:], ""], strict=False)
        if not ({before, after} - {segment}) & guessed
    )
    return {s for s in guessed if s in known or 2 * alone[s] > counts[s]}


def _alternating(words: Sequence[Sequence[str]], segments: list[str]) -> set[str]:
    """One of the two sets of segments that most often alternate."""
    number = {segment: i for i, segment in enumerate(segments)}
    beside = np.full((len(segments), len(segments)), 1e-6)
    for (a, b), count in Counter(pair for word in words for pair in pairwise(word)).items():
        beside[[number[a], number[b]], [number[b], number[a]]] += count * (a != b)
    scale = np.sqrt(beside.sum(axis=1))
    side = np.linalg.eigh(beside / np.outer(scale, scale)).eigenvectors[:, 0] > 0
    return set(compress(segments, side))
