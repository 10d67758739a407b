"""A line chart in braille."""

import numpy as np

from subtui.geometry.shapes import trace
from subtui.model.text import number
from subtui.tui.canvas import Canvas, fit
from subtui.tui.widgets.plot import draw_points
from subtui.views.dots import grid_places
from subtui.views.plots import Curve

_MARGIN = 7


def draw_curve(canvas: Canvas, curve: Curve, marked: int | None = None) -> None:
    """The values start at 0. `marked` is the point to single out."""
    theme = canvas.theme
    plot, below = canvas.part(_MARGIN, 0, canvas.width - _MARGIN - 1).above(-1)
    if not plot or not len(curve.xs):
        return
    low, high, top = float(curve.xs.min()), float(curve.xs.max()), float(curve.ys.max()) or 1.0
    points = np.array([(curve.xs - low) / (high - low or 1), np.maximum(curve.ys / top, 0)])
    for y, value in (0, top), (plot.height - 1, 0):
        canvas.text(0, y, fit(number(value), _MARGIN - 1, True), theme.dim)
    below.centre(0, curve.across, theme.dim)
    below.text(0, 0, number(low), theme.dim)
    below.right(0, number(high), theme.dim)
    draw_points(
        plot,
        trace(list(zip(*points, strict=True)), 2 + 4 * plot.width // len(curve.xs)),
        theme.accent,
    )
    _, xs, ys = grid_places(points, plot.width, plot.height)
    if len(xs) <= plot.width // 3:
        plot.chars[ys, xs] = ord("•")
    if marked is not None:
        plot.text(xs[marked], ys[marked], "●", theme.selected)
