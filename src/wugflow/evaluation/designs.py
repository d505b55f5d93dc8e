"""Which regression suits which responses, and the rows that it is fitted to."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wugflow.columns import COVARIATE
from wugflow.evaluation import notation
from wugflow.evaluation.measurement import Measurement
from wugflow.evaluation.mixed.fit import SEPARATES

MARGIN = 0.015
"""How far inside its scale a rating is kept. At an end, its beta density has no bound.

The shared task's ratings come no nearer than 0.0157, so its AICs are untouched.
"""
MAX_STEPS = 11
"""A scale with more is taken for a slider."""


@dataclass(frozen=True)
class Design:
    family: str
    response: str
    """In R's notation, like `conditions`."""
    table: str
    """`items` or `trials`."""
    rows: pd.DataFrame
    """`y`; `n` for counts; the `position` among the responses; the groups and covariates."""
    groups: tuple[str, ...]
    """The random intercepts that the design calls for, if it can identify them."""
    by_class: bool = True
    sets: str = ""
    """For a multinomial, the column that says which rows are rivals."""
    conditions: tuple[str, ...] = ()
    """What picks the rows from the table."""
    covariates: tuple[str, ...] = ()
    interactions: tuple[str, ...] = ()
    obstacle: str = ""
    """Why nothing can be fitted."""

    def is_shared(self, covariate: str) -> bool:
        """Whether the rivals of each answer all have the same value of it."""
        return bool((self.rows.groupby(_answer(self))[COVARIATE + covariate].nunique() == 1).all())


def task_design(measurement: Measurement) -> Design:
    """The shared task's beta regression of the items' ratings."""
    assert measurement.scale
    low, high = measurement.scale
    rows = _items(measurement)
    unit = (rows["y"].to_numpy() - low) / (high - low)
    inside = np.clip(unit, MARGIN, 1 - MARGIN)
    rows = rows.assign(y=inside, moved=inside != unit)
    response = notation.on_unit_scale(low, high, MARGIN)
    return Design("beta", response, "items", rows, ("lemma",), by_class=False)


def mixed_design(whole: Measurement) -> Design:
    """The field's usual model, of single responses where there are any.

    Its positions are among the `informative` responses.
    """
    measurement = whole.informative()
    design = _complete_rows(measurement)
    if not measurement.has_shares:
        return _of_ratings(design, measurement.scale)
    design = _of_shares(design, measurement)
    if measurement.kind == "choice" and len(measurement.responses) == len(whole.responses):
        return design
    informative = notation.is_informative(design.table)
    return replace(design, conditions=(informative, *design.conditions))


def _items(measurement: Measurement) -> pd.DataFrame:
    responses = measurement.responses
    return responses.assign(position=range(len(responses)), y=responses["value"].astype(float))


def _complete_rows(measurement: Measurement) -> Design:
    """A linear model of the rows that have every covariate, which the others start from."""
    rows, trials = _items(measurement), measurement.trials
    design = Design("linear", "value", "items", rows, ("lemma", "item"))
    if len(trials):
        own = rows[["position", "item", "lemma", "prompt", "class"]]
        rows = trials.drop(columns=own.columns, errors="ignore").join(own, on="response_id")
        rows = rows.assign(y=rows["response"].astype(float), n=1.0)
    names = dict.fromkeys([*measurement.covariates, *measurement.interactions])
    covariates = tuple(name for name in names if rows[COVARIATE + name].nunique() > 1)
    # Without participants or covariates, counts say all that their trials do.
    if len(trials) and (covariates or measurement.has_participants or not measurement.has_shares):
        people = ("participant",) if measurement.has_participants else ()
        design = Design("linear", "response", "trials", rows, (*people, *design.groups))
    rows, conditions = design.rows, []
    for name in covariates:
        if (missing := rows[COVARIATE + name].isna()).any():
            conditions.append(notation.is_known(name))
            if measurement.has_shares:
                missing = missing.groupby(rows[_answer(design)].to_numpy()).transform("any")
            rows = rows[~missing.to_numpy()]
    interactions = tuple(name for name in covariates if name in measurement.interactions)
    return replace(
        design,
        rows=rows.reset_index(drop=True),
        conditions=tuple(conditions),
        covariates=covariates,
        interactions=interactions,
    )


def _answer(design: Design) -> str:
    """The column that groups the rows of one answer, or of one count of answers."""
    return "trial" if design.table == "trials" else "prompt"


def _of_ratings(design: Design, scale: tuple[float, float] | None) -> Design:
    y = design.rows["y"]
    steps = np.unique(y)
    if design.table == "items" or not 1 < len(steps) <= MAX_STEPS:
        return design
    low, high = scale or steps[[0, -1]]
    if (high - low) / np.diff(steps).min() >= MAX_STEPS - 0.5:
        return design
    design = replace(design, family="ordinal", response="factor(response)")
    by_class = y.groupby(design.rows["class"])
    at_an_end = (by_class.max() == steps[0]) | (by_class.min() == steps[-1])
    return _without(design, list(at_an_end.index[at_an_end]))


def _of_shares(design: Design, measurement: Measurement) -> Design:
    has_counts = design.table == "trials" or design.rows["n"].notna().all()
    if _is_two_way(design, measurement) and (measurement.kind == "choice" or not has_counts):
        return _of_one_class(design, has_counts)
    design = replace(design, family="multinomial", groups=("item",), sets=_answer(design))
    if not has_counts:
        return replace(design, obstacle="the numbers of answers are unknown")
    if design.table == "trials" and not design.covariates:
        # Participants do not enter, so the counts will do.
        return _of_counts(replace(design, table="items", rows=_items(measurement), sets="prompt"))
    return _of_counts(design)


def _is_two_way(design: Design, measurement: Measurement) -> bool:
    """Whether every answer is one of the same two classes, so that either's rows tell it all."""
    responses = measurement.responses
    prompts = responses.groupby("prompt")
    return bool(
        responses["class"].nunique() == 2
        and (prompts.size() == 2).all()
        and (prompts["class"].nunique() == 2).all()
        and np.allclose(prompts["value"].sum(), 1, atol=0.011)
        and all(map(design.is_shared, design.covariates))
    )


def _of_one_class(design: Design, has_counts: bool) -> Design:
    chosen = min(design.rows["class"], default="")
    rows = design.rows[design.rows["class"] == chosen]
    design = replace(
        design,
        rows=rows,
        groups=(*design.groups[:-1], "prompt"),
        by_class=False,
        conditions=(notation.is_in("class", [chosen]), *design.conditions),
    )
    if not has_counts:
        return design
    if design.table == "trials":
        return replace(design, family="binomial")
    rows = rows.assign(y=(rows["y"] * rows["n"]).round(), n=rows["n"].round())
    response = "cbind(round(value * n), round(n) - round(value * n))"
    return replace(design, family="binomial", response=response, rows=rows)


def _of_counts(design: Design) -> Design:
    rows = design.rows
    if design.table == "items":
        rows = rows.assign(y=(rows["y"] * rows["n"]).round())
        design = replace(design, response="round(value * n)")
    rows = rows.assign(n=rows.groupby(design.sets)["y"].transform("sum"))
    design = replace(design, rows=rows[rows["n"] > 0])
    design = _without(design, _never_chosen(design.rows))
    for name in design.covariates:
        values = design.rows[COVARIATE + name]
        has_levels = not pd.api.types.is_numeric_dtype(values) or values.nunique() == 2
        if has_levels and design.is_shared(name):
            for level, own in design.rows.groupby(values):
                design = _without(design, _never_chosen(own), (name, level))
    return design


def _never_chosen(rows: pd.DataFrame) -> list[str]:
    counts = rows.groupby("class")["y"].sum()
    return list(counts.index[counts == 0])


def _without(
    design: Design, classes: list[str], level: tuple[str, str | float] | None = None
) -> Design:
    """Without classes whose intercept is infinite, everywhere or at one level of a covariate.

    Their rows are certain, and say nothing about the other terms.
    """
    if not classes:
        return design
    rows = design.rows
    certain, condition = rows["class"].isin(classes), notation.is_in("class", classes)
    if level:
        certain &= rows[COVARIATE + level[0]] == level[1]
        condition += f" & {notation.is_in(level[0], level[1:])}"
    rows = rows[~certain]
    has_rivals = rows[design.sets].duplicated().any() if design.sets else rows["y"].nunique() > 1
    return replace(
        design,
        rows=rows,
        conditions=(*design.conditions, f"!({condition})"),
        obstacle="" if has_rivals else SEPARATES,
    )
