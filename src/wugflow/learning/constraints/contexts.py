"""What a constraint can ask of a lemma.

A lemma has a fixed list of *aspects*, such as its last vowel. Each makes several *contexts* true:
that the vowel is *u*, that it is [+back], that it is [+round]. Each edge is read inwards.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from wugflow.learning.constraints.alternations import Edge
from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory, Value
from wugflow.phonology.tiers import CONSONANT, MARK, VOWEL, Tiers

Aspect = tuple[str, Edge | None, int, Any]
"""What it is about, the edge that it is read from, how far in, and its value."""

_DEPTH = 3
"""How far in from an edge it looks."""
_MOST_SYLLABLES = 4
# The variance of a context that stands alone, where a segment shares as much with its features.
_ALONE = 2.0


class Context(NamedTuple):
    about: str
    edge: Edge | None
    depth: int
    value: Any


ANYWHERE = Context("anywhere", None, 0, True)


class Contexts:
    """`attention` scales the prior variance of the contexts at each edge.

    >>> from wugflow.phonology.alphabet import Alphabet
    >>> inventory = Inventory({}, alphabet := Alphabet())
    >>> contexts = Contexts(inventory, Tiers([], inventory), {"start": 0.1, "end": 1})
    >>> aspects = contexts.aspects(alphabet.encode("h o ˈ t e l"))
    >>> true = {contexts.describe(c) for aspect in aspects for c in contexts.of(aspect)}
    >>> true >= {"e l #", "o C₀ V C₀ #", "# σ σ #", "ˈσ #", "# {C}"}
    True
    """

    def __init__(
        self, inventory: Inventory, tiers: Tiers, attention: dict[Edge, float], kind: str = ""
    ) -> None:
        """`kind` describes the properties that constraints can mention."""
        self.inventory, self.tiers, self.attention, self.kind = inventory, tiers, attention, kind
        self._of_segments = _features(inventory, inventory.values)
        self._of_vowels = _features(inventory, filter(tiers.syllables, inventory.values))

    def aspects(self, lemma: str, of_kind: bool = False) -> list[Aspect]:
        skeleton = self.tiers.skeleton(lemma)
        size = skeleton.count(VOWEL)
        # A mark of stress stands on its vowel or before it.
        marked = next((i for i, s in enumerate(lemma) if self.tiers.is_stress(s)), None)
        stress = None if marked is None else min(skeleton.count(VOWEL, 0, marked), size - 1)
        from_end = None if stress is None else size - 1 - stress
        found: list[Aspect] = [
            ANYWHERE,
            ("size", None, 0, min(size, _MOST_SYLLABLES)),
            ("kind", None, 0, of_kind or None),
            *self._from_edge("start", lemma, skeleton, stress, of_kind),
            *self._from_edge("end", lemma[::-1], skeleton[::-1], from_end, of_kind),
        ]
        return [aspect for aspect in found if aspect[3] is not None]

    def _from_edge(
        self, edge: Edge, word: str, skeleton: str, stress: int | None, of_kind: bool
    ) -> list[Aspect]:
        tones = ""
        if MARK in skeleton:
            tones = "".join(filter(self.tiers.is_tone, word))
            word = "".join(s for s, sort in zip(word, skeleton, strict=True) if sort != MARK)
            skeleton = skeleton.replace(MARK, "")
        vowels, bounded = self.tiers.melody(word), word + EDGE
        outer, _, inner = skeleton.partition(VOWEL)
        found: list[Aspect] = [
            ("cluster", edge, 0, word[: len(outer)]),
            ("stress", edge, 0, None if stress is None else min(stress, _DEPTH)),
            ("tones", edge, 0, tones[:1] or None),
            ("tones", edge, 1, tones[:2] if len(tones) > 1 else None),
            ("kind", edge, 0, word[:1] if of_kind else None),
        ]
        found += [("segment", edge, depth, segment) for depth, segment in enumerate(word[:_DEPTH])]
        # An ending may be a suffix with the stem's own rime behind it, so more is read there.
        reach = _DEPTH if edge == "end" else 1
        found += [("vowel", edge, depth, vowel) for depth, vowel in enumerate(vowels[:reach])]
        found += [("string", edge, n, bounded[: n + 2]) for n in range(min(reach, len(word)))]
        if edge == "end" and vowels:
            cluster = word[len(outer) + 1 :][: len(inner.partition(VOWEL)[0])]
            found += [("cluster", edge, 1, cluster), ("shape", edge, 0, (skeleton + EDGE)[:4])]
            found += [("vowels", edge, 0, vowels[:2] if len(vowels) > 1 else None)]
        return found

    def of(self, aspect: Aspect) -> dict[Context, float]:
        """The contexts that it makes true, each with its relative prior variance."""
        about, edge, depth, value = aspect
        found: dict[tuple[str, Any], float] = {(about, value): 1.0}
        if about == "size":
            at_least = [("at least", size) for size in range(2, value + 1)]
            exactly = [(about, value)] * (value < _MOST_SYLLABLES)
            found = dict.fromkeys(exactly + at_least, _ALONE)
        elif about == "kind" and not edge:
            found = {(about, value): _ALONE}
        elif about in ("segment", "vowel"):
            classes = self._of_vowels if about == "vowel" else self._of_segments
            found = {(about, what): v for what, v in _classes(value, classes).items()}
        elif about == "cluster":
            found = {(about, min(len(value), _DEPTH)): 1.0}
            for segment in value:
                found |= {("has", w): v for w, v in _classes(segment, self._of_segments).items()}
        scale = self.attention[edge] if edge else 1.0
        return {Context(name, edge, depth, what): scale * v for (name, what), v in found.items()}

    def describe(self, context: Context) -> str:
        about, edge, depth, value = context
        if about in ("size", "at least"):
            return " ".join([EDGE, *"σ" * value, EDGE if about == "size" else "…"])
        condition = [f"({self.kind})"] * (about == "kind")
        if not edge:
            return "".join(condition)
        inward = [EDGE, *self._inward(about, depth, value)]
        return " ".join((inward if edge == "start" else inward[::-1]) + condition)

    def _inward(self, about: str, depth: int, value: Any) -> list[str]:
        if about == "stress":
            return ["σ"] * value + ["…"] * (value == _DEPTH) + ["ˈσ"]
        if about == "shape":
            return list(value)
        if about == "cluster":
            return ["C₀", "V"] * depth + [f"{{{CONSONANT * value}{'…' * (value == _DEPTH)}}}"]
        spelling = self.inventory.alphabet.segments
        names = [f"[{value}]"] if isinstance(value, Value) else [spelling.get(s, s) for s in value]
        match about:
            case "segment":
                return ["[]"] * depth + names
            case "has":
                return ["C₀", "V"] * depth + [f"{{…{names[0]}…}}"]
            case "vowel":
                return ["C₀", "V"] * depth + ["C₀", "V" * isinstance(value, Value) + names[0]]
            case "vowels":
                return ["C₀", names[0], "C₀", names[1]]
            case "tones":
                return [part for name in names for part in ("…", name)]
        return names


def _features(inventory: Inventory, segments: Iterable[str]) -> dict[str, dict[Value, float]]:
    """Each segment's values that divide these segments, and one for each way of dividing them.

    A segment's values share a variance of about 1, however many the feature system has.
    """
    own = {segment: inventory.values[segment] for segment in segments}
    classes: dict[frozenset[str], Value] = {}
    for value in sorted(set().union(*own.values())):
        members = frozenset(segment for segment in own if value in own[segment])
        if 1 < len(members) < len(own):
            classes.setdefault(members, value)
    variance = len(own) / max(1, sum(map(len, classes)))
    return {s: {v: variance for members, v in classes.items() if s in members} for s in own}


def _classes(segment: str, features: dict[str, dict[Value, float]]) -> dict[str | Value, float]:
    """The segment and its features."""
    own = features.get(segment, {})
    return {segment: _ALONE / 2 if own else _ALONE} | own
