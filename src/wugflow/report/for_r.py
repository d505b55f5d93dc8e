"""`items.tsv` and `trials.tsv`: the responses beside every model's scores, for other programs."""

import pandas as pd

from wugflow.columns import COVARIATE, ITEM, PREDICTION, PROPERTY, RESPONSE_COLUMNS, prefixed
from wugflow.report.results import LanguageResults
from wugflow.storage import read_parquet

_KEY = ["dataset", "measure", "response_id"]
_ITEMS = ["language", "measure", *ITEM, "class", "value", "n"]
_TRIALS = ["language", "measure", "participant", "trial", *ITEM, "class", "response"]
_IDS = ["dataset", "item", "prompt"]


def data_tables(languages: list[LanguageResults]) -> dict[str, pd.DataFrame]:
    items, trials, models = [], [], dict[str, None]()
    for language in languages:
        if language.responses.empty:
            continue
        scores = language.predictions.pivot(index=_KEY, columns="model")
        models |= dict.fromkeys(language.predictions["model"].unique())
        wide = scores["score"].join(scores["prediction"].add_prefix(PREDICTION))
        own = language.responses.join(wide, on=_KEY)
        items.append(_unprefixed(own, models))
        if len(single := read_parquet(language.folder.evaluated("trials"))):
            known = own.drop(columns=["language", "value", "n", *prefixed(COVARIATE, own)])
            trials.append(_unprefixed(single.merge(known, on=_KEY), models))
    first = [*models, *_IDS, *(PREDICTION + name for name in models)]
    return {"items": _stacked(items, _ITEMS + first), "trials": _stacked(trials, _TRIALS + first)}


def _unprefixed(table: pd.DataFrame, models: dict[str, None]) -> pd.DataFrame:
    """Covariates and properties under their own names, as the formulas have them."""
    named: dict[str, pd.Series] = {}
    for column in [*prefixed(COVARIATE, table), *prefixed(PROPERTY, table)]:
        name = column.partition(":")[2]
        name = column if name in RESPONSE_COLUMNS or name in models else name
        named[name] = named[name].fillna(table[column]) if name in named else table[column]
    kept = table.drop(columns=["response_id", *prefixed((COVARIATE, PROPERTY), table)])
    return kept.assign(**named)


def _stacked(parts: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    stack = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return stack.reindex(columns=list(dict.fromkeys([*first, *stack])))
