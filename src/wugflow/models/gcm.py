"""The Generalized Context Model, as Albright and Hayes adapted it. The paper calls it NOS."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from wugflow.learning.analogy.analogical import AnalogicalModel
from wugflow.learning.analogy.cells import Pair
from wugflow.learning.analogy.circumfix import Circumfixes, edits
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.analogy.neighbours import Neighbours, Vector
from wugflow.phonology.distance import EditDistances
from wugflow.settings.analogical import GCMSettings
from wugflow.settings.models import DeclaredGCM


@dataclass
class Exemplars:
    """A form scores the share of its lemma's similarity that goes to lemmas with its change."""

    lemmas: Neighbours
    change: Callable[[str, str], Hashable]
    sensitivity: float
    log_weights: Vector

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        forms = defaultdict(set)
        for lemma, form in pairs:
            forms[lemma].add(form)
        scores = {}
        for lemma, support in self.lemmas.of(forms, {self.sensitivity: self.log_weights}):
            shares = support[self.sensitivity].shares
            for form in forms[lemma]:
                number = self.lemmas.classes.get(self.change(lemma, form))
                scores[lemma, form] = 0.0 if number is None else shares[number]
        return [scores[pair] for pair in pairs]


def _change(circumfixes: Circumfixes, lemma: str, form: str) -> Hashable:
    prefix, rest = circumfixes.split(lemma, form)
    return prefix.old, prefix.new, *(edit.site(lemma) for edit in edits(lemma, rest))


class GCM(DeclaredGCM, AnalogicalModel[GCMSettings, Exemplars]):
    def learn(self, cell: Kinds) -> Callable[[Kind], Exemplars]:
        change = partial(_change, Circumfixes(cell.words, self.settings))
        sensitivity = self.settings.sensitivity
        lemmas = Neighbours(
            [word.lemma for word in cell.words],
            [change(word.lemma, word.form) for word in cell.words],
            partial(EditDistances, similarity=self.inventory.similarity, indel=self.settings.indel),
        )
        return lambda kind: Exemplars(
            lemmas, change, sensitivity, cell.log_weights(kind, sensitivity)
        )
