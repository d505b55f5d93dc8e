"""The forms that a lemma might take, and how often a model picks the real one."""

from itertools import zip_longest
from typing import Any

import pandas as pd

from wugflow.learning.analogy.changes import Changes
from wugflow.learning.model import Model
from wugflow.patterns.table import ENTRY, apply_patterns
from wugflow.scoring.scores import first_rows, score_items
from wugflow.settings.inputs import HELDOUT, TRAIN

CANDIDATES = 20
_KEPT = ["lemma", "tag", "source", "tap1", "cell"]


def candidate_rows(queries: pd.DataFrame, train: pd.DataFrame, saved: pd.DataFrame) -> pd.DataFrame:
    """Rows to score for each query (an item without its form), numbered in `query`."""
    changes = Changes(train)
    sources = queries["source"].nunique()
    known = queries[["tap1", "cell"]].to_numpy().tolist()
    positions: list[int] = []
    forms: list[str] = []
    for start in range(0, len(known), sources):
        own = range(start, start + sources)
        ranks = zip_longest(*(changes.forms(known[i][0], known[i][1], CANDIDATES) for i in own))
        for form in list(dict.fromkeys(form for rank in ranks for form in rank if form))[
            :CANDIDATES
        ]:
            positions += own
            forms += [form] * sources
    rows = queries[_KEPT].iloc[positions].reset_index(drop=True)
    rows = rows.assign(tap2=pd.array(forms, dtype="str"), query=[p // sources for p in positions])
    return apply_patterns(rows, saved)


def unseen_queries(table: pd.DataFrame, limit: int, cells: list[str]) -> pd.DataFrame:
    """A fixed sample of dataset (b), of pairs of lemma and cell that training does not have."""
    train, heldout = (table[table["dataset"] == dataset] for dataset in (TRAIN, HELDOUT))
    heldout = heldout[heldout["cell"].isin(cells)]
    pool = first_rows(heldout).drop_duplicates(["tap1", "cell"])
    pool = pool[~pool["row"].isin(pool.merge(train[["tap1", "cell"]])["row"])]
    chosen = pool.sort_values(["tap1", "cell"]).sample(min(limit, len(pool)), random_state=0)
    return heldout[heldout["row"].isin(chosen["row"])]


def accuracy(
    model: Model[Any], table: pd.DataFrame, saved: pd.DataFrame, queries: pd.DataFrame
) -> float:
    """The share of the queries whose best-scored candidate is attested in dataset (b)."""
    train, heldout = (
        table.loc[table["dataset"] == d, ENTRY].drop_duplicates() for d in (TRAIN, HELDOUT)
    )
    rows = candidate_rows(queries, train, saved)
    items = first_rows(rows).assign(score=score_items(model, rows)["score"])
    best = items.loc[items.groupby("query")["score"].idxmax()]
    return len(best.merge(heldout, on=ENTRY)) / len(first_rows(queries))
