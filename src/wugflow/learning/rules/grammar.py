"""The changes of a cell as minimal generalisation sees them, each with its rules."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from wugflow.learning.analogy.cells import Word
from wugflow.learning.analogy.circumfix import Edit
from wugflow.learning.rules.confidence import Confidence
from wugflow.learning.rules.rules import Rule, Rules
from wugflow.learning.rules.sites import Site, Sites
from wugflow.learning.rules.traits import TraitTable
from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory

# A sequence counts as attested once the words that have it weigh this much.
_ATTESTED = 0.5
Align = Callable[[str, str], Edit]


def change(lemma: str, form: str) -> Edit:
    """What lies between the longest common prefix and the longest common suffix of the rest.

    >>> change("sprIN", "sprVN")
    Edit(start=3, old='I', new='V')
    """
    start = Prefix.similarity(lemma, form)
    kept = Postfix.similarity(lemma[start:], form[start:])
    return Edit(start, lemma[start : len(lemma) - kept], form[start : len(form) - kept])


def change_or_prefix(lemma: str, form: str) -> Edit:
    """A prefix stays one when the stem begins as it does.

    >>> change("maz", "mumaz"), change_or_prefix("maz", "mumaz")
    (Edit(start=1, old='', new='um'), Edit(start=0, old='', new='mu'))
    """
    if form.endswith(lemma) and not form.startswith(lemma):
        return Edit(0, "", form.removesuffix(lemma))
    return change(lemma, form)


def sides(lemma: str, edit: Edit) -> tuple[str, str]:
    """What is left and right of an edit, each read outward from it.

    >>> sides("sprIN", change("sprIN", "sprVN"))
    ('rps#', 'N#')
    """
    return lemma[: edit.start][::-1] + EDGE, lemma[edit.end :] + EDGE


def junction(lemma: str, edit: Edit) -> tuple[str, str]:
    left, right = sides(lemma, edit)
    return left[0], right[0]


def repairs(
    words: Sequence[Word], epenthesis: bool, change: Align = change
) -> dict[tuple[str, str, str], str]:
    """(Segment before, affix, segment after) -> what the affix becomes there.

    A sequence that no word of the cell has is illicit. It is repaired if most words that would
    have it take a rarer affix one segment away instead: English -d becomes -t after k.

    >>> repairs([Word("bar", "bard"), Word("bon", "bond"), Word("lUk", "lUkt")], epenthesis=False)
    {('k', 'd', '#'): 't'}
    """
    affixes: dict[str, float] = defaultdict(float)
    between: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for lemma, form, weight in words:
        if (edit := change(lemma, form)).new and not edit.old:
            affixes[edit.new] += weight
            between[junction(lemma, edit)][edit.new] += weight
    texts = [(EDGE.join(["", lemma, form, ""]), weight) for lemma, form, weight in words]
    common = "".join(text for text, weight in texts if weight >= _ATTESTED)
    rare = [(text, weight) for text, weight in texts if weight < _ATTESTED]

    def illicit(sequence: str) -> bool:
        return sequence not in common and sum(w for t, w in rare if sequence in t) < _ATTESTED

    found = {}
    for (before, after), taken in between.items():
        usual = max(taken, key=taken.__getitem__)
        for affix in affixes if 2 * taken[usual] > sum(taken.values()) else ():
            near = (
                Levenshtein.distance(affix, usual) == 1
                and 0 <= len(usual) - len(affix) <= epenthesis
            )
            if near and affixes[affix] > affixes[usual] and illicit(before + affix + after):
                found[before, affix, after] = usual
    return found


class Derivation(NamedTuple):
    rule: Rule
    edit: Edit
    """What the rule does, before any repair."""


class Grammar:
    """Rules for words that each undergo one change.

    >>> from wugflow.phonology.alphabet import Alphabet
    >>> verbs = [("sIN", "saN"), ("sprIN", "spraN"), ("wIN", "wINd"), ("pIn", "pInd")]
    >>> words = [Word(*verb) for verb in verbs]
    >>> grammar = Grammar(words, Inventory({}, Alphabet()), lambda hits, scope: hits / scope)
    >>> {form: round(confidence, 2) for form, confidence in grammar.outputs("splIN").items()}
    {'splaN': 0.67, 'splINd': 0.5}
    """

    def __init__(
        self,
        words: Sequence[Word],
        inventory: Inventory,
        confidence: Confidence,
        impugnment: float | None = None,
        repair: str = "none",
        change: Align = change,
    ) -> None:
        self.confidence, self.impugnment = confidence, impugnment
        self.traits = TraitTable(inventory, "".join(word.lemma for word in words))
        self.lemmas = [(lemma, EDGE + lemma + EDGE, weight) for lemma, _, weight in words]
        self.repairs = {} if repair == "none" else repairs(words, repair == "epenthesis", change)
        self.sources = defaultdict(list)
        for (before, affix, after), repaired in self.repairs.items():
            self.sources[before, repaired, after].append(affix)
        hits = defaultdict(list)
        for number, (lemma, form, weight) in enumerate(words):
            edit = change(lemma, form)
            for new in self._underlying(lemma, edit):
                hits[edit.old, new].append(Site(*sides(lemma, edit), number, weight))
        # It takes two words to generalise.
        self.hits = {key: sites for key, sites in hits.items() if len(sites) > 1}
        self._scope = cache(self._sites)
        self.rules = cache(self._rules)

    def derive(self, lemma: str, edit: Edit) -> Derivation | None:
        """The best rule that gives the edit."""
        found = [
            Derivation(rule, edit._replace(new=new))
            for new in self._underlying(lemma, edit)
            if (edit.old, new) in self.hits
            and (rule := self.rules(edit.old, new).best(*sides(lemma, edit)))
        ]
        return max(found, key=lambda derivation: derivation.rule.merit(), default=None)

    def outputs(self, lemma: str) -> dict[str, float]:
        """Each form that some rule derives from the lemma before repair, with its confidence."""
        forms: dict[str, float] = {}
        word = EDGE + lemma + EDGE
        for needed, old, new, rules in self._general:
            if needed in word:
                for start in _occurrences(lemma, rules.root.left[::-1], old + rules.root.right):
                    edit = Edit(start, old, new)
                    if rule := rules.best(*sides(lemma, edit)):
                        form = edit.apply(lemma)
                        forms[form] = max(rule.confidence, forms.get(form, 0))
        return forms

    @cached_property
    def _general(self) -> list[tuple[str, str, str, Rules]]:
        """The changes that have rules, each after what a word must contain to undergo it."""
        found = [(*key, self.rules(*key)) for key in self.hits]
        return [(r.root.left[::-1] + old + r.root.right, old, new, r) for old, new, r in found]

    def _underlying(self, lemma: str, edit: Edit) -> list[str]:
        """What a rule may have put in for the edit to come out as it does: -d or -t for -t."""
        if edit.old or not self.repairs:
            return [edit.new]
        before, after = junction(lemma, edit)
        key = before, edit.new, after
        return [edit.new] * (key not in self.repairs) + self.sources.get(key, [])

    def _rules(self, old: str, new: str) -> Rules:
        hits = self.hits[old, new]
        left, right = (
            shared_start([site.left for site in hits]),
            shared_start([site.right for site in hits]),
        )
        scope = self._scope(left, old, right)
        return Rules(Sites(left, right, hits, self.traits), scope, self.confidence, self.impugnment)

    def _sites(self, left: str, old: str, right: str) -> Sites:
        """Every place in the lemmas where `old` stands between these segments."""
        before, after = left[::-1], old + right
        needed = before + after
        sites = [
            Site(lemma[:start][::-1] + EDGE, lemma[start + len(old) :] + EDGE, number, weight)
            for number, (lemma, bounded, weight) in enumerate(self.lemmas)
            if needed in bounded
            for start in _occurrences(lemma, before, after)
        ]
        return Sites(left, right, sites, self.traits)


def shared_start(texts: Sequence[str]) -> str:
    """The beginning that all have. The first and last in the alphabet differ soonest."""
    return texts[0][: Prefix.similarity(min(texts), max(texts))]


def _occurrences(lemma: str, before: str, after: str) -> list[int]:
    """The positions in the lemma that lie between `before` and `after`.

    >>> _occurrences("banan", "a", "n"), _occurrences("banan", "a", "n#")
    ([2, 4], [4])
    """
    word, needed, starts = EDGE + lemma + EDGE, before + after, []
    found = word.find(needed)
    while found >= 0:
        if 0 <= (start := found + len(before) - 1) <= len(lemma):
            starts.append(start)
        found = word.find(needed, found + 1)
    return starts
