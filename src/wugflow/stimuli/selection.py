"""Choosing among wugs: those that would best tell models apart, or that span one's range."""

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression


def shares(items: pd.DataFrame, logarithms: dict[str, bool]) -> pd.DataFrame:
    """Each model's score as a share among the forms of a lemma (`query`). NaN where all are 0.

    `logarithms` says of each model whether its scores are.
    """
    scores = items[list(logarithms)].copy()
    for name in filter(logarithms.get, logarithms):
        scores[name] = np.exp(scores[name] - scores[name].groupby(items["query"]).transform("max"))
    return scores / scores.groupby(items["query"]).transform("sum")


def rivals(items: pd.DataFrame, logarithms: dict[str, bool], forms: int) -> pd.DataFrame:
    """The `forms` forms of each lemma that the models like best, each with equal say."""
    ranked = items.assign(support=shares(items, logarithms).fillna(0).mean(axis=1))
    best = (
        ranked.sort_values("support", ascending=False, kind="stable").groupby("query").head(forms)
    )
    complete = best.groupby("query")["support"].transform("size") == forms
    return best[complete].drop(columns="support").sort_values("query", kind="stable")


def most_disputed(items: pd.DataFrame, predictions: pd.DataFrame, n: int | None) -> pd.DataFrame:
    """The `n` lemmas on whose forms the models' standardised predictions differ most.

    A lemma counts for the model that most overrates one of its forms, compared with the others,
    and the models take turns. A set that leant one way would confound a model with its scale.
    """
    standard = ((predictions - predictions.mean()) / predictions.std()).fillna(0)
    excess = standard.sub(standard.mean(axis=1), axis=0)
    # Two shares are disputed alike, and rounding lets the first of them count.
    dispute = (excess**2).sum(axis=1).round(10).groupby(items["query"])
    lemmas = pd.DataFrame(
        {
            "disagreement": np.sqrt(dispute.sum()),
            "favours": excess.idxmax(axis=1)[dispute.idxmax()].to_numpy(),
        }
    ).sort_values("disagreement", ascending=False, kind="stable")
    turns = lemmas.groupby("favours").cumcount().sort_values(kind="stable")
    return lemmas.loc[turns.index[:n]].reset_index().merge(items)


def evenly_spread(items: pd.DataFrame, prediction: pd.Series, n: int | None) -> pd.DataFrame:
    """The `n` lemmas whose first form is nearest to equal steps from the lowest prediction to the
    highest, in that order."""
    first = prediction.groupby(items["query"]).first().sort_values(kind="stable")
    values, steps = first.to_numpy(), np.arange(n or len(first))
    targets = np.linspace(values[0], values[-1], len(steps))
    nearest = np.searchsorted((values[:-1] + values[1:]) / 2, targets)
    # Where several steps want the same lemma, they move apart to its neighbours.
    moved = isotonic_regression(nearest - steps).x.round().clip(0, len(values) - len(steps))
    chosen = first.iloc[moved.astype(int) + steps]
    return chosen.rename("prediction").reset_index().merge(items)
