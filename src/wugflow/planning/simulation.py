"""Simulated experiments, each with new lemmas and new participants."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.random import Generator

from wugflow.evaluation.arrays import Codes, Vector, codes, means, sums
from wugflow.evaluation.measurement import Measurement, Scores
from wugflow.planning.truth import PREDICTIONS, Truth
from wugflow.stimuli.lists import latin_square


@dataclass(frozen=True)
class Experiment:
    truth: Truth
    items: pd.DataFrame
    """`lemma`, `prompt`, `class` and the `PREDICTIONS`."""
    appeal: Vector
    designed: bool
    """Whether these very items will be used, and not just others like them."""
    per_list: int | None
    all_forms: bool

    @cached_property
    def _of_lemma(self) -> list[Codes]:
        """Each lemma's rows, with those of a prompt together and their classes in one order."""
        order = np.lexsort(self._codes[::-1])
        return [order[rows] for rows in self.items.iloc[order].groupby("lemma").indices.values()]

    @cached_property
    def _codes(self) -> tuple[Codes, Codes]:
        return codes(self.items["prompt"]), codes(self.items["class"])

    def simulate(
        self, lemmas: int, participants: int, random: Generator
    ) -> tuple[Measurement, dict[str, Scores]]:
        truth, pool = self.truth, len(self._of_lemma)
        if self.designed:
            drawn = np.resize(random.permutation(pool), lemmas)
        else:
            drawn = random.integers(pool, size=lemmas)
        parts = [self._of_lemma[number] for number in drawn]
        rows, lemma = np.concatenate(parts), np.repeat(np.arange(lemmas), list(map(len, parts)))
        prompt, classes = (own[rows] for own in self._codes)
        prompt = np.append(0, (np.diff(prompt) != 0) | (np.diff(lemma) != 0)).cumsum()

        appeal = self.appeal[rows] + self._noise("lemma", lemma, classes, random)
        appeal += self._noise("prompt", prompt, classes, random)
        appeal += random.normal(0, np.sqrt(truth.variances.get("item", 0)), len(rows))
        if truth.by_participant:
            person, row = self._trials(prompt, participants)
            felt = appeal[row] + self._noise("participant", person, classes[row], random)
            if truth.kind == "rating":
                value, n = self._ratings(felt, row, len(rows), random)
            else:
                value, n = self._shares(felt, row, person, prompt, random)
        else:
            value, n = self._means(appeal, prompt, classes, random), np.full(len(rows), np.nan)

        columns = {"lemma": lemma, "prompt": prompt, "class": classes, "value": value, "n": n}
        responses = pd.DataFrame({"item": np.arange(len(rows))} | columns)[~np.isnan(value)]
        scores = {
            column: Scores(pd.DataFrame({"score": self.items[column].to_numpy()[rows]}), False)
            for column in PREDICTIONS
        }
        return Measurement(truth.kind, truth.scale, truth.aggregate, responses), scores

    def _noise(self, name: str, group: Codes, classes: Codes, random: Generator) -> Vector:
        """A random intercept. In a choice it is a taste for one class against another, so each
        class gets its own, with half the variance."""
        variance = self.truth.variances.get(name, 0)
        if self.truth.kind != "rating":
            variance, group = variance / 2, group * (classes.max() + 1) + classes
        return np.asarray(random.normal(0, np.sqrt(variance), group.max() + 1)[group])

    def _trials(self, prompt: Codes, participants: int) -> tuple[Codes, Codes]:
        """Who sees which row. Participants take the lists in turn."""
        one_form = self.truth.kind == "rating" and not self.all_forms
        square = latin_square(prompt, self.per_list, rotate=one_form)
        lists = [rows[place == 0] if one_form else rows for rows, place in square]
        seen = [lists[person % len(lists)] for person in range(participants)]
        return np.repeat(np.arange(participants), list(map(len, seen))), np.concatenate(seen)

    def _ratings(
        self, felt: Vector, row: Codes, size: int, random: Generator
    ) -> tuple[Vector, Vector]:
        truth = self.truth
        if truth.steps is not None and truth.thresholds is not None:
            step = np.digitize(felt + random.logistic(size=len(felt)), truth.thresholds)
            rating = truth.steps[step]
        else:
            rating = self._on_scale(random.normal(felt, np.sqrt(truth.variances["residual"])))
        value = pd.Series(rating).groupby(row).agg(truth.aggregate).reindex(range(size))
        return value.to_numpy(), sums(row, np.ones(len(row)), size)

    def _shares(
        self, felt: Vector, row: Codes, person: Codes, prompt: Codes, random: Generator
    ) -> tuple[Vector, Vector]:
        # Picking the largest after adding Gumbel noise is picking by the softmax.
        felt = felt + random.gumbel(size=len(felt))
        starts = np.append(True, (np.diff(prompt[row]) != 0) | (np.diff(person) != 0))
        trial = starts.cumsum() - 1
        chosen = felt == np.maximum.reduceat(felt, np.flatnonzero(starts))[trial]
        chosen &= (random.random(trial[-1] + 1) >= self.truth.unlisted)[trial]
        n = sums(row, np.ones(len(row)), len(prompt))
        return sums(row, chosen, len(prompt)) / np.where(n > 0, n, np.nan), n

    def _means(self, appeal: Vector, prompt: Codes, classes: Codes, random: Generator) -> Vector:
        felt = appeal + self._noise("residual", np.arange(len(appeal)), classes, random)
        if self.truth.kind == "rating":
            return self._on_scale(felt)
        share = (1 / np.bincount(prompt)[prompt] + 2 * (felt - means(prompt, felt))).clip(0)
        return np.asarray(share / sums(prompt, share)[prompt])

    def _on_scale(self, ratings: Vector) -> Vector:
        return ratings.clip(*self.truth.scale) if self.truth.scale else ratings
