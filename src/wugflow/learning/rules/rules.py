"""The rules that minimal generalisation finds for one change, A → B / C _ D.

Generalising pairs of rules until nothing is new gives one rule for each set of words: the
segments that they share outward from the change, then the features that they share, then a
variable. *Spring* and *drink* give ɪ → a / X [−son] r _ ŋ Y. So the rules can be listed by their
shared segments (a `Context`, here r _ ŋ), and only those that match a wug need ever be built.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, reduce
from operator import and_, or_
from typing import NamedTuple

from wugflow.learning.rules.confidence import Confidence, upper_limit
from wugflow.learning.rules.sites import Sites
from wugflow.learning.rules.traits import Traits, each, has, intersections, without


class Rule(NamedTuple):
    confidence: float
    hits: float
    scope: float
    asks: Traits
    """What it asks of the segments beyond the context's shared ones. No traits: anything."""
    context: "Context"

    def merit(self) -> tuple[float, float, float]:
        """Of equally confident rules, the one with the most hits is better."""
        return self.confidence, self.hits, self.scope

    def warrant(self) -> float:
        """The weight, up to 1, of the hits that a rule any more specific would lose.

        It takes a second word to generalise from a first, and another to generalise further. A
        variant that is heard once in a thousand times does a thousandth of that.
        """
        hits = {t: weight for t, weight in self.context.hits.counts.items() if has(t, self.asks)}
        whole = [traits for traits, weight in hits.items() if weight >= 1]
        if whole and reduce(and_, whole) == self.asks:
            return 1.0
        narrowings = each(without(reduce(or_, hits), self.asks))
        lost = (sum(w for t, w in hits.items() if not has(t, more)) for more in narrowings)
        return min([1.0, self.hits, *lost])

    def words(self, among: Sites) -> set[int]:
        return {s.word for s in among.sites if has(among.beyond(s.left, s.right), self.asks)}


class Context:
    """The rules that name the same segments on each side of the change."""

    def __init__(self, hits: Sites, scope: Sites, owner: "Rules") -> None:
        self.hits, self.scope, self.owner = hits, scope, owner
        self.left, self.right = hits.left, hits.right

    @cached_property
    def rules(self) -> list[Rule]:
        """The most confident first."""
        hits = self.hits.counts
        # Words that agree on a whole segment have their rule in a longer context.
        general = [asks for asks in intersections(hits) if not asks & self.hits.table.segments]
        if not general:
            return []
        groups = [(traits, hits.get(traits, 0), n) for traits, n in self.scope.counts.items()]
        rules = []
        for asks in general:
            right = covered = 0.0
            for traits, its_hits, its_scope in groups:
                if traits & asks == asks:
                    right += its_hits
                    covered += its_scope
            rules.append(Rule(self.owner.confidence(right, covered), right, covered, asks, self))
        return sorted(rules, key=lambda rule: (rule.merit(), rule.asks), reverse=True)

    @cached_property
    def longer_left(self) -> dict[str, "Context"]:
        """The contexts with one more segment on the left that have two hits, by that segment."""
        longer = self.hits.by_left.items()
        return {s: self.owner.context(hits, self.scope.by_left[s]) for s, hits in longer}

    @cached_property
    def longer_right(self) -> dict[str, "Context"]:
        longer = self.hits.by_right.items()
        return {s: self.owner.context(hits, self.scope.by_right[s]) for s, hits in longer}


class Rules:
    """All rules for one change, from the sites where it applies and those where it could."""

    def __init__(
        self, hits: Sites, scope: Sites, confidence: Confidence, impugnment: float | None
    ) -> None:
        self.confidence, self.impugnment = confidence, impugnment
        self._contexts: dict[tuple[str, str], Context] = {}
        self._best_in: Callable[[Context, Traits], Rule | None] = cache(self._best_of)
        self._lowered = cache(self._lower)
        self.root = self.context(hits, scope)
        """The context that all the hits share."""

    def best(self, left: str, right: str) -> Rule | None:
        """The best rule that matches a site."""
        found = (
            self._best_in(context, context.hits.beyond(left, right))
            for context in self._matching(left, right)
        )
        return max(filter(None, found), key=Rule.merit, default=None)

    def context(self, hits: Sites, scope: Sites) -> Context:
        if (hits.left, hits.right) not in self._contexts:
            self._contexts[hits.left, hits.right] = Context(hits, scope, self)
        return self._contexts[hits.left, hits.right]

    def _matching(self, left: str, right: str) -> Iterator[Context]:
        """For the vowel of *spling*: _, _ ŋ and _ ŋ #, then l _, l _ ŋ and so on."""
        matches = left.startswith(self.root.left) and right.startswith(self.root.right)
        start = self.root if matches else None
        while start:
            context: Context | None = start
            while context:
                yield context
                context = context.longer_right.get(_after(context.right, right))
            start = start.longer_left.get(_after(start.left, left))

    def _best_of(self, context: Context, traits: Traits) -> Rule | None:
        best = None
        for rule in context.rules:
            # Rules are only ever lowered, so none of the rest can do better.
            if best and rule.confidence <= best.confidence:
                break
            if has(traits, rule.asks):
                rule = self._lowered(rule)
                best = rule if not best or rule.confidence > best.confidence else best
        return best

    def _lower(self, rule: Rule) -> Rule:
        return rule._replace(confidence=self._impugned(rule) * rule.warrant())

    def _impugned(self, rule: Rule) -> float:
        """Cap a rule by the upper limit of what it gets right outside a more specific rule.

        "Add -t after a consonant" looks good only thanks to "add -t after a voiceless one".
        """
        level = self.impugnment
        if level is None:
            return rule.confidence
        confidence = rule.confidence
        # It takes two words outside to cap a rule. One with at most one exception is spared
        # wherever a context could leave fewer. That shows only at levels under 0.9.
        spared = rule.scope - rule.hits <= 1
        removable = rule.hits if spared else min(rule.hits, rule.scope - 2)
        waiting, seen = [rule.context], set()
        while waiting:
            context = waiting.pop()
            if context in seen:
                continue
            # At worst, a rule here or in a longer context has all of these hits and no exception.
            most = min(context.hits.weight, removable)
            if upper_limit(rule.hits - most, rule.scope - most, level) >= confidence:
                continue
            seen.add(context)
            if (parts := _special_cases(rule, context)) is not None:
                for part in parts:
                    hits, scope = rule.hits - part.hits, rule.scope - part.scope
                    # An upper limit lies above hits / (scope + 1), so few need to be worked out.
                    if hits <= confidence * (scope + 1):
                        confidence = min(confidence, upper_limit(hits, scope, level))
                waiting += [*context.longer_left.values(), *context.longer_right.values()]
        return confidence


def _after(shared: str, side: str) -> str:
    """The segment of a side that follows the shared ones, if any."""
    return side[len(shared) : len(shared) + 1]


def _special_cases(rule: Rule, context: Context) -> list[Rule] | None:
    """The context's rules that cover only what `rule` does. None if no longer context has any."""
    table = context.hits.table
    # On a side where the context is longer than the rule's, its own segment must fit the rule.
    named = rule.context.hits.beyond(context.left, context.right)
    still_asked = without(rule.asks, named)
    for side in table.on.values():
        if named & side and (unmet := still_asked & side):
            return [] if has(table.outermost, unmet) else None
    return [part for part in context.rules if part.asks & still_asked == still_asked]
