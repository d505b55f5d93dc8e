"""Albright and Hayes's Minimal Generalization Learner."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from wugflow.learning.analogy.analogical import AnalogicalModel
from wugflow.learning.analogy.cells import Pair, Word
from wugflow.learning.analogy.circumfix import Circumfixes, Edit
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.rules.confidence import limit, smoothed
from wugflow.learning.rules.grammar import Grammar, change, change_or_prefix
from wugflow.learning.rules.rules import Rule
from wugflow.learning.rules.traits import OUTERMOST
from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory, Value
from wugflow.settings.analogical import MGLSettings
from wugflow.settings.models import DeclaredMGL

Reason = tuple[str, float, float, str, str]

_NO_REASON: Reason = "", 0, 0, "", ""
_EXAMPLES = 5
_BATCH = 256


class CellGrammar:
    """The rules of the words of one kind.

    They learn the second half of a circumfix. How well the first half fits scales the score.
    """

    def __init__(
        self, cell: Kinds, inventory: Inventory, settings: MGLSettings, kind: Kind
    ) -> None:
        self.words, self.inventory = cell.words_of(kind), inventory
        self.condition = [f"({cell.describe(kind)})"] if kind else []
        self.learns_prefixes = settings.circumfixes == "learn"
        self.circumfixes = Circumfixes(self.words, settings, particles=self.learns_prefixes)
        self._written = cache(self._write)
        confidence = (
            partial(limit, level=1 - settings.confidence)
            if settings.smoothing is None
            else partial(smoothed, by=settings.smoothing)
        )
        self.change = change_or_prefix if settings.whole_prefixes else change
        words, impugnment = self.circumfixes.stripped, settings.impugnment
        self.grammar = Grammar(
            words, inventory, confidence, impugnment, settings.repair, self.change
        )

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [self._score(*pair) for pair in pairs]

    def explain(self, pairs: Sequence[Pair]) -> list[Reason]:
        uses = defaultdict(list)
        for row, (lemma, form) in enumerate(pairs):
            prefix, rest = self.circumfixes.split(lemma, form)
            if derivation := self.grammar.derive(lemma, self.change(lemma, rest)):
                rule, edit = derivation
                uses[rule, edit._replace(start=0)].append((row, lemma, prefix))
        reasons = [_NO_REASON] * len(pairs)
        for (rule, edit), items in uses.items():
            support = rule.words(rule.context.hits)
            oppose = rule.words(rule.context.scope) - support
            lemmas = [lemma for _, lemma, _ in items]
            text = self._describe(rule, edit)
            examples = self._examples(lemmas, support), self._examples(lemmas, oppose)
            for (row, lemma, prefix), pro, con in zip(items, *examples, strict=True):
                whole = text + self._describe_prefix(lemma, prefix)
                reasons[row] = whole, rule.hits, rule.scope, pro, con
        return reasons

    def _score(self, lemma: str, form: str) -> float:
        prefix, rest = self.circumfixes.split(lemma, form)
        derivation = self.grammar.derive(lemma, self.change(lemma, rest))
        return derivation.rule.confidence * self._fit(lemma, prefix) if derivation else 0.0

    def _fit(self, lemma: str, prefix: Edit) -> float:
        return self.circumfixes.fits(lemma).get(prefix, 0.0) if self.learns_prefixes else 1.0

    def _describe_prefix(self, lemma: str, prefix: Edit) -> str:
        if not (self.circumfixes.prefixes and self.learns_prefixes):
            return ""
        text = prefix.describe_prefix(lemma, self.inventory.alphabet)
        return f", with {text} (× {self._fit(lemma, prefix):.2f})"

    def _describe(self, rule: Rule, edit: Edit) -> str:
        values = partial(self.grammar.traits.values, rule.asks)
        left = self._side(rule.context.left, values("left"), "X")
        right = self._side(rule.context.right, values("right"), "Y")
        arrow = edit.arrow(self.inventory.alphabet)
        return " ".join([arrow, "/", *reversed(left), "_", *right, *self.condition])

    def _side(self, shared: str, asked: frozenset[Value], variable: str) -> list[str]:
        segments = [self.inventory.alphabet.segments.get(code, EDGE) for code in shared]
        if shared.endswith(EDGE):
            return segments
        features = [self.inventory.describe(asked - {OUTERMOST})] if asked else []
        return [*segments, *features, EDGE if OUTERMOST in asked else variable]

    def _examples(self, lemmas: Sequence[str], entries: set[int]) -> Iterator[str]:
        """For each lemma, the entries whose lemmas are fewest edits away."""
        words = [self.words[entry] for entry in sorted(entries)]
        real = [word.lemma for word in words]
        for start in range(0, len(lemmas), _BATCH):
            distances = cdist(
                lemmas[start : start + _BATCH],
                real,
                scorer=Levenshtein.distance,
                dtype=np.uint8,
                score_cutoff=254,
            )
            for nearest in np.argsort(distances, kind="stable")[:, :_EXAMPLES].tolist():
                yield ", ".join(self._written(words[number]) for number in nearest)

    def _write(self, word: Word) -> str:
        decode = self.inventory.alphabet.decode
        text = " → ".join(decode(side).replace(" ", "") for side in (word.lemma, word.form))
        return text if word.weight == 1 else f"{text} ({word.weight:.3g})"


class MGL(DeclaredMGL, AnalogicalModel[MGLSettings, CellGrammar]):
    def learn(self, cell: Kinds) -> Callable[[Kind], CellGrammar]:
        return partial(CellGrammar, cell, self.inventory, self.settings)

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """The rule that scores each form, its record, and real words for and against it."""
        found = [_NO_REASON] * len(items)
        for grammar, rows, pairs in self.by_cell(items):
            for row, reason in zip(rows, grammar.explain(pairs), strict=True):
                found[row] = reason
        columns = ["rule", "hits", "scope", "support", "oppose"]
        reasons = pd.DataFrame(found, columns=columns, index=items.index)
        return reasons.assign(hits=_tidy(reasons["hits"]), scope=_tidy(reasons["scope"]))


def _tidy(sums: pd.Series) -> pd.Series:
    """Sums of weights without their rounding errors, and as whole numbers if they all are."""
    sums = sums.astype(float).round(9)
    return sums.astype(int) if (sums % 1 == 0).all() else sums
