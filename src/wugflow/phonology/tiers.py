"""Which of a language's segments are vowels, consonants, or marks of stress and tone."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

import regex

from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory

VOWEL, CONSONANT, MARK = "VCM"

_MARK = regex.compile(r"[ˈˌ.˥-˩⁰¹²³⁴-⁹]+")
# Of the Latin, Greek, Cyrillic and Korean alphabets, with any accents. The lexicon finds the rest.
_VOWEL_LETTER = regex.compile(r"ˈ?(?!и\u0306)[aeiouæøœıəαεηιουωаеиоуыэюяі\u1161-\u11a7]")
# A segment is taken for a vowel if it stands between consonants twice as often as beside a vowel.
_ODDS = 2


class _Table(dict[int, str]):
    """For `str.translate`. A wug can bring a segment that the lexicon lacks."""

    def __init__(self, becomes: Callable[[str], str]) -> None:
        self.becomes = becomes

    def __missing__(self, code: int) -> str:
        found = self[code] = self.becomes(chr(code))
        return found


class Tiers:
    """Features decide where a segment has them. In spelling, its letter or its neighbours do.

    >>> from wugflow.phonology.alphabet import Alphabet
    >>> encode = (alphabet := Alphabet()).encode
    >>> words = [(encode(" ".join(word)), 1) for word in ["myth", "gym", "hymn", "lynx", "tame"]]
    >>> tiers = Tiers(words, Inventory({}, alphabet))
    >>> tiers.skeleton(word := encode("ˈ t y p e")), alphabet.decode(tiers.consonants(word))
    ('MCVCV', 't p')
    """

    def __init__(self, words: Iterable[tuple[str, float]], inventory: Inventory) -> None:
        """From words with their weights."""
        self.inventory = inventory
        self._found = self._further_vowels(list(words))
        self.is_stress = cache(self._is_stress)
        self._sorts = _Table(self._sort)
        self._melody = _Table(lambda segment: segment * (self._sort(segment) != CONSONANT))
        self._consonants = _Table(lambda segment: segment * (self._sort(segment) == CONSONANT))

    def skeleton(self, word: str) -> str:
        return word.translate(self._sorts)

    def melody(self, word: str) -> str:
        """The vowels, with any marks of stress and tone."""
        return word.translate(self._melody)

    def consonants(self, word: str) -> str:
        return word.translate(self._consonants)

    def syllables(self, word: str) -> int:
        """In spelling, each vowel letter counts."""
        return self.skeleton(word).count(VOWEL)

    def _is_stress(self, segment: str) -> bool:
        """Whether it is, or carries, a mark of primary stress."""
        text = self._text(segment)
        stressed = self.inventory.features.get(text, {}).get("stress") == 1
        return "ˈ" in text or (stressed and "ˌ" not in text)

    def is_tone(self, segment: str) -> bool:
        return self._sort(segment) == MARK and self._text(segment) not in "ˈˌ'."

    def _text(self, segment: str) -> str:
        return self.inventory.alphabet.segments.get(segment, segment)

    def _sort(self, segment: str) -> str:
        return self._stated(segment) or (VOWEL if segment in self._found else CONSONANT)

    def _stated(self, segment: str) -> str | None:
        """What the segment is, if that can be told without the lexicon."""
        text = self._text(segment)
        features = self.inventory.features.get(text, {})
        if syllabic := features.get("syl", features.get("syllabic")):
            return VOWEL if syllabic > 0 else CONSONANT
        if _MARK.fullmatch(text) or (text == "'" and features):
            return MARK
        return VOWEL if _VOWEL_LETTER.match(unicodedata.normalize("NFD", text)) else None

    def _further_vowels(self, words: list[tuple[str, float]]) -> set[str]:
        """After Sukhotin: take the segment that most lacks a vowel beside it, and repeat."""
        sorts = {s: self._stated(s) for s in set("".join(word for word, _ in words))}
        vowels = {segment for segment, sort in sorts.items() if sort == VOWEL}
        seen: dict[tuple[str, str, str], float] = defaultdict(float)
        for word, weight in words if None in sorts.values() else ():
            sounds = EDGE + "".join(s for s in word if sorts[s] != MARK) + EDGE
            for triple in zip(sounds, sounds[1:], sounds[2:], strict=False):
                seen[triple] += weight
        # The root keeps an affix that every word has from outvoting the stems.
        votes = {triple: min(n, n**0.5) for triple, n in seen.items() if not sorts[triple[1]]}
        while True:
            margins: dict[str, float] = defaultdict(float)
            for (before, segment, after), vote in votes.items():
                if segment not in vowels:
                    beside_vowel = before in vowels or after in vowels
                    margins[segment] += vote * (-_ODDS if beside_vowel else before != EDGE != after)
            # One word is no evidence.
            if max(margins.values(), default=0) < 1.2:
                return vowels
            vowels.add(max(margins, key=margins.__getitem__))
