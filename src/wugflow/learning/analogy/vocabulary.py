"""A cell's words as `maxent` and `speaker` know them: each with its change, and not too many."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import ceil

import numpy as np

from wugflow.learning.analogy.cells import Word
from wugflow.learning.analogy.circumfix import Circumfixes
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.constraints.alternations import Alternations, Change
from wugflow.phonology.inventory import Inventory
from wugflow.phonology.tiers import Tiers
from wugflow.settings.analogical import MaxEntSettings


class Vocabulary:
    """It serves wugs of every kind. Its forms lack the first half of any circumfix."""

    def __init__(self, cell: Kinds, inventory: Inventory, settings: MaxEntSettings) -> None:
        self.cell, self.inventory, self.settings = cell, inventory, settings
        self._circumfixes = Circumfixes(cell.words, settings)
        words = self._circumfixes.stripped
        self.tiers = Tiers(((text, w.weight) for w in words for text in w[:2]), inventory)
        self.alternations = Alternations(words, self.tiers)
        kept = sample(self.alternations.changes, settings.vocabulary or len(words))
        self.numbers = np.array(list(kept))
        """Where its words are among the cell's."""
        self.stand_for = np.array(list(kept.values()))
        self.words = [Word(*words[i][:2], words[i].weight * times) for i, times in kept.items()]
        self.changes = [self.alternations.changes[i] for i in kept]
        counts: dict[Change, float] = defaultdict(float)
        for word, change in zip(self.words, self.changes, strict=True):
            counts[change] += word.weight
        self.counts = dict(counts)
        """The summed weight of the words with each change."""

    def circumfixes(self, kind: Kind) -> Circumfixes:
        if not kind:
            return self._circumfixes
        words, prefixes = self.cell.words_of(kind), self._circumfixes.prefixes
        return Circumfixes(words, self.settings, prefixes=prefixes)


def sample(classes: Sequence[Hashable], limit: int) -> dict[int, float]:
    """The words to keep, by number, each with how many it stands for.

    Only the largest classes are thinned, and evenly. Every class keeps a word.

    >>> sample("aaaaaabb", limit=4)
    {0: 3.0, 3: 3.0, 6: 1.0, 7: 1.0}
    """
    members = defaultdict(list)
    for number, label in enumerate(classes):
        members[label].append(number)
    kept: dict[int, float] = {}
    for done, own in enumerate(sorted(members.values(), key=len)):
        room = ceil(max(1, limit - len(kept)) / (len(members) - done))
        size = min(len(own), room) if len(classes) > limit else len(own)
        kept |= {own[i * len(own) // size]: len(own) / size for i in range(size)}
    return dict(sorted(kept.items()))
