"""Ratings, by participant or by item."""

import numpy as np
import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.matching import Matcher, match_copies
from wugflow.data.responses.listing import has_trials
from wugflow.data.responses.trials import Answers, audit_people, covariates, trials_of
from wugflow.data.table import Table
from wugflow.errors import InputError
from wugflow.settings.inputs import TASK_SCALE, Measure

_MANY = 20


def scale_of(measure: Measure) -> tuple[float, float] | None:
    if measure.kind != "rating" or measure.scale == "unbounded":
        return None
    return measure.scale if isinstance(measure.scale, tuple) else TASK_SCALE


def read_ratings(
    table: Table, measure: Measure, matcher: Matcher, audit: Audit
) -> tuple[Answers, pd.Series]:
    """Also gives the item of each row."""
    if "participant" in table.roles and not measure.aggregate:
        raise InputError(
            f"{table.name} has a row for each participant. Set `aggregate` to mean or median."
        )
    values = _values(table, measure)
    audit.flag("blank responses", table.places(values.isna()))
    if values.isna().all():
        raise InputError(f"{table.name} has only blank responses. Fill them in.")
    table.filled("form")
    keys = matcher.keys(table)
    single = has_trials(table, measure)
    items = matcher.ids(table, keys) if single else _copies(table, keys, values, matcher)
    table.refuse(
        items.isna(),
        lambda row: (
            f"{table['lemma'][row]} → {table['form'][row]} is not among the wugs, or "
            "not that often. Add it to them, or `drop` it here."
        ),
    )
    items = items.astype(int)
    rated = table.where(values.notna())
    found = pd.DataFrame({"item": items, "response": values}).dropna()
    if not single:
        counted = next((rated.amounts(r) for r in ("n", "count") if r in table.roles), np.nan)
        responses = found.rename(columns={"response": "value"}).assign(n=counted)
        responses = responses.join(covariates(rated, measure)).sort_values(
            "item", ignore_index=True
        )
        return Answers(responses, pd.DataFrame()), items
    audit_people(rated, found[["item"]], audit)
    trials = trials_of(rated, measure, found)
    groups = trials.groupby("item")
    responses = groups["response"].agg(value=measure.aggregate, n="size").reset_index()
    return Answers(
        responses, trials.assign(response_id=groups.ngroup()).drop(columns="item")
    ), items


def _copies(table: Table, keys: pd.DataFrame, values: pd.Series, matcher: Matcher) -> pd.Series:
    if len(keys.assign(value=values).drop_duplicates()) > 1.5 * len(keys.drop_duplicates()):
        raise InputError(
            f"{table.name} has several ratings for most items. If a row is one participant's, "
            "set `aggregate` to mean or median."
        )
    key = matcher.key(table, keys)
    return match_copies(keys[key], matcher.items[[*key, "id"]], key)["id"]


def _values(table: Table, measure: Measure) -> pd.Series:
    headed = any(table.header)
    # The task's own format has neither header nor settings, and always the task's scale.
    if measure.scale is None and headed:
        raise InputError(
            f"{table.name}: state the scale of its ratings, as in `scale: [1, 7]` or "
            "`--scale 1 7`. Write `scale: unbounded` for values that have none."
        )
    scale = scale_of(measure)
    values = table.numbers("rating", blanks=headed or bool(measure.columns), small=bool(scale))
    if not scale:
        return values
    assumed = not isinstance(measure.scale, tuple)
    unit = len(values) >= 5 and values.max() <= 1 and scale == TASK_SCALE
    if unit or (assumed and len(values) >= _MANY and values.between(1, 5).all()):
        found = "no rating exceeds 1" if unit else "all ratings lie between 1 and 5"
        raise InputError(
            f"{table.name}: {found}, yet the scale is taken to be 0 to 7. State it, as in "
            "`--scale 1 5` or, in a study file, `responses: {rating: {file: …, scale: [1, 5]}}`."
        )
    table.refuse(
        (values < scale[0]) | (values > scale[1]),
        lambda row: (
            f"the rating {table['rating'][row]} is outside the scale "
            f"{scale[0]:g} to {scale[1]:g}. Correct it, or set `scale`."
        ),
    )
    return values
