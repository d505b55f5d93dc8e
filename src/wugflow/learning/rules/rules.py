"""The rules that minimal generalisation finds for one change, A → B / C _ D.

Generalising pairs of rules until nothing is new gives one rule for each set of words: the
segments that they share outward from the change, then the features that they share, then a
variable. So the rules can be listed by their shared segments, and only those that match a wug
need ever be built.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from math import sqrt
from typing import NamedTuple

from scipy.special import stdtrit

from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory, intersections

OUTERMOST = 1
"""The bit of a class that says that the word's edge comes next. The others are its features."""

Confidence = Callable[[int, int], float]
"""A rule's worth, from its hits and scope."""
Site = tuple[str, str, int]
"""Where a change could apply: each side read outward up to `EDGE`, and the word's number."""
Beside = tuple[tuple[str, str], tuple[int, int]]
"""The next segment on each side, and the narrowest classes that they are in."""


class Rule(NamedTuple):
    confidence: float
    hits: int
    scope: int
    left: int
    """The natural class next to the context's shared segments. 0 is anything."""
    right: int
    context: "Context"

    def matches(self, left: int, right: int) -> bool:
        return left & self.left == self.left and right & self.right == self.right


@cache
def limit(hits: int, scope: int, level: float) -> float:
    """Mikheev's confidence limit of hits / scope: the lower one if `level` is under 0.5.

    >>> round(limit(6, 7, 0.45), 3)
    0.793
    """
    if scope < 2:
        return float(level > 0.5)
    share = (hits + 0.5) / (scope + 1)
    return max(0.0, share + float(stdtrit(scope - 1, level)) * sqrt(share * (1 - share) / scope))


def smoothed(hits: int, scope: int, by: float) -> float:
    return hits / (scope + by)


class Sites:
    """Sites that all have the segments `left` and `right` beside them."""

    def __init__(self, left: str, right: str, sites: Sequence[Site], inventory: Inventory) -> None:
        self.left, self.right, self.sites, self.inventory = left, right, sites, inventory

    def next(self, left: str, right: str) -> tuple[str, str]:
        """The segment on each side that lies just beyond the shared ones."""
        i, j = len(self.left), len(self.right)
        return left[i : i + 1], right[j : j + 1]

    def classes(self, left: str, right: str) -> tuple[int, int]:
        """The narrowest classes that those two segments are in."""
        i, j, masks = len(self.left), len(self.right), self.inventory.masks
        return (
            masks.get(left[i : i + 1], 0) << 1 | (left[i + 1 :] == EDGE),
            masks.get(right[j : j + 1], 0) << 1 | (right[j + 1 :] == EDGE),
        )

    def words(self, rule: Rule) -> set[int]:
        return {
            word for left, right, word in self.sites if rule.matches(*self.classes(left, right))
        }

    @cached_property
    def counts(self) -> Counter[Beside]:
        # Two segments of each side settle its class, and far fewer of those are distinct.
        i, j = len(self.left) + 2, len(self.right) + 2
        counts: Counter[Beside] = Counter()
        for near, count in Counter((left[:i], right[:j]) for left, right, _ in self.sites).items():
            counts[self.next(*near), self.classes(*near)] += count
        return counts

    @cached_property
    def longer(self) -> tuple[dict[str, "Sites"], dict[str, "Sites"]]:
        """The same sites grouped by one more segment on the left, and on the right."""
        by_left, by_right = defaultdict(list), defaultdict(list)
        i, j = len(self.left), len(self.right)
        for site in self.sites:
            by_left[site[0][i : i + 1]].append(site)
            by_right[site[1][j : j + 1]].append(site)
        left, right, inventory = self.left, self.right, self.inventory
        return (
            {s: Sites(left + s, right, at, inventory) for s, at in by_left.items() if s and at[1:]},
            {
                s: Sites(left, right + s, at, inventory)
                for s, at in by_right.items()
                if s and at[1:]
            },
        )


class Context:
    """The rules that name the same segments on each side of the change."""

    def __init__(self, hits: Sites, scope: Sites, owner: "Rules") -> None:
        self.hits, self.scope, self.owner = hits, scope, owner
        self.left, self.right = hits.left, hits.right

    @cached_property
    def rules(self) -> list[Rule]:
        """The most confident first."""
        hits = self.hits.counts
        counts = [(*key[1], hits[key], scope) for key, scope in self.scope.counts.items()]
        rules = []
        for left, right in _generalise(list(hits)):
            covered = [c for c in counts if c[0] & left == left and c[1] & right == right]
            record = sum(c[2] for c in covered), sum(c[3] for c in covered)
            rules.append(Rule(self.owner.confidence(*record), *record, left, right, self))
        return sorted(rules, key=lambda rule: rule[:5], reverse=True)

    @cached_property
    def longer(self) -> list[dict[str, "Context"]]:
        """The contexts with one more segment on the left, and on the right, that have two hits."""
        return [
            {segment: self.owner.context(at, scope[segment]) for segment, at in hits.items()}
            for hits, scope in zip(self.hits.longer, self.scope.longer, strict=True)
        ]


def _generalise(hits: Sequence[Beside]) -> set[tuple[int, int]]:
    """The classes shared by each set of hits whose next segments differ on both sides."""
    # A bit for each segment itself survives only in sets that agree on it.
    names = sorted({segment for segments, _ in hits for segment in segments if segment})
    features = max(max(classes) for _, classes in hits).bit_length()
    width = features + len(names)
    bit = {segment: 1 << (features + number) for number, segment in enumerate(names)} | {"": 0}
    shared = intersections(
        (bit[a] | left) << width | bit[b] | right for (a, b), (left, right) in hits
    )
    sides = (divmod(both, 1 << width) for both in shared)
    return {(left, right) for left, right in sides if not (left | right) >> features}


def _within(rule: Rule, context: Context) -> list[Rule] | None:
    """The context's rules that are special cases of `rule`. None if no longer context has any."""
    # On a side where the context is longer than the rule's, a segment stands for its class.
    left, right = rule.context.hits.classes(context.left, context.right)
    same_left, same_right = context.left == rule.context.left, context.right == rule.context.right
    if not rule.matches(
        -1 if same_left else left | OUTERMOST, -1 if same_right else right | OUTERMOST
    ):
        return None
    on_left, on_right = rule.left * same_left, rule.right * same_right
    if not rule.matches(-1 if same_left else left, -1 if same_right else right):
        return []
    return [
        part
        for part in context.rules
        if part.left & on_left == on_left and part.right & on_right == on_right
    ]


class Rules:
    """All rules for one change, from the sites where it applies and those where it could."""

    def __init__(
        self, hits: Sites, scope: Sites, confidence: Confidence, impugnment: float | None
    ) -> None:
        self.confidence, self.impugnment = confidence, impugnment
        self._contexts: dict[tuple[str, str], Context] = {}
        self._best_in: Callable[[Context, int, int], Rule | None] = cache(self._best_of)
        self._impugned = cache(self._impugn)
        self.root = self.context(hits, scope)

    def best(self, left: str, right: str) -> Rule | None:
        """The most confident rule that matches a site. Of equals, the one with the most hits."""
        found = (
            self._best_in(context, *context.hits.classes(left, right))
            for context in self._matching(left, right)
        )
        return max(filter(None, found), key=lambda rule: rule[:3], default=None)

    def context(self, hits: Sites, scope: Sites) -> Context:
        if (hits.left, hits.right) not in self._contexts:
            self._contexts[hits.left, hits.right] = Context(hits, scope, self)
        return self._contexts[hits.left, hits.right]

    def _matching(self, left: str, right: str) -> Iterator[Context]:
        matches = left.startswith(self.root.left) and right.startswith(self.root.right)
        row = self.root if matches else None
        while row:
            context: Context | None = row
            while context:
                yield context
                context = context.longer[1].get(context.hits.next(left, right)[1])
            row = row.longer[0].get(row.hits.next(left, right)[0])

    def _best_of(self, context: Context, left: int, right: int) -> Rule | None:
        best = None
        for rule in context.rules:
            if best and rule.confidence <= best.confidence:
                break
            if rule.matches(left, right):
                rule = self._impugned(rule)
                best = rule if not best or rule.confidence > best.confidence else best
        return best

    def _impugn(self, rule: Rule) -> Rule:
        """Cap a rule by the upper limit of what it gets right outside a more specific rule."""
        level = self.impugnment
        if level is None:
            return rule
        confidence = rule.confidence
        waiting, seen = [rule.context], set()
        while waiting:
            context = waiting.pop()
            most = min(len(context.hits.sites), rule.hits)
            if context in seen or limit(rule.hits - most, rule.scope - most, level) >= confidence:
                continue
            seen.add(context)
            if (parts := _within(rule, context)) is not None:
                outside = {(rule.hits - part.hits, rule.scope - part.scope) for part in parts}
                confidence = min([confidence, *(limit(*counts, level) for counts in outside)])
                waiting += [*context.longer[0].values(), *context.longer[1].values()]
        return rule._replace(confidence=confidence)
