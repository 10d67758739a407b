"""What the directions of a large plot mean."""

import numpy as np

from subtui.geometry.projection import Projection
from subtui.model.text import digits_for, number
from subtui.tui.canvas import Canvas, fit, width_of
from subtui.tui.theme import BOLD
from subtui.views.dots import Window

_MARGIN = 6
_ARROWS = "→↗↑↖←↙↓↘"
_MOST_ARROWS = 8


def _ticks(projection: Projection, axis: int, window: Window, shares: list[float]) -> list[str]:
    values = projection.axes[axis].values_at(
        np.array([window.world(at, at)[axis] for at in shares])
    )
    return [number(value, digits_for(values.min(), values.max())) for value in values]


def draw_axes(canvas: Canvas, projection: Projection, window: Window) -> Canvas:
    """Draw ticks in the file's units for one or two columns, and return the room that is left."""
    width, theme = len(projection.axes), canvas.theme
    if not width or canvas.height < 5 or canvas.width < 20:
        return canvas
    margin = 0
    if width == 2:
        lines = canvas.height - 1
        ys = np.linspace(0, lines - 1, 2 + lines // 6).round().astype(int)
        labels = _ticks(projection, 1, window, [1 - y / (lines - 1) for y in ys])
        margin = max(_MARGIN - 2, *map(len, labels)) + 1
        for y, label in zip(ys, labels, strict=True):
            canvas.text(0, y, fit(label, margin - 1, right=True), theme.dim)
    plot, below = canvas.part(margin, 0).above(-1)
    xs = np.linspace(0, plot.width - 1, 2 + plot.width // 18).round().astype(int)
    for x, label in zip(
        xs, _ticks(projection, 0, window, list(xs / (plot.width - 1))), strict=True
    ):
        below.text(max(0, min(x - len(label) // 2, plot.width - len(label))), 0, label, theme.dim)
    return plot


def axis_caption(projection: Projection) -> str:
    names = projection.prepared.table.names(projection.subspace)
    if projection.axes:
        return "  ".join(f"{arrow} {name}" for arrow, name in zip("→↑", names, strict=False))
    return projection.about


def draw_directions(canvas: Canvas, projection: Projection) -> None:
    """Name each column at the edge towards which it grows."""
    if projection.axes or canvas.height < 5:
        return
    names, directions = projection.prepared.table.names(projection.subspace), projection.directions
    strength, taken = np.hypot(*directions.T), np.zeros(canvas.chars.shape, bool)
    for j in np.argsort(-strength)[: min(_MOST_ARROWS, np.count_nonzero(strength > 0.25))]:
        dx, dy = directions[j] / np.abs(directions[j]).max()
        arrow = _ARROWS[round(np.arctan2(dy, dx) / (np.pi / 4)) % 8]
        name = fit(names[j], 16).rstrip()
        label = f"{name}{arrow}" if dx > 0 else f"{arrow}{name}"
        x = round((1 + dx) / 2 * max(0, canvas.width - width_of(label)))
        wanted = round((1 - dy) / 2 * (canvas.height - 1))
        for y in sorted(range(canvas.height), key=lambda y: abs(y - wanted)):
            if not taken[y, max(0, x - 1) : x + width_of(label) + 1].any():
                taken[y, x : canvas.text(x, y, label, canvas.theme.accent & ~BOLD)] = True
                break
