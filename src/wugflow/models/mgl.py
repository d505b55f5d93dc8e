"""Albright and Hayes's Minimal Generalization Learner."""

from collections.abc import Sequence
from heapq import nsmallest

import pandas as pd
from rapidfuzz.distance import Levenshtein

from wugflow.models.analogical import AnalogicalModel
from wugflow.models.cells import Pair
from wugflow.models.circumfix import Circumfixes, Edit
from wugflow.models.grammar import Grammar, change
from wugflow.models.inventory import Inventory
from wugflow.models.rules import EDGE, OUTERMOST, Rule
from wugflow.settings.analogical import MGLSettings

_EXAMPLES = 5


class CellGrammar:
    """Rules learn the second half of a circumfix. How well the first half fits scales the score."""

    def __init__(self, pairs: Sequence[Pair], inventory: Inventory, settings: MGLSettings) -> None:
        self.pairs, self.inventory = pairs, inventory
        self.learns_prefixes = settings.circumfixes == "learn"
        self.circumfixes = Circumfixes(pairs, particles=self.learns_prefixes)
        splits = zip(pairs, self.circumfixes.splits, strict=True)
        entries = [(lemma, change(lemma, rest)) for (lemma, _), (_, rest) in splits]
        self.grammar = Grammar(entries, inventory, settings)

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [self._score(*pair) for pair in pairs]

    def explain(self, lemma: str, form: str) -> tuple[str, int, int, str, str]:
        prefix, rest = self.circumfixes.split(lemma, form)
        if not (derivation := self.grammar.derive(lemma, change(lemma, rest))):
            return "", 0, 0, "", ""
        rule, edit = derivation
        sites = rule.context.owner.covered(rule)
        support = {site.entry for site in sites if site.hit}
        oppose = {site.entry for site in sites} - support
        examples = self._examples(lemma, support), self._examples(lemma, oppose)
        text = self._describe(rule, edit) + self._describe_prefix(lemma, prefix)
        return text, rule.hits, rule.scope, *examples

    def _score(self, lemma: str, form: str) -> float:
        prefix, rest = self.circumfixes.split(lemma, form)
        derivation = self.grammar.derive(lemma, change(lemma, rest))
        return derivation[0].confidence * self._fit(lemma, prefix) if derivation else 0.0

    def _fit(self, lemma: str, prefix: Edit) -> float:
        return self.circumfixes.fits(lemma).get(prefix, 0.0) if self.learns_prefixes else 1.0

    def _describe_prefix(self, lemma: str, prefix: Edit) -> str:
        if not (self.circumfixes.prefixes and self.learns_prefixes):
            return ""
        where = self.inventory.alphabet.decode(lemma[: prefix.start]).split()
        text = " ".join([self._arrow(prefix), "/", EDGE, *where, "_"])
        return f", with {text} (× {self._fit(lemma, prefix):.2f})"

    def _arrow(self, edit: Edit) -> str:
        decode = self.inventory.alphabet.decode
        return f"{decode(edit.old) or '∅'} → {decode(edit.new) or '∅'}"

    def _describe(self, rule: Rule, edit: Edit) -> str:
        left = self._side(rule.context.left, rule.left, "X")
        right = self._side(rule.context.right, rule.right, "Y")
        return " ".join([self._arrow(edit), "/", *reversed(left), "_", *right])

    def _side(self, shared: str, mask: int, variable: str) -> list[str]:
        segments = [self.inventory.alphabet.segments.get(code, EDGE) for code in shared]
        if shared.endswith(EDGE):
            return segments
        features = [self.inventory.describe(mask >> 1)] if mask else []
        return [*segments, *features, EDGE if mask & OUTERMOST else variable]

    def _examples(self, lemma: str, entries: set[int]) -> str:
        def remoteness(entry: int) -> tuple[int, int]:
            return Levenshtein.distance(lemma, self.pairs[entry][0]), entry

        nearest = (self.pairs[entry] for entry in nsmallest(_EXAMPLES, entries, key=remoteness))
        decode = self.inventory.alphabet.decode
        return ", ".join(" → ".join(decode(w).replace(" ", "") for w in pair) for pair in nearest)


class MGL(AnalogicalModel[MGLSettings, CellGrammar]):
    def learn(self, pairs: Sequence[Pair]) -> CellGrammar:
        return CellGrammar(pairs, self.inventory, self.settings)

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """The rule that scores each form, its record, and real words for and against it."""
        found = [("", 0, 0, "", "")] * len(items)
        for grammar, rows, pairs in self.by_cell(items):
            for row, pair in zip(rows, pairs, strict=True):
                found[row] = grammar.explain(*pair)
        columns = ["rule", "hits", "scope", "support", "oppose"]
        return pd.DataFrame(found, columns=columns, index=items.index)
