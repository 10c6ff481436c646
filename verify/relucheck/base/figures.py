"""Drawing the plots of `exhibits` with matplotlib."""

import io
from base64 import b64encode
from functools import partial
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text

from relucheck.base.text import printable

COLOURS = ("#0b62a4", "#c2500a", "#1d7d4f", "#8a4fb0", "#6b6b6b", "#b0306a", "#9a7d00", "#12a0ae", "#1c1e21")
MARKERS = "os^Dv+"
STYLE: Any = {
    "font.size": 10,
    "text.parse_math": False,
    "axes.formatter.use_mathtext": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e6e6e6",
    "svg.fonttype": "none",
    "svg.hashsalt": "relucheck",
}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def drawn(plot: Any, format: str = "svg", *, titled: bool = False) -> bytes:
    """The plot as the bytes of an image file."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(6.0, 4.2 if plot.polygons else 3.4), layout="constrained")
        axes = figure.subplots()
        if plot.polygons:
            shapes = [[(float(x), float(y)) for x, y in polygon.corners] for polygon in plot.polygons]
            values = [float(polygon.value) for polygon in plot.polygons]
            patches = PolyCollection(shapes, array=values, edgecolor="white", linewidth=0.3, cmap="viridis")
            patches.set_rasterized(len(shapes) > 3000)
            axes.add_collection(patches)
            axes.autoscale_view(tight=True)
            axes.set_aspect("equal")
            if len(set(values)) > 2:
                figure.colorbar(patches)
        for series, colour, marker in zip(plot.series, cycle(COLOURS), cycle(MARKERS), strict=False):
            _draw(axes, series, colour, marker, thin=not plot.axes)
        for axis, scale, log in ((axes.xaxis, axes.set_xscale, plot.log_x), (axes.yaxis, axes.set_yscale, plot.log_y)):
            if log:
                scale("log")
                axis.set_major_formatter(lambda value, _: _power_of_ten(value))
                axis.set_minor_formatter(partial(_minor, axis))
        axes.set(xlabel=plot.x_label, ylabel=plot.y_label, title=plot.title if titled else "")
        axes.grid(not plot.polygons)
        axes.set_axisbelow(True)
        if not plot.axes:
            axes.set_axis_off()
        if any(series.label for series in plot.series):
            longest = max(len(series.label) for series in plot.series)
            figure.legend(loc="outside lower center", ncols=max(min(60 // (longest + 6), 4), 1), frameon=False)
        for text in figure.findobj(Text):
            text.set_text(printable(text.get_text()))
        image = io.BytesIO()
        figure.savefig(image, format=format, dpi=150, metadata={"Date": None} if format == "svg" else None)
    return image.getvalue()


def data_url(plot: Any) -> str:
    """The plot for an `img` tag, in which nothing can run."""
    return "data:image/svg+xml;base64," + b64encode(drawn(plot)).decode()


def _power_of_ten(value: float) -> str:
    return f"{value:g}" if 0.001 <= value <= 1000 else "10" + str(int(f"{value:e}".split("e")[1])).translate(_RAISED)


def _minor(axis: Any, value: float, position: int) -> str:
    """On a short logarithmic axis, label the ticks between the powers of ten too."""
    low, high = axis.get_view_interval()
    return f"{value:.3g}" if high < 5 * low or (high < 30 * low and f"{value:e}"[0] in "25") else ""


def _draw(axes: Any, series: Any, colour: str, marker: str, thin: bool) -> None:
    x, y = ([printable(v) if isinstance(v, str) else float(v) for v in values] for values in (series.x, series.y))
    if series.style == "bars":
        axes.bar(x, y, color=colour, label=series.label)
        return
    line = {"points": "none", "dashed": "--"}.get(series.style, "-")
    dots = marker if "points" in series.style else None
    axes.plot(x, y, ls=line, marker=dots, color=colour, label=series.label, ms=4, lw=0.7 if thin else 1.5)
    if series.low is not None and series.high is not None:
        axes.fill_between(x, [*map(float, series.low)], [*map(float, series.high)], color=colour, alpha=0.18, lw=0)
