"""Rows as braille dots, in the colours of their classes."""

from functools import lru_cache

import numpy as np

from subtui.geometry.projection import Projection
from subtui.model.arrays import Array
from subtui.tui.lines import cut, width_of
from subtui.tui.pens import BOLD, Pen, Pens, ink_pens
from subtui.tui.plots import plotting
from subtui.tui.plots.canvas import SPACE, Canvas
from subtui.tui.plots.plotting import BRAILLE, Frame
from subtui.views.dots import Dots, Window, grid_places, ink_cells
from subtui.views.ink import FIRST_CLASS, Ink

_THUMBNAIL_FILL, _LARGE_FILL = 0.26, 0.45  # the shares of the dots past which a plot is a blot
_CELLS_A_TICK, _LINES_A_TICK = 9, 3
_SMALLEST_FRAMED = 20, 5
_ARROWS, _MOST_ARROWS = "→↗↑↖←↙↓↘", 8
_WHOLE = Window()


def inked(dots: Dots, glyphs: Array, codes: Array, ink: Ink, pens: Pens) -> tuple[Array, Array]:
    """Characters and pens. Without colours, a cell of one class shows the class's letter."""
    cells = ink_cells(dots, codes, ink.size)
    forced = np.zeros(dots.lit.shape, bool)
    forced.flat[cells.forced] = True
    if (forced := forced & ~dots.lit).any():
        glyphs = plotting.overlaid(glyphs, plotting.scatter(forced))
    if pens.mono:
        letters = np.array([0] * FIRST_CLASS + [ord(pens.key(i)) for i in ink.colouring.colours])
        is_pure = (cells.code >= FIRST_CLASS) & ~cells.mixed & (glyphs != SPACE)
        glyphs = np.where(is_pure, letters[cells.code], glyphs)
    table = ink_pens(pens, ink.colouring, ink.selected is not None)
    inks = table[cells.code, cells.mixed.astype(int), dots.shade]
    return glyphs, np.where(glyphs != SPACE, inks, pens.text)


@lru_cache(128)
def _plotted(
    projection: Projection, frame: Frame, window: Window, fill: float
) -> tuple[Dots, Array]:
    dots = Dots.of(window.view(projection.points), *frame.inside, fill)
    return dots, plotting.scatter(dots.lit, frame)


@lru_cache(256)
def _picture(
    projection: Projection, frame: Frame, window: Window, fill: float, ink: Ink, pens: Pens
) -> tuple[Array, Array]:
    (dots, chars), rows = _plotted(projection, frame, window, fill), projection.rows
    if projection.sampled and len(extra := ink.rare_rows):
        extra = extra[np.isin(extra, projection.prepared.table.rows, kind="table")]
        dots = dots.plus(window.view(projection.place(extra)), len(rows))
        rows = np.concatenate([rows, extra])
    chars, inks = chars.copy(), np.full(chars.shape, pens.dim)
    inside = slice(frame.inside[1]), slice(frame.left, None)
    chars[inside], inks[inside] = inked(dots, chars[inside], ink.codes(rows), ink, pens)
    return chars, inks


def _is_drawable(canvas: Canvas, projection: Projection | None) -> bool:
    if projection is None or not len(projection.rows):
        canvas.notice("no row has numbers to draw here" if projection else "…")
        return False
    return bool(canvas)


def draw_thumbnail(canvas: Canvas, projection: Projection | None, ink: Ink) -> None:
    if _is_drawable(canvas, projection) and projection:
        frame = Frame(canvas.width, canvas.height)
        picture = _picture(projection, frame, _WHOLE, _THUMBNAIL_FILL, ink, canvas.pens)
        canvas.chars[:], canvas.inks[:] = picture


@lru_cache(32)
def _frame(projection: Projection, width: int, height: int, window: Window) -> Frame:
    if width < _SMALLEST_FRAMED[0] or height < _SMALLEST_FRAMED[1]:
        return Frame(width, height)
    mosts = width // _CELLS_A_TICK, max(2, height // _LINES_A_TICK)
    sides = zip(projection.axes, mosts, window.world(0, 0), window.world(1, 1), strict=False)
    ticks = (tuple(axis.ticks(most, low, high)) for axis, most, low, high in sides)
    frame = Frame(width, height, *ticks)
    return frame if frame.left < width // 2 else frame._replace(up=())


def draw_scatter(
    canvas: Canvas, projection: Projection | None, ink: Ink, window: Window = _WHOLE
) -> Canvas | None:
    """With ticks in the file's units, if its axes are columns. Returns the part with the dots."""
    if not _is_drawable(canvas, projection) or not projection:
        return None
    frame = _frame(projection, canvas.width, canvas.height, window)
    picture = _picture(projection, frame, window, _LARGE_FILL, ink, canvas.pens)
    canvas.chars[:], canvas.inks[:] = picture
    return canvas.part(frame.left, 0, *frame.inside)


def axes_title(projection: Projection, width: int) -> str:
    """Which column goes which way; or else what flattened them."""
    if not projection.axes:
        return projection.about
    names = [axis.name for axis in projection.axes]
    scales = [" (log)" if axis.scale == "log" else "" for axis in projection.axes]
    room = width - 4 * len(names) - 2 - len("".join(scales))
    room = max(8, room // len(names), room - min(map(width_of, names)) * (len(names) - 1))
    sides = zip("→↑", names, scales, strict=False)
    return "  ".join(f"{arrow} {cut(name, room)}{scale}" for arrow, name, scale in sides)


def draw_directions(canvas: Canvas, projection: Projection) -> None:
    """Name each column at the edge towards which it grows."""
    if projection.axes or canvas.height < 5 or not projection.subspace:
        return
    names, directions = projection.prepared.table.names(projection.subspace), projection.directions
    strength, taken = np.hypot(*directions.T), np.zeros(canvas.chars.shape, bool)
    for j in np.argsort(-strength)[: min(_MOST_ARROWS, np.count_nonzero(strength > 0.25))]:
        dx, dy = directions[j] / np.abs(directions[j]).max()
        arrow = _ARROWS[round(np.arctan2(dy, dx) / (np.pi / 4)) % 8]
        label = f"{cut(names[j], 16)}{arrow}" if dx > 0 else f"{arrow}{cut(names[j], 16)}"
        x = round((1 + dx) / 2 * max(0, canvas.width - width_of(label)))
        wanted = round((1 - dy) / 2 * (canvas.height - 1))
        for y in sorted(range(canvas.height), key=lambda y: abs(y - wanted)):
            if not taken[y, max(0, x - 1) : x + width_of(label) + 1].any():
                taken[y, x : canvas.text(x, y, label, canvas.pens.accent & ~BOLD)] = True
                break


def draw_points(canvas: Canvas, points: Array, pens: Pen | Array) -> None:
    """Dots over whatever is there. Of several in a cell, the last gives it its pen."""
    if not canvas:
        return
    lit = np.zeros((4 * canvas.height, 2 * canvas.width), bool)
    seen, x, y = grid_places(points, 2 * canvas.width, 4 * canvas.height)
    lit[y, x] = True
    glyphs = _glyphs(lit.tobytes(), lit.shape)
    canvas.chars[glyphs > BRAILLE] = glyphs[glyphs > BRAILLE]
    canvas.inks[y // 4, x // 2] = np.broadcast_to(pens, points.shape[1])[seen]


@lru_cache(8)
def _glyphs(lit: bytes, shape: tuple[int, int]) -> Array:
    return plotting.scatter(np.frombuffer(lit, bool).reshape(shape))
