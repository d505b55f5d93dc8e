"""What ratings, choices and productions share once they are matched to items."""

from typing import NamedTuple

import pandas as pd

from wugflow.columns import COVARIATE
from wugflow.data.audit import Audit
from wugflow.data.table import BLANK, Table, as_numbers
from wugflow.errors import InputError
from wugflow.settings.inputs import Measure

MAX_RESPONSES = 5_000_000

WITHOUT = "rows of responses without "


class Answers(NamedTuple):
    responses: pd.DataFrame
    """By `response_id`: the `item`, its `prompt`, its `value` and `n`."""
    trials: pd.DataFrame
    """`trial`, `participant`, `response_id`, `response` and the covariates."""


def covariates(table: Table, measure: Measure) -> pd.DataFrame:
    """Every column that has no role, and any that the study names."""
    named = [*measure.keep, *measure.drop, *measure.at_least]
    columns = table.unused() | {
        table.header[p] or f"column {p + 1}": p
        for p in map(table.position, named)
        if p not in table.roles.values()
    }
    asked = {name: table.position(name) for name in (*measure.covariates, *measure.interactions)}
    for name in asked:
        table.refuse_errors(name)
    columns = {name: p for name, p in columns.items() if p not in asked.values()} | asked
    return pd.DataFrame(
        {COVARIATE + name: table.grid[position] for name, position in columns.items()},
        index=table.grid.index,
    )


def numeric_covariates(table: Table, names: list[str], answers: Answers, audit: Audit) -> list[str]:
    """Those that are numbers. Any other is a factor, which one stray word must not make it."""
    numeric = []
    for name in names:
        if COVARIATE + name not in (answers.trials if len(answers.trials) else answers.responses):
            raise InputError(f"{table.name}: shares by participant cannot have `covariates`.")
        blank = table[name].isin(BLANK)
        given = table[name][~blank]
        if is_number := as_numbers(given).notna().mean() > 0.5:
            table.numbers(name, blanks=True)
            numeric.append(name)
        audit.read(f"values of {name}", given.nunique(), "numbers" if is_number else "a factor")
        rows = dict.fromkeys(table.places(blank))
        audit.flag(WITHOUT + name, rows, "no mixed model has them")
    return numeric


def trials_of(table: Table, measure: Measure, found: pd.DataFrame) -> pd.DataFrame:
    """`found`, which is indexed like the table, with a row for each answer that it counts."""
    who = table.filled("participant") if "participant" in table.roles else ""
    trials = found.assign(participant=who).join(covariates(table, measure))
    if "count" in table.roles:
        counts = table.amounts("count").fillna(0)
        table.refuse(
            counts % 1 != 0,
            lambda row: f"the count {table['count'][row]} is no whole number. Is it a `share`?",
        )
        if counts.sum() > MAX_RESPONSES:
            raise InputError(
                f"{table.name} counts {counts.sum():,.0f} responses, and the limit is "
                f"{MAX_RESPONSES:,}. Give shares instead."
            )
        trials = trials.loc[trials.index.repeat(counts.astype(int))]
    if trials.empty:
        raise InputError(f"{table.name} has only blank responses. Fill them in.")
    return trials.reset_index(drop=True).rename_axis("trial").reset_index()


def audit_people(table: Table, about: pd.DataFrame, audit: Audit) -> None:
    """`about` says what each row responds to."""
    if "participant" not in table.roles:
        return
    who = table["participant"]
    again = about.assign(who=who).duplicated()
    audit.flag("wugs answered again by one participant", table.places(again), "each answer counts")
    files = table.grid["file"].groupby(who).nunique()
    audit.flag(
        "participants in several files", files.index[files > 1], "each is taken for one person"
    )
