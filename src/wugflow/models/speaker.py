"""Our model of speakers' judgements.

A form is good if the grammar makes it likely (constraints), if similar lemmas change in the same
way (analogy), if it looks like the real forms of its cell (shape), and if its consonants go
together as theirs do (phonotactics).
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from statistics import fmean

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from wugflow.learning.analogy.analogical import AnalogicalModel
from wugflow.learning.analogy.cells import Pair
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.analogy.neighbours import Neighbours, Vector
from wugflow.learning.analogy.vocabulary import Vocabulary
from wugflow.learning.constraints.grammar import Analysis, ConstraintGrammar
from wugflow.learning.constraints.induction import Rivals
from wugflow.phonology.distance import EditDistances, TierDistances
from wugflow.phonology.phonotactics import Phonotactics, SegmentSimilarity, bigrams
from wugflow.settings.analogical import SpeakerSettings
from wugflow.settings.models import DeclaredSpeaker

PARTS = ["constraints", "analogy", "shape", "phonotactics"]


class Memory:
    """A cell's words as exemplars. It serves wugs of every kind."""

    def __init__(self, vocabulary: Vocabulary, settings: SpeakerSettings) -> None:
        self.vocabulary, self.settings, self.tiers = vocabulary, settings, vocabulary.tiers
        lemmas, forms, weights = zip(*vocabulary.words, strict=True)
        segments = Phonotactics(zip(lemmas + forms, weights * 2, strict=True))
        similarity = SegmentSimilarity(segments, vocabulary.inventory, settings.sharpness)
        edits = partial(EditDistances, similarity=similarity, indel=settings.indel, rounded=True)
        distances = partial(
            TierDistances, distances=edits, tier=self.tiers.melody, weight=settings.vowels
        )
        self.lemmas = Neighbours(lemmas, vocabulary.changes, distances)
        self.forms = Neighbours(forms, [None] * len(forms), distances)
        consonants = Phonotactics(zip(map(self.tiers.consonants, forms), weights, strict=True))
        self._association = cache(consonants.association)

    def log_weights(self, kind: Kind, sensitivity: float) -> Vector:
        vocabulary = self.vocabulary
        own = vocabulary.cell.log_weights(kind, sensitivity)[vocabulary.numbers]
        # Small classes survive in frequent words, so each of their words counts for more.
        sizes = np.maximum(1, [vocabulary.counts[change] for change in vocabulary.changes])
        return np.asarray(own + np.log(vocabulary.stand_for * sizes**-self.settings.rarity))

    def log_fit(self, lemma: str, form: str) -> float:
        """Log observed / expected: the mean for the form's consonants, plus that for new pairs."""
        before, after = (bigrams(self.tiers.consonants(word)) for word in (lemma, form))
        new = [self._association(pair) for pair in after if pair not in before]
        return fmean(map(self._association, after)) + fmean(new or [0])


class Judge:
    """The model of one cell, for one kind of wug."""

    def __init__(self, memory: Memory, rivals: Rivals, kind: Kind) -> None:
        self.memory, self.settings = memory, memory.settings
        self.grammar = ConstraintGrammar(memory.vocabulary, rivals, kind)
        sensitivities = self.settings.sensitivity, self.settings.shape_sensitivity
        self.log_weights = {s: memory.log_weights(kind, s) for s in sensitivities}
        self._last: tuple[Sequence[Pair], NDArray[np.float64]] = [], np.zeros((0, len(PARTS)))

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        weights = [getattr(self.settings, part) for part in PARTS]
        return list((self.parts(pairs) * weights).sum(axis=1))

    def parts(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        # The last batch is kept because whoever scores it often asks next for the reasons.
        if pairs != self._last[0]:
            forms = [self.grammar.analyse(*pair) for pair in pairs]
            shares, log_ratios = self._by_exemplars(forms)
            power = self.settings.power
            parts = [
                self.grammar.probabilities(forms) ** power,
                shares**power,
                expit(power * log_ratios),
                expit([self.memory.log_fit(form.lemma, form.rest) for form in forms]),
            ]
            self._last = pairs, np.column_stack(parts)
        return self._last[1]

    def _by_exemplars(self, forms: Sequence[Analysis]) -> tuple[Vector, Vector]:
        """The share of the lemma's neighbours that have the form's change, and the log of how much
        more like the real forms the form is than the lemma is like the real lemmas."""
        memory, wide, near = self.memory, self.settings.sensitivity, self.settings.shape_sensitivity
        rests = memory.forms.of((form.rest for form in forms), {near: self.log_weights[near]})
        familiar = {rest: support[near].log_total for rest, support in rests}
        rows = defaultdict(list)
        for row, form in enumerate(forms):
            rows[form.lemma].append((row, form))
        shares, log_ratios = np.zeros((2, len(forms)))
        for lemma, support in memory.lemmas.of(rows, self.log_weights):
            for row, form in rows[lemma]:
                if (number := memory.lemmas.classes.get(form.change)) is not None:
                    shares[row] = form.prefix_share * support[wide].shares[number]
                log_ratios[row] = familiar[form.rest] - support[near].log_total
        return shares, log_ratios


class Speaker(DeclaredSpeaker, AnalogicalModel[SpeakerSettings, Judge]):
    def learn(self, cell: Kinds) -> Callable[[Kind], Judge]:
        vocabulary = Vocabulary(cell, self.inventory, self.settings)
        return partial(Judge, Memory(vocabulary, self.settings), Rivals(vocabulary))

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """The four parts, each from 0 to 1, whose weighted sum is the score."""
        parts = np.zeros((len(items), len(PARTS)))
        for judge, rows, pairs in self.by_cell(items):
            parts[rows] = judge.parts(pairs)
        return pd.DataFrame(parts, columns=PARTS, index=items.index)
