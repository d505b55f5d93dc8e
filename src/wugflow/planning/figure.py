"""The figure of a power analysis."""

import pandas as pd

from wugflow.evaluation.wording import NAMES
from wugflow.report.figures.drawing import Chart, Figure, category, quantity, series

_USUAL_AIM = 0.8


def power_curves(table: pd.DataFrame) -> Figure:
    """Power against lemmas, with a line for each number of participants and each statistic."""
    people = table["participants"].astype("str").add(" participants").fillna("as in the pilot")
    data = table[["lemmas", "power", "power_low", "power_high"]].assign(
        people=people, statistic="by " + table["statistic"].map(NAMES)
    )
    data["about"] = people + ", " + data["lemmas"].astype("str") + " lemmas, " + data["statistic"]
    data["about"] += data["power"].map(": {:.0%}".format)
    styles, statistics = series("people", list(people.unique())), list(data["statistic"].unique())
    ticks = {"values": data["lemmas"].unique().tolist(), "format": "d"}
    x = {
        "x": quantity(
            "lemmas", "Lemmas", scale={"type": "log", "padding": 8, "nice": False}, axis=ticks
        )
    }
    share: Chart = {"title": "Told apart", "scale": {"domain": [0, 1]}, "axis": {"format": ".0%"}}
    line = x | {"y": quantity("power", **share), "color": styles["color"]}
    dashes = category("statistic", statistics, scale={"range": [[1, 0], [4, 2]]})
    dashes["legend"] = {"orient": "top", "symbolType": "stroke", "symbolSize": 200}
    layers = [
        {"mark": {"type": "rule", "color": "#777"}, "encoding": {"y": {"datum": _USUAL_AIM}}},
        {
            "mark": {"type": "rule", "strokeWidth": 0.6, "aria": False},
            "encoding": line | {"y": quantity("power_low", **share), "y2": {"field": "power_high"}},
        },
        {
            "mark": {"type": "line", "strokeWidth": 1, "aria": False},
            "encoding": line | {"strokeDash": dashes},
        },
        {
            "mark": {"type": "point", "filled": True, "size": 22, "opacity": 1},
            "encoding": line | styles | {"description": {"field": "about"}},
        },
    ]
    first = table.iloc[0]
    caption = (
        f"{first['simulations']:,} simulated experiments for each point, with 95% intervals. "
        + table.attrs["assumptions"]
    )
    chart = {"height": 130, "layer": layers}
    return Figure(f"Telling {first['model']} from {first['versus']}", caption, data, chart)
