"""The report's charts."""

import pandas as pd

from wugflow.evaluation.tables import EARNED, ENDS
from wugflow.report.figures.drawing import (
    COLOURS,
    TWO_COLUMNS,
    Chart,
    Figure,
    category,
    quantity,
    series,
)

MAX_POINTS = 1000
_FEW_ANSWERS, _BINS = 4, 15
_AXES = {
    EARNED: "ΔAIC against no model (lower is better)",
    "pearson": "Pearson's r (higher is better)",
    "r_within": "r within classes (higher is better)",
}


def ranking(models: pd.DataFrame, statistic: str, title: str, caption: str) -> Figure:
    """The models, best first, each with its interval."""
    data = models[["model", *(statistic + end for end in ENDS)]]
    data = data.set_axis(["model", "value", "low", "high"], axis=1).dropna(subset="value")
    data = data.sort_values("value", ascending=statistic == EARNED, kind="stable")
    digits = 1 if statistic == EARNED else 2
    data["about"] = data["model"] + ": " + data["value"].map(f"{{:z.{digits}f}}".format)
    said = ["Lines are 95% intervals."] if data["low"].notna().any() else []
    y = {"y": category("model", list(data["model"]), axis={"ticks": False, "domain": False})}
    axis, colour = _AXES[statistic], COLOURS[0]
    layers = [
        {"mark": {"type": "rule", "color": "#777"}, "encoding": {"x": {"datum": 0}}},
        {
            "mark": {"type": "rule", "color": colour, "strokeWidth": 1.2, "aria": False},
            "encoding": y | {"x": quantity("low", axis), "x2": {"field": "high"}},
        },
        {
            "mark": {"type": "circle", "color": colour, "opacity": 1, "size": 32},
            "encoding": y | {"x": quantity("value", axis), "description": {"field": "about"}},
        },
    ]
    ceiling = models.get({"pearson": "ceiling", "r_within": "ceiling_within"}.get(statistic))
    if ceiling is not None and ceiling.notna().any():
        said.append("The dashed line is the noise ceiling.")
        dashed = {"type": "rule", "strokeDash": [3, 2], "aria": False}
        layers.append({"mark": dashed, "encoding": {"x": {"datum": float(ceiling.max())}}})
    caption = " ".join([*said, caption])
    return Figure(title, caption, data, {"height": {"step": 14}, "layer": layers})


def standings(table: pd.DataFrame, title: str, caption: str) -> Figure:
    """`r_within` of each `model` in each `experiment`, with a `mark` after it."""
    data = table.assign(
        text=table["r_within"].map("{:z.2f}".format).where(table["r_within"].notna())
    )
    data["text"] = data["text"].str.replace("-", "−").fillna("–") + data["mark"]
    data["about"] = data["model"] + ", " + data["experiment"] + ": " + data["text"]
    models, experiments = (list(data[column].unique()) for column in ("model", "experiment"))
    bare = {"ticks": False, "domain": False}
    slanted = {"labelAngle": -40 * (len(models) * max(map(len, models)) > 70)}
    place = {
        "x": category("model", models, axis=bare | slanted | {"orient": "top"}),
        "y": category("experiment", experiments, axis=bare),
    }
    shades = {
        "domain": [0, 1],
        "range": ["#ffffff", "#2b8cc4"],
        "clamp": True,
        "interpolate": "rgb",
    }
    cells = {"color": quantity("shade", None, scale=shades, legend=None)}
    text = {"text": {"field": "text"}}
    layers = [
        {
            "mark": {"type": "rect", "stroke": "white"},
            "encoding": cells | {"description": {"field": "about"}},
        },
        *(
            {
                "transform": [{"filter": {"field": "best", "equal": best}}],
                "mark": {"type": "text", "fontWeight": weight, "aria": False},
                "encoding": text,
            }
            for best, weight in ((True, "bold"), (False, "normal"))
        ),
    ]
    data = data.assign(shade=data["r_within"].fillna(0))
    data = data[["model", "experiment", "shade", "text", "about", "best"]]
    chart = {"height": {"step": 16}, "encoding": place, "layer": layers}
    return Figure(title, caption, data, chart, TWO_COLUMNS)


def scatter(items: pd.DataFrame, kind: str, title: str, caption: str) -> Figure:
    """Each item's response against the model's prediction."""
    x, y = "Score", "Rating"
    scale: Chart = {"zero": False}
    classes = items["class"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    if kind != "rating":
        x, y = "Predicted share", "Share chosen" if kind == "choice" else "Share produced"
        scale = {"domain": [0, 1]}
        prompts = items.groupby("prompt")["class"]
        if (
            kind == "choice"
            and len(classes) == 2
            and prompts.agg(["size", "nunique"]).eq(2).all(axis=None)
        ):
            # The other class would only mirror this one.
            classes = classes.iloc[:1]
            items = items[items["class"] == classes.index[0]]
    items = items.assign(about=items["lemma"] + " → " + items["form"])
    if kind != "rating" and items["n"].median() < _FEW_ANSWERS and len(items) > 5 * _BINS:
        items = _pooled(items)
        caption = (
            f"A form has few answers, so a mark pools forms with similar predictions. {caption}"
        )
    if len(items) > MAX_POINTS:
        caption = f"A random {MAX_POINTS:,} of the {len(items):,} forms. {caption}"
        items = items.sample(MAX_POINTS, random_state=0)
    shown = list(classes.index[: len(COLOURS) - (len(classes) > len(COLOURS))])
    data = pd.DataFrame(
        {
            "x": items["prediction"],
            "y": items["value"],
            "class": items["class"].where(items["class"].isin(shown), "all other classes"),
            "about": items["about"],
        }
    )
    shown += ["all other classes"] * (len(shown) < len(classes))
    encoding = {
        "x": quantity("x", x, scale={"zero": False}, axis={"format": ".3~g"}),
        "y": quantity("y", y, scale=scale),
        "description": {"field": "about"},
    }
    mark = {"type": "point", "filled": True, "size": 16, "opacity": 0.75}
    chart = {"height": 150, "mark": mark, "encoding": encoding | series("class", shown)}
    return Figure(title, caption, data, chart)


def _pooled(items: pd.DataFrame) -> pd.DataFrame:
    place = items.groupby("class")["prediction"].rank(pct=True)
    sums = items[["prediction", "value"]].mul(items["n"], axis=0).assign(n=items["n"], forms=1)
    sums = sums.groupby([items["class"], (place * _BINS - 1e-9).astype(int).rename("bin")]).sum()
    means = sums[["prediction", "value"]].div(sums["n"], axis=0)
    return means.assign(about=sums["forms"].astype("str") + " forms").reset_index()


def training_curve(curve: pd.DataFrame, title: str) -> Figure:
    names = {"train_loss": "training words", "heldout_loss": "held-out words"}
    data = (
        curve.rename(columns=names).melt(["seed", "epoch"], list(names.values()), "words").dropna()
    )
    styles = series("words", list(data["words"].unique()))
    epochs = {"format": "d", "tickMinStep": 1}
    encoding = {
        "x": quantity("epoch", "Epoch", scale={"zero": False}, axis=epochs),
        "y": quantity("value", "Loss per entry"),
        "detail": {"field": "seed"},
        "color": styles["color"],
    }
    layers = [
        {"mark": {"type": "line", "strokeWidth": 1, "aria": False}},
        {"mark": {"type": "point", "filled": True, "size": 16, "aria": False}, "encoding": styles},
    ]
    caption = "Each seed has its own lines." * (curve["seed"].nunique() > 1)
    return Figure(title, caption, data, {"height": 130, "encoding": encoding, "layer": layers})
