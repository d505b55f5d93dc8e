"""New words on the templates of real ones.

A template is a real word's vowels, stress and tones, so length and harmony are kept in any
language. Its slots are filled with the consonant clusters that real words have in such places.
A word here is a string with one character per segment (see `Alphabet`).
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby
from random import Random
from typing import NamedTuple

import numpy as np

from wugflow.evaluation.arrays import Vector

ANY, ONE = "*", "?"
Remainders = frozenset[str]
"""What the rest of a word must match: one of these patterns of segments, `ANY` and `ONE`."""


class Slot(NamedTuple):
    """A place for consonants. At the word's edge there is no vowel, and a cluster may be empty."""

    left: str
    right: str
    position: tuple[int, int]
    """How many vowels come before and after it: 0, 1, or 2 for more."""


Template = tuple[Slot, ...]


def parse(word: str, kept: Collection[str]) -> tuple[Template, list[str]]:
    """
    >>> template, clusters = parse("stria", "ai")
    >>> [slot.right for slot in template], clusters
    (['ia', ''], ['str', ''])
    """
    vowels, clusters = [""], [""]
    for is_kept, run in groupby(word, kept.__contains__):
        if is_kept:
            vowels.append("".join(run))
            clusters.append("")
        else:
            clusters[-1] = "".join(run)
    last = len(clusters) - 1
    sides = enumerate(zip(vowels, [*vowels[1:], ""], strict=True))
    return tuple(Slot(*side, (min(i, 2), min(last - i, 2))) for i, side in sides), clusters


def after(patterns: Iterable[str], segments: str) -> Remainders:
    """
    >>> sorted(after(["*ik"], "laki")), sorted(after(["s?"], "t"))
    (['*ik', 'ik', 'k'], [])
    """
    left = set(patterns)
    left |= {pattern.lstrip(ANY) for pattern in left}
    for segment in segments:
        left = {p if p[0] == ANY else p[1:] for p in left if p and p[0] in (ANY, ONE, segment)}
        left |= {pattern.lstrip(ANY) for pattern in left}
    return frozenset(left)


class Clusters:
    """How likely each consonant cluster is in a slot."""

    def __init__(self, parsed: Iterable[tuple[Template, list[str]]]) -> None:
        self._in_slot: dict[Slot, Counter[str]] = defaultdict(Counter)
        placed: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        self._beside: Counter[tuple[object, ...]] = Counter()
        for template, clusters in parsed:
            for slot, cluster in zip(template, clusters, strict=True):
                self._in_slot[slot][cluster] += 1
                placed[slot.position][cluster] += 1
                for side, vowel in ((0, slot.left), (-1, slot.right)):
                    junction = _junction(slot.position, side, cluster)
                    self._beside.update([junction, (*junction, vowel)])
        self.at = {position: list(own) for position, own in placed.items()}
        self._counts = {position: np.array([*own.values()]) for position, own in placed.items()}
        self._fit = cache(self._chance_of_vowel)

    def _chance_of_vowel(self, position: tuple[int, int], side: int, vowel: str) -> Vector:
        junctions = [_junction(position, side, cluster) for cluster in self.at[position]]
        return np.array([self._beside[*j, vowel] / self._beside[j] for j in junctions])

    def chances(self, slot: Slot) -> Vector:
        """Those seen in this very slot, smoothed (Witten and Bell) with any of this position
        whose first and last segments have been seen beside these vowels."""
        position, seen = slot.position, self._in_slot[slot]
        others = self._counts[position] * self._fit(position, 0, slot.left)
        others = others * self._fit(position, -1, slot.right)
        weights = np.array([seen.get(cluster, 0) for cluster in self.at[position]])
        weights = weights + len(seen) * others / others.sum()
        return np.asarray(weights / weights.sum())


def _junction(position: tuple[int, int], side: int, cluster: str) -> tuple[object, ...]:
    return position[0] > 0, position[1] > 0, side, cluster and cluster[side]


class _Way(NamedTuple):
    """The clusters of a slot that leave the same to be matched."""

    remainders: Remainders
    clusters: list[str]
    cumulative: Sequence[float]


class Filler:
    """Draws only words that match a pattern, so a rare ending takes no longer than a common one."""

    def __init__(self, clusters: Clusters, patterns: Iterable[str]) -> None:
        self.clusters, self.start = clusters, after(patterns, "")
        self._groups, self._ways = cache(self._group), cache(self._find_ways)
        self._weights = cache(self._weigh)

    def chance(self, template: Template, remainders: Remainders | None = None) -> float:
        """That a word on this template matches."""
        remainders = self.start if remainders is None else remainders
        if not (template and remainders):
            return float("" in remainders)
        return self._weights(template, remainders)[-1]

    def fill(self, template: Template, random: Random) -> str:
        word, remainders = "", self.start
        for i, slot in enumerate(template):
            ways, weights = self._ways(slot, remainders), self._weights(template[i:], remainders)
            [(remainders, clusters, cumulative)] = random.choices(ways, cum_weights=weights)
            word += random.choices(clusters, cum_weights=cumulative)[0] + slot.right
        return word

    def _weigh(self, template: Template, remainders: Remainders) -> list[float]:
        ways = self._ways(template[0], remainders)
        each = (way.cumulative[-1] * self.chance(template[1:], way.remainders) for way in ways)
        return list(accumulate(each)) or [0.0]

    def _find_ways(self, slot: Slot, remainders: Remainders) -> list[_Way]:
        chances, clusters, found = self.clusters.chances(slot), self.clusters.at[slot.position], []
        for left, numbers in self._groups(slot.position, remainders).items():
            if possible := np.compress(chances[numbers] > 0, numbers).tolist():
                own = [clusters[number] for number in possible]
                found.append(_Way(after(left, slot.right), own, chances[possible].cumsum().data))
        return found

    def _group(
        self, position: tuple[int, int], remainders: Remainders
    ) -> dict[Remainders, list[int]]:
        groups = defaultdict(list)
        for number, cluster in enumerate(self.clusters.at[position]):
            groups[after(remainders, cluster)].append(number)
        return groups
