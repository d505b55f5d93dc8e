"""A maximum entropy grammar (Goldwater and Johnson 2003) that induces its own constraints."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from wugflow.learning.analogy.analogical import AnalogicalModel
from wugflow.learning.analogy.cells import Pair
from wugflow.learning.analogy.kinds import Kind, Kinds
from wugflow.learning.analogy.vocabulary import Vocabulary
from wugflow.learning.constraints.alternations import Change, describe, name
from wugflow.learning.constraints.grammar import Analysis, ConstraintGrammar
from wugflow.learning.constraints.induction import Rivals, Table
from wugflow.settings.analogical import MaxEntSettings
from wugflow.settings.models import DeclaredMaxEnt

Reason = tuple[str, str, float, str, str]

_NO_REASON: Reason = "", "", float("nan"), "", ""
_LISTED = 5


class CellMaxEnt:
    """The model of one cell, for one kind of wug."""

    def __init__(self, vocabulary: Vocabulary, rivals: Rivals, kind: Kind) -> None:
        self.grammar = ConstraintGrammar(vocabulary, rivals, kind)
        self.alphabet, self.power = vocabulary.inventory.alphabet, vocabulary.settings.power
        self._context = cache(self.grammar.constraints.contexts.describe)

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        forms = [self.grammar.analyse(*pair) for pair in pairs]
        return list(self.grammar.probabilities(forms) ** self.power)

    def explain(self, pairs: Sequence[Pair]) -> list[Reason]:
        forms = [self.grammar.analyse(*pair) for pair in pairs]
        return list(map(self._reason, forms, self.grammar.best_rivals(forms)))

    def _reason(self, form: Analysis, rival: Change | None) -> Reason:
        change = describe(form.change, self.alphabet)
        if self.grammar.circumfixes.prefixes:
            prefix = form.prefix.describe_prefix(form.lemma, self.alphabet)
            change += f", with {prefix} (× {form.prefix_share:.2g})"
        if rival is None:
            return change, *_NO_REASON[1:]
        contexts, weights = self.grammar.weighed(form.lemma, [form.change, rival])
        names = [name(own, self.alphabet) for own in (form.change, rival)]

        def listed(effects: Table) -> str:
            """The heaviest constraints with an effect above 0, and the sum of the rest."""
            order = np.argsort(-effects, axis=None, kind="stable")[: (effects > 0).sum()]
            found = []
            for side, at in (divmod(int(number), len(contexts)) for number in order[:_LISTED]):
                constraint = " / ".join(filter(None, [names[side], self._context(contexts[at])]))
                ban = "*" if weights[side, at] < 0 else ""
                found.append(f"{ban}{constraint} ({effects[side, at]:.2f})")
            if len(rest := order[_LISTED:]):
                found.append(f"{len(rest)} more ({effects.flat[rest].sum():.2f})")
            return "; ".join(found)

        effects = weights * [[1], [-1]]
        margin = float(effects.sum())
        return change, describe(rival, self.alphabet), margin, listed(effects), listed(-effects)


class MaxEnt(DeclaredMaxEnt, AnalogicalModel[MaxEntSettings, CellMaxEnt]):
    def learn(self, cell: Kinds) -> Callable[[Kind], CellMaxEnt]:
        vocabulary = Vocabulary(cell, self.inventory, self.settings)
        return partial(CellMaxEnt, vocabulary, Rivals(vocabulary))

    def explain(self, items: pd.DataFrame) -> pd.DataFrame:
        """Each form's change, its best rival, and the constraints that decide between them."""
        found = [_NO_REASON] * len(items)
        for model, rows, pairs in self.by_cell(items):
            for row, reason in zip(rows, model.explain(pairs), strict=True):
                found[row] = reason
        columns = ["change", "rival", "margin", "for", "against"]
        return pd.DataFrame(found, columns=columns, index=items.index)
