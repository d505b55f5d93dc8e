"""From a chart to SVG and PDF, as wide as a journal's column. All sizes are in points."""

import io
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple
from xml.etree import ElementTree

import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from wugflow.atomic import write_bytes, write_text

COLUMN, TWO_COLUMNS = 240, 490
"""85 and 173 mm."""
# Okabe and Ito's colours, in an order in which neighbours also differ in grey.
COLOURS = ["#0072b2", "#e69f00", "#000000", "#56b4e9", "#d55e00", "#009e73", "#999999"]
_SHAPES = "o^sDPv<"
_SIZE, _TITLE, _LINE, _EDGE = 8, 9.5, 10, 3
_STYLE = {
    # Matplotlib brings STIX, which has the IPA and is quick to embed. Times has its widths.
    "font.family": ["serif", "DejaVu Sans"],
    "font.serif": ["STIXGeneral", "Times New Roman", "Liberation Serif"],
    "font.size": _SIZE,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.limits": (-4, 5),
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1,
    "lines.markeredgewidth": 0,
}
ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


class Figure(NamedTuple):
    title: str
    svg: str
    pdf: bytes

    def save(self, path: Path) -> None:
        """As both SVG and PDF."""
        write_text(self.svg, path.with_suffix(".svg"))
        write_bytes(self.pdf, path.with_suffix(".pdf"))


class Chart:
    """Axes, with a colour and a shape for each series, so that they can be told apart in grey."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.series: dict[str, Any] = {}
        self.words: list[Sequence[str]] = []
        self.above = 0.0
        """The room that labels take above the axes."""

    def plot(
        self, x: Any, y: Any, series: str = "", words: Sequence[str] = (), **style: Any
    ) -> None:
        """`words` name the points, for the page to show and for screen readers."""
        number = [*self.series, series].index(series) % len(COLOURS)
        own: dict[str, Any] = {
            "color": COLOURS[number],
            "marker": _SHAPES[number],
            "markersize": 4,
            "linestyle": "",
        }
        (line,) = self.axes.plot(x, y, **own | style, clip_on=False, gid=f"marks{len(self.words)}")
        self.words.append(words)
        self.series.setdefault(series, line)


def width_of(texts: Iterable[str], size: float = _SIZE) -> float:
    """Of the widest."""
    font = FontProperties(size=size)
    longest = sorted(texts, key=len)[-3:]
    return max(
        (text_to_path.get_text_width_height_descent(t, font, False)[0] for t in longest), default=0
    )


def drawn(
    title: str, caption: str, draw: Callable[[Chart], None], height: float, width: float = COLUMN
) -> Figure:
    """`caption` must be seen wherever it is pasted. `height` is that of the axes."""
    with (
        matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": title}]),
        warnings.catch_warnings(),
    ):
        # The SVG still has such letters, since it keeps text as text.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = matplotlib.figure.Figure(dpi=72)
        draw(chart := Chart(figure.add_axes((0, 0, 1, 1))))
        _lay_out(
            figure,
            chart,
            _wrapped(title, width, _TITLE),
            _wrapped(caption, width, _SIZE),
            width,
            height,
        )
        svg, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Title": title})
    return Figure(title, _labelled(svg.getvalue(), title, chart.words), pdf.getvalue())


def _wrapped(text: str, width: float, size: float) -> list[str]:
    letters = int(len(text) * (width - 6 * _EDGE) / max(width_of([text], size), 1))
    return wrap(text, max(letters, 10))


def _lay_out(
    figure: matplotlib.figure.Figure,
    chart: Chart,
    title: list[str],
    caption: list[str],
    width: float,
    height: float,
) -> None:
    """Matplotlib's own layout would draw everything twice more."""
    axes, named = chart.axes, {name: line for name, line in chart.series.items() if name}
    columns = max(1, int(width // (width_of(named) + 22)))
    below = _EDGE + _LINE * (-(-len(named) // columns) + 2.8 * bool(axes.get_xlabel()))
    ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
    left = min(_EDGE + 8 + width_of(ticks) + 1.3 * _LINE * bool(axes.get_ylabel()), 0.6 * width)
    whole = round(below + height + chart.above + _LINE * (len(title) + len(caption) + 1) + _EDGE)
    figure.set_size_inches(width / 72, whole / 72)
    axes.set_position((left / width, below / whole, 1 - (left + 10) / width, height / whole))
    for number, line in enumerate([*title, *caption], 1):
        size = _TITLE if number <= len(title) else _SIZE
        figure.text(_EDGE / width, 1 - number * _LINE / whole, line, size=size)
    if named:
        spacing = {
            "handletextpad": 0.3,
            "columnspacing": 0.8,
            "labelspacing": 0.3,
            "handlelength": 1.2,
        }
        figure.legend(
            named.values(),
            named,
            loc="lower center",
            ncols=columns,
            frameon=False,
            borderaxespad=0,
            **spacing,
        )


def _labelled(svg: bytes, title: str, words: list[Sequence[str]]) -> str:
    root = ElementTree.fromstring(svg)
    root.attrib |= {"role": "group", "aria-label": title}
    # A reader without these fonts gets another, which is scaled to their width so as not to be cut.
    root.set("style", "font-size-adjust: ch-width 0.5")
    for group in root.iterfind(".//{*}g"):
        # Several figures share the page, where ids must not repeat.
        if (name := group.attrib.pop("id", "")).startswith("marks"):
            for mark, word in zip(group.iterfind(".//{*}use"), words[int(name[5:])], strict=False):
                mark.set("aria-label", word)
    for element in root.iter():
        element.tail = None
    return ElementTree.tostring(root, encoding="unicode")
