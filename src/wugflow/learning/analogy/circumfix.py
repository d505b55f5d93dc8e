"""Takes the first half off a circumfix, so that the rest of the change can be learned alone.

A word here is a string with one character per segment (see `Alphabet`).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Prefix

from wugflow.patterns.alignment import equal_blocks

# A word-initial change that fewer of a cell's entries combine with a second one is suppletion.
_MIN_SHARE = 0.05
_LONGEST_CONTEXT = 7
# What a lemma counts for, per segment of difference in length. It predicts real German words best.
_LENGTH_DECAY = 0.3
# The chance that what precedes a known stem is a particle, before any other evidence.
_NEW_PARTICLE = 0.1
_NONE: Counter[int] = Counter()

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


class Circumfixes:
    """The word-initial changes that a cell often combines with a later change.

    Such a prefix is then found where nothing else changes too and, with `particles`, inside a word.

    >>> cell = Circumfixes([("lax@n", "g@laxt"), ("kox@n", "g@koxt")])
    >>> cell.split("anfaN@n", "ang@faN@n")
    (Edit(start=2, old='', new='g@'), 'anfaN@n')
    >>> cell.split("g@hor@n", "g@hort")
    (Edit(start=0, old='', new=''), 'g@hort')
    """

    def __init__(self, pairs: Sequence[tuple[str, str]], particles: bool = True) -> None:
        self.particles = particles
        changes = (edits(lemma, form) for lemma, form in pairs if lemma[:1] != form[:1])
        counts = Counter(found[0] for found in changes if len(found) > 1 and not found[0].start)
        enough = max(2, _MIN_SHARE * len(pairs))
        frequent = [prefix for prefix, count in counts.most_common() if count >= enough]
        self.prefixes = sorted(frequent, key=lambda prefix: -len(prefix.old + prefix.new))
        self.stripped: list[tuple[str, str]] = []
        """The pairs, with each form's prefix taken off."""
        self._lengths: dict[tuple[str, str, Edit], Counter[int]] = defaultdict(Counter)
        self._stems: set[tuple[str, str, str]] = set()
        for lemma, form in pairs:
            prefix, rest = self.split(lemma, form)
            self.stripped.append((lemma, rest))
            if self.prefixes:
                self._remember(lemma, prefix)

    def fits(self, lemma: str) -> dict[Edit, float]:
        """How often lemmas like this one take each prefix, relative to the likeliest.

        Lemmas are alike if they begin alike and are about as long: bei- is a particle in
        beibringen, but not in beißen.
        """
        if not self.prefixes:
            return {NO_PREFIX: 1.0}
        placed = list(self._placements(lemma))
        shares = {
            p: _NEW_PARTICLE for p in placed if (lemma[p.start :], p.old, p.new) in self._stems
        }
        attested = [p for p in [NO_PREFIX, *placed] if ("", lemma[: p.start], p) in self._lengths]
        left = 1.0
        for size in range(min(len(lemma), _LONGEST_CONTEXT), -1, -1):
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

    def _remember(self, lemma: str, prefix: Edit) -> None:
        self._stems.add((lemma[prefix.start :], prefix.old, prefix.new))
        for size in range(min(len(lemma), _LONGEST_CONTEXT) + 1):
            self._lengths[lemma[:size], lemma[: prefix.start], prefix][len(lemma)] += 1

    def _placements(self, lemma: str) -> Iterator[Edit]:
        for _, old, new in self.prefixes:
            if lemma.startswith(old):
                for start in range(len(lemma) if self.particles and not old else 1):
                    yield Edit(start, old, new)

    def _count(self, lemma: str, size: int, prefix: Edit) -> float:
        lengths = self._lengths.get((lemma[:size], lemma[: prefix.start], prefix), _NONE)
        return sum(n * _LENGTH_DECAY ** abs(length - len(lemma)) for length, n in lengths.items())
