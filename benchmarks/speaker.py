"""The tables of docs/speaker.md and docs/maxent.md: `python benchmarks/speaker.py DATA`.

DATA has the folders collection/raw, albright_hayes2003 and mccurdy2020. The constants are chosen
with each language left out in turn, and with all eight, which gives the defaults. It takes about
twenty minutes.
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from wugflow.data.language import read_language
from wugflow.data.preparation import prepared
from wugflow.data.responses.measures import Measured
from wugflow.evaluation.agreement import Agreement
from wugflow.evaluation.beta import fit_beta
from wugflow.evaluation.measurement import predictions
from wugflow.learning.lexicon import entries_of, handed
from wugflow.learning.model import Lexicon, Model
from wugflow.learning.store import new_model
from wugflow.models.speaker import PARTS
from wugflow.patterns.classes import change_classes, frequency_classes
from wugflow.patterns.table import pattern_table
from wugflow.settings.base import WORKFLOW, defaults
from wugflow.settings.inputs import DEV, Inputs
from wugflow.settings.models import ModelSpec, View
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.study import load_study
from wugflow.stages.comparing import measurement

CHOICES = {
    "variance": [0.1, 0.2, 0.4],
    "power": [0.3, 0.5, 1],
    "sensitivity": [0.4, 0.6, 0.9],
    "shape_sensitivity": [0.2, 0.3, 0.45],
    "vowels": [0, 1],
    "rarity": [0, 0.3],
}
WEIGHTS = np.array([w for w in product(range(11), repeat=len(PARTS)) if sum(w) == 10]) / 10
ABLATIONS = {
    "one vote for a family": {"family_bases": None},
    "less attention to the far edge": {"far_edge": 1},
    "the distance between vowels": {"vowels": 0},
    "extra weight for small classes": {"rarity": 0},
    "segment similarity by neighbours": {"sharpness": 1e4},
    "pooling of cells": {"syncretism": None},
}
Figures = dict[str, float]


def fitted(kind: str, lexicon: Lexicon, **settings: object) -> Model:
    model = new_model(ModelSpec(kind=kind, settings=defaults()[kind] | settings, seed=0))
    model.fit(lexicon, 0)
    return model


class Experiment:
    def __init__(self, name: str, inputs: Inputs) -> None:
        self.name, self.language = name, name.partition("_")[0]
        read = read_language(prepared(inputs))
        table = pattern_table(read.rows, PatternSettings(**defaults()["patterns"]))[0]
        entries = entries_of(table, View(properties=inputs.properties))
        self.features = read.conventions.transcription.features
        self.lexicon = handed(entries, self.features, ("train", "features"))
        self.items = table[table["dataset"] == DEV].set_index("id")
        by_frequency = inputs.default_classes == "frequency"
        classes = (
            frequency_classes(self.items, entries.train)
            if by_frequency
            else change_classes(self.items)
        )
        self.measures = {}
        for facts in (facts for facts in read.measures if facts["dataset"] == DEV):
            tables = (
                t[(t["dataset"] == DEV) & (t["measure"] == facts["measure"])]
                for t in (read.responses, read.trials)
            )
            whole = measurement(Measured(facts, *tables), classes, ())
            self.measures[facts["measure"]] = Agreement(whole.informative())
        self.first = next(iter(self.measures.values()))
        self._explained = cache(self._explain)

    def _explain(self, **constants: object) -> pd.DataFrame:
        return fitted("speaker", self.lexicon, **constants).explain(self.items)

    def parts(self, constants: dict) -> np.ndarray:
        """By item and part. Each part is computed once for the constants that bear on it."""
        if set(constants) != set(CHOICES):
            return self._explained(**constants).to_numpy()
        grammar = self._explained(variance=constants["variance"], power=constants["power"])
        shared = {name: constants[name] for name in ("power", "vowels", "rarity")} | {"rivals": 1}
        both = [CHOICES["sensitivity"], CHOICES["shape_sensitivity"]]
        found = {}
        for part, name in (("analogy", "sensitivity"), ("shape", "shape_sensitivity")):
            wide, near = (values[CHOICES[name].index(constants[name])] for values in both)
            found[part] = self._explained(**shared, sensitivity=wide, shape_sensitivity=near)[part]
        return grammar.assign(**found).to_numpy()

    def of_responses(self, agreement: Agreement, score: np.ndarray) -> np.ndarray:
        return score[self.items.index.get_indexer(agreement.measurement.responses["item"])]

    def prediction(self, agreement: Agreement, score: np.ndarray) -> np.ndarray:
        own = pd.Series(self.of_responses(agreement, score))
        return predictions(agreement.measurement, own, logarithms=False)

    def r_within(self, score: np.ndarray, measure: str = "") -> float:
        agreement = self.measures.get(measure, self.first)
        return agreement.of(self.prediction(agreement, score))[0]["r_within"]

    def r_by_weights(self, constants: dict) -> np.ndarray:
        """`r_within` for all `WEIGHTS` at once. Each choice here is between two classes."""
        agreement = self.first
        x = pd.DataFrame(self.of_responses(agreement, self.parts(constants)) @ WEIGHTS.T) + 1e-300
        if agreement.prompts is not None:
            x /= x.groupby(agreement.prompts).transform("sum")
        x = (x - x.groupby(agreement.classes).transform("mean")).to_numpy()
        y = agreement.within.values
        return y @ x / (np.linalg.norm(y) * np.linalg.norm(x, axis=0) + 1e-12)

    def aic(self, score: np.ndarray) -> float:
        responses = self.first.measurement.responses
        own = self.of_responses(self.first, score)
        return fit_beta(responses["value"] / 7, responses["lemma"], own).aic

    def table3(self, score: np.ndarray) -> Figures:
        return {
            f"Table 3, {name}, {row['class']}": row["pearson"]
            for name, agreement in self.measures.items()
            for row in agreement.by_class(self.prediction(agreement, score))
        }


def read(study: str, data: Path) -> Iterator[Experiment]:
    for name, inputs in load_study(WORKFLOW / "studies" / f"{study}.yaml", data).inputs.items():
        yield Experiment(name, inputs)


def figures(scores: dict[Experiment, np.ndarray]) -> Figures:
    """The last experiment is that of Table 3."""
    *collection, last = scores
    found = {e.name: e.r_within(scores[e]) for e in collection}
    found["mean"] = np.mean(list(found.values()))
    found["summed AIC"] = sum(e.aic(scores[e]) for e in collection if e.name.endswith("_task"))
    return found | last.table3(scores[last])


def held_out_suffixes(hungarian: Experiment, kind: str) -> float:
    """How often a real stem's commoner suffix outscores the other, in five folds of the stems."""
    train = hungarian.lexicon.train
    folds = pd.factorize(train["tap1"])[0] % 5
    swapped = {"n ɒ k": "n ɛ k", "n ɛ k": "n ɒ k"}
    right = []
    for fold in range(5):
        model = fitted(kind, Lexicon(train[folds != fold], features=hungarian.features))
        real = train[folds == fold]
        real = real[real["weight"] > real.groupby("tap1")["weight"].transform("sum") / 2]
        other = real.assign(tap2=real["tap2"].str[:-5] + real["tap2"].str[-5:].map(swapped))
        right += list(model.score(real) > model.score(other))
    return float(np.mean(right))


def show(title: str, columns: dict[str, Figures]) -> None:
    print(title, pd.DataFrame(columns).to_csv(sep="\t", float_format="%.3f"), sep="\n", flush=True)


def main(data: Path) -> None:
    collection = list(read("collection", data / "collection" / "raw"))
    everything = [*collection, *read("albright_hayes2003", data / "albright_hayes2003")]
    grid = [dict(zip(CHOICES, values, strict=True)) for values in product(*CHOICES.values())]
    fits = {e: np.array([e.r_by_weights(constants) for constants in grid]) for e in collection}

    left_out = {}
    for language in [*dict.fromkeys(e.language for e in collection), "none"]:
        total = sum(fit for e, fit in fits.items() if e.language != language)
        point, weights = np.unravel_index(np.argmax(total), total.shape)
        print("Left out:", language, grid[point], WEIGHTS[weights])
        own = (e for e in everything if e.language == language)
        left_out |= {e: e.parts(grid[point]) @ WEIGHTS[weights] for e in own}

    models = ["mgl", "gcm", "maxent", "speaker"]
    scores = {m: {e: fitted(m, e.lexicon).score(e.items) for e in everything} for m in models}
    scores["speaker, left out"] = {e: left_out[e] for e in everything}
    for changed in ({"power": 0.5}, {"family_bases": None}):
        scores[f"maxent, {changed}"] = {
            e: fitted("maxent", e.lexicon, **changed).score(e.items) for e in everything
        }
    show("Fit to people", {name: figures(own) for name, own in scores.items()})

    def reweighted(changed: dict, allowed: np.ndarray) -> Figures:
        total = sum(e.r_by_weights(changed) for e in collection)
        weights = WEIGHTS[np.argmax(np.where(allowed, total, -np.inf))]
        return figures({e: e.parts(changed) @ weights for e in everything})

    ablated = {part: reweighted({}, WEIGHTS[:, n] == 0) for n, part in enumerate(PARTS)}
    ablated |= {name: reweighted(changed, np.array(True)) for name, changed in ABLATIONS.items()}
    show("Without", ablated)

    [gender] = read("mccurdy2020_gender", data / "mccurdy2020")
    [hungarian] = (e for e in collection if e.language == "hun")
    checks = {}
    for kind in models:
        score = fitted(kind, gender.lexicon).score(gender.items)
        checks[kind] = {f"study 2, {m}": gender.r_within(score, m) for m in gender.measures}
        checks[kind]["Hungarian stems"] = held_out_suffixes(hungarian, kind)
    show("Checks that chose nothing", checks)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
