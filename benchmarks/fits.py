"""How the models fit people: the tables of the collection, and of the study of gender."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import yaml
from measure import ROOT, WORK, collection, wugflow
from speed import Row


def _figure(value: float) -> str:
    return "" if pd.isna(value) else f"{value:z.2f}".replace("0.", ".").replace("-", "−")


def _title(experiment: str) -> str:
    file = ROOT / "studies" / "collection" / experiment / "study.yaml"
    return yaml.safe_load(file.read_text())["title"] if file.exists() else "Mean"


def _rows(table: pd.DataFrame, total: str) -> Iterator[Row]:
    models = table.loc[table["experiment"] == total, "model"]
    yield "Experiment", *(f"`{model}`" for model in models), "Ceiling"
    for experiment, own in table.groupby("experiment", sort=False):
        own = own.set_index("model").loc[models]
        figures = own["r_within"].map(_figure)
        best = own["r_within"].round(2) == own["r_within"].round(2).max()
        cells = figures.mask(best, "**" + figures + "**") + own["informed"].gt(0).map(
            {True: "†", False: ""}
        )
        yield _title(experiment), *cells, _figure(own["ceiling"].max())


def standings(data: Path) -> Iterator[Row]:
    collection(data, "collection")
    table = pd.read_table(WORK / "collection" / "standings.tsv")
    yield from _rows(table, "all")
    fits = pd.read_table(WORK / "collection" / "evaluation.tsv")
    summed = fits[fits["language"].str.endswith("_task")].groupby("model")["aic"].sum()
    models = table.loc[table["experiment"] == "all", "model"]
    yield "Summed AIC of the task's three", *(f"−{-summed[model]:.1f}" for model in models), ""


def language_model(data: Path) -> Iterator[Row]:
    collection(data, "collection", "--config", "models=[lm,gcm,speaker]")
    table = pd.read_table(WORK / "collection" / "standings.tsv")
    ran = table.loc[(table["model"] == "lm") & (table["experiment"] != "all"), "experiment"]
    return _rows(table[table["experiment"].isin(ran)], "all with lm")


def gender(data: Path) -> Iterator[Row]:
    wugflow(
        "run",
        "mccurdy2020_gender.yaml",
        "--data",
        data / "mccurdy2020",
        "--results",
        "gender",
        cores=2,
    )
    found, pairs = (
        pd.read_table(WORK / "gender" / f"{name}.tsv").query("measure == 'production'")
        for name in ("evaluation", "differences")
    )
    found = found.set_index("model")
    yield (
        "Model",
        "`r_within`, blind",
        "With gender",
        "Difference",
        "Accuracy, blind",
        "With gender",
    )
    for pair in pairs[pairs["versus"] == pairs["model"] + "_blind"].itertuples():
        both = found.loc[[pair.versus, pair.model]]
        ends = map(_figure, (pair.r_within_difference, pair.r_within_low, pair.r_within_high))
        yield (
            f"`{pair.model}`",
            *both["r_within"].map(_figure),
            "{} ({} to {})".format(*ends),
            *both["accuracy"].map("{:.0%}".format),
        )
