"""Anyone's score files, matched to the items that they score."""

from dataclasses import replace

import pandas as pd

from wugflow.data.conventions import ITEM, Conventions
from wugflow.data.responses import KEY, keys, match_copies
from wugflow.data.tables import read_table
from wugflow.errors import InputError
from wugflow.settings.inputs import Source


def read_scores(source: Source, items: pd.DataFrame, conventions: Conventions) -> pd.Series:
    """A score for each of `items`, which have the `KEY` columns. Any mismatch is an error."""
    table = read_table(source, ["lemma", "form", "score"], ["tag"], [*ITEM, "score"])
    table = table.where(table.selected(source))
    if (items["cell"] == "").all():
        # The ratings have no tags, so items are matched by their words alone.
        table = replace(table, roles={r: column for r, column in table.roles.items() if r != "tag"})
    given = keys(table, conventions).assign(score=table.numbers("score"), line=table.grid.index)
    table.refuse(
        match_copies(given, items[[*KEY, "row"]]).set_index("line")["row"].isna(),
        lambda line: (
            f"{table['lemma'][line]} → {table['form'][line]} is not among the wugs, or not "
            "that often. Score the same items, written the same way."
        ),
    )
    matched = match_copies(items[[*KEY, "lemma", "form"]], given)
    # An item that the wug file repeats may be scored just once.
    scores = matched.groupby(KEY)["score"].ffill()
    if scores.isna().any():
        first = matched[scores.isna()].iloc[0]
        raise InputError(
            f"{table.name} has no score for {scores.isna().sum()} of the wugs, the first being "
            f"{first['lemma']} → {first['form']}. Score every item."
        )
    return scores.set_axis(items.index)
