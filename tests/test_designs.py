"""Every design, from participants' files to the tables, the verdict and R."""

import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from in_r import LIBRARIES, has_r
from support import EXAMPLE, ROOT, SHARED, needs_shared, read_tsv, run

import wugflow
from wugflow.errors import InputError


def own(designs, table, language):
    return read_tsv(designs / f"{table}.tsv").query("language == @language")


def test_items_and_trials_hold_the_files_responses(designs):
    rated = pd.read_csv(designs.parent / "ratings.csv")
    items, trials = (own(designs, table, "rated") for table in ("items", "trials"))
    assert list(items)[:8] == ["language", "measure", "lemma", "form", "tag", "class", "value", "n"]
    means = rated.groupby("form")["rating"].mean()
    assert items["value"].tolist() == pytest.approx(means[items["form"]].tolist())
    both = trials.merge(rated, on=["participant", "form"], validate="1:1")
    assert both["response"].eq(both["rating"]).all() and both["age_x"].eq(both["age_y"]).all()
    assert both["trial.covariate"].tolist() == pytest.approx(both["trial_y"].tolist())
    scored = wugflow.score(
        items[["lemma", "form", "tag"]], results=designs, language="rated", model="mgl"
    )
    assert items["mgl"].tolist() == pytest.approx(scored["score"].tolist())


def test_r_within_of_a_choice_is_r_over_lemmas(designs):
    items = own(designs, "items", "chosen")
    found = own(designs, "evaluation", "chosen").set_index("model")["r_within"]
    first = items["class"] == "'-ed"
    for model, weight in (("gcm", items["gcm"]), ("oracle", np.exp(items["oracle"]))):
        share = weight / weight.groupby(items["lemma"]).transform("sum")
        assert found[model] == pytest.approx(share[first].corr(items["value"][first]), abs=1e-6)
    assert found.idxmax() == "oracle"


def test_each_design_gets_its_model(designs):
    fits = read_tsv(designs / "regressions.tsv").query("model == 'gcm' and family != 'beta'")
    assert fits["family"].tolist() == ["ordinal", "binomial", "multinomial"]
    assert "prediction:age" in fits["formula"].iloc[1]
    assert fits["estimate:trial.covariate"].iloc[0] > 2 * fits["se:trial.covariate"].iloc[0]


@pytest.mark.skipif(not has_r(), reason="no R")
def test_the_manuals_r_code_repeats_a_fit(designs):
    code = re.search(r"```r\n(.*?)```", (ROOT / "docs" / "statistics.md").read_text(), re.S)[1]
    for language, measure in (
        ("chosen", "choice"),
        ("rated", "rating"),
        ("produced", "production"),
    ):
        text = code.replace('"eng"', f'"{language}"').replace('"rating"', f'"{measure}"')
        slope = 's <- coef(summary(fit)); if (is.list(s)) s <- s$cond; cat(s["prediction", 1])'
        script = f"{LIBRARIES}\n{text}\n{slope}"
        done = subprocess.run(
            ["Rscript", "-"], input=script, cwd=designs, capture_output=True, text=True
        )
        ours = own(designs, "regressions", language).query("model == 'mgl'").iloc[0]
        assert float(done.stdout) == pytest.approx(ours["slope"], rel=0.02), done.stderr


@pytest.mark.parametrize(
    ("language", "file", "settings"),
    [
        ("rated", "ratings.csv", {"scale": (1, 7), "aggregate": "mean", "covariates": ["trial"]}),
        ("chosen", "choices.csv", {"kind": "choice", "interactions": ["age"]}),
        ("produced", "productions.csv", {"kind": "production"}),
    ],
)
def test_evaluate_agrees_with_the_run_though_the_scores_have_more(
    designs, language, file, settings
):
    scores = pd.read_table(
        designs / language / "scores" / "gcm.dev.tsv", names=["lemma", "form", "tag", "score"]
    )
    scores.loc[len(scores)] = ["z ɪ p", "z ɪ p t", "V;PST", 1]
    given = {"wugs": designs.parent / "wugs.csv", **settings}
    for table, columns in (("evaluation", ["r_within", "aic"]), ("regressions", ["loglik"])):
        found = wugflow.evaluate(designs.parent / file, {"gcm": scores}, table=table, **given)
        ours, theirs = (
            t.query("model == 'gcm'")[columns] for t in (found, own(designs, table, language))
        )
        assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), rel=1e-6)
    assert "gcm is the only model" in found.attrs["verdict"]


def test_one_stray_word_does_not_make_a_factor(designs):
    choices = pd.read_csv(designs.parent / "choices.csv", dtype=str)
    choices.loc[3, "age"] = "twenty"
    with pytest.raises(InputError, match="row 4: the age 'twenty' is not a number"):
        wugflow.evaluate(
            choices, {"a": designs.parent / "oracle.csv"}, kind="choice", covariates=["age"]
        )


def test_standings_average_over_one_set_of_experiments(designs):
    table = read_tsv(designs / "standings.tsv").set_index(["experiment", "model"])
    each = read_tsv(designs / "evaluation.tsv").pivot(
        index="language", columns="model", values="r_within"
    )
    assert table.at[("all", "mgl"), "r_within"] == pytest.approx(each["mgl"].mean())
    assert np.isnan(table.at[("all", "oracle"), "r_within"])
    some = table.loc["all with oracle"]
    assert some.at["mgl", "r_within"] == pytest.approx(each["mgl"].drop("produced").mean())
    assert some.at["mgl", "difference"] == pytest.approx(
        some.at["mgl", "r_within"] - some.at["oracle", "r_within"]
    )
    assert some.at["mgl", "difference_high"] < 0 and set(some["experiments"]) == {2}
    marked = table.index[table["informed"] > 0]
    assert set(marked) == {
        (e, m) for e in ("rated", "all", "all with oracle") for m in ("gcm", "gcm.tuned")
    }


@needs_shared
def test_the_model_that_tracks_the_choices_is_the_one_with_an_r_within(tmp_path):
    folder = SHARED / "exports" / "choice_verdict"
    responses = {"choice": {"file": "trials.csv", "kind": "choice"}}
    inputs = {"x": {"lexicon": "lexicon.tsv", "wugs": "wugs.tsv", "responses": responses}}
    systems = {name: {"dev": f"{name}.tsv"} for name in ("tracks", "blind")}
    run(tmp_path, data=folder, models=["mgl"], holdout=0, inputs=inputs, systems=systems)
    found = read_tsv(tmp_path / "evaluation.tsv").set_index("model")
    assert found.at["tracks", "r_within"] == pytest.approx(1, abs=1e-3)
    assert np.isnan(found.at["blind", "r_within"]) and not found["reversed"].any()
    assert "No verdict: there are 6 lemmas" in (tmp_path / "summary.txt").read_text()


@needs_shared
def test_a_published_file_brings_its_warning_to_any_study(tmp_path):
    raw = SHARED / "data" / "collection" / "raw" / "sigmorphon" / "2021Task0" / "part2"
    responses = {"rating": {"file": str(raw / "eng.judgements.dev"), "scale": [0, 7]}}
    inputs = {"x": {"lexicon": "studies/example/eng.train", "responses": responses}}
    inputs["x"]["same_tags"] = {"V;PST;1;SG": "V;PST"}
    run(
        tmp_path,
        data=ROOT,
        models=["mine", "m4"],
        variants={"mine": {"model": "speaker"}},
        holdout=0,
        inputs=inputs,
    )
    assert (
        "Note: mine was designed with the responses of x" in (tmp_path / "summary.txt").read_text()
    )


@pytest.mark.parametrize("models", [["m4"], ["m4", "mgl"]])
def test_studies_too_small_or_flat_for_a_verdict_still_get_a_report(designs, tmp_path, models):
    rated, chosen = (pd.read_csv(designs.parent / f"{n}.csv") for n in ("ratings", "choices"))
    scale = {"scale": [1, 7], "aggregate": "mean"}
    cases = {
        "one_form": (rated[rated["form"] == rated["form"][0]], scale),
        "one_lemma": (rated[rated["lemma"] == rated["lemma"][0]], scale),
        "one_class": (rated[rated["class"] == "-ed"], scale | {"scale": "unbounded"}),
        "same_rating": (rated.assign(rating=7), scale),
        "no_rival": (chosen.drop_duplicates("lemma"), {"kind": "production", "min_people": 1}),
    }
    inputs = {}
    for name, (table, settings) in cases.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        responses = {"measure": {"file": f"{name}.csv", **settings}}
        inputs[name] = {
            "lexicon": str(EXAMPLE / "eng.train"),
            "tag": "V;PST",
            "responses": responses,
        }
    tune = {"m4": {"weighting": ["types"]}}
    out = run(tmp_path / "out", data=tmp_path, models=models, holdout=0, inputs=inputs, tune=tune)
    said = " ".join((out / "summary.txt").read_text().split())
    for name in ("one_form", "one_lemma", "same_rating", "no_rival"):
        assert f"{name}: measure. No verdict" in said
    assert not re.search(r"\bnan\b|<NA>", said + (out / "report.html").read_text(), re.I)
