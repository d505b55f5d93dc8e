"""The tables of times in docs/statistics.md: fits beside R's, and growth to 250,000 trials.

Run it as `OMP_NUM_THREADS=1 python benchmarks/statistics_speed.py FOLDER`, where FOLDER has the
tables of the tests' oracles in `aic/` and `trials/`. Times are processor time within the process.
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from wugflow.evaluation.designs import mixed_design, task_design
from wugflow.evaluation.measurement import Measurement
from wugflow.evaluation.regression import Regression

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from in_r import in_r
from published import oracle, rated
from simulated_studies import answers, items, run, subsets

FITS = ["choice_rus", "choice_eng", "choice_hun", "counts_tur", "production_deu"]
FITS += ["slider_deu", "likert_deu"]


def seconds(work: Callable[[], object], repeats: int) -> float:
    found = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        found.append(time.process_time() - start)
    return float(np.median(found))


def beside_r(name: str, measurement: Measurement, score: pd.Series, beta: bool = False) -> None:
    """Our side has to build the design and fit it without the prediction first."""
    design = task_design if beta else mixed_design
    ours = seconds(lambda: Regression(design(measurement)).fit(score.to_numpy()), 5)
    regression = Regression(design(measurement))
    further = seconds(lambda: regression.fit(score.to_numpy()), 5)
    found = run(measurement, a=score)
    row = found.regressions.query("model == 'a'").iloc[[-1 if beta else 0]]
    family = row["family"].iloc[0]
    with tempfile.TemporaryDirectory() as folder:
        rows = pd.concat([row] * (1 if family == "ordinal" else 5))
        theirs = in_r(Path(folder), [(measurement, found, rows)])[1]["seconds"].median()
    times = " | ".join(f"{1000 * t:,.1f}" for t in (ours, further, theirs))
    ratios = f"{theirs / ours:.0f}×; {theirs / further:.0f}×"
    print(f"| {name} | {family} | {row['n'].iloc[0]:,} | {times} | {ratios} |", flush=True)


def growth() -> None:
    rng = np.random.default_rng(0)

    def chosen(lemmas: int, forms: int) -> tuple[Measurement, np.ndarray]:
        truth = rng.normal(size=lemmas * forms)
        return answers(rng, items(lemmas, forms), truth, 25), truth

    rate = partial(subsets, rng)
    for name, make, sizes in (
        ("Ratings: more participants", rate, [(80, 156, 160), (80, 1560, 160)]),
        ("Ratings: more items", rate, [(500, 25, 1000), (5000, 25, 10_000)]),
        ("Choices: more lemmas", chosen, [(1000, 2), (10_000, 2)]),
        ("Choices among five: more lemmas", chosen, [(1000, 5), (10_000, 5)]),
        ("Ratings of random subsets: more participants", rate, [(500, 200, 125), (500, 2000, 125)]),
    ):
        costs = []
        for size in sizes:
            measurement, truth = make(*size)
            scores = {name: truth + rng.normal(size=len(truth)) for name in "ab"}
            work = partial(run, measurement, logarithms=True, **scores)
            spent = seconds(work, 1)
            tracemalloc.start()
            work()
            costs.append((spent, tracemalloc.get_traced_memory()[1] / 1e6))
            tracemalloc.stop()
        cells = " | ".join(f"{spent:.2f} s, {megabytes:.0f} MB" for spent, megabytes in costs)
        ratios = ", ".join(f"{large / small:.0f}×" for small, large in zip(*costs, strict=True))
        print(f"| {name} | {cells} | {ratios} |", flush=True)


def main(folder: Path) -> None:
    data = pd.read_table(folder / "aic" / "deu.tsv")
    beside_r("deu", rated(data["lemma"], data["rating"], (0, 7)), data["mingen"], beta=True)
    for name in FITS:
        measurement, scores = oracle(folder / "trials" / f"{name}.tsv")
        beside_r(name, measurement, scores["a"])
    print()
    growth()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
