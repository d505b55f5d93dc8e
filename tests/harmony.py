"""A simulated language in spelling, with vowel harmony and verbs in -ik that vary."""

import random

import pandas as pd

import wugflow

BACK, FRONT = "aou", "eöü"
CONTRAST = ["lakik > lakok, lakom", "kelik > kelek, kelem"]


def lexicon():
    rng, rows = random.Random(0), {}
    while len(rows) < 500:
        vowels, stem = (
            rng.choice([BACK, FRONT]),
            rng.choice(["", "", "st", "pr"]) or rng.choice("ptkbdml"),
        )
        for coda in rng.choice([["ptklmrsz"], [["l", "r", "nd", "v"], "ptklmrsz"]]):
            stem += rng.choice(vowels) + rng.choice(coda)
        is_ik = rng.random() < 0.5
        last = "m" if is_ik and rng.random() < (0.85 if stem[-1] in "szlr" else 0.25) else "k"
        rows[stem + "ik" * is_ik] = stem + ("o" if vowels == BACK else "e") + last
    return pd.DataFrame({"lemma": list(rows), "form": list(rows.values()), "tag": "V;1;SG"})


def train(folder):
    lexicon().to_csv(folder / "verbs.tsv", sep="\t", index=False)
    for model in ("mgl", "gcm"):
        wugflow.train(folder / "verbs.tsv", model, results=folder / "run", language="x", holdout=0)
