"""The tables of docs/speaker.md: `python benchmarks/speaker.py DATA`, in about five minutes.

DATA has the folders sigmorphon2021, albright_hayes2003, mccurdy2020 and published_scores (the
task winner's `LANGUAGE.mingen.dev.tsv`). The constants are chosen with each experiment left out in
turn, and with all five, which gives the defaults.
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from wugflow.data.language import read_language
from wugflow.evaluation.comparison import compare, interval
from wugflow.learning.model import Lexicon
from wugflow.models.speaker import PARTS, Speaker
from wugflow.settings.analogical import SpeakerSettings
from wugflow.settings.base import WORKFLOW, defaults
from wugflow.settings.inputs import DEV, TRAIN, Inputs
from wugflow.settings.study import load_study

STUDIES = WORKFLOW / "studies"
TASK = "sigmorphon2021"
# Each search starts from the first values: a published model's, or the one that does nothing.
CHOICES = {
    "rarity": [0, 0.15, 0.3, 0.45],
    "tolerance": [0.5, 1, 2],
    "smoothing": [10, 5, 2],
    "competition": [0, 0.3, 0.6],
    "indel": [0.6, 0.8],
    "sharpness": [16, 8, 4, 2],
    "sensitivity": [0.4, 0.5],
}
ABLATIONS = {
    "changes alike only if identical": {"tolerance": 0.01},
    "all words weigh the same": {"rarity": 0},
    "no competition": {"competition": 0},
    "segments not alike by their neighbours": {"sharpness": 1e4},
    "syncretic cells not pooled": {"syncretism": None},
}
WEIGHTS = (
    np.array([(a, b, 20 - a - b) for a, b in product(range(21), repeat=2) if a + b <= 20]) / 20
)


class Experiment:
    def __init__(self, study: str, language: str, inputs: Inputs) -> None:
        self.name = language if study == TASK else study
        self.in_task = study == TASK
        read = read_language(inputs)
        train = read.rows[read.rows["dataset"] == TRAIN]
        self.lexicon = Lexicon(train, train[:0], (), read.conventions.transcription.features)
        self.items = read.rows[read.rows["dataset"] == DEV]
        self.nobody = read.individual[:0]
        responses = read.responses[read.responses["dataset"] == DEV]
        self.measures = dict(iter(responses.groupby(["measure", "class"], sort=False)))
        self._parts = cache(self._explain)

    def parts(self, constants: dict) -> np.ndarray:
        return self._parts(SpeakerSettings(**defaults()["speaker"] | constants))

    def _explain(self, settings: SpeakerSettings) -> np.ndarray:
        model = Speaker(settings)
        model.fit(self.lexicon, seed=0)
        return model.explain(self.items).to_numpy()

    def loss(self, constants: dict) -> np.ndarray:
        """For each row of `WEIGHTS`: lemmas × log(1 − r²), averaged over the measures."""
        scores = WEIGHTS @ self.parts(constants).T
        r = [np.corrcoef(m["value"], scores[:, m["row"]])[0, 1:] for m in self.measures.values()]
        return self.items["tap1"].nunique() * np.log(1 - np.square(r)).mean(axis=0)

    def figures(self, score: np.ndarray) -> Iterator[tuple[str, float, np.ndarray]]:
        """Each figure's name, its value, and its value in each resample of the lemmas."""
        for labels, responses in self.measures.items():
            found = compare(responses, self.nobody, {"": pd.DataFrame({"score": score})}, 2000)
            summary, resamples = found.models.iloc[0], found.resamples
            if self.in_task:
                yield self.name, summary["aic"], resamples["delta_aic"] + summary["aic_intercept"]
            else:
                yield " ".join([self.name, *labels]), summary["pearson"], resamples["pearson"]


def weigh(experiments: list[Experiment], constants: dict, without: str = "") -> tuple:
    """The lowest loss, and the weights that give it."""
    loss = sum(experiment.loss(constants) for experiment in experiments)
    if without:
        loss[WEIGHTS[:, PARTS.index(without)] > 0] = np.inf
    return loss.min(), WEIGHTS[loss.argmin()]


def search(experiments: list[Experiment]) -> dict:
    """Change one constant at a time until no change helps."""
    constants, before = {name: values[0] for name, values in CHOICES.items()}, None
    while constants != before:
        before = constants
        for name, values in CHOICES.items():
            trials = [constants | {name: value} for value in values]
            constants = min(trials, key=lambda trial: weigh(experiments, trial)[0])
    return constants


def column(scores: dict[Experiment, np.ndarray], intervals: bool = False) -> dict[str, str]:
    figures = [
        figure for experiment, score in scores.items() for figure in experiment.figures(score)
    ]
    task = figures[: sum(experiment.in_task for experiment in scores)]
    figures.insert(len(task), ("summed AIC", sum(f[1] for f in task), sum(f[2] for f in task)))
    texts = {}
    for name, value, resampled in figures:
        digits = 3 if abs(value) <= 1 else 1
        low, high = (f"{end:.{digits - 1}f}" for end in interval(resampled))
        texts[name] = f"{value:.{digits}f}" + (f" ({low}, {high})" if intervals else "")
    return texts


def lead(scores: dict[Experiment, np.ndarray], folder: Path) -> str:
    """Summed AIC less the task winner's, with both resampled together."""
    total = np.zeros(1)
    for experiment in (experiment for experiment in scores if experiment.in_task):
        winner = pd.read_csv(folder / f"{experiment.name}.mingen.dev.tsv", sep="\t", header=None)
        for sign, score in ((1, scores[experiment]), (-1, winner.iloc[:, -1].to_numpy())):
            [(_, aic, resampled)] = experiment.figures(score)
            total = total + sign * np.r_[aic, resampled]
    return "{:.1f} ({:.0f}, {:.0f})".format(total[0], *interval(total[1:]))


def scored(
    tested: list[Experiment], fitted: list[Experiment], constants: dict, without: str = ""
) -> dict[Experiment, np.ndarray]:
    weights = weigh(fitted, constants, without)[1]
    return {experiment: experiment.parts(constants) @ weights for experiment in tested}


def read_experiments(data: Path) -> list[Experiment]:
    return [
        Experiment(study, language, inputs)
        for study in (TASK, "albright_hayes2003", "mccurdy2020")
        for language, inputs in load_study(STUDIES / f"{study}.yaml", data / study).inputs.items()
    ]


def main(data: Path) -> None:
    experiments = read_experiments(data)
    left_out = {}
    for tested in [*([experiment] for experiment in experiments), []]:
        others = [experiment for experiment in experiments if experiment not in tested]
        constants = search(others)
        print(
            "Without", [e.name for e in tested], constants, weigh(others, constants)[1], flush=True
        )
        left_out |= scored(tested, others, constants)
    final = scored(experiments, experiments, constants)
    table = {
        name: column(scores, intervals=True) | {"lead": lead(scores, data / "published_scores")}
        for name, scores in (("left out", left_out), ("final", final))
    }
    print(pd.DataFrame(table).to_csv(sep="\t"))

    ablated = {f"no {part}": scored(experiments, experiments, constants, part) for part in PARTS}
    for name, changed in ABLATIONS.items():
        ablated[name] = scored(experiments, experiments, constants | changed)
    print(pd.DataFrame({name: column(s) for name, s in ablated.items()}).T.to_csv(sep="\t"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
