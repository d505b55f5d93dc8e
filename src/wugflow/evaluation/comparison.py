"""Several models against one measure of one set of wugs."""

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wugflow.evaluation.beta import BetaFit, Vector, fit_beta, is_constant, standardise
from wugflow.evaluation.correlations import (
    lemma_spearman,
    noise_ceiling,
    pearson,
    resampled_pearson,
    spearman,
)

MIN_ITEMS = 5
REVERSED = "higher scores go with lower responses"
STATISTICS = ("delta_aic", "pearson")
"""Those that get intervals."""
COLUMNS = ["model", "n", "aic", "delta_aic", "pearson", "spearman", "measure", "aic_intercept"]
COLUMNS += [f"{statistic}_{end}" for statistic in STATISTICS for end in ("low", "high")]
COLUMNS += ["lemma_spearman", "ceiling", "seeds", "aic_seed_sd", "pearson_seed_sd", "note"]


class Comparison(NamedTuple):
    models: pd.DataFrame
    classes: pd.DataFrame
    resamples: pd.DataFrame
    """Each model's `STATISTICS` in each resample. All models share the resamples."""
    items: pd.DataFrame
    """Each model's score for each item, and how far the response lies from what it predicts."""


def interval(values: Any) -> tuple[float, float]:
    low, high = pd.Series(values).quantile([0.025, 0.975])
    return low, high


def compare(
    responses: pd.DataFrame,
    individual: pd.DataFrame,
    scores: dict[str, pd.DataFrame],
    resamples: int,
) -> Comparison:
    """`scores` has each model's `score` and `seed_N` columns, indexed by the items' `row`."""
    responses = responses.set_index("row")
    measure = _Measure(responses, resamples)
    ceiling = noise_ceiling(individual, responses["aggregate"].iloc[0])
    models, classes, draws, items = [], [], [], []
    for name, table in scores.items():
        table = table.loc[responses.index]
        score = table["score"]
        summary, resampled = measure.evaluate(score)
        models.append({"model": name, "ceiling": ceiling, **summary, **measure.seed_spread(table)})
        draws.append(pd.DataFrame({"model": name, "resample": range(resamples), **resampled}))
        classes += [
            (name, kind, len(y), pearson(score[y.index], y), spearman(score[y.index], y))
            for kind, y in responses["value"].groupby(responses["class"], sort=False)
        ]
        found = responses[["value", "class"]].assign(model=name, score=score)
        items.append(found.assign(residual=measure.residuals(score)).reset_index())
    return Comparison(
        pd.DataFrame(models).assign(measure=responses["measure"].iloc[0]).reindex(columns=COLUMNS),
        pd.DataFrame(classes, columns=["model", "class", "n", "pearson", "spearman"]),
        pd.concat(draws),
        pd.concat(items),
    )


class _Measure:
    def __init__(self, responses: pd.DataFrame, resamples: int) -> None:
        self.value, self.unit, self.lemmas = (responses[c] for c in ("value", "unit", "lemma_key"))
        self.lemma, names = pd.factorize(self.lemmas, sort=True)
        # Seeded by the lemmas, so that languages draw independently and can be summed.
        rng = np.random.default_rng(zlib.crc32(" ".join(names).encode()))
        chances = np.full(len(names), 1 / len(names))
        self.draws: Vector = rng.multinomial(len(names), chances, resamples).astype(float)
        self.obstacle = ""
        if self.unit.isna().any():
            self.obstacle = "no AIC: the measure has no scale"
        elif len(responses) < MIN_ITEMS:
            self.obstacle = f"no AIC: fewer than {MIN_ITEMS} items"
        elif is_constant(self.value):
            self.obstacle = "no AIC: all responses are the same"
        self.intercept = self.fit(None)

    def fit(self, score: pd.Series | None) -> BetaFit | None:
        return None if self.obstacle else fit_beta(self.unit, self.lemma, score)

    def evaluate(self, score: pd.Series) -> tuple[dict[str, Any], dict[str, Vector]]:
        summary: dict[str, Any] = {
            "n": len(score),
            "pearson": pearson(score, self.value),
            "spearman": spearman(score, self.value),
            "lemma_spearman": lemma_spearman(score, self.value, self.lemmas),
        }
        resampled = {
            "delta_aic": np.full(len(self.draws), np.nan),
            "pearson": resampled_pearson(score, self.value, self.lemma, self.draws),
        }
        notes = [self.obstacle]
        if is_constant(score):
            notes.append("constant scores: the same as intercept only")
        if (fit := self.fit(score)) and self.intercept:
            delta = fit.aic - self.intercept.aic
            summary |= {"aic": fit.aic, "delta_aic": delta, "aic_intercept": self.intercept.aic}
            # Resampling the lemmas' log likelihoods stands in for thousands of refits.
            gain = fit.lemma_loglik - self.intercept.lemma_loglik
            resampled["delta_aic"] = delta - 2 * (self.draws @ gain - gain.sum())
            if fit.slope < 0:
                notes.append(REVERSED)
        for statistic, values in resampled.items():
            summary[f"{statistic}_low"], summary[f"{statistic}_high"] = interval(values)
        return summary | {"note": join_notes(notes)}, resampled

    def seed_spread(self, table: pd.DataFrame) -> dict[str, float]:
        seeds = [column for _, column in table.filter(like="seed_").items()]
        fits = filter(None, map(self.fit, seeds))
        return {
            "seeds": max(1, len(seeds)),
            "aic_seed_sd": pd.Series([fit.aic for fit in fits], dtype=float).std(),
            "pearson_seed_sd": pd.Series(
                [pearson(s, self.value) for s in seeds], dtype=float
            ).std(),
        }

    def residuals(self, score: pd.Series) -> pd.Series:
        """From the straight line through scores and responses, in the responses' own units."""
        centred = self.value - self.value.mean()
        if is_constant(score):
            return centred
        x = standardise(score)
        return centred - x * np.mean(x * centred)


def join_notes(notes: Iterable[str]) -> str:
    return "; ".join(filter(None, notes))
