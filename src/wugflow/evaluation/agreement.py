"""How closely predictions follow the items' responses: over all items, and within classes."""

from typing import Any

import numpy as np

from wugflow.evaluation.arrays import Vector, codes, is_constant, standardise
from wugflow.evaluation.ceiling import ceiling_method, noise_ceiling
from wugflow.evaluation.correlations import (
    correlation,
    correlations_without_each,
    lemma_spearman,
    pearson,
    spearman,
)
from wugflow.evaluation.intervals import MIN_LEMMAS, deviations, fisher, interval, mean_correlation
from wugflow.evaluation.measurement import Measurement
from wugflow.evaluation.residuals import Residuals


class Agreement:
    """For a measurement that is `informative` and not empty."""

    def __init__(self, measurement: Measurement) -> None:
        responses = measurement.responses
        self.measurement, self.matched = measurement, measurement.matched()
        self.value = responses["value"].to_numpy(float)
        self.lemma, self.classes = codes(responses["lemma"]), codes(responses["class"])
        self.prompts = codes(responses["prompt"]) if measurement.has_shares else None
        self.overall = self._overall(self.value)
        self.within = self._within(self.matched.responses["value"].to_numpy(float))

    def _overall(self, values: Vector) -> Residuals:
        return Residuals(values, np.zeros_like(self.classes))

    def _within(self, values: Vector) -> Residuals:
        return Residuals(values, self.classes, self.prompts)

    def ceilings(self, splits: int) -> dict[str, Any]:
        found = {
            "ceiling": noise_ceiling(self.measurement, self.overall, splits),
            "ceiling_within": noise_ceiling(self.matched, self.within, splits),
        }
        known = not np.isnan(list(found.values())).all()
        return found | {"ceiling_method": ceiling_method(self.measurement) if known else ""}

    def of(self, prediction: Vector) -> tuple[dict[str, float], dict[str, Vector]]:
        """The correlations with their intervals, and each lemma's deviations."""
        rivals = self.lemma if self.prompts is None else self.prompts
        found = {
            "spearman": spearman(prediction, self.value),
            "lemma_spearman": lemma_spearman(prediction, self.value, rivals),
        }
        parts = {}
        for name, x, y in (
            ("pearson", self._overall(prediction), self.overall),
            ("r_within", self._within(prediction), self.within),
        ):
            found[name] = r = correlation(x, y)
            if not np.isnan(r) and self.lemma.max() + 1 >= MIN_LEMMAS:
                parts[name] = deviations(fisher(correlations_without_each(x, y, self.lemma)))
                ends = interval(mean_correlation([r], [parts[name]]), self.lemma.max())
                found[f"{name}_low"], found[f"{name}_high"] = ends
        return found, parts

    def by_class(self, prediction: Vector) -> list[dict[str, Any]]:
        responses = self.measurement.responses
        return [
            {
                "class": name,
                "n": len(rows),
                "pearson": pearson(prediction[rows], self.value[rows]),
                "spearman": spearman(prediction[rows], self.value[rows]),
            }
            for name, rows in responses.groupby("class", sort=False).indices.items()
        ]

    def misses(self, prediction: Vector) -> Vector:
        """From the straight line through predictions and responses, in the responses' units."""
        centred = self.value - self.value.mean()
        if is_constant(prediction):
            return np.asarray(centred)
        x = standardise(prediction)
        return np.asarray(centred - x * np.mean(x * centred))
