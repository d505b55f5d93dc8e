"""Which items a study has."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wugflow.columns import PROPERTY, prefixed
from wugflow.data.conventions import Conventions
from wugflow.data.items import KEY, items_of, key_of, wug_properties
from wugflow.data.matching import Matcher, is_among, tidied
from wugflow.data.table import BLANK, Table, map_distinct
from wugflow.errors import InputError
from wugflow.phonology.segments import MAX_SEGMENTS
from wugflow.settings.inputs import Measure

Exports = Mapping[str, tuple[Measure, Table]]
_LEMMA = ["lemma_key", "cell"]


def read_items(
    wugs: Table | None, exports: Exports, conventions: Conventions, unseen: dict[str, str]
) -> pd.DataFrame:
    """From the file of wugs. Without one, from the first measure that lists its forms, and for
    any other lemma from the forms that people produced."""
    listings = (listed_forms(t, m, conventions) for m, t in exports.values() if lists_forms(t, m))
    listed = wugs or next(listings, None)
    items = items_of(listed, conventions, unseen).assign(produced=False) if listed else None
    for measure, table in exports.values() if items is None else ():
        if measure.kind == "choice":
            raise InputError(
                f"{table.name} does not say which forms people chose among. Name their columns, as "
                "in `columns: {form: [left, right]}`, or a file of lemmas and forms under `wugs`."
            )
    typed = (
        [] if wugs else [export for export in exports.values() if export[0].kind == "production"]
    )
    produced = []
    for measure, table in typed:
        if items is not None:
            asked = Matcher(items, conventions).keys(table, "lemma")[_LEMMA]
            table = table.where(~is_among(asked, items))
        if table and (forms := produced_forms(table, measure, conventions)):
            produced.append(items_of(forms, conventions, unseen).assign(produced=True))
    if produced:
        items = pd.concat([items, pd.concat(produced).drop_duplicates(KEY).sort_values(KEY)])
    if items is None:
        measure, table = typed[0]
        raise InputError(
            f"{table.name}: no form was given by {measure.min_people} people. Lower `min_people`, "
            "or name a file of lemmas and forms under `wugs`."
        )
    items = _with_shown_properties(items.reset_index(drop=True), exports, conventions)
    return items.assign(row=items.index)


def _with_shown_properties(
    items: pd.DataFrame, exports: Exports, conventions: Conventions
) -> pd.DataFrame:
    """A lemma that people were shown with other properties has its forms with those too."""
    for _, table in exports.values():
        if shown := list(wug_properties(table, conventions)):
            asked = Matcher(items, conventions).keys(table, "lemma")[[*_LEMMA, *shown]]
            asked = asked.drop_duplicates().sort_values([*_LEMMA, *shown])
            items = items.reindex(columns=list(dict.fromkeys([*items, *shown])))
            items = items.astype(dict.fromkeys(shown, "str"))
            new = asked.merge(items[list(asked)].drop_duplicates(), how="left_anti")
            forms = items.drop(columns=shown)
            added = new.merge(forms.drop_duplicates(key_of(forms)), on=_LEMMA)
            # Forms that were listed without the property give way to those with it.
            unstated = items[shown].isna().any(axis=1) & items["lemma_key"].isin(added["lemma_key"])
            items = pd.concat([items[~unstated], added], ignore_index=True)
    return items.fillna(dict.fromkeys(prefixed(PROPERTY, items), ""))


def has_trials(table: Table, measure: Measure) -> bool:
    """Whether a row is about single responses, and not about all of an item's."""
    if measure.kind != "rating":
        return "share" not in table.roles
    return "participant" in table.roles or measure.aggregate is not None


def lists_forms(table: Table, measure: Measure) -> bool:
    """Whether it has forms that the experimenter chose. Productions have those that people did."""
    return measure.kind != "production" and not table.roles.keys().isdisjoint(["form", "count"])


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
    """The forms that at least `min_people` gave."""
    transcription = conventions.transcription

    def written(answer: str) -> str:
        usable = answer not in BLANK and answer.isprintable() and len(answer) < MAX_SEGMENTS
        word = tidied(answer, transcription) if usable else ""
        return transcription.lower(word) if transcription.lowercase else word

    forms = map_distinct(table["form" if "form" in table.roles else "response"], written)
    found = _keys(table, forms, conventions).assign(form=forms, lemma=table["lemma"])
    found["people"] = _people(table, measure)
    key = key_of(found)
    if "participant" in table.roles:
        again = found.assign(who=table["participant"]).duplicated([*key, "people", "who"])
        found["people"] = (found["people"] > 0) & ~again
    found["typed"] = found.groupby([*key, "form"])["form"].transform("size")
    enough = (found.groupby(key)["people"].transform("sum") >= measure.min_people) & (forms != "")
    chosen = found[enough].sort_values(
        [*key, "typed", "form", "lemma"], ascending=[*[True] * 3, False, True, True]
    )
    listed = table.with_role("form", forms).rows(chosen.drop_duplicates(key).index)
    # A form given under one value of a property is a rival under the others too.
    for role in (*conventions.properties, "spelled_form"):
        listed = listed.without(role)
    return listed


def _people(table: Table, measure: Measure) -> pd.Series:
    """How many each row stands for. A share without n is taken for enough."""
    if "share" in table.roles:
        given = table.amounts("share") * (table.amounts("n") if "n" in table.roles else np.inf)
        return (given / (measure.scale[1] if isinstance(measure.scale, tuple) else 1)).round()
    if "count" in table.roles:
        return table.amounts("count")
    return table["chosen"] != "" if "chosen" in table.roles else pd.Series(1, table.grid.index)


def _keys(table: Table, forms: pd.Series, conventions: Conventions) -> pd.DataFrame:
    words = {"lemma_key": table.filled("lemma"), "form_key": forms}
    keys = {name: conventions.keys(column) for name, column in words.items()}
    return pd.DataFrame(keys | {"cell": conventions.known_cells(table)})
