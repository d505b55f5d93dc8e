"""The terms of a regression: its columns, and the random intercepts that it can identify."""

from typing import NamedTuple

import pandas as pd

from wugflow.columns import COVARIATE
from wugflow.evaluation import notation
from wugflow.evaluation.arrays import Codes, Vector, codes
from wugflow.evaluation.designs import Design
from wugflow.evaluation.mixed.basis import Basis

_FEWEST_LEVELS = 3
_MOST_LEVELS = 0.9
"""With more groups than this for each response, their intercepts cannot be told from noise."""
_MOST_LEVELS_OF_ANSWERS = 0.5
"""An answer says less than a rating. With under two a group, Laplace's variance often runs away."""


class Term(NamedTuple):
    text: str
    """As the formula has it."""
    columns: dict[str, Vector]
    """By the names that R gives their coefficients."""

    def times(self, other: "Term") -> "Term":
        pairs = ((a, b) for a in self.columns for b in other.columns)
        columns = {f"{a}:{b}": self.columns[a] * other.columns[b] for a, b in pairs}
        return Term(f"{self.text}:{other.text}", columns)


def term(name: str, values: pd.Series) -> Term:
    """A number is its own column. A factor has one for each level but the first."""
    if pd.api.types.is_numeric_dtype(values):
        return Term(notation.variable(name), {name: values.to_numpy(float)})
    level, names = pd.factorize(values)
    order = sorted(range(len(names)), key=lambda i: (names[i].casefold(), names[i]))
    columns = {f"{name}{names[i]}": (level == i).astype(float) for i in order[1:]}
    return Term(notation.factor(name, list(names)), columns)


def class_term(design: Design) -> Term:
    return term("class", design.rows["class"]) if design.by_class else Term("class", {})


def covariate_terms(design: Design) -> list[Term]:
    found = []
    for name in design.covariates:
        own = term(name, design.rows[COVARIATE + name])
        # What all rivals share can favour none of them, except by its class.
        shared = design.sets and design.is_shared(name)
        found.append(class_term(design).times(own) if shared else own)
    return found


def random_groups(design: Design, basis: Basis) -> dict[str, Codes]:
    """Those of the design's groups that differ from each other, the fixed terms and the noise."""
    rows, found = design.rows, dict[str, Codes]()
    most = _MOST_LEVELS * len(rows)
    if design.family in ("binomial", "multinomial"):
        most = _MOST_LEVELS_OF_ANSWERS * rows["n"].sum()
    lemma = codes(rows["lemma"])
    for name in sorted(design.groups, key=["lemma", "item", "prompt", "participant"].index):
        group = codes(rows[name])
        if name in ("item", "prompt"):
            group = _pairs(lemma, group)
        levels = group.max() + 1
        if not _FEWEST_LEVELS <= levels <= most:
            continue
        if any(levels == g.max() + 1 == _pairs(g, group).max() + 1 for g in found.values()):
            continue
        if levels <= len(basis.names) + 1:
            each = {f"{name} {i}": (group == i).astype(float) for i in range(levels)}
            if basis.extended(each).names == basis.names:
                continue
        found[name] = group
    # The fitter wants an item before the lemma that it is nested in.
    return dict(sorted(found.items(), key=lambda pair: pair[0] == "lemma"))


def _pairs(first: Codes, second: Codes) -> Codes:
    return codes(first * (second.max() + 1) + second)
