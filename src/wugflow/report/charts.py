"""The figures, as SVG that the page embeds and a paper can use. Points name their word on hover."""

import math
from collections.abc import Iterable

import pandas as pd
from markupsafe import Markup

from wugflow.evaluation.wording import NAMES
from wugflow.report.rendering import render

MAX_POINTS = 1000
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]


class Axis:
    """From values to pixels, with round ticks.

    >>> [label for _, label in Axis([0.0, 0.93], 0, 100).ticks]
    ['0', '0.5']
    """

    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        margin = 0.05 * (high - low) if high - low > 1e-300 else abs(high) / 2 or 1
        self.low, self.high, self.start, self.end = low - margin, high + margin, start, end
        rough = (self.high - self.low) / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        self.ticks = [(self(n * step), f"{n * step:g}") for n in steps]

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)


def ranking(models: pd.DataFrame, statistic: str, caveat: str) -> Markup:
    """Models in the given order, each with its interval."""
    columns = ["model", statistic, f"{statistic}_low", f"{statistic}_high"]
    rows = models[columns].dropna().to_numpy().tolist()
    left = 14 + 7 * max((len(row[0]) for row in rows), default=0)
    x = Axis([0, *(value for row in rows for value in row[1:])], left, 340)
    label = NAMES[statistic]
    return render("ranking.svg", rows=rows, x=x, label=label, statistic=statistic, caveat=caveat)


def scatter(items: pd.DataFrame, title: str, measure: str, caveat: str) -> Markup:
    colours = {
        name: COLOURS[i % len(COLOURS)] for i, name in enumerate(sorted(set(items["class"])))
    }
    x, y = Axis(items["score"], 44, 262), Axis(items["value"], 200, 40)
    if len(items) > MAX_POINTS:
        title += f" ({MAX_POINTS:,} of {len(items):,})"
        items = items.sample(MAX_POINTS, random_state=0)
    points = items[["score", "value", "class", "lemma", "form"]].to_numpy().tolist()
    labels = {"title": title, "x_label": "score", "y_label": measure, "caveat": caveat}
    return render("scatter.svg", points=points, x=x, y=y, colours=colours, **labels)


def training_curve(curve: pd.DataFrame, title: str) -> Markup:
    names = {"train_loss": "training", "heldout_loss": "dataset (b)"}
    x = Axis(curve["epoch"], 44, 262)
    y = Axis([0, *curve["train_loss"], *curve["heldout_loss"]], 200, 40)
    x.ticks = [tick for tick in x.ticks if "." not in tick[1]]
    lines = [
        (name, run[["epoch", column]].dropna().to_numpy().tolist())
        for _, run in curve.groupby("seed")
        for column, name in names.items()
    ]
    colours = dict(zip(names.values(), COLOURS, strict=False))
    labels = {"title": title, "x_label": "epoch", "y_label": "loss per entry", "caveat": ""}
    return render("curve.svg", lines=lines, x=x, y=y, colours=colours, **labels)
