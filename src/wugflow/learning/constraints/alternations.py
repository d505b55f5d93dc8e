"""The change from a lemma to its form, stated so that it can be tried on any other lemma.

A word here is a string with one character per segment (see `Alphabet`).
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, NamedTuple

from wugflow.learning.analogy.cells import Word
from wugflow.learning.analogy.circumfix import Edit, edits
from wugflow.phonology.alphabet import EDGE, Alphabet
from wugflow.phonology.tiers import VOWEL, Tiers

Edge = Literal["start", "end"]
AT_EDGE = -1


class Target(NamedTuple):
    """What a lemma must have for a step to apply."""

    old: str
    edge: Edge
    vowels: int
    """How many lie between it and that edge, or `AT_EDGE`."""


class Step(NamedTuple):
    target: Target
    new: str


Change = tuple[Step, ...]
"""With no steps, the form is the lemma."""


def _steps(lemma: str, form: str) -> list[Edit]:
    """The edits, with an insertion inside the word tied to the segment after it.

    Spanish *sent, sjent* then has e → je, which is no option for a stem without e.

    >>> _steps("sent", "sjent")
    [Edit(start=1, old='e', new='je')]
    """
    found: list[Edit] = []
    for start, old, new in edits(lemma, form):
        if not old and 0 < start < len(lemma):
            old, new = lemma[start], new + lemma[start]
        if found and found[-1].end == start:
            last = found.pop()
            start, old, new = last.start, last.old + old, last.new + new
        found.append(Edit(start, old, new))
    return found


class Alternations:
    """An edit inside a word is placed by counting vowels, from the edge that it keeps to best.

    >>> from wugflow.phonology.inventory import Inventory
    >>> def word(*texts):
    ...     return Word(*(alphabet.encode(" ".join(text)) for text in texts))
    >>> alphabet = Alphabet()
    >>> verbs = [word("sing", "sang"), word("begin", "began"), word("sulat", "sumulat")]
    >>> verbs.append(word("bukasan", "bumukasan"))
    >>> cell = Alternations(verbs, Tiers([], Inventory({}, alphabet)))
    >>> [describe(change, alphabet) for change in cell.changes[1:3]]
    ['i → a / _ C₀ #', 'u → u m u / # C₀ _']
    """

    def __init__(self, words: Sequence[Word], tiers: Tiers) -> None:
        self.tiers = tiers
        found = [_steps(lemma, form) for lemma, form, _ in words]
        places: dict[tuple[str, str], dict[Target, float]] = defaultdict(lambda: defaultdict(float))
        for (lemma, _, weight), steps in zip(words, found, strict=True):
            for edit in (edit for edit in steps if not self._at_edge(lemma, edit)):
                for edge in ("end", "start"):
                    places[edit.old, edit.new][self._counted(lemma, edit, edge)] += weight
        # In a tie the end wins, as the edge of most inflection.
        self._edges = {
            edit: max(seen.items(), key=lambda it: (round(it[1], 3), it[0].edge == "end"))[0].edge
            for edit, seen in places.items()
        }
        self.changes = list(map(self._placed, (word.lemma for word in words), found))
        """Each word's."""

    def of(self, lemma: str, form: str) -> Change:
        return self._placed(lemma, _steps(lemma, form))

    def _placed(self, lemma: str, steps: list[Edit]) -> Change:
        return tuple(Step(self._target(lemma, edit), edit.new) for edit in steps)

    def _target(self, lemma: str, edit: Edit) -> Target:
        if edge := self._at_edge(lemma, edit):
            return Target(edit.old, edge, AT_EDGE)
        return self._counted(lemma, edit, self._edges.get((edit.old, edit.new), "end"))

    def _at_edge(self, lemma: str, edit: Edit) -> Edge | None:
        if edit.end == len(lemma):
            return "end"
        # The vowel of *eat* changes as that of *bleed* does, though it comes first.
        return "start" if not edit.start and not self.tiers.syllables(edit.old[:1]) else None

    def _counted(self, lemma: str, edit: Edit, edge: Edge) -> Target:
        between = lemma[edit.end :] if edge == "end" else lemma[: edit.start]
        return Target(edit.old, edge, self.tiers.syllables(between))


class Targets:
    """Finds which of some targets a lemma has."""

    def __init__(self, targets: Sequence[Target], tiers: Tiers) -> None:
        self.tiers = tiers
        self.numbers = {target: number for number, target in enumerate(dict.fromkeys(targets))}
        self._lengths = sorted({len(t.old) for t in self.numbers if t.vowels == AT_EDGE})
        self._inside = defaultdict(list)
        for old in dict.fromkeys(t.old for t in self.numbers if t.vowels != AT_EDGE):
            self._inside[old[0]].append(old)

    def of(self, lemma: str) -> set[int]:
        return {self.numbers[found] for found in self._places(lemma) if found in self.numbers}

    def _places(self, lemma: str) -> Iterator[tuple[str, Edge, int]]:
        for length in self._lengths:
            yield lemma[:length], "start", AT_EDGE
            yield lemma[-length:] if length else "", "end", AT_EDGE
        skeleton = self.tiers.skeleton(lemma)
        for start, segment in enumerate(lemma):
            for old in self._inside.get(segment, ()):
                if lemma.startswith(old, start) and start + len(old) < len(lemma):
                    yield old, "start", skeleton.count(VOWEL, 0, start)
                    yield old, "end", skeleton.count(VOWEL, start + len(old))


def parts(change: Change) -> list[Hashable]:
    """What it can have in common with other changes, which then share what they learn.

    Those are its steps, the segments that it adds, and that it alters the stem at all.
    """
    found: list[Hashable] = [("whole", change), *(("step", step) for step in change)]
    for (old, _, vowels), new in change:
        found += [("adds", segment) for segment in new if segment not in old]
        if vowels != AT_EDGE or not set(old) <= set(new):
            found.append("alters the stem")
    return list(dict.fromkeys(found))


def describe(change: Change, alphabet: Alphabet) -> str:
    return " & ".join(_describe_step(step, alphabet) for step in change) or "no change"


def name(change: Change, alphabet: Alphabet) -> str:
    """Shorter than `describe`, as in `i→a & -en`. It leaves out where a stem is altered."""
    names = []
    for (old, edge, _), new in change:
        old, new = (alphabet.decode(side).replace(" ", "") for side in (old, new))
        names.append(f"{old}→{new or '∅'}" if old else f"-{new}" if edge == "end" else f"{new}-")
    return " & ".join(names) or "no change"


def _describe_step(step: Step, alphabet: Alphabet) -> str:
    (old, edge, vowels), new = step
    outward = ["_", *["C₀", "V"] * vowels, *["C₀"] * (vowels != AT_EDGE), EDGE]
    place = " ".join(outward if edge == "end" else outward[::-1])
    return f"{Edit(0, old, new).arrow(alphabet)} / {place}"
