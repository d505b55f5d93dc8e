"""From a cell's words to weighted constraints."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from math import log
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wugflow.learning.analogy.kinds import Kind
from wugflow.learning.analogy.vocabulary import Vocabulary
from wugflow.learning.constraints.alternations import Change, Edge, Targets, parts
from wugflow.learning.constraints.contexts import Aspect, Contexts
from wugflow.learning.constraints.families import family_shares
from wugflow.learning.constraints.fit import Tableaux, fit

T = TypeVar("T", bound=Hashable)
Table = NDArray[np.float64]

# It takes two words to suggest a constraint. Shares that should add up to that may fall short.
_WITNESSES = 1.5
# What no word does counts for this much of a word.
_UNSEEN = 0.1


def membership(rows: Sequence[Iterable[int]], columns: int) -> csr_array:
    """A table with 1 in the columns that each row lists."""
    lists = list(map(list, rows))
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    listed = np.fromiter(chain.from_iterable(lists), dtype=np.int32)
    return csr_array((np.ones(len(listed)), listed, starts), shape=(len(lists), columns))


class Rivals:
    """The changes that compete: the cell's commonest, wherever they can apply."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.counts = counts = vocabulary.counts
        self.size = sum(counts.values()) + 1
        self.unseen = _UNSEEN / self.size
        """The rate of what no word does."""
        commonest = sorted(counts, key=lambda change: -counts[change])
        self.changes = commonest[: vocabulary.settings.rivals]
        self.numbers = {change: number for number, change in enumerate(self.changes)}
        self.targets = Targets([s.target for c in self.changes for s in c], vocabulary.tiers)
        needed = [{self.targets.numbers[step.target] for step in change} for change in self.changes]
        self._needs = membership(needed, len(self.targets.numbers))
        lemmas, _, weights = zip(*vocabulary.words, strict=True)
        scope = (self.apply_to(lemmas) * np.array(weights)[:, np.newaxis]).sum(axis=0)
        self._scopes = dict(zip(self.changes, (scope + 1).tolist(), strict=True))
        self.base = np.array(list(map(self.base_of, self.changes)))

    def base_of(self, change: Change) -> float:
        """The log of the share of words that undergo it, of those that could.

        That is at least `unseen`, halved for each segment that the change removes or puts in.
        """
        moved = sum(len(target.old) + len(new) for target, new in change)
        rate = self.counts.get(change, 0) / self._scopes.get(change, self.size)
        return log(max(rate, self.unseen * 0.5**moved))

    def apply_to(self, lemmas: Sequence[str]) -> NDArray[np.bool_]:
        """By lemma and change."""
        present = membership(list(map(self.targets.of, lemmas)), self._needs.shape[1])
        return np.asarray((present @ self._needs.T).toarray() == self._needs.sum(axis=1))


class Constraints:
    """A weight for each pair of a context and a part of a change that real words show together."""

    def __init__(self, vocabulary: Vocabulary, rivals: Rivals, kind: Kind) -> None:
        settings, attention = vocabulary.settings, _attention(vocabulary)
        self.contexts = Contexts(
            vocabulary.inventory, vocabulary.tiers, attention, vocabulary.cell.describe(kind)
        )
        lemmas, observed = _observed(vocabulary, rivals, kind)
        shares = _family_shares(vocabulary, backwards=attention["start"] > attention["end"])

        aspects, aspects_of = numbered(self.contexts.aspects(*lemma) for lemma in lemmas)
        implied = list(map(self.contexts.of, aspects))
        variances = {context: v for own in implied for context, v in own.items()}
        self.context_numbers = {context: number for number, context in enumerate(variances)}
        contexts = membership(
            [map(self.context_numbers.__getitem__, c) for c in implied], len(variances)
        )
        self.part_numbers, parts_of = numbered(map(parts, rivals.changes))
        its_parts = membership(parts_of, len(self.part_numbers))

        its_aspects = membership(aspects_of, len(aspects))
        seen = its_aspects.T @ csr_array(np.minimum(1, observed))
        witnessed = (contexts.T @ seen @ its_parts >= _WITNESSES).tocoo()
        votes = observed * np.array([shares[lemma] for lemma, _ in lemmas])[:, np.newaxis]
        candidates = rivals.apply_to([lemma for lemma, _ in lemmas])
        # A lemma with one candidate has nothing to teach.
        candidates &= ((candidates.sum(axis=1) > 1) & observed.any(axis=1))[:, np.newaxis]
        lemma, change = np.nonzero(candidates)

        # Each distinct pair of an aspect and a change, and the constraints that it meets.
        own = its_aspects[lemma]
        pairs = own.indices * len(rivals.changes) + np.repeat(change, np.diff(own.indptr))
        used = np.bincount(pairs) > 0
        pair_aspect, pair_change = np.divmod(np.flatnonzero(used), len(rivals.changes))
        met = _met(contexts[pair_aspect], its_parts[pair_change], witnessed.coords)
        columns = (np.cumsum(used, dtype=np.int32) - 1)[pairs]
        has = csr_array((own.data, columns, own.indptr), shape=(len(lemma), met.shape[0]))
        tableau = np.unique(lemma, return_inverse=True)[1]
        prior = settings.variance * np.array(list(variances.values()))[witnessed.row]
        weights = fit(Tableaux(has, met, tableau, rivals.base[change], votes[lemma, change]), prior)
        self.weights = csr_array((weights, witnessed.coords), shape=witnessed.shape)
        """By context and part. A negative one is a ban."""

    def true_of(self, aspect: Aspect) -> list[int]:
        """The contexts that it makes true, of those that real words have."""
        numbers = self.context_numbers
        return [numbers[context] for context in self.contexts.of(aspect) if context in numbers]

    def weights_of(self, changes: Sequence[Change]) -> Table:
        """By context and change: the sum over the change's parts."""
        numbers = self.part_numbers
        known = [[numbers[part] for part in parts(c) if part in numbers] for c in changes]
        return np.asarray((membership(known, len(numbers)) @ self.weights.T).toarray().T, order="C")


def numbered(rows: Iterable[Iterable[T]]) -> tuple[dict[T, int], list[list[int]]]:
    """A number for each distinct thing, and the rows in those numbers."""
    numbers: dict[T, int] = {}
    return numbers, [[numbers.setdefault(thing, len(numbers)) for thing in row] for row in rows]


def _attention(vocabulary: Vocabulary) -> dict[Edge, float]:
    """In full to an edge that has half of the cell's edits, and some to the other."""
    edits: dict[Edge, float] = {"start": 0.0, "end": 1e-9}
    for change, count in vocabulary.counts.items():
        for step in change:
            edits[step.target.edge] += count
    least, total = vocabulary.settings.far_edge, sum(edits.values())
    return {edge: max(least, min(1, 2 * count / total)) for edge, count in edits.items()}


def _observed(
    vocabulary: Vocabulary, rivals: Rivals, kind: Kind
) -> tuple[list[tuple[str, bool]], Table]:
    """The lemmas, each with whether it is of the kind, and their weights by change."""
    of_kind = (vocabulary.cell.weights_of(kind)[vocabulary.numbers] > 0) & bool(kind)
    keys = zip((word.lemma for word in vocabulary.words), of_kind.tolist(), strict=True)
    lemmas, [rows] = numbered([keys])
    observed = np.zeros((len(lemmas), len(rivals.changes)))
    for row, word, change in zip(rows, vocabulary.words, vocabulary.changes, strict=True):
        if change in rivals.numbers:
            observed[row, rivals.numbers[change]] += word.weight
    return list(lemmas), observed


def _family_shares(vocabulary: Vocabulary, backwards: bool) -> dict[str, float]:
    """Where inflection is at the start of a word, derivation is looked for at its end."""
    order = -1 if backwards else 1
    usual, weights = {}, defaultdict[str, float](float)
    words = zip(vocabulary.words, vocabulary.changes, strict=True)
    for word, change in sorted(words, key=lambda pair: pair[0].weight):
        usual[word.lemma[::order]] = change
        weights[word.lemma[::order]] += word.weight
    bases = vocabulary.settings.family_bases or len(usual) + 1
    shares = family_shares(usual, weights, bases, vocabulary.tiers.syllables)
    return {lemma[::order]: share for lemma, share in shares.items()}


def _met(
    contexts: csr_array, its_parts: csr_array, constraints: tuple[NDArray[np.intp], ...]
) -> csr_array:
    """For each row, the constraints that pair one of its contexts with one of its parts."""
    numbers = np.full((contexts.shape[1], its_parts.shape[1]), -1, dtype=np.int32)
    numbers[constraints] = np.arange(len(constraints[0]))
    true = contexts.tocoo()
    paired = its_parts[true.row].tocoo()
    found = numbers[true.col[paired.row], paired.col]
    places = true.row[paired.row][found >= 0], found[found >= 0]
    shape = contexts.shape[0], len(constraints[0])
    return csr_array((np.ones(len(places[0])), places), shape=shape)
