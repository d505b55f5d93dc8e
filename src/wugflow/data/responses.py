"""What people answered, as one value per wug and, where known, per participant and wug."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from wugflow.data.audit import Audit, pairs
from wugflow.data.conventions import ITEM, Conventions, map_distinct
from wugflow.data.tables import BLANK, Table, header_key, read_table
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import TASK_SCALE, Measure

KEY = ["lemma_key", "form_key", "cell"]


class Responses(NamedTuple):
    items: pd.DataFrame
    """`row`, `lemma_key`, `class`, `n`, `value` and `unit` (the value on a scale of 0 to 1)."""
    individual: pd.DataFrame
    """`row`, `participant` and `value`; empty where the file has one value per item."""


def read_measure(measure: Measure, values_optional: bool = False) -> Table:
    optional = ["tag", "participant", "class"]
    if measure.kind != "rating":
        return read_table(measure, ["lemma", "response"], optional)
    required = ["lemma", "form"] if values_optional else ["lemma", "form", "rating"]
    return read_table(measure, required, [*optional, "rating"], [*ITEM, "rating"])


def is_per_participant(table: Table, measure: Measure) -> bool:
    return "participant" in table.roles or measure.aggregate is not None


def with_keys(items: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    key = conventions.transcription.match_key
    return items.assign(
        lemma_key=map_distinct(items["lemma"], key), form_key=map_distinct(items["form"], key)
    )


def keys(table: Table, conventions: Conventions, form: str = "form") -> pd.DataFrame:
    """What identifies an item across files."""
    words = {"lemma": table.filled("lemma"), "form": table.filled(form)}
    return with_keys(pd.DataFrame(words | {"cell": conventions.known_cells(table)}), conventions)[
        KEY
    ]


def listing(table: Table, measure: Measure, conventions: Conventions) -> Table:
    """The rows of a file of ratings that list its items."""
    table = table.where(table.selected(measure))
    if not is_per_participant(table, measure):
        return table
    found = keys(table, conventions)
    if conventions.transcription.segmented:
        cuts = (table["lemma"] + " " + table["form"]).str.count(r"\s+")
        table.refuse(
            cuts != cuts.groupby([found[key] for key in KEY]).transform("first"),
            lambda line: (
                f"{table['lemma'][line]} → {table['form'][line]} is spaced otherwise "
                "above, and responses are matched without spaces. Write each item in one way."
            ),
        )
    return table.where(~found.duplicated())


def summarise(
    label: str,
    table: Table,
    measure: Measure,
    items: pd.DataFrame,
    conventions: Conventions,
    audit: Audit,
) -> Responses:
    """The responses in `table` to `items`, which have the `KEY` columns, `row` and `class`."""
    name = measure.file.name
    selected = table.selected(measure)
    if not selected.all():
        audit.read("responses filtered out", (~selected).sum(), name)
    table = table.where(selected)
    if table["rating" if measure.kind == "rating" else "response"].isin(BLANK).all():
        raise InputError(f"{table.name} has only blank responses. Fill them in.")
    if measure.kind != "rating" or is_per_participant(table, measure):
        # A response counts once, however often its wug is listed.
        items = items.drop_duplicates(KEY)
    if measure.kind == "rating":
        answers = _ratings(table, measure, items, conventions, audit)
    else:
        answers = _productions(table, measure, items, conventions, audit)
    found = answers.groupby("row")["value"].agg(value=_aggregate(measure), n="size").reset_index()
    audit.flag(
        "wugs without a response", pairs(items[~items["row"].isin(found["row"])]), f"in {name}"
    )
    rare = items["row"].isin(found.loc[found["n"] < found["n"].median() / 4, "row"])
    audit.flag("wugs with few responses", pairs(items[rare]), f"check their spelling in {name}")

    classes = items.set_index("row")["class"]
    if "class" in table.roles and measure.kind == "rating":
        classes = table.filled("class")[answers["line"]].groupby(answers["row"].to_numpy()).first()
    found["class"] = _renamed(classes[found["row"]], measure).to_numpy()
    if measure.first_in_class:
        lemmas = items.set_index("row").loc[found["row"], ["lemma_key", "cell"]]
        found = found[~lemmas.assign(kind=found["class"].to_numpy()).duplicated().to_numpy()]
    found["lemma_key"] = items.set_index("row").loc[found["row"], "lemma_key"].to_numpy()
    found["unit"] = _on_unit_scale(found, measure, items, audit)

    answers = answers[answers["row"].isin(found["row"]) & ("participant" in table.roles)]
    participants = table.filled("participant") if "participant" in table.roles else table["lemma"]
    individual = answers.assign(participant=participants[answers["line"]].to_numpy())
    raters = f", {individual['participant'].nunique():,} participants" if len(individual) else ""
    audit.read(f"wugs measured by {label}", len(found), f"{name}{raters}; {_method(measure)}")
    return Responses(
        found.assign(aggregate=_aggregate(measure)), individual[["row", "participant", "value"]]
    )


def _aggregate(measure: Measure) -> str:
    return (measure.kind == "rating" and measure.aggregate) or "mean"


def _method(measure: Measure) -> str:
    if measure.kind != "rating":
        return "share of the responses to the lemma"
    scale = measure.scale or TASK_SCALE
    words = "no scale, so no AIC" if scale == "unbounded" else "scale {:g} to {:g}".format(*scale)
    return f"{measure.aggregate}, {words}" if measure.aggregate else words


def _renamed(classes: pd.Series, measure: Measure) -> pd.Series:
    present = {header_key(name): name for name in classes.unique()}
    for name in measure.classes:
        if header_key(name) not in present:
            raise InputError(
                f"{measure.file}: no class {name!r}. {suggest(name, present.values())}"
            )
    names = present | {header_key(old): new for old, new in measure.classes.items()}
    return classes.map(lambda name: names[header_key(name)])


def _ratings(
    table: Table, measure: Measure, items: pd.DataFrame, conventions: Conventions, audit: Audit
) -> pd.DataFrame:
    # The task's own format has neither header nor settings, and always the task's scale.
    if measure.scale is None and table.header:
        raise InputError(
            f"{table.name}: state the scale of its ratings, as in `scale: [1, 7]` or "
            "`--scale 1 7`. Write `scale: unbounded` for values that have none."
        )
    if "participant" in table.roles and not measure.aggregate:
        raise InputError(
            f"{table.name} has a row for each participant. Set `aggregate` to mean or median."
        )
    scale = measure.scale or TASK_SCALE
    values = table.numbers("rating", blanks=bool(table.header), small=scale != "unbounded")
    if scale == TASK_SCALE and len(values) >= 5 and values.max() <= 1:
        raise InputError(
            f"{table.name}: no rating exceeds 1, yet the scale is 0 to 7. Set `scale`."
        )
    if scale != "unbounded":
        table.refuse(
            (values < scale[0]) | (values > scale[1]),
            lambda line: (
                f"the rating {table['rating'][line]} is outside the scale "
                f"{scale[0]:g} to {scale[1]:g}. Correct it, or set `scale`."
            ),
        )
    audit.flag(
        "blank responses", [f"line {n}" for n in values.index[values.isna()]], measure.file.name
    )
    answers = keys(table, conventions).assign(value=values, line=values.index)
    if is_per_participant(table, measure):
        if "participant" in table.roles:
            again = answers.assign(who=table["participant"]).duplicated([*KEY, "who"])
            lines = [f"line {n}" for n in answers.index[again]]
            audit.flag("wugs rated again by one participant", lines, "each rating counts")
        matched = answers.merge(items[[*KEY, "row"]], on=KEY, how="left")
    else:
        if len(answers.drop_duplicates([*KEY, "value"])) > 1.5 * len(answers.drop_duplicates(KEY)):
            raise InputError(
                f"{table.name} has several ratings for most items. If a row is one participant's, "
                "set `aggregate` to mean or median."
            )
        matched = match_copies(answers, items[[*KEY, "row"]])
    table.refuse(
        matched.set_index("line")["row"].isna(),
        lambda line: (
            f"{table['lemma'][line]} → {table['form'][line]} is not among the wugs, or "
            "not that often. Add it to them, or `drop` it here."
        ),
    )
    return matched.dropna(subset="value").astype({"row": int})


def match_copies(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """A left join on `KEY` that pairs the copies of a repeated item in their order."""
    left, right = (side.assign(copy=side.groupby(KEY).cumcount()) for side in (left, right))
    return left.merge(right, on=[*KEY, "copy"], how="left")


def _productions(
    table: Table, measure: Measure, items: pd.DataFrame, conventions: Conventions, audit: Audit
) -> pd.DataFrame:
    """For each response and each listed form of its lemma: 1 if it is that form, else 0."""
    blank = table["response"].isin(BLANK)
    audit.flag("blank responses", [f"line {n}" for n in blank.index[blank]], measure.file.name)
    table = table.where(~blank)
    answers = keys(table, conventions, "response").assign(line=table.grid.index)
    matched = answers.merge(items[[*KEY, "row"]], on=["lemma_key", "cell"], how="left")
    table.refuse(
        matched["row"].isna().groupby(matched["line"]).any(),
        lambda line: (
            f"the lemma {table['lemma'][line]!r} is not among the wugs. "
            "Add its forms to them, or `drop` it here."
        ),
    )
    matched["value"] = (matched["form_key_x"] == matched["form_key_y"]).astype(float)
    unmatched = matched.groupby("line")["value"].max() == 0
    if measure.kind == "choice" or unmatched.all():
        table.refuse(
            unmatched,
            lambda line: (
                f"{table['response'][line]!r} is none of the forms listed for "
                f"{table['lemma'][line]!r}. Write it as the wug file does."
            ),
        )
    counts = Counter(table["response"][unmatched]).most_common()
    strays = [response for response, count in counts for _ in range(count)]
    audit.flag("responses that match no form", strays, "they stay in the denominator")
    return matched


def _on_unit_scale(
    found: pd.DataFrame, measure: Measure, items: pd.DataFrame, audit: Audit
) -> pd.Series:
    if measure.kind != "rating":
        # Rates of 0 are common, and clamping them would let a few items decide the fit.
        return (found["value"] * found["n"] + 0.5) / (found["n"] + 1)
    if measure.scale == "unbounded":
        return found["value"] * np.nan
    low, high = measure.scale or TASK_SCALE
    ends = found.loc[found["value"].isin([low, high]), "row"]
    audit.flag(
        "ratings at an end of the scale",
        pairs(items[items["row"].isin(ends)]),
        f"for the AIC, {low:g} and {high:g} are moved inside by 0.00001 of the scale",
    )
    return (found["value"] - low) / (high - low)
