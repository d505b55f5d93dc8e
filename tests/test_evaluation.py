"""One comparison of models: predictions, correlations, ceilings and the task's AIC."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from published import oracle, rated
from scipy import optimize, stats
from simulated_studies import (
    QUICK,
    SETTINGS,
    answers,
    experiment,
    items,
    measured,
    ratings,
    run,
    summarised,
)
from support import SHARED, needs_shared, read_tsv

from wugflow.errors import InputError
from wugflow.evaluation.comparison import Measurement, Scores, compare


def models(*arguments, **options):
    return run(*arguments, **options).models.set_index("model")


def ragged_productions(rng, lemmas=14):
    """Lemmas differ in their forms, two can share a class, and some answers match no form."""
    responses = items(lemmas, 5).assign(**{"class": list("abcdd") * lemmas})
    truth = rng.normal(size=len(responses))
    whole = answers(rng, responses, truth, 40, "production")
    listed = responses.index[(rng.random(len(responses)) < 0.6) | (responses.index % 5 < 2)]
    trials = whole.trials[whole.trials["response_id"].isin(listed)]
    return measured("production", responses, trials), np.exp(truth + rng.normal(size=len(truth)))


def literal_r_within(responses, prediction, shares):
    """As the manual defines it."""

    def residuals(values):
        if not shares:
            return values - values.groupby(responses["class"]).transform("mean")
        values = values / values.groupby(responses["prompt"]).transform("sum")
        member = pd.get_dummies(responses["class"]).to_numpy(float)
        together = responses["prompt"].to_numpy() == responses[["prompt"]].to_numpy()

        def gaps(intercepts):
            weight = np.exp(member @ np.append(0, intercepts))
            return values.to_numpy() - weight / (together @ weight)

        start = np.zeros(member.shape[1] - 1)
        return gaps(optimize.fsolve(lambda p: (gaps(p) @ member)[1:], start))

    return stats.pearsonr(residuals(prediction), residuals(responses["value"]))[0]


@pytest.mark.parametrize("design", ["mean ratings", "choices", "ragged"])
def test_r_within_and_its_interval_are_as_defined(design):
    rng = np.random.default_rng(1)
    if design == "ragged":
        measurement, score = ragged_productions(rng)
    else:
        measurement, scores = experiment(rng, design, 14)
        score = np.exp(scores["a"])
    responses = measurement.responses
    x = pd.Series(score[responses["item"]], responses.index)
    r = literal_r_within(responses, x, measurement.has_shares)
    z = np.arctanh(
        [
            literal_r_within(responses[kept], x[kept], measurement.has_shares)
            for kept in (responses["lemma"] != lemma for lemma in responses["lemma"].unique())
        ]
    )
    ends = np.tanh(stats.t.interval(0.95, 13, np.arctanh(r), z.std() * np.sqrt(13)))
    found = models(measurement, QUICK, x=score).loc["x"]
    assert found.r_within == pytest.approx(r)
    margin = 0.005 if design == "ragged" else 1e-8
    assert [found.r_within_low, found.r_within_high] == pytest.approx(ends, abs=margin)


def test_the_other_correlations_are_scipys():
    rng = np.random.default_rng(2)
    x = rng.normal(size=60)
    measurement = summarised(ratings(rng, items(20, 3), x, steps=0))
    data = measurement.responses.assign(x=x)
    found = run(measurement, QUICK, x=x)
    by_lemma = [stats.spearmanr(own.x, own.value)[0] for _, own in data.groupby("lemma")]
    expected = [stats.pearsonr(x, data.value)[0], stats.spearmanr(x, data.value)[0]]
    row = found.models.iloc[0]
    assert [row.pearson, row.spearman] == pytest.approx(expected)
    assert row.lemma_spearman == pytest.approx(np.mean(by_lemma))
    by_class = [stats.pearsonr(own.x, own.value)[0] for _, own in data.groupby("class")]
    assert found.classes["pearson"].tolist() == pytest.approx(by_class)
    line = np.polyval(np.polyfit(x, data.value, 1), x)
    assert found.items["residual"].tolist() == pytest.approx((data.value - line).tolist())


def test_a_model_that_tracks_the_words_beats_one_that_knows_only_the_classes():
    share = np.linspace(0.6, 0.85, 6)
    responses = items(6).assign(value=np.column_stack([share, 1 - share]).ravel(), n=20.0)
    tracks = np.column_stack([share - 0.4, 1.4 - share]).ravel()
    found = models(Measurement("choice", None, "mean", responses), tracks=tracks, blind=[9, 1] * 6)
    assert found.at["tracks", "r_within"] == pytest.approx(1) and found.at["tracks", "pearson"] < 0
    assert np.isnan(found.at["blind", "r_within"]) and found.at["blind", "delta_aic"] == 0
    assert not found["reversed"].any() and found["r_within_low"].isna().all()


@needs_shared
@pytest.mark.parametrize(
    "weights", [[1, 5, 2, 0.1, 3], [0, 1, 1, 0, 4], [0, 1, 0, 0, 0], [1e-9, 1] * 3]
)
def test_one_score_for_each_class_has_no_r_within(weights):
    measurement, _ = oracle(SHARED / "oracles" / "trials" / "production_deu.tsv")
    classes = pd.factorize(measurement.responses["class"])[0]
    found = models(measurement, QUICK, blind=np.take(weights, classes))
    assert np.isnan(found.at["blind", "r_within"]) and not np.isnan(found.at["blind", "pearson"])


@pytest.mark.parametrize("design", ["choices", "counts", "ragged"])
def test_shares_depend_on_no_order_no_first_class_and_no_scale(design):
    rng = np.random.default_rng(3)
    if design == "ragged":
        measurement, x = ragged_productions(rng)
    else:
        measurement, scores = experiment(rng, design, 14)
        x = np.exp(scores["a"]).round(1)
    y = rng.random(len(x))
    expected = run(measurement, x=x, y=y)
    responses = measurement.responses
    names = sorted(responses["class"].unique())
    turned = replace(
        measurement,
        responses=responses.replace({"class": dict(zip(names, names[::-1], strict=True))}).sample(
            frac=1, random_state=0
        ),
        trials=measurement.trials.sample(frac=1, random_state=0),
    )
    factor = np.repeat(10.0 ** rng.uniform(-200, 200, 14), len(x) // 14)
    with np.errstate(divide="ignore"):
        logs = {"x": np.log(x * factor), "y": np.log(y)}
    for found in (run(turned, x=x * factor, y=y), run(turned, logarithms=True, **logs)):
        for name in ("models", "regressions", "additions", "replicates"):
            one, other = (getattr(c, name).select_dtypes("number") for c in (found, expected))
            pd.testing.assert_frame_equal(one, other, rtol=2e-3, atol=2e-3)


def test_predictions_are_shares_of_the_prompt():
    responses = items(3).assign(value=[0.5, 0.25, 0.2, 0.8, 0, 0], n=20.0)
    lone = items(4)[6:7].assign(value=0.9, n=20.0)
    measurement = Measurement("production", None, "mean", pd.concat([responses, lone]))
    found = run(measurement, x=[3, 1, 0, 0, 1, 1, 7, 99])
    assert found.items["prediction"].tolist() == [0.75, 0.25, 0.5, 0.5, 0.5, 0.5, 1]
    assert found.models.loc[0, ["n", "lemmas", "items_left_out"]].tolist() == [4, 2, 3]
    logs = run(measurement, logarithms=True, x=[-1000, -1000 - np.log(3), *[-np.inf] * 3, 0, 5])
    assert logs.items["prediction"].tolist() == pytest.approx([0.75, 0.25, 0.5, 0.5, 0, 1, 1])


@pytest.mark.parametrize(
    ("score", "message"),
    [([1, -1] * 6, "negative"), ([1] * 11, "no score for 1 of"), ([np.inf] * 12, "infinite")],
)
def test_unusable_scores_are_refused(score, message):
    with pytest.raises(InputError, match=message):
        run(experiment(np.random.default_rng(4), "counts", 6)[0], x=score)


def test_the_scale_of_scores_does_not_matter_for_ratings():
    measurement, scores = experiment(np.random.default_rng(5), "mean ratings", 30)
    x = scores["a"]
    found = models(measurement, a=x, tiny=x * 1e-200, big=x * 1e9 + 5e12)
    numbers = found.select_dtypes("float").dropna(axis=1)
    assert (numbers.max() - numbers.min()).max() < 1e-3 and "r_within_low" in numbers


def test_constant_and_reversed_scores_earn_nothing():
    measurement, scores = experiment(np.random.default_rng(6), "mean ratings", 30)
    found = models(measurement, flat=[4] * 60, a=scores["a"], backwards=-scores["a"])
    assert found["constant"].tolist() == [True, False, False]
    assert found["reversed"].tolist() == [False, False, True]
    assert found.at["backwards", "aic"] == pytest.approx(found.at["a", "aic"])
    assert found["delta_aic_earned"].tolist() == [0, found.at["a", "delta_aic"], 2]


def test_seeds_are_evaluated_singly():
    measurement, scores = experiment(np.random.default_rng(7), "counts", 20)
    table = pd.DataFrame({"score": scores["signal"], "seed_0": scores["a"], "seed_1": scores["b"]})
    found = compare(measurement, {"m": Scores(table, True)}, SETTINGS).models.iloc[0]
    singly = models(measurement, logarithms=True, a=scores["a"], b=scores["b"])
    expected = [2, singly["aic"].std(), singly["pearson"].std()]
    assert [found.seeds, found.aic_seed_sd, found.pearson_seed_sd] == pytest.approx(expected)


@needs_shared
@pytest.mark.parametrize(("language", "n", "aic"), [("eng", 158, -103.109), ("deu", 150, -127.551)])
def test_the_winners_aic(language, n, aic):
    data = read_tsv(SHARED / "oracles" / "aic" / f"{language}.tsv")
    found = models(rated(data["lemma"], data["rating"], (0, 7)), winner=data["mingen"])
    assert found.loc["winner", ["n", "aic"]].tolist() == [n, pytest.approx(aic, abs=0.001)]


@needs_shared
@pytest.mark.parametrize("low", [0, 1])
def test_no_rating_at_the_end_of_the_scale_decides_a_fit(low):
    folder = SHARED / "data" / "albright_hayes2003"
    data = read_tsv(folder / "Wug_unimorph.tsv", names=["lemma", "form", "tag", "rating"])
    score = data["rating"] + np.random.default_rng(8).normal(size=131)
    for row in (score.idxmin(), score.idxmax()):
        deltas = []
        for rating in (6.9, 6.91, 6.92, 6.93, 6.94, 6.95, 7):
            values = data["rating"].mask(data.index == row, rating)
            found = models(rated(data["lemma"], values, (low, 7)), QUICK, x=score)
            deltas.append(found.at["x", "delta_aic"])
        assert np.abs(np.diff(deltas)).max() < 1 and found.at["x", "items_at_ends"] == 1


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eng_ityness_hofmann2025", 0.92),
        ("rus_preposition_linzen2013", 0.96),
        ("spa_diphthong_albright2001", 0.90),
        ("tur_laryngeal_becker2011", 0.88),
        ("hun_dative_hayes2009", np.nan),
    ],
)
def test_ceilings_of_published_counts(name, expected):
    data = read_tsv(SHARED / "data" / "collection" / "tidy" / name / "items.tsv")
    responses = data.assign(item=data.index, prompt=data.index // 2)
    found = models(Measurement("choice", None, "mean", responses), x=data.index % 7)
    assert found.at["x", "ceiling_within"] == pytest.approx(expected, abs=0.005, nan_ok=True)
    assert found.at["x", "aic_status"] == "fitted"


def test_tables_keep_their_columns_and_types_when_empty(tmp_path):
    measurement, scores = experiment(np.random.default_rng(10), "choices", 12)
    full = run(measurement, logarithms=True, **scores)
    alone = replace(summarised(measurement), responses=measurement.responses[::2])
    for other in (full, run(measurement), run(alone, logarithms=True, **scores)):
        for table, expected in zip(other, full, strict=True):
            table.to_parquet(tmp_path / "table.parquet")
            stored = pd.read_parquet(tmp_path / "table.parquet")
            assert stored.dtypes.to_dict() == expected.dtypes.to_dict()
    assert other.models["note"].str.contains("no rival").all() and other.regressions.empty
