"""The items of a study that has no file of wugs."""

import pandas as pd

from wugflow.data.conventions import Conventions
from wugflow.data.items import key_of, wug_properties
from wugflow.data.matching import tidied
from wugflow.data.table import BLANK, Table, map_distinct
from wugflow.errors import InputError
from wugflow.phonology.segments import MAX_SEGMENTS
from wugflow.settings.inputs import Measure


def has_trials(table: Table, measure: Measure) -> bool:
    """Whether a row is about single responses, and not about all of an item's."""
    if measure.kind != "rating":
        return "share" not in table.roles
    return "participant" in table.roles or measure.aggregate is not None


def lists_forms(table: Table, measure: Measure) -> bool:
    return "form" in table.roles or (measure.kind == "choice" and "count" in table.roles)


def listed_forms(table: Table, measure: Measure, conventions: Conventions) -> Table:
    """The rows that first name each item."""
    if measure.kind == "rating" and not has_trials(table, measure):
        return table
    table = table if "form" in table.roles else table.with_role("form", table["response"])
    found = _keys(table, table.filled("form"), conventions).assign(
        **wug_properties(table, conventions)
    )
    if conventions.transcription.segmented:
        cuts = (table["lemma"] + " " + table["form"]).str.count(r"\s+")
        table.refuse(
            cuts != cuts.groupby([found[key] for key in key_of(found)]).transform("first"),
            lambda row: (
                f"{table['lemma'][row]} → {table['form'][row]} is spaced otherwise "
                "above, and responses are matched without spaces. Write each item in one way."
            ),
        )
    return table.where(~found.duplicated())


def produced_forms(table: Table, measure: Measure, conventions: Conventions) -> Table:
    """The forms that at least `min_people` gave, in alphabetical order."""
    if measure.kind == "choice":
        raise InputError(
            f"{table.name} does not say which forms people chose among. Name their columns, as in "
            "`columns: {form: [left, right]}`, or a file of lemmas and forms under `wugs`."
        )
    transcription = conventions.transcription

    def written(answer: str) -> str:
        usable = answer not in BLANK and answer.isprintable() and len(answer) < MAX_SEGMENTS
        word = tidied(answer, transcription) if usable else ""
        return transcription.lower(word) if transcription.lowercase else word

    forms = map_distinct(table["response"], written)
    found = _keys(table, forms, conventions).assign(form=forms, lemma=table["lemma"])
    found["people"] = table.amounts("count") if "count" in table.roles else 1
    key = key_of(found)
    if "participant" in table.roles:
        found["people"] = ~found.assign(who=table["participant"]).duplicated([*key, "who"])
    found["typed"] = found.groupby([*key, "form"])["form"].transform("size")
    enough = (found.groupby(key)["people"].transform("sum") >= measure.min_people) & (forms != "")
    chosen = found[enough].sort_values(
        [*key, "typed", "form", "lemma"], ascending=[*[True] * 3, False, True, True]
    )
    if chosen.empty:
        raise InputError(
            f"{table.name}: no form was given by {measure.min_people} people. Lower `min_people`, "
            "or name a file of lemmas and forms under `wugs`."
        )
    listed = table.with_role("form", forms).rows(chosen.drop_duplicates(key).index)
    # A form given under one value of a property is a rival under the others too.
    for role in (*conventions.properties, "spelled_form"):
        listed = listed.without(role)
    return listed


def _keys(table: Table, forms: pd.Series, conventions: Conventions) -> pd.DataFrame:
    words = {"lemma_key": table.filled("lemma"), "form_key": forms}
    keys = {name: conventions.keys(column) for name, column in words.items()}
    return pd.DataFrame(keys | {"cell": conventions.known_cells(table)})
