"""A curve, and one column's distribution in several clusters."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from subtui.geometry.scales import Tick, even_ticks
from subtui.model.arrays import Array
from subtui.model.text import number
from subtui.tui.lines import cut
from subtui.tui.pens import BOLD, Pen
from subtui.tui.plots import plotting
from subtui.tui.plots.canvas import Canvas
from subtui.tui.plots.plotting import Frame
from subtui.views.dots import grid_places
from subtui.views.plots import Curve, Distributions, Heatmap

_SMALLEST = 16, 3
_TALLEST_RIDGE = 5  # lines


def _ticks(low: float, high: float, most: int) -> tuple[Tick, ...]:
    values = even_ticks(low, high, max(2, most))
    return tuple(Tick((value - low) / (high - low), number(value)) for value in values)


def draw_curve(canvas: Canvas, curve: Curve, marked: int) -> None:
    """The values start at 0. `marked` is the point to single out."""
    if canvas.width < _SMALLEST[0] or canvas.height < _SMALLEST[1] or not len(curve.xs):
        return
    pens, low, top = canvas.pens, float(curve.xs.min()), max(float(curve.ys.max()), 0) or 1.0
    high = float(curve.xs.max()) if curve.xs.max() > low else low + 1
    across, up = _ticks(low, high, canvas.width // 9), _ticks(0, top, canvas.height // 2)
    frame = Frame(canvas.width, canvas.height, across, up)
    points = np.array([(curve.xs - low) / (high - low), np.maximum(curve.ys / top, 0)])
    canvas.chars[:] = plotting.curve(points[:, :: 1 + len(curve.xs) // 2000], frame)
    canvas.inks[:] = pens.dim
    plot = canvas.part(frame.left, 0, *frame.inside)
    plot.inks[:] = pens.accent
    _, xs, ys = grid_places(points, plot.width, plot.height)
    if len(xs) <= plot.width // 3:
        plot.chars[ys, xs] = ord("•")
    plot.text(xs[marked], ys[marked], "●", pens.selected)


@lru_cache(16)
def _ridges(plot: Distributions, shown: range, frame: Frame, lines: int) -> Array:
    """A histogram for each of the `shown` sets, `lines` high, one below the other."""
    width, height = frame.inside
    lit, bins = np.zeros((4 * height, 2 * width), bool), plot.heights.shape[1]
    for place, heights in enumerate(plot.heights[shown.start : shown.stop]):
        along = np.interp(
            (np.arange(2 * width) + 0.5) / (2 * width), (np.arange(bins) + 0.5) / bins, heights
        )
        tops = np.ceil(along * (4 * lines - (lines > 1)) - 0.15)
        lit[4 * lines * place : 4 * lines * (place + 1)] = (
            np.arange(4 * lines, 0, -1)[:, None] <= tops
        )
    return plotting.scatter(lit, frame)


def draw_distributions(
    canvas: Canvas, plot: Distributions, inks: Sequence[Pen], current: int
) -> None:
    """As many of the sets as fit, with the `current` one among them."""
    lead = min(canvas.width // 4, max(len(name) for name, _ in plot.legend))
    ridges = canvas.part(lead + 1, 0)
    if ridges.width < _SMALLEST[0] or ridges.height < _SMALLEST[1]:
        return
    frame = Frame(ridges.width, ridges.height, tuple(plot.axis.ticks(max(2, ridges.width // 8))))
    count = min(len(plot.legend), frame.inside[1])
    first, lines = max(0, current - count + 1), min(_TALLEST_RIDGE, frame.inside[1] // count)
    frame = frame._replace(height=count * lines + 1)
    frame = frame._replace(height=frame.height + frame.is_ruled)
    if frame.height > ridges.height or frame.inside[1] < count * lines:
        frame = frame._replace(height=ridges.height)
    ridges = ridges.part(0, 0, height=frame.height)
    ridges.chars[:] = _ridges(plot, range(first, first + count), frame, lines)
    ridges.inks[:] = canvas.pens.dim
    for place, index in enumerate(range(first, first + count)):
        ridges.inks[lines * place : lines * (place + 1)] = inks[index]
        pen = inks[index] | BOLD if index == current else inks[index]
        canvas.text(0, lines * (place + 1) - 1, cut(plot.legend[index][0], lead), pen)


def draw_shares(
    canvas: Canvas, plot: Heatmap, value: str, inks: Mapping[str, Pen], current: str
) -> None:
    """A bar for each cluster: the share of its rows that have this value of a category."""
    if value not in plot.across or canvas.width < _SMALLEST[0] or not canvas:
        return
    lead, shares = (
        min(canvas.width // 3, max(map(len, plot.down))),
        plot.values[:, plot.across.index(value)],
    )
    first = max(0, plot.down.index(current) - canvas.height + 1) if current in plot.down else 0
    bars = plotting.bars(shares, canvas.width - lead - 6)
    for y, (name, share, bar) in enumerate(zip(plot.down, shares, bars, strict=True), -first):
        pen = inks.get(name, canvas.pens.dim)
        canvas.text(0, y, cut(name, lead), pen | BOLD if name == current else pen)
        canvas.text(lead + 1, y, f"{share:>4.0%} {bar}", pen)
