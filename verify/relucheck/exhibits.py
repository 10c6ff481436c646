"""Plots and tables that go with a claim, as plain data. The report draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal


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


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


Exhibit = Plot | Table
