"""Plots and tables that go with a claim, as plain data. The report draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, Literal

from relucheck.base.text import printable


@dataclass(frozen=True)
class Series:
    """One curve. `low` and `high` add a band around it."""

    label: str
    x: Sequence[Any]
    y: Sequence[Any]
    style: Literal["line", "dashed", "points", "line and points", "bars"] = "line"
    low: Sequence[Any] | None = None
    high: Sequence[Any] | None = None


@dataclass(frozen=True)
class Polygon:
    """A filled polygon, coloured by its value."""

    corners: Sequence[tuple[Any, Any]]
    value: Any = 0


@dataclass(frozen=True)
class Plot:
    title: str
    series: Sequence[Series] = ()
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    polygons: Sequence[Polygon] = ()
    axes: bool = True

    @cached_property
    def image(self) -> str | None:
        """For an `img` tag. It is None if the data cannot be drawn, so that one bad plot does not cost a report."""
        from relucheck.base.figures import data_url

        try:
            return data_url(self)
        except (ValueError, TypeError, OverflowError):
            return None

    def _repr_svg_(self) -> str:
        from relucheck.base.figures import drawn

        return drawn(self, titled=True).decode()


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def _repr_html_(self) -> str:
        def tagged(tag: str, *texts: Any) -> str:
            return "".join(f"<{tag}>{escape(printable(text).replace('`', ''))}</{tag}>" for text in texts)

        rows = [tagged("th", *self.columns), *(tagged("td", *row) for row in self.rows)]
        return f"<table>{tagged('caption', self.title)}{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


Exhibit = Plot | Table
