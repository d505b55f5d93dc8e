"""A language's wugs as data for the page, which makes a card of any one."""

from typing import Any

import pandas as pd

from wugflow.columns import PROPERTY, SPELLINGS, prefixed
from wugflow.patterns.inventory import written
from wugflow.report.results import LanguageResults
from wugflow.report.study import measure_title
from wugflow.storage import read_parquet

MAX_WUGS = 20_000
_KEY = ["dataset", "measure", "response_id"]


def texts(table: pd.DataFrame) -> dict[str, list[str]]:
    """By column, which is the shortest as JSON."""
    return {
        str(name): ["" if value != value else f"{value:z.4g}" for value in column.tolist()]
        if column.dtype == float
        else column.astype("str").fillna("").tolist()
        for name, column in table.items()
    }


def cards(language: LanguageResults, wugs: pd.DataFrame) -> dict[str, Any]:
    """`wugs` are by id. Every column has a value for each, or for each response."""
    wugs = wugs.head(MAX_WUGS)
    facts = wugs[["tag", *prefixed(PROPERTY, wugs)]].rename(
        columns=lambda c: c.removeprefix(PROPERTY)
    )
    facts = facts.assign(BAP=written(wugs, "bap"), FAP=written(wugs, "fap"))
    scores, reasons = {}, {}
    for name in language.models:
        own = read_parquet(language.folder.scores(name)).set_index("id").loc[wugs.index, "score":]
        scores[name] = own["score"]
        reasons[name] = texts(own.filter(regex="^(?!score$|seed_)"))
    responses, shares = pd.DataFrame(columns=["wug", "measure", "class", "value", "n"]), {}
    if len(language.responses):
        found = language.responses[language.responses["item"].isin(wugs.index)]
        by_model = language.predictions.pivot(index=_KEY, columns="model")
        by_model = by_model.reindex(pd.MultiIndex.from_frame(found[_KEY])).set_axis(found.index)
        kinds = {(m["dataset"], m["measure"]): m["kind"] for m in language.description["measures"]}
        measures = list(zip(found["dataset"], found["measure"], strict=True))
        is_share = pd.Series([kinds[measure] != "rating" for measure in measures], found.index)
        titles = pd.Series([measure_title(*m) for m in measures], found.index)
        for name in (m for m in language.predictions["model"].unique() if m not in scores):
            score = by_model["score", name]
            scores[name] = score.groupby(found["item"]).first()
            if name in language.tuned and titles.nunique() > 1:
                # Each measure chose its own settings.
                scores[name] = scores[name].iloc[:0]
                for title, own in score[~is_share].groupby(titles, sort=False):
                    scores[f"{name}, for {title}"] = own.groupby(found["item"]).first()
        if is_share.any():
            shares = texts(by_model["prediction"].where(is_share, axis=0))
        responses = found[["class", "value", "n"]].assign(
            wug=wugs.index.get_indexer(found["item"]), measure=titles
        )
    return {
        "words": texts(wugs[["lemma", "form", *(c for c in SPELLINGS if wugs[c].ne("").any())]]),
        "facts": texts(facts),
        "scores": list(texts(pd.DataFrame(scores, wugs.index, dtype=float)).items()),
        "reasons": reasons,
        "responses": texts(responses),
        "shares": shares,
    }
