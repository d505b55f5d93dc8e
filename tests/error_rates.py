"""How often intervals cover and tests reject, and how true ceilings are, by simulation."""

import zlib

import numpy as np
import pandas as pd
from simulated_studies import (
    answers,
    experiment,
    items,
    measured,
    ratings,
    run,
    stacked,
    summarised,
)

from wugflow.evaluation.agreement import Agreement
from wugflow.evaluation.summary import differences

STATISTICS = ("aic", "pearson", "r_within")
CEILINGS = [
    ("means", 5),
    ("means of two lists", 10),
    ("medians", 5),
    ("medians", 6),
    ("medians", 40),
    ("choices", 5),
    ("counts", 5),
]


def covers(row, name, truth=0):
    """In percent. A missing interval covers nothing."""
    return 100.0 * (row[f"{name}_low"] <= truth <= row[f"{name}_high"])


def outcomes(rng, design, lemmas, people):
    measurement, scores = experiment(rng, design, lemmas, people)
    found = stacked(x=run(measurement, logarithms=True, **scores))
    pair = differences(found.models[:2], found.replicates).iloc[0]
    useless = found.models.set_index("model").loc["useless"]
    slope = found.regressions.query("model == 'useless'")["p"].iloc[0]
    # If the useless model leads, its test is that against the best one.
    tests = found.additions.query("model == 'useless'")
    return {f"equal {name}": covers(pair, name) for name in STATISTICS} | {
        # With no gain, the AIC rises by the 2 that the slope costs.
        "useless aic": covers(useless, "delta_aic", 2),
        "useless pearson": covers(useless, "pearson"),
        "useless r_within": covers(useless, "r_within"),
        "test slope": 100.0 * (slope < 0.05),
        "test addition": 100.0 * (tests["p"].iloc[-1] < 0.05),
    }


def total_outcomes(rng, design, lemmas, people, languages=3):
    found = {}
    for language in range(languages):
        measurement, scores = experiment(rng, design, lemmas, people)
        measurement.responses["lemma"] += str(language)
        found[f"l{language}"] = run(measurement, logarithms=True, a=scores["a"], b=scores["b"])
    tables = stacked(**found)
    pair = differences(tables.models, tables.replicates).iloc[-1]
    return {f"equal {name}": covers(pair, name) for name in STATISTICS}


def rates(design, lemmas, studies, people=20, outcomes=outcomes):
    rng = np.random.default_rng(zlib.crc32(f"{design} {lemmas} {people}".encode()))
    return pd.DataFrame(outcomes(rng, design, lemmas, people) for _ in range(studies)).mean()


def ceilings(design, people, repeats):
    """The true ceiling and the mean of its estimates: overall, and then within classes.

    The true one is the root of the correlation between repeats of the experiment.
    """
    rng, responses = np.random.default_rng(9), items(250)
    truth = rng.normal(0, 0.8, 500) + np.tile([0.5, -0.5], 250)

    def again():
        if design in ("choices", "counts"):
            found = answers(rng, responses, truth, people)
            return found if design == "choices" else summarised(found)
        found = ratings(rng, responses, truth, people, 7, design.split()[0].removesuffix("s"))
        own = found.trials["participant"].astype(int) % 2 == found.trials["response_id"] // 250
        return measured("rating", responses, found.trials[own]) if "lists" in design else found

    studies = [Agreement(again()) for _ in range(repeats)]
    estimates, found = pd.DataFrame(own.ceilings(20) for own in studies), []
    for column, name in (("ceiling", "overall"), ("ceiling_within", "within")):
        between = np.corrcoef([getattr(own, name).values for own in studies])
        found += [np.sqrt(between[np.triu_indices(repeats, 1)].mean()), estimates[column].mean()]
    return found
