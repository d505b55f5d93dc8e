import csv
from dataclasses import replace

import harmony
import numpy as np
import pandas as pd
import pytest
import simulated_studies as independent
from scipy.special import expit
from support import read_tsv, run
from test_commands import command

import wugflow
from wugflow.errors import InputError
from wugflow.evaluation.measurement import predictions
from wugflow.evaluation.verdict import Outcome, verdicts
from wugflow.planning.assumptions import assume
from wugflow.planning.figure import power_curves
from wugflow.planning.items import normal_items
from wugflow.planning.pilot import Pilot
from wugflow.planning.simulation import Experiment
from wugflow.planning.truth import PREDICTIONS

VARIANCES = {"lemma": 0.3, "participant": 0.5}
STATED = {"kind": "choice", "correlation": 0.5, "variances": VARIANCES, "effect": (0.8, 0)}


def pilot_of(measurement, scores):
    items = measurement.responses[["lemma", "prompt", "class"]]
    for column, name in zip(PREDICTIONS, ("signal", "useless"), strict=True):
        items[column] = predictions(measurement, pd.Series(scores[name]), logarithms=True)
    return Pilot("a pilot", ["signal", "useless"], measurement, items, simulated=True)


@pytest.mark.parametrize("design", [*independent.DESIGNS, "shares"])
@pytest.mark.parametrize("own_items", [True, False])
def test_simulated_experiments_look_like_their_pilot(design, own_items):
    """The pilot comes from the tests' own simulator, which shares no code with this one."""
    rng = np.random.default_rng(0)
    real, scores = independent.experiment(rng, design.replace("shares", "counts"), 300, people=30)
    if design == "shares":
        real = replace(real, responses=real.responses.assign(n=np.nan))
    pilot = pilot_of(real, scores)
    # A copy counts as a design, whose items get new random intercepts.
    items = pilot.items if own_items else pilot.items.copy()
    truth, appeal, _ = assume(pilot, items, pilot.models, real.kind, (), {}, None)
    experiment = Experiment(truth, items, appeal, True, None, True)

    def summary(measurement, prediction):
        responses = measurement.responses.assign(prediction=prediction)
        by_class = responses.groupby("class")[["value", "prediction"]]
        within = responses[["value", "prediction"]] - by_class.transform("mean")
        width = np.ptp(real.scale) if real.scale else 1
        return [
            *by_class.mean()["value"] / width,
            within["value"].std() / width,
        ], within.corr().iloc[0, 1]

    runs = [experiment.simulate(300, 30, rng) for _ in range(10)]
    sizes, rs = zip(*(summary(m, s["first"].table["score"]) for m, s in runs), strict=True)
    real_sizes, real_r = summary(real, pilot.items["first"])
    assert np.mean(sizes, axis=0) == pytest.approx(real_sizes, abs=0.02)
    assert np.mean(rs) == pytest.approx(real_r, abs=0.03)


def test_a_pilots_lemmas_keep_what_no_straight_line_predicts():
    rng, responses = np.random.default_rng(0), independent.items(200)
    signal = np.column_stack([x := rng.normal(size=200), 0 * x]).ravel()
    real = independent.answers(rng, responses, signal + signal**2 / 2, people=60)
    pilot = pilot_of(real, {"signal": signal, "useless": rng.normal(size=400)})
    appeal = assume(pilot, pilot.items, pilot.models, "choice", (), {}, None).appeal
    assert np.corrcoef(appeal[::2] - appeal[1::2], x + x**2 / 2)[0, 1] > 0.9


def test_stated_effects_and_variances_mean_what_the_manual_says():
    items, rng = normal_items(0.3, "choice"), np.random.default_rng(0)
    truth, appeal, _ = assume(None, items, ["a", "b"], "choice", (0.9, -0.4), VARIANCES, None)
    found, scores = Experiment(truth, items, appeal, True, None, False).simulate(2000, 400, rng)
    share = found.responses["value"].to_numpy()[::2].clip(0.001, 0.999)
    x = np.column_stack([scores[c].table["score"][::2] for c in PREDICTIONS])
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    assert np.corrcoef(x.T)[0, 1] == pytest.approx(0.3)
    # Averaging over participants flattens the logits by this much (Zeger, Liang and Albert).
    logits = np.log(share / (1 - share)) * np.sqrt(1 + 0.346 * VARIANCES["participant"])
    slopes, (squares,), *_ = np.linalg.lstsq(x, logits - logits.mean())
    assert slopes == pytest.approx([0.9, -0.4], abs=0.05)
    assert squares / 2000 == pytest.approx(VARIANCES["lemma"], abs=0.05)


def test_power_is_the_rate_of_clear_verdicts_in_a_literal_simulation():
    rng, clear = np.random.default_rng(0), []
    for _ in range(100):
        a, b = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 20).T
        logits = 0.8 * a + rng.normal(0, 0.3**0.5, 20) + rng.normal(0, 0.5**0.5, (10, 1))
        value, a, b = (
            np.column_stack([own, 1 - own]).ravel()
            for own in (
                (rng.random((10, 20)) < expit(logits)).mean(axis=0),
                0.5 + a / 10,
                0.5 + b / 10,
            )
        )
        responses = independent.items(20).assign(value=value, n=10.0)
        measurement = independent.Measurement("choice", None, "mean", responses)
        found = independent.stacked(x=independent.run(measurement, independent.QUICK, a=a, b=b))
        clear.append(
            verdicts(found.models, found.replicates)[0].findings[0].outcome == Outcome.CLEAR
        )
    row = wugflow.power(**STATED, lemmas=20, participants=10, simulations=100).iloc[0]
    assert 0.25 < row["power"] < 0.7 and row["power"] == pytest.approx(np.mean(clear), abs=0.15)
    assert row["power_low"] < row["model_wins"] == row["power"] < row["power_high"]


def test_equally_good_models_are_seldom_told_apart():
    equal = STATED | {"effect": (0.5, 0.5)}
    row = wugflow.power(**equal, lemmas=40, participants=20, simulations=200).iloc[0]
    assert 0.015 <= row["power"] <= 0.09 and row["model_wins"] > 0 < row["versus_wins"]


def test_participants_see_only_their_list():
    items, rng = normal_items(0, "rating"), np.random.default_rng(0)
    truth, appeal, _ = assume(None, items, ["a", "b"], "rating", (1, 0), VARIANCES, 5)
    for per_list, all_forms, n in ((None, True, 8), (None, False, 4), (10, False, 2)):
        found = Experiment(truth, items, appeal, False, per_list, all_forms).simulate(20, 8, rng)[0]
        assert found.responses["n"].tolist() == [n] * 40
        assert found.responses["value"].between(1, 5).all()


def test_ratings_have_both_verdicts_and_a_figure():
    options = STATED | {"kind": "rating", "effect": (0, 2), "simulations": 4, "participants": 20}
    table = wugflow.power(**options, lemmas=[60, 10], models=["a<", "b"])
    assert table["statistic"].tolist() == ["delta_aic_earned"] * 2 + ["r_within"] * 2
    assert table.query("lemmas == 60")["versus_wins"].tolist() == [1, 1]
    assert wugflow.power(**options, lemmas=10)["power"].tolist() == table["power"][::2].tolist()
    svg = power_curves(table).svg
    assert "Telling a&lt; from b" in svg and "60 lemmas, 20 participants, by AIC: 100%" in svg


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": None}, "state the `kind`"),
        ({"effect": ()}, "state the effects"),
        ({"effect": (1,)}, "each of the two"),
        ({"variances": {"lemma": 1}}, "state the effects"),
        ({"variances": VARIANCES | {"items": 1}}, "Did you mean 'item'"),
        ({"variances": VARIANCES | {"lemma": -1}}, "0 or more"),
        ({"correlation": None}, "State the `correlation`"),
        ({"correlation": 1}, "not between"),
        ({"lemmas": 9}, "no verdict"),
        ({"lemmas": 160, "participants": 4, "per_list": 10}, "lemmas unseen"),
        ({"simulations": 50_000}, "Ask for 1 to 100,000"),
        ({"lemmas": 2000, "participants": 2000, "simulations": 300}, "forms shown"),
        ({"all_forms": True}, "is for ratings"),
        ({"figure": "power.png"}, ".svg or .pdf"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        wugflow.power(**STATED | options)


def experiment(harmonic, folder, lemmas, people, seed):
    """From the lexicon to a run. Simulated participants follow `gcm`, and press a key."""
    made = wugflow.nonce(results=harmonic, n=400, pattern="*ik", seed=seed)
    options = {"contrast": harmony.CONTRAST, "kind": "choice", "lists": folder / "lists"}
    wugs = wugflow.design(made, results=harmonic, models="gcm,mgl", n=lemmas, **options)
    rng, score = np.random.default_rng(seed), wugs.set_index("form")["gcm"]
    liking = pd.Series(rng.normal(0, 0.4, len(score)), score.index)
    for person in range(people):
        with (folder / "lists" / f"list{person % 2 + 1}.csv").open(encoding="utf-8") as file:
            trials = pd.DataFrame(csv.DictReader(file))
        left, right = (trials[side].map(score) for side in ("form1", "form2"))
        logit = 5 * (left / (left + right) - 0.5) + trials["form1"].map(liking)
        logit += rng.normal(0, 0.6) * np.where(trials["form1"].str.endswith("m"), 1, -1)
        pressed = rng.random(len(trials)) < expit(logit - trials["form2"].map(liking))
        trials.assign(key=np.where(pressed, "f", "j")).to_csv(
            folder / f"p{person}.csv", index=False
        )
    measure = {"file": "p*.csv", "kind": "choice", "recode": {"key": {"f": "form1", "j": "form2"}}}
    measure["columns"] = {"form": ["form1", "form2"], "response": "key"}
    inputs = {"lexicon": harmonic.parent / "verbs.tsv", "wugs": "lists/wugs.tsv"}
    inputs |= {"responses": {"choice": measure}, "simulated": True, "holdout": 0}
    return run(folder / "run", data=folder, models=["gcm", "mgl"], inputs={"x": inputs})


def test_the_whole_loop(harmonic, tmp_path):
    pilot = experiment(harmonic, tmp_path / "pilot", lemmas=24, people=10, seed=1)
    study = experiment(harmonic, tmp_path / "study", lemmas=40, people=20, seed=2)
    line = ["power", "--results", pilot, "--design", wugs := tmp_path / "study/lists/wugs.tsv"]
    sizes = ["--lemmas", "10,40", "--participants", "1,20", "--simulations", 20]
    command(*line, *sizes, "-o", tmp_path / "power.tsv")
    power = read_tsv(tmp_path / "power.tsv").set_index(["lemmas", "participants"])
    assert power.loc[(40, 20), "model_wins"] >= 0.95 and power.loc[(10, 1), "power"] < 0.5
    summary = " ".join((study / "summary.txt").read_text().split())
    assert "gcm fits best" in summary and "holds at the 95% level" in summary

    # A stated effect overrides the pilot's.
    small = {"results": pilot, "design": wugs, "lemmas": 40, "participants": 20, "simulations": 5}
    turned = wugflow.power(**small, effect=(0, 1))
    assert turned["versus_wins"][0] == 1 and "simulated" in turned.attrs["assumptions"]
    for output in (wugs, pilot / "x" / "evaluation" / "trials.parquet"):
        with pytest.raises(InputError, match="is an input"):
            command(*line, "-o", output)
    with pytest.raises(InputError, match="no column 'mgl'"):
        wugflow.power(**small | {"design": read_tsv(wugs).drop(columns="mgl")})
    with pytest.raises(InputError, match="mgl predicts no differences"):
        wugflow.power(**small | {"design": read_tsv(wugs).assign(mgl=1)})
    with pytest.raises(InputError, match="no evaluated responses"):
        wugflow.power(results=harmonic)


def test_a_figure_does_not_replace_a_file_that_was_not_named(tmp_path):
    (tmp_path / "paper.pdf").write_text("mine")
    with pytest.raises(InputError, match=r"paper\.pdf exists"):
        wugflow.power(**STATED, figure=tmp_path / "paper.svg")
    assert (tmp_path / "paper.pdf").read_text() == "mine"
