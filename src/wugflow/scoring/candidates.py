"""The forms that a lemma might take, and how often a model picks the real one."""

from collections import defaultdict
from itertools import zip_longest
from typing import Any

import pandas as pd

from wugflow.columns import DIRECTION, PROPERTY, prefixed
from wugflow.learning.analogy.changes import Changes
from wugflow.learning.model import Model
from wugflow.patterns.table import apply_patterns
from wugflow.scoring.scores import by_item, score_items
from wugflow.settings.inputs import HELDOUT, TRAIN

CANDIDATES = 20


def candidate_rows(queries: pd.DataFrame, train: pd.DataFrame, saved: pd.DataFrame) -> pd.DataFrame:
    """Items to score for each query, which is an item without its form. `query` has its id."""
    return rows_of(candidate_forms(queries, train), queries, saved)


def candidate_forms(queries: pd.DataFrame, train: pd.DataFrame) -> list[tuple[int, str]]:
    """Each query's id with each of its forms, the most plausible first."""
    changes = Changes(train)
    ranked = defaultdict(list)
    for query, known, cell, source in queries[["id", "tap1", *DIRECTION]].to_numpy().tolist():
        ranked[query].append(changes.forms(known, cell, CANDIDATES, source))
    return [(query, form) for query, lists in ranked.items() for form in _in_turns(lists)]


def rows_of(
    found: list[tuple[int, str]], queries: pd.DataFrame, saved: pd.DataFrame
) -> pd.DataFrame:
    """An item for each pair of a query's id and a form."""
    forms = pd.DataFrame(found, columns=["query", "tap2"]).astype({"query": int, "tap2": "str"})
    asked = queries[["lemma", "tag", "tap1", *DIRECTION, *prefixed(PROPERTY, queries)]]
    rows = forms.reset_index(names="id").merge(asked.assign(query=queries["id"]), on="query")
    return apply_patterns(rows, saved)


def _in_turns(lists: list[list[str]]) -> list[str]:
    """The best that each known form suggests, then the second best, and so on."""
    forms = (form for rank in zip_longest(*lists) for form in rank if form)
    return list(dict.fromkeys(forms))[:CANDIDATES]


def unseen_queries(table: pd.DataFrame, limit: int, cells: list[str]) -> pd.DataFrame:
    """A fixed sample of dataset (b), of words and cells that training does not have.

    Forms that answer the same question share an `id`.
    """
    train, heldout = (table[table["dataset"] == dataset] for dataset in (TRAIN, HELDOUT))
    heldout = heldout[heldout["cell"].isin(cells)]
    asked = by_item(heldout)[["tap1", *DIRECTION, *prefixed(PROPERTY, table)]]
    seen = asked.reset_index().merge(train[["tap1", *DIRECTION]].drop_duplicates())["id"]
    known = heldout.pivot(index="id", columns="source", values="tap1").add_prefix("from ")
    asked = asked.drop(seen).join(known)
    queries = asked.groupby(list(asked)).ngroup()
    pool = pd.Series(range(queries.nunique()))
    chosen = pool.sample(min(limit, len(pool)), random_state=0)
    heldout = heldout.assign(id=heldout["id"].map(queries))
    return heldout[heldout["id"].isin(chosen)].astype({"id": int}).sort_values("id", kind="stable")


def accuracy(
    model: Model[Any], train: pd.DataFrame, saved: pd.DataFrame, queries: pd.DataFrame
) -> float:
    """The share of the queries whose best-scored candidate is attested.

    Candidates that tie share the credit. Their order is by plausibility, which no model may borrow.
    """
    rows = candidate_rows(queries.drop_duplicates(["id", "source"]), train, saved)
    items = by_item(rows).assign(score=score_items(model, rows)["score"])
    best = items[items["score"] == items.groupby("query")["score"].transform("max")]
    best = best.assign(credit=1 / best.groupby("query")["score"].transform("size"))
    attested = queries[["id", "tap2"]].drop_duplicates().rename(columns={"id": "query"})
    right = best.merge(attested, on=["query", "tap2"])
    return float(right["credit"].sum() / queries["id"].nunique())
