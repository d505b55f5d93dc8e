"""Our model of speakers' judgements.

A form is good if similar lemmas change in a similar way (analogy), if a reliable rule derives it
and none derives a rival (rules), and if it looks like the real forms of its cell (shape).
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import prod

import numpy as np
import pandas as pd
from scipy.special import expit

from wugflow.learning.analogy.analogical import AnalogicalModel
from wugflow.learning.analogy.cells import Pair, Word
from wugflow.learning.analogy.circumfix import Circumfixes, edits
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.analogy.neighbours import Neighbours, Vector
from wugflow.learning.rules.confidence import smoothed
from wugflow.learning.rules.grammar import Grammar
from wugflow.phonology.distance import EditDistances
from wugflow.phonology.inventory import Inventory
from wugflow.phonology.phonotactics import Phonotactics
from wugflow.settings.analogical import SpeakerSettings
from wugflow.settings.models import DeclaredSpeaker

PARTS = ["analogy", "rules", "shape"]
Parts = tuple[float, float, float]


def exchange(lemma: str, form: str) -> Pair:
    """What the lemma loses and what it gains. `!` marks a change at its start, `$` at its end.

    Both begin with `<`, so that neither is empty.

    >>> exchange("kip", "kEpt")
    ('<i', '<Et$')
    """
    found = edits(lemma, form)
    start = "!" if found and found[0].start == 0 else ""
    end = "$" if found and found[-1].end == len(lemma) else ""
    return "<" + "".join(e.old for e in found), f"<{start}{''.join(e.new for e in found)}{end}"


class Memory:
    """A cell's words as exemplars. It serves wugs of every kind."""

    def __init__(
        self, words: Sequence[Word], inventory: Inventory, settings: SpeakerSettings
    ) -> None:
        self.inventory, self.settings = inventory, settings
        self.circumfixes = Circumfixes(words, settings)
        lemmas, forms, weights = zip(*self.circumfixes.stripped, strict=True)
        self.phonotactics = Phonotactics(
            zip(lemmas + forms, weights * 2, strict=True), inventory, settings.sharpness
        )
        costs = self.phonotactics.similarity, settings.indel
        exchanges = list(map(exchange, lemmas, forms))
        self.lemmas = Neighbours(lemmas, exchanges, *costs, settings.sensitivity)
        self.forms = Neighbours(forms, exchanges, *costs, settings.sensitivity)
        lost, gained = zip(*self.lemmas.classes, strict=True)
        # Small classes survive in frequent words, so each of their words counts for more.
        self.boosts = np.maximum(1, np.bincount(self.lemmas.class_of, weights)) ** -settings.rarity
        self.sides = EditDistances(lost, *costs), EditDistances(gained, *costs)
        self.resemblance = lru_cache(4096)(self._resemblance)

    def support(self, sums: Vector, unit: float) -> tuple[Vector, float]:
        """Each change's share of a word's weighted similarity, and the log of all of it."""
        support = sums * self.boosts
        total = support.sum()
        return support / total, np.log(total) + unit

    def _resemblance(self, own: Pair) -> Vector:
        """How like each attested change this one is."""
        lost, gained = (
            next(side.of([text]))[1] for side, text in zip(self.sides, own, strict=True)
        )
        return np.exp(-(lost + gained) / self.settings.tolerance, dtype=float)


class Judge:
    """The model of one cell, for one kind of wug."""

    def __init__(self, memory: Memory, cell: Kinds, kind: Kind) -> None:
        self.memory, self.settings = memory, memory.settings
        self.log_weights = cell.log_weights(kind, self.settings.sensitivity)
        self.circumfixes = memory.circumfixes
        if kind:
            self.circumfixes = Circumfixes(
                cell.words_of(kind), self.settings, prefixes=self.circumfixes.prefixes
            )
        reliability = partial(smoothed, by=self.settings.smoothing)
        self.grammar = Grammar(self.circumfixes.stripped, memory.inventory, reliability)
        self._judged: dict[Pair, Parts] = {}

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        weights = [getattr(self.settings, part) for part in PARTS]
        return [sum(map(prod, zip(weights, parts, strict=True))) for parts in self.parts(pairs)]

    def parts(self, pairs: Sequence[Pair]) -> list[Parts]:
        # The last batch is kept because whoever scores it often asks next for the reasons.
        if not all(pair in self._judged for pair in pairs):
            self._judged = self._judge(set(pairs))
        return [self._judged[pair] for pair in pairs]

    def _judge(self, pairs: set[Pair]) -> dict[Pair, Parts]:
        memory, splits = self.memory, defaultdict(list)
        for lemma, form in pairs:
            splits[lemma].append((form, *self.circumfixes.split(lemma, form)))
        rests = (rest for forms in splits.values() for _, _, rest in forms)
        familiar = {
            rest: memory.support(sums, unit)[1]
            for rest, sums, unit in memory.forms.of(rests, self.log_weights)
        }
        judged = {}
        for lemma, sums, unit in memory.lemmas.of(splits, self.log_weights):
            shares, baseline = memory.support(sums, unit)
            fits, derived = self.circumfixes.fits(lemma), self.grammar.outputs(lemma)
            for form, prefix, rest in splits[lemma]:
                fit = fits.get(prefix, 0.0) * memory.phonotactics.well_formed(lemma, rest)
                judged[lemma, form] = (
                    fit * (shares * memory.resemblance(exchange(lemma, rest))).sum(),
                    fit * self._rules(rest, derived),
                    expit(familiar[rest] - baseline),
                )
        return judged

    def _rules(self, form: str, derived: dict[str, float]) -> float:
        rivals = (reliability for rival, reliability in derived.items() if rival != form)
        kept = prod(1 - self.settings.competition * reliability**2 for reliability in rivals)
        return derived.get(form, 0.0) ** 2 * kept


class Speaker(DeclaredSpeaker, AnalogicalModel[SpeakerSettings, Judge]):
    def learn(self, cell: Kinds) -> Callable[[Kind], Judge]:
        return partial(Judge, Memory(cell.words, self.inventory, self.settings), cell)

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """The three parts, each from 0 to 1, whose weighted sum is the score."""
        parts = np.zeros((len(items), len(PARTS)))
        for judge, rows, pairs in self.by_cell(items):
            parts[rows] = judge.parts(pairs)
        return pd.DataFrame(parts, columns=PARTS, index=items.index)
