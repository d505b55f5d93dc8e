import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from support import SHARED, needs_shared, read_tsv

import wugflow
from wugflow.errors import InputError
from wugflow.evaluation.beta import fit_beta
from wugflow.evaluation.correlations import lemma_spearman, noise_ceiling
from wugflow.evaluation.summary import aic_tables, differences, is_reversed, totals


def simulated(seed, lemmas=40, forms=3, lemma_sd=0.5):
    rng = np.random.default_rng(seed)
    lemma = np.repeat(range(lemmas), forms)
    score = rng.normal(size=len(lemma))
    mean = special.expit(0.3 + 0.8 * score + rng.normal(0, lemma_sd, lemmas)[lemma])
    rating = rng.beta(12 * mean, 12 * (1 - mean))
    names = {"lemma": [f"w{n:03}" for n in lemma], "form": [f"f{n}" for n in range(len(lemma))]}
    return pd.DataFrame(names | {"rating": rating, "score": score})


def evaluate(data, **scores):
    tables = {name: data[["lemma", "form"]].assign(score=score) for name, score in scores.items()}
    return wugflow.evaluate(data, tables, scale=(0, 1)).set_index("model")


@needs_shared
def test_aic_is_glmmtmbs():
    expected = read_tsv(SHARED / "oracles" / "aic" / "expected.tsv")
    assert len(expected) == 18
    for language, score, aic, _, _, lemma_sd in expected.itertuples(index=False):
        data = read_tsv(SHARED / "oracles" / "aic" / f"{language}.tsv")
        fit = fit_beta(data["rating"] / 7, data["lemma"], data.get(score))
        assert (fit.aic, fit.lemma_sd) == pytest.approx((aic, lemma_sd), abs=1e-3)


def test_aic_is_that_of_a_numerical_laplace_approximation():
    data = simulated(1)
    y, x = (data[column].to_numpy().reshape(-1, 3) for column in ("rating", "score"))

    def deviance(p):
        def joint(u):
            mean, phi = special.expit(p[0] + p[1] * x + p[2] * u[:, None]), np.exp(p[3])
            return stats.beta.logpdf(y, mean * phi, (1 - mean) * phi).sum(axis=1) - u**2 / 2

        mode, h = np.zeros(len(y)), 1e-3
        for _ in range(8):
            below, at, above = joint(mode - h), joint(mode), joint(mode + h)
            curvature = (2 * at - below - above) / h**2
            mode += np.clip((above - below) / (2 * h) / curvature, -1, 1)
        return (np.log(curvature) - 2 * at).sum()

    expected = optimize.minimize(deviance, [0.3, 0.8, 0.5, 2.5], method="Nelder-Mead")
    fit = fit_beta(data["rating"], data["lemma"], data["score"])
    assert (fit.aic, fit.lemma_sd) == pytest.approx((expected.fun + 8, expected.x[2]), abs=1e-3)


def test_the_scale_of_scores_does_not_matter():
    data = simulated(2)
    found = evaluate(
        data, a=data["score"], tiny=data["score"] * 1e-200, big=data["score"] * 1e9 + 5
    )
    assert np.ptp(found["aic"]) < 1e-4
    assert found["pearson"].to_numpy() == pytest.approx(
        stats.pearsonr(data["score"], data["rating"])[0]
    )
    assert found.at["a", "spearman"] == pytest.approx(
        stats.spearmanr(data["score"], data["rating"])[0]
    )


def test_constant_and_reversed_scores_are_marked():
    data = simulated(3)
    found = evaluate(data, flat=4.0, reversed=-data["score"])
    assert found.at["flat", "aic"] == found.at["flat", "aic_intercept"]
    assert "intercept only" in found.at["flat", "note"] and np.isnan(found.at["flat", "pearson"])
    assert "lower responses" in found.at["reversed", "note"]


def test_a_reversed_model_stays_marked_in_every_summary():
    data = simulated(3)
    found = evaluate(data, good=data["score"], bad=-data["rating"]).reset_index()
    labels = pd.DataFrame({"language": ["x", "y"], "dataset": "d", "measure": "m"})
    models = labels.merge(found, how="cross")
    resamples = models.drop(columns="note").assign(resample=0)
    summed, _ = totals(models, resamples)
    assert is_reversed(summed).tolist() == [False, True]
    assert differences(models, resamples)["note"].str.startswith("bad: higher").all()
    assert "bad (reversed)" in aic_tables(models)


def test_intervals_match_refitting_on_resampled_lemmas():
    data = simulated(4, lemmas=80)
    found = evaluate(data, a=data["score"]).loc["a"]
    rng = np.random.default_rng(0)
    deltas, correlations = [], []
    for _ in range(250):
        again = data.iloc[(3 * rng.integers(80, size=(80, 1)) + np.arange(3)).ravel()]
        lemma = np.repeat(range(80), 3)
        deltas.append(
            fit_beta(again.rating, lemma, again.score).aic - fit_beta(again.rating, lemma).aic
        )
        correlations.append(again["score"].corr(again["rating"]))
    for name, values in (("delta_aic", deltas), ("pearson", correlations)):
        low, high = np.quantile(values, [0.025, 0.975])
        assert list(found[[f"{name}_low", f"{name}_high"]]) == pytest.approx(
            [low, high], abs=0.15 * (high - low)
        )


def test_lemma_spearman_is_the_mean_over_lemmas():
    data = simulated(5)
    expected = np.mean(
        [stats.spearmanr(own.score, own.rating)[0] for _, own in data.groupby("lemma")]
    )
    assert lemma_spearman(data["score"], data["rating"], data["lemma"]) == pytest.approx(expected)


def test_the_ceiling_is_what_the_true_values_reach():
    rng = np.random.default_rng(6)
    truth = rng.normal(size=600)
    people = pd.DataFrame(
        {"row": np.repeat(range(600), 10), "participant": np.tile(range(10), 600)}
    )
    people["value"] = truth[people["row"]] + rng.normal(0, 3, len(people))
    reached = np.corrcoef(truth, people.groupby("row")["value"].mean())[0, 1]
    assert noise_ceiling(people, "mean") == pytest.approx(reached, abs=0.04)


def test_scores_are_matched_by_item_and_mismatches_are_errors():
    data = simulated(7)
    scores = data[["lemma", "form", "score"]]
    found = wugflow.evaluate(data, {"a": scores, "b": scores[::-1]}, scale=(0, 1))
    assert found["aic"].nunique() == 1
    twice = {"a": pd.concat([scores, scores])}
    assert wugflow.evaluate(data, twice, scale=(0, 1), drop={"form": "f5"})["n"][0] == 119
    for wrong, message in (
        (scores[1:], "no score for 1 of the wugs"),
        (scores.replace({"f5": "g5"}), "row 6: w001 → g5 is not among the wugs"),
        (pd.concat([scores, scores[:1].assign(score=9)]), "another score"),
    ):
        with pytest.raises(InputError, match=message):
            wugflow.evaluate(data, {"a": wrong}, scale=(0, 1))


@needs_shared
@pytest.mark.parametrize(("language", "n", "aic"), [("eng", 158, -103.109), ("deu", 150, -127.551)])
def test_the_winners_score_files(language, n, aic):
    found = wugflow.evaluate(
        SHARED / "data" / "sigmorphon2021" / f"{language}.judgements.dev",
        {"winner": SHARED / "data" / "published_scores" / f"{language}.mingen.dev.tsv"},
    )
    assert (found["n"][0], found["aic"][0]) == (n, pytest.approx(aic, abs=0.01))
