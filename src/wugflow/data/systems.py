"""Anyone's score files, matched to the items that they score."""

from pathlib import Path

import pandas as pd

from wugflow.columns import ITEM
from wugflow.data.audit import Audit
from wugflow.data.conventions import Conventions
from wugflow.data.headers import Layout
from wugflow.data.items import key_of
from wugflow.data.matching import Matcher, match_copies
from wugflow.data.reading import read_table
from wugflow.data.table import Table
from wugflow.errors import InputError
from wugflow.settings.inputs import Source


def read_score_file(source: Source, conventions: Conventions) -> Table:
    optional = [*conventions.properties, "tag"]
    return read_table(source, Layout(["lemma", "form", "score"], optional, [*ITEM, "score"]))


def scores_of(
    table: Table, items: pd.DataFrame, conventions: Conventions, audit: Audit, ordered: bool = True
) -> pd.Series:
    """A score for each item, by id. The file may score other items too.

    `ordered` says that the items are in the order of a list that the file may have followed.
    """
    if (items["cell"] == "").all():
        # The responses have no tags, so items are matched by their words alone.
        table = table.without("tag")
    elif "tag" in table.roles:
        known = table["tag"].map(conventions.cell).isin(list(conventions.cells))
        table = table.where(known) if known.any() else table
    given = Matcher(items, conventions).keys(table).assign(score=table.numbers("score"))
    key = key_of(items, given)
    copies = given.join(items.groupby(key).size().rename("copies"), on=key)["copies"]
    audit.flag("scores of other items", table.places(copies.isna()), "they are not used")
    table.refuse(
        (given.groupby(key).cumcount() >= copies) & ~given.duplicated([*key, "score"]),
        lambda row: (
            f"{table['lemma'][row]} → {table['form'][row]} has another score above. Keep one."
        ),
    )
    if key != key_of(items) and (given.groupby(key)["score"].nunique() > 1).any():
        # Our own score files have the task's four columns, in the order of the wugs.
        if not (ordered and given[key].to_numpy().tolist() == items[key].to_numpy().tolist()):
            raise InputError(
                f"{table.name} gives one form several scores, but not the properties that they are "
                "for. Add those columns, or name the `wugs` whose order it follows."
            )
        audit.read("scores matched by their order", len(given), Path(table.name).name)
    matched = match_copies(items[[*key, "lemma", "form"]], given[[*key, "score"]], key)
    # An item that the wug file repeats may be scored just once.
    scores = matched.groupby(key)["score"].ffill()
    if scores.isna().any():
        first = matched[scores.isna()].iloc[0]
        raise InputError(
            f"{table.name} has no score for {scores.isna().sum()} of the wugs, the first being "
            f"{first['lemma']} → {first['form']}. Score every item, written the same way."
        )
    return scores.set_axis(items["id"])


def system_scores(
    name: str,
    sources: dict[str, Source],
    items: pd.DataFrame,
    conventions: Conventions,
    audit: Audit,
) -> pd.DataFrame:
    """The `score` of each item in the datasets for which a system has a file."""
    parts = [pd.Series(dtype=float)]
    for dataset, source in sources.items():
        own = items[items["dataset"] == dataset]
        if own.empty:
            raise InputError(f"System {name} scores {dataset}, which this language does not have.")
        parts.append(scores_of(read_score_file(source, conventions), own, conventions, audit))
    return pd.concat(parts).to_frame("score")
