"""Anyone's score files, matched to the items that they score."""

from dataclasses import replace

import pandas as pd

from wugflow.data.conventions import ITEM, Conventions
from wugflow.data.known_forms import target_cells
from wugflow.data.responses import KEY, keys, match_copies, with_keys
from wugflow.data.tables import Table, read_table
from wugflow.errors import InputError
from wugflow.settings.inputs import Source


def read_scores(
    source: Source, items: pd.DataFrame, conventions: Conventions, spare: Table | None = None
) -> pd.Series:
    """A score for each of `items`, which have the `KEY` columns. Any mismatch is an error.

    `spare` has rows that were filtered out of the items, and so may be scored or not.
    """
    table = read_table(source, ["lemma", "form", "score"], ["tag"], [*ITEM, "score"])
    table = table.where(table.selected(source))
    if spare:
        wanted, scored = _words(items, conventions), _words(table, conventions)
        table = table.where(scored.isin(wanted) | ~scored.isin(_words(spare, conventions)))
    if (items["cell"] == "").all():
        # The ratings have no tags, so items are matched by their words alone.
        table = replace(table, roles={r: column for r, column in table.roles.items() if r != "tag"})
    given = keys(table, conventions).assign(score=table.numbers("score"), line=table.grid.index)
    unmatched = match_copies(given, items[[*KEY, "row"]]).set_index("line")["row"].isna()
    table.refuse(
        unmatched & ~given.duplicated([*KEY, "score"]),
        lambda line: (
            f"{table['lemma'][line]} → {table['form'][line]} is not among the wugs, or "
            "has another score above. Score the same items, written the same way."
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


def _words(rows: Table | pd.DataFrame, conventions: Conventions) -> pd.Series:
    key = conventions.transcription.match_key
    return rows["lemma"].map(key) + " " + rows["form"].map(key)


def system_scores(
    name: str, sources: dict[str, Source], wugs: pd.DataFrame, conventions: Conventions
) -> pd.DataFrame:
    """`dataset`, `row` and `score` from a system's files, which are given by dataset."""
    parts = [wugs.iloc[:0].assign(score=0.0)]
    for dataset, source in sources.items():
        items = wugs[wugs["dataset"] == dataset].drop_duplicates("row")
        if items.empty:
            raise InputError(f"System {name} scores {dataset}, which this language does not have.")
        items = with_keys(items.assign(cell=target_cells(items["cell"])), conventions)
        parts.append(items.assign(score=read_scores(source, items, conventions.for_items(items))))
    return pd.concat(parts)[["dataset", "row", "score"]]
