"""The Generalized Context Model, as Albright and Hayes adapted it. The paper calls it NOS."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from wugflow.learning.analogy.analogical import AnalogicalModel
from wugflow.learning.analogy.cells import Pair, Word
from wugflow.learning.analogy.circumfix import Circumfixes, edits
from wugflow.learning.analogy.neighbours import Neighbours
from wugflow.phonology.inventory import Inventory
from wugflow.settings.analogical import GCMSettings


class Exemplars:
    """A form scores the share of its lemma's similarity that goes to lemmas with its change."""

    def __init__(self, words: Sequence[Word], inventory: Inventory, settings: GCMSettings) -> None:
        self.circumfixes = Circumfixes(words)
        self.log_weights = np.log([word.weight for word in words])
        self.lemmas = Neighbours(
            [word.lemma for word in words],
            [self._change(word.lemma, word.form) for word in words],
            inventory.similarity,
            settings.indel,
            settings.sensitivity,
        )

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        forms = defaultdict(set)
        for lemma, form in pairs:
            forms[lemma].add(form)
        scores = {}
        for lemma, sums, _ in self.lemmas.of(forms, self.log_weights):
            for form in forms[lemma]:
                number = self.lemmas.classes.get(self._change(lemma, form))
                scores[lemma, form] = 0.0 if number is None else sums[number] / sums.sum()
        return [scores[pair] for pair in pairs]

    def _change(self, lemma: str, form: str) -> Hashable:
        prefix, rest = self.circumfixes.split(lemma, form)
        return prefix.old, prefix.new, *(edit.site(lemma) for edit in edits(lemma, rest))


class GCM(AnalogicalModel[GCMSettings, Exemplars]):
    def learn(self, words: Sequence[Word]) -> Exemplars:
        return Exemplars(words, self.inventory, self.settings)
