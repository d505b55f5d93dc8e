"""Totals, differences, and the sentences that are made of them."""

from dataclasses import replace

import numpy as np
import pytest
from simulated_studies import QUICK, awkward, experiment, run, stacked

from wugflow.evaluation.methods import methods
from wugflow.evaluation.summary import EVALUATION_COLUMNS, class_table, differences, totals
from wugflow.evaluation.terminal import text_tables
from wugflow.evaluation.verdict import Outcome, verdicts


def language(seed, design="mean ratings", lemmas=40, scale=True, **recipes):
    """Each recipe makes a model's scores from those of `experiment`."""
    measurement, scores = experiment(np.random.default_rng(seed), design, lemmas)
    measurement.responses["lemma"] += str(seed)
    measurement = measurement if scale else replace(measurement, scale=None)
    return run(measurement, logarithms=True, **{n: make(scores) for n, make in recipes.items()})


def good(scores):
    return scores["signal"]


def backwards(scores):
    return -scores["signal"]


def weak(scores):
    return scores["signal"] + 2 * scores["useless"]


def blind(scores):
    return np.resize([1, 0], len(scores["a"]))


def flat(scores):
    return 0 * scores["a"]


def judged(**languages):
    tables = stacked(**languages)
    return tables, verdicts(tables.models, tables.replicates, tables.additions)


def test_a_model_reversed_in_one_language_stays_in_the_total_and_earns_nothing_there():
    tables, (*_, total) = judged(
        x=language(1, m=good, m4=weak),
        y=language(2, m=good, m4=weak),
        z=language(3, m=backwards, m4=weak),
    )
    own = tables.models.query("model == 'm'")
    summed = totals(tables.models, tables.replicates).set_index("model")
    assert summed.at["m", "delta_aic"] == pytest.approx(own["delta_aic"][:2].sum() + 2)
    assert summed.at["m", "r_within"] == pytest.approx(own["r_within"].mean())
    assert total.findings[0].leader == "m" and "m runs against the responses in z" in total.text
    text = text_tables(tables.models, tables.replicates)
    assert f"{own['aic_intercept'].iloc[2] + 2:.1f}*" in text
    assert f"{own['aic'].iloc[2]:.1f}" not in text and f"{summed.at['m', 'aic']:.1f}" in text


def test_a_reversed_model_never_leads():
    tables, (verdict,) = judged(x=language(1, bad=backwards, m=weak))
    assert [finding.leader for finding in verdict.findings] == ["m", "m"]
    assert differences(tables.models, tables.replicates)["aic_difference"][0] > 0
    test = tables.additions.set_index("model").loc["bad"]
    assert test.p < 0.001 and test.reversed and not test.adds


@pytest.mark.parametrize(
    ("design", "lemmas", "recipes", "outcome", "words"),
    [
        ("choices", 60, {"m": good, "w": weak}, Outcome.CLEAR, "m fits best"),
        ("choices", 10, {"m": good, "a": lambda s: s["a"]}, Outcome.CLOSE, "not tell it apart"),
        ("choices", 40, {"m": good, "twin": lambda s: good(s) + 7}, Outcome.CLOSE, "ties with"),
        ("choices", 40, {"m": good, "b": blind}, Outcome.ALONE, "b has no r_within"),
        ("choices", 40, {"b": blind, "f": flat}, Outcome.NO_STATISTIC, "no model has one"),
        ("choices", 40, {"bad": backwards}, Outcome.NO_GAIN, "bad has a negative r_within"),
        ("mean ratings", 40, {"bad": backwards, "f": flat}, Outcome.NO_GAIN, "none of the models"),
        ("mean ratings", 9, {"m": good, "w": weak}, Outcome.TOO_FEW, "there are 9 lemmas"),
        ("choices", 1, {"m": good, "w": weak}, Outcome.NO_STATISTIC, "No verdict"),
    ],
)
def test_outcomes(design, lemmas, recipes, outcome, words):
    _, (verdict,) = judged(x=language(4, design, lemmas, **recipes))
    assert verdict.findings[0].outcome == outcome and words in verdict.text
    assert ("holds at the 95% level" in verdict.text) == (outcome == Outcome.CLEAR)
    if outcome not in (Outcome.CLEAR, Outcome.CLOSE):
        assert "fits best" not in verdict.text


def test_ratings_get_both_answers_and_they_can_differ():
    recipes = {"classes": lambda s: 3 * blind(s) + s["useless"] / 9, "words": good}
    measurement, scores = experiment(np.random.default_rng(5), "mean ratings", 60)
    value = measurement.responses["value"] / 2 + 3 * blind(scores) + 0.5
    measurement = replace(measurement, responses=measurement.responses.assign(value=value))
    _, (verdict,) = judged(x=run(measurement, **{n: make(scores) for n, make in recipes.items()}))
    found = [(finding.leader, finding.outcome) for finding in verdict.findings]
    assert found == [("classes", Outcome.CLEAR), ("words", Outcome.CLEAR)]


def test_totals_say_what_they_leave_out():
    tables, found = judged(
        a=language(1, m=good, w=weak, part=good),
        b=language(2, m=good, w=blind),
        unbounded=language(3, scale=False, m=good, w=weak, part=good),
        small=language(4, lemmas=5, m=good, w=weak, part=good),
        chosen=language(5, "choices", m=good, w=weak, part=good),
    )
    own = tables.models.set_index(["model", "language"])
    summed = totals(tables.models, tables.replicates).set_index("model")
    assert summed.at["m", "aic"] == pytest.approx(own.loc["m", "aic"][["a", "b"]].sum())
    assert summed.at["w", "r_within"] == pytest.approx(
        own.loc["w", "r_within"][["a", "unbounded"]].sum() / 3
    )
    assert summed.loc["part", ["aic", "r_within"]].isna().all()
    assert [verdict.language for verdict in found].count("all") == 1
    pairs = differences(tables.models, tables.replicates).query("language == 'all'")
    for text in (
        found[-1].text,
        text_tables(tables.models, tables.replicates),
        pairs["note"].sum(),
    ):
        for words in (
            "leaves out chosen (another kind of response)",
            "leaves out small (fewer than 10 lemmas)",
            "AIC leaves out unbounded",
            "part has no AIC in b, and so no total",
            "w has no r_within in b, which counts as 0",
        ):
            assert words in text


def test_the_same_responses_twice_are_no_more_evidence():
    once, other = (language(seed, "choices", m=good, w=weak) for seed in (1, 2))

    def widths(**languages):
        tables = stacked(**languages)
        pairs = differences(tables.models, tables.replicates)
        return (pairs["r_within_high"] - pairs["r_within_low"]).tolist()

    single, _, twice = widths(x=once, y=once)
    assert twice == pytest.approx(single)
    *apart, together = widths(x=once, y=other)
    assert together < 0.8 * np.mean(apart)


def test_old_columns_keep_their_places():
    tables = stacked(x=language(1, m=good, w=weak))
    old = """language dataset model n aic delta_aic pearson spearman measure aic_intercept
        delta_aic_low delta_aic_high pearson_low pearson_high lemma_spearman ceiling seeds
        aic_seed_sd pearson_seed_sd accuracy accuracy_n note"""
    assert EVALUATION_COLUMNS[:22] == old.split()
    assert set(EVALUATION_COLUMNS) ^ set(tables.models) == {"accuracy", "accuracy_n"}
    old = """language dataset measure model versus aic_difference aic_low aic_high
        pearson_difference pearson_low pearson_high note"""
    assert list(differences(tables.models, tables.replicates))[:12] == old.split()
    assert list(class_table(tables.classes)) == ["model", "m_c0", "m_c1"]


def test_methods_tell_only_of_what_was_computed():
    def told(**languages):
        tables = stacked(**languages)
        text = methods(tables.models, tables.regressions, tables.additions, tables.replicates)
        words = "beta, binomial, ratings choices softmax jackknife summed ceilings leading slope"
        return {word.strip(",") for word in words.split() if word in text}

    assert told(x=language(1, m=good)) == {"beta", "ratings", "jackknife"}
    assert told(x=language(1, lemmas=6, scale=False, m=good, w=weak)) == {"ratings"}
    choices = {"binomial", "choices", "softmax", "jackknife", "ceilings"}
    x, y = (language(seed, "choices", m=good, w=weak, bad=backwards) for seed in (1, 2))
    assert told(x=x, y=y) == choices | {"summed", "leading", "slope"}
    measurement, scores = experiment(np.random.default_rng(1), "choices", 12)
    assert told(x=run(measurement, QUICK, logarithms=True, **scores)) == choices - {"binomial"}


@pytest.mark.parametrize("seed", range(0, 36, 2))
def test_awkward_studies_get_consistent_answers(seed):
    studies = [awkward(np.random.default_rng(seed + i)) for i in (0, 1)]
    tables, found = judged(**{f"l{i}": run(m, **scores) for i, (m, scores) in enumerate(studies)})
    methods(tables.models, tables.regressions, tables.additions, tables.replicates)
    text = text_tables(tables.models, tables.replicates) + "".join(v.text for v in found)
    assert "nan" not in text
    fits = tables.regressions
    assert (fits["loglik"].notna() == (fits["status"] == "fitted")).all()
    for table in (tables.models, totals(tables.models, tables.replicates)):
        for name in ("delta_aic", "delta_aic_earned", "pearson", "r_within"):
            assert not (table[name] < table[f"{name}_low"] - 1e-6).any()
            assert not (table[name] > table[f"{name}_high"] + 1e-6).any()
    pairs = differences(tables.models, tables.replicates)
    twins = pairs.query("model == 'good' and versus == 'twin'")
    for name in ("aic", "pearson", "r_within"):
        assert not (twins[f"{name}_low"] * twins[f"{name}_high"] > 0).any()
