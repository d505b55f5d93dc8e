"""Choosing the wugs that would best tell models apart."""

import numpy as np
import pandas as pd

from wugflow.errors import InputError


def rivals(items: pd.DataFrame, logarithms: dict[str, bool], forms: int) -> pd.DataFrame:
    """The `forms` forms of each lemma (`query`) that the models like best, each with equal say.

    `logarithms` says of each model whether its scores are.
    """
    scores = items[list(logarithms)].copy()
    for name in filter(logarithms.get, logarithms):
        scores[name] = np.exp(scores[name] - scores[name].groupby(items["query"]).transform("max"))
    shares = scores / scores.groupby(items["query"]).transform("sum")
    ranked = items.assign(support=shares.fillna(0).mean(axis=1))
    best = (
        ranked.sort_values("support", ascending=False, kind="stable").groupby("query").head(forms)
    )
    complete = best.groupby("query")["support"].transform("size") == forms
    return best[complete].drop(columns="support").sort_values("query", kind="stable")


def most_disputed(items: pd.DataFrame, models: list[str], n: int | None) -> pd.DataFrame:
    """The `n` lemmas on whose forms the models' standardised scores differ most.

    A lemma counts for the model that most overrates one of its forms, compared with the others,
    and the models take turns. A set that leant one way would confound a model with its scale.
    """
    if (available := items["query"].nunique()) < (n or 1):
        raise InputError(
            f"Only {available} of the lemmas are no real words and have enough rival forms. "
            "List more lemmas, or ask for fewer."
        )
    scores = items[models]
    standard = ((scores - scores.mean()) / scores.std()).fillna(0)
    excess = standard.sub(standard.mean(axis=1), axis=0)
    dispute = (excess**2).sum(axis=1).groupby(items["query"])
    lemmas = pd.DataFrame(
        {
            "disagreement": np.sqrt(dispute.sum()),
            "favours": excess.idxmax(axis=1)[dispute.idxmax()].to_numpy(),
        }
    ).sort_values("disagreement", ascending=False, kind="stable")
    turns = lemmas.groupby("favours").cumcount().sort_values(kind="stable")
    return lemmas.loc[turns.index[:n]].reset_index().merge(items)
