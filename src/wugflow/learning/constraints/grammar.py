"""A cell's weighted constraints at work: the probability of a form, and the reasons for it."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from wugflow.learning.analogy.circumfix import Edit
from wugflow.learning.analogy.kinds import Kind
from wugflow.learning.analogy.neighbours import Vector
from wugflow.learning.analogy.vocabulary import Vocabulary
from wugflow.learning.constraints.alternations import Change
from wugflow.learning.constraints.contexts import ANYWHERE, Aspect, Context
from wugflow.learning.constraints.induction import Constraints, Rivals, Table, membership, numbered

_BATCH = 4096


class Analysis(NamedTuple):
    """A form as the grammar sees it."""

    lemma: str
    prefix: Edit
    """The first half of a circumfix."""
    prefix_share: float
    """How likely the lemma is to take that there. It is 1 in a cell without circumfixes."""
    rest: str
    """The form without it."""
    change: Change


class ConstraintGrammar:
    """The grammar of one cell, for one kind of wug."""

    def __init__(self, vocabulary: Vocabulary, rivals: Rivals, kind: Kind) -> None:
        self.vocabulary, self.rivals, self.of_kind = vocabulary, rivals, bool(kind)
        self.circumfixes = vocabulary.circumfixes(kind)
        self.constraints = Constraints(vocabulary, rivals, kind)
        self.contexts = list(self.constraints.context_numbers)
        self._weights = self.constraints.weights_of(rivals.changes)
        self._true_of = cache(self.constraints.true_of)
        self._weights_of = lru_cache(1024)(lambda c: self.constraints.weights_of([c])[:, 0])
        self._prefixes = lru_cache(64)(self.circumfixes.fits)

    def analyse(self, lemma: str, form: str) -> Analysis:
        prefix, rest = self.circumfixes.split(lemma, form)
        fits = self._prefixes(lemma)
        share = max(fits.get(prefix, 0) / sum(fits.values()), self.rivals.unseen)
        return Analysis(lemma, prefix, share, rest, self.vocabulary.alternations.of(lemma, rest))

    def probabilities(self, forms: Sequence[Analysis]) -> Vector:
        """Each form's, among the changes that can apply to its lemma and its own."""
        logs = [own - logsumexp(np.c_[own, others], axis=1) for own, others in self._all(forms)]
        return np.asarray(np.exp(np.concatenate([[], *logs])) * [f.prefix_share for f in forms])

    def best_rivals(self, forms: Sequence[Analysis]) -> Iterator[Change | None]:
        """For each form, the likeliest other change that can apply to its lemma."""
        for _, others in self._all(forms):
            for best, harmony in zip(others.argmax(axis=1), others.max(axis=1), strict=True):
                yield self.rivals.changes[best] if np.isfinite(harmony) else None

    def weighed(self, lemma: str, changes: Sequence[Change]) -> tuple[list[Context], Table]:
        """The lemma's contexts, and each change's weight in each. They add up to its harmony."""
        true = self._true(lemma)
        contexts = [self.contexts[number] for number in true]
        weights = np.array([self._weights_of(change)[true] for change in changes])
        weights[:, contexts.index(ANYWHERE)] += list(map(self.rivals.base_of, changes))
        return contexts, weights

    def _all(self, forms: Sequence[Analysis]) -> Iterator[tuple[Vector, Table]]:
        return (self._harmonies(forms[i : i + _BATCH]) for i in range(0, len(forms), _BATCH))

    def _harmonies(self, forms: Sequence[Analysis]) -> tuple[Vector, Table]:
        """Each form's, and that of each other change. One that cannot apply has minus infinity."""
        lemmas, [lemma_of] = numbered([(form.lemma for form in forms)])
        aspects, aspects_of = numbered(self._aspects(lemma) for lemma in lemmas)
        contexts = membership(list(map(self._true_of, aspects)), len(self.contexts))
        earned = (membership(aspects_of, len(aspects)) @ (contexts @ self._weights))[lemma_of]
        applicable = self.rivals.apply_to(list(lemmas))[lemma_of]
        others = np.where(applicable, earned + self.rivals.base, -np.inf)
        own = np.array([self.rivals.base_of(form.change) for form in forms])
        for row, form in enumerate(forms):
            if (number := self.rivals.numbers.get(form.change)) is None:
                own[row] += self._weights_of(form.change)[self._true(form.lemma)].sum()
            else:
                own[row] += earned[row, number]
                others[row, number] = -np.inf
        return own, others

    def _aspects(self, lemma: str) -> list[Aspect]:
        return self.constraints.contexts.aspects(lemma, self.of_kind)

    def _true(self, lemma: str) -> list[int]:
        return [number for aspect in self._aspects(lemma) for number in self._true_of(aspect)]
