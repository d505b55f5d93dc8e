"""What the paper's open ends and the experimenter's tools achieve."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from measure import LANGUAGES, ROOT, WORK, call, paper, wugflow, yoyodyne
from speed import PAPER, Row

import wugflow as api
from wugflow.evaluation.arrays import standardise
from wugflow.evaluation.beta import fit_beta

LEXICONS = {
    "Hebrew": "unimorph/heb",
    "Maltese": "unimorph/mlt",
    "Arabic": "arabic_plurals.tsv",
    "Tagalog": "unimorph/tgl",
}


def variables(data: Path) -> Iterator[Row]:
    yield (
        "Lexicon",
        "Entries",
        "Fallbacks, 1 variable",
        "With 3",
        "Cost with 3",
        "Commonest new FAPs",
    )
    for name, file in LEXICONS.items():
        fallbacks = []
        for limit in (1, 3):
            cost = wugflow(
                "patterns", data / "lexicons" / file, "--variables", limit, "-o", "p.parquet"
            )
            table = pd.read_parquet(WORK / "p.parquet").drop_duplicates(["tap1", "tap2", "cell"])
            fallbacks.append(f"{table['fap_fallback'].sum():,}")
        new = table[~table["fap_fallback"] & (table["fap1"].str.count(r"\+") > 1)]
        written = (new["fap1"] + "/" + new["fap2"]).str.replace(" ", "")
        examples = (new["lemma"] + ", " + new["form"]).groupby(written).first()
        shown = "; ".join(f"`{fap}` ({examples[fap]})" for fap in written.value_counts().index[:2])
        yield name, f"{len(table):,}", *fallbacks, cost, shown


def tested_cell(data: Path) -> Iterator[Row]:
    paper(data / "sigmorphon2021", "paper")
    overlay = ["--config", "models=[m1,m1_tested,m2,m2_tested]"]
    variants = {f"{m}_tested": {"model": m, "cells": "tested"} for m in ("m1", "m2")}
    paper(data / "sigmorphon2021", "paper", *overlay, f"variants={variants}")
    pairs = pd.read_table(PAPER / "differences.tsv").set_index(["model", "versus", "language"])
    yield "AIC, all cells minus tested cell", *LANGUAGES, "Sum"
    for model in ("m1", "m2"):
        found = (pairs.loc[model, f"{model}_tested", language] for language in (*LANGUAGES, "all"))
        yield (
            model,
            *(
                "{aic_difference:.1f} ({aic_low:.1f} to {aic_high:.1f})".format(**row)
                for row in found
            ),
        )


def known_forms(data: Path) -> Iterator[Row]:
    study = ROOT / "studies" / "dutch_known_forms.yaml"
    wugflow(
        "run",
        "--configfile",
        study,
        "--data",
        data / "sigmorphon2021",
        "--results",
        "known",
        "-c2",
        cores=2,
    )
    found = pd.read_table(WORK / "known" / "accuracy.tsv")
    table = found.pivot(index="language", columns="model", values="accuracy")
    yield "Predicted from", *table, "Entries"
    for name, inputs in yaml.safe_load(study.read_text())["inputs"].items():
        count = found.loc[found["language"] == name, "accuracy_n"].iloc[0]
        yield " and ".join(inputs["predict_from"]), *(f"{a:.1%}" for a in table.loc[name]), count


def first_form(data: Path) -> Iterator[Row]:
    paper(data / "sigmorphon2021", "paper")
    yield (
        "Language",
        "`wugflow inflect`",
        "Its time",
        "yoyodyne, trained that long",
        "Trained 3× as long",
    )
    for language in LANGUAGES:
        ours = call(
            "first_forms", PAPER / language / "patterns.parquet", "speaker", "train.tsv", "test.tsv"
        )
        theirs = (
            yoyodyne("inflect", "train.tsv", "test.tsv", n * ours.seconds).value for n in (1, 3)
        )
        yield language, f"{ours.value:.1%}", f"{ours.seconds:.0f} s", *(f"{a:.1%}" for a in theirs)


def design(data: Path) -> Iterator[Row]:
    """Ratings are simulated from one of two models. How often does that one get the lower AIC?"""
    paper(data / "sigmorphon2021", "paper")
    rng, models = np.random.default_rng(0), ["mgl", "gcm"]
    verbs = pd.read_parquet(PAPER / "eng" / "patterns.parquet").query("dataset == 'train'")["tap1"]
    parts = (
        verbs.drop_duplicates()
        .str.extract(r"^((?:[^aeiuɑɔəɛɜɪʊʌ]+ )+)([aeiuɑɔəɛɜɪʊʌ][^ ]*[^aeiuɑɔəɛɜɪʊʌ]*)$")
        .dropna()
    )
    lemmas = pd.DataFrame({"lemma": rng.choice(parts[0], 3000) + rng.choice(parts[1], 3000)})

    def choose(n: int) -> pd.DataFrame:
        return api.design(
            lemmas, results=PAPER, language="eng", tag="V;PST;1;SG", models=models, n=n
        )

    pool = choose(None)
    pool[models] = pool[models].apply(standardise)
    chosen = list(pool["lemma"].unique())

    def right(sample: list[str]) -> bool:
        items = pool[pool["lemma"].isin(sample)]
        true, false = rng.permutation(models)
        mean = 1 / (1 + np.exp(-0.7 * items[true]))
        ratings = rng.beta(6 * mean, 6 * (1 - mean))
        return (
            fit_beta(ratings, items["lemma"], items[true]).aic
            < fit_beta(ratings, items["lemma"], items[false]).aic
        )

    sizes = (5, 10, 20, 40, 80)
    yield "Lemmas", *sizes
    yield "Designed", *(f"{np.mean([right(chosen[:n]) for _ in range(300)]):.0%}" for n in sizes)
    yield (
        "Random",
        *(
            f"{np.mean([right(rng.choice(chosen, n, False)) for _ in range(300)]):.0%}"
            for n in sizes
        ),
    )
