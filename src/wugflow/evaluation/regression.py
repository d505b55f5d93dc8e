"""One design's regression, fitted without a prediction and with each model's."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wugflow.columns import COVARIATE
from wugflow.errors import InputError
from wugflow.evaluation import notation
from wugflow.evaluation.arrays import Codes, Vector, codes, is_constant
from wugflow.evaluation.designs import Design
from wugflow.evaluation.intervals import MIN_LEMMAS
from wugflow.evaluation.mixed import families
from wugflow.evaluation.mixed.basis import Basis
from wugflow.evaluation.mixed.crossed import effects_of
from wugflow.evaluation.mixed.fit import FITTED, Fit, fit
from wugflow.evaluation.mixed.inference import ratio_test
from wugflow.evaluation.mixed.likelihood import Likelihood
from wugflow.evaluation.mixed.sets import Sets
from wugflow.evaluation.terms import Term, class_term, covariate_terms, random_groups, term

PREDICTION = "prediction"
MIN_ITEMS = 5


class Result(NamedTuple):
    fit: Fit
    columns: dict[str, list[str]]
    """The names of each prediction's columns: its own, and then its interactions'."""
    terms: list[str]
    """The predictions' terms that the fit has."""


class Regression:
    def __init__(self, design: Design) -> None:
        if PREDICTION in design.covariates:
            raise InputError(f"A covariate cannot be called {PREDICTION!r}. Rename its column.")
        self.design, rows = design, design.rows
        self.lemma, self.lemmas = pd.factorize(rows["lemma"], sort=True)
        self.position = rows["position"].to_numpy()
        self.sets = codes(rows[design.sets]) if design.sets else None
        self.classes, self.covariates = class_term(design), covariate_terms(design)
        self.moderators = [term(name, rows[COVARIATE + name]) for name in design.interactions]
        self.obstacle = design.obstacle or _obstacle(design)
        basis, self.groups = Basis.empty(len(rows), self.sets), dict[str, Codes]()
        if self.obstacle:
            self.null = Result(Fit(self.obstacle, basis), {}, [])
            return
        basis = basis.extended({"(Intercept)": np.ones(len(rows))})
        for own in (self.classes, *self.covariates):
            basis = basis.extended(own.columns)
        self.groups = random_groups(design, basis)
        self.null = Result(fit(self.likelihood, basis), {}, [])

    @cached_property
    def likelihood(self) -> Likelihood:
        y = self.design.rows["y"].to_numpy(float)
        if self.sets is not None:
            multinomial = families.Multinomial(y, self.sets)
            return Likelihood(multinomial, Sets(self.sets, self.groups), self.lemma)
        family: families.Family
        match self.design.family:
            case "binomial":
                family = families.Binomial(y, self.design.rows["n"].to_numpy(float))
            case "ordinal":
                family = families.Ordinal(codes(y))
            case "beta":
                family = families.Beta(y)
            case _:
                family = families.Linear(y)
        return Likelihood(family, effects_of(self.groups, len(y)), self.lemma)

    def fit(
        self, prediction: Vector, beside: Result | None = None, name: str = PREDICTION
    ) -> Result:
        """With a prediction for each row of the responses, and those that `beside` has."""
        beside = beside or self.null
        if self.obstacle:
            return beside
        own = Term(name, {name: prediction[self.position]})
        basis = beside.fit.basis.extended(own.columns)
        if name not in basis.names:
            return beside
        terms = [own, *(own.times(moderator) for moderator in self.moderators)]
        for interaction in terms[1:]:
            basis = basis.extended(interaction.columns)
        return Result(
            fit(self.likelihood, basis, beside.fit),
            beside.columns | {name: list(basis.names[len(beside.fit.basis.names) :])},
            beside.terms + _kept(terms, basis),
        )

    def mean_slope(self, result: Result, name: str = PREDICTION) -> float:
        """The slope averaged over the rows. With interactions, its coefficient is only one case."""
        estimates = result.fit.estimates
        slope = estimates.get(name, np.nan)
        for moderator in self.moderators:
            for column, values in moderator.columns.items():
                slope += estimates.get(f"{name}:{column}", 0) * values.mean()
        return slope

    def test(self, smaller: Result, larger: Result, name: str = PREDICTION) -> dict[str, float]:
        """Of the prediction `name`, which `larger` has and `smaller` lacks."""
        added = len(larger.fit.basis.names) - len(smaller.fit.basis.names)
        if not (smaller.fit.status == larger.fit.status == FITTED and added > 0):
            return {}
        found = ratio_test(self.likelihood, smaller.fit, larger.fit, larger.columns[name])
        if len(self.lemmas) < MIN_LEMMAS:
            found = found._replace(df_error=np.nan, p=np.nan)
        return found._asdict()

    def row(self, result: Result) -> dict[str, Any]:
        """For `regressions.tsv`."""
        design, found = self.design, result.fit
        row: dict[str, Any] = {"family": design.family, "status": found.status}
        if self.obstacle:
            return row
        terms = [*result.terms[:1], *_kept([self.classes, *self.covariates], found.basis)]
        terms += result.terms[1:]
        groups = [name for name in design.groups if name in self.groups]
        data = notation.data(design.table, design.conditions)
        counted = {"binomial": "n", "multinomial": "y"}.get(design.family)
        row |= {
            "formula": notation.formula(design.response, terms, groups, design.sets),
            "data": data,
            "call": notation.call(design.family, design.response, terms, groups, design.sets, data),
            "n": design.rows[counted].sum() if counted else len(design.rows),
            "loglik": found.loglik,
            "aic": found.aic,
            "slope": found.estimates.get(PREDICTION),
            "slope_se": found.errors.get(PREDICTION),
        }
        row |= {f"{name}_variance": variance for name, variance in found.variances.items()}
        for name in found.estimates:
            if name not in ("(Intercept)", PREDICTION, *self.classes.columns):
                row |= {f"estimate:{name}": found.estimates[name], f"se:{name}": found.errors[name]}
        return row | self.test(self.null, result)


def _kept(terms: list[Term], basis: Basis) -> list[str]:
    return [own.text for own in terms if any(name in basis.names for name in own.columns)]


def _obstacle(design: Design) -> str:
    rows = design.rows
    if rows["position"].nunique() < MIN_ITEMS:
        return f"fewer than {MIN_ITEMS} items"
    values = rows["y"] / rows["n"] if design.family == "binomial" else rows["y"]
    return "all responses are the same" if is_constant(values) else ""
