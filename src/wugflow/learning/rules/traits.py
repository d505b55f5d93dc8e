"""What a rule can ask of the two segments that lie just beyond those that it names."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from wugflow.phonology.alphabet import EDGE
from wugflow.phonology.inventory import Inventory, Value

Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = ("right", "left")

OUTERMOST = Value("", 1)
"""The word's edge comes next."""


class Trait(NamedTuple):
    side: Side
    what: Value | str
    """A feature's value, `OUTERMOST`, or the segment itself."""


Traits = int
"""A set of traits, with one binary digit for each. As with sets, `a & b` is what two have in common
and `a | b` what either has. With Python's own sets the search takes 1.5 times as long."""


def has(traits: Traits, asked: Traits) -> bool:
    return traits & asked == asked


def without(traits: Traits, unwanted: Traits) -> Traits:
    return traits & ~unwanted


def each(traits: Traits) -> list[Traits]:
    return [2**digit for digit in range(traits.bit_length()) if traits & 2**digit]


def intersections(sets: Iterable[Traits]) -> set[Traits]:
    """What each group of the sets has in common."""
    found: set[Traits] = set()
    for traits in sets:
        found |= {traits & other for other in found}
        found.add(traits)
    return found


class TraitTable:
    """The traits of a language's segments.

    >>> from wugflow.phonology.alphabet import Alphabet
    >>> nasals = {"m": {"nas": 1, "lab": 1}, "n": {"nas": 1, "lab": -1}}
    >>> table = TraitTable(Inventory(nasals, alphabet := Alphabet()), segments=[])
    >>> swim, spin = (table.of("right", alphabet[last] + EDGE) for last in "mn")
    >>> table.values(swim & spin, "right") == {Value("nas", 1), OUTERMOST}
    True
    """

    def __init__(self, inventory: Inventory, segments: Iterable[str]) -> None:
        self.inventory = inventory
        values = sorted({OUTERMOST}.union(*inventory.values.values()))
        known: list[Value | str] = [*values, *{EDGE, *segments}]
        listed = [Trait(side, what) for side in SIDES for what in known]
        self._digits = {trait: 2**number for number, trait in enumerate(listed)}
        self.segments = self._set(trait for trait in listed if isinstance(trait.what, str))
        self.outermost = self._set(trait for trait in listed if trait.what == OUTERMOST)
        self.on = {side: self._set(t for t in listed if t.side == side) for side in SIDES}
        self.of = cache(self._of)

    def values(self, traits: Traits, side: Side) -> frozenset[Value]:
        own = (trait for trait, digit in self._digits.items() if has(traits, digit))
        return frozenset(t.what for t in own if t.side == side and isinstance(t.what, Value))

    def _of(self, side: Side, segments: str) -> Traits:
        """The traits of the first of two segments."""
        first, second = segments[:1], segments[1:]
        true: list[Value | str] = [first, *self.inventory.values.get(first, ())]
        return self._set(Trait(side, what) for what in true + [OUTERMOST] * (second == EDGE))

    def _set(self, traits: Iterable[Trait]) -> Traits:
        return sum(self._digits.get(trait, 0) for trait in traits)
