"""What the statistics are given: one measure of one set of wugs, and each model's scores."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from wugflow.errors import InputError
from wugflow.evaluation.arrays import Vector, codes, sums


@dataclass(frozen=True)
class Measurement:
    kind: Literal["rating", "choice", "production"]
    scale: tuple[float, float] | None
    """None for unbounded ratings, and for shares."""
    aggregate: Literal["mean", "median"]
    responses: pd.DataFrame
    """By `response_id`: `item`, `lemma`, `prompt`, `class`, `value` and `n` (NaN if unknown).

    A prompt is the rows among which one answer picks.
    """
    trials: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`trial`, `participant`, `response_id` and `response`: a rating, or 1 or 0 for each rival."""
    covariates: list[str] = field(default_factory=list)
    """Their columns are in `trials` or, if that is empty, in `responses`."""
    interactions: list[str] = field(default_factory=list)
    """The covariates that also interact with the prediction."""

    @property
    def has_shares(self) -> bool:
        return self.kind != "rating"

    @property
    def has_participants(self) -> bool:
        return len(self.trials) > 0 and bool(self.trials["participant"].fillna("").ne("").all())

    def informative(self) -> "Measurement":
        """Without the prompts that say nothing of rivals: one form, or no answer among them."""
        if not self.has_shares:
            return self
        by_prompt = self.responses.groupby("prompt")["value"]
        kept = self.responses[(by_prompt.transform("size") > 1) & (by_prompt.transform("sum") > 0)]
        trials = self.trials
        if len(trials):
            trials = trials[trials["response_id"].isin(kept.index)]
        return replace(self, responses=kept, trials=trials)

    def matched(self) -> "Measurement":
        """Without the answers that match no listed form, so that each prompt's shares sum to 1."""
        if not self.has_shares:
            return self
        responses, trials = self.responses, self.trials
        total = responses.groupby("prompt")["value"].transform("sum")
        responses = responses.assign(value=responses["value"] / total, n=responses["n"] * total)
        if len(trials):
            trials = trials[trials.groupby("trial")["response"].transform("sum") > 0]
        return replace(self, responses=responses, trials=trials)


class Scores(NamedTuple):
    table: pd.DataFrame
    """`score`, and perhaps `seed_N` for each network that was averaged.

    It is by item, unless its index is named `response_id`.
    """
    logarithms: bool


def item_scores(measurement: Measurement, model: str, scores: Scores) -> pd.DataFrame:
    """`score` and the seeds' columns, for each row of the responses."""
    if not scores.table.index.is_unique:
        raise InputError(f"{model} has several scores for one wug. Give it one.")
    columns = scores.table.filter(regex=r"^(score|seed_\d+)$")
    responses = measurement.responses
    rows = responses.index if columns.index.name == "response_id" else responses["item"]
    table = columns.reindex(rows).astype(float)
    table = table.loc[:, table.notna().any() | (table.columns == "score")]
    values = table.to_numpy()
    if missing := np.isnan(values).any(axis=1).sum():
        raise InputError(f"{model} has no score for {missing} of the wugs. Score every one.")
    impossible = (values == -np.inf) & measurement.has_shares & scores.logarithms
    if (np.isinf(values) & ~impossible).any():
        raise InputError(f"{model} has infinite scores. Give finite ones.")
    if measurement.has_shares and not scores.logarithms and (values < 0).any():
        raise InputError(
            f"{model} has negative scores, which have no shares. Declare them to be logarithms, "
            "or give probabilities."
        )
    return table.set_axis(responses.index)


def predictions(measurement: Measurement, score: pd.Series, logarithms: bool) -> Vector:
    """For ratings the score. Otherwise its share of the prompt, or a softmax of logarithms."""
    values = score.to_numpy(float)
    if not measurement.has_shares or not len(values):
        return np.asarray(values)
    prompt = codes(measurement.responses["prompt"])
    best = score.groupby(prompt).transform("max").to_numpy()
    with np.errstate(invalid="ignore"):
        weight = np.exp(values - best) if logarithms else values / best
    weight[values == best] = 1  # Also where all are impossible, which gives equal shares.
    # Shares that differ only by rounding must tie in rank, however the scores were scaled.
    digits, exponent = np.frexp(weight / sums(prompt, weight)[prompt])
    return np.asarray(np.ldexp(np.round(digits * 2**40) / 2**40, exponent))
