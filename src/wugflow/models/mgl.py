"""Albright and Hayes's Minimal Generalization Learner."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nsmallest

import pandas as pd
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from wugflow.models.analogical import AnalogicalModel
from wugflow.models.cells import Pair
from wugflow.models.circumfix import Circumfixes, Edit
from wugflow.models.inventory import Inventory
from wugflow.models.rules import EDGE, OUTERMOST, Rule, Rules, Site
from wugflow.settings.analogical import MGLSettings

_EXAMPLES = 5


def change(lemma: str, form: str) -> Edit:
    """What lies between the longest common prefix and the longest common suffix of the rest.

    >>> change("sprIN", "sprVN")
    Edit(start=3, old='I', new='V')
    """
    start = Prefix.similarity(lemma, form)
    kept = Postfix.similarity(lemma[start:], form[start:])
    return Edit(start, lemma[start : len(lemma) - kept], form[start : len(form) - kept])


def sides(lemma: str, edit: Edit) -> tuple[str, str]:
    return lemma[: edit.start][::-1] + EDGE, lemma[edit.end :] + EDGE


def junction(lemma: str, edit: Edit) -> tuple[str, str]:
    left, right = sides(lemma, edit)
    return left[0], right[0]


def repairs(
    entries: Sequence[tuple[str, Edit]], epenthesis: bool
) -> dict[tuple[str, str, str], str]:
    """(Segment before, affix, segment after) -> what the affix becomes there.

    A sequence that no word of the cell has is illicit. It is repaired if most words that would
    have it take a rarer affix one segment away instead: English -d becomes -t after k.

    >>> verbs = [("bar", "bard"), ("bon", "bond"), ("lUk", "lUkt")]
    >>> repairs([(lemma, change(lemma, form)) for lemma, form in verbs], epenthesis=False)
    {('k', 'd', '#'): 't'}
    """
    affixed = [(lemma, edit) for lemma, edit in entries if edit.new and not edit.old]
    affixes = Counter(edit.new for _, edit in affixed)
    between: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for lemma, edit in affixed:
        between[junction(lemma, edit)][edit.new] += 1
    words = EDGE.join(["", *(word for a, edit in entries for word in (a, edit.apply(a))), ""])
    found = {}
    for (before, after), taken in between.items():
        usual, count = taken.most_common(1)[0]
        for affix in affixes if 2 * count > taken.total() else ():
            near = (
                Levenshtein.distance(affix, usual) == 1
                and 0 <= len(usual) - len(affix) <= epenthesis
            )
            if near and affixes[affix] > affixes[usual] and before + affix + after not in words:
                found[before, affix, after] = usual
    return found


class Grammar:
    """Rules for words that each undergo one change."""

    def __init__(
        self,
        entries: Sequence[tuple[str, Edit]],
        inventory: Inventory,
        settings: MGLSettings,
    ) -> None:
        self.entries, self.inventory, self.settings = entries, inventory, settings
        self.repairs = (
            {} if settings.repair == "none" else repairs(entries, settings.repair == "epenthesis")
        )
        self.sources = defaultdict(list)
        for (before, affix, after), repaired in self.repairs.items():
            self.sources[before, repaired, after].append(affix)
        self.hits = defaultdict(list)
        for number, (lemma, edit) in enumerate(entries):
            for new in self._underlying(lemma, edit):
                self.hits[edit.old, new].append(number)
        self.rules = cache(self._rules)

    def derive(self, lemma: str, edit: Edit) -> tuple[Rule, Edit] | None:
        """The best rule that gives the edit, and the change that it makes before any repair."""
        found = [
            (rule, edit._replace(new=new))
            for new in self._underlying(lemma, edit)
            if (edit.old, new) in self.hits
            and (rule := self.rules(edit.old, new).best(*sides(lemma, edit)))
        ]
        return max(found, key=lambda pair: pair[0][:3], default=None)

    def _underlying(self, lemma: str, edit: Edit) -> list[str]:
        if edit.old or not self.repairs:
            return [edit.new]
        before, after = junction(lemma, edit)
        key = before, edit.new, after
        return [edit.new] * (key not in self.repairs) + self.sources.get(key, [])

    def _rules(self, old: str, new: str) -> Rules:
        hits = {number: self.entries[number] for number in self.hits[old, new]}
        lefts, rights = zip(*(sides(*entry) for entry in hits.values()), strict=True)
        left, right = _shared(lefts), _shared(rights)
        sites = [
            Site(
                *sides(lemma, Edit(start, old, new)), number in hits and start == own.start, number
            )
            for number, (lemma, own) in enumerate(self.entries)
            for start in _occurrences(lemma, left[::-1], old + right)
        ]
        return Rules(left, right, sites, self.inventory, self.settings)


def _shared(texts: Sequence[str]) -> str:
    return texts[0][: Prefix.similarity(min(texts), max(texts))]


def _occurrences(lemma: str, before: str, after: str) -> Iterator[int]:
    word = EDGE + lemma + EDGE
    found = word.find(before + after)
    while found >= 0:
        if 0 < found + len(before) <= len(lemma) + 1:
            yield found + len(before) - 1
        found = word.find(before + after, found + 1)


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
