"""The figure of a power analysis."""

import pandas as pd

from wugflow.evaluation.wording import NAMES
from wugflow.report.figures.drawing import Chart, Figure, drawn

_USUAL_AIM = 0.8


def power_curves(table: pd.DataFrame) -> Figure:
    """Power against lemmas, with a line for each number of participants and each statistic."""
    people = table["participants"].astype("str").add(" participants").fillna("")
    statistics = list(map(NAMES.__getitem__, table["statistic"].unique()))

    def draw(chart: Chart) -> None:
        chart.axes.axhline(100 * _USUAL_AIM, color="#999999", linewidth=0.6)
        for (statistic, who), own in table.groupby(["statistic", people], sort=False):
            name, x, y = NAMES[statistic], own["lemmas"], 100 * own["power"]
            labels = [
                f"{n} lemmas, {who or 'as piloted'}, by {name}: {p:.0f}%"
                for n, p in zip(x, y, strict=True)
            ]
            chart.plot(x, y, who, labels, linestyle="-" if name == statistics[0] else "--")
            ends = (100 * own[f"power_{end}"] for end in ("low", "high"))
            chart.axes.vlines(x, *ends, color=chart.series[who].get_color(), linewidth=0.5)
        sizes = table["lemmas"].unique()
        chart.axes.set(xscale="log", xlabel="Lemmas", ylabel="Told apart (%)", ylim=(0, 100))
        chart.axes.set_xticks(sizes, list(map(str, sizes)))
        chart.axes.minorticks_off()

    first = table.iloc[0]
    caption = (
        f"By {', and in dashes by '.join(statistics)}. Each point has {first['simulations']:,} "
        f"simulated experiments and a 95% interval. {table.attrs['assumptions']}"
    )
    return drawn(f"Telling {first['model']} from {first['versus']}", caption, draw, 120)
