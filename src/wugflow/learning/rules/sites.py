"""The places in real words where a change applies, or could.

Each side of a place is read outward from it, up to the word's edge. So the vowel of *spring* has
`rps#` on its left and `N#` on its right.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wugflow.learning.rules.traits import Traits, TraitTable
from wugflow.phonology.alphabet import EDGE


@dataclass(slots=True)
class Site:
    left: str
    right: str
    word: int
    """Its number in the lexicon."""
    weight: float


class Sites:
    """Sites that all have the segments `left` and `right` beside them."""

    def __init__(self, left: str, right: str, sites: Sequence[Site], table: TraitTable) -> None:
        self.left, self.right, self.sites, self.table = left, right, sites, table

    def beyond(self, left: str, right: str) -> Traits:
        """The traits of the segment on each side that lies just beyond the shared ones."""
        i, j = len(self.left), len(self.right)
        return self.table.of("left", left[i : i + 2]) | self.table.of("right", right[j : j + 2])

    @cached_property
    def counts(self) -> dict[Traits, float]:
        """The weight of the sites with each set of traits just beyond the shared segments."""
        # Two more segments on each side settle the traits, and far fewer of those are distinct.
        i, j = len(self.left) + 2, len(self.right) + 2
        near: dict[tuple[str, str], float] = defaultdict(float)
        for site in self.sites:
            near[site.left[:i], site.right[:j]] += site.weight
        counts: dict[Traits, float] = defaultdict(float)
        for sides, weight in near.items():
            counts[self.beyond(*sides)] += weight
        return counts

    @cached_property
    def weight(self) -> float:
        return sum(site.weight for site in self.sites)

    @cached_property
    def by_left(self) -> dict[str, "Sites"]:
        """The sites that share one more segment on the left, for each that two of them have."""
        groups, i = defaultdict(list), len(self.left)
        for site in () if self.left.endswith(EDGE) else self.sites:
            groups[site.left[i]].append(site)
        return {
            segment: Sites(self.left + segment, self.right, sites, self.table)
            for segment, sites in groups.items()
            if len(sites) > 1
        }

    @cached_property
    def by_right(self) -> dict[str, "Sites"]:
        groups, j = defaultdict(list), len(self.right)
        for site in () if self.right.endswith(EDGE) else self.sites:
            groups[site.right[j]].append(site)
        return {
            segment: Sites(self.left, self.right + segment, sites, self.table)
            for segment, sites in groups.items()
            if len(sites) > 1
        }
