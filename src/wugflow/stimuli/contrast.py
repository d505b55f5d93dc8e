"""Rival forms by example: as *lakik* gives *lakok* and *lakom*.

A word here is a string with one character per segment (see `Alphabet`).
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import log, prod

from wugflow.errors import InputError
from wugflow.learning.analogy.circumfix import edits
from wugflow.learning.rules.grammar import shared_start
from wugflow.phonology.phonotactics import Phonotactics, bigrams
from wugflow.stimuli.templates import ANY
from wugflow.stimuli.words import RealWords

_ENOUGH_KINDS = 3
"""A change seen before so many different codas, say, is taken to apply before any."""
_FOREIGN = 0.25
"""Stems that take the rivals this much less often than the rest belong to another contrast."""
_UNSEEN = 0.01
_KEPT_APART = log(0.1)
"""Two segments are kept apart if they are together a tenth as often as by chance."""
Edge = tuple[int, str]


class Example:
    """One lemma with its rivals. What any rival changes is literal, and the rest is the stem."""

    def __init__(self, text: str, real: RealWords) -> None:
        lemma, *rest = re.split("->|→|>", text)
        typed = [lemma, *(rest[0].split(",") if len(rest) == 1 else ())]
        self.real, words = real, [real.read(word) for word in typed]
        self.lemma, *self.forms = words
        if not all(words) or not self.forms or len(set(self.forms)) < len(self.forms):
            raise InputError(
                f"Write the contrast {text!r} as a lemma and its different forms, as in "
                "'lakik > lakok, lakom'."
            )
        self.changes = [edits(self.lemma, form) for form in self.forms]
        every = [edit for change in self.changes for edit in change]
        self.cuts = sorted({0, len(self.lemma), *(i for e in every for i in (e.start, e.end))})
        self.pieces = [self.lemma[start:end] for start, end in pairwise(self.cuts)]
        changed = {i for edit in every for i in range(edit.start, edit.end)}
        self.stem = [i for i, start in enumerate(self.cuts[:-1]) if start not in changed]
        if not self.stem:
            raise InputError(f"The forms of {text!r} keep nothing of its lemma. Choose another.")
        self._find_shape()
        self._count_takers()
        self._count_affixed()

    def _find_shape(self) -> None:
        """The longest piece of the stem may be anything. Any other keeps its consonants and vowels
        in the same order, and only the lexicon can show that it is no part of an ending."""
        vowels = self.real.vowels
        vowel = f"[{re.escape(''.join(sorted(vowels)) or ANY)}]"
        free = max(self.stem, key=lambda i: sum(s in vowels for s in self.pieces[i]))
        parts = list(map(re.escape, self.pieces))
        for i, (start, end) in enumerate(pairwise(self.cuts)):
            runs = [kind for kind, _ in groupby(self.pieces[i], vowels.__contains__)]
            if i in self.stem:
                shape = "".join(f"{vowel}+" if kind else f"[^{vowel[1:]}+" for kind in runs)
                parts[i] = ".+?" if i == free else shape
                continue
            # The u of Hund is not that of Haus.
            if runs[0] and self.lemma[start - 1 : start] not in vowels:
                parts[i] = f"(?<!{vowel}){parts[i]}"
            if runs[-1] and self.lemma[end : end + 1] not in vowels:
                parts[i] += f"(?!{vowel})"
        self.shape = _compiled(parts)
        self.pattern = list(self.pieces)
        for i in self.stem:
            seen = {self.pieces[i]} if i == free else self._seen_as(i)
            if i != free and len(seen) < _ENOUGH_KINDS:
                parts[i] = "|".join(map(re.escape, sorted(seen)))
            if i == free or len(seen) > 1:
                self.pattern[i] = ANY
        self.shape = _compiled(parts)

    def _seen_as(self, piece: int) -> set[str]:
        """What stands for this piece in real words that have a change inside the stem."""
        inner = [any(e.start and e.end < len(self.lemma) for e in own) for own in self.changes]
        seen = {self.pieces[piece]}
        for lemma, forms in self.real.paradigms.items():
            if match := self.shape.fullmatch(lemma):
                rivals = zip(self.rivals(lemma), inner, strict=True)
                if any(form in forms for form, is_inner in rivals if is_inner):
                    seen.add(match[piece + 1])
        return seen

    def rivals(self, lemma: str) -> list[str]:
        """None, unless the lemma has the example's shape."""
        if not (match := self.shape.fullmatch(lemma)):
            return []
        ends = [match.end(i + 1) for i in range(len(self.pieces))]
        place, forms = dict(zip(self.cuts, [0, *ends], strict=True)), []
        for change in self.changes:
            form = lemma
            for edit in reversed(change):
                form = form[: place[edit.start]] + edit.new + form[place[edit.end] :]
            forms.append(form)
        return forms

    def _edges(self, lemma: str) -> list[Edge]:
        """What allomorphs mostly depend on: the stem's outer segments, and its outer vowels."""
        match = self.shape.fullmatch(lemma)
        stem = "".join(match[i + 1] for i in self.stem) if match else ""
        vowels = "".join(s for s in stem if s in self.real.vowels)
        return list(enumerate([stem[:1], stem[-1:], vowels[:1], vowels[-1:]]))

    def _count_takers(self) -> None:
        self._could: Counter[Edge] = Counter()
        self._took_any: Counter[Edge] = Counter()
        self._took: list[Counter[Edge]] = [Counter() for _ in self.forms]
        for lemma, forms in self.real.paradigms.items():
            if rivals := self.rivals(lemma):
                self._could.update(edges := self._edges(lemma))
                self._took_any.update([] if forms.isdisjoint(rivals) else edges)
                for took, rival in zip(self._took, rivals, strict=True):
                    took.update(edges if rival in forms else [])

    def _count_affixed(self) -> None:
        """An affix that all rivals have, as in *kanatı* and *kanadı*, shows its harmony on every
        stem, and not just on the few that have the example's shape."""
        start = shared_start(
            [own[0].new * (not own[0].start) if own else "" for own in self.changes]
        )
        ends = (
            own[-1].new * (own[-1].end == len(self.lemma)) if own else "" for own in self.changes
        )
        end = shared_start([text[::-1] for text in ends])[::-1]
        self._all: Counter[Edge] = Counter()
        self._affixed: Counter[Edge] = Counter()
        for lemma, forms in self.real.paradigms.items():
            self._all.update(edges := self._outer_vowels(lemma))
            if any(form.startswith(start) and form.endswith(end) for form in forms):
                self._affixed.update(edges)

    def _outer_vowels(self, lemma: str) -> list[Edge]:
        vowels = "".join(s for s in lemma if s in self.real.vowels)
        return list(enumerate([vowels[:1], vowels[-1:]]))

    def is_foreign(self, lemma: str) -> bool:
        _, by_rivals = _against_chance(self._edges(lemma), self._took_any, self._could)
        _, by_affix = _against_chance(self._outer_vowels(lemma), self._affixed, self._all)
        return min(by_rivals + by_affix) < _FOREIGN

    def suits(self, lemma: str) -> float:
        """Higher where real lemmas like it take each of these rivals."""
        found = (_against_chance(self._edges(lemma), took, self._could) for took in self._took)
        return prod((rate + _UNSEEN) * prod(ratios) for rate, ratios in found)

    def names(self) -> list[str]:
        """As `Xik → Xok`."""
        decode = self.real.alphabet.decode
        shown = ["X" if own == ANY else decode(own).replace(" ", "") for own in self.pattern]
        names = []
        for change in self.changes:
            pieces = list(shown)
            for edit in reversed(change):
                span = slice(self.cuts.index(edit.start), self.cuts.index(edit.end))
                pieces[span] = [decode(edit.new).replace(" ", "")]
            names.append(f"{''.join(shown)} → {''.join(pieces)}")
        return names


def _against_chance(
    edges: list[Edge], took: Counter[Edge], could: Counter[Edge]
) -> tuple[float, list[float]]:
    """The share of real lemmas that took a form, and how many times as often those did that have
    each of these edges."""
    rate = took.total() / max(could.total(), 1)
    return rate, [(took[edge] + 1) / (could[edge] * rate + 1) for edge in edges]


def _compiled(parts: list[str]) -> re.Pattern[str]:
    return re.compile("".join(f"({part})" for part in parts))


class Contrast:
    """Each example has the same rivals in the same order, as they come out in another context."""

    def __init__(self, texts: Sequence[str], real: RealWords) -> None:
        self.examples = [Example(text, real) for text in texts]
        if len({len(example.forms) for example in self.examples}) > 1:
            raise InputError("Give every example of the contrast the same number of forms.")
        names = zip(*(example.names() for example in self.examples), strict=True)
        self.classes = [" / ".join(dict.fromkeys(own)) for own in names]
        self.patterns = ["".join(example.pattern) for example in self.examples]
        words = {word: 1.0 for lemma, forms in real.paradigms.items() for word in (lemma, *forms)}
        self._phonotactics = Phonotactics(words.items())
        # An example that breaks the phonotactics shows that the user means to.
        self._strict = all(self._well_formed(own.lemma, own.forms) for own in self.examples)

    def _well_formed(self, lemma: str, forms: list[str]) -> bool:
        made = {pair for form in forms for pair in bigrams(form)}.difference(bigrams(lemma))
        return all(self._phonotactics.association(pair) >= _KEPT_APART for pair in made)

    def rivals(self, lemma: str) -> list[str]:
        """By the example that suits the lemma best. None, unless every rival applies."""
        fitting = [own for own in self.examples if own.rivals(lemma) and not own.is_foreign(lemma)]
        if not fitting:
            return []
        forms = max(fitting, key=lambda own: own.suits(lemma)).rivals(lemma)
        usable = len(set(forms)) == len(forms)
        return forms if usable and (not self._strict or self._well_formed(lemma, forms)) else []
