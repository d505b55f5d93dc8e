"""One run of a study whose languages differ in size, measures and models. All is simulated."""

import json
import re

import pandas as pd
import pytest
from simulated_files import WUGS, write_files
from support import EXAMPLE, read_tsv, run

from wugflow.evaluation.notation import variable


@pytest.fixture(scope="module")
def uneven(built):
    def build(folder):
        write_files(folder)
        choices = pd.read_csv(folder / "choices.csv")
        lemmas = choices["lemma"].unique()
        few = choices["lemma"].isin(lemmas[:6])
        choices["centred"] = choices["participant"] / 10 - 0.55
        choices["seldom"] = choices["centred"].where(few)
        choices.to_csv(folder / "all.csv", index=False)
        choices[few].to_csv(folder / "few.csv", index=False)
        wugs = WUGS[["lemma", "form", "tag"]]
        wugs.to_csv(folder / "wugs.csv", index=False)
        wugs.assign(score=1).to_csv(folder / "flat.csv", index=False)

        def choice(file, *covariates):
            return {"file": file, "kind": "choice", "covariates": list(covariates)}

        rating = {"file": "ratings.csv", "scale": [1, 7], "aggregate": "mean"}
        measures = {
            "main": {"choice": choice("all.csv", "centred"), "rating": rating},
            "pilot": {"choice": choice("few.csv")},
            "sparse": {"other": choice("all.csv", "seldom")},
        }
        shared = {"lexicon": str(EXAMPLE / "eng.train"), "wugs": "wugs.csv", "simulated": True}
        run(
            folder / "out",
            data=folder,
            models=["mgl"],
            holdout=0,
            tune={"gcm": {"sensitivity": [0.2, 0.8]}},
            systems={
                "flat": {"dev": "flat.csv", "languages": ["sparse"]},
                "oracle": {"dev": "oracle.csv", "languages": ["pilot"]},
            },
            inputs={name: shared | {"responses": own} for name, own in measures.items()},
        )

    return built("uneven", build) / "out"


def test_a_negative_covariate_is_a_number_for_r(uneven):
    centred = read_tsv(uneven / "trials.tsv")["centred"].dropna()
    assert centred.dtype == float and centred.min() == pytest.approx(-0.55)


def test_a_name_cannot_leave_its_backticks():
    assert variable("a`+stop()+`b\\") == r"`a\`+stop()+\`b\\`"


def test_a_total_without_a_verdict_hides_no_languages_own(uneven, tmp_path):
    inputs = {
        name: {
            "lexicon": str(EXAMPLE / "eng.train"),
            "wugs": "wugs.csv",
            "simulated": True,
            "responses": {"choice": {"file": file, "kind": "choice"}},
        }
        for name, file in (("main", "all.csv"), ("pilot", "few.csv"))
    }
    run(tmp_path, data=uneven.parent, models=["mgl"], holdout=0, inputs=inputs)
    said = " ".join((tmp_path / "summary.txt").read_text().split())
    assert "main: choices. Within classes" in said
    assert "simulated responses" in said and "simulated ratings" not in said


def test_a_model_of_one_small_language_has_its_own_column(uneven):
    assert ">oracle<" in (uneven / "figures" / "standings.svg").read_text()


def test_a_card_has_a_tuned_models_score_for_the_ratings(uneven):
    page = (uneven / "report.html").read_text()
    shown = json.loads(re.search(r'\["gcm.tuned, for ratings", ?(\[.*?\])\]', page)[1])
    rated = read_tsv(uneven / "items.tsv").query("measure == 'rating'")
    assert sorted(map(float, shown)) == pytest.approx(sorted(rated["gcm.tuned"]), rel=1e-3)
    assert "class was its change" in page
