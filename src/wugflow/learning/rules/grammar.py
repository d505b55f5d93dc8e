"""The changes of a cell as minimal generalisation sees them, each with its rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from wugflow.learning.analogy.cells import Pair
from wugflow.learning.analogy.circumfix import Edit
from wugflow.learning.rules.rules import Confidence, Rule, Rules, Sites
from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory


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
        pairs: Sequence[Pair],
        inventory: Inventory,
        confidence: Confidence,
        impugnment: float | None = None,
        repair: str = "none",
    ) -> None:
        self.inventory, self.confidence, self.impugnment = inventory, confidence, impugnment
        self.lemmas = [lemma for lemma, _ in pairs]
        entries = [(lemma, change(lemma, form)) for lemma, form in pairs]
        self.repairs = {} if repair == "none" else repairs(entries, repair == "epenthesis")
        self.sources = defaultdict(list)
        for (before, affix, after), repaired in self.repairs.items():
            self.sources[before, repaired, after].append(affix)
        hits = defaultdict(list)
        for number, (lemma, edit) in enumerate(entries):
            for new in self._underlying(lemma, edit):
                hits[edit.old, new].append((*sides(lemma, edit), number))
        # It takes two words to generalise.
        self.hits = {key: sites for key, sites in hits.items() if len(sites) > 1}
        self._scope = cache(self._sites)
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
        if edit.old or not self.repairs:
            return [edit.new]
        before, after = junction(lemma, edit)
        key = before, edit.new, after
        return [edit.new] * (key not in self.repairs) + self.sources.get(key, [])

    def _rules(self, old: str, new: str) -> Rules:
        hits = self.hits[old, new]
        left, right = _shared([site[0] for site in hits]), _shared([site[1] for site in hits])
        scope = self._scope(left, old, right)
        return Rules(
            Sites(left, right, hits, self.inventory), scope, self.confidence, self.impugnment
        )

    def _sites(self, left: str, old: str, right: str) -> Sites:
        before, after = left[::-1], old + right
        sites = [
            (*sides(lemma, Edit(start, old, old)), number)
            for number, lemma in enumerate(self.lemmas)
            if before + after in EDGE + lemma + EDGE
            for start in _occurrences(lemma, before, after)
        ]
        return Sites(left, right, sites, self.inventory)


def _shared(texts: Sequence[str]) -> str:
    return texts[0][: Prefix.similarity(min(texts), max(texts))]


def _occurrences(lemma: str, before: str, after: str) -> Iterator[int]:
    word = EDGE + lemma + EDGE
    found = word.find(before + after)
    while found >= 0:
        if 0 < found + len(before) <= len(lemma) + 1:
            yield found + len(before) - 1
        found = word.find(before + after, found + 1)
