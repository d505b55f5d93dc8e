"""Takes the first half off a circumfix, so that the rest of the change can be learned alone.

A word here is a string with one character per segment (see `Alphabet`).
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from wugflow.models.backoff import Backoff
from wugflow.patterns.alignment import equal_blocks

# A word-initial change that fewer of a cell's entries combine with a second one is suppletion.
_MIN_SHARE = 0.05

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
        self.splits = [self.split(lemma, form) for lemma, form in pairs]
        taken = [
            (lemma, prefix) for (lemma, _), (prefix, _) in zip(pairs, self.splits, strict=True)
        ]
        self._taken = Backoff(taken if self.prefixes else [("", NO_PREFIX)])
        self._shortest = min((len(lemma) - prefix.start for lemma, prefix in taken), default=0)

    def fits(self, lemma: str) -> dict[Edit, float]:
        """How often lemmas that begin like this one take each prefix, relative to the likeliest."""
        shares = {
            prefix: share
            for prefix, share in self._taken.shares(lemma).items()
            if lemma.startswith(prefix.old, prefix.start)
            and (not prefix.start or len(lemma) - prefix.start >= self._shortest)
        }
        best = max(shares.values(), default=1)
        return {prefix: share / best for prefix, share in shares.items()}

    def split(self, lemma: str, form: str) -> tuple[Edit, str]:
        """The prefix, or `NO_PREFIX`, and the form as it would be without it."""
        for _, old, new in self.prefixes:
            remaining = Indel.distance(lemma, form) - Indel.distance(old, new)
            for start in range(len(lemma) if self.particles and not old else 1):
                if lemma.startswith(old, start) and form.startswith(new, start):
                    rest = Edit(start, new, old).apply(form)
                    if Indel.distance(lemma, rest) <= remaining:
                        return Edit(start, old, new), rest
                if lemma[start : start + 1] != form[start : start + 1]:
                    break
        return NO_PREFIX, form
