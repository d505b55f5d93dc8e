"""Cutting words into segments, and reading a wug's segments as the lexicon's."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import regex

from wugflow.phonology.features import nearest

MAX_SEGMENTS = 200
SPACE, PLUS = "␣", "➕"
"""The segments for a space and a plus sign inside a word; patterns need both for themselves."""

_MARKS = r"(?:[\p{M}--[\u035c\u0361]]|[\p{Lm}--[ˈˌ]]|[˞:])*"
_IPA_SEGMENT = regex.compile(
    rf"[˥-˩]+|[⁰¹²³⁴-⁹]+|[ˈˌ]|.{_MARKS}(?:[\u035c\u0361].{_MARKS}|.\u032f{_MARKS})*", regex.V1
)
# Accents stay on their letter; the vowel signs of Arabic, Hebrew or Hindi are letters themselves.
_LETTER = regex.compile(r".[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]*")
_HANGUL = regex.compile(r"[\uac00-\ud7a3]+")
_IPA_SIGN = regex.compile(r"[\u0250-\u0260\u0262-\u02afʰʲʷˈˌːˠˤŋ\u032f\u0361]")
_TIE_BARS = dict.fromkeys([0x035C, 0x0361])


def normalise(word: str) -> str:
    """One spelling for text that looks the same, with particles moved to the front.

    >>> normalise("v ɛ k s ə l ə + yː b ə r")
    'yː b ə r + v ɛ k s ə l ə'
    """
    word = " ".join(unicodedata.normalize("NFC", word.replace("ɡ", "g")).split())
    if " + " not in word:
        return word
    stem, *particles = word.split(" + ")
    return " + ".join([*particles, stem])


def split_word(word: str, ipa: bool) -> list[str]:
    """The segments of a word that was written without spaces between them.

    >>> split_word("t͡ʃʰiːzau̯", ipa=True)
    ['t͡ʃʰ', 'iː', 'z', 'au̯']
    """
    word = word.replace(" + ", "").replace(" ", SPACE).replace("+", PLUS)
    if word.isascii() and not ipa:
        return list(word)
    word = _HANGUL.sub(lambda block: unicodedata.normalize("NFD", block[0]), word)
    return list((_IPA_SEGMENT if ipa else _LETTER).findall(word))


def ipa_share(words: Sequence[str]) -> float:
    """The share of words with a sign that hardly any spelling uses."""
    return sum(bool(_IPA_SIGN.search(word)) for word in words) / len(words)


def uses_capitals(words: Sequence[str]) -> bool:
    """Whether capitals stand inside words, as in SAMPA, where `S` and `s` are different sounds."""
    inner = (word[1:] for word in words)
    return sum(rest != rest.lower() for rest in inner) > 0.05 * len(words)


def looks_segmented(words: Sequence[str]) -> bool:
    """Whether spaces mostly set off single sounds, not whole words."""
    parts = [part for word in words for part in word.split()]
    short = sum(len(regex.sub(r"[\p{M}\p{Lm}\d]", "", part)) <= 2 for part in parts)
    return 2 * sum(" " in word for word in words) > len(words) and short >= 0.8 * len(parts)


@dataclass(frozen=True)
class Transcription:
    """How one language writes its words."""

    ipa: bool
    segmented: bool
    capitals_matter: bool
    same: dict[str, str]
    inventory: list[str] = field(default_factory=list)
    features: dict[str, dict[str, int]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        words: Sequence[str],
        notation: str | None = None,
        segmented: bool | None = None,
        same: dict[str, str] | None = None,
    ) -> Self:
        """What is not stated is judged from a sample of words."""
        ipa = notation == "ipa" if notation else ipa_share(words) > 0.1
        segmented = looks_segmented(words) if segmented is None else segmented
        return cls(ipa, segmented, ipa or uses_capitals(words), same or {})

    @cached_property
    def _same(self) -> dict[str, str]:
        same = {normalise(alias): normalise(target) for alias, target in self.same.items()}
        for _ in range(len(same)):
            same = {
                alias: " ".join(same.get(s, s) if s != alias else s for s in target.split())
                for alias, target in same.items()
            }
        return same

    @cached_property
    def _known(self) -> set[str]:
        return {*self.inventory, *self._same}

    @cached_property
    def _covered(self) -> set[str]:
        """The known segments that come out as the lexicon's own."""
        return {s for s in self._known if set(self.merged([s]).split()) <= set(self.inventory)}

    def tokens(self, word: str, segmented: bool) -> list[str]:
        word = normalise(word)
        if not segmented:
            return split_word(word, self.ipa)
        return [token for token in word.split() if token != "+"] if "+" in word else word.split()

    def merged(self, segments: list[str]) -> str:
        same = self._same
        return " ".join(filter(None, map(same.get, segments, segments)) if same else segments)

    def wug_segments(self, word: str, segmented: bool, unseen: dict[str, str]) -> str:
        """A wug in the lexicon's segments. `unseen` collects the others, and their readings."""
        tokens = self.tokens(word, segmented)
        read = []
        for token in tokens if segmented else self._longest_known(tokens):
            if token not in self._covered and token not in unseen:
                unseen[token] = self.merged(self._reading(token))
            read.append(unseen.get(token, token))
        return self.merged(read)

    def _longest_known(self, units: list[str]) -> Iterator[str]:
        start = 0
        while start < len(units):
            size = next(
                (n for n in (4, 3, 2) if "".join(units[start : start + n]) in self._known), 1
            )
            yield "".join(units[start : start + size])
            start += size

    def _reading(self, segment: str) -> list[str]:
        """Known segments in a row if it can be, else the nearest one, else the segment itself."""
        if segment in self._known:
            return [segment]
        untied = segment.translate(_TIE_BARS)
        for known in self.inventory:
            if known.translate(_TIE_BARS) == untied:
                return [known]
        for units in (split_word(untied, self.ipa), regex.findall(r"\X", untied)):
            if self._known.issuperset(parts := list(self._longest_known(units))):
                return parts
        if self.ipa and (close := nearest(segment, self.features)):
            return [close]
        if len(units := split_word(segment, self.ipa)) > 1 and self.ipa:
            return [part for unit in self._longest_known(units) for part in self._reading(unit)]
        bare = unicodedata.normalize("NFD", segment)[0] if len(units) == 1 else segment
        plainer = (segment.lower(), bare, bare.lower())
        return [next((s for s in plainer if s in self._known), segment)]

    def match_key(self, word: str) -> str:
        """What two typings of one word share, whatever their spaces and, in spelling, capitals."""
        key = normalise(word).replace(" + ", "").replace(" ", "")
        key = key if self.capitals_matter else key.lower()
        if self.same:
            key = self.merged(list(self._longest_known(split_word(key, self.ipa)))).replace(" ", "")
        return key.translate(_TIE_BARS)

    def written(self, segments: str) -> str:
        """A word as the lexicon would write it."""
        if self.segmented:
            return segments
        joined = segments.replace(" ", "").replace(SPACE, " ").replace(PLUS, "+")
        return unicodedata.normalize("NFC", joined)
