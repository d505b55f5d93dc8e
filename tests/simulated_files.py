"""Simulated participants' files of each design, for the example's English wugs."""

import numpy as np
import pandas as pd
from support import EXAMPLE, run

WUGS = pd.read_table(EXAMPLE / "eng.judgements.dev", names=["lemma", "form", "tag", "truth"])
WUGS["class"] = np.where(WUGS.duplicated("lemma"), "ɪ → ʌ & co", "-ed")


def write_files(folder, people=12):
    rng = np.random.default_rng(0)
    rows = WUGS.merge(pd.DataFrame({"participant": range(people)}), how="cross")
    rows["age"] = rng.integers(18, 70, people)[rows["participant"]]
    rows["trial"] = rng.permutation(len(rows)) / len(rows)
    felt = rows["truth"] + rng.normal(0, 0.5, people)[rows["participant"]] + rows["trial"]
    rows["rating"] = (felt + rng.normal(0, 1, len(rows))).round().clip(1, 7)
    rows.drop(columns="truth").to_csv(folder / "ratings.csv", index=False)

    rows["appeal"] = 0.6 * rows["truth"] + rng.gumbel(size=len(rows))
    picked = rows.loc[rows.groupby(["participant", "lemma"])["appeal"].idxmax()]
    picked = picked[["participant", "lemma", "form", "age"]].rename(columns={"form": "response"})
    picked.to_csv(folder / "choices.csv", index=False)
    picked.loc[rng.random(len(picked)) < 0.05, "response"] = "d ʌ n əʊ"
    picked.to_csv(folder / "productions.csv", index=False)
    WUGS.drop(columns="truth").to_csv(folder / "wugs.csv", index=False)
    known = WUGS.assign(score=WUGS["truth"] - 7)
    known[["lemma", "form", "tag", "score"]].to_csv(folder / "oracle.csv", index=False)


def run_study(folder):
    write_files(folder)
    rating = {"file": "ratings.csv", "scale": [1, 7], "aggregate": "mean", "covariates": ["trial"]}
    choice = {"file": "choices.csv", "kind": "choice", "interactions": ["age"]}
    production = {"file": "productions.csv", "kind": "production"}
    shared = {"lexicon": str(EXAMPLE / "eng.train"), "wugs": "wugs.csv", "simulated": True}
    inputs = {
        "rated": {"title": "Rated verbs", "responses": {"rating": rating}, "informed": ["gcm"]},
        "chosen": {"title": "Chosen verbs", "responses": {"choice": choice}},
        "produced": {"responses": {"production": production}, "same_segments": {"ɜː": "ə"}},
        "unasked": {},
    }
    run(
        folder / "out",
        data=folder,
        models=["m4", "mgl", "gcm"],
        holdout=0,
        tune={"gcm": {"sensitivity": [0.2, 0.8]}},
        systems={"oracle": {"dev": "oracle.csv", "languages": ["rated", "chosen"]}},
        inputs={name: shared | own for name, own in inputs.items()},
    )
