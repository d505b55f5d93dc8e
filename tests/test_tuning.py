"""Tuning finds the better settings, and gains nothing from noise."""

from dataclasses import replace

import numpy as np
import pytest
from simulated_studies import QUICK, as_scores, experiment, summarised
from support import read_tsv

from wugflow.errors import InputError
from wugflow.evaluation.comparison import compare
from wugflow.evaluation.tuning import tune
from wugflow.settings.study import Study


def fits(measurement, grid, settings=QUICK):
    tuned = tune(measurement, grid, settings, 0)
    models = compare(measurement, grid | {"tuned": tuned.scores}, settings).models
    return models.set_index("model"), tuned


@pytest.mark.parametrize("design", ["mean ratings", "choices", "productions"])
def test_a_clearly_better_point_gives_its_own_figures(design):
    measurement, scores = experiment(np.random.default_rng(0), design, 80)
    models, tuned = fits(measurement, as_scores(True, bad=scores["useless"], good=scores["signal"]))
    assert set(tuned.choices["point"]) == {"good"}
    columns = ["r_within", "pearson", "r_within_low"]
    assert models.loc["tuned", columns].tolist() == pytest.approx(
        models.loc["good", columns].tolist()
    )


@pytest.mark.parametrize("design", ["mean ratings", "choices"])
def test_shuffled_responses_gain_nothing(design):
    best, held_out = [], []
    settings = QUICK.model_copy(update={"tune_by": "r_within"})
    for seed in range(25):
        rng = np.random.default_rng(seed)
        measurement, scores = experiment(rng, design, 30)
        measurement = replace(summarised(measurement), scale=None)
        shuffled = rng.permutation(measurement.responses["value"].to_numpy().reshape(-1, 2))
        measurement.responses["value"] = shuffled.ravel()
        points = {f"p{n}": scores["signal"] + rng.normal(0, 2, 60) for n in range(6)}
        found = fits(measurement, as_scores(True, **points), settings)[0]["r_within"]
        best.append(found.drop("tuned").max())
        held_out.append(found["tuned"])
    assert np.mean(best) > 0.12 and abs(np.mean(held_out)) < 0.07


def test_a_folds_own_responses_do_not_choose_its_settings():
    measurement, scores = experiment(np.random.default_rng(1), "mean ratings", 30)
    grid = as_scores(True, a=scores["a"], b=scores["b"], c=scores["useless"])
    before = tune(measurement, grid, QUICK, 0)
    rigged = 4 + 3 * np.tanh(scores["useless"])
    measurement.responses.loc[before.folds == 1, "value"] = rigged[before.folds == 1]
    after = tune(measurement, grid, QUICK, 0)
    assert after.choices.iloc[0].equals(before.choices.iloc[0])
    assert not after.choices.iloc[1].equals(before.choices.iloc[1])
    assert measurement.responses.assign(f=after.folds).groupby("lemma")["f"].nunique().max() == 1


def test_settings_on_other_scales_pool_as_well():
    for seed in range(20):
        measurement, scores = experiment(np.random.default_rng(seed), "mean ratings", 40)
        same, chosen = fits(measurement, as_scores(True, a=scores["a"], b=scores["b"]))
        if chosen.choices["point"].nunique() > 1:
            break
    other, _ = fits(measurement, as_scores(True, a=1e-200 * scores["a"], b=50 * scores["b"] + 900))
    assert chosen.choices["point"].nunique() == 2
    assert other.at["tuned", "aic"] == pytest.approx(same.at["tuned", "aic"])


def test_in_a_run_it_is_marked_and_its_points_are_not_shown(designs):
    models = set(read_tsv(designs / "evaluation.tsv")["model"])
    assert models == {"m4", "mgl", "gcm", "gcm.tuned", "oracle"}
    chosen = read_tsv(designs / "tuning.tsv").query("language == 'chosen'")
    assert chosen["lemmas"].sum() == 32 and set(chosen["statistic"]) == {"r_within"}
    assert set(chosen["settings"]) <= {"sensitivity = 0.2", "sensitivity = 0.8"}
    assert (
        "gcm.tuned had settings chosen on these responses" in (designs / "summary.txt").read_text()
    )


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"gmc": {"indel": [1]}}, "there is no model 'gmc'"),
        ({"gcm": {"sensitivty": [1]}}, "sensitivity"),
        ({"mgl": {"confidence": [0.6, 7]}}, "tune.mgl.confidence"),
        ({"gcm": {"indel": [*range(1, 21)], "sensitivity": [*range(1, 21)]}}, "400 points"),
    ],
)
def test_a_faulty_grid_is_refused(grid, message):
    with pytest.raises(InputError, match=message):
        Study({"tune": grid})
