"""From a chart in Vega-Lite to SVG and PDF, as wide as a journal's column."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import wrap
from typing import Any

import pandas as pd
import vl_convert

from wugflow.atomic import write_bytes, write_text

COLUMN, TWO_COLUMNS = 240, 490
"""In points: 85 and 173 mm."""
# Okabe and Ito's colours, in an order in which neighbours also differ in grey. Shapes go with them.
COLOURS = ["#0072b2", "#e69f00", "#000000", "#56b4e9", "#d55e00", "#009e73", "#999999"]
SHAPES = ["circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left"]
_TEXT = {"labelFontSize": 8, "titleFontSize": 8, "titleFontWeight": "normal", "labelLimit": 0}
_STYLE = {
    # The converter brings this font, which has the IPA. Arial and Helvetica have its widths.
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "title": {"fontSize": 9, "subtitleFontSize": 8, "anchor": "start", "offset": 6},
    "axis": _TEXT | {"gridColor": "#e6e6e6", "tickCount": 5, "aria": False},
    "legend": _TEXT | {"orient": "bottom", "title": None, "offset": 6, "symbolSize": 30},
    "text": {"fontSize": 8},
    "view": {"stroke": None},
}

Chart = dict[str, Any]


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    """What must be seen with it, wherever it is pasted."""
    data: pd.DataFrame
    chart: Chart
    width: int = COLUMN

    @cached_property
    def _drawn(self) -> str:
        letters = self.width // 5
        title = {
            "text": wrap(self.title, letters),
            "subtitle": wrap(self.caption, letters * 6 // 5),
        }
        rows = self.data.astype(object).where(self.data.notna(), None).to_dict("records")
        whole = {"title": title, "data": {"values": rows}, "config": _STYLE, "width": self.width}
        whole |= {"autosize": {"type": "fit-x", "contains": "padding"}, "padding": 3}
        return str(vl_convert.vegalite_to_svg(whole | self.chart, allowed_base_urls=[]))

    @property
    def svg(self) -> str:
        """Its units are points, as the PDF's are."""
        start, rest = self._drawn.split(">", 1)
        return (
            start.replace('" height=', 'pt" height=').replace('" viewBox', 'pt" viewBox')
            + ">"
            + rest
        )

    def save(self, path: Path) -> None:
        """As both SVG and PDF."""
        write_text(self.svg, path.with_suffix(".svg"))
        write_bytes(vl_convert.svg_to_pdf(self._drawn), path.with_suffix(".pdf"))


def quantity(field: str, title: str | None, **options: Any) -> Chart:
    return {"field": field, "type": "quantitative", "title": title, **options}


def category(field: str, order: list[str], **options: Any) -> Chart:
    """Users' words stay in the data and the domain, where nothing is run as an expression."""
    scale = {"domain": order} | options.pop("scale", {})
    return {"field": field, "type": "nominal", "title": None, "scale": scale, **options}


def series(field: str, order: list[str]) -> Chart:
    """A colour and a shape for each, so that they can be told apart in grey."""
    legend = {"columns": 2 if max(map(len, order)) > 10 else 4}
    return {
        "color": category(field, order, scale={"range": COLOURS}, legend=legend),
        "shape": category(field, order, scale={"range": SHAPES}, legend=legend),
    }
