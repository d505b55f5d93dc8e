"""The report's charts."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from wugflow.evaluation.tables import EARNED, ENDS
from wugflow.report.figures.drawing import COLOURS, TWO_COLUMNS, Chart, Figure, drawn, width_of

MAX_POINTS = 1000
_FEW_ANSWERS, _BINS = 4, 15
_AXES = {
    EARNED: "ΔAIC (lower is better)",
    "pearson": "Pearson's r",
    "r_within": "r within classes",
}
_CEILINGS = {"pearson": "ceiling", "r_within": "ceiling_within"}
_SHADES = LinearSegmentedColormap.from_list("", ["#ffffff", "#2b8cc4"])
_REST = "all other classes"


def ranking(models: pd.DataFrame, statistic: str, title: str, caption: str) -> Figure:
    """The models, best first, each with its interval."""
    models = models.dropna(subset=statistic)
    models = models.sort_values(statistic, ascending=statistic == EARNED, kind="stable")
    value, low, high = (models[statistic + end] for end in ENDS)
    ceiling = models[_CEILINGS[statistic]].max() if statistic in _CEILINGS else np.nan
    rows, digits = range(len(models)), 1 if statistic == EARNED else 2

    def draw(chart: Chart) -> None:
        axes = chart.axes
        axes.axvline(0, color="#777", linewidth=0.6)
        if pd.notna(ceiling):
            axes.axvline(ceiling, color="black", linewidth=0.6, linestyle="--")
        axes.hlines(rows, low, high, COLOURS[0])
        words = [f"{name}: {v:z.{digits}f}" for name, v in zip(models["model"], value, strict=True)]
        chart.plot(value, rows, words=words, markersize=5)
        axes.set_yticks(rows, models["model"])
        axes.set(xlabel=_AXES[statistic], ylim=(len(rows) - 0.4, -0.6))
        axes.locator_params("x", nbins=5)

    said = ["Lines are 95% intervals."] * bool(low.notna().any())
    said += ["The dashed line is the noise ceiling."] * bool(pd.notna(ceiling))
    return drawn(title, " ".join([*said, caption]), draw, 13 * len(rows) + 3)


def standings(table: pd.DataFrame, models: list[str], title: str, caption: str) -> Figure:
    """`r_within` of each `model` in each `experiment`, with its `mark`, and the `best` in bold."""
    x, (y, experiments) = (
        pd.Index(models).get_indexer(table["model"]),
        pd.factorize(table["experiment"]),
    )
    shades = np.zeros((len(experiments), len(models)))
    shades[y, x] = table["r_within"].fillna(0)

    def draw(chart: Chart) -> None:
        axes = chart.axes
        axes.pcolormesh(shades, cmap=_SHADES, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
        for column, row, cell in zip(x, y, table.itertuples(), strict=True):
            text = "–" if pd.isna(cell.r_within) else f"{cell.r_within:z.2f}".replace("-", "−")
            style: dict[str, Any] = {
                "ha": "center",
                "va": "center_baseline",
                "weight": "bold" if cell.best else "normal",
            }
            axes.text(column + 0.5, row + 0.5, text + cell.mark, **style)
        upright = len(models) * (width_of(models) + 4) > TWO_COLUMNS - 20 - width_of(experiments)
        chart.above = width_of(models) if upright else 8
        axes.set_xticks(np.arange(len(models)) + 0.5, models, rotation=90 * upright)
        axes.set_yticks(np.arange(len(experiments)) + 0.5, experiments)
        axes.invert_yaxis()
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)

    return drawn(title, caption, draw, 15 * len(experiments), TWO_COLUMNS)


def scatter(items: pd.DataFrame, kind: str, title: str, caption: str) -> Figure:
    """Each item's response against the model's prediction."""
    classes = items["class"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    is_two_way = items.groupby("prompt")["class"].agg(["size", "nunique"]).eq(2).all(axis=None)
    if kind == "choice" and len(classes) == 2 and is_two_way:
        # The other class would only mirror this one.
        items = items[items["class"] == classes.index[0]]
    shown = list(classes.index[: len(COLOURS) - (len(classes) > len(COLOURS))])
    items = items.assign(about=items["lemma"] + " → " + items["form"])
    items["class"] = items["class"].where(items["class"].isin(shown), _REST)
    if kind != "rating" and items["n"].median() < _FEW_ANSWERS and len(items) > 5 * _BINS:
        items = _pooled(items)
        caption = f"Forms have few answers, so a mark pools those with like predictions. {caption}"
    if len(items) > MAX_POINTS:
        caption = f"A random {MAX_POINTS:,} of the {len(items):,} forms. {caption}"
        items = items.sample(MAX_POINTS, random_state=0)

    def draw(chart: Chart) -> None:
        for name in [*shown, _REST]:
            if len(own := items[items["class"] == name]):
                chart.plot(own["prediction"], own["value"], name, list(own["about"]), alpha=0.75)
        chart.axes.locator_params(nbins=5)
        chart.axes.set(xlabel="Score", ylabel="Rating")
        if kind != "rating":
            response = "Share chosen" if kind == "choice" else "Share produced"
            chart.axes.set(xlabel="Predicted share", ylabel=response, ylim=(-0.03, 1.03))

    return drawn(title, caption, draw, 150)


def _pooled(items: pd.DataFrame) -> pd.DataFrame:
    place = items.groupby("class")["prediction"].rank(pct=True)
    sums = items[["prediction", "value"]].mul(items["n"], axis=0).assign(n=items["n"], forms=1)
    sums = sums.groupby([items["class"], (place * _BINS - 1e-9).astype(int).rename("bin")]).sum()
    means = sums[["prediction", "value"]].div(sums["n"], axis=0)
    return means.assign(about=sums["forms"].astype("str") + " forms").reset_index()


def training_curve(curve: pd.DataFrame, title: str) -> Figure:
    def draw(chart: Chart) -> None:
        for _, run in curve.groupby("seed"):
            for column, name in (("train_loss", "training"), ("heldout_loss", "held-out words")):
                if run[column].notna().any():
                    chart.plot(run["epoch"], run[column], name, linestyle="-")
        chart.axes.locator_params("x", integer=True)
        chart.axes.set(xlabel="Epoch", ylabel="Loss per entry", ylim=(0, None))

    return drawn(title, "Each seed has its own lines." * (curve["seed"].nunique() > 1), draw, 120)
