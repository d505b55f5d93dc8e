"""What models are compared within: one language's measure, or its total over languages."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wugflow.evaluation.arrays import Matrix, Vector, codes, sums
from wugflow.evaluation.intervals import (
    MIN_LEMMAS,
    Uncertain,
    difference_interval,
    earned_aic,
    interval,
    mean_correlation,
)
from wugflow.evaluation.tables import EARNED, STATISTICS

ALL = "all"
PANEL = ["language", "dataset", "measure", "kind"]
_ROUNDING = {EARNED: 1e-3, "pearson": 1e-7, "r_within": 1e-7}


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


class _Language(NamedTuple):
    rows: dict[str, dict[str, Any]]
    """Each model's row of the models' table."""
    lemmas: list[str]
    deviations: dict[str, Matrix]
    """Each model's, with a row for each of `lemmas` and a column for each of `STATISTICS`."""


class Standing:
    """The models of a panel on one statistic, all over the same languages.

    Over several, AICs are summed and correlations averaged.
    """

    def __init__(self, statistic: str, languages: Mapping[str, _Language]) -> None:
        self.statistic, self.is_total = statistic, len(languages) > 1
        figures = {
            name: {m: row[statistic] for m, row in own.rows.items() if pd.notna(row[statistic])}
            for name, own in languages.items()
        }
        self.lacking = [name for name in languages if not figures[name]]
        """Languages in which no model has the statistic."""
        self.languages = [name for name in languages if figures[name]]
        if self.is_total and len(self.languages) == 1:
            self.languages = []
        self._parts = [languages[name] for name in self.languages]
        self._weight = 1 if statistic == EARNED else 1 / max(len(self.languages), 1)
        self.values: dict[str, float] = {}
        self.absent: dict[str, list[str]] = {}
        """Models that have no figure, with the languages to blame."""
        self.zeroed: dict[str, list[str]] = {}
        """Models whose undefined correlation counts as 0 in these languages."""
        for model in dict.fromkeys(m for own in languages.values() for m in own.rows):
            gaps = [name for name in self.languages if model not in figures[name]]
            unscored = [name for name in gaps if model not in languages[name].rows]
            if gaps and (statistic == EARNED or gaps == self.languages):
                self.absent[model] = gaps
            elif unscored:
                self.absent[model] = unscored
            elif self.languages:
                total = sum(figures[name].get(model, 0) for name in self.languages)
                self.values[model] = total * self._weight
                self.zeroed |= {model: gaps} if gaps else {}
        self.has_intervals = bool(self.values) and all(own.lemmas for own in self._parts)
        if self.has_intervals:
            self._uncertain = {model: self._with_errors(model) for model in self.values}
            self._lemma = codes([lemma for own in self._parts for lemma in own.lemmas])
            self._sizes = np.array([len(own.lemmas) for own in self._parts])

    def _with_errors(self, model: str) -> Uncertain:
        column, rows = STATISTICS.index(self.statistic), [own.rows[model] for own in self._parts]
        parts = [
            np.zeros(len(own.lemmas))
            if name in self.zeroed.get(model, ())
            else own.deviations[model][:, column]
            if model in own.deviations
            else np.full(len(own.lemmas), np.nan)
            for name, own in zip(self.languages, self._parts, strict=True)
        ]
        if self.statistic != EARNED:
            return mean_correlation([np.nan_to_num(row[self.statistic]) for row in rows], parts)
        cost = sum(round(row["delta_aic"] + row["signed_root"] ** 2) for row in rows)
        return earned_aic([row["signed_root"] for row in rows], parts, cost)

    def _by_lemma(self, model: str) -> Uncertain:
        """A lemma that several languages share, as variants of one study do, is one unit."""
        own = self._uncertain[model]
        return own._replace(deviations=sums(self._lemma, own.deviations))

    def _df(self, deviations: Vector) -> float:
        """Welch and Satterthwaite's, for a sum of the languages' variances."""
        variances = sums(np.repeat(np.arange(len(self._sizes)), self._sizes), deviations**2) + 1e-30
        df = variances.sum() ** 2 / np.sum(variances**2 / (self._sizes - 1))
        return float(min(df, self._lemma.max()))

    def of(self, model: str) -> Estimate:
        value = self.values.get(model, np.nan)
        if np.isnan(value) or not self.has_intervals:
            return Estimate(value)
        df = self._df(self._uncertain[model].deviations)
        return Estimate(value, *interval(self._by_lemma(model), df))

    def difference(self, model: str, versus: str) -> Estimate:
        value = self.values.get(model, np.nan) - self.values.get(versus, np.nan)
        if abs(value) < _ROUNDING[self.statistic]:
            value = 0.0
        if np.isnan(value) or not self.has_intervals:
            return Estimate(value)
        df = self._df(self._uncertain[model].deviations - self._uncertain[versus].deviations)
        low, high = difference_interval(self._by_lemma(model), self._by_lemma(versus), df)
        return Estimate(value, min(low, value), max(high, value))

    def merit(self, value: float) -> float:
        """Higher is better, and 0 is no better than no model."""
        return -value if self.statistic == EARNED else value

    def ranking(self) -> list[str]:
        return sorted(self.values, key=lambda name: -self.merit(self.values[name]))


class Panel(NamedTuple):
    key: dict[str, str]
    """Its values of `PANEL`."""
    models: pd.DataFrame
    """Its rows of the models' table: for a total, those of every language in it."""
    standings: dict[str, Standing]
    left_out: dict[str, str]
    """Languages that have the measure but are not in its total, and why."""

    @property
    def is_total(self) -> bool:
        return self.key["language"] == ALL


def panels(models: pd.DataFrame, replicates: pd.DataFrame) -> list[Panel]:
    """Each language's, and then the totals. The tables have `language`, `dataset` and `measure`."""
    languages = _languages(models, replicates)

    def panel(key: tuple[str, ...], own: pd.DataFrame, left_out: dict[str, str]) -> Panel:
        parts = {name: languages[name, key[1], key[2]] for name in own["language"].unique()}
        standings = {statistic: Standing(statistic, parts) for statistic in STATISTICS}
        return Panel(dict(zip(PANEL, key, strict=True)), own, standings, left_out)

    found = [panel(key, own, {}) for key, own in models.groupby(PANEL, sort=False)]
    return found + [panel(*total) for total in _totals(models)]


def total_panels(models: pd.DataFrame, replicates: pd.DataFrame) -> list[Panel]:
    return [panel for panel in panels(models, replicates) if panel.is_total]


def _totals(models: pd.DataFrame) -> Iterator[tuple[tuple[str, ...], pd.DataFrame, dict[str, str]]]:
    """For each total: its key, its rows, and the languages that it leaves out."""
    for (dataset, measure), named in models.groupby(["dataset", "measure"], sort=False):
        for kind, own in named.groupby("kind", sort=False):
            others = named.loc[named["kind"] != kind, "language"]
            left_out = dict.fromkeys(others, "another kind of response")
            small = own["lemmas"] < MIN_LEMMAS
            if own.loc[~small, "language"].nunique() > 1:
                reason = f"fewer than {MIN_LEMMAS} lemmas"
                left_out |= dict.fromkeys(own.loc[small, "language"], reason)
                own = own[~small]
            if own["language"].nunique() > 1:
                yield (ALL, dataset, measure, kind), own, left_out


def _languages(models: pd.DataFrame, replicates: pd.DataFrame) -> dict[tuple[str, ...], _Language]:
    found: dict[tuple[str, ...], _Language] = {}
    for row in models.to_dict("records"):
        key = tuple(row[column] for column in PANEL[:-1])
        found.setdefault(key, _Language({}, [], {})).rows[row["model"]] = row
    ordered = replicates.sort_values("lemma", kind="stable")
    lemmas, values = ordered["lemma"].to_numpy(), ordered[list(STATISTICS)].to_numpy(float)
    for (*place, model), rows in ordered.groupby([*PANEL[:-1], "model"]).indices.items():
        if own := found.get(tuple(place)):
            own.lemmas[:], own.deviations[model] = lemmas[rows], values[rows]
    return found
