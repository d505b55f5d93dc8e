"""Simulated experiments whose truth is known, for the tests and the benchmarks of statistics."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from wugflow.evaluation.comparison import Measurement, Scores, compare
from wugflow.settings.base import defaults
from wugflow.settings.evaluation import EvaluationSettings

SETTINGS = EvaluationSettings(**defaults()["evaluation"] | {"resamples": 100})
QUICK = SETTINGS.model_copy(update={"mixed_models": False})


def items(lemmas, forms=2):
    """Each lemma has one form of each class."""
    lemma = np.repeat(np.arange(lemmas), forms)
    return pd.DataFrame(
        {
            "item": np.arange(len(lemma)),
            "lemma": [f"w{n:05}" for n in lemma],
            "prompt": lemma,
            "class": [f"c{n}" for n in range(forms)] * lemmas,
        }
    ).rename_axis("response_id")


def measured(kind, responses, trials, scale=None, aggregate="mean", **options):
    found = trials.groupby("response_id")["response"].agg(value=aggregate, n="size").astype(float)
    responses = responses.join(found, how="inner")
    return Measurement(kind, scale, aggregate, responses, trials, **options)


def summarised(measurement):
    """As a paper would publish it: without the trials."""
    return Measurement(measurement.kind, measurement.scale, "mean", measurement.responses)


def as_scores(logarithms=False, **scores):
    return {
        name: Scores(pd.DataFrame({"score": np.asarray(score, float)}), logarithms)
        for name, score in scores.items()
    }


def run(measurement, settings=SETTINGS, logarithms=False, **scores):
    return compare(measurement, as_scores(logarithms, **scores), settings)


def stacked(**languages):
    """The tables of several comparisons, as the summaries take them."""
    labelled = (
        [table.assign(language=name, dataset="d", measure="m") for table in comparison]
        for name, comparison in languages.items()
    )
    parts = zip(*labelled, strict=True)
    return type(next(iter(languages.values())))(*(pd.concat(p, ignore_index=True) for p in parts))


def ratings(rng, responses, truth, people=20, steps=7, aggregate="mean", pairs=None):
    """People rate around `truth` and a bias of their own. `steps=0` is a slider.

    `pairs` says who rates what. Without it, everyone rates everything.
    """
    person, row = pairs or np.divmod(np.arange(people * len(responses)), len(responses))
    felt = truth[row] + rng.normal(0, 0.6, people)[person] + rng.logistic(0, 1, len(row))
    if steps:
        response = 1.0 + np.digitize(felt, np.linspace(-3, 3, steps + 1)[1:-1])
    else:
        response = 100 * expit(felt / 2)
    trials = pd.DataFrame(
        {
            "trial": np.arange(len(row)),
            "participant": pd.Series(person).astype("str"),
            "response_id": row,
            "response": response,
        }
    )
    return measured("rating", responses, trials, (1, steps) if steps else (0, 100), aggregate)


def answers(rng, responses, truth, people=20, kind="choice"):
    """Everyone picks a form of every prompt, by a softmax of `truth` and a taste for one class."""
    person, row = np.divmod(np.arange(people * len(responses)), len(responses))
    prompt = responses["prompt"].to_numpy()
    taste = rng.normal(0, 0.6, people)[person] * (responses["class"] == "c0").to_numpy()[row]
    trial = person * (prompt.max() + 1) + prompt[row]
    appeal = pd.Series(truth[row] + taste + rng.gumbel(size=len(row)))
    trials = pd.DataFrame(
        {
            "trial": trial,
            "participant": pd.Series(person).astype("str"),
            "response_id": row,
            "response": (appeal == appeal.groupby(trial).transform("max")).astype(float),
        }
    )
    return measured(kind, responses, trials)


DESIGNS = (
    "mean ratings",
    "ratings on 7 steps",
    "slider ratings",
    "choices",
    "counts",
    "productions",
)


def experiment(rng, design, lemmas, people=20):
    """A measurement, and log scores: `a` and `b` are equally good, and `useless` is noise.

    `signal` is all that can be known, so `a` adds nothing to it. The rest of the truth is noise of
    lemmas and of items. Like real scores, those of a lemma's forms have something in common.
    """
    forms = 4 if design == "productions" else 2
    responses = items(lemmas, forms)
    prompt = responses["prompt"].to_numpy()

    def draw(sd):
        return sd * (0.8 * rng.normal(size=len(prompt)) + 0.6 * rng.normal(size=lemmas)[prompt])

    signal = draw(0.8)
    truth = signal + draw(0.5) + np.tile(np.linspace(0.4, -0.4, forms), lemmas)
    if "ratings" in design:
        measurement = ratings(rng, responses, truth, people, 0 if "slider" in design else 7)
    else:
        kind = "production" if design == "productions" else "choice"
        measurement = answers(rng, responses, truth, people, kind)
    if design in ("mean ratings", "counts"):
        measurement = summarised(measurement)
    scores = {"a": signal + draw(0.6), "b": signal + draw(0.6), "useless": draw(1)}
    return measurement, scores | {"signal": signal}


def with_covariates(rng, measurement):
    """`age` belongs to the participant and has gaps; `article` changes from trial to trial."""
    trials = measurement.trials
    person, trial = trials["participant"].astype(int), trials["trial"]
    age = rng.normal(40, 10, person.max() + 1)[person]
    columns = {
        "covariate:age": np.where(person == 0, np.nan, age),
        "covariate:article": rng.choice(["der", "die", "das"], trial.max() + 1)[trial],
    }
    return replace(
        measurement, trials=trials.assign(**columns), covariates=["age"], interactions=["article"]
    )


def awkward(rng):
    """A small, ragged study of any kind, with scores that are often degenerate."""
    kind = str(rng.choice(["rating", "choice", "production"]))
    responses = items(rng.choice([1, 2, 3, 6, 10, 15, 30]), rng.choice([1, 2, 2, 3, 5]))
    if rng.random() < 0.3:
        responses["class"] = rng.choice(list("abcdef")[: rng.integers(1, 7)], len(responses))
    if rng.random() < 0.3:
        responses["lemma"] = [f"w{n // 2}" for n in responses["prompt"]]
    truth = rng.normal(0, rng.choice([0, 0.3, 1, 3, 30]), len(responses))
    people = rng.choice([1, 2, 5, 40])
    if kind == "rating":
        steps, aggregate = rng.choice([0, 2, 5, 7]), str(rng.choice(["mean", "median"]))
        found = ratings(rng, responses, truth, people, steps, aggregate)
    else:
        found = answers(rng, responses, truth, people, kind)
    trials = found.trials
    kept = rng.random(trials["trial"].max() + 1) < rng.choice([0.3, 1])
    kept[0] = True
    trials = trials[kept[trials["trial"]]]
    if kind == "production":  # Some forms are unlisted, so that answers match nothing.
        trials = trials[trials["response_id"] % 7 != 3]
    if rng.random() < 0.2:
        trials = trials.assign(participant="")
    found = measured(kind, responses, trials, found.scale, found.aggregate)
    if (luck := rng.random()) < 0.2:
        found = summarised(found)
        if luck < 0.07:
            found = replace(found, scale=None, responses=found.responses.assign(n=np.nan))
    elif luck < 0.4 and found.has_participants:
        found = with_covariates(rng, found)
    value = found.responses["value"].reindex(responses.index, fill_value=0)
    scores = {
        "good": np.exp(truth / 3 + rng.normal(size=len(truth))),
        "exact": value,
        "blind": pd.factorize(responses["class"])[0],
        "flat": np.zeros(len(truth)),
        "wild": np.exp(rng.normal(0, 20, len(truth))),
        "one": np.arange(len(truth)) == 1,
    }
    return found, scores | {"twin": scores["good"] * 3}


def subsets(rng, lemmas, people, each):
    """Ratings on 7 steps, where each participant rates `each` items, picked at random."""
    responses, truth = items(lemmas), rng.normal(size=2 * lemmas)
    row = np.concatenate([rng.choice(len(truth), each, replace=False) for _ in range(people)])
    return ratings(
        rng, responses, truth, people, pairs=(np.repeat(range(people), each), row)
    ), truth
