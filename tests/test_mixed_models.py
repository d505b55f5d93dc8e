"""The fitter, against R, against literal implementations, and against exact theory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from in_r import has_r, in_r
from published import oracle, rated
from scipy import optimize, special, stats
from simulated_studies import (
    DESIGNS,
    answers,
    experiment,
    items,
    measured,
    ratings,
    run,
    summarised,
    with_covariates,
)
from support import SHARED, needs_shared, read_tsv

from wugflow.evaluation.beta import fit_beta
from wugflow.evaluation.comparison import Measurement
from wugflow.evaluation.designs import MARGIN, mixed_design, task_design
from wugflow.evaluation.mixed import crossed
from wugflow.evaluation.mixed.inference import without_each_lemma
from wugflow.evaluation.mixed.sets import Sets
from wugflow.evaluation.regression import Regression

ORACLES = SHARED / "oracles"
NUMBERS = ["loglik", "aic", "slope", "slope_se", "lemma_variance", "likelihood_ratio", "p"]


def main_rows(comparison):
    return comparison.regressions.drop_duplicates("model").set_index("model")


@needs_shared
@pytest.mark.parametrize(
    "name", ["choice_rus", "choice_eng", "choice_hun", "counts_tur", "slider_deu", "likert_deu"]
)
def test_fits_are_those_of_lme4_and_ordinal(name):
    expected = pd.read_table(ORACLES / "trials" / "expected.tsv").query("data == @name")
    measurement, scores = oracle(ORACLES / "trials" / f"{name}.tsv")
    found = run(measurement, **scores)
    rows = main_rows(found)
    assert rows["loglik"].tolist() == pytest.approx(expected["loglik"][:3].tolist(), abs=0.005)
    assert rows["aic"].tolist() == pytest.approx(expected["aic"][:3].tolist(), abs=0.01)
    both = expected.iloc[3]
    for model, given, wanted in (("a", "b", expected.iloc[1]), ("b", "a", expected.iloc[2])):
        row = rows.loc[model]
        assert [row.slope, row.slope_se] == pytest.approx(
            [wanted[model], wanted[f"{model}_se"]], rel=0.01
        )
        terms = wanted.formula.split(" ~ ")[1].replace(model, "prediction", 1)
        assert row.formula.split(" ~ ")[1] == terms
        for group in ("participant", "lemma", "item"):
            sd = row[f"{group}_variance"] ** 0.5
            assert sd == pytest.approx(wanted[f"{group}_sd"], abs=0.005, nan_ok=True)
        test = found.additions.set_index(["model", "given"]).loc[given, model]
        assert test.likelihood_ratio == pytest.approx(2 * (both.loglik - wanted.loglik), abs=0.01)
        assert test.slope == pytest.approx(both[given], rel=0.01)


@needs_shared
def test_the_multinomial_has_the_slopes_of_rs_poisson_model():
    expected = pd.read_table(ORACLES / "trials" / "expected.tsv").query("data == 'production_deu'")
    measurement, scores = oracle(ORACLES / "trials" / "production_deu.tsv")
    found = run(measurement, **scores)
    rows, tests = main_rows(found), found.additions.set_index("model")
    for model, gain in (("a", 9.58), ("b", 3.95)):
        slopes = [rows.at[model, "slope"], tests.at[model, "slope"]]
        assert slopes == pytest.approx(expected[model].dropna().tolist(), rel=0.03)
        assert rows.at[model, "likelihood_ratio"] / 2 == pytest.approx(gain, abs=0.01)


@needs_shared
def test_beta_fits_are_glmmtmbs():
    expected = read_tsv(ORACLES / "aic" / "expected.tsv")
    assert len(expected) == 18
    for language, score, aic, _, _, lemma_sd in expected.itertuples(index=False):
        data = read_tsv(ORACLES / "aic" / f"{language}.tsv")
        fit = fit_beta(data["rating"] / 7, data["lemma"], data.get(score))
        assert (fit.aic, fit.variances["lemma"] ** 0.5) == pytest.approx((aic, lemma_sd), abs=1e-3)


def test_the_beta_fit_is_that_of_a_numerical_laplace_approximation():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(40, 3))
    mean = special.expit(0.3 + 0.8 * x + rng.normal(0, 0.5, (40, 1)))
    y = rng.beta(12 * mean, 12 * (1 - mean)).clip(MARGIN, 1 - MARGIN)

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
    fit = fit_beta(y.ravel(), np.repeat(range(40), 3), x.ravel())
    found = (fit.aic, fit.estimates["prediction"], fit.variances["lemma"] ** 0.5)
    assert found == pytest.approx((expected.fun + 8, *expected.x[1:3]), abs=1e-3)


def test_the_multinomial_is_close_to_quadrature():
    rng = np.random.default_rng(2)
    x = special.softmax(rng.normal(size=(8, 3)), axis=1)
    chances = special.softmax(2 * x + [0.4, 0, 0] + rng.normal(0, 0.6, x.shape), axis=1)
    k = rng.multinomial(80, chances)
    nodes, weights = np.polynomial.hermite_e.hermegauss(70)
    # Only the differences between the three intercepts matter, and those have two dimensions.
    grid = np.stack(np.meshgrid(nodes, nodes), -1).reshape(-1, 2)
    grid = grid @ np.linalg.svd(np.eye(3) - 1 / 3)[0][:, :2].T
    mass = np.outer(weights, weights).ravel() / (2 * np.pi)
    ways = special.gammaln(81) - special.gammaln(k + 1).sum(axis=1)

    def loss(p):
        eta = (p[0] * x + [0, p[1], p[2]])[:, None] + p[3] * grid
        logs = (k[:, None] * special.log_softmax(eta, axis=2)).sum(axis=2)
        return -(special.logsumexp(logs, b=mass, axis=1) + ways).sum()

    expected = optimize.minimize(loss, [2, -0.4, -0.4, 0.5], method="BFGS", tol=1e-3)
    responses = items(8, 3).assign(value=k.ravel() / 80, n=80.0)
    row = main_rows(run(Measurement("production", None, "mean", responses), x=x.ravel()))
    assert row.at["x", "loglik"] == pytest.approx(-expected.fun, abs=0.05)
    found = [row.at["x", "slope"], row.at["x", "item_variance"] ** 0.5]
    assert found == pytest.approx(expected.x[[0, 3]], rel=0.01)


@pytest.mark.parametrize(
    ("people", "lemmas", "kinds"),
    [
        (6, 20, ["item", "lemma", "participant"]),
        (90, 5, ["item", "lemma", "participant"]),
        (90, 5, ["lemma", "participant"]),
        (330, 320, ["item", "lemma", "participant"]),  # Sparse tables.
        (1, 20, ["item", "lemma"]),
        (1, 12, ["sets"]),
    ],
)
def test_structured_algebra_is_that_of_whole_matrices(people, lemmas, kinds, monkeypatch):
    monkeypatch.setattr(crossed, "_CHUNK", 20_000)
    rng, n = np.random.default_rng(3), 700
    item, person = (rng.permutation(n) % levels for levels in (2 * lemmas, people))
    every = {"item": item, "lemma": item // 2, "participant": person}
    weight, v = rng.uniform(0.1, 2, n), rng.normal(size=n)
    free = np.zeros((n, 0))
    if kinds == ["sets"]:  # Each form is in several sets, and the blocks differ in size.
        sets = pd.factorize(np.minimum(item // 3, 5) * 10 + rng.integers(10, size=n))[0]
        design, free = Sets(sets, {"item": item}), np.eye(sets.max() + 1)[sets]
    else:
        design = crossed.effects_of({kind: every[kind] for kind in kinds}, n)
    variances = rng.uniform(0.2, 1.5, len(design.groups))

    def literal(variances):
        parts = zip(design.groups.values(), variances, strict=True)
        z = np.hstack([*(np.eye(g.max() + 1)[g] * s**0.5 for g, s in parts), free])
        prior = np.arange(z.shape[1]) < z.shape[1] - free.shape[1]
        precision = z.T * weight @ z + np.diag(prior)
        return np.linalg.slogdet(precision)[1], z, precision

    logdet, z, precision = literal(variances)
    whole = z @ np.linalg.solve(precision, z.T)
    posterior = design.given(weight, variances)
    found = posterior.spread()
    assert posterior.smooth(v) == pytest.approx(whole @ v)
    assert (found.logdet, *found.leverage) == pytest.approx((logdet, *whole.diagonal()))
    slopes = [(literal(variances + h)[0] - logdet) / 1e-6 for h in 1e-6 * np.eye(len(variances))]
    assert found.traces == pytest.approx(slopes, rel=1e-4)


def test_the_f_reference_is_exact_where_theory_has_an_answer():
    rng = np.random.default_rng(4)
    x, responses = rng.normal(size=12), items(12, 3).assign(**{"class": ""})
    value = np.repeat(0.5 * x + rng.normal(size=12), 3) + rng.normal(0, 0.5, 36)
    by_lemma = stats.linregress(x, value.reshape(12, 3).mean(axis=1))
    for measurement, score in (
        (rated(responses["lemma"], value, None), np.repeat(x, 3)),
        (rated(responses["lemma"][::3], value.reshape(12, 3).mean(axis=1), None), x),
    ):
        row = main_rows(run(measurement, x=score)).loc["x"]
        expected = (by_lemma.slope, 10, by_lemma.pvalue)
        assert (row.slope, row.df_error, row.p) == pytest.approx(expected, rel=2e-3)
    assert row.formula == "value ~ prediction"
    assert row.slope_se == pytest.approx(by_lemma.stderr, rel=1e-3)


@pytest.mark.parametrize("design", ["mean ratings", "choices", "productions"])
def test_one_step_stands_for_a_refit_without_each_lemma(design):
    measurement, scores = experiment(np.random.default_rng(5), design, 24)
    choose = task_design if design == "mean ratings" else mixed_design
    whole, x = choose(measurement), special.expit(scores["a"])
    regression = Regression(whole)
    found = without_each_lemma(regression.fit(x).fit) - without_each_lemma(regression.null.fit)
    expected = []
    for lemma in regression.lemmas:
        fewer = Regression(replace(whole, rows=whole.rows[whole.rows["lemma"] != lemma]))
        expected.append(fewer.fit(x).fit.loglik - fewer.null.fit.loglik)
    assert np.corrcoef(found, expected)[0, 1] > 0.97
    assert np.std(found) == pytest.approx(np.std(expected), rel=0.1)


def test_separation_is_found_just_where_a_threshold_divides_the_answers():
    rng, seen = np.random.default_rng(6), set()
    for _ in range(40):
        x = rng.random(12).round(1) * 0.8 + 0.1  # With ties, for quasi-separation.
        chosen = rng.random(12) < special.expit(12 * (x - 0.5))
        responses = items(12).assign(value=np.column_stack([chosen, ~chosen]).ravel() * 1.0, n=1.0)
        measurement = Measurement("choice", None, "mean", responses)
        found = run(measurement, x=np.column_stack([x, 1 - x]).ravel())
        row, separates = main_rows(found).loc["x"], x[chosen].min() >= x[~chosen].max()
        assert row.status == ("separates" if separates else "fitted")
        if separates:
            assert row[NUMBERS].isna().all() and found.models["aic"].isna().all()
            assert "no AIC: the regression separates" in found.models["note"][0]
        seen.add(row.status)
    assert len(seen) == 2


def test_other_fits_without_a_maximum_have_no_numbers():
    rng = np.random.default_rng(7)
    truth = rng.normal(size=40)
    unanimous = answers(rng, items(20), 1000 * truth)
    steps = ratings(rng, items(20), 1000 * truth)
    means = summarised(ratings(rng, items(20), truth))
    for measurement, score, status in (
        (unanimous, rng.random(40), "separates"),
        (steps, truth, "separates"),
        (means, means.responses["value"], "fits exactly"),
    ):
        row = main_rows(run(measurement, x=score)).loc["x"]
        assert row.status == status and row[NUMBERS].isna().all()


def test_a_class_that_nobody_produced_changes_nothing():
    measurement, scores = experiment(np.random.default_rng(8), "productions", 12)
    responses = measurement.responses
    unused = responses[::4].assign(value=0.0, item=range(48, 60), **{"class": "-x"})
    more = pd.concat([responses, unused], ignore_index=True)
    x = np.exp(scores["a"])
    found = main_rows(run(replace(summarised(measurement), responses=more), x=[*x, *[0] * 12]))
    expected = main_rows(run(measurement, x=x))
    pd.testing.assert_frame_equal(found[NUMBERS], expected[NUMBERS], rtol=1e-4)
    assert "-x" in found.at["x", "data"]


def test_terms_that_the_design_cannot_identify_are_left_out():
    rng = np.random.default_rng(9)

    def formula(measurement, score=None):
        score = rng.random(measurement.responses["item"].max() + 1) if score is None else score
        return main_rows(run(measurement, x=score)).at["x", "formula"].split(" ~ ")[1]

    full = ratings(rng, items(12), rng.normal(size=24))
    assert formula(full) == "prediction + class + (1|participant) + (1|lemma) + (1|item)"
    assert formula(full, [1, 2] * 12) == "class + (1|participant) + (1|lemma) + (1|item)"
    one_form = ratings(rng, items(12, 1), rng.normal(size=12))
    assert formula(one_form) == "prediction + (1|participant) + (1|lemma)"
    anonymous = replace(full, trials=full.trials.assign(participant="", **{"covariate:c": 1.0}))
    assert (
        formula(replace(anonymous, covariates=["c"])) == "prediction + class + (1|lemma) + (1|item)"
    )
    choices = answers(rng, items(200), rng.normal(size=400), 10)
    own = choices.trials[choices.trials["participant"].astype(int) == choices.trials["trial"] % 10]
    assert formula(measured("choice", items(200), own)) == "prediction + (1|participant)"
    cells = answers(rng, items(24).assign(lemma=items(12, 4)["lemma"]), rng.normal(size=48))
    assert formula(cells) == "prediction + (1|participant) + (1|lemma) + (1|prompt)"


def test_an_interaction_is_recovered_and_tested():
    rng = np.random.default_rng(10)
    x, responses = rng.normal(size=60), items(30)
    groups = [ratings(rng, responses, slope * x, 30).trials for slope in (-0.2, 1.5)]
    trials = pd.concat(
        own.assign(participant=own["participant"] + name, **{"covariate:group": name})
        for name, own in zip(("adult", "child"), groups, strict=True)
    ).assign(trial=range(3600))
    found = run(measured("rating", responses, trials, (1, 7), interactions=["group"]), x=x)
    row = main_rows(found).loc["x"]
    assert "prediction + class + group + prediction:group + (1|participant)" in row.formula
    assert abs(row.slope + 0.2) < 3 * row.slope_se and row.df == 2
    assert abs(row["estimate:prediction:groupchild"] - 1.7) < 3 * row["se:prediction:groupchild"]


def test_where_a_covariate_has_its_zero_changes_no_test():
    rng = np.random.default_rng(3)
    x, responses = rng.normal(size=24), items(12)
    trials = ratings(rng, responses, 0.3 * x, 20).trials
    age = rng.uniform(18, 70, 20)[pd.factorize(trials["participant"])[0]]
    found = []
    for coded in (age - age.mean(), age, 2026 - age):
        own = trials.assign(**{"covariate:age": coded})
        fits = run(measured("rating", responses, own, (1, 7), interactions=["age"]), x=x, y=x**2)
        found.append([*main_rows(fits).loc["x", ["df_error", "p"]], *fits.additions["p"]])
    assert found[1] == pytest.approx(found[0], rel=1e-3) == found[2]


def pairs_of_three(rng):
    """Each lemma has three forms, offered two at a time."""
    forms = items(10, 3)
    rows = [3 * lemma + form for lemma in range(10) for form in (0, 1, 0, 2, 1, 2)]
    responses = forms.iloc[rows].assign(prompt=np.arange(60) // 2).reset_index(drop=True)
    truth = rng.normal(size=30)
    return answers(rng, responses, truth[rows], 12), {"a": truth + rng.normal(size=30)}


@pytest.mark.skipif(not has_r(), reason="no R with lme4, ordinal and glmmTMB")
def test_the_calls_run_in_r_and_give_the_same_numbers(tmp_path):
    rng = np.random.default_rng(11)
    studies = [experiment(rng, design, 12, 8) for design in DESIGNS] + [pairs_of_three(rng)]
    studies += [(with_covariates(rng, studies[i][0]), studies[i][1]) for i in (2, 3, 5)]
    for i, names in ((2, ["1", "2"]), (3, ["-ity", "-ness"])):
        measurement, scores = studies[i]
        renamed = measurement.responses.assign(**{"class": names * 12})
        studies.append((replace(measurement, responses=renamed), scores))
    compared = [(m, run(m, logarithms=True, a=scores["a"])) for m, scores in studies]
    ours, theirs = in_r(
        tmp_path, [(m, c, c.regressions.query("model == 'a'")) for m, c in compared]
    )
    assert set(ours["family"]) == {"beta", "linear", "ordinal", "binomial", "multinomial"}
    for column in ("slope", "slope_se"):
        assert ours[column].tolist() == pytest.approx(theirs[column].tolist(), rel=0.02)
    same = ours["family"] != "multinomial"
    assert ours["aic"][same].tolist() == pytest.approx(theirs["aic"][same].tolist(), abs=0.05)
