"""Takes the first half off a circumfix, so that the rest of the change can be learned alone.

A word here is a string with one character per segment (see `Alphabet`).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Prefix

from wugflow.learning.analogy.cells import Word
from wugflow.learning.analogy.evidence import witnesses
from wugflow.patterns.alignment import equal_blocks
from wugflow.phonology.alphabet import EDGE, Alphabet
from wugflow.settings.analogical import PrefixSettings
from wugflow.settings.base import defaults

Site = tuple[str, str, bool, bool]
"""What an edit replaces, with what, and whether it touches the word's start and its end."""


class Edit(NamedTuple):
    """`old` becomes `new` at position `start` of the lemma."""

    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    def apply(self, word: str) -> str:
        return word[: self.start] + self.new + word[self.end :]

    def site(self, lemma: str) -> Site:
        return self.old, self.new, self.start == 0, self.end == len(lemma)

    def arrow(self, alphabet: Alphabet) -> str:
        return f"{alphabet.decode(self.old) or '∅'} → {alphabet.decode(self.new) or '∅'}"

    def describe_prefix(self, lemma: str, alphabet: Alphabet) -> str:
        where = alphabet.decode(lemma[: self.start]).split()
        return " ".join([self.arrow(alphabet), "/", EDGE, *where, "_"])


NO_PREFIX = Edit(0, "", "")


def edits(lemma: str, form: str) -> list[Edit]:
    """What the BAP says is changed, from left to right.

    >>> edits("kip", "kEpt")
    [Edit(start=1, old='i', new='E'), Edit(start=3, old='', new='t')]
    """
    found = []
    a = b = 0
    for i, j, size in [*equal_blocks(lemma, form), (len(lemma), len(form), 0)]:
        if i > a or j > b:
            found.append(Edit(a, lemma[a:i], form[b:j]))
        a, b = i + size, j + size
    return found


def default_settings() -> PrefixSettings:
    """For candidate forms, which must be the same for every model."""
    return PrefixSettings(**{name: defaults()["mgl"][name] for name in PrefixSettings.model_fields})


def _frequent_prefixes(words: Sequence[Word], share: float) -> list[Edit]:
    """The longest first, and of those the commonest. Rarer ones are taken for suppletion."""
    weights = defaultdict(list)
    for lemma, form, weight in words:
        if lemma[:1] != form[:1] and len(found := edits(lemma, form)) > 1 and not found[0].start:
            weights[found[0]].append(weight)
    enough = share * sum(word.weight for word in words)
    frequent = [p for p, its in weights.items() if sum(its) >= enough and round(witnesses(its)) > 1]
    return sorted(frequent, key=lambda p: (-len(p.old + p.new), -sum(weights[p])))


class Circumfixes:
    """The word-initial changes that a cell often combines with a later change.

    Such a prefix is then found where nothing else changes too and, with `particles`, inside a word.

    >>> cell = Circumfixes([Word("lax@n", "g@laxt"), Word("kox@n", "g@koxt")], default_settings())
    >>> cell.split("anfaN@n", "ang@faN@n")
    (Edit(start=2, old='', new='g@'), 'anfaN@n')
    >>> cell.split("g@hor@n", "g@hort")
    (Edit(start=0, old='', new=''), 'g@hort')
    """

    def __init__(
        self,
        words: Sequence[Word],
        settings: PrefixSettings,
        particles: bool = True,
        prefixes: list[Edit] | None = None,
    ) -> None:
        self.settings, self.particles = settings, particles
        if prefixes is None:
            prefixes = _frequent_prefixes(words, settings.prefix_share)
        self.prefixes = prefixes
        self.stripped: list[Word] = []
        """The words, with each form's prefix taken off."""
        self._lengths: dict[tuple[str, str, Edit], dict[int, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        self._stems: dict[tuple[str, str, str], float] = defaultdict(float)
        for word in words:
            if self.prefixes:
                prefix, rest = self.split(word.lemma, word.form)
                self._remember(word.lemma, prefix, word.weight)
                word = Word(word.lemma, rest, word.weight)
            self.stripped.append(word)

    def fits(self, lemma: str) -> dict[Edit, float]:
        """How often lemmas like this one take each prefix, relative to the likeliest.

        Lemmas are alike if they begin alike and are about as long: bei- is a particle in
        beibringen, but not in beißen.
        """
        if not self.prefixes:
            return {NO_PREFIX: 1.0}
        placed = list(self._placements(lemma))
        shares = {
            p: self.settings.new_particle * min(1, weight)
            for p in placed
            if (weight := self._stems.get((lemma[p.start :], p.old, p.new)))
        }
        attested = [p for p in [NO_PREFIX, *placed] if ("", lemma[: p.start], p) in self._lengths]
        left = 1.0
        for size in range(min(len(lemma), self.settings.prefix_context), -1, -1):
            counts = {prefix: self._count(lemma, size, prefix) for prefix in attested}
            left /= sum(counts.values()) + 1
            for prefix, count in counts.items():
                shares[prefix] = shares.get(prefix, 0) + left * count
        best = max(shares.values(), default=0)
        return {p: share / best for p, share in shares.items()} if best else {NO_PREFIX: 1.0}

    def split(self, lemma: str, form: str) -> tuple[Edit, str]:
        """The prefix, or `NO_PREFIX`, and the form as it would be without it."""
        agreed = Prefix.similarity(lemma, form)
        for prefix in self._placements(lemma):
            start, old, new = prefix
            if start <= agreed and form.startswith(new, start):
                rest = Edit(start, new, old).apply(form)
                saved = Indel.distance(lemma, form) - Indel.distance(lemma, rest)
                if rest and saved >= Indel.distance(old, new):
                    return prefix, rest
        return NO_PREFIX, form

    def _remember(self, lemma: str, prefix: Edit, weight: float) -> None:
        self._stems[lemma[prefix.start :], prefix.old, prefix.new] += weight
        for size in range(min(len(lemma), self.settings.prefix_context) + 1):
            self._lengths[lemma[:size], lemma[: prefix.start], prefix][len(lemma)] += weight

    def _placements(self, lemma: str) -> Iterator[Edit]:
        for _, old, new in self.prefixes:
            if lemma.startswith(old):
                for start in range(len(lemma) if self.particles and not old else 1):
                    yield Edit(start, old, new)

    def _count(self, lemma: str, size: int, prefix: Edit) -> float:
        lengths = self._lengths.get((lemma[:size], lemma[: prefix.start], prefix), {})
        decay = self.settings.prefix_decay
        return sum(n * decay ** abs(length - len(lemma)) for length, n in lengths.items())
