"""Plots as plain data, for figures in files and notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import Projection
from subtui.geometry.scales import Axis
from subtui.model.arrays import Array
from subtui.model.text import digits_for, number
from subtui.views.cluster_maps import Maps
from subtui.views.dots import Window, grid_places
from subtui.views.ink import FIRST_CLASS, SELECTED, Colouring, Ink
from subtui.views.palette import on_paper, plane_colours
from subtui.views.parallel import lines_to_draw

_PLAIN, _FAINT, _SELECTED, _SEVERAL = 0x2F3945, 0xB5BBC3, 0xE0008A, 0x111111
_TICKS = 7  # on an axis of a figure
type Legend = Sequence[tuple[str, int]]
type Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True, eq=False)
class Scatter:
    """Points in the unit square. Colours are 0xRRGGBB, and sizes are areas."""

    title: str
    points: Array
    colours: Array
    legend: Legend = ()
    sizes: Array | None = None
    axes: Sequence[tuple[str, Ticks]] = ()
    note: str = ""
    key: str = ""
    """The legend's title."""
    ringed: Array | None = None
    """Further points, which are to stand out."""


@dataclass(frozen=True, eq=False)
class Parallels:
    """`values` has a line from 0 to 1 for each axis, and `ends` each one's lowest and highest."""

    title: str
    names: Sequence[str]
    ends: Sequence[Sequence[str]]
    values: Array
    colours: Array
    legend: Legend = ()


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    labels: Sequence[str]
    values: Array


@dataclass(frozen=True, eq=False)
class Curve:
    title: str
    across: str
    xs: Array
    ys: Array


@dataclass(frozen=True, eq=False)
class Heatmap:
    """`values` is `down` × `across`, from 0 to 1. If it `diverges`, 0.5 means nothing to see.

    `key` says what the values are, and `ends` what the lowest, middle and highest mean.
    """

    title: str
    down: Sequence[str]
    across: Sequence[str]
    values: Array
    key: str
    ends: Sequence[str]
    diverges: bool


@dataclass(frozen=True, eq=False)
class Distributions:
    """One column in several sets of rows, along an `axis` from 0 to 1.

    `heights` is sets × bins, each line up to 1. `quantiles` is sets × 5: the places of the 5th,
    25th, 50th, 75th and 95th percentile.
    """

    title: str
    axis: Axis
    legend: Legend
    heights: Array
    quantiles: Array


type Plot = Scatter | Parallels | Bars | Curve | Heatmap | Distributions


def _inked(ink: Ink, rows: Array) -> tuple[Array, Legend]:
    classes = list(map(on_paper, ink.colouring.colours[: ink.size - FIRST_CLASS]))
    recedes = classes or ink.selected is not None
    palette = np.array([_FAINT if recedes else _PLAIN, _SELECTED, _SEVERAL, *classes])
    codes = ink.codes(rows)
    names = ["", "selected", "in several", *ink.colouring.names]
    return palette[codes], [(names[i], int(palette[i])) for i in np.unique(codes) if i >= SELECTED]


def colour_entry(colouring: Colouring, rows: Array) -> int | None:
    """The palette entry that most of these rows are drawn in, if it is a class's."""
    labels, counts = np.unique(colouring.labels[rows[:100]], return_counts=True)
    label = labels[counts.argmax()] if len(rows) else -1
    return colouring.colours[label] if label >= 0 else None


def colour_of(colouring: Colouring, rows: Array) -> int:
    return _FAINT if (entry := colour_entry(colouring, rows)) is None else on_paper(entry)


def _spelled(values: Array) -> list[str]:
    return [number(value, digits_for(values.min(), values.max())) for value in values]


def short_title(names: Sequence[str], most: int) -> str:
    title = " · ".join(names[:most])
    return f"{title} +{len(names) - most}" if len(names) > most else title


def rows_plot(
    projection: Projection, ink: Ink, title: str = "", window: Window = Window()
) -> Scatter:
    """The part of a projection that is in the window."""
    names = projection.prepared.table.names(projection.subspace)
    corners = zip(projection.axes, window.world(0, 0), window.world(1, 1), strict=False)
    axes = [(axis.name, axis.ticks(_TICKS, start, stop)) for axis, start, stop in corners]
    note = "; ".join(filter(None, [projection.about, projection.caption]))
    points = window.view(projection.points)
    seen = grid_places(points, 1, 1)[0]
    colours, legend = _inked(ink, projection.rows[seen])
    title = title or short_title(names, 5)
    return Scatter(
        title, points[:, seen], colours, legend, axes=axes, note=note, key=ink.colouring.title
    )


def parallel_plot(
    prepared: Prepared, leading: Sequence[int], ink: Ink, title: str = ""
) -> Parallels:
    table, rows = prepared.table, lines_to_draw(prepared.shown, ink, 300)
    columns = list(dict.fromkeys([*leading, *table.features]))[: min(24, max(12, len(leading)))]
    names = [table.columns[j].name + ("*" if j in leading else "") for j in columns]
    ends = [_spelled(prepared.transform(j).invert(np.array([0.0, 1.0]))) for j in columns]
    return Parallels(
        title or "* in the subspace",
        names,
        ends,
        prepared.matrix(columns, rows),
        *_inked(ink, rows),
    )


def map_plots(maps: Maps, sizes: Array, visible: Array | None = None) -> list[Plot]:
    """Each map in the colours of the places in the other; of the `visible` clusters, or all."""
    pair, shown = (maps.members, maps.dimensions), np.arange(len(maps.shown))
    if visible is not None:
        shown = shown[np.isin(maps.shown, visible)]
    areas = 15 + 300 * sizes[maps.shown[shown]] / sizes.max()
    return [
        Scatter(
            f"clusters {own.title}",
            own.layout.points[:, shown],
            plane_colours(other.layout.points[:, shown], True),
            sizes=areas,
            note=f"coloured {other.title}; stress {own.layout.stress:.2f}",
        )
        for own, other in (pair, pair[::-1])
    ]
