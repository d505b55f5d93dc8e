"""Our model of speakers' judgements: a form is good if similar lemmas change in a similar way,
if a reliable rule derives it and none a rival, and if it looks like the cell's real forms."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from wugflow.models.analogical import AnalogicalModel
from wugflow.models.cells import Pair
from wugflow.models.circumfix import Circumfixes, edits
from wugflow.models.distance import EditDistances
from wugflow.models.grammar import Grammar, change
from wugflow.models.inventory import Inventory
from wugflow.models.neighbours import Neighbours, Vector
from wugflow.models.rules import EDGE
from wugflow.settings.analogical import MGLSettings, SpeakerSettings

PARTS = ["analogy", "rule", "shape"]


def exchange(lemma: str, form: str) -> Pair:
    """What the lemma loses and what it gains, with marks for a change at either end.

    >>> exchange("kip", "kEpt")
    ('<i', '<Et$')
    """
    found = edits(lemma, form)
    start = "!" if found and found[0].start == 0 else ""
    end = "$" if found and found[-1].end == len(lemma) else ""
    return "<" + "".join(e.old for e in found), f"<{start}{''.join(e.new for e in found)}{end}"


class Likeness:
    """Segments are alike if they share features, and if they occur beside the same segments."""

    def __init__(self, words: set[str], inventory: Inventory, sharpness: float) -> None:
        self.inventory = inventory
        bigrams = Counter(pair for word in sorted(words) for pair in pairwise(EDGE + word + EDGE))
        spelling = inventory.alphabet.segments
        segments = sorted({first for first, _ in bigrams}, key=lambda s: spelling.get(s, ""))
        self.numbers = {segment: number for number, segment in enumerate(segments)}
        counts = np.zeros((len(segments), len(segments)))
        for (first, second), count in bigrams.items():
            counts[self.numbers[first], self.numbers[second]] = count
        contexts = np.hstack([counts, counts.T])
        roots = np.sqrt(contexts / contexts.sum(axis=1, keepdims=True))
        # The Bhattacharyya coefficient: how much two distributions overlap.
        self.overlap = (roots @ roots.T) ** sharpness

    def __call__(self, segment: str, others: Sequence[str]) -> Vector:
        likeness = self.inventory.similarity(segment, others)
        for i, other in enumerate(others if segment in self.numbers else ()):
            if other in self.numbers and other != segment:
                overlap = self.overlap[self.numbers[segment], self.numbers[other]]
                featured = segment in self.inventory.masks and other in self.inventory.masks
                likeness[i] = (likeness[i] + overlap) / 2 if featured else overlap
        return likeness


class Judge:
    """The model of one cell."""

    def __init__(
        self, pairs: Sequence[Pair], inventory: Inventory, settings: SpeakerSettings
    ) -> None:
        self.settings = settings
        self.circumfixes = Circumfixes(pairs)
        lemmas = [lemma for lemma, _ in pairs]
        forms = [rest for _, rest in self.circumfixes.splits]
        exchanges = list(map(exchange, lemmas, forms))
        likeness = Likeness({*lemmas, *forms}, inventory, settings.sharpness)
        self.lemmas, self.forms = (
            Neighbours(words, exchanges, likeness, settings.indel, settings.sensitivity)
            for words in (lemmas, forms)
        )
        self.sides = [
            EditDistances(side, likeness, settings.indel)
            for side in zip(*self.lemmas.classes, strict=True)
        ]
        self._like_changes = lru_cache(4096)(self._likeness_of_changes)
        rules = MGLSettings(
            confidence=0.5,
            smoothing=settings.smoothing,
            repair="none",
            impugnment=None,
            circumfixes="learn",
            syncretism=None,
        )
        self.grammar = Grammar(
            list(zip(lemmas, map(change, lemmas, forms), strict=True)), inventory, rules
        )

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        weights = np.array([getattr(self.settings, part) for part in PARTS])
        return list((self.parts(pairs) * weights).sum(axis=1))

    def parts(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        splits = [self.circumfixes.split(*pair) for pair in pairs]
        familiar = {
            form: self._support(sums, unit)[1]
            for form, sums, unit in self.forms.of(form for _, form in splits)
        }
        rows = defaultdict(list)
        for row, (lemma, _) in enumerate(pairs):
            rows[lemma].append(row)
        parts = np.zeros((len(pairs), len(PARTS)))
        for lemma, sums, unit in self.lemmas.of(rows):
            shares, baseline = self._support(sums, unit)
            fits, derived = self.circumfixes.fits(lemma), self.grammar.outputs(lemma)
            for row in rows[lemma]:
                prefix, form = splits[row]
                fit = fits.get(prefix, 0.0)
                analogy = (shares * self._like_changes(exchange(lemma, form))).sum()
                parts[row] = (
                    fit * analogy,
                    fit * self._rule(form, derived),
                    expit(familiar[form] - baseline),
                )
        return parts

    def _support(self, sums: Vector, unit: float) -> tuple[Vector, float]:
        """Each change's share of the support for a word, and the log of all of it."""
        support = sums**self.settings.damping
        total = support.sum()
        return support / total, np.log(total) + unit * self.settings.damping

    def _likeness_of_changes(self, own: Pair) -> Vector:
        distances = [next(side.of([text]))[1] for side, text in zip(self.sides, own, strict=True)]
        return np.exp(-(distances[0] + distances[1]) / self.settings.tolerance, dtype=float)

    def _rule(self, form: str, derived: dict[str, float]) -> float:
        own = derived.get(form, 0.0)
        rival = max((c for other, c in derived.items() if other != form), default=0.0)
        return own**2 * (1 - self.settings.competition * rival**2)


class Speaker(AnalogicalModel[SpeakerSettings, Judge]):
    def learn(self, pairs: Sequence[Pair]) -> Judge:
        return Judge(pairs, self.inventory, self.settings)

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """The three parts, each from 0 to 1, whose weighted sum is the score."""
        parts = np.zeros((len(items), len(PARTS)))
        for judge, rows, pairs in self.by_cell(items):
            parts[rows] = judge.parts(pairs)
        return pd.DataFrame(parts, columns=PARTS, index=items.index)
