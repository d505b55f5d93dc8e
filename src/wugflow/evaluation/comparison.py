"""Several models against one measure of one set of wugs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wugflow.evaluation.additions import additions
from wugflow.evaluation.agreement import Agreement
from wugflow.evaluation.arrays import Vector, is_constant
from wugflow.evaluation.correlations import pearson
from wugflow.evaluation.designs import mixed_design, task_design
from wugflow.evaluation.gain import gain
from wugflow.evaluation.measurement import Measurement, Scores, item_scores, predictions
from wugflow.evaluation.notes import note
from wugflow.evaluation.regression import Regression, Result
from wugflow.evaluation.tables import EARNED, NO_MODEL, Comparison, leading_statistic, merits, table
from wugflow.settings.evaluation import EvaluationSettings

__all__ = ["Comparison", "Measurement", "Scores", "compare"]


def compare(
    measurement: Measurement, scores: Mapping[str, Scores], settings: EvaluationSettings
) -> Comparison:
    comparer = _Comparer(measurement, settings)
    for name, own in scores.items():
        comparer.add(name, own)
    return comparer.finish()


class _Comparer:
    """Gathers the tables' rows, a model at a time."""

    def __init__(self, whole: Measurement, settings: EvaluationSettings) -> None:
        self.whole, measurement = whole, whole.informative()
        responses = measurement.responses
        self.used = whole.responses.index.isin(responses.index)
        self.lemmas = pd.factorize(responses["lemma"], sort=True)[1]
        self.agreement = Agreement(measurement) if len(responses) else None
        self.mixed = self.task = None
        if self.agreement and settings.mixed_models:
            self.mixed = Regression(mixed_design(whole))
        if self.agreement and whole.scale and not whole.has_shares:
            self.task = Regression(task_design(whole))
        self.of_aic = self.mixed if whole.has_shares else self.task
        self.shared = self._facts(responses)
        if self.agreement:
            self.shared |= self.agreement.ceilings(settings.resamples)
        self.results: dict[Regression, dict[str, Result]] = {
            regression: {} for regression in (self.mixed, self.task) if regression
        }
        self.predictions: dict[str, Vector] = {}
        self.models: list[dict[str, Any]] = []
        self.classes: list[dict[str, Any]] = []
        self.items: list[pd.DataFrame] = []
        self.replicates: list[pd.DataFrame] = []

    def _facts(self, responses: pd.DataFrame) -> dict[str, Any]:
        """What every model's row starts from."""
        why_no_aic = "mixed models are off" if self.whole.has_shares else "the measure has no scale"
        return {
            "kind": self.whole.kind,
            "n": len(responses),
            "lemmas": len(self.lemmas),
            "classes": responses["class"].nunique(),
            "items_left_out": (~self.used).sum(),
            "items_at_ends": self.task.design.rows["moved"].sum() if self.task else 0,
            "aic_family": "",
            "aic_status": why_no_aic if len(responses) else "no form has a rival",
            "ceiling_method": "",
        } | dict.fromkeys(["reversed", "aic_reversed", "constant"], False)

    def add(self, name: str, scores: Scores) -> None:
        columns = item_scores(self.whole, name, scores)
        seeds = {c: predictions(self.whole, own, scores.logarithms) for c, own in columns.items()}
        every = seeds.pop("score")
        row = self.shared | {"model": name, "logarithms": scores.logarithms}
        row["seeds"] = max(len(seeds), 1)
        residual = np.full(len(every), np.nan)
        if self.agreement:
            self.predictions[name] = prediction = every[self.used]
            row |= self._evaluate(name, self.agreement, prediction)
            row |= self._seed_spread(self.agreement, [seed[self.used] for seed in seeds.values()])
            residual[self.used] = self.agreement.misses(prediction)
            self.classes += [{"model": name} | own for own in self.agreement.by_class(prediction)]
        within = self.agreement.within if self.agreement else None
        self.models.append(row | {"note": note(row, bool(within and within.explicable))})
        items = {"response_id": columns.index, "model": name, "score": columns["score"].to_numpy()}
        self.items.append(pd.DataFrame(items | {"prediction": every, "residual": residual}))

    def _evaluate(self, name: str, agreement: Agreement, prediction: Vector) -> dict[str, Any]:
        correlations, parts = agreement.of(prediction)
        row: dict[str, Any] = correlations | {"constant": is_constant(prediction)}
        for regression, results in self.results.items():
            results[name] = regression.fit(prediction)
        if self.of_aic:
            found, by_lemma = gain(self.of_aic, self.results[self.of_aic][name])
            row |= found
            if by_lemma is not None:
                parts[EARNED] = by_lemma.reindex(self.lemmas, fill_value=0).to_numpy()
        if self.whole.has_shares:
            row["reversed"] = row["r_within"] < 0
        else:
            row["reversed"] = row.get("aic_reversed", row["pearson"] < 0)
        if parts:
            self.replicates.append(pd.DataFrame({"model": name, "lemma": self.lemmas, **parts}))
        return row

    def _seed_spread(self, agreement: Agreement, seeds: list[Vector]) -> dict[str, float]:
        if len(seeds) < 2:
            return {}
        aics = [self.of_aic.fit(seed).fit.aic if self.of_aic else np.nan for seed in seeds]
        correlations = [pearson(seed, agreement.value) for seed in seeds]
        return {
            "aic_seed_sd": pd.Series(aics).std(),
            "pearson_seed_sd": pd.Series(correlations).std(),
        }

    def finish(self) -> Comparison:
        models = table("models", self.models)
        regressions = [
            {"model": name} | regression.row(result)
            for regression, results in self.results.items()
            for name, result in ({NO_MODEL: regression.null} | results).items()
        ]
        tests = []
        if self.mixed and (leader := _leader(models, self.results[self.mixed])):
            tests = additions(self.mixed, self.results[self.mixed], self.predictions, leader)
        return Comparison(
            models,
            table("classes", self.classes),
            table("regressions", regressions),
            table("additions", tests),
            table("items", _stack(self.items)),
            table("replicates", _stack(self.replicates)),
        )


def _leader(models: pd.DataFrame, results: Mapping[str, Result]) -> str:
    """The first in the verdict's order, of the models whose prediction the regression can use."""
    usable = models[models["model"].map(lambda name: bool(results[name].terms)).astype(bool)]
    merit = merits(usable, leading_statistic(usable)).dropna()
    return str(usable.at[merit.idxmax(), "model"]) if len(merit) else ""


def _stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
