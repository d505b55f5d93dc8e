"""The Generalized Context Model, as Albright and Hayes adapted it. The paper calls it NOS."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from wugflow.models.analogical import AnalogicalModel
from wugflow.models.cells import Pair
from wugflow.models.circumfix import Circumfixes, edits
from wugflow.models.distance import EditDistances
from wugflow.models.inventory import Inventory
from wugflow.settings.analogical import GCMSettings


class Exemplars:
    """A form scores the share of its lemma's similarity that goes to lemmas with its change."""

    def __init__(self, pairs: Sequence[Pair], inventory: Inventory, settings: GCMSettings) -> None:
        self.sensitivity = settings.sensitivity
        self.circumfixes = Circumfixes(pairs)
        self.distances = EditDistances([lemma for lemma, _ in pairs], inventory, settings.indel)
        members = defaultdict(list)
        for number, pair in enumerate(pairs):
            members[self._change(*pair)].append(number)
        self.members = {change: np.array(numbers) for change, numbers in members.items()}

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        forms = defaultdict(set)
        for lemma, form in pairs:
            forms[lemma].add(form)
        scores = {}
        for lemma, distance in self.distances.of(forms):
            # Measuring from the nearest word leaves the shares as they are, and cannot underflow.
            similarity = np.exp((distance.min() - distance) / self.sensitivity, dtype=float)
            total = similarity.sum()
            for form in forms[lemma]:
                members = self.members.get(self._change(lemma, form), slice(0))
                scores[lemma, form] = similarity[members].sum() / total
        return [scores[pair] for pair in pairs]

    def _change(self, lemma: str, form: str) -> Hashable:
        prefix, rest = self.circumfixes.split(lemma, form)
        return prefix.old, prefix.new, *(edit.site(lemma) for edit in edits(lemma, rest))


class GCM(AnalogicalModel[GCMSettings, Exemplars]):
    def learn(self, pairs: Sequence[Pair]) -> Exemplars:
        return Exemplars(pairs, self.inventory, self.settings)
