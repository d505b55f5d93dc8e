"""How one language writes its words, and how a wug's segments are read as the lexicon's."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import regex

from wugflow.phonology.features import nearest
from wugflow.phonology.segments import PLUS, SPACE, TIE_BARS, normalise, split_word

_PROSODY = regex.compile(r"[ˈˌ'.˥-˩⁰¹²³⁴-⁹]")
_APOSTROPHES = dict.fromkeys(map(ord, "’‘ʼ´`"), "'")


@dataclass(frozen=True)
class Transcription:
    """The defaults are how format 1 read words."""

    ipa: bool
    segmented: bool
    capitals_matter: bool
    same: dict[str, str]
    inventory: list[str] = field(default_factory=list)
    features: dict[str, dict[str, int]] = field(default_factory=dict)
    lowercase: bool = False
    """Whether segments lose their capitals."""
    dotless: bool = False
    """Whether I is the capital of ı, as in Turkish."""
    particles: bool | None = True
    """Whether what follows ` + ` moves to the front. None until some word has one."""
    prenasalised: bool = False
    tied: dict[str, str] = field(default_factory=dict)
    """Letters that the lexicon has in a row only as one segment, as tʃ for t͡ʃ."""

    def knowing(self, inventory: list[str], words: Sequence[str]) -> Self:
        """The same, for a lexicon with these segments and words."""
        untied = {
            s.translate(TIE_BARS): s for s in inventory if s.translate(TIE_BARS) not in inventory
        }
        text = f" {' # '.join(words)} " if untied else ""
        tied = {
            letters: segment
            for letters, segment in untied.items()
            if f" {' '.join(self.split(letters))} " not in text
        }
        return replace(self, inventory=inventory, tied=tied)

    def lower(self, word: str) -> str:
        return (word.replace("I", "ı") if self.dotless else word).replace("İ", "i").lower()

    def plain(self, word: str) -> str:
        """With particles in front, and without capitals that mean nothing.

        >>> Transcription(True, True, True, {}).plain("v ɛ k s ə l ə + yː b ə r")
        'yː b ə r + v ɛ k s ə l ə'
        """
        word = normalise(word)
        word = self.lower(word) if self.lowercase else word
        if not (self.particles and " + " in word):
            return word
        stem, *particles = word.split(" + ")
        return " + ".join([*particles, stem])

    def split(self, word: str) -> list[str]:
        return split_word(word, self.ipa, self.prenasalised)

    @cached_property
    def _same(self) -> dict[str, str]:
        same = {self.plain(alias): self.plain(target) for alias, target in self.same.items()}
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
        word = self.plain(word)
        if not segmented:
            return self.split(word)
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
        return self.merged(list(filter(None, read)))

    def _longest_known(self, units: list[str]) -> Iterator[str]:
        start = 0
        while start < len(units):
            runs = ("".join(units[start : start + n]) for n in (4, 3, 2))
            known = (n for n, run in zip((4, 3, 2), runs, strict=True) if run in self._runs)
            size = next(known, 1)
            yield "".join(units[start : start + size])
            start += size

    @cached_property
    def _runs(self) -> set[str]:
        return {*self._known, *self.tied}

    def _reading(self, segment: str) -> list[str]:
        """Known segments in a row if it can be, else the nearest one, else the segment itself."""
        if segment in self._known:
            return [segment]
        untied = segment.translate(TIE_BARS)
        for known in self.inventory:
            if known.translate(TIE_BARS) == untied:
                return [known]
        for units in (self.split(untied), regex.findall(r"\X", untied)):
            if self._known.issuperset(parts := list(self._longest_known(units))):
                return parts
        if _PROSODY.search(segment) and (self.ipa or segment[0] in "ˈˌ"):
            marks = [mark for mark in _PROSODY.findall(segment) if mark not in "".join(self._known)]
            if (sounds := "".join(sign for sign in segment if sign not in marks)) != segment:
                return self._reading(sounds) if sounds else []
        if self.ipa and (close := nearest(segment, self.features)):
            return [close]
        if len(units := self.split(segment)) > 1 and self.ipa:
            return [part for unit in self._longest_known(units) for part in self._reading(unit)]
        bare = unicodedata.normalize("NFD", segment)[0] if len(units) == 1 else segment
        plainer = (segment.lower(), segment.translate(_APOSTROPHES), bare, bare.lower())
        capital = [] if self.capitals_matter else [segment.upper()]
        return [next((s for s in (*capital, *plainer) if s in self._known), segment)]

    def match_key(self, word: str) -> str:
        """What two typings of one word share, whatever their spaces and, in spelling, capitals."""
        key = self.plain(word).replace(" + ", "").replace(" ", "")
        key = key if self.capitals_matter else self.lower(key)
        if self.same:
            key = self.merged(list(self._longest_known(self.split(key)))).replace(" ", "")
        return key.translate(TIE_BARS | _APOSTROPHES)

    def written(self, segments: str) -> str:
        """A word as the lexicon would write it."""
        if self.segmented:
            return segments
        joined = segments.replace(" ", "").replace(SPACE, " ").replace(PLUS, "+")
        return unicodedata.normalize("NFC", joined)
