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

from wugflow.models.inventory import Inventory, intersections

EDGE = "#"
OUTERMOST = 1
"""The bit of a class that says that the word's edge comes next. The others are its features."""

Confidence = Callable[[int, int], float]
"""A rule's worth, from its hits and scope."""


class Site(NamedTuple):
    """A place where the change could apply. Each side is read outward from it, up to `EDGE`."""

    left: str
    right: str
    hit: bool
    entry: int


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


class Context:
    """The sites that share some segments on each side of the change, and the rules for them."""

    def __init__(self, left: str, right: str, sites: Sequence[Site], rules: "Rules") -> None:
        self.left, self.right, self.sites, self.owner = left, right, sites, rules
        self.hits = sum(site.hit for site in sites)

    def next(self, left: str, right: str) -> tuple[str, str]:
        """The segment on each side that lies just beyond the shared ones."""
        i, j = len(self.left), len(self.right)
        return left[i : i + 1], right[j : j + 1]

    def classes(self, left: str, right: str) -> tuple[int, int]:
        """The narrowest classes that those two segments are in."""
        return self.owner.mask(left[len(self.left) :]), self.owner.mask(right[len(self.right) :])

    @cached_property
    def rules(self) -> list[Rule]:
        """Those that share exactly these segments, the most confident first."""
        keys = [(self.next(*site[:2]), self.classes(*site[:2])) for site in self.sites]
        hits = Counter(key for key, site in zip(keys, self.sites, strict=True) if site.hit)
        counts = [(*key[1], hits[key], scope) for key, scope in Counter(keys).items()]
        rules = []
        for left, right in _generalise(list(hits)):
            covered = [c for c in counts if c[0] & left == left and c[1] & right == right]
            right_ones, all_ones = sum(c[2] for c in covered), sum(c[3] for c in covered)
            confidence = self.owner.confidence(right_ones, all_ones)
            rules.append(Rule(confidence, right_ones, all_ones, left, right, self))
        return sorted(rules, key=lambda rule: rule[:5], reverse=True)

    @cached_property
    def longer(self) -> tuple[dict[str, "Context"], dict[str, "Context"]]:
        """The contexts with one more segment on the left, and on the right, that have two hits."""
        by_left, by_right = defaultdict(list), defaultdict(list)
        for site in self.sites:
            left, right = self.next(site.left, site.right)
            by_left[left].append(site)
            by_right[right].append(site)
        context = self.owner.context
        return (
            {s: context(self.left + s, self.right, at) for s, at in _with_hits(by_left)},
            {s: context(self.left, self.right + s, at) for s, at in _with_hits(by_right)},
        )


def _generalise(hits: Sequence[tuple[tuple[str, str], tuple[int, int]]]) -> set[tuple[int, int]]:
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
    left, right = rule.context.classes(context.left, context.right)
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


def _with_hits(groups: dict[str, list[Site]]) -> Iterator[tuple[str, list[Site]]]:
    for segment, sites in groups.items():
        if segment and sum(site.hit for site in sites) > 1:
            yield segment, sites


class Rules:
    """All rules for one change. Every site has the segments `left` and `right` beside it."""

    def __init__(
        self,
        left: str,
        right: str,
        sites: Sequence[Site],
        inventory: Inventory,
        confidence: Confidence,
        impugnment: float | None,
    ) -> None:
        self.inventory, self.confidence, self.impugnment = inventory, confidence, impugnment
        self._contexts: dict[tuple[str, str], Context] = {}
        self._best_in: Callable[[Context, int, int], Rule | None] = cache(self._best_of)
        self._impugned = cache(self._impugn)
        self.root = self.context(left, right, sites)

    def best(self, left: str, right: str) -> Rule | None:
        """The most confident rule that matches a site. Of equals, the one with the widest scope."""
        found = (
            self._best_in(context, *context.classes(left, right))
            for context in self._matching(left, right)
        )
        return max(filter(None, found), key=lambda rule: rule[:3], default=None)

    def covered(self, rule: Rule) -> list[Site]:
        context = rule.context
        return [site for site in context.sites if rule.matches(*context.classes(*site[:2]))]

    def context(self, left: str, right: str, sites: Sequence[Site]) -> Context:
        if (left, right) not in self._contexts:
            self._contexts[left, right] = Context(left, right, sites, self)
        return self._contexts[left, right]

    def mask(self, side: str) -> int:
        """The narrowest class of the first segment."""
        return self.inventory.masks.get(side[:1], 0) << 1 | (side[1:] == EDGE)

    def _matching(self, left: str, right: str) -> Iterator[Context]:
        matches = left.startswith(self.root.left) and right.startswith(self.root.right)
        row = self.root if matches and self.root.hits > 1 else None
        while row:
            context: Context | None = row
            while context:
                yield context
                context = context.longer[1].get(context.next(left, right)[1])
            row = row.longer[0].get(row.next(left, right)[0])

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
            most = min(context.hits, rule.hits)
            if context in seen or limit(rule.hits - most, rule.scope - most, level) >= confidence:
                continue
            seen.add(context)
            if (parts := _within(rule, context)) is not None:
                outside = {(rule.hits - part.hits, rule.scope - part.scope) for part in parts}
                confidence = min([confidence, *(limit(*counts, level) for counts in outside)])
                waiting += [*context.longer[0].values(), *context.longer[1].values()]
        return rule._replace(confidence=confidence)
